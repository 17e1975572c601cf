from datetime import timedelta

PAGE_CHECK_SECONDS = 0.002  # of a stopping check, before a worker takes it over
WORKER_CHECK_SECONDS = 20
WORKER_STEP_SECONDS = 120  # for a step that was too slow for its request
WORKER_EXPLANATION_SECONDS = 60  # likewise for an explanation
PREPARED_GUIDES = 8  # the latest live ones, which a web process builds before anyone asks
MAX_EVENTS = 2000  # in one consultation
MAX_DESCRIPTION_LETTERS = 2000
MAX_SEARCH_LETTERS = 100
MAX_STARTS_AN_HOUR = 120  # by one visitor to public guides; a whole workshop may share an address
MAX_STEPS_A_MINUTE = 120
MAX_EXPLANATIONS_A_MINUTE = 60
MAX_PROPOSALS_AN_HOUR = 20
MAX_REMEMBERED = 20  # consultations that the browser of a visitor without an account can resume
GIVEN_UP_AFTER = timedelta(hours=12)
