"""What the two formats of plain lines share."""

from collections.abc import Callable, Iterable, Sequence

from roundtable.exports.document import Block, Items, Label


def hanging(mark: str, text: str) -> str:
    first, *rest = text.split("\n")
    return "\n".join([mark + first, *(line and " " * len(mark) + line for line in rest)])


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def spaced(parts: Iterable[str]) -> str:
    return "\n\n".join(part for part in parts if part)


def bracketed(label: Label) -> str:
    return f"[{label.text}] " if label.kind == "passage" else f"[{label.text}]"


def listed(items: Items, write: Callable[[Sequence[Block]], str]) -> str:
    written = [
        hanging("- " if items.start is None else f"{items.start + place}. ", write(item))
        for place, item in enumerate(items.items)
    ]
    return ("\n\n" if any("\n\n" in each for each in written) else "\n").join(written)
