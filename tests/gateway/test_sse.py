import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.gateway.sse import MAX_FRAME_BYTES, Frame, FrameParser, FrameTooLarge

STREAM = (
    '\ufeffdata: {"a": "é中😀\u2028\x85\x0c"}\n\n: ping\n\n'
    "event: model_chunk\ndata:one\ndata: two\n\n"
    "id: 4\n\ndata: [DONE]"
)
FRAMES = [
    Frame("", '{"a": "é中😀\u2028\x85\x0c"}'),
    Frame("model_chunk", "one\ntwo"),
    Frame("", "[DONE]"),
]


def parse(chunks):
    parser = FrameParser()
    return [frame for chunk in chunks for frame in parser.feed(chunk)] + parser.finish()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_stream_reads_the_same_when_split_at_any_byte(line_end):
    data = STREAM.replace("\n", line_end).encode()

    for offset in range(len(data) + 1):
        assert parse([data[:offset], data[offset:]]) == FRAMES, offset
    assert parse([bytes([byte]) for byte in data]) == FRAMES


@pytest.mark.parametrize("piece", [b"x" * 100_000, b"data: " + b"x" * 100_000 + b"\n"])
def test_a_frame_has_a_size_limit(piece):
    with pytest.raises(FrameTooLarge):
        parse([piece] * (MAX_FRAME_BYTES // 100_000 + 1))


@pytest.mark.parametrize(
    ("stream", "data"),
    [
        ("data: é\n\ndata: b\n\n", ["é", "b"]),
        ("data: a\ndata: b\n\ndata: c\n\n", ["a\nb", "c"]),
        ("data: a\n\n: ping\n\ndata: data: b\n\n", ["a", "data: b"]),
        ("data: \n\n\n\n", [""]),
    ],
)
def test_whole_frames_read_as_they_do_in_pieces(stream, data):
    for offset in range(len(content := stream.encode()) + 1):
        assert [frame.data for frame in parse([content[:offset], content[offset:]])] == data


PIECES = [b"data: ", b"\n\ndata: ", b"\n\n", b"\n", b"\r", b": ping", b"event: e", b"\xc3", b"\xa9"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map(b"".join), max_size=3))
def test_the_short_cut_for_whole_frames_reads_as_single_bytes_do(middles):
    chunks = [b"data: " + middle + b"\n\n" for middle in middles]

    assert parse(chunks) == parse([bytes([byte]) for byte in b"".join(chunks)])
