MAX_SAVED_CASES = 1_000
MAX_CASE_NAME_LENGTH = 200
MAX_SIMULATED_CASES = 5_000
MAX_LEARNT_OUTCOMES = 50_000  # the latest ones
CASE_SECONDS_ON_A_PAGE = 1.0  # saved cases that take longer are left to a worker
ROWS_A_PAGE = 50
