"""How the scripted council changes the project in `frontend/e2e/support/project.ts`."""

from tests.scripted.gateway import Say, plain_reply
from tests.support.changes import APPROVE, edit, finding, is_revising, task_at_hand

ORDERS, SESSIONS = "src/orders.py", "src/auth/sessions.py"
QUERY = {
    "title": "Pass the order's ID as a parameter",
    "instructions": "In show_order, give the ID to execute as a parameter, and not in the text.",
    "paths": [ORDERS],
    "waits_for": [],
    "done_when": "No query is built from an f-string.",
}
LOG = {
    "title": "Keep tokens out of the log",
    "instructions": "In begin_session, log the customer and the lifetime, but not the token.",
    "paths": ["src/auth"],
    "waits_for": [],
    "done_when": "No call to the log has the token.",
}
SUMMARY = "Two small edits close both holes. They touch different files, so they run side by side."
QUOTED = 'f"SELECT * FROM orders WHERE id = {int(order_id)}"'


def reply(asked, name, cues):
    match asked.kind:
        case "study":
            return Say("The query in `src/orders.py` takes its ID as text, and a token is logged.")
        case "plan":
            return Say({"summary": SUMMARY, "tasks": [QUERY, LOG]})
        case "work" if asked.searched:
            return Say("I made the edit, and changed nothing else.")
        case "work":
            return Say(searches=tuple(_edits(asked)))
        case "patch_review" if name == "beta":
            return Say(_review(asked, vetoes="veto" in cues))
    return plain_reply(asked)


def _edits(asked):
    """The first try at the query fails the policy's check."""
    task = task_at_hand(asked)
    if task == LOG["title"]:
        yield edit(SESSIONS, "the session %s for", "a session for")
        yield edit(SESSIONS, '", token, customer', '", customer')
    elif task == "all":
        yield edit(ORDERS, "SELECT *", "SELECT id, total")
    elif is_revising(asked):
        yield edit(ORDERS, QUOTED, '"SELECT * FROM orders WHERE id = ?", (order_id,)')
    else:
        yield edit(ORDERS, "{order_id}", "{int(order_id)}")


def _review(asked, vetoes):
    if not any("id = ?" in line for line in asked.source_passages.values()):
        return APPROVE
    text = "Any customer with a session can still read every order."
    found = finding(asked, "id = ?", "blocking" if vetoes else "major", text)
    return {"findings": [found], "verdict": "veto" if vetoes else "approve"}
