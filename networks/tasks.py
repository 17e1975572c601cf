from networks.services import transfer, weighing
from workspace.registry import CHANGE_STEPS, TASKS

TASKS.add(weighing.TASK, weighing.weigh)
CHANGE_STEPS.add("import_file", transfer.import_upload)
