import json
import re
import threading

import pytest

from tests.scripted.gateway import MODELS, Fail, Say
from tests.support.site import SEATS, codes, turn_of

GOOD = {"section": "answer", "cites": ["T1.1"], "text": "Use PostgreSQL."}
INVENTED = {"section": "risk", "cites": ["T99"], "text": "Backups are simple."}


def critique(*points, position="PostgreSQL.", **fields):
    return {
        "refrain": False,
        "points": list(points),
        "position": position,
        "moved_by": [],
        **fields,
    }


def point(target="T1.2", stance="challenge", text="No basis is given."):
    return {"stance": stance, "target": target, "text": text}


def quotes(turn):
    return [turn["text"][passage["start"] : passage["end"]] for passage in turn["passages"]]


async def test_the_brief_quotes_the_stored_turns(user, gateway):
    gateway.on(Say("Great 🎉 pick. Use PostgreSQL."), kind="answer")
    gateway.on(Say({"items": [GOOD | {"cites": ["t2.2"], "quote": "Forged."}]}), kind="brief")
    seat_b = {"seat": "B", "first": "for", "last": "for"}
    silent = [{"seat": seat, "first": "silent", "last": "silent"} for seat in "AC"]
    standing = [{"item": 1, "seats": [seat_b | {"passages": ["T2.2"]}, *silent]}]
    gateway.on(Say({"standing": standing}), kind="standing")

    run = await user.ask(mode="auditable")

    assert run["turns"][1]["passages"][1].items() >= {"id": "T2.2", "start": 14, "end": 29}.items()
    assert run["conclusion"] is None
    citation = {"turn_id": "T2", "passage_id": "T2.2", "cited_as": "t2.2", "reanchored": False}
    assert run["brief"] == {
        "items": [
            {
                "section": "answer",
                "text": "Use PostgreSQL.",
                "support": "supported",
                "support_reason": "It is supported.",
                "low_overlap": False,
                "voices": {
                    "alone": [{"seat": "B", "passage_ids": ["T2.2"]}],
                    "after_debate": [],
                    "challenged": [],
                    "changed_mind": [],
                },
                "citations": [citation | {"quote": "Use PostgreSQL.", "header": "", "sources": []}],
                "evidence": [],
                "severity": None,
                "locations": [],
                "standing": [
                    silent[0] | {"passage_ids": []},
                    seat_b | {"passage_ids": ["T2.2"]},
                    silent[1] | {"passage_ids": []},
                ],
            }
        ],
        "rejected": [],
        "omitted": [
            {"seat": seat, "passage_id": None, "target": None, "quote": None} for seat in "AC"
        ],
        "rules": 3,
        "tally": None,
        "corrections": [],
        "misreports": [],
        "standing_by": "checker",
    }


async def test_labels_are_shuffled_and_each_reader_keeps_its_own_order(user, gateway):
    seatings, orders = set(), set()
    for _ in range(5):
        gateway.asked.clear()
        run = await user.ask(mode="auditable", models=list(MODELS), rounds=2)
        seatings.add(tuple(seat["model"] for seat in run["seats"]))

        assert [turn["seat"] for turn in run["turns"]] == list("ABCDE" * 3)
        for model in MODELS:
            [first], [second] = (gateway.calls(model=model, round=number) for number in (1, 2))
            shown = re.findall(r'<turn id="T\d+" seat="(\w)"', first.prompt)
            turn = turn_of(run, model, 1)
            assert shown == [turn["seat"], *turn["peer_order"]]
            assert second.prompt.startswith(first.prompt.partition("This is critique round")[0])
            orders.add(tuple(shown))

    # Five runs that all drew the same would be a chance of one in 200 million.
    assert len(seatings) > 1
    assert len(orders) > len(MODELS)


async def test_structured_calls_offer_only_real_ids(user, gateway):
    await user.ask(mode="auditable")

    [asked], [brief] = gateway.calls(kind="critique", model="beta"), gateway.calls(kind="brief")
    shape, brief_shape = (each.body["response_format"]["json_schema"] for each in (asked, brief))
    target = shape["schema"]["properties"]["points"]["items"]["properties"]["target"]
    fields = brief_shape["schema"]["properties"]["items"]["items"]["properties"]
    assert (shape["name"], brief_shape["name"]) == ("critique", "brief")
    assert set(target["enum"]) == set(asked.peer_passages)
    assert set(fields["cites"]["items"]["enum"]) == set(brief.passages)
    assert "response_format" not in gateway.calls(kind="answer")[0].body


async def test_a_critique_streams_as_markdown_with_a_passage_per_point(user, gateway):
    release = threading.Event()
    written = critique(
        point(), point("[t2.1]", "agree", "Yes. Twice {so}."), moved_by=["T2.1", "T9"]
    )
    gateway.on(Say("Use it. It is fast.", hold=release), kind="answer")
    gateway.on(Say(written, chunk=5, delay=0.004), kind="critique")

    run = await user.start(mode="auditable")
    events = await user.events(run, until=lambda event: release.set())
    turn = (await user.now(run))["turns"][5]

    assert turn["text"] == (
        "- **Challenges T1.2:** No basis is given.\n"
        "- **Agrees with T2.1:** Yes. Twice {so}.\n\n"
        "**Position:** PostgreSQL."
    )
    assert quotes(turn) == ["No basis is given.", "Yes. Twice {so}.", "PostgreSQL."]
    assert turn["critique"]["points"][0] == point() | {"passage_id": "T6.1"}
    assert turn["critique"]["moved_by"] == ["T2.1"]
    deltas = [
        e.data["text"] for e in events if e.name == "turn.delta" and e.data["turn_id"] == "T6"
    ]
    assert "".join(deltas) == turn["text"]
    assert "result.delta" not in {event.name for event in events}
    assert "[T6.1] (challenges T1.2) No basis" in gateway.calls(kind="brief")[0].prompt


@pytest.mark.parametrize(
    "wrapping",
    [
        "```json\n%s\n```",
        'Here is {my} "view":\n%s\nHope that helps {"ok": 1}',
        'You asked for {"refrain": true, "points": [], "position": "…"}, so: %s',
        '{"critique": %s}',
        '<think>{"refrain": true}</think>%s',
    ],
)
async def test_json_is_found_in_whatever_surrounds_it(user, gateway, wrapping):
    written = json.dumps(critique(point(text='A brace } and a quote " stay.')))
    gateway.on(Say(wrapping % written), kind="critique")

    run = await user.ask(mode="auditable")

    assert quotes(run["turns"][3]) == ['A brace } and a quote " stay.', "PostgreSQL."]
    assert not gateway.calls(repair=True)


async def test_a_bad_point_is_dropped_visibly_and_the_rest_stay(user, gateway):
    bad = [point(stance="I disagree"), point("T1.99", text="Ghost."), point("T4.1"), 7]
    gateway.on(Say(critique(*bad, point(text="Kept."), position=["x"])), kind="critique")

    turn = (await user.ask(mode="auditable"))["turns"][4]

    assert quotes(turn) == ["Kept."]
    assert [(each["reason"], each["target"]) for each in turn["critique"]["dropped"]] == [
        ("MALFORMED", None),
        ("UNKNOWN_PASSAGE", "T1.99"),
        ("UNKNOWN_PASSAGE", "T4.1"),
        ("MALFORMED", None),
    ]


async def test_an_unreadable_critique_gets_one_repair_then_fails(user, gateway):
    gateway.on(Say("I disagree, in prose."), kind="critique", model="alpha", repair=False)
    gateway.on(Say('{"points": ' + "[" * 5000), kind="critique", model="beta")

    run = await user.ask(mode="auditable")

    assert turn_of(run, "alpha", 1)["status"] == "completed"
    failed = turn_of(run, "beta", 1)
    assert (failed["error"]["code"], failed["text"]) == ("MALFORMED_REPLY", "")
    assert sorted(asked.model for asked in gateway.calls(repair=True)) == ["alpha", "beta"]
    assert (run["status"], run["usage"]["hits"]) == ("completed", 8)


async def test_a_repair_that_fails_leaves_what_the_turn_had_shown(user, gateway):
    gateway.on(Say('<think>Paid for.</think>{"position": "I hold'), kind="critique", model="beta")
    gateway.on(Fail(402), kind="critique", model="beta", repair=True)

    turn = turn_of(await user.ask(mode="auditable"), "beta", 1)

    assert (turn["status"], turn["reasoning"]) == ("failed", "Paid for.")
    assert turn["text"] == "**Position:** I hold"


async def test_cut_off_json_keeps_what_is_whole(user, gateway):
    cut_critique = json.dumps(critique(point(), point(text="Half a poi"))).partition('poi"}')[0]
    echo = json.dumps({"items": [INVENTED]})
    gateway.on(Say(cut_critique, finish="length"), kind="critique")
    gateway.on(Say(echo + json.dumps({"items": [GOOD, GOOD]})[:-9], finish="length"), kind="brief")

    run = await user.ask(mode="auditable")

    assert run["turns"][3]["cut_off"]
    assert quotes(run["turns"][3]) == ["No basis is given."]
    assert run["turns"][3]["critique"]["dropped"] == []
    assert (len(run["brief"]["items"]), run["brief"]["rejected"]) == (1, [])
    assert codes(run) == ["RESULT_CUT_OFF"]


async def test_unescaped_backslashes_are_read_as_they_were_meant(user, gateway):
    written = r'{"points": [], "position": "It is \(n \times \beta\) in C:\data,\nor \\(m\\)."}'
    gateway.on(Say(written), kind="critique")

    turn = (await user.ask(mode="auditable"))["turns"][3]

    assert turn["critique"]["position"] == "It is \\(n \\times \\beta\\) in C:\\data,\nor \\(m\\)."


async def test_a_change_of_mind_is_no_refrain(user, gateway):
    gateway.on(Say(critique(position="Redis.", refrain=True, moved_by=["T1.2"])), kind="critique")

    assert quotes((await user.ask(mode="auditable"))["turns"][4]) == ["Redis."]


async def test_structured_refrains_end_the_debate_early(user, gateway):
    gateway.on(Say(critique(position="", refrain=True)), kind="critique")
    gateway.on(Say("[REFRAIN]"), kind="critique", model="beta")

    run = await user.ask(mode="auditable", rounds=3)

    assert [turn["status"] for turn in run["turns"][3:]] == ["refrained"] * len(SEATS)
    assert codes(run) == ["ENDED_EARLY"]


async def test_rejected_items_get_one_repair(user, gateway):
    hopeless = {"section": "risk", "cites": [], "text": "Made up."}
    gateway.on(Say({"summary": "Unchecked!", "items": [GOOD, INVENTED, hopeless]}), kind="brief")
    mended = INVENTED | {"cites": ["T2.3"]}
    gateway.on(Say({"items": [GOOD, mended, hopeless]}), kind="brief", repair=True)

    run = await user.ask(mode="auditable")

    assert [item["text"] for item in run["brief"]["items"]] == [GOOD["text"], mended["text"]]
    assert [(r["text"], r["reason"]) for r in run["brief"]["rejected"]] == [
        ("Made up.", "NO_CITATION")
    ]
    [repair] = gateway.calls(repair=True)
    assert "UNKNOWN_TURN" in repair.body["messages"][-1]["content"]
    assert run["usage"]["hits"] == 8
    assert "Unchecked!" not in json.dumps(run)


async def test_a_failed_repair_keeps_the_first_brief(user, gateway):
    gateway.on(Say({"items": [GOOD, INVENTED]}), kind="brief")
    gateway.on(Fail(500), kind="brief", repair=True)

    brief = (await user.ask(mode="auditable"))["brief"]

    assert (len(brief["items"]), len(brief["rejected"])) == (1, 1)


async def test_an_organizer_that_writes_only_prose_gives_way_to_the_fallback(user, gateway):
    gateway.on(Say("My own opinion."), kind="brief", model="alpha")

    run = await user.ask(mode="auditable")

    assert [asked.model for asked in gateway.calls(kind="brief")] == ["alpha", "alpha", "beta"]
    assert (run["status"], run["organizer"]) == ("completed", "beta")
    assert "My own opinion" not in json.dumps(run)


async def test_an_earlier_runs_turn_cannot_be_cited(user, gateway):
    chat = await user.chat("auditable")
    await user.ask(chat=chat)
    gateway.on(Say({"items": [GOOD]}), kind="brief")

    run = await user.ask(chat=chat)

    assert [turn["id"] for turn in run["turns"]] == ["T7", "T8", "T9", "T10", "T11", "T12"]
    assert [each["reason"] for each in run["brief"]["rejected"]] == ["UNKNOWN_TURN"]
    assert codes(run) == ["NO_CLAIM_ACCEPTED"]
