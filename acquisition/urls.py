from django.urls import URLPattern, include, path

from acquisition.models import Action, Cause, Named, Observation, Setup
from acquisition.views import (
    comments,
    converters,  # noqa: F401 (registers "slot")
    editors,
    edits,
    entries,
    entry_picker,
    missed_searches,
    models_and_setups,
    numbers,
    overview,
    sheets,
)
from workspace.models import Role
from workspace.services.access import project_view


def of_entry(start: str, model: type[Named], *purposes: str) -> list[URLPattern]:
    name = model.__name__.lower()
    given = {"model": model}
    return [
        path(f"{start}/<slug:key>/", getattr(entries, name), name=name),
        path(f"{start}/<slug:key>/delete/", entries.delete, given, name=f"delete_{name}"),
        *(
            path(f"{start}/<slug:key>/{to}/", entry_picker.choose, given | {"purpose": to}, name=f"{to}_{name}")
            for to in purposes
        ),
    ]


app_name = "acquisition"

in_project = [
    path("overview/", overview.overview, name="overview"),
    path("overview/missing/", overview.missing, name="missing"),
    path("overview/look-alikes/<slug:key>/", overview.tell_apart, name="tell_apart"),
    path("overview/searches/", missed_searches.missed_searches, name="missed_searches"),
    path("overview/searches/settle/", missed_searches.settle_search, name="settle_search"),
    path("overview/proposed/<int:row_id>/", overview.proposed_row, name="proposed_row"),
    path("causes/", editors.outline, name="outline"),
    *of_entry("causes", Cause, "merge", "move"),
    path("causes/<slug:key>/assign/", entries.assign, name="assign"),
    path("table/", editors.table, name="table"),
    path("table/comments/<slug:key>/<slug:column>/", comments.thread, name="thread"),
    path("items/<slug:key>/", entries.item, name="item"),
    path("observations/", entries.listed, {"model": Observation}, name="observations"),
    path("observations/actions/", entries.listed, {"model": Action}, name="actions"),
    *of_entry("observations/actions", Action, "merge"),
    path("observations/actions/<slug:key>/causes/", editors.ticks, {"model": Action}, name="action_causes"),
    path("observations/actions/<slug:key>/remove-photo/", entries.remove_action_photo, name="remove_action_photo"),
    *of_entry("observations/about", Observation, "merge"),
    path("observations/about/<slug:key>/causes/", editors.ticks, {"model": Observation}, name="observation_causes"),
    path("observations/about/<slug:key>/remove-photo/", entries.remove_photo, name="remove_photo"),
    path("observations/about/<slug:key>/leads-to/", entries.led_to, name="led_to"),
    path("observations/about/<slug:key>/condition/", entries.condition_lines, name="condition_lines"),
    path("observations/photos/<str:name>", entries.photo, name="photo"),
    path("models/", models_and_setups.models, name="models"),
    path("models/setups/<slug:key>/", models_and_setups.setup, name="setup"),
    path("models/setups/<slug:key>/delete/", entries.delete, {"model": Setup}, name="delete_setup"),
    path("numbers/", numbers.queue, name="numbers"),
    path("numbers/answered/", numbers.queue, {"part": "answered"}, name="answered_numbers"),
    path("numbers/disputed/", numbers.queue, {"part": "disputed"}, name="disputed_numbers"),
    path("numbers/<slot:slot>/", numbers.number, name="number"),
    path("edit/revision/", editors.revision, name="revision"),
    path("edit/suggestions/", editors.suggestions, name="suggestions"),
    path("edit/add/", edits.add_causes, name="edit_add"),
    path("edit/move/", edits.move_cause, name="edit_move"),
    path("edit/delete/", edits.delete_cause, name="edit_delete"),
    path("edit/set/", edits.set_field, name="edit_set"),
    path("edit/list/", edits.add_entry, name="edit_list"),
    path("edit/unlist/", edits.remove_entry, name="edit_unlist"),
    path("edit/undo/", edits.undo, name="edit_undo"),
]
for_experts = project_view(Role.EXPERT)

in_table = [
    path("import/", for_experts(sheets.upload), name="import_table"),
    path("import/<int:table_id>/", for_experts(sheets.preview), name="preview_import"),
    path("imported/<int:revision>/", sheets.imported, name="imported_table"),
    path("export.<slug:extension>", sheets.export, name="export_table"),
    path("print/", sheets.printable, name="print_table"),
]
urlpatterns = [
    path("projects/new/", overview.new_project, name="new_project"),
    path("projects/<int:project_id>/", include(in_project)),
    path("projects/new/table/", sheets.upload, name="new_from_table"),
    path("projects/new/table/<int:table_id>/", sheets.preview, name="preview_table"),
    path("projects/<int:project_id>/table/", include(in_table)),
]
