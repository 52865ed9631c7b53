"""Prints a list of chats, and one chat."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text

from roundtable.cli.terminal import printable, say, write_json, write_lines
from roundtable.client.chats import SHORT_ID_CHARS, every_chat, find_chat
from roundtable.client.protocol import Client
from roundtable.exports import wording
from roundtable_schemas.chats import Chat, ChatPage, ChatQuery, ChatSummary
from roundtable_schemas.runs import Run


async def list_chats(client: Client, query: ChatQuery, *, every: bool, as_json: bool) -> None:
    if every:
        page = ChatPage(items=[chat async for chat in every_chat(client, query)], next_cursor=None)
    else:
        page = await client.chats(query)
    if as_json:
        return write_json(page)
    if not page.items:
        return say("No chats were found.")
    write_lines(line for chat in page.items for line in _entry(chat))
    if page.next_cursor:
        say(f"There are more. Add --all, or --cursor={shlex.quote(page.next_cursor)}", "dim")
    return None


async def show_chat(client: Client, name: str, *, as_json: bool) -> None:
    chat = await find_chat(client, name)
    if as_json:
        return write_json(chat)
    write_lines([row(chat), _line(f"{client.site_url()}/chat/{chat.id}", "dim")])
    for number, run in enumerate(chat.runs, 1):
        about = f"Question {number} · run {run.id[:SHORT_ID_CHARS]} · {run.status}"
        write_lines([Text(), _line(about, "bold"), *_quoted(run.question)])
        _print_result(run, is_hosted=client.page_of(run) is not None)
        _print_decision(chat, run)
    return None


def row(chat: ChatSummary) -> Text:
    """One line, whatever the title holds."""
    state = "waits for you" if chat.waiting else "running" if chat.running else ""
    marks = [state, "shared" * chat.shared, *(f"#{tag}" for tag in chat.tags)]
    parts = [
        _line(chat.id[:SHORT_ID_CHARS], "cyan"),
        _line(f"{chat.updated_at.astimezone():%Y-%m-%d %H:%M}", "dim"),
        Text(f"{chat.mode:9}", "dim"),
        _line(chat.title or "Untitled chat"),
    ]
    if any(marks):
        parts.append(_line(f"[{', '.join(filter(None, marks))}]", "yellow" if state else "dim"))
    return Text("  ").join(parts)


def _entry(chat: ChatSummary) -> Iterator[Text]:
    yield row(chat)
    if match := chat.match:
        yield Text("    ") + _line(f"{match.turn_id or 'Result'}: {match.excerpt}", "dim")


def _print_result(run: Run, *, is_hosted: bool) -> None:
    # They take longer to import than a server takes to give a list.
    from roundtable.cli.change_report import report_lines
    from roundtable.cli.report import print_report

    if run.change:
        write_lines(report_lines(run, None if is_hosted else Path()))
        if run.change.commit and run.project and not is_hosted:
            write_lines([_line(f"Run git in the repository of {run.project.name}.")])
    else:
        print_report(run)


def _print_decision(chat: Chat, run: Run) -> None:
    if made := [each for each in chat.decisions if each.run_id == run.id]:
        heading = Text(f"Decision: {wording.outcome(made[-1])}", "bold")
        write_lines([Text(), heading, *_quoted(made[-1].text)])


def _quoted(text: str) -> list[Text]:
    return [Text(f"> {line}") for line in printable(text).splitlines()]


def _line(text: str, style: str = "") -> Text:
    return Text(wording.one_line(printable(text)), style)
