"""The limits that clients can run into."""

MIN_SEATS = 2
MAX_SEATS = 5
DEFAULT_SEATS = 3

MIN_ROUNDS = 1
MAX_ROUNDS = 5
DEFAULT_ROUNDS = 1

MAX_QUESTION_CHARS = 100_000
"""Counted in code points, together with the chat's context note."""
MAX_GUEST_QUESTION_CHARS = 8_000

MAX_TITLE_CHARS = 200
MAX_MODEL_ID_CHARS = 300
MAX_IDEMPOTENCY_KEY_CHARS = 200
MAX_RUNS_PER_CHAT = 500
MAX_RETRIES = 10
MAX_PAGE_SIZE = 100
MAX_API_TOKENS = 50
MAX_ATTACHMENTS_PER_RUN = 10
MAX_ATTACHMENTS_PER_CHAT = 200
MAX_FILE_NAME_CHARS = 200

MAX_BODY_BYTES = 2_000_000
"""Room for the longest question, even with every character escaped as a surrogate pair."""
