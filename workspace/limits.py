from datetime import timedelta

MAX_REQUEST_BYTES = 64 * 2**20
MAX_TEXT_LENGTH = 20_000  # of a purpose, a remark or any other prose
MAX_WAITING_JOBS = 20  # for one person, in one queue
MAX_JOB_ATTEMPTS = 5
MAX_SIGN_INS_A_MINUTE = 60  # from one address
MAX_RESETS_AN_HOUR = 10  # from one address
MAX_INVITATIONS_AN_HOUR = 200  # by one person
INVITATION_LIFE = timedelta(days=7)
