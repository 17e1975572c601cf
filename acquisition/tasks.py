from acquisition.sheets.services import accept_held
from workspace.registry import CHANGE_STEPS

CHANGE_STEPS.add("import_table", accept_held)
