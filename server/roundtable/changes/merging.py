"""Carries an edit of the text that a seat saw into the file's real bytes.

The seat saw LF line ends, no byte order mark, and masks for keys. A line that it left alone
keeps its bytes.
"""

import codecs
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate

from roundtable.changes.readings import lines_with_keys
from roundtable.projects.filtering import masked_file, text_of
from roundtable.projects.keys import MASK
from roundtable.snapshots import Hunk

MASK_WRITTEN = (
    f"would get {MASK} in place of a real key. Leave each line with a masked key exactly as it "
    "is, in its file, or replace the line with one that needs no key."
)


class Fault(Exception):
    """Why an edit is not applied. The message follows the file's path in a sentence."""


class Original:
    """A text file, line for line as it is stored and as seats see it."""

    def __init__(self, data: bytes) -> None:
        if (text := text_of(data)) is None:
            raise Fault("is not text, so it cannot be changed here. Leave it as it is.")
        self.data = data
        self.seen = masked_file(text)[0].text
        self._real_lines, self._seen_lines = text.split("\n"), self.seen.split("\n")
        self.keys: dict[str, set[str]] = defaultdict(set)
        """For each line with a masked key, the real lines that it stands for."""
        for real, seen in lines_with_keys(text, self.seen):
            self.keys[seen].add(real)

    def as_seen(self, text: str) -> str:
        """An edited text without the line ends and the mark that the file itself decides on."""
        if self.data.startswith(codecs.BOM_UTF8) and not self.seen.startswith("\ufeff"):
            text = text.removeprefix("\ufeff")
        return "\n".join(line.rstrip("\r") for line in text.split("\n"))

    def edited(self, text: str, hunks: Sequence[Hunk]) -> bytes:
        """`hunks` lead from `seen` to `text`, each with one more line end."""
        lines = text.split("\n")
        origins = self._origins(lines, hunks)
        added = [line for line, origin in zip(lines, origins, strict=True) if origin is None]
        if self.keys and any(MASK in line for line in added):
            raise Fault(MASK_WRITTEN)
        self._require_lossless(added)
        data = self._joined(lines, origins)
        if self.keys:
            self._require_masked(data, lines, origins)
        return data

    def _origins(self, lines: list[str], hunks: Sequence[Hunk]) -> list[int | None]:
        """For each new line, the index of the old one that it is."""
        signed = [(sign, number - 1) for hunk in hunks for sign, number, _ in hunk.numbered()]
        removed = {index for sign, index in signed if sign == "-"}
        added = {index for sign, index in signed if sign == "+"}
        kept = (index for index in range(len(self._seen_lines)) if index not in removed)
        origins = [None if index in added else next(kept) for index in range(len(lines))]
        # A line that has only moved is known by its text, if no other has that.
        counts = Counter(self._seen_lines)
        gone = {self._seen_lines[i]: i for i in removed if counts[self._seen_lines[i]] == 1}
        moved = {index: gone.pop(lines[index]) for index in sorted(added) if lines[index] in gone}
        old_twins, new_twins = (
            [*accumulate(len(self.keys.get(line, ())) > 1 for line in side)]
            for side in (self._seen_lines, lines)
        )
        for index, origin in moved.items():
            # If sections change places, a diff may leave each one's key with the other.
            if lines[index].strip() and new_twins[index] != old_twins[origin]:
                raise Fault(
                    "has different keys that look the same when masked, and the edit moves lines "
                    "past them. Keep the order of those parts."
                )
            origins[index] = origin
        return origins

    def _require_lossless(self, added: list[str]) -> None:
        """Another encoding is only a guess, but nearly all of them write ASCII alike."""
        try:
            self.data.decode()
        except UnicodeDecodeError:
            is_wide = self.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            if is_wide or b"\0" in self.data or self.data.count(b"\n") != self.seen.count("\n"):
                raise Fault("is not UTF-8, so it cannot be edited. Leave it as it is.") from None
            if not all(line.isascii() for line in added):
                raise Fault(
                    "is not UTF-8, so a line that is new or changed may have only ASCII characters."
                ) from None

    def _joined(self, lines: list[str], origins: list[int | None]) -> bytes:
        mark = codecs.BOM_UTF8 if self.data.startswith(codecs.BOM_UTF8) else b""
        stored = self.data.removeprefix(mark).split(b"\n")
        usual = b"\r" if self.data.count(b"\r\n") * 2 > len(stored) - 1 else b""
        pieces = []
        for index, (line, origin) in enumerate(zip(lines, origins, strict=True)):
            piece = line.encode() if origin is None else stored[origin]
            has_end, had_end = index < len(lines) - 1, origin not in (None, len(stored) - 1)
            if has_end != had_end:
                piece = piece.rstrip(b"\r") + usual * has_end
            pieces.append(piece)
        return mark + b"\n".join(pieces)

    def _require_masked(self, data: bytes, lines: list[str], origins: list[int | None]) -> None:
        """Some keys are known by the lines around them, such as the header of a private key."""
        after = Original(data)._seen_lines
        for line, origin, seen in zip(lines, origins, after, strict=True):
            if origin is not None and line != self._real_lines[origin] and seen != line:
                raise Fault(
                    "would show a key that is masked now. Keep the lines around it as they are, "
                    "or remove the key with them."
                )
