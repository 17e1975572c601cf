from workspace import background_changes, undoing
from workspace.registry import CHANGE_STEPS, TASKS

TASKS.add(background_changes.TASK, background_changes.make_change)
CHANGE_STEPS.add("undo", undoing.undo_in_background)
