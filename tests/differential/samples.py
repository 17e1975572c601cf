"""A small pump, and helpers to consult on it. Its numbers are illustrative."""

from importlib.resources import files

import ascertain
from acquisition.knowledge.file import parse_knowledge
from consultation.control.guide import Guide
from networks.diagnostic_model import Model
from tests.knowledge.samples import action, cause, document, item, link


def model_of(*parts, root_base=None, **fields):
    source = document(*parts, **fields)
    source["causes"][0]["base"] = root_base
    return Model.from_knowledge(parse_knowledge(source))


def example(name):
    return ascertain.load(str(files("ascertain") / "examples" / name))


def pump():
    return model_of(
        [
            cause("drive"),
            cause("bearing", "drive", base=0.02),
            cause("coupling", "drive", base=0.01),
            cause("seal", base=0.01),
            cause("gasket", base=0.02),
            cause("short", base=0.002, harm=100_000),
        ],
        [
            *(item(name, base=0.0002) for name in ("noise", "heat", "wobble", "drip", "smell")),
            item("meter", base=0.0002, cost=40),
            item("old", base=0.3),
        ],
        [
            link("drive", "noise", strength=0.9),
            link("bearing", "heat", strength=0.95),
            link("bearing", "old", "background", strength=0.02),
            link("coupling", "wobble", strength=0.95),
            link("seal", "drip", strength=0.9),
            link("gasket", "drip", strength=0.9),
            link("short", "heat", strength=0.9),
            link("short", "smell", strength=0.9),
            link("short", "meter", "test", strength=0.99),
        ],
        [
            action("new_bearing", {"bearing": 0.95}, cost=100),
            action("grease", {"bearing": 0.5}, cost=2, workaround=True),
            action("align", {"coupling": 0.9}, cost=30),
            action("new_seal", {"seal": 0.95}, cost=5),
            action("new_gasket", {"gasket": 0.95}, cost=50),
            action("rewire", {"short": 0.95}, cost=200),
        ],
        root_base=0.001,
    )


def consult(guide: Guide, answers, abnormal=(), **options):
    """Answers yes to the `abnormal` questions and no to all others, until the guide ends."""
    answers = dict(answers)
    while (advice := guide.advise(answers, **options)).question:
        assert advice.question not in answers
        answers[advice.question] = "yes" if advice.question in abnormal else "no"
    return advice, answers
