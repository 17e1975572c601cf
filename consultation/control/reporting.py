"""What a differential guide says of its beliefs: the candidates, the short list, and what to be wary of."""

from collections.abc import Collection, Sequence
from statistics import median

import numpy as np

from acquisition.knowledge.schema import YES
from acquisition.knowledge.slots import Slot
from consultation.control.appraisal import Appraisal, Appraiser
from consultation.control.diagnosis import Candidate
from consultation.control.helper_variables import OTHER
from consultation.control.results import Recommendation
from consultation.control.signatures import Indices
from networks.engine.network import Floats

MOST_CANDIDATES = 12
MOST_RUNNERS_UP = 4  # causes on a short list beside the best candidate's own
RUNNER_UP_SHARE = 0.1  # of the best candidate's belief, each for its size
DANGER_FACTOR = 3  # times the usual harm
DANGER_BELIEF = 0.01  # below this, a dangerous cause is taken as ruled out


def highest_first(values: Floats) -> Indices:
    """Here and below, single precision keeps rounding from reordering equals at each step."""
    return (-values.astype(np.float32)).argsort(kind="stable")


class Reporter:
    def __init__(self, appraiser: Appraiser) -> None:
        self._appraiser, self._suspects, self._column = appraiser, appraiser.suspects, appraiser.column
        analysis = appraiser.source.analysis
        self._diagnoses = np.array(self._suspects.diagnoses, object)
        self._diagnosis_columns = np.array([self._column[id_] for id_ in self._suspects.diagnoses], int)
        self._labels = [self._suspects.label_of(suspect.causes) for suspect in self._suspects.all]
        self._headings: list[str] = []
        self._dangerous: list[str] = []
        self._effort: dict[str, float] = {}  # the expected cost of checking a cause by fixing it
        if analysis:
            hierarchy, numbers = analysis.hierarchy, analysis.numbers
            self._headings = [cause for cause in hierarchy.order if not hierarchy.is_leaf(cause)]
            harms = {cause: numbers[Slot("harm", cause)].value for cause in hierarchy.order}
            usual = median(harms[leaf] for leaf in hierarchy.leaves)
            self._dangerous = [cause for cause, harm in harms.items() if harm and harm >= DANGER_FACTOR * usual]
            for cause, fixes in analysis.fixes.items():
                if costs := [numbers[Slot("action_cost", id_)].value / works for id_, works in fixes.items() if works]:
                    self._effort[cause] = min(costs)
        self._usual_effort = median(self._effort.values()) if self._effort else 1.0
        self._heading_columns = np.array([self._column[id_] for id_ in self._headings], int)
        self._danger_columns = np.array([self._column[id_] for id_ in self._dangerous], int)
        fixes_ = appraiser.repairs.fixes
        self._fix_columns = appraiser.columns((name, YES) for name in (fixes_.watched if fixes_ else ()))

    def diagnoses(self, now: Appraisal) -> list[tuple[str, float]]:
        beliefs = now.flat[self._diagnosis_columns]
        order = (-beliefs.round(12)).argsort(kind="stable")
        return list(zip(self._diagnoses[order].tolist(), beliefs[order].tolist(), strict=True))

    def headings(self, now: Appraisal) -> dict[str, float]:
        return dict(zip(self._headings, now.flat[self._heading_columns].tolist(), strict=True))

    def candidates(self, now: Appraisal) -> list[Candidate]:
        order = highest_first(now.beliefs)[:MOST_CANDIDATES].tolist()
        return [self.candidate(now, index) for index in order if not now.aside[index]]

    def candidate(self, now: Appraisal, index: int) -> Candidate:
        suspect = self._suspects.all[index]
        causes = self.in_checking_order(now, suspect.causes)
        unlisted = self._appraiser.root is not None and causes[0].endswith(OTHER) and len(causes) == 1
        return Candidate(causes, float(now.beliefs[index]), self._labels[index], suspect.heading, unlisted)

    def in_checking_order(self, now: Appraisal, causes: Collection[str]) -> list[str]:
        """By belief over the cost of finding out, which makes the expected cost of the search least."""
        if len(causes) == 1:
            return list(causes)
        worth = {id_: now.flat[self._column[id_]] / self._effort.get(id_, self._usual_effort) for id_ in causes}
        # What is not listed cannot be checked.
        return sorted(causes, key=lambda id_: (id_.endswith(OTHER), -np.float32(worth[id_])))

    def shortlist(self, now: Appraisal) -> list[str]:
        """The candidate that is likeliest for its size, and the few that come close."""
        each = now.beliefs / self._appraiser.bulk
        best, *others = highest_first(each)[:MOST_CANDIDATES].tolist()
        close = (index for index in others if each[index] > RUNNER_UP_SHARE * each[best])
        runners_up = {cause for index in close for cause in self._suspects.all[index].causes}
        runners_up -= set(own := self._suspects.all[best].causes)
        likeliest = sorted(runners_up, key=lambda id_: (-np.float32(now.flat[self._column[id_]]), id_))
        return self.in_checking_order(now, [*own, *likeliest[:MOST_RUNNERS_UP]])

    def confirmed_headings(self, now: Appraisal, threshold: float) -> list[str]:
        """Deepest first. Those that a cause found earlier accounts for are left out, and so is the overall problem."""
        lineage, suspects = self._suspects.lineage, self._suspects.all
        known = {id_ for index in np.flatnonzero(now.aside) for id_ in lineage(suspects[index].causes[0])}
        above = (self._headings[index] for index in np.flatnonzero(now.flat[self._heading_columns] > threshold))
        fresh = [heading for heading in above if heading not in known and heading != self._appraiser.root]
        return sorted(fresh, key=lambda heading: -len(lineage(heading)))

    def dangerous(self, now: Appraisal) -> list[tuple[str, float]]:
        beliefs = now.flat[self._danger_columns]
        possible = [(self._dangerous[at], float(beliefs[at])) for at in np.flatnonzero(beliefs >= DANGER_BELIEF)]
        return sorted(possible, key=lambda entry: -entry[1])

    def actions(self, now: Appraisal) -> list[Recommendation]:
        repairs = self._appraiser.repairs
        if repairs.fixes is None:
            return repairs.recommend(now.answers, now.tried)
        return repairs.fixes.recommend(now.flat[self._fix_columns], now.answers, now.tried, now.likelihoods)

    def guessed(self, now: Appraisal, shortlist: Sequence[str]) -> list[str]:
        """The guesses among the short list's rates, its links with the answers, and the other ways to the findings."""
        if not (analysis := self._appraiser.source.analysis):
            return []
        listed = set(shortlist)
        leaves = (leaf for each in self._suspects.all if not listed.isdisjoint(each.causes) for leaf in each.leaves)
        causes = [id_.removesuffix(OTHER) for id_ in (*shortlist, *leaves)]
        lineages = {id_ for cause in causes for id_ in self._suspects.lineage(cause)}
        answered = [name for name, state in now.answers.items() if state is not None and name in analysis.names]
        slots: list[Slot | None] = [Slot("base", id_) for id_ in (*causes, *now.findings)]
        for name in answered:
            into, out_of = analysis.influences.into[name], analysis.influences.out_of[name]
            slots += [each.slot for each in into if each.source in lineages or name in now.findings]
            slots += [each.slot for each in out_of if each.target in lineages]
        numbers = self._appraiser.source.numbers
        return [str(slot) for slot in dict.fromkeys(slots) if slot in numbers and numbers[slot].guessed]
