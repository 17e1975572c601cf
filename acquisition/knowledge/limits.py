"""The largest knowledge that is accepted, well above real use."""

from workspace.limits import MAX_TEXT_LENGTH as MAX_TEXT_LENGTH

MAX_FILE_BYTES = 32 * 2**20
MAX_BRACKETS = 2_000_000  # each becomes an object in memory
MAX_NESTING = 20  # of the JSON under `corrections` and `guide`

MAX_CAUSES = 20_000
MAX_OBSERVATIONS = 25_000
MAX_LINKS = 200_000
MAX_ACTIONS = 15_000
MAX_ACTIONS_IN_GROUP = 100
MAX_FIXES = 500_000  # pairs of action and cause; fixing a heading counts once for each cause under it
MAX_SIGNS = 2_000_000  # pairs of cause and symptom or test, counted likewise
MAX_CORRECTIONS = 1_000
MAX_DEPTH = 50
MAX_STATES = 20
MAX_CAUSES_IN_CYCLES = 2_000  # causes that both lead to and follow from their heading

MAX_ID_LENGTH = 100
MAX_NAME_LENGTH = 2_000
MAX_AMOUNT = 1e15  # of a cost or harm
