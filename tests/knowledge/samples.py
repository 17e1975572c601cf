"""Small pieces of knowledge, written out or drawn at random."""

import random

from hypothesis import strategies as st

from acquisition.knowledge.file import parse_knowledge
from acquisition.knowledge.rules import validate


def cause(id_, parent="problem", **fields):
    return {"id": id_, "name": id_.replace("_", " ").capitalize(), "parent": parent, **fields}


def item(id_, **fields):
    return {"id": id_, "name": id_.replace("_", " ").capitalize(), **fields}


def link(cause, item, role="symptom", **fields):
    return {"cause": cause, "item": item, "role": role, **fields}


def action(id_, fixes, **fields):
    return item(id_, fixes=[{"cause": cause, "success": success} for cause, success in fixes.items()], **fields)


def document(causes=(), observations=(), links=(), actions=(), **fields):
    """The overall problem is added, as `problem`."""
    entries = {"observations": list(observations), "links": list(links), "actions": list(actions)}
    return {"causes": [cause("problem", None), *causes], **entries, **fields}


def knowledge(*parts, **fields):
    return parse_knowledge(document(*parts, **fields))


def analysis(*parts, **fields):
    return validate(knowledge(*parts, **fields))


def chances(rng, count, exclusive=True):
    """Now and then exactly 0, or adding up to exactly 1."""
    drawn = [rng.choice([0.0, 1.0, rng.random(), rng.random(), rng.random()]) for _ in range(count)]
    return [chance / max(1, sum(drawn)) for chance in drawn] if exclusive else drawn


@st.composite
def documents(draw, cycles=False, numbers=True):
    """Links follow one random order, so they alone never close a cycle. With `cycles` it may oppose the hierarchy."""
    rng = random.Random(draw(st.integers(0, 2**32 - 1)))

    def given(value):
        return value if numbers or rng.random() < 0.3 else None

    causes = [cause("c0", None, base=given(chances(rng, 1)))]
    for number in range(1, draw(st.integers(2, 6))):
        fields = {"base": given(chances(rng, 1)), "mark": rng.choice([None, "+", "-", "abstract"])}
        causes.append(cause(f"c{number}", rng.choice(causes)["id"], harm=given(rng.choice([0, 40, 300])), **fields))
    observations = []
    for number in range(draw(st.integers(1, 4))):
        states = rng.choice([["no", "yes"], ["bright", "very dim", "off"]])
        observations.append(item(f"o{number}", states=states, base=given(chances(rng, len(states) - 1))))
    order = causes[::-1]
    for observation in observations:
        order.insert(rng.randint(0, len(order)), observation)
    if cycles:
        rng.shuffle(order)
    links = []
    for position, source in enumerate(order):
        for target in order[position + 1 :]:
            roles = ["symptom", "test"] * (source in causes) + ["background"] * (target in causes)
            if roles and rng.random() < 0.4:
                role = rng.choice(roles)
                row, entry = (target, source) if role == "background" else (source, target)
                strength = chances(rng, len(entry.get("states", "ny")) - 1, exclusive=role != "background")
                links.append(link(row["id"], entry["id"], role, strength=given(strength)))
    actions = []
    for number in range(draw(st.integers(0, 3))):
        fixes = {fixed["id"]: given(chances(rng, 1)[0]) for fixed in rng.sample(causes, rng.randint(0, 2))}
        fields = {"group": rng.choice(["", "Either"]), "workaround": rng.random() < 0.3}
        actions.append(action(f"a{number}", fixes, cost=given(rng.choice([1, 7.5, 60])), **fields))
    return {"format": 1, "causes": causes, "observations": observations, "links": links, "actions": actions}


def heat_pump(changes=None, **keys):
    """Two models, fault codes and a gauge. `changes` gives other fields to the entries with those ids."""
    superheat = item(
        "superheat",
        states=["normal", "low", "high"],
        unit="K",
        ranges={"low": [0, 4], "normal": [4, 10], "high": [10, None]},
        ranges_when=[{"when": {"model": ["large"]}, "ranges": {"low": [0, 3], "normal": [3, 8], "high": [8, None]}}],
        only_when={"stopped": ["no"]},
        needs=["gauges"],
    )
    source = document(
        [cause("capacitor", only_when={"model": ["small"]}), cause("motor"), cause("leak"), cause("valve")],
        [
            item("model", states=["small", "large"], context=True),
            item("e01", group="Codes"),
            item("e02", group=" codes"),
            item("stopped"),
            superheat,
        ],
        [
            link("capacitor", "e01"),
            link("motor", "e01"),
            link("leak", "e02"),
            link("valve", "e02"),
            link("leak", "superheat", "test", shows="high"),
            link("valve", "superheat", "test", shows="low"),
        ],
        [action("fan", {"capacitor": 1, "motor": 1}), action("circuit", {"leak": 1, "valve": 1})],
        setups=[item("gauges", cost=15)],
        format=2,
    )
    for entry in source["causes"] + source["observations"] + source["actions"]:
        entry.update((changes or {}).get(entry["id"], {}))
    return source | keys
