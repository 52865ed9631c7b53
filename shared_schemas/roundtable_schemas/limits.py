"""The limits that clients can run into."""

MIN_SEATS = 2
MAX_SEATS = 5
DEFAULT_SEATS = 3

MIN_ROUNDS = 1
MAX_ROUNDS = 5
DEFAULT_ROUNDS = 1
DEFAULT_REVIEWS = 3
"""The `rounds` of `resolve` and `change`. With one, nothing would ever be revised."""

MAX_QUESTIONS = 3
"""That a run puts to the person."""
MAX_COST_USD = 10_000

MAX_TASKS = 6
MAX_TASK_PATHS = 50
MAX_PATCH_BYTES = 1_000_000
"""Of one revision's diff, and of a patch that is brought in."""
MAX_PATCH_FILES = 300
MAX_MODIFICATIONS = 5
"""How often the person can ask for another plan, and how often for another revision."""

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
MAX_STEERING_CHARS = 2_000
MAX_DECISION_CHARS = 4_000
MAX_DECISIONS_PER_RUN = 20
MAX_PRIOR_ART = 3
MAX_GIT_REVISION_CHARS = 200
MAX_PRESETS = 50
MAX_PRESET_NAME_CHARS = 60
MAX_TAGS_PER_CHAT = 10
MAX_TAG_CHARS = 40
MAX_USAGE_DAYS = 366

MAX_PROVIDERS = 20
"""That are set up in the page."""
MAX_NAMED_MODELS = 50
MAX_ORGANIZERS = 3
MAX_KEY_CHARS = 4_096
MAX_URL_CHARS = 2_000

MAX_BODY_BYTES = 2_000_000
"""Room for the longest question, even with every character escaped as a surrogate pair."""
MAX_BODY_VALUES = 200
"""In all of a JSON body's objects and lists. The fullest request has under 50."""

MAX_HEAD_BYTES = 32 * 1024
"""The request line and the headers together."""
MAX_ADDRESS_BYTES = 16 * 1024
MAX_HEADERS = 100
MAX_QUERY_PARAMETERS = 100

MAX_HEAD_SECONDS = 30
MAX_BODY_LAG_SECONDS = 60
"""How long a body may pause, and how far it may fall behind the slowest pace."""
MIN_BODY_BYTES_PER_SECOND = 2_000
"""A third of a dial-up modem's."""

MAX_UPLOADS_PER_ACCOUNT = MAX_ATTACHMENTS_PER_RUN
"""At once."""
