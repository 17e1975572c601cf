"""Verdicts against the paper's own rule: enumerate every completion in the full joint distribution."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from consultation.control.results import band, standing
from consultation.control.stopping import Stopping
from networks.diagnostic_model import Model
from networks.engine.events import Event
from networks.engine.proofs import decomposition, prover, relaxation
from networks.engine.proofs.budget import Budget
from networks.engine.proofs.case import ProofCase
from networks.engine.proofs.hull import extreme_rows
from tests.oracle import Joint, answers_for, networks


@dataclass
class Puzzle:
    case: ProofCase
    chances: np.ndarray  # of each possible completion
    beliefs: np.ndarray  # after each
    threshold: float
    model: Model

    @property
    def standing(self):
        return standing(self.case.belief, self.threshold)

    @property
    def status(self):
        ends = {standing(belief, self.threshold) for belief in (self.beliefs.min(), self.beliefs.max())}
        return ends.pop() if len(ends) == 1 else "open"

    def ask(self, method, rule="guaranteed", seconds=30):
        case = self.case
        stopping = Stopping(self.model, self.threshold, rule)
        facts = (case.claim, case.answers, case.remaining, case.belief)
        return getattr(stopping, method)(*facts, seconds=seconds, likelihoods=case.likelihoods)

    def assert_sound(self, found):
        assert found.low <= self.beliefs.min() + 1e-12
        assert found.high >= self.beliefs.max() - 1e-12
        if found.witness:
            assert set(found.witness) == set(self.case.remaining)
            after = chance_of(
                self.case.claim, Joint(self.case.network), self.case.answers | found.witness, self.case.likelihoods
            )
            assert standing(after, self.threshold) != self.standing


def truth_of(claim, joint):
    holds = np.zeros(joint.table.shape, bool)
    for name, listed in claim.members:
        shape = [-1 if other == name else 1 for other in joint.names]
        holds |= np.reshape([state in listed for state in joint.states[name]], shape)
    return holds != claim.negated


def chance_of(claim, joint, answers, likelihoods):
    table = joint.weighted(answers, likelihoods)
    return min(1.0, table[truth_of(claim, joint)].sum() / table.sum())


@st.composite
def puzzles(draw):
    """Any claim, soft evidence and skipped questions; thresholds are often at an extreme or a hair from it."""
    network = draw(networks(min_variables=4, max_variables=10, max_parents=draw(st.integers(2, 4))))
    joint = Joint(network)
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    names = [str(name) for name in rng.permutation(joint.names)]
    answers = {name: state for name, state in draw(answers_for(network)).items() if rng.random() < 0.5}
    members = {name: [str(rng.choice(joint.states[name]))] for name in names[: rng.choice([1, 1, 1, 2, 3])]}
    claim = Event(Event.any_of(members).members, negated=rng.random() < 0.2)
    remaining = [name for name in names if name not in answers and rng.random() < (0.1 if name in members else 0.55)]
    soft = {name: rng.uniform(0.05, 1, len(joint.states[name])) for name in names if rng.random() < 0.1}
    table = joint.weighted(answers, soft)
    hidden = tuple(i for i, n in enumerate(joint.names) if n not in remaining)
    chances, with_claim = (np.ravel(each.sum(hidden)) for each in (table, table * truth_of(claim, joint)))
    beliefs = with_claim[chances > 0] / chances[chances > 0]
    extreme = rng.choice([beliefs.min(), beliefs.max()])
    near = max(extreme, 1 - extreme) + rng.choice([0, 1e-7, -1e-7, 1e-3, -1e-3])
    threshold = float(near if 0.5 <= near < 0.9999 and rng.random() < 0.8 else rng.choice([0.5, 0.7, 0.9, 0.99]))
    model = Model.from_network(network)
    case = ProofCase(network, model.engine, claim, answers, remaining, soft, chance_of(claim, joint, answers, soft))
    return Puzzle(case, chances[chances > 0] / chances.sum(), beliefs, threshold, model)


@settings(max_examples=200)
@given(puzzles())
def test_the_verdict_is_that_of_full_enumeration(puzzle):
    for verdict in (puzzle.ask("check"), puzzle.ask("decide").verdict):
        assert verdict.status == puzzle.status
        assert bool(verdict.witness) == (verdict.status == "open")
        puzzle.assert_sound(verdict)
        if verdict.status != "open":
            assert standing(verdict.low, puzzle.threshold) == standing(verdict.high, puzzle.threshold) == verdict.status


def without_contraction(patch):
    patch.setattr(decomposition, "PROOF_TABLE_ENTRIES", (1, 1 << 20))


def without_listing(patch):
    patch.setattr(decomposition, "PROOF_TABLE_ENTRIES", (4, 16, 1 << 20))
    patch.setattr(decomposition.Listing, "of", lambda *_: None)


def by_branching(patch):
    """A group can be contracted only once no question is left in it."""
    contract = decomposition.Contraction

    def starved(terms, variables, limit, budget):
        left = []
        for part in decomposition.connected(terms, lambda variable: variable != variables.claim):
            asks = any(variables.chosen.intersection(term.scope) for term in part)
            left += part if asks else contract(part, variables, limit, budget).run()
        return SimpleNamespace(run=lambda: left)

    patch.setattr(decomposition, "Contraction", starved)
    patch.setattr(decomposition.Listing, "of", lambda *_: None)


def with_relaxations(patch):
    patch.setattr(prover, "FEW_QUESTIONS", 0)
    patch.setattr(relaxation, "SIZES", (1, 2, 3))
    patch.setattr(relaxation, "worthwhile", lambda *_: True)


@pytest.mark.parametrize("method", [without_contraction, without_listing, by_branching, with_relaxations])
@settings(max_examples=120)
@given(puzzle=puzzles())
def test_each_method_for_large_problems_is_exact_on_small_ones(method, puzzle):
    with pytest.MonkeyPatch.context() as patch:
        method(patch)
        limits = band(puzzle.standing, puzzle.threshold)
        outcome = prover.Prover(puzzle.case.network).prove(puzzle.case, limits, Budget(30))
    assert outcome.proven == (puzzle.status != "open")
    assert bool(outcome.witness) == (puzzle.status == "open")
    puzzle.assert_sound(outcome)


@given(puzzles(), st.sampled_from([0, 1e-4, 5e-4, 2e-3]))
def test_too_little_time_gives_unknown_and_never_another_verdict(puzzle, seconds):
    decision = puzzle.ask("decide", seconds=seconds)
    assert decision.verdict.status in ("unknown", puzzle.status)
    assert decision.stop == decision.guaranteed == (decision.verdict.status not in ("unknown", "open"))
    puzzle.assert_sound(decision.verdict)


@settings(max_examples=150)
@given(puzzles())
def test_the_likely_rule_follows_the_true_chance_of_a_reversal(puzzle):
    changed = [standing(belief, puzzle.threshold) != puzzle.standing for belief in puzzle.beliefs]
    risk = puzzle.chances[changed].sum()
    decision = puzzle.ask("decide", "likely")
    if risk == 0:
        assert decision.stop
    if decision.guaranteed:
        assert risk == 0
    elif decision.stop:
        assert risk <= (0.025 if decision.sampling_confidence else 1 - decision.confidence + 1e-12)
    else:
        assert decision.verdict.status == "open"
        puzzle.assert_sound(decision.verdict)


@given(st.integers(0, 2**32 - 1), st.integers(2, 6), st.sampled_from([0, 0.3]))
def test_the_extreme_rows_hold_every_highest_ratio(seed, width, zeros):
    rng = np.random.default_rng(seed)
    rows = 10 ** rng.uniform(-8, 0, (12, width)) * (rng.random((12, width)) >= zeros)
    rows = rows[rows.any(axis=1)]
    rows = rng.permutation(np.vstack([rows, rows[:3] * 2, rng.random((20, len(rows))) @ rows]))
    kept = rows[extreme_rows(rows)]
    assert len(kept) <= 16
    above, below = 10 ** rng.uniform(-8, 0, (2, width, 200))
    best = [((each @ above) / (each @ below)).max(axis=0) for each in (rows, kept)]
    np.testing.assert_allclose(*best, rtol=1e-11)
