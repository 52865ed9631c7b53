"""Breaks one link of the chain, or one stance, in a faithful council. Only that one may change.

The real engine runs in memory. Its checker reads only its prompt, so it can find a fault only
if the engine has put both ends of the link before it.
"""

import random
import re

import pytest

from roundtable.calls import File
from tests.support.in_memory import Council, a_run

SEEDS = range(20)
COURSES = [
    ("for", "for"),
    ("for", "withdrew"),
    ("against", "against"),
    ("against", "for"),
    ("silent", "for"),
    ("silent", "against"),
    ("silent", "withdrew"),
    ("silent", "silent"),
]


class Case:
    """Each seat reports one line of a file, and the brief has a claim for each."""

    def __init__(self, seed):
        self.draw = draw = random.Random(seed)
        self.labels = "ABCDE"[: draw.randint(2, 5)]
        sites = draw.sample(["Aber", "Brill", "Crewe", "Derby", "Ely", "Frome", "Goole"], 7)
        self.lines = [
            f"{site} has {n} beds."
            for site, n in zip(sites, draw.sample(range(100, 999), 7), strict=True)
        ]
        self.numbers = dict(zip(self.labels, draw.sample(range(1, 8), 5), strict=False))
        self.said = {seat: self.lines[n - 1] for seat, n in self.numbers.items()}
        self.cited = {seat: f"S1.{n}" for seat, n in self.numbers.items()}
        self.claims = dict(self.said)
        self.seat = draw.choice(self.labels)
        self.cells = {
            (n, seat): self.cell(seat, *COURSES[(seed + n + i) % 8])
            for n in range(1, 6)
            for i, seat in enumerate(self.labels)
        }

    def passage(self, seat, round_):
        return f"T{round_ * len(self.labels) + self.labels.index(seat) + 1}.1"

    def cell(self, seat, first, last):
        rounds = [0] * (first != "silent") + [1] * (last == "withdrew") + [2] * (last != first)
        passages = [self.passage(seat, each) for each in rounds]
        return {"seat": seat, "passages": passages, "first": first, "last": last}

    def model(self, call):
        prompt = call.messages[-1].content
        match call.shape and call.shape.name:
            case None:
                seat = call.model.upper()
                return f"{self.said[seat]} [{self.cited[seat]}]"
            case "brief":
                items = [
                    {"section": "insight", "cites": [self.passage(seat, 0)], "text": text}
                    for seat, text in self.claims.items()
                ]
                return {"items": items}
            case "support":
                return self.compared(prompt)
            case "standing":
                numbers = map(int, re.findall(r"^Claim (\d+):", prompt, re.MULTILINE))
                return {
                    "standing": [
                        {"item": n, "seats": [self.cells[n, seat] for seat in self.labels]}
                        for n in numbers
                    ]
                }
        return None

    def compared(self, prompt):
        sources = dict(re.findall(r"^\[(S1\.\d)\] \(line \d+\) (.*)$", prompt, re.MULTILINE))
        claims = re.findall(
            r"Claim (\d): (.*)\nQuote (\S+), seat .: (.*) \[\S+\](?:\nThat quote cites: (\S+))?",
            prompt,
        )
        reply = {"misreports": [], "verdicts": []}
        for number, claim, passage, quote, source in claims:
            conflicts = [source] if source and sources[source] != quote else []
            verdict = "unsupported" if conflicts or claim != quote else "supported"
            reply["verdicts"].append(
                {"item": number, "conflicts_with": conflicts, "verdict": verdict}
            )
            reply["misreports"] += [{"passage": passage, "conflicts_with": conflicts}] * len(
                conflicts
            )
        return reply

    async def held(self):
        file = File("beds", "beds.txt", "\n\n".join(self.lines))
        run = a_run(len(self.labels), mode="auditable", rounds=2)
        await Council(run, self.model, files=[file]).advance()
        return run

    def others_pass(self, run):
        passed = [each.text for each in run.brief.items if each.support == "supported"]
        return all(text in passed for seat, text in self.claims.items() if seat != self.seat)


def stances(run):
    return {
        (n, each.seat): (each.first, each.last)
        for n, claim in enumerate(run.brief.items, 1)
        for each in claim.standing
    }


async def test_nothing_faithful_is_rejected_or_unknown():
    for seed in SEEDS:
        run = await (case := Case(seed)).held()
        texts = {each.id: each.text for each in run.sources[0].passages}

        assert (run.brief.rejected, run.brief.misreports, run.notices) == ([], [], []), seed
        assert [[texts[id_] for id_ in each.evidence] for each in run.brief.items] == [
            [text] for text in case.claims.values()
        ]
        assert stances(run) == {
            key: (cell["first"], cell["last"])
            for key, cell in case.cells.items()
            if key[0] <= len(case.labels)
        }


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda text: text.replace("has", "lacks"), "UNSUPPORTED"),
        (lambda text: re.sub(r"\d+", "1001", text), "FIGURE_NOT_IN_SOURCE"),
    ],
)
async def test_a_claim_that_its_turn_does_not_say_is_rejected_and_blames_no_seat(fault, reason):
    for seed in SEEDS:
        case = Case(seed)
        case.claims[case.seat] = fault(case.claims[case.seat])

        run = await case.held()

        [rejected] = run.brief.rejected
        assert (rejected.text, rejected.reason) == (case.claims[case.seat], reason), seed
        assert (rejected.conflicts_with, run.brief.misreports) == ([], [])
        assert case.others_pass(run)


@pytest.mark.parametrize(
    "fault", [lambda text: text.replace("has", "lacks"), lambda text: re.sub(r"\d+", "61", text)]
)
async def test_a_turn_that_its_source_contradicts_is_a_misreport(fault):
    for seed in SEEDS:
        case = Case(seed)
        case.said[case.seat] = case.claims[case.seat] = fault(case.said[case.seat])

        run = await case.held()

        [rejected], [misreport] = run.brief.rejected, run.brief.misreports
        assert (rejected.reason, rejected.text) == ("UNSUPPORTED", case.claims[case.seat]), seed
        assert rejected.conflicts_with == misreport.conflicts_with == [case.cited[case.seat]]
        assert (misreport.seat, misreport.passage_id) == (case.seat, case.passage(case.seat, 0))
        assert case.others_pass(run)


@pytest.mark.parametrize("written", ["S1", "[S1.1-7]", "S9.1, S1.1–S1.7"])
async def test_a_conflict_with_a_source_blames_no_seat_that_the_checker_cleared(written):
    case = Case(0)
    verdict = {"item": 1, "conflicts_with": [written], "verdict": "partial"}
    case.compared = lambda prompt: {"misreports": [], "verdicts": [verdict]}

    brief = (await case.held()).brief

    assert sorted(brief.rejected[0].conflicts_with) == sorted(case.cited.values())
    assert brief.misreports == []


async def test_a_brief_is_what_its_bundle_gives_after_a_crash_at_any_point():
    """Even if the process that goes on has lost its checker, and never recalls its replies."""
    case, file = Case(0), File("beds", "beds.txt", "\n\n".join(Case(0).lines))
    opening = a_run(len(case.labels), mode="auditable", rounds=2)
    first = Council(opening.model_copy(deep=True), case.model, files=[file])
    await first.advance()
    checks = [n for n, event in enumerate(first.events, 1) if event.type == "call.finished"][-2:]

    briefs = []
    for saved in checks:
        successor = first.after_crash(opening.model_copy(deep=True), saved)
        successor.agenda.checkers["organizer"] = None
        await successor.advance()
        briefs.append(successor.run.brief)

    assert ({each.support for each in briefs[0].items}, briefs[0].standing_by) == (
        {"supported"},
        "record",
    )
    assert briefs[1] == first.run.brief


async def test_an_invented_source_is_marked_and_is_no_evidence():
    for seed in SEEDS:
        case = Case(seed)
        case.cited[case.seat] = invented = case.draw.choice(
            ["S1.8", "S2.1", "S1.0", "S1.6-9", "S7"]
        )

        run = await case.held()

        assert [(t.seat, t.unknown_sources) for t in run.turns if t.unknown_sources] == [
            (case.seat, [invented])
        ], seed
        assert [each.text for each in run.brief.items if not each.evidence] == [
            case.claims[case.seat]
        ]
        assert case.others_pass(run)


def of_another_seat(case, cell):
    other = next(seat for seat in case.labels if seat != cell["seat"])
    return [case.passage(other, round_) for round_ in range(3)]


def invented(case, cell):
    return [id_ + "9" for id_ in cell["passages"]]


def missing(case, cell):
    return []


@pytest.mark.parametrize("fault", [of_another_seat, invented, missing])
@pytest.mark.parametrize("course", COURSES[:-1], ids="-".join)
async def test_a_stance_without_its_passage_is_unknown(fault, course):
    for seed in SEEDS[:5]:
        case = Case(seed)
        cell = case.cells[1, case.seat] = case.cell(case.seat, *course)
        faithful = stances(await case.held())
        cell["passages"] = fault(case, cell)

        first = "silent" if course[0] == "silent" else "unknown"
        assert stances(await case.held()) == faithful | {(1, case.seat): (first, "unknown")}, seed


@pytest.mark.parametrize(
    ("course", "rounds", "expected"),
    [
        (("for", "for"), [1], ("unknown", "for")),
        (("against", "against"), [2], ("unknown", "against")),
        (("for", "withdrew"), [0], ("for", "unknown")),
        (("against", "for"), [0], ("against", "unknown")),
        (("silent", "for"), [0], ("silent", "unknown")),
        (("silent", "against"), [0], ("silent", "unknown")),
        # Only a seat that held a claim can give it up, and one that turns against it has.
        (("silent", "withdrew"), [2], ("silent", "unknown")),
        (("against", "withdrew"), [0, 2], ("against", "unknown")),
        (("for", "against"), [0, 2], ("for", "withdrew")),
        (("for", "silent"), [0], ("for", "for")),
    ],
)
async def test_a_stance_needs_a_passage_from_the_right_round(course, rounds, expected):
    for seed in SEEDS[:5]:
        case = Case(seed)
        faithful = stances(await case.held())
        passages = [case.passage(case.seat, round_) for round_ in rounds]
        case.cells[1, case.seat] = case.cell(case.seat, *course) | {"passages": passages}

        assert stances(await case.held()) == faithful | {(1, case.seat): expected}, seed
