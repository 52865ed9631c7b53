"""The web addresses that a run was given, by a search or by the person."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from roundtable.council.agenda import Agenda
from roundtable.provenance.citing import addresses_in
from roundtable_schemas.runs import Run


def given_addresses(run: Run, agenda: Agenda) -> dict[str, str]:
    """Each as it was given, by its one spelling.

    Those in a file or a page are not among them: its author could have a seat call them.
    """
    runs = [*agenda.earlier, run]
    own_words = [agenda.context_note, *(each.question for each in runs)]
    own_words += [steering.note for each in runs for steering in each.steering]
    written = [address for text in own_words for address in addresses_in(text)]
    # In Chinese and Japanese, no space ends an address.
    written += [re.split(r"[\u3000-\u9fff]", each)[0] for each in written]
    written = [each if "://" in each[:8] else f"https://{each}" for each in written]
    return {one_spelling(each): each for each in (*written, *_returned(runs))}


def unsourced_links(text: str, run: Run, agenda: Agenda) -> list[str]:
    returned = {one_spelling(address) for address in _returned([*agenda.earlier, run])}
    return [
        each for each in dict.fromkeys(addresses_in(text)) if one_spelling(each) not in returned
    ]


def one_spelling(address: str) -> str:
    """The same for all the addresses of one page."""
    host, slash, path = re.sub(r"(?i)^https?://", "", address.partition("#")[0]).partition("/")
    return unquote(host.lower() + slash + path).rstrip("/")


def _returned(runs: list[Run]) -> Iterator[str]:
    uses = (use for run in runs for turn in run.turns for use in turn.searches)
    return (result.url for use in uses for result in use.sources)
