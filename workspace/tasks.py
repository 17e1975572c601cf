from workspace.services import background_changes, undo
from workspace.services.task_registry import CHANGE_STEPS, TASKS

TASKS.add(background_changes.TASK, background_changes.make_change)
CHANGE_STEPS.add("undo", undo.undo_in_background)
