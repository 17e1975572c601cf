import gc
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor, as_completed
from types import SimpleNamespace

import pytest

from acquisition.services import causes
from acquisition.services.drafts import draft_of as analysed_draft_of
from benchmarks.harness import public_network
from benchmarks.plants import flat_table, plant
from consultation.control.guide import Guide
from consultation.services import guides
from consultation.services.consultations import start, start_trial
from consultation.services.wording_cache import wording_of
from networks.diagnostic_model import Model
from networks.engine.footprint import bytes_in_use
from networks.services import versions
from networks.services.drafts import draft_of
from tests.consulting.driving import Session
from tests.fixtures.people import client_of
from workspace.caches import ENTRY_BYTES, ByteCache, cached, kept_with_argument
from workspace.errors import StillWorking


def test_a_cache_drops_what_was_used_longest_ago():
    cache = ByteCache(3 * (ENTRY_BYTES + 4), len)
    for key in "abc":
        cache.put(key, "four")
    cache.get("a")
    cache.put("d", "four")
    assert [key for key in "abcd" if cache.get(key)] == ["a", "c", "d"]


def test_an_item_past_the_limit_stays_alone():
    cache = ByteCache(3 * ENTRY_BYTES, len)
    cache.put("small", "x")
    cache.put("large", "x" * 10 * ENTRY_BYTES)
    assert cache.get("large") and not cache.get("small")


def test_a_cached_function_runs_again_only_for_what_no_longer_fits():
    calls = []

    @cached(ENTRY_BYTES * 3)
    def text(length):
        calls.append(length)
        return "x" * length

    assert [len(text(length)) for length in (0, 0, 2 * ENTRY_BYTES, 0)] == [0, 0, 2 * ENTRY_BYTES, 0]
    assert calls == [0, 2 * ENTRY_BYTES, 0]


def test_a_result_kept_with_its_argument_leaves_with_it():
    words_of = kept_with_argument(lambda owner: set(owner.text.split()))
    owner = SimpleNamespace(text="worn seal")
    words = weakref.ref(words_of(owner))
    assert words_of(owner) is words()
    del owner
    assert words() is None


@pytest.mark.parametrize(
    ("make", "hypothesis"),
    [
        (lambda: Model.from_knowledge(plant(60)), None),
        (lambda: Model.from_knowledge(flat_table(60, 20)), None),
        (lambda: Model.from_network(public_network("hepar2")), ("PBC", "present")),
    ],
    ids=["plant", "flat table", "imported"],
)
def test_a_guides_memory_is_estimated_within_a_factor_of_three(make, hypothesis):
    Guide(make(), hypothesis).advise({}, 0)  # loads what every guide shares
    tracemalloc.start()
    try:
        guide = Guide(make(), hypothesis)
        wording_of(guide)
        guide.advise({}, 0)
        gc.collect()
        measured = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert measured / 3 < bytes_in_use(guide.model.network) < measured * 3


def test_earlier_drafts_and_trials_leave_memory_and_the_live_guide_stays(cast, pump, monkeypatch):
    monkeypatch.setattr(guides, "TRIAL_GUIDES", ByteCache(1, bool))
    monkeypatch.setattr(versions, "MODELS", ByteCache(1, bool))
    guides.PUBLISHED_GUIDES.clear()
    live = guides.control_of(start(cast.end_user, pump).guide)
    made = []
    for number in range(3):
        causes.edit_cause(cast.expert, pump, "seal", name=f"Seal, as tried for time {number}")
        trial = guides.control_of(start_trial(cast.expert, pump).guide)
        made.append([weakref.ref(each) for each in (trial.model, draft_of(pump).model, analysed_draft_of(pump))])
    gc.collect()
    assert [[each() is not None for each in row] for row in made] == [[False] * 3, [False] * 3, [True] * 3]
    assert guides.control_of(guides.live_guide(pump)) is live


def test_a_crowd_builds_a_guide_once_and_its_latecomers_are_told_to_come_back(cast, pump, monkeypatch):
    session = Session.start(cast.end_user, pump)
    stored = guides.live_guide(pump)
    guide = guides.control_of(stored)
    builds = []
    may_finish = threading.Event()

    def slow_build(*key):
        builds.append(key)
        may_finish.wait(600)
        guides.PUBLISHED_GUIDES.put(key, guide)
        return guide

    monkeypatch.setattr(guides, "_build", slow_build)
    monkeypatch.setattr("workspace.services.budgeted_work.REQUEST_WORK_SECONDS", 0)
    guides.PUBLISHED_GUIDES.clear()
    guides.TRIAL_GUIDES.clear()
    with ThreadPoolExecutor(4) as pool:
        try:
            requests = [pool.submit(guides.control_of, stored, in_request=True) for _ in range(3)]
            task = pool.submit(guides.control_of, stored)
            latecomer = next(as_completed(requests, 60))
            page = client_of(cast.end_user).get(session.address)
        finally:
            may_finish.set()
    assert isinstance(latecomer.exception(), StillWorking)
    assert (page.status_code, page["Refresh"]) == (503, "2")
    assert [each.result() for each in (*requests, task) if each is not latecomer] == [guide] * 3
    assert len(builds) == 1
    assert client_of(cast.end_user).get(session.address).status_code == 200
