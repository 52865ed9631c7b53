"""What the scripted council says after a proposal, in `consult` and `resolve`. See `stage.py`."""

OBJECTIONS = {
    "beta": ("Workers claim", "A busy queue table fills with dead rows, and nothing clears them."),
    "gamma": ("less to run", "Keep Redis as a fallback for a year, in case the move goes wrong."),
}
"""By seat: words of the proposal, and what is said against them."""
TOOK = "Right 👍, so the table is now partitioned."
REFUSED = "Two queues would bring the lost jobs back."
FINAL = """\
**Move the queue to PostgreSQL, in two steps.** A job then shares a transaction with its data.

1. Partition the table by day, and drop old partitions.
2. Switch the workers over, and turn Redis off.
"""
CLAIMS = [
    ("answer", ["in two steps"], "Move the queue to PostgreSQL, in two steps."),
    ("next_step", ["Partition the table by day"], "Partition the table by day."),
    (
        "disagreement",
        ["as a fallback", "Two queues"],
        "One seat would keep Redis as a fallback, but two queues would bring the lost jobs back.",
    ),
]


def is_led(asked):
    """Of a call that reads the whole run."""
    return any(text in asked.prompt for _, text in OBJECTIONS.values())


def critique(asked, name, stubborn):
    """Every seat objects to the proposal, and only a stubborn gamma to a revision."""
    revised = "in two steps" in asked.prompt
    objects = not revised or (stubborn and name == "gamma")
    words, objection = OBJECTIONS.get(name, OBJECTIONS["beta"])
    text = objection if objects else "That meets my objection."
    if not asked.blind:
        verdict = "OBJECT\n\n" if objects else "ACCEPT\n\n"
        return verdict * (asked.kind == "review") + text
    target = asked.passage_with("Switch the workers" if revised else words)
    point = {"stance": "challenge" if objects else "agree", "target": target, "text": text}
    return _structured([point], "Move it, with that change." if objects else "Move it as planned.")


def final(asked):
    if not asked.blind:
        return FINAL
    replies = [("agree", "dead rows", TOOK), ("challenge", "as a fallback", REFUSED)]
    points = [
        {"stance": stance, "target": id_, "text": text}
        for stance, words, text in replies
        for id_, passage in asked.peer_passages.items()
        if words in passage
    ]
    return _structured(points, FINAL)


def _structured(points, position):
    return {"refrain": False, "points": points, "position": position, "moved_by": []}
