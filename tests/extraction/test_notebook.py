import json
from base64 import b64encode

import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.reading import Reader
from tests.support.files import image
from tests.support.pages import code, notebook

PNG = b64encode(image()).decode()


def output_of(output):
    return extract("ipynb", notebook(code("f()", output))).text.partition("Output:\n\n")[2]


async def test_cells_keep_their_numbers():
    printed = {"output_type": "stream", "name": "stdout", "text": ["4", "2\n"]}
    data = notebook("# Plan\n[Cell 9]", "", code("x = 42\nprint(x)", printed))
    read = await Reader().read("plan.ipynb", data)
    assert (read.format, read.warnings) == ("ipynb", [])
    assert read.text == (
        "[Cell 1]\n# Plan\n\\[Cell 9]\n\n"
        "[Cell 3]\n```python\nx = 42\nprint(x)\n```\n\nOutput:\n\n```\n42\n```"
    )


def test_a_word_stands_for_each_picture():
    plot = code("plot(sales)", {"image/png": PNG, "text/plain": "<Figure>"})
    read = extract("ipynb", notebook(plot, f"![Map](data:image/png;base64,{PNG}) of 5 sites"))
    assert read.text == (
        "[Cell 1]\n```python\nplot(sales)\n```\n\nOutput:\n\n[Picture]\n\n"
        "[Cell 2]\n![Map]([Picture]) of 5 sites"
    )
    assert read.warnings == ["The pictures in cells 1–2 were left out."]


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ({"text/plain": "0.25"}, "```\n0.25\n```"),
        ({"text/markdown": "**5**", "text/plain": "<Markdown>"}, "**5**"),
        ({"text/latex": "$10^6$", "text/plain": "<Math>"}, "$10^6$"),
        ({"application/json": {"a": 1}, "text/plain": "<JSON>"}, '```json\n{"a": 1}\n```'),
        ({"application/vnd.plotly.v1+json": {"data": []}}, "[Interactive output]"),
        (
            {"text/html": "<table><tr><th><th>Cost<tr><th>Tea<td>4</table>", "text/plain": "…"},
            "|  | Cost |\n| --- | --- |\n| Tea | 4 |",
        ),
        (
            {"output_type": "stream", "name": "stderr", "text": "10%\r50%\r100%\r\ndone\n"},
            "```\n100%\ndone\n```",
        ),
        (
            {
                "output_type": "error",
                "ename": "KeyError",
                "evalue": "7",
                "traceback": ["\x1b[0;31mKeyError\x1b[0m: 7"],
            },
            "```\nKeyError: 7\n```",
        ),
    ],
)
def test_outputs_read_as_they_show(output, text):
    assert output_of(output) == text


def test_version_3_is_read():
    result = {"output_type": "pyout", "prompt_number": 1, "metadata": {}, "text": ["42"]}
    cells = [
        {"cell_type": "heading", "level": 2, "metadata": {}, "source": ["Plan"]},
        {"cell_type": "code", "language": "python", "input": ["6 * 7"], "outputs": [result]},
    ]
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": cells}]}
    assert extract("ipynb", json.dumps(old).encode()).text == (
        "[Cell 1]\n## Plan\n\n[Cell 2]\n```\n6 * 7\n```\n\nOutput:\n\n```\n42\n```"
    )


@pytest.mark.parametrize("data", [notebook("# Plan")[:-9], b'{"a": 1}', b"[1]"])
def test_what_is_no_notebook_is_refused(refusal, data):
    assert "not really a Jupyter notebook" in refusal("ipynb", data)
