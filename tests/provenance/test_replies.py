import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.provenance.json_stream import StreamedObject
from roundtable.provenance.rules_2.escapes import REACH
from roundtable.provenance.rules_2.replies import MAX_DEPTH, Reader, final_object

KEYS = ["items"]


def read(reply, *, cut_off=False):
    return final_object(reply, KEYS, cut_off=cut_off)


def with_string(body):
    return '{"items": ["' + body + '"]}'


@pytest.mark.parametrize(
    "reply",
    [
        '{"items": [1]}',
        'Here it is:\n```json\n{\n  "items": [1]\n}\n```\nDone {really}.',
        'Like {"items": ["…"]}, so: {"items": [1]}',
        '{"items": [1]} and then {"other": 2}',
        '{"brief": {"items": [1]}}',
        '[{"items": [1]}]',
        '{"items": [1,],}',
        '{"items": [...]} Sorry: {"items": [1]}',
        '{"items": ["never closed\n\n{"items": [1]}',
        '{"a": ' * 600 + '? {"items": [1]}',
    ],
)
@pytest.mark.parametrize("cut_off", [False, True])
def test_the_last_object_with_a_key_is_found(reply, cut_off):
    assert read(reply, cut_off=cut_off) == {"items": [1]}


@pytest.mark.parametrize(
    "reply",
    [
        *("", "No JSON.", '{"other": 1}', '{"items": [1]', '{"items" [1]}', '{"items": [1 2]}'),
        '{"items": ' + "[" * MAX_DEPTH + "]" * MAX_DEPTH + "}",
        '{"items": [' + "9" * 5_000 + "]}",
    ],
)
def test_a_reply_without_a_whole_object_is_unreadable(reply):
    assert read(reply) is None


def test_an_object_inside_the_wanted_one_or_in_a_string_does_not_replace_it():
    written = {"items": [{"items": [1]}, '{"items": [2]}']}

    assert read(json.dumps(written)) == written


def test_wherever_a_reply_is_cut_off_it_keeps_exactly_its_closed_entries():
    entries = ['{"text": "One\ntwo", "cites": ["T1.1"]}', '{"text": "A } \\" ]", "n": 12}', "345 "]
    reply = '{"items": [' + ", ".join(entries) + "]}"
    ends = {reply.index(each) + len(each): json.loads(each, strict=False) for each in entries}

    for cut in range(len('{"items": ['), len(reply)):
        whole = [entry for end, entry in ends.items() if end <= cut]
        assert read('Like {"items": [0]}: ' + reply[:cut], cut_off=True) == {"items": whole}, cut


def test_a_cut_off_reply_keeps_its_whole_members_at_every_depth():
    reply = '{"items": [], "tally": {"n": 2, "seats": [{"seat": "A"}, {"seat": "B", "x": ["T'

    assert read(reply, cut_off=True) == {"items": [], "tally": {"n": 2, "seats": [{"seat": "A"}]}}
    assert read('{"items": [], "position": "Do n', cut_off=True) == {"items": []}


def test_a_reply_that_breaks_down_before_it_is_cut_off_keeps_what_came_first():
    assert read('{"items": [{"a": 1}, {"a": 2} and and and an', cut_off=True) == {
        "items": [{"a": 1}, {"a": 2}]
    }


BARE = [
    *(r"C:\users\x", r"C:\temp\new", r"C:\temp", r"C:\new\table.txt", r"d:\reports\final"),
    *(r"Open C:\Program Files\nodejs\node.exe now", r"src\utils\new.py", r"%APPDATA%\npm\cache"),
    *(r"\frac{a}{b} \times 2", r"\beta", r"\text{cost}", r"\nabla f", r"\left(x\right)"),
    *(r"\(a \ne b \to \nu\)", r"$x \to y$", r"$\nu$", r"a \neq b", r"\theta_0 \rho \tau"),
    *(r"\[ \bar{x} = \underline{y} \]", r"\begin{bmatrix}", r"2\times3", r"\d+\.\w*", r"50\%"),
]


@pytest.mark.parametrize("meant", BARE)
def test_bare_backslashes_are_read_as_meant(meant):
    assert read(with_string(meant)) == {"items": [meant]}
    assert read(with_string(rf"So:\n{meant}\n\nNext")) == {"items": [f"So:\n{meant}\n\nNext"]}


@pytest.mark.parametrize(
    "meant",
    [
        *BARE,
        *("Option A:\nthe text", "Option C:\nthe text\nand more", "a\tb", "A:\tbuy\nC:\tbuild"),
        *("C:\r\nnext", "so\ne.g. this", "list: \ne) five", "x\nu = 3", "a\tother\ttop", "\tto do"),
        *("one\nothing\nequal", "col\text", 'a "quote" / é 😀', "page\f\nnext", "C:\nNew plan"),
    ],
)
def test_correct_json_is_unchanged(meant):
    for ensure_ascii in (True, False):
        assert read(json.dumps({"items": [meant]}, ensure_ascii=ensure_ascii)) == {"items": [meant]}


def test_escaped_and_bare_backslashes_may_be_mixed():
    assert read(with_string(r"\\(a \times b\\), don\'t")) == {"items": [r"\(a \times b\), don't"]}


@pytest.mark.parametrize("half", [r"\ud83d", r"\ude00", "\ud83d"], ids=["high", "low", "raw"])
def test_a_lone_surrogate_becomes_a_replacement_character(half):
    reply = f'{{"items": ["a{half}b", "\\ud83d\\ude00", "c'
    whole = ["a\ufffdb", "😀"]

    assert read(reply + '"]}') == {"items": [*whole, "c"]}
    assert read(reply, cut_off=True) == {"items": whole}
    assert StreamedObject(KEYS).read(reply) == {"items": [*whole, "c"]}


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=10
)


@given(values, st.sampled_from([None, 2]))
def test_any_json_reads_as_the_standard_library_reads_it(value, indent):
    assert read(json.dumps({"items": value}, indent=indent)) == {"items": value}


def test_a_stream_shows_its_open_string_and_never_half_an_escape():
    reply, stream = r'{"items": [{"text": "a\u00e9\ud83d\ude00\"b', StreamedObject(KEYS)

    shown = [stream.read(reply[:end])["items"][0]["text"] for end in range(21, len(reply) + 1)]

    assert list(dict.fromkeys(shown)) == ["", "a", "aé", "aé😀", 'aé😀"', 'aé😀"b']


@pytest.mark.parametrize("step", [7, 331])
def test_a_long_stream_reads_as_if_it_had_come_at_once(step):
    reply = 'Sure. {"items": [' + ", ".join(f'{{"n": 10, "text": "{m}"}}' for m in BARE * 2) + "]}"
    stream, ends = StreamedObject(KEYS), [*range(0, len(reply), step), len(reply)]
    assert len(reply) > 2 * REACH

    # They are compared afterwards, so a later read must not have changed an earlier result.
    shown = [stream.read(reply[:end]) for end in ends]

    assert shown == [StreamedObject(KEYS).read(reply[:end]) for end in ends]
    assert shown[-1] == {"items": [{"n": 10, "text": meant} for meant in BARE * 2]}


PIECES = ['{"items": [', *'{}[],: "\\', '", "', "12", "true", "word ", r"\(", r"\)", r"\n", *BARE]


@given(st.lists(st.sampled_from(PIECES), max_size=15).map("".join), st.integers(1, 9))
def test_what_a_stream_has_settled_never_changes_how_the_rest_reads(rest, step):
    reply, stream = '{"items": ["' + rest, StreamedObject(KEYS)

    for end in range(0, len(reply) + step, step):
        arrived, at_once = reply[:end], Reader(KEYS)
        at_once.advance(arrived, len(arrived))
        read = at_once.unfinished(whole_entries=False) or at_once.broken or at_once.found
        assert stream.read(arrived) == read


def test_a_stream_that_starts_again_is_read_again():
    stream = StreamedObject(KEYS)
    stream.read('{"items": ["' + "a" * 2 * REACH)

    assert stream.read('{"items": ["b') == {"items": ["b"]}
