"""How large a project may be, and the refusal for one that cannot be read."""

from roundtable.errors import Refusal

MB = 1_000_000

# What is over one of these is left out.
MAX_FILE_BYTES = 2 * MB
MAX_DEPTH = 40
MAX_PATH_CHARS = 500
MAX_NAME_BYTES = 255
"""What file systems allow. Coding agents get a copy on disk."""

# A project that is over one of these is refused.
MAX_FILES = 50_000
MAX_TEXT_BYTES = 200 * MB
MAX_ENTRIES = 200_000
"""The files and folders that are looked at. An ignored folder on disk counts as one."""
MAX_READ_BYTES = 1_000 * MB
"""With the files that turn out to be binary."""
MAX_READ_SECONDS = 120
MAX_IGNORE_FILES = 5_000
MAX_IGNORE_CHARS = 500_000
"""In all of them."""
MAX_ZIP_BYTES = 100 * MB
MAX_CHANGED_FILES = 5_000
MAX_DIFF_BYTES = 20 * MB

MAX_REPORTED_PATHS = 1_000
MAX_REPORTED_LINES = 100
"""Of the masked ones in a file."""
MAX_EXCERPT_LINES = 500


class ProjectRefused(Refusal):
    """Its message never holds a path on the server."""

    status = 422
    code = "PROJECT_UNREADABLE"


class ProjectTooLarge(ProjectRefused):
    status = 413
    code = "PROJECT_TOO_LARGE"
    remedy = "Choose a smaller folder, or name what the council does not need in .gitignore."

    def __init__(self, what: str) -> None:
        super().__init__(f"This project is too large: {what}. {self.remedy}")


class ZipTooLarge(ProjectTooLarge):
    remedy = "Make it without .git and dependencies, for example with `git archive`."

    def __init__(self, limit: str = f"{MAX_ZIP_BYTES // MB} MB") -> None:
        super().__init__(f"its ZIP has more than {limit}")


class DiffRefused(ProjectRefused):
    code = "DIFF_UNAVAILABLE"
