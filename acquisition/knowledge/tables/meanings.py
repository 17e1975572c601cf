"""What a column can mean, and its name in the preview."""

from enum import StrEnum


class Meaning(StrEnum):
    IGNORE = "ignore"
    GROUP = "group"
    MODE = "mode"
    CAUSE = "cause"
    PARENT = "parent"
    LEVEL = "level"
    MARK = "mark"
    MODELS = "models"
    BACKGROUND = "background"
    SYMPTOM = "symptom"
    CODE = "code"
    CODE_TEXT = "code_text"
    TEST = "test"
    READING = "reading"
    DETECTION = "detection"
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
    Meaning.MODELS: "Models that it applies to",
    Meaning.BACKGROUND: "Background",
    Meaning.SYMPTOM: "Symptoms",
    Meaning.CODE: "Fault code",
    Meaning.CODE_TEXT: "What the code means",
    Meaning.TEST: "Tests",
    Meaning.READING: "A reading",
    Meaning.DETECTION: "Detection controls",
    Meaning.ACTION: "Actions",
    Meaning.RECOMMENDATION: "Recommendations",
    Meaning.WORKAROUND: "Workarounds",
    Meaning.REMARKS: "Remarks",
    Meaning.OCCURRENCE: "How often it occurs",
    Meaning.SEVERITY: "Severity",
    Meaning.MATRIX_SYMPTOM: "A symptom of a matrix",
    Meaning.MATRIX_CAUSE: "A cause of a matrix",
}
NAMING = (Meaning.CAUSE, Meaning.MODE)
MATRIX = (Meaning.MATRIX_SYMPTOM, Meaning.MATRIX_CAUSE)
RATINGS = (Meaning.OCCURRENCE, Meaning.SEVERITY)
NOTICED = (Meaning.CODE, Meaning.CODE_TEXT, Meaning.SYMPTOM)
ADVICE = (Meaning.ACTION, Meaning.RECOMMENDATION, Meaning.WORKAROUND)
