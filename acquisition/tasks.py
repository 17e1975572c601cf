from acquisition.services import parsed_tables
from acquisition.services.sheets import accept_held
from workspace.services.task_registry import CHANGE_STEPS, TASKS

TASKS.add(parsed_tables.TASK, parsed_tables.parse_held)
CHANGE_STEPS.add("import_table", accept_held)
