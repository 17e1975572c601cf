import random

import pytest

from benchmarks.plants import ROOT, breakdown, flat_table, plant
from networks.diagnostic_model import Model


@pytest.mark.parametrize("knowledge", [plant(60, seed=3), flat_table(60, 25)])
def test_a_breakdown_is_a_possible_case_with_a_fault_that_shows(knowledge):
    faults = [cause.id for cause in knowledge.causes if cause.mark == "+"]
    engine = Model.from_knowledge(knowledge).engine
    assert len(faults) == 60
    for seed in range(10):
        truth, noticed = breakdown(knowledge, random.Random(seed))
        assert truth[noticed] == truth[ROOT] == "yes" and "yes" in {truth[fault] for fault in faults}
        assert engine.beliefs(truth).log_evidence > -1000
