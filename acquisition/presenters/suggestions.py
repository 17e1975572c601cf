"""What a cell offers while someone types into it."""

from acquisition.knowledge.similar_names import suggest
from acquisition.knowledge.worded_states import StateWordings, with_state, worded_states
from acquisition.models import Action, Cause, Column, Observation
from acquisition.models.queries import names_of
from acquisition.services.table import observations_with_states
from workspace.models import Project

SUGGESTIONS = 7
Suggestion = dict[str, str]  # key, name, note, and for an observation with worded states the one that it `shows`


def suggestions_for(project: Project, cause: str, column: str, typed: str) -> list[Suggestion]:
    if column == Column.ACTION:
        actions = names_of(Action, project)
        return [{"key": key, "name": actions[key], "note": ""} for key in suggest(typed, actions, SUGGESTIONS)]
    causes = names_of(Cause, project)
    worded = {each.id: each for each in observations_with_states(project)}
    contexts = {key for key, each in worded.items() if each.context}
    names = {key: name for key, name in (names_of(Observation, project) | causes).items() if key not in contexts}
    names.pop(cause, None)
    options = {}
    for key, name in names.items():
        options[key] = {"key": key, "name": name, "note": "cause" if key in causes else ""}
        if key in worded and len(worded[key].states) > 2:
            options[key] |= {"shows": "", "note": "any abnormal answer"}
            for state, label in list(worded_states(worded[key]).items())[1:]:
                options[f"{key}:{state}"] = {"key": key, "name": with_state(name, label), "note": "", "shows": state}
    meant = ":".join(StateWordings(worded.values()).find(typed) or ())
    found = suggest(typed, {place: option["name"] for place, option in options.items()}, SUGGESTIONS)
    return [options[place] for place in dict.fromkeys([meant, *found]) if place in options][:SUGGESTIONS]
