"""Builds what a share link shows. A field that is not named here never becomes public."""

import re
from pathlib import PureWindowsPath
from typing import Any

from roundtable.protocols.stages import fill_in
from roundtable.provenance.rules_3.fields import BRIEF
from roundtable.shares.changes import public_failure, withhold_change
from roundtable.shares.notices import public_notices
from roundtable.shares.sources import withhold_sources
from roundtable.storage.columns import now
from roundtable_schemas.chats import Chat
from roundtable_schemas.runs import ACTIVE_STATUSES, CallRecord, Run, Usage
from roundtable_schemas.shares import SharedChat
from roundtable_schemas.turns import Failure


def _fields(names: str, **nested: Any) -> dict[str, Any]:
    return dict.fromkeys(names.split(), True) | nested


def _each(names: str, **nested: Any) -> dict[str, Any]:
    return {"__all__": _fields(names, **nested)}


_RESULT = _each("id kind title url published content cut_off")
_QUOTES = _each("seat turn_id passage_id text")
# What a task waited for is left out, because it names other runs and chats.
_CHANGE = _fields(
    "base base_branch base_moved_to implementers reviewers patch_sha256",
    policy=_fields("sha256 checks toolchain wrapper", approvals=_fields("low medium high")),
    plans=_each(
        "sha256 turn_id summary",
        tasks=_each("id title instructions paths waits_for done_when implementer"),
    ),
    locks=_each("task_id state"),
    revisions=_each(
        "id task_id sha256 turn_id faults",
        files=_each("path status old_mode new_mode binary added_lines removed_lines diff"),
        risk=_fields("level", reasons=_each("code level message paths")),
    ),
    checks=_each("revision_id sha256 command passed exit_code limit duration_ms log"),
    reviews=_each(
        "revision_id sha256 seat turn_id verdict unread", findings=_each("severity cites text")
    ),
    commit=_fields("revision_id sha256 id tree branch applied"),
    progress=_fields(
        "final_revision_id",
        tasks=_each("task_id state caption revision_id"),
        revisions=_each("revision_id state caption approvals approvals_needed"),
    ),
)
# Reasoning is left out because models think aloud about the context note, and prior art because
# it comes from other chats.
_PUBLIC = _fields(
    "mode protocol question rounds status created_at finished_at organizer checker"
    " conclusion conclusion_draft web_search pause leads about_turn until_settled may_ask skipped"
    " result_turn",
    template=_fields("id name description roles rounds protocol focus"),
    steering=_each(
        "gate outcome sha256 after_round to_result note author created_at",
        answers=_each("question text"),
    ),
    inquiries=_each("step", questions=_each("text seat")),
    judgements=_each("step after_round model verdict reason", quotes=_QUOTES),
    open_objections=_QUOTES,
    attachments=_each("id name kind format size_bytes sha256 tokens pages warnings"),
    project=_fields(
        "sha256 name files size_bytes created_at",
        diff=_fields("base files added_lines removed_lines left_out"),
    ),
    seats=_each("label model", role=_fields("id name card")),
    turns=_each(
        "id step round seat model provider answered_by status text cut_off peer_order"
        " unsourced_links sources unknown_sources objects",
        searches=_each("tool query status", sources=_RESULT, local_sources=_RESULT),
        passages=_each("id start end sources heading header"),
        critique=_fields(
            "refrain position moved_by",
            points=_each("stance target text passage_id"),
            dropped=_each("text target reason"),
        ),
    ),
    sources=_each(
        "id kind title url published path removed sha256 withheld",
        passages=_each("id locator text cells warning"),
    ),
    brief=BRIEF,
    change=_CHANGE,
)

_FAILED_TURN = Failure(code="FAILED", message="This seat's call failed.", remedy="")
_FAILED_RUN = Failure(code="FAILED", message="This run ended without a result.", remedy="")
# These tell what a model did. Other codes tell of the operator's key, credit, plan or set-up.
_PUBLIC_FAILURES = {
    "CONTENT_REFUSED",
    "CONTEXT_LIMIT_EXCEEDED",
    "EMPTY_REPLY",
    "FIRST_BYTE_TIMEOUT",
    "IDLE_TIMEOUT",
    "MALFORMED_REPLY",
    "STREAM_INTERRUPTED",
    "TOTAL_TIMEOUT",
}
_PATH_OR_ADDRESS = re.compile(r"^[/.~]|^\w+:/|\\|\.gguf$")


def snapshot(chat: Chat, *, include_files: bool = False) -> SharedChat:
    ended = [run for run in chat.runs if run.status not in ACTIVE_STATUSES]
    runs = [
        public_run(run, number, include_files=include_files) for number, run in enumerate(ended, 1)
    ]
    return SharedChat(
        title=chat.title, mode=chat.mode, shared_at=now(), includes_files=include_files, runs=runs
    )


def public_run(run: Run, number: int = 1, *, include_files: bool = False) -> Run:
    public = Run(
        **run.model_dump(include=_PUBLIC),
        id=f"run-{number}",
        chat_id="shared",
        error=run.error,
        notices=run.notices,
        usage=Usage(hits=run.usage.hits),
    )
    for steering in public.steering:
        steering.author = "the owner"
    for place, attachment in enumerate(public.attachments, 1):
        public.oversized += [f"file-{place}"] * (attachment.id in run.oversized)
        attachment.id = f"file-{place}"
    has_files = (
        bool(run.source_numbers.files)
        or run.source_numbers.after_answers
        or run.source_numbers.after_reading
        or run.change is not None
    )
    withhold_sources(public, has_files=has_files, include_files=include_files)
    withhold_change(public, run, include_files=include_files)
    remove_operators_details(public)
    fill_in(public)
    return public


def remove_operators_details(run: Run) -> None:
    """Say that a call failed, and never why. Doing it twice changes nothing more."""
    run.error = (public_failure(run.error) or _FAILED_RUN) if run.error else None
    run.notices = public_notices(run)
    for turn in run.turns:
        turn.error = _FAILED_TURN if turn.status == "failed" else None
        turn.answered_by = _public_model(turn.answered_by, turn.model)
        for search in turn.searches:
            what = "search" if search.tool == "internet_search" else "tool"
            search.error = f"The {what} failed." if search.status == "failed" else None


def public_call(call: CallRecord) -> CallRecord:
    """What a bundle without prompts says of a call."""
    error = None
    if call.error:
        code = call.error.code if call.error.code in _PUBLIC_FAILURES else _FAILED_TURN.code
        error = _FAILED_TURN.model_copy(update={"code": code})
    answered_by = _public_model(call.answered_by, call.model)
    return call.model_copy(update={"error": error, "answered_by": answered_by})


def _public_model(reported: str | None, asked: str) -> str | None:
    """llama.cpp and vLLM report a model by where the operator keeps it. Its last part will do."""
    if reported is None or reported == asked or not _PATH_OR_ADDRESS.search(reported):
        return reported
    return PureWindowsPath(reported).name  # It splits at either kind of slash.
