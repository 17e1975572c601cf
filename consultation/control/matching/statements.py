"""The grammar of a complaint: where its parts end, what they deny, and which way they point.

The lists of words are English, with the commonest of German, French and Spanish. They are spelt without accents.
"""

import re
from dataclasses import dataclass
from itertools import dropwhile

from acquisition.knowledge.letters import words_in

_BREAK = re.compile(r"[;!?\n。、]|[,.](?!\d)|(?<!\d),|\s(?:and|but|also|plus|&|\+|und|aber|et|mais|pero)\s", re.I)
_NUMBER = re.compile(r"(?<![\w.,])-?\d+(?:[.,]\d+)*")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_FILLERS = _set(
    "a an and are at be been do does has have i im in is it its my of on or shows the there theres to very was we "
    "when der die das ist le la les est el esta"
)
_DENIALS = _set(
    "no not never without none nothing cannot cant wont dont doesnt isnt arent didnt wasnt hasnt "
    "nicht kein keine ohne pas sans aucun aucune"
)
_STOPPED = _set("still stopped dead silent stuck seized fails failed missing dark steht")
_RUNNING = _set(
    "run runs running turn turns turning spin spins spinning work works working lauft dreht tourne funciona"
)
_FINE = _set("ok okay fine normal normally good")
_HIGH = _set("high higher hi increased elevated raised hoch hoher haute alta alto")
_LOW = _set("low lower lo decreased reduced niedrig niedriger basse baja bajo")
_SAME = dict.fromkeys(_RUNNING, "run") | dict.fromkeys(_HIGH, "high") | dict.fromkeys(_LOW, "low")


@dataclass(frozen=True, slots=True)
class Statement:
    """A part of what was typed, or one of the guide's own phrases."""

    words: tuple[str, ...]  # those that say what it is about
    denies: bool
    denied: str  # the word that a denial bears on
    is_negative: bool  # it denies, or says that something has stopped
    says_fine: bool

    @classmethod
    def of(cls, text: str) -> "Statement":
        words = words_in(text)
        telling = [word for word in words if not (word in _FILLERS or word in _DENIALS or word in _FINE)]
        denies = not _DENIALS.isdisjoint(words)
        stopped = not _STOPPED.isdisjoint(words)
        if "still" in words and not _RUNNING.isdisjoint(words[words.index("still") :][:2]):  # "still running"
            telling.remove("still")
            stopped = not _STOPPED.isdisjoint(telling)
        same = tuple(_SAME.get(word, word) for word in telling)
        after_denial = dropwhile(lambda word: word not in _DENIALS, words)
        denied = next((word for word in after_denial if word in telling), telling[-1]) if denies and telling else ""
        return cls(same, denies, _SAME.get(denied, denied), denies or stopped, not _FINE.isdisjoint(words))

    @property
    def says_running(self) -> bool:
        return "run" in self.words and not self.is_negative

    @property
    def directions(self) -> set[str]:
        return {"high", "low"}.intersection(self.words)

    @property
    def numbers(self) -> set[int]:
        return {int(word) for word in self.words if word.isdecimal()}

    def contradicts(self, phrase: "Statement") -> bool:
        """Whether it says that the trouble which the phrase describes is absent."""
        if self.says_fine and not phrase.says_fine:
            return not self.is_negative and not self.directions
        if phrase.is_negative:
            return self.says_running and "run" in phrase.words
        is_lack = "low" in phrase.words and "low" not in self.words  # "no pressure" does not deny "low pressure"
        return self.denies and not is_lack and stem(self.denied) in map(stem, phrase.words)


def stem(word: str) -> str:
    """Enough of a word to know it under another ending."""
    return word[:4]


def parts_of(text: str) -> list[str]:
    return [part.strip() for part in _BREAK.split(text) if part.strip()]


def split_number(text: str) -> tuple[str, str]:
    """The last number with all that follows it, and the text before it."""
    found = list(_NUMBER.finditer(text))
    return (text[found[-1].start() :], text[: found[-1].start()]) if found else ("", text)
