import pytest

from roundtable.calls import File
from roundtable.council.seating import seat_models
from roundtable_schemas.presets import Role
from tests.support.in_memory import Council, a_run

FRUIT = ["Apples", "Pears", "Plums", "Limes", "Figs", "Dates", "Grapes", "Melons", "Lemons"]
FILES = [
    File("short", "short.txt", "One.\n\nTwo."),
    File("long", "long.txt", "\n\n".join(f"{each} ripen slowly by {each}ville." for each in FRUIT)),
]


async def first_turn(text, files=FILES):
    run = a_run(mode="auditable")
    await Council(run, lambda call: None if call.shape else text, files=files).advance()
    return run.turns[0]


@pytest.mark.parametrize(
    ("text", "by_passage", "unknown"),
    [
        ("Yes [S1.1]. No [S1.2, S2.3].", [["S1.1"], ["S1.2", "S2.3"]], []),
        ("Yes. [S1.1] No (S1.2).\n\n[S2.1]", [["S1.1"], ["S1.2", "S2.1"]], []),
        ("对【S1.1】。错。[S1.2]", [["S1.1"], ["S1.2"]], []),
        ("Yes [S2.2-4]. No [S2.8–S2.9].", [["S2.2", "S2.3", "S2.4"], ["S2.8", "S2.9"]], []),
        ("Yes [S1]. Nothing alike [S2].", [["S1.1", "S1.2"], []], []),
        ("Yes [S1.3]. No [S3] [S2.4-2] [S2.9-10].", [[], []], ["S1.3", "S3", "S2.4-2", "S2.9-10"]),
        ("Use [S3 buckets], [S3](https://a.example/S1.1), RS1.1, S1.1.2 or S7.1.", [[]], []),
        ("Yes [S1, p. 3]. Type ``` first [S2.1].", [["S1.1", "S1.2"], ["S2.1"]], []),
        ("Buy.\n\n| Cost [S1.2] |\n|-|\n| 1 |\n| 2 |\n\nSo.", [[], ["S1.2"], ["S1.2"], []], []),
        ("Run `[S1.1]`.\n```\n[S9.1]\n```\nThen [S1.2].", [[], [], ["S1.2"]], []),
    ],
)
async def test_citations_as_models_write_them(text, by_passage, unknown):
    turn = await first_turn(text)

    assert ([each.sources for each in turn.passages], turn.unknown_sources) == (by_passage, unknown)


async def test_a_long_source_cited_whole_gives_the_passages_that_match():
    assert "S2.9" in (await first_turn("Lemons ripen slowly [S2].")).sources


async def test_with_no_source_only_a_passages_id_is_taken_for_a_citation():
    assert (await first_turn("Use [S3], see [S1.1].", files=[])).unknown_sources == ["S1.1"]


def labels(models, *earlier, roles=()):
    chat = []
    for each in earlier:
        chat.append(seat_models(each, "regular", earlier=chat))
    return " ".join(s.label + s.model for s in seat_models(models, "regular", roles, chat))


def test_a_model_keeps_its_label_through_the_chat():
    assert labels("cab", "abc") == "Aa Bb Cc"
    assert labels("bad", "ab", "ad") == "Aa Bb Cd"
    assert labels("aab", "ab") == "Aa Bb Ca"
    # With every label used, a new model takes the one that has been free for longest.
    assert labels("af", "abcde", "abde") == "Aa Cf"


def test_a_model_that_sits_twice_keeps_the_label_of_each_role():
    roles = [Role(id=each, name=each, card="") for each in ("one", "two")]
    first = seat_models("aa", "auditable", roles)

    assert seat_models("aa", "auditable", roles[::-1], [first]) == first
