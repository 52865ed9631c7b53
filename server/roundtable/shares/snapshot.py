"""Builds what a share link shows. A field that is not named here never becomes public."""

from collections.abc import Iterator
from typing import Any

from roundtable.council.speaking import lost_seat
from roundtable.storage.columns import now
from roundtable_schemas.chats import Chat
from roundtable_schemas.runs import ACTIVE_STATUSES, Notice, Run, Usage
from roundtable_schemas.shares import SharedChat
from roundtable_schemas.turns import Failure


def _fields(names: str, **nested: Any) -> dict[str, Any]:
    return dict.fromkeys(names.split(), True) | nested


def _each(names: str, **nested: Any) -> dict[str, Any]:
    return {"__all__": _fields(names, **nested)}


# Reasoning is left out because models think aloud about the context note, and prior art because
# it comes from other chats.
_PUBLIC = _fields(
    "mode question rounds status created_at finished_at organizer checker"
    " conclusion conclusion_draft web_search pause",
    template=_fields("id name description roles rounds focus"),
    steering=_each("after_round to_result note author created_at"),
    attachments=_each("id name kind size_bytes sha256 tokens pages warnings"),
    seats=_each("label model", role=_fields("id name card")),
    turns=_each(
        "id round seat model provider answered_by status text cut_off peer_order unsourced_links",
        searches=_each("query status error", sources=_each("title url content")),
        passages=_each("id start end"),
        critique=_fields(
            "refrain position moved_by",
            points=_each("stance target text passage_id"),
            dropped=_each("text target reason"),
        ),
    ),
    brief=_fields(
        "rules",
        items=_each(
            "section text support support_reason low_overlap",
            citations=_each("turn_id passage_id cited_as quote reanchored"),
            voices=dict.fromkeys(
                ("alone", "after_debate", "challenged", "changed_mind"), _each("seat passage_ids")
            ),
        ),
        rejected=_each("text cites reason detail section"),
        omitted=_each("seat passage_id target quote"),
    ),
)

# Errors and other notices quote providers, whose words may hold a prompt or an account's details.
_PUBLIC_NOTICES = {
    "CHECK_INCOMPLETE",
    "DEBATE_UNFINISHED",
    "SEAT_DID_NOT_ANSWER",
    "ENDED_EARLY",
    "FILES_FOLDED",
    "HISTORY_TRIMMED",
    "IMAGES_NOT_SEEN",
    "MODEL_CANNOT_SEARCH",
    "NO_CLAIM_ACCEPTED",
    "SEARCH_FAILED",
    "SEARCH_UNAVAILABLE",
    "TURNS_SHORTENED",
    "RESULT_CUT_OFF",
}
_REWORDED_NOTICES = {
    "CHECK_FAILED": "The support check failed, so the claims are unchecked.",
    "ORGANIZER_FALLBACK": "The organizer failed, and a fallback wrote the result.",
    "PROMPT_TRIMMED": "A model was probably not shown its whole prompt.",
}
_FAILED_TURN = Failure(code="FAILED", message="This seat's call failed.", remedy="")
_FAILED_RUN = Failure(code="FAILED", message="This run ended without a result.", remedy="")


def snapshot(chat: Chat) -> SharedChat:
    ended = [run for run in chat.runs if run.status not in ACTIVE_STATUSES]
    runs = [public_run(run, number) for number, run in enumerate(ended, 1)]
    return SharedChat(title=chat.title, mode=chat.mode, shared_at=now(), runs=runs)


def public_run(run: Run, number: int = 1) -> Run:
    public = Run(
        **run.model_dump(include=_PUBLIC),
        id=f"run-{number}",
        chat_id="shared",
        error=_FAILED_RUN if run.error else None,
        notices=list(_notices(run)),
        usage=Usage(hits=run.usage.hits),
    )
    for turn in public.turns:
        turn.error = _FAILED_TURN if turn.status == "failed" else None
    for steering in public.steering:
        steering.author = "the owner"
    for place, attachment in enumerate(public.attachments, 1):
        attachment.id = f"file-{place}"
    return public


def _notices(run: Run) -> Iterator[Notice]:
    for turn in run.turns:
        if turn.status == "failed":
            yield Notice(code="SEAT_FAILED", message=lost_seat(turn))
    for notice in run.notices:
        if notice.code in _PUBLIC_NOTICES:
            yield notice
    for code, message in _REWORDED_NOTICES.items():
        if any(notice.code == code for notice in run.notices):
            yield Notice(code=code, message=message)
