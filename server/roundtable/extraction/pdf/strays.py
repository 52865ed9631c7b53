"""Lines that belong to a table but lie outside what was found of it: a total, or a heading."""

from roundtable.extraction.pdf.cells import is_amount, is_figure, overlapped
from roundtable.extraction.pdf.headers import amount_columns
from roundtable.extraction.pdf.lines import Line
from roundtable.extraction.pdf.rules import Rules
from roundtable.extraction.pdf.tables import Table

_NEAR = 2.5
_FAR = 6


def is_heading_over(line: Line, run: list[Line], horizontal: Rules) -> bool:
    """Whether the line heads some of the run's columns, and is not a title over all of them."""
    first, below, fullest = line[0], run[0], max(run, key=len)
    pitch = (below[0].y - first.y) / first.size
    right = max(each[-1].right for each in run) + 2 * first.size
    if not (fullest[0].right < first.left and line[-1].right < right and 0 < pitch < 2):
        return False
    if any(is_amount(phrase.text) for phrase in line) or first.size > 1.1 * below[0].size:
        return False
    rules = horizontal.between(first.y, below[0].y - below[0].size / 2)
    if rules:
        return all(rule.start > fullest[0].right for rule in rules)
    is_aligned = any(
        min(
            abs(p.left - first.left), abs(p.right - first.right), abs(p.middle[0] - first.middle[0])
        )
        < 1
        for p in below
    )
    return is_aligned and pitch < 1.35


def adopt(table: Table, line: Line) -> bool:
    """Whether the table took the line in. It is doubted if the line may be its, but won't fit."""
    figures = sum(is_figure(phrase.text) for phrase in line)
    if figures < 2 or not is_beside(table, line, _FAR if figures > 2 else _NEAR):
        return False
    first, is_above = line[0], line[0].y < table.box.top
    places = [overlapped(table.columns, phrase.left, phrase.right) for phrase in line]
    texts = {met.start: p.text for met, p in zip(places, line, strict=True) if len(met) == 1}
    if (
        len(texts) == len(line)
        and not is_above
        and any(is_amount(phrase.text) for phrase in line[1:])
    ):
        table.rows.append([texts.get(column, "") for column in range(len(table.columns))])
        table.box = table.box._replace(bottom=first.y)
        return True
    table.is_tangled = True
    return False


def is_beside(table: Table, line: Line, reach: float = _NEAR) -> bool:
    """Whether the line is just over or under the table."""
    box, first = table.box, line[0]
    is_within = box.left < (first.left + line[-1].right) / 2 < box.right
    return is_within and box.top - reach * first.size < first.y < box.bottom + reach * first.size


def has_lost_its_header(table: Table, lines: list[Line]) -> bool:
    """Whether several columns of amounts have no header, and there are cells not far above."""
    if table.header or len(amount_columns(table.rows)) < 2:
        return False
    return any(
        len(line) > 1 and line[0].y < table.box.top and is_beside(table, line, _FAR)
        for line in lines
    )
