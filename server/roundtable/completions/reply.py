"""The text of a reply. It follows from the run alone, so it can be written again and compared."""

import asyncio
import re
from collections.abc import Sequence
from typing import NamedTuple

from roundtable.gateway.offer import SMALL_MODELS
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

_FOOTER = re.compile(
    r"(?P<mode>Regular|Auditable) council of .*\[Saved chat\]\(\S+/chat/(?P<id>[0-9a-f]{32})\)"
)
_LONGEST_FOOTER = 4_000


class Footer(NamedTuple):
    mode: str
    chat_id: str


def chat_url(site_url: str, run: Run) -> str:
    return f"{site_url.rstrip('/')}/chat/{run.chat_id}"


async def reply_of(run: Run, offered: Sequence[Model], site_url: str) -> str:
    return await asyncio.to_thread(_written, run, offered, site_url)


def read_footer(text: str) -> tuple[str, Footer | None]:
    """A text without the last line that our replies have, and what that line claims."""
    body, _, last = text.rstrip().rpartition("\n")
    if len(last) <= _LONGEST_FOOTER and (found := _FOOTER.fullmatch(last)):
        return body.rstrip().removesuffix("***").rstrip(), Footer(
            found["mode"].lower(), found["id"]
        )
    return text, None


def _written(run: Run, offered: Sequence[Model], site_url: str) -> str:
    # Here, because the server starts without the libraries for Markdown and formulas.
    from roundtable.exports.result import as_markdown, escaped

    seated = [seat.model for seat in run.seats]
    taking_part = {*seated, run.organizer}
    is_small = any(model.small and model.id in taking_part for model in offered)
    council = escaped(f"{run.mode.title()} council of {', '.join(seated)}")
    footer = f"{council} · [Saved chat]({chat_url(site_url, run)})"
    return "\n\n".join([as_markdown(run, [SMALL_MODELS] if is_small else []), "***", footer])
