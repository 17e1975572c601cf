from acquisition.services.sheets import accept_held
from workspace.services.task_registry import CHANGE_STEPS

CHANGE_STEPS.add("import_table", accept_held)
