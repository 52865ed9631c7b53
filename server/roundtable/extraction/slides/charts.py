"""A chart as a table of the values that it stores. The workbook behind it is not opened."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lxml.etree import _Element as Element
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.oxml import parse_xml

from roundtable.extraction import layout
from roundtable.extraction.results import too_complex
from roundtable.extraction.sheets.number_formats import display, general
from roundtable.extraction.slides.gaps import Gap
from roundtable.extraction.slides.paragraphs import Writer, is_true, name_of, setting

MAX_CHART_CELLS = 200_000

Points = dict[int, str]

_NUMBER = re.compile(r"-?\d+(?:\.\d*)?(?:[eE][-+]?\d{1,2})?")
_PERCENT = "0.##########%"
"""With all its digits: an axis rounds its own marks, not the values."""


class _Series(NamedTuple):
    heading: str
    """Of the column of `categories`."""
    categories: Points
    columns: list[tuple[str, Points]]


def chart(part: Part, writer: Writer) -> str:
    space = parse_xml(part.blob)
    is_newer = space.find("{*}chartData") is not None
    found = list(_newer_series(space) if is_newer else _series(space, writer))
    if not found or not all(series.columns[0][1] for series in found):
        writer.gaps.add(Gap.CHART)

    title = _title(space.find("{*}chart/{*}title"), writer)
    lines = [f"[Chart: {title}]" if title else "[Chart]"]
    for axis in space.iterfind("{*}chart/{*}plotArea/*[{*}title]"):
        if name := _title(axis.find("{*}title"), writer):
            lines.append(f"Axis: {name}")
    for link in part.rels.values():
        if link.reltype == RELATIONSHIP_TYPE.CHART_USER_SHAPES:
            lines += map(writer.line, parse_xml(link.target_part.blob).iter("{*}txBody"))
    return "\n\n".join(["\n".join(filter(None, lines)), *_tables(found)])


def _title(title: Element | None, writer: Writer) -> str:
    if title is None:
        return ""
    return writer.line(title.find(".//{*}rich")) or title.findtext(".//{*}v") or ""


def _tables(found: list[_Series]) -> Iterator[str]:
    """Series share a table if they have the same categories."""
    shared: dict[tuple[str, tuple[tuple[int, str], ...]], list[tuple[str, Points]]]
    shared = defaultdict(list)
    for series in found:
        shared[series.heading, tuple(series.categories.items())] += series.columns
    for (heading, pairs), columns in shared.items():
        categories = dict(pairs)
        places = sorted(set(categories).union(*(points for _, points in columns)))
        if len(places) * len(columns) > MAX_CHART_CELLS:
            raise too_complex(f"failed because a chart has over {MAX_CHART_CELLS:,} values")
        rows = [
            [categories.get(at, "" if categories else str(at + 1))]
            + [points.get(at, "") for _, points in columns]
            for at in places
        ]
        yield layout.table([[heading, *(name for name, _ in columns)], *rows])


def _series(space: Element, writer: Writer) -> Iterator[_Series]:
    from_1904 = is_true(setting(space, "{*}date1904"))
    # Labels are then divided by the axis's unit, so their format does not fit the stored values.
    is_scaled = space.find(".//{*}dispUnits") is not None
    percent_axes = {
        setting(axis, "{*}axId")
        for axis in space.iter("{*}valAx")
        if re.fullmatch(r"[#0.,]+%", setting(axis, "{*}numFmt", "formatCode"))
    }
    number = 0
    # An axis bears the categories of its first series, whatever the others store.
    on_axis: dict[str, Points] = {}
    for plot in space.iterfind("{*}chart/{*}plotArea/*[{*}ser]"):
        value_axes = {axis.get("val") for axis in plot.findall("{*}axId")[1:]}
        is_shares = setting(plot, "{*}grouping") == "percentStacked"
        default = _PERCENT if value_axes & percent_axes and not is_shares else ""
        plot_labels = plot.find("{*}dLbls")
        for series in plot.iterfind("{*}ser"):
            number += 1
            name = " ".join(each.text or "" for each in series.iterfind("{*}tx//{*}v"))
            name = name or f"Series {number}"
            fields = {name_of(each): each for each in series}
            shown = "" if is_scaled else _label_format(fields.get("dLbls", plot_labels))
            values = _points(fields.get("val", fields.get("yVal")), from_1904, shown, default)
            columns = [(name, values)]
            if "bubbleSize" in fields:
                columns.append((f"{name}, size", _points(fields["bubbleSize"], from_1904)))
            if labels := _typed_labels(series, writer):
                columns.append((f"{name}, label", labels))
            categories = _categories(fields.get("cat", fields.get("xVal")), from_1904)
            if "yVal" not in fields:
                axis = setting(plot, "{*}axId")
                categories = on_axis[axis] = on_axis.get(axis) or categories
            yield _Series("X" if "yVal" in fields else "Category", categories, columns)


def _newer_series(space: Element) -> Iterator[_Series]:
    """Waterfalls, funnels, treemaps and the like, which Office has had since 2016."""
    data = {each.get("id"): each for each in space.iterfind("{*}chartData/{*}data")}
    for number, series in enumerate(space.iter("{*}series"), 1):
        source = data.get(setting(series, "{*}dataId"))
        if source is not None and not is_true(series.get("hidden")):
            name = series.findtext("{*}tx//{*}v") or f"Series {number}"
            values = _points(source.find("{*}numDim/{*}lvl"), False)
            yield _Series(
                "Category", _categories(source.find("{*}strDim"), False), [(name, values)]
            )


def _label_format(labels: Element | None) -> str:
    if labels is None or not is_true(setting(labels, "{*}showVal")):
        return ""
    # Where both are shown, the format is the percentage's.
    others = setting(labels, "{*}showPercent"), setting(labels, "{*}numFmt", "sourceLinked")
    return "" if any(map(is_true, others)) else setting(labels, "{*}numFmt", "formatCode")


def _typed_labels(series: Element, writer: Writer) -> Points:
    """What the author put at a point, which may differ from its value."""
    labels = _points(series.find(".//{*}datalabelsRange"), False)
    for label in series.iterfind("{*}dLbls/{*}dLbl"):
        if any(each.text and each.text.strip() for each in label.iterfind(".//{*}r/{*}t")):
            labels[int(setting(label, "{*}idx"))] = writer.line(label.find(".//{*}rich"))
    return labels


def _categories(source: Element | None, from_1904: bool) -> Points:
    """Levels are stored innermost first, and an outer name only where its group begins."""
    levels = [] if source is None else [_points(each, from_1904) for each in source.iter("{*}lvl")]
    if len(levels) < 2:
        return _points(source, from_1904)
    names, groups = {}, [""] * (len(levels) - 1)
    for at in sorted(set().union(*levels)):
        groups = [level.get(at, group) for level, group in zip(levels[:0:-1], groups, strict=True)]
        names[at] = " / ".join(filter(None, [*groups, levels[0].get(at)]))
    return names


def _points(source: Element | None, from_1904: bool, shown: str = "", default: str = "") -> Points:
    """A label's format, `shown`, goes before the stored one, and `default` after it."""
    if source is None:
        return {}
    stored = source.findtext(".//{*}formatCode") or source.get("formatCode")
    points = {}
    for point in source.iter("{*}pt"):
        text = point.findtext("{*}v") or point.text or ""
        holder = point.getparent()
        is_numeric = stored or (holder is not None and name_of(holder).startswith("num"))
        if is_numeric and _NUMBER.fullmatch(text):
            code = shown or point.get("formatCode") or stored or "General"
            code = default if default and code == "General" else code
            seen = display(float(text), code, date1904=from_1904)
            # A format may hide a value, or divide it without a word, and the chart still draws it.
            text = seen.text if seen.text and not seen.doubt else general(float(text))
        points[int(point.get("idx", 0))] = text
    return points
