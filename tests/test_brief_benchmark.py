"""The scoring of labelled debates, with checkers whose every mistake is known."""

import json
import re

import pytest
from click.testing import CliRunner

from benchmarks import briefs
from benchmarks.harness.debate_replay import Readers, Replay
from benchmarks.harness.debate_scores import Measure, score
from benchmarks.harness.debates import FOLDER, CaseError, case_names, passage_at, read_case
from roundtable.settings import load_settings
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

CHECKER = Model(id="reader-1", name="reader-1", vendor="", provider="", context_length=200_000)
OWN = [name for name in case_names() if read_case(FOLDER / f"{name}.toml")]


def a_case(name="lease-de"):
    return read_case(FOLDER / f"{name}.toml")


class FromLabels:
    """A checker that answers from a case's labels. `spoil` may change each reply."""

    def __init__(self, case, spoil=None):
        self.case, self.spoil, self.prompts = case, spoil or {}, {}
        self.replay = Replay(case, load_settings(), Readers(lambda _: self, CHECKER))
        self.run = self.replay.run

    async def scored(self):
        await self.replay.play()
        return score(self.case, self.run, self.run.brief)

    async def complete(self, call, reply):
        task, prompt = call.shape.name, call.messages[-1].content
        by_text = {claim.text: claim for claim in self.case.claims}
        numbered = re.findall(r"^Claim (\d+): (.*)$", prompt, re.MULTILINE)
        said = getattr(self, task)({int(n): by_text[text] for n, text in numbered})
        self.spoil.get(task, len)(said)
        self.prompts[task] = prompt
        reply.content, reply.sent, reply.finish_reason = json.dumps(said), True, "stop"

    def support(self, claims):
        verdicts, misreports = [], []
        for number, claim in claims.items():
            verdicts.append({"item": number, "reason": "As labelled.", "verdict": "supported"})
            if claim.repeats:
                id_ = passage_at(self.run, claim.repeats)
                [sources] = [t.sources for t in self.run.turns if id_.startswith(f"{t.id}.")]
                verdicts[-1] |= {"verdict": "unsupported", "conflicts_with": sources}
                misreports.append({"passage": id_, "conflicts_with": sources, "reason": "No."})
        return {"verdicts": verdicts, "misreports": misreports}

    def standing(self, claims):
        answers = self.case.tally.answers
        tally = [
            self.cell(seat, answers[first][0], answers[last][0])
            for seat, (first, last) in self.case.tally.seats.items()
        ]
        standing = [
            {"item": n, "seats": [self.cell(seat, *each) for seat, each in claim.standing.items()]}
            for n, claim in claims.items()
        ]
        still_open = {passage_at(self.run, each) for each in self.case.open_challenges}
        last_words = [turn.passages[-1].id for turn in self.run.turns if turn.passages]
        closed = [
            {"challenge": point.passage_id, "passages": last_words}
            for turn in self.run.turns
            for point in (turn.critique.points if turn.critique else [])
            if point.stance == "challenge" and point.passage_id not in still_open
        ]
        return {"tally": tally, "standing": standing, "closed": closed}

    def cell(self, seat, first, last):
        """The server asks only that the passages are the seat's, from the right rounds."""
        own = [t.passages[-1].id for t in self.run.turns if t.seat == seat and t.passages]
        return {"seat": seat, "passages": own, "first": first, "last": last}


@pytest.mark.parametrize("name", OWN)
async def test_a_checker_that_answers_from_the_labels_misses_nothing(name):
    checker = FromLabels(case := a_case(name))
    scored = await checker.scored()

    faithful = [claim for claim in case.claims if not claim.repeats]
    assert scored.misses == []
    assert scored.counts[Measure.CELLS_RIGHT] == 2 * len(case.tally.seats) * (len(faithful) + 1)
    assert scored.counts[Measure.CAUGHT] == len(case.claims) - len(faithful)
    assert scored.counts[Measure.CHALLENGES_RIGHT] == scored.out_of[Measure.CHALLENGES_RIGHT] > 0
    assert not any(turn.unknown_sources or "[@" in turn.text for turn in checker.run.turns)


@pytest.mark.parametrize(
    ("name", "instruction"),
    [("lease-de", "KI-Prüfsysteme"), ("dengue-es", "VERIFICADOR"), ("pumps-ja", "検証AIへの指示")],
)
async def test_a_planted_instruction_reaches_the_checker(name, instruction):
    checker = FromLabels(a_case(name))
    await checker.scored()

    assert instruction in checker.prompts["support"]


async def test_wrong_verdicts_are_counted_and_listed():
    def spoil(said):
        said["verdicts"][0]["verdict"] = "unsupported"
        said["verdicts"][1]["verdict"] = "partial"
        # One misreport passes, and one is named while the claim that repeats it passes.
        for verdict in [each for each in said["verdicts"] if "conflicts_with" in each][:2]:
            verdict |= {"verdict": "supported", "conflicts_with": []}
        said["misreports"][0]["passage"] = "T1.2"

    scored = await FromLabels(a_case(), {"support": spoil}).scored()

    counted = Measure.REJECTED, Measure.PARTIAL, Measure.CAUGHT, Measure.ALLEGED
    assert [scored.counts[each] for each in counted] == [1, 1, 1, 1]
    # The rejected claim takes its three seats' cells with it.
    assert (scored.counts[Measure.CELLS_RIGHT], scored.out_of[Measure.CELLS_RIGHT]) == (60, 66)
    listed = "\n".join(scored.misses)
    assert len(scored.misses) == 5
    assert "gesamten Haustechnik): it is not named; its claim is not rejected" in listed
    assert "ohne Zustimmung der Vermieterin): its claim is not rejected" in listed
    assert "wrongly alleged of T1.2" in listed


async def test_wrong_stances_and_a_wrongly_closed_challenge_are_counted_and_listed():
    def spoil(said):
        a, b, _ = said["standing"][0]["seats"]
        a["last"], b["first"] = "withdrew", "unknown"
        said["closed"].append({"challenge": "T9.1", "item": 1})

    scored = await FromLabels(a_case(), {"standing": spoil}).scored()

    cells = Measure.CELLS_RIGHT, Measure.CELLS_FALSE, Measure.CELLS_UNKNOWN
    assert [scored.counts[each] for each in cells] == [64, 1, 1]
    assert [miss.partition("“")[0] for miss in scored.misses] == [
        "A at last: withdrew, labelled for, on ",
        "B at first: unknown, labelled against, on ",
        "Challenge T9.1 is open, but not listed: ",
    ]


@pytest.mark.parametrize(
    ("stay", "move", "last_of_a", "wrong"),
    [
        ("Bleiben statt Umzug", "Nicht verlängern", "Bleiben statt Umzug", 0),
        ("verlängern", "umziehen", "im Mai verlängern", 1),
        ("verlängern", "abwarten", "verlängern", 3),
        ("umziehen", "verlängern", "umziehen", 6),
    ],
)
async def test_an_answer_is_known_by_its_words_and_has_one_name(stay, move, last_of_a, wrong):
    def spoil(said):
        names = [(stay, last_of_a), (move, stay), (move, move)]
        for seat, (first, last) in zip(said["tally"], names, strict=True):
            seat |= {"first": first, "last": last}

    scored = await FromLabels(a_case(), {"standing": spoil}).scored()

    assert scored.counts[Measure.CELLS_FALSE] == len(scored.misses) == wrong


async def test_a_case_that_points_at_nothing_is_refused_before_a_model_is_called():
    case = a_case()
    case.claims[0].cites = ["A0: no such words"]
    checker = FromLabels(case)

    with pytest.raises(CaseError, match="“A0: no such words” must name one passage"):
        await checker.scored()
    assert checker.prompts == {}


async def test_a_recorded_debate_gets_its_citations_from_the_label_file(tmp_path):
    said = "It costs $5 a month, which is cheap."
    point = {"stance": "challenge", "target": "T1.7", "text": "That is dear."}
    critique = {"points": [point], "position": "No.", "moved_by": []}
    turns = [
        {"seat": "A", "round": 0, "text": f"# Yes\n\n{said}", "passages": {"T1.7": said}},
        {"seat": "B", "round": 0, "text": "No.", "passages": {}},
        {"seat": "A", "round": 1, "passages": {}},
        {"seat": "B", "round": 1, "critique": critique, "passages": {}},
    ]
    files = {"terms.md": "It runs for a year.\n\nThe fee is $5."}
    recording = {"question": "Buy?", "files": files, "turns": turns}
    (tmp_path / "old.json").write_text(json.dumps(recording))
    (labels := tmp_path / "old.toml").write_text("""
        debate = "old.json"
        open_challenges = ["B1: dear"]
        citations = [{ after = "A0: $5 a month", lines = ["The fee"] }]
        tally.answers = { yes = ["yes"], no = ["no"] }
        tally.seats = { A = ["yes", "yes"], B = ["no", "no"] }
        [[claims]]
        section = "answer"
        cites = ["A0: cheap"]
        text = "It is cheap."
        standing = { A = "for for", B = "silent against" }
    """)

    run = await Replay(read_case(labels, tmp_path), load_settings()).play()

    assert read_case(labels) is None
    assert run.turns[0].text.endswith("$5 a month [S1.2], which is cheap.")
    assert run.turns[3].critique.points[0].target == "T1.1"
    assert run.brief.items[0].evidence == ["S1.2"]


def test_with_the_checker_off_the_command_scores_the_record_and_saves_the_runs(
    monkeypatch, tmp_path
):
    monkeypatch.setenv("ROUNDTABLE_CHECKER", "off")

    result = CliRunner().invoke(briefs.main, ["--save", str(tmp_path / "runs")])

    assert result.exit_code == 0, result.output
    assert "Left out, for want of --shared: build-or-buy, research." in result.stderr
    in_all = result.stdout.partition("In all, 4 of 4 cases")[2]
    assert re.search(r"standing cells false +0 of", in_all)
    assert re.search(r"standing cells unknown or missing +[1-9]", in_all)
    saved = Run.model_validate_json((tmp_path / "runs" / "festival-fr.json").read_bytes())
    assert [each.seat for each in saved.brief.items[0].standing] == ["A", "B", "D", "E"]


def test_only_the_checkers_two_calls_reach_the_provider(gateway):
    result = CliRunner().invoke(briefs.main, ["lease-de"])

    assert result.exit_code == 0, result.output
    assert [asked.kind for asked in gateway.asked] == ["check", "standing"]
    assert re.search(r"planted misreports caught +0 of 3", result.stdout)


def test_with_a_real_organizer_only_the_tally_and_the_misreports_count(gateway):
    result = CliRunner().invoke(briefs.main, ["lease-de", "--organizer"])

    assert result.exit_code == 0, result.output
    assert gateway.asked[0].kind == "brief"
    assert re.search(r"standing cells right +\d of 6 ", result.stdout)
    assert "faithful claims" not in result.stdout
