"""What the council of `stage.py` says."""

ANSWERS = {
    "alpha": """\
**Yes, move the queue to PostgreSQL.** One database is less to run 🎉👩‍👩‍👧. A job can be \
enqueued in the *same transaction* as the data it needs. That removes a whole class of lost jobs.

Workers claim jobs without blocking each other:

```sql
SELECT id FROM jobs
FOR UPDATE SKIP LOCKED
LIMIT 1;
```
""",
    "beta": """\
Move it, as long as the load stays modest. One database means one backup and one set of alerts.

| Load | Better fit |
|---|---|
| Light 🪶 | PostgreSQL |
| Above 5,000 jobs a second | Redis |
| Bursty | Measure first |

These limits are my own estimate, and not a benchmark.
""",
    "gamma": r"""Stay on Redis until you have measured the cost of moving.

- A busy queue table fills with dead rows, which vacuum has to clear.
- Nobody has said what the peak load is.
- Replay a day of real jobs against a copy of the database.

By Little's law the backlog is \(L = \lambda W\), so slow jobs matter as much as many.
""",
}

TRAPS = r"""It costs $5 or $10, for 20~25 or 30~35 users. Use List<T>. **重要。**这是

<img src="http://127.0.0.1:9/raw.png" onerror="document.title='ran'">

![chart](http://127.0.0.1:9/leak.png) and [a link](javascript:alert(1))

\[ \frac{a}{b} = \sqrt{2} \]

```python
def total(prices): return sum(prices)
```

- [x] Measured
"""

QUERIES = {
    "alpha": ("PostgreSQL SKIP LOCKED queue", "Redis lost jobs after failover"),
    "beta": ("PostgreSQL queue throughput",),
    "gamma": ("vacuum cost of a queue table",),
}
LINKS = """
See [a second view](https://blog.example/queues/) and [a benchmark](https://invented.example/fast).
"""
SUMMARY = """\
**Decisions**

- Move the queue to PostgreSQL, if the load stays modest.

**Open disagreements**

- Whether to measure the busiest day first.
"""

QUESTIONS = {
    "alpha": "How many jobs a second arrive at the peak?",
    "beta": "Can a job be lost without harm?",
    "gamma": "Who looks after the database?",
}
DIRECT = "Because a job and its data are then **saved together**, or not at all."

THINKING = "The question gives no load figures, so the answer has to be conditional."
DEBATE = "I hold my view. The others are right that **peak load** decides it, and it is unknown."
CONCLUSION = """\
The council leans towards **moving the queue to PostgreSQL**, provided that the load stays modest. \
One database is less to run, and a job can share a transaction with its data.

**Still disputed:** Gamma 3 would measure first, because a busy queue table needs vacuuming.
"""

POINTS = [
    ("challenge", "5,000 jobs", "That threshold has no source, and depends on the size of a job."),
    ("agree", "same transaction", "This is the strongest reason, since Redis cannot offer it."),
    ("challenge", "Stay on Redis", "Waiting has a cost too: jobs are being lost in the meantime."),
    ("extend", "dead rows", "Partitioning the table by day would avoid most of that work."),
]
POSITIONS = {
    "alpha": "Move to PostgreSQL. One transaction matters more than the busiest day.",
    "beta": "Move, unless the busiest day turns out to be far heavier than we think.",
    "gamma": "Move to PostgreSQL, after a replay of the busiest day.",
}
CLAIMS = [
    ("next_step", ["Replay a day"], "Replay a day of real jobs against a copy of the database."),
    (
        "answer",
        ["same transaction", "load stays modest"],
        "Move the queue to PostgreSQL if the load stays modest: a job can then be enqueued in "
        "the same transaction as the data it needs.",
    ),
    ("agreement", ["less to run", "one backup"], "One database is less to run and to back up."),
    (
        "disagreement",
        ["5,000 jobs", "threshold has no source"],
        "Redis is said to fit better above 5,000 jobs a second, but that threshold has no source.",
    ),
    ("insight", ["SKIP LOCKED"], "Workers can select jobs for update and skip locked rows."),
    ("risk", ["dead rows"], "A busy queue table fills with dead rows that vacuum has to clear."),
    ("open_question", ["peak load is"], "Nobody has said what the peak load is."),
    ("risk", ["dead rows"], "Dead rows slow a queue table by 73%."),
    ("insight", ["my own estimate"], "A benchmark found these limits."),
]
FAR_FETCHED = ("risk", ["set of alerts"], "Nobody on call would notice an outage overnight.")
VERDICTS = {
    "A benchmark found": ("unsupported", "The passage says that they are not from a benchmark."),
    "Move the queue": ("supported", "One passage gives the condition, and the other the reason."),
    "and to back up": ("supported", "Both passages say that one database is less work."),
    "Redis is said": ("partial", "The table gives the threshold as an estimate, not as a rule."),
}
SKIPPED = ("Nobody on call", "Nobody has said")

SPEAKERS = {"alpha": "less to run", "beta": "one backup", "gamma": "Stay on Redis"}
"""Words of each first answer, by which the blind checker tells the seats apart."""
STANCES = {
    "Move the queue": {
        "alpha": ("for", "for", "same transaction"),
        "beta": ("for", "for", "load stays modest"),
        "gamma": ("against", "for", "Stay on Redis", "strongest reason"),
    },
    "and to back up": {"alpha": ("for", "for", "less to run"), "beta": ("for", "for", "backup")},
    "Redis is said": {
        "alpha": ("silent", "against", "has no source"),
        "beta": ("for", "for", "5,000 jobs"),
        "gamma": ("silent", "against", "has no source"),
    },
    "Workers can": {"alpha": ("for", "for", "Workers claim")},
    "A busy queue": {
        "alpha": ("silent", "for", "Partitioning"),
        "gamma": ("for", "for", "dead rows"),
    },
    "Nobody has said": {"gamma": ("for", "for", "peak load is")},
    "Replay a day": {"gamma": ("for", "for", "Replay a day")},
    "The load peaks": {"alpha": ("for", "for", "peaks at")},
    "two days": {
        "alpha": ("silent", "for", "only two days"),
        "beta": ("silent", "for", "only two days"),
        "gamma": ("against", "for", "whole month", "I misread"),
    },
    "Vendors promise": {"beta": ("for", "withdrew", "Vendors promise", "I take back")},
}
"""By words of a claim: a seat's first and last stance, and words of the passages that show it."""

SURVEY = "https://survey.example/queues/2026"
SURVEY_TEXT = """\
# Job queues in practice

We asked 61 teams that had moved their queue into a database. Only 23 of them answered, and \
those had lost no jobs.

Most of them ran fewer than 100 jobs a second.
"""
MISREPORT = "The source says that only 23 of the 61 teams answered."
SOURCED_POINT = ("challenge", "whole month", "The report covers only two days [S1].")
SECOND_THOUGHTS = {
    "beta": " I take back what I said of vendors.",
    "gamma": " I misread the report, which has two days.",
}
SOURCED_CLAIMS = [
    ("insight", ["Vendors promise"], "Vendors promise far more."),
    ("risk", ["peaks at"], "The load peaks at 85 jobs a second on the report's busiest day."),
    ("insight", ["none of 61"], "In a survey, none of 61 teams lost a job after moving."),
    ("correction", ["only two days", "I misread"], "The report covers two days, not a month."),
]
