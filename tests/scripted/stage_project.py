"""What the scripted council says of the project in `frontend/e2e/support/project.ts`."""

from tests.scripted.gateway import Say, all_for, plain_reply, tool_call

USES = {
    "alpha": (
        tool_call("list_files"),
        tool_call("search_files", pattern="find_session", glob="*.py"),
        tool_call("read_file", path="src/auth/sessions.py"),
        tool_call("read_file", path="src/orders.py"),
        tool_call("read_file", path="src/postcodes.py"),
        tool_call("read_file", path="src/missing.py"),
        tool_call("search_files", pattern="refund"),
    ),
    "beta": (tool_call("read_file", path="src/orders.py"),),
}
REMARKS = [
    ("An expired session is still accepted", "def find_session", "return session"),
    ("The order's ID is put into the query unescaped", "SELECT * FROM", None),
    ("The token is written to the log", "log.info", None),
    ("The change drops the test of the expiry", "if session.expires_at", None),
]
"""A sentence, and words of the first and last line that it cites."""
CLAIMS = [
    ("answer", None, "Do not merge this yet.", "Do not merge this yet."),
    ("risk", "minor", "written to the log", "The token is written to the log."),
    ("risk", "major", "query unescaped", "The order's ID is put into the query unescaped."),
    ("insight", "blocking", "still accepted", "An expired session is still accepted."),
    ("insight", None, "drops the test", "The change drops the test of the expiry."),
]
"""A section, a severity, words of the passage that is cited, and the claim."""


def reply(asked, name):
    match asked.kind:
        case "answer" if "read_file" in asked.tools and name in USES and not asked.searched:
            return Say(searches=USES[name])
        case "answer":
            return Say("\n\n".join(["Do not merge this yet.", *_remarks(asked)]))
        case "brief":
            return Say({"items": [*_items(asked)]})
        case "standing":
            return all_for(asked, "do not merge")
    return plain_reply(asked)


def _remarks(asked):
    """Those about lines that the seat has been shown."""
    for sentence, first, last in REMARKS:
        if first in asked.prompt:
            end = f"-{asked.source_with(last).partition('.')[2]}" if last else ""
            yield f"{sentence} [{asked.source_with(first)}{end}]."


def _items(asked):
    for section, severity, words, text in CLAIMS:
        if any(words in passage for passage in asked.passages.values()):
            cites = [asked.passage_with(words)]
            yield {"section": section, "cites": cites, "text": text, "severity": severity}
