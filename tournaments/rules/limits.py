"""The largest input that is accepted. Sums of these still fit a 64-bit column."""

MAX_AMOUNT = 10**13  # minor units
MAX_CHIPS = 10**12
MAX_NAME = 120
MAX_REASON = 300
MAX_NOTES = 4_000
MAX_LEVELS = 200
MAX_LEVEL_MINUTES = 1_440
MAX_PLACES = 20_000
MAX_ENTRIES = 100_000
MAX_LISTED = 20  # expenses, or other sizes of one extra
MAX_OUT_IN_A_HAND = 100
MAX_REQUEST_BYTES = 2 * 1024 * 1024
MAX_FILE_BYTES = 10 * 1024 * 1024
MAX_HISTORY_BYTES = 64 * 1024 * 1024  # of all the files in one upload of past results
MAX_HISTORY_FILES = 1_000
MAX_FILE_ROWS = 100_000
