"""What a column can mean, and its name in the preview."""

from enum import StrEnum


class Meaning(StrEnum):
    label: str

    def __new__(cls, value: str, label: str = "") -> "Meaning":
        meaning = str.__new__(cls, value)
        meaning._value_ = value
        meaning.label = label
        return meaning

    IGNORE = "ignore", "Not used"
    GROUP = "group", "Heading (part, step)"
    MODE = "mode", "Failure mode"
    CAUSE = "cause", "Cause"
    PARENT = "parent", "The cause above it"
    LEVEL = "level", "Level in the hierarchy"
    MARK = "mark", "Mark (+, -, abstract)"
    MODELS = "models", "Models that it applies to"
    BACKGROUND = "background", "Background"
    SYMPTOM = "symptom", "Symptoms"
    CODE = "code", "Fault code"
    CODE_TEXT = "code_text", "What the code means"
    TEST = "test", "Tests"
    READING = "reading", "A reading"
    DETECTION = "detection", "Detection controls"
    ACTION = "action", "Actions"
    RECOMMENDATION = "recommendation", "Recommendations"
    WORKAROUND = "workaround", "Workarounds"
    REMARKS = "remarks", "Remarks"
    OCCURRENCE = "occurrence", "How often it occurs"
    SEVERITY = "severity", "Severity"
    MATRIX_SYMPTOM = "matrix_symptom", "A symptom of a matrix"
    MATRIX_CAUSE = "matrix_cause", "A cause of a matrix"


NAMING = (Meaning.CAUSE, Meaning.MODE)
MATRIX = (Meaning.MATRIX_SYMPTOM, Meaning.MATRIX_CAUSE)
RATINGS = (Meaning.OCCURRENCE, Meaning.SEVERITY)
NOTICED = (Meaning.CODE, Meaning.CODE_TEXT, Meaning.SYMPTOM)
ADVICE = (Meaning.ACTION, Meaning.RECOMMENDATION, Meaning.WORKAROUND)
