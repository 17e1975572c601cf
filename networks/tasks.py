from networks.services import sensitivity
from workspace.services.task_registry import TASKS

TASKS.add(sensitivity.TASK, sensitivity.compute_sensitivities)
