from workspace import background_changes
from workspace.registry import TASKS

TASKS.add(background_changes.TASK, background_changes.make_change)
