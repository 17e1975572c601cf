"""A forgiving search over what a guide can be told: any word order, word beginnings, slips of the finger."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from acquisition.knowledge.conditions import KnownStates
from consultation.control.wording import Question, Wording
from consultation.limits import MAX_SEARCH_LETTERS
from workspace.caches import kept_with_argument

MOST_RESULTS = 10
MOST_SUGGESTIONS = 6
NAME_WEIGHT = 1.0
OTHER_WEIGHT = 0.6
GOOD_ENOUGH = 0.4  # of the best result's score
_FILLER = re.compile("an?|and|are|at|be|do|does|has|have|i|in|is|its?|my|of|on|or|s|t|the|there|to|very|when")


def find_symptoms(wording: Wording, text: str, states: KnownStates | None = None) -> list[Question]:
    """The best matches, or with no text the commonest symptoms. Those that the `states` rule out are left out."""
    return _index_of(wording).find(text[:MAX_SEARCH_LETTERS], lambda each: wording.may_apply(each.id, states or {}))


def _words(text: str) -> list[str]:
    bare = "".join(
        letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter)
    )
    words = re.findall(r"\w+", bare.replace("_", " "))
    return [word for word in words if not _FILLER.fullmatch(word)] or words


class _Index:
    def __init__(self, wording: Wording) -> None:
        priors = wording.analysis.priors if wording.analysis else {}
        questions = [question for question in wording.questions.values() if question.kind != "context"]
        # What a person can notice without testing comes first, and wins ties.
        self._questions = sorted(
            questions,
            key=lambda each: (wording.variables[each.id].kind != "symptom", each.cost, -priors.get(each.id, 0)),
        )
        self._places: dict[str, dict[int, float]] = defaultdict(dict)
        for place, question in enumerate(self._questions):
            aliases = wording.observations[question.id].aliases if question.id in wording.observations else ()
            states = (wording.state(question.id, option.answers[question.id]) for option in question.options)
            others = " ".join([question.text, question.help, *states])
            for text, weight in ((others, OTHER_WEIGHT), (" ".join([question.name, *aliases]), NAME_WEIGHT)):
                for word in _words(text):
                    self._places[word][place] = weight
        self._vocabulary = list(self._places)

    def find(self, text: str, applies: Callable[[Question], bool]) -> list[Question]:
        if not text.strip():
            return list(islice(filter(applies, self._questions), MOST_SUGGESTIONS))
        scores: dict[int, float] = defaultdict(float)
        for word in dict.fromkeys(_words(text)):
            best: dict[int, float] = defaultdict(float)
            for known, likeness in self._like(word).items():
                for place, weight in self._places[known].items():
                    best[place] = max(best[place], likeness * weight)
            for place, score in best.items():
                if applies(self._questions[place]):
                    scores[place] += score
        least = GOOD_ENOUGH * max(scores.values(), default=0)
        order = sorted((place for place in scores if scores[place] >= least), key=lambda place: (-scores[place], place))
        return [self._questions[place] for place in order[:MOST_RESULTS]]

    def _like(self, word: str) -> dict[str, float]:
        slips = 0 if len(word) < 4 or word.isdigit() else 1 if len(word) < 8 else 2
        near = process.extract(word, self._vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=None)
        stem = word[: max(4, len(word) - 3)]  # "clicking" finds "clicks"
        likeness = {
            known: 0.7 for known in self._vocabulary if known.startswith(stem) or (len(word) > 3 and stem in known)
        }
        likeness |= {known: 0.9 for known in likeness if known.startswith(word)}
        return likeness | {known: max(1 - 0.2 * distance, likeness.get(known, 0)) for known, distance, _ in near}


@kept_with_argument
def _index_of(wording: Wording) -> _Index:
    return _Index(wording)
