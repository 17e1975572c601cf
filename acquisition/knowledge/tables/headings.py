"""What a column's heading says about its meaning."""

import re
import unicodedata
from enum import StrEnum
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from acquisition.knowledge.tables.cells import without_markup
from workspace.caches import MEGABYTE, cached


class Meaning(StrEnum):
    IGNORE = "ignore"
    GROUP = "group"
    MODE = "mode"
    CAUSE = "cause"
    PARENT = "parent"
    LEVEL = "level"
    MARK = "mark"
    BACKGROUND = "background"
    SYMPTOM = "symptom"
    TEST = "test"
    ACTION = "action"
    RECOMMENDATION = "recommendation"
    WORKAROUND = "workaround"
    REMARKS = "remarks"
    OCCURRENCE = "occurrence"
    SEVERITY = "severity"
    MATRIX_SYMPTOM = "matrix_symptom"
    MATRIX_CAUSE = "matrix_cause"


LABELS = {
    Meaning.IGNORE: "Not used",
    Meaning.GROUP: "Heading (part, step)",
    Meaning.MODE: "Failure mode",
    Meaning.CAUSE: "Cause",
    Meaning.PARENT: "The cause above it",
    Meaning.LEVEL: "Level in the hierarchy",
    Meaning.MARK: "Mark (+, -, abstract)",
    Meaning.BACKGROUND: "Background",
    Meaning.SYMPTOM: "Symptoms",
    Meaning.TEST: "Tests",
    Meaning.ACTION: "Actions",
    Meaning.RECOMMENDATION: "Recommendations",
    Meaning.WORKAROUND: "Workarounds",
    Meaning.REMARKS: "Remarks",
    Meaning.OCCURRENCE: "How often it occurs",
    Meaning.SEVERITY: "Severity",
    Meaning.MATRIX_SYMPTOM: "A symptom of a matrix",
    Meaning.MATRIX_CAUSE: "A cause of a matrix",
}


class Sense(NamedTuple):
    """`meaning` is None where the other columns decide: a "problem" is a symptom in a manual, a cause in a matrix.

    `depth` orders headings from the whole to its smallest part. `plain` says that every word is one of a heading.
    """

    meaning: Meaning | None
    depth: int = 0
    plain: bool = False


def _rule(meaning: Meaning | None, phrases: str, depth: int = 0) -> tuple[re.Pattern[str], Sense]:
    return re.compile(rf"\b(?:{phrases.replace(', ', '|')})\b"), Sense(meaning, depth)


# The first that matches wins. Words are in the singular, lower case and without accents.
_RULES = (
    _rule(Meaning.SYMPTOM, "^(error|fault|alarm|trouble) (code|message|number)$, dtc"),
    _rule(
        Meaning.IGNORE,
        "rpn, r p n, rpz, priority, prio, criticality, ^ap$, ^risk$, risk (level|score|rating|class|index)",
    ),
    _rule(Meaning.IGNORE, "id, ^(item |ref |serial |s |sl |sr )?(no|nr|number)$, part (no|number), ^ref, reference"),
    _rule(Meaning.IGNORE, "date, deadline, responsibility, responsible, owner, ^status$, action (taken|result|status)"),
    _rule(Meaning.IGNORE, "revised, residual, ^new [a-z]+$, classification, ^class$, cost, ^page$, ratio, mtbf, mttr"),
    _rule(
        Meaning.IGNORE, "^d$, det, detectability, detection (rating|rank|score), (likelihood|probability) of detection"
    ),
    _rule(Meaning.SEVERITY, "severity, sev, ^s$, seriousness, gravity, gravite, severidad, severidade, bedeutung"),
    _rule(Meaning.OCCURRENCE, "occurrence, occ, occur, ^[opl]$, likelihood, likeliness, probability, prob, frequency"),
    _rule(Meaning.OCCURRENCE, "freq, failure rate, ^rate$, how often, auftreten, ocurrencia, ocorrencia, frequence"),
    _rule(Meaning.REMARKS, "remark, comment, note, bemerkung, remarque, commentaire"),
    _rule(Meaning.PARENT, "parent, ^under$, belong to, sub ?cause of"),
    _rule(Meaning.LEVEL, "^(outline )?level$, ^depth$, ^outline$"),
    _rule(Meaning.MARK, "^mark$"),
    _rule(Meaning.BACKGROUND, "background, risk factor, precondition, contributing factor, predisposing, context"),
    _rule(Meaning.REMARKS, "prevention, preventive, preventative, safeguard, compensating, safety mechanism"),
    _rule(Meaning.TEST, "detection, detect, detected, investigating, investigation, erkennung, deteccion, deteccao"),
    _rule(Meaning.WORKAROUND, "workaround, work around, temporary (fix|action|solution), containment"),
    _rule(Meaning.RECOMMENDATION, "(recommended|proposed) action, action recommended, recommendation, mitigation"),
    _rule(Meaning.RECOMMENDATION, "failure measure, strategy, handling"),
    _rule(Meaning.ACTION, "action, remedy, solution, fix, repair, resolution, correction, corrective, recovery, cure"),
    _rule(Meaning.ACTION, "what to do, countermeasure, treatment, abhilfe, behebung, losung, massnahme, remede"),
    _rule(Meaning.ACTION, "solucion, solucao, accion, acao, rimedio, oplossing, ^troubleshooting( step)?$, ^try"),
    _rule(Meaning.SYMPTOM, "effect, consequence, symptom, impact, sign, indication, observation, manifestation"),
    _rule(Meaning.SYMPTOM, "what you (see|notice), complaint, evidence, effet, efecto, efeito, sintoma, symptome"),
    _rule(Meaning.SYMPTOM, "auswirkung, fehlerfolge, folge"),
    _rule(
        Meaning.CAUSE,
        "cause, reason, failure mechanism, ^mechanism, ^why, diagnosis, ursache, fehlerursache, causa, oorzaak",
    ),
    _rule(Meaning.MODE, "failure mode, fault mode, ^mode$, mode of failure, potential failure, failure description"),
    _rule(Meaning.MODE, "fehlerart, mode de defaillance, modo de (falla|fallo|falha), what (can|could) go wrong"),
    _rule(Meaning.REMARKS, "control, maintenance"),
    _rule(Meaning.TEST, "test, check, inspection, verify, verification, diagnostic, confirm, prufung"),
    _rule(None, "problem, fault, failure, trouble, issue, malfunction, defect, error, ^condition$, hazard, phenomenon"),
    _rule(None, "storung, fehler, probleme, panne, problema, falla, probleem"),
    _rule(Meaning.SYMPTOM, "alarm, alert, warning, message, indicator, ^code$, ^display$"),
    _rule(Meaning.GROUP, "sub ?component, sub ?part", 5),
    _rule(Meaning.GROUP, "sub ?system, sub ?assembly, sub ?category, sub ?process, assembly, module, ^unit$", 3),
    _rule(Meaning.GROUP, "component, item, part, element, device, step, operation, bauteil, composant, componente", 4),
    _rule(Meaning.GROUP, "function, fonction, funktion, funcion, funcao", 6),
    _rule(Meaning.GROUP, "system, equipment, machine, asset, process, systeme, sistema, equipo", 2),
    _rule(Meaning.GROUP, "area, category, group, section, plant, heading", 1),
    _rule(Meaning.RECOMMENDATION, "measure, response, procedure"),
    _rule(Meaning.REMARKS, "description, detail, explanation, meaning"),
)
_FILLERS = (
    "potential possible probable likely most root main current existing design local global end next higher final "
    "system of the and or to on for in a name type method mean information observed suggested rating rank score "
    "customer user how target completion requirement mogliche posible possivel s o d e"
)
_VOCABULARY = frozenset(re.findall("[a-z]{2,}", " ".join(rule.pattern[2:-2] for rule, _ in _RULES))) | {
    *_FILLERS.split()
}
_LONG_WORDS = sorted(word for word in _VOCABULARY if len(word) > 4)
_LONGEST_HEADING = 120


def sense_of(heading: str) -> Sense | None:
    return _sense_of(heading) if 0 < len(heading) <= _LONGEST_HEADING else None


def is_plain_heading(text: str) -> bool:
    return bool((sense := sense_of(text)) and sense.plain)


@cached(4 * MEGABYTE)
def in_words(heading: str) -> str:
    """“FailureMeasure” and “FAILUREMEASURE” as “Failure measure”."""
    words = _words(heading) if " " not in heading and is_plain_heading(heading) else []
    return (" ".join(words) if len(words) > 1 else heading).capitalize()


@cached(4 * MEGABYTE)
def _sense_of(heading: str) -> Sense | None:
    text = unicodedata.normalize("NFKD", without_markup(heading))
    if text.strip() == "#":
        return Sense(Meaning.IGNORE, plain=True)
    # What stands in brackets only qualifies a heading, but for "Current controls (detection)".
    bare = re.sub(r"\((?!\s*(?:detect|prevent))[^()]*\)", " ", text, flags=re.IGNORECASE)
    for words in (_words(bare), _words(text)):
        phrase = " ".join(words)
        for rule, sense in _RULES:
            if rule.search(phrase):
                return sense._replace(plain=all(word in _VOCABULARY or len(word) == 1 for word in words))
    return None


def _words(text: str) -> list[str]:
    spaced = re.sub("(?<=[a-z]{2})(?=[A-Z][a-z]|ID)", " ", text).casefold()
    letters = "".join(letter for letter in spaced if not unicodedata.combining(letter))
    return [part for word in re.findall(r"[^\W\d_]+", letters) for part in _known_form(word)]


@cached(4 * MEGABYTE)
def _known_form(word: str) -> tuple[str, ...]:
    """The word of the vocabulary that it is a plural or a misspelling of, or the two that it runs together."""
    for form in (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)):
        if form in _VOCABULARY:
            return (form,)
    for cut in range(4, len(word) - 3):
        if word[:cut] in _VOCABULARY and word[cut:].removesuffix("s") in _VOCABULARY:
            return word[:cut], word[cut:].removesuffix("s")
    if len(word) > 4:
        slips = 1 if len(word) < 9 else 2
        for form in (word, word.removesuffix("s")):
            close = process.extractOne(form, _LONG_WORDS, scorer=OSA.distance, score_cutoff=slips)
            if close and (close[0][0] == word[0] or close[0] == "effect"):
                return (close[0],)
    return (word,)
