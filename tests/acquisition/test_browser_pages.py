"""Every expert page, with real content: accessible, fit for a phone, and in the expert's words."""

import re
from importlib.resources import files

from acquisition.knowledge.file import read_knowledge
from acquisition.knowledge.slots import Slot
from acquisition.services import causes, comments, numbers, observations, proposals, table
from acquisition.services.knowledge_import import load_knowledge
from tests.acquisition.samples import picture
from tests.fixtures.browser import look

JARGON = re.compile(
    r"\b(nodes?|arcs?|priors?|posteriors?|CPTs?|noisy.(?:or|max)|probabilit\w+|likelihoods?|bayes\w*|conditional\w*|"
    r"variables?|distributions?|marginal\w*|utilit\w+|inference|evidence|hypothes\w+|entropy)\b",
    re.IGNORECASE,
)


def test_every_page_is_accessible_and_free_of_jargon(open_page, cast, bare_project):
    project, expert = bare_project, cast.expert
    car = read_knowledge((files("ascertain") / "examples" / "car.json").read_bytes())
    load_knowledge(cast.owner, project, car, "Loaded the car")
    page = open_page(expert, f"{project.get_absolute_url()}overview/")
    twins = causes.paste_outline(cast.second_expert, project, "fuel", "Blocked fuel line\nKinked fuel line")
    hiss = table.add_by_name(
        cast.second_expert, project, [twin.key for twin in twins], "symptom", "Hissing at the tank"
    )
    causes.assign_branch(cast.owner, project, "fuel", expert.pk)
    comments.add_comment(cast.engineer, project, "starter", "symptom", "Does it always click, or only when cold?")
    observations.set_photo(expert, project, hiss, picture())
    numbers.answer_number(cast.second_expert, project, Slot("base", "starter"), [0.05], "1 in 20")
    numbers.answer_number(expert, project, Slot("base", "starter"), [0.002], "0,2%")
    row = proposals.propose_row(project.pk, "a consultation", "A marten had chewed a cable", [hiss], "power")
    graded = next(observation.id for observation in car.observations if len(observation.states) > 2)
    paths = {
        "overview": "overview/",
        "missing": "overview/missing/",
        "tell-apart": f"overview/look-alikes/{twins[0].key}/",
        "proposed": f"overview/proposed/{row.pk}/",
        "outline": "causes/",
        "cause": "causes/starter/",
        "merge": "causes/starter/merge/",
        "table": "table/",
        "thread": "table/comments/starter/symptom/",
        "observations": "observations/",
        "observation": f"observations/about/{hiss}/",
        "ticks": f"observations/about/{graded}/causes/",
        "actions": "observations/actions/",
        "action": f"observations/actions/{car.actions[0].id}/",
        "numbers": "numbers/",
        "graded-numbers": f"numbers/?about={graded}",
        "disputed": "numbers/disputed/",
        "new-project": "../new/",
    }
    for name, path in paths.items():
        assert page.goto(project.get_absolute_url() + path).ok, name
        look(page, f"experts-{name}")
        assert not JARGON.findall(page.locator("body").text_content()), name
