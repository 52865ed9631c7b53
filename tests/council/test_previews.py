"""What a critique shows while it streams."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from roundtable.council.critique import CritiqueReader
from tests.support.transcripts import turn

READABLE = [turn("T1", "A", "Use PostgreSQL. It is dull.")]

texts = st.sampled_from(["No.", " Two\nlines ", "“é” 😀", " ", "", 7])
points = st.fixed_dictionaries(
    {
        "stance": st.sampled_from(["agree", "challenge", "shrug"]),
        "target": st.sampled_from(["T1.1", "T1.2", "T9.1"]),
        "text": texts,
    }
)
replies = st.builds(
    lambda points, position: json.dumps({"points": points, "position": position}),
    st.lists(points, max_size=3),
    texts,
)


@settings(max_examples=60)
@given(replies, replies, st.integers(7, 40), st.booleans())
def test_previews_are_as_if_read_afresh_and_end_as_the_turn(taken_back, reply, step, whole):
    def new_reader():
        return CritiqueReader("T2", READABLE, whole=whole)

    reader = new_reader()
    reader.preview(taken_back)

    for end in [*range(len('{"points": ['), len(reply), step), len(reply)]:
        assert reader.preview(reply[:end]) == new_reader().preview(reply[:end])
    finished = new_reader().read(reply, cut_off=False)
    assert finished is None or reader.preview(reply) == finished.text
