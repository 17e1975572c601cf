"""A consultation's ending on the terminal: what to do, how sure that is, and then the reasons."""

from collections.abc import Iterator, Sequence

from acquisition.knowledge.readings import RawAnswers, with_unit
from ascertain.cli.prompts import setup_lines
from consultation.control.call_notes import call_notes
from consultation.control.conclusions import certainty_of, conclusion_of, leading_action
from consultation.control.explanations import Explainer
from consultation.control.instructions import ShownFix, fix_of
from consultation.control.results import Advice
from consultation.control.wording import Wording
from frontend.figures import percent
from frontend.language import gettext as _

SHOWN_ACTIONS = 3
SHOWN_ARGUMENTS = 3  # on each side


def ending_lines(wording: Wording, advice: Advice, answers: RawAnswers, tried: Sequence[str]) -> Iterator[str]:
    conclusion = conclusion_of(wording, advice)
    states = wording.guide.model.states_of(answers)
    fixes = [fix_of(wording, each, states, tried) for each in advice.actions[:SHOWN_ACTIONS]]
    has_task = conclusion.what_to_do != conclusion.title
    yield _("What to do: {task}").format(task=conclusion.what_to_do) if has_task else conclusion.title
    yield conclusion.how_sure
    if advice.escalate:
        yield _("Pass this on:")
        yield from (f"  {line}".rstrip() for line in call_notes(wording, advice, answers, tried).splitlines())
    elif leading_action(wording, advice):
        yield from (f"  {line}" for line in instruction_lines(fixes.pop(0)))
    elif len(advice.shortlist) > 1:
        yield from (f"  {number}  {wording.cause(id_)}" for number, id_ in enumerate(advice.shortlist, 1))
    if fixes:
        yield _("Other things to try:")
    for fix in fixes:
        yield "  " + (_("{action} (workaround)").format(action=fix.label) if fix.workaround else fix.label)
    caveats = [line for line in _caveats(wording, advice) if line not in conclusion.how_sure]
    reasons = [*_arguments(wording, advice, answers, tried), *caveats]
    if reasons:
        yield _("Why:")
        yield from (f"  {line}" for line in reasons)


def instruction_lines(fix: ShownFix) -> Iterator[str]:
    if fix.safety:
        yield _("Safety: {note}").format(note=fix.safety)
    yield from setup_lines(fix.setups, fix.cost_unit)
    yield from fix.remarks.splitlines()
    for part in fix.parts:
        line = _("Part {number} {name}").format(number=part.number, name=part.name).strip()
        yield f"{line} ({part.only_for})" if part.only_for else line
    yield from (f"{number}. {step}" for number, step in enumerate(fix.steps, 1))
    if fix.manual:
        yield _("Manual: {address}").format(address=fix.manual)
    if fix.cost:
        line = _("Guessed cost: {cost}") if fix.cost_is_guessed else _("Cost: {cost}")
        yield line.format(cost=with_unit(round(fix.cost, 2), fix.cost_unit))
    if fix.workaround:
        yield _("Not a lasting repair")


def _arguments(wording: Wording, advice: Advice, answers: RawAnswers, tried: Sequence[str]) -> Iterator[str]:
    """The answers that speak most for and against the likeliest cause."""
    causes = wording.aim.subject(advice)
    if not (causes and advice.exact):  # with sampling, each answer would take a further run
        return
    weights = Explainer(wording.guide).weigh(answers, causes, tried)
    asked = [weight for weight in weights if weight.variable in wording.questions]
    for supports, line in ((True, _("For: {finding}")), (False, _("Against: {finding}"))):
        strongest = [weight for weight in asked if weight.supports == supports][:SHOWN_ARGUMENTS]
        yield from (line.format(finding=wording.finding(weight.variable, weight.state)) for weight in strongest)


def _caveats(wording: Wording, advice: Advice) -> Iterator[str]:
    yield certainty_of(wording, advice)[1]
    if not advice.exact:
        yield _("The beliefs are estimates from sampling.")
    if advice.guessed:
        yield _("It rests on guessed numbers.")
    harmful = [f"{wording.cause(id_)} {percent(belief)}" for id_, belief in advice.dangerous if id_ != advice.danger]
    if harmful:
        yield _("Dangerous, and not ruled out: {causes}").format(causes=", ".join(harmful))
    if advice.unexplained:
        yield _("Not explained: {findings}").format(findings=", ".join(map(wording.name, advice.unexplained)))
