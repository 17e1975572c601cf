"""What an expert could do next: the method's steps, the gaps, and what others are waiting for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.template.defaultfilters import pluralize
from django.urls import reverse

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.gaps import Gap
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.number_queue import disputed_slots
from acquisition.models import Cause, Column, Comment, ProposedRow
from acquisition.models.queries import live
from acquisition.presenters.addresses import action_url, item_url
from acquisition.presenters.model_filter import choice_value
from acquisition.services.drafts import DraftKnowledge
from acquisition.services.missed_searches import waiting_searches
from workspace.models import Project, Role, User
from workspace.services.projects import members_of
from workspace.text import shortened

QUOTED = 120


class Pointer(NamedTuple):
    text: str
    address: str
    note: str = ""


class MethodStep(NamedTuple):
    title: str
    advice: str
    done: bool
    link: Pointer


def _url(project: Project, name: str, *arguments: object, **query: str) -> str:
    return reverse(f"acquisition:{name}", args=[project.pk, *arguments], query=query or None)


def steps_of(project: Project, analysis: Analysis, gaps: Sequence[Gap]) -> list[MethodStep]:
    """The seven steps of Kjærulff and Madsen's section 4.2, with the table of 4.3 where step 6 first needs it."""
    tree = analysis.hierarchy
    open_ = {gap.kind: gap for gap in reversed(gaps)}
    outline = _url(project, "outline")
    table = _url(project, "table")
    begun = not tree.is_leaf(tree.root)
    described = begun and bool(analysis.knowledge.links) and "no_symptom" not in open_
    told_apart = described and "look_alike" not in open_
    alike = _gap_address(project, open_["look_alike"]) if "look_alike" in open_ else outline
    return [
        MethodStep(
            "State the problem and the purpose",
            "Say who will use the guide and what they must decide. That sets how deep you need to go.",
            True,
            Pointer("Write the purpose", _url(project, "overview", purpose="edit")),
        ),
        MethodStep(
            "Put the problem at the top",
            "Everything else goes under it. Word it as someone would report it.",
            True,
            Pointer("See it", outline),
        ),
        MethodStep(
            "List what can directly cause it",
            "Be complete: whenever the problem occurs, at least one of these should be the reason. Several may be "
            "present at once, so they need not exclude each other.",
            len(tree.children[tree.root]) > 1,
            Pointer("Add causes", outline),
        ),
        MethodStep(
            "Break each cause down in the same way",
            "Be sparing: stop where more detail would not change what anyone checks or does. “Flat battery” is "
            "enough if every flat battery gets the same treatment.",
            begun and ("empty_heading" not in open_) and ("single_sub_cause" not in open_ or described),
            Pointer("Open the causes", outline),
        ),
        MethodStep(
            "Start again at the top, and describe each cause",
            "What makes it more common (background), what people notice (symptoms) and what they can check (tests). "
            "Reuse a symptom wherever it applies: that is what ties the table together.",
            described,
            Pointer("Fill in the table", table),
        ),
        MethodStep(
            "Tell the causes apart",
            "A cause keeps its “+” if something in the table separates it from the others. We check that for you. "
            "Where nothing does, add a test or mark them “−”.",
            told_apart,
            Pointer("Look at them", alike),
        ),
        MethodStep(
            "Do so in every branch, and add the actions",
            "Give each diagnosis at least one thing to do about it, and say which are only workarounds.",
            told_apart and "no_action" not in open_,
            Pointer("See what is missing", _url(project, "missing")),
        ),
    ]


def linked(project: Project, analysis: Analysis, gaps: Sequence[Gap]) -> list[Pointer]:
    return [Pointer(gap.message, _gap_address(project, gap), _models_of(gap, analysis)) for gap in gaps]


def _models_of(gap: Gap, analysis: Analysis) -> str:
    labels = [analysis.state_label(context, state) for context, state in gap.only_for]
    return f"For {quoted_list(labels)}" if labels else ""


def _gap_address(project: Project, gap: Gap) -> str:
    model = {"model": choice_value(*gap.only_for[0])} if gap.only_for else {}
    match gap.kind:
        case "look_alike":
            return _url(project, "tell_apart", gap.place, **model)
        case "unused_item":
            return item_url(project.pk, gap.place)
        case "unused_action":
            return action_url(project.pk, gap.place)
    if gap.column:
        return _url(project, "table", at=gap.place, column=gap.column, **model)
    return _url(project, "outline", at=gap.place, **model)


def in_branch(gaps: Sequence[Gap], analysis: Analysis, branch: str) -> list[Gap]:
    within = set(analysis.hierarchy.subtree(branch))
    return [gap for gap in gaps if gap.kind != "unused_action" and not within.isdisjoint([gap.place, *gap.others])]


def waiting_for(person: User, project: Project, draft: DraftKnowledge, gaps: Sequence[Gap]) -> list[Pointer]:
    analysis = draft.analysis
    experts = set(members_of(project, Role.EXPERT).values_list("user", flat=True))
    assignees = dict(live(Cause, project).filter(assignee__in=experts).values_list("key", "assignee"))
    waiting = _disagreements(project, draft) if project.for_engineer else []
    waiting += _threads(person, project, analysis, assignees, experts)
    for branch in (key for key, user in assignees.items() if user == person.pk and key in analysis.hierarchy):
        count = len(in_branch(gaps, analysis, branch))
        note = f"{count:,} thing{pluralize(count)} missing" if count else "Nothing is missing"
        address = _url(project, "missing" if count else "table", under=branch)
        waiting.append(Pointer(f"“{analysis.names[branch]}” is assigned to you", address, note))
    return [*waiting, *_missed_searches(project), *from_end_users(project)]


def _missed_searches(project: Project) -> list[Pointer]:
    count = waiting_searches(project.pk).count()
    text = f"{count:,} search{pluralize(count, 'es')} by end users found nothing"
    return [Pointer(text, _url(project, "missed_searches"), "Say what they meant")] if count else []


def from_end_users(project: Project) -> list[Pointer]:
    return [
        Pointer(
            f"An end user said what it really was: “{shortened(row.description, QUOTED)}”",
            _url(project, "proposed_row", row.pk),
        )
        for row in ProposedRow.objects.filter(project=project, archived=False).order_by("pk")
    ]


def _disagreements(project: Project, draft: DraftKnowledge) -> list[Pointer]:
    count = len(disputed_slots(draft.analysis, draft.opinions))
    text = f"The experts disagree on {count:,} number{pluralize(count)}"
    return [Pointer(text, _url(project, "disputed_numbers"), "An engineer can settle that")] if count else []


def _threads(
    person: User, project: Project, analysis: Analysis, assignees: dict[str, int], experts: set[int]
) -> Iterator[Pointer]:
    """Those where someone else spoke last. In an assigned branch they wait only for its keepers and for those who
    took part, as long as any of them is there to answer.
    """
    threads = defaultdict(list)
    for comment in live(Comment, project).filter(resolved=False).select_related("author").order_by("pk"):
        threads[comment.subject, comment.column].append(comment)
    for (subject, column), comments in threads.items():
        last = comments[-1]
        if subject not in analysis.names or last.author_id == person.pk:
            continue
        path = [subject, *analysis.hierarchy.ancestors(subject)] if subject in analysis.hierarchy else []
        keepers = {assignees[cause] for cause in path if cause in assignees}
        speakers = {comment.author_id for comment in comments} & experts
        addressed = (keepers | speakers) - {last.author_id}
        if not keepers or not addressed or person.pk in addressed:
            where = "" if column == Column.NAME else f" ({Column(column).label.lower()})"
            text = f"{last.author} wrote on “{analysis.names[subject]}”{where}"
            yield Pointer(text, _url(project, "thread", subject, column), shortened(last.text, QUOTED))
