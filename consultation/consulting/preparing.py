"""Building live guides ahead of time, so that the first end user after a restart or a publication does not wait."""

from consultation.consulting.limits import PREPARED_GUIDES
from consultation.consulting.state import pending_state, work_out
from consultation.consulting.steps import Facts
from consultation.consulting.wordings import wording_of
from consultation.publishing.guides import control_of, publications


def prepare_live_guides(done: set[int]) -> None:
    """Each guide is tried once and noted in `done`. Whether it then stays in memory depends on its use."""
    for publication in publications().order_by("-live_id")[:PREPARED_GUIDES]:
        if publication.live_id not in done:
            done.add(publication.live_id)
            wording_of(guide := control_of(publication.live))
            work_out(guide, pending_state(None, Facts(), {}))
