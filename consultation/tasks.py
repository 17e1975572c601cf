from consultation.consulting import checks, explanation_work
from consultation.publishing import checking
from consultation.testing import proposals, regression, simulating
from workspace.registry import TASKS

TASKS.add(checks.CHECK_TASK, checks.run_check)
TASKS.add(checks.STEP_TASK, checks.run_step)
TASKS.add(explanation_work.TASK, explanation_work.run_explanation)
TASKS.add(checking.TASK, checking.ask_pgmpy)
TASKS.add(proposals.TASK, proposals.learn)
TASKS.add(regression.TASK, regression.run_cases)
TASKS.add(simulating.TASK, simulating.simulate)
