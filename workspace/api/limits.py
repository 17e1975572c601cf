MAX_TOKENS = 200  # of one person in one project
MAX_REQUESTS_A_MINUTE = 1200  # with one token
MAX_COSTLY_REQUESTS_A_MINUTE = 60  # by one person, of those that handle a whole model
MAX_WRONG_TOKENS_A_MINUTE = 60  # from one address
MAX_BODY_BYTES = 2**20  # of JSON, where an operation states no other limit
MAX_BODY_BRACKETS = 2_000_000  # each becomes an object in memory
MAX_PAGE_SIZE = 1000
MAX_KEY_LENGTH = 255  # of an Idempotency-Key
