import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.knowledge import limits
from acquisition.knowledge.file import dump_knowledge, parse_knowledge, read_knowledge, write_knowledge
from acquisition.knowledge.identifiers import is_id, make_id
from networks.diagnostic_model import Model
from tests.knowledge.samples import action, cause, document, documents, item, link
from workspace.errors import InputError, TooLarge

LIGHTS = item("lights", states=["bright", "very dim", "off"])
VAN = {"model": ["van"]}
VOLTS = {"no": [12.2, None], "yes": [None, 12.2]}
INSTRUCTION = {
    "only_when": VAN,
    "needs": ["lid"],
    "steps": ["Red lead first."],
    "safety": "No sparks.",
    "photos": ["leads.png"],
    "manual": "https://example.com/manual#page=3",
    "parts": [{"number": "L-1", "name": "Leads", "only_when": VAN}],
}
FULL = document(
    [
        cause(
            "battery", mark="+", base=0.02, harm=200, question="Flat?", cost=2, remarks="Größe ≥ 2\n“x”", only_when=VAN
        )
    ],
    [
        LIGHTS | {"state_labels": ["Bright", "Dim", "Off"], "base": [0.02, 0.01], "help": "h", "safety": "s"},
        item("glare", group="Lamps", photo="glare.png", question="Too bright?", cost=3, aliases=["dazzle"]),
        item("model", states=["van", "car"], context=True),
        item(
            "volts", unit="V", ranges=VOLTS, ranges_when=[{"when": VAN, "ranges": VOLTS}], only_when=VAN, needs=["lid"]
        ),
    ],
    [
        link("battery", "lights", strength=[0.6, 0.35]),
        link("battery", "glare", "background", strength=0.1),
        link("glare", "volts", shows="yes"),
    ],
    [
        action("jump", {"battery": 0.9}, kind="recovery", workaround=True, group="Battery", cost=10, remarks="r")
        | INSTRUCTION
    ],
    name="Car",
    format=2,
    purpose="p",
    cost_unit="min",
    period_days=30,
    hours_a_day=8,
    one_fault=True,
    setups=[item("lid", cost=2)],
    guessed=["base:battery"],
    corrections=[{"kind": "drop_arc", "parent": "glare", "child": "battery", "reason": "r"}],
    guide={"threshold": 0.8},
)


def refusal(source):
    with pytest.raises(InputError) as raised:
        read_knowledge(source if isinstance(source, bytes) else json.dumps(source).encode(), "car.json")
    assert str(raised.value).startswith("car.json: ")
    return raised.value


def test_every_key_survives_the_round_trip():
    written = json.loads(write_knowledge(parse_knowledge(FULL)))
    written["causes"][0]["parent"] = None
    assert written == FULL


@given(documents(cycles=True, numbers=False))
def test_random_knowledge_survives_the_round_trip(source):
    original = parse_knowledge(source)
    assert read_knowledge(write_knowledge(original)) == original == parse_knowledge(dump_knowledge(original))


def test_a_lone_number_is_a_list_of_one():
    assert parse_knowledge(document([cause("a", base=0.1)])) == parse_knowledge(document([cause("a", base=[0.1])]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_are_read(encoding):
    text = json.dumps(FULL, ensure_ascii=False, indent=2).replace("\n", "\r\n")
    assert read_knowledge(text.encode(encoding)) == parse_knowledge(FULL)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b" ", "The file is empty"),
        (b"causes:", "line 1, column 1: This is not valid JSON"),
        (b'{"causes": [\n{"id": "a",}]}', "line 2"),
        (b'{"causes": [],\n"name": "\xe9"}', "line 2: This is not UTF-8"),
        (b'{"causes": [{"id": "a", "name": "A", "name": "B"}]}', "“name” is given twice in the entry “a”"),
        (b'{"causes": [{"id": "a", "name": "A", "base": NaN}]}', "cause a: “base” must be a finite number"),
        (b'{"causes": [], "guide": {"threshold": 1e999}}', "guide: inf is not a finite number"),
        ([1], "not a knowledge file"),
        ({"format": 3, "causes": []}, "only formats 1 and 2"),
        ({"causes": []}, "must have no parent"),
        ({"causes": ["a"]}, "cause 1: Each entry of “causes” must be an object"),
        ({"causes": [{"id": "a"}]}, "cause a: “name” is missing"),
        ({"causes": [{"id": "a", "Name": "A"}]}, "“Name” is not a known key. Did you mean “name”?"),
        (document([cause("a", mark="x")]), "cause a: “mark” must be '+', '-' or 'abstract'"),
        (document([cause("a", base=True)]), "cause a: “base” must be a number"),
        (document([cause("a", base="0,5")]), "must be a number, such as 0.85"),
        (document([cause("a", base=5)]), "For 5%, write 0.05"),
        (document([cause("a", harm=-1)]), "“harm” is -1"),
        (document([cause("a", name=" ")]), "cause a: The name is empty"),
        (document([cause("a", remarks="\0")]), "NUL"),
        (document([cause("a", remarks="\ud800")]), "cause a: “remarks” holds a character that is not text"),
        (document([cause("no start")]), "cause 2: “no start” cannot be an id"),
        (document([cause("a")], [item("a")]), "observation 1: The id “a” is already"),
        (document([cause("a", None)]), "“Problem” and “A” both have no parent"),
        (document([cause("a", "nowhere")]), "cause a: Its parent “nowhere” is not a cause"),
        (document([cause("a", "b"), cause("b", "a")]), "go round in a circle"),
        (document([], [item("o", states=["x"])]), "at least two states"),
        (document([], [item("o", states=["x", "x"])]), "“x” is listed twice"),
        (document([], [item("o", state_labels=["x"])]), "2 states and 1 state labels"),
        (document([], [item("o", cost=0)]), "must be above 0"),
        (document([], [item("o", opposite="o")]), "its own opposite"),
        (document([], [item("o"), item("p", opposite="o"), item("q", opposite="o")]), "already the opposite"),
        (document([], [LIGHTS | {"base": 0.1}]), "observation lights: “base” needs 2 numbers"),
        (document([], [LIGHTS], [link("problem", "lights", strength=[0.6, 0.6])]), "link 1: The chances"),
        (document([], [LIGHTS], [link("problem", "light")]), "Did you mean “lights”?"),
        (document([], [LIGHTS], [link("lights", "problem")]), "“lights” is not the id of a cause"),
        (
            document([], [item("o")], [link("problem", "o", strength=0.1), link("problem", "o", "test", strength=0.2)]),
            "link 2: An earlier link",
        ),
        (document(actions=[action("fix", {"ghost": None})]), "action fix: “ghost” is not the id of a cause"),
        (document(actions=[action("fix", {"problem": 2})]), "“success” is 2"),
        (document(actions=[action("Continue", {})]), "kept for taking no action"),
        (document(guessed=["battery"]), "guessed: “battery” does not name a number"),
    ],
)
def test_a_fault_is_named_with_its_place(source, message):
    assert message in str(refusal(source))


def test_background_strengths_are_separate_chances():
    read = parse_knowledge(document([], [LIGHTS], [link("problem", "lights", "background", strength=[0.6, 0.9])]))
    assert read.links[0].strength == (0.6, 0.9)


def chain(depth):
    return document([cause(f"c{level}", f"c{level - 1}" if level else "problem") for level in range(depth)])


@pytest.mark.parametrize(
    "source",
    [
        lambda: b" " * (limits.MAX_FILE_BYTES + 1),
        lambda: b"[" * 1_000_000,
        lambda: b"[" + b"{}," * limits.MAX_BRACKETS + b"{}]",
        lambda: document(
            [cause("top"), *(cause(f"c{n}", "top") for n in range(2000))],
            [item(f"o{n}") for n in range(1000)],
            [link("top", f"o{n}") for n in range(1000)],
        ),
        lambda: {"causes": [{}] * (limits.MAX_CAUSES + 1)},
        lambda: chain(limits.MAX_DEPTH + 1),
        lambda: document([], [item("o", states=[str(state) for state in range(limits.MAX_STATES + 1)])]),
        lambda: document([cause("a", name="x" * (limits.MAX_NAME_LENGTH + 1))]),
        lambda: document(guide=json.loads('{"a":' * 30 + "1" + "}" * 30)),
        lambda: document(
            [cause(f"c{n}") for n in range(1000)], actions=[action(f"a{n}", {"problem": None}) for n in range(501)]
        ),
    ],
)
def test_input_past_a_limit_is_refused(source):
    assert isinstance(refusal(source()), TooLarge)


def test_the_deepest_hierarchy_allowed_is_read():
    assert len(parse_knowledge(chain(limits.MAX_DEPTH)).causes) == limits.MAX_DEPTH + 1


JUNK = [None, True, -1, 0, 0.5, 1e300, 10**400, "", "battery", "lights", "problem", [], [[]], [2, "x"], {}, {"id": 1}]


@given(st.randoms(use_true_random=False))
def test_a_damaged_file_gives_a_model_or_an_input_error(rng):
    for _ in range(20):
        container = source = json.loads(json.dumps(FULL))
        while True:
            key = rng.choice(list(container) if isinstance(container, dict) else range(len(container)))
            if not container[key] or not isinstance(container[key], dict | list) or rng.random() < 0.15:
                break
            container = container[key]
        container[key] = rng.choice(JUNK)
        with contextlib.suppress(InputError):
            assert Model.from_knowledge(read_knowledge(json.dumps(source).encode())).network.variables


@given(st.lists(st.sampled_from(["Über-Öl!", "泵", "9 volts", "a", "a 2", "A", "", "x" * 300]), max_size=40))
def test_made_ids_are_valid_and_distinct(names):
    taken = set()
    for name in names:
        made = make_id(name, taken)
        assert is_id(made) and made not in taken
        taken.add(made)
