"""The cost of following the advice, beside the best possible strategy."""

import random
import statistics
from functools import cache

from consultation.control.guide import Guide
from tests.differential.samples import model_of
from tests.knowledge.samples import action, cause, item, link


class Puzzle:
    """Exactly one of a few faults, some questions, a sure repair for each, and a cover that hides some of both."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.rates = {f"f{n}": rng.uniform(0.1, 1) * 1e-7 for n in range(4)}
        self.shows = {
            f"q{n}": {fault: rng.choice([0.6, 0.9, 0.97]) for fault in rng.sample(list(self.rates), rng.randint(1, 2))}
            for n in range(4)
        }
        self.costs = {name: rng.choice([1, 2, 5, 10]) for name in self.shows}
        self.costs |= {f"mend_{fault}": rng.choice([3, 10, 40, 90]) for fault in self.rates}
        self.covered = {name for name in self.costs if rng.random() < 0.4}

    def guide(self):
        def facts(name):
            return {"cost": self.costs[name], "needs": ["cover"] * (name in self.covered)}

        model = model_of(
            [cause(fault, base=rate) for fault, rate in self.rates.items()],
            [item(name, base=0.03, **facts(name)) for name in self.shows],
            [link(fault, name, strength=each[fault]) for name, each in self.shows.items() for fault in each],
            [action(f"mend_{fault}", {fault: 1}, **facts(f"mend_{fault}")) for fault in self.rates],
            setups=[{"id": "cover", "name": "Take the cover off", "cost": 25}],
            format=2,
        )
        return Guide(model, doubt=0)

    def cost(self, choices):
        """The least expected cost, where `choices(answers, tried)` gives the steps that may be taken."""

        @cache
        def remaining(answers, tried):
            mass = sum(self._weight(fault, answers) for fault in self.rates if f"mend_{fault}" not in tried)
            return mass and min(after(step, answers, tried, mass) for step in choices(dict(answers), tried))

        def after(step, answers, tried, mass):
            opens = step in self.covered and self.covered.isdisjoint({*dict(answers), *tried})
            cost = mass * (self.costs[step] + 25 * opens)
            if step not in self.shows:
                return cost + remaining(answers, tried | {step})
            return cost + sum(remaining(answers | {(step, state)}, tried) for state in ("no", "yes"))

        return remaining(frozenset(), frozenset())

    def _weight(self, fault, answers):
        weight = self.rates[fault]
        for name, state in answers:
            absent = 0.97 * (1 - self.shows[name].get(fault, 0))
            weight *= absent if state == "no" else 1 - absent
        return weight


def excess(puzzle):
    guide = puzzle.guide()

    def advised(answers, tried):
        advice = guide.advise(answers, tried=sorted(tried))
        return [advice.try_first.action if advice.try_first else advice.question or advice.actions[0].action]

    return puzzle.cost(advised) / puzzle.cost(lambda answers, tried: puzzle.costs.keys() - {*answers, *tried}) - 1


def test_following_the_advice_costs_about_the_least_possible():
    excesses = [excess(Puzzle(seed)) for seed in range(20)]
    assert min(excesses) > -1e-9
    assert statistics.fmean(excesses) < 0.009
    assert max(excesses) < 0.05


def test_two_questions_that_pay_only_together_are_asked():
    """Neither answer alone changes which repair comes first."""
    model = model_of(
        [cause("usual", base=0.09), cause("rare", base=0.01)],
        [item(name, base=0.2, cost=1) for name in ("hum", "buzz")],
        [link("rare", name, strength=0.9) for name in ("hum", "buzz")],
        [action(f"mend_{fault}", {fault: 1}, cost=200) for fault in ("usual", "rare")],
    )
    guide = Guide(model, doubt=0)
    assert all(guide.advise({"hum": state, "buzz": None}).actions[0].action == "mend_usual" for state in ("no", "yes"))
    assert guide.advise({}).question
    assert guide.advise({}).try_first is None
