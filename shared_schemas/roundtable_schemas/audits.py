"""What a sceptic gets: the exact calls of a run, and the signed record of it."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict

from roundtable_schemas.asides import Judgement, Quote
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.base import Contract
from roundtable_schemas.briefs import Brief, Verdict
from roundtable_schemas.changes import Change
from roundtable_schemas.decisions import Decision
from roundtable_schemas.presets import Template
from roundtable_schemas.projects import Snapshot
from roundtable_schemas.runs import CallRecord, Mode, Notice, RunStatus, Seat, Steering
from roundtable_schemas.sources import CitedSource
from roundtable_schemas.turns import Turn

VERSION_WITH_A_CHANGE = 2
"""A verifier that knows only version 1 would pass such a bundle without checking its change."""


class SentMessage(Contract):
    """Where they were sent, it also has tool calls, a tool call's ID, and hashes of `images`."""

    model_config = ConfigDict(extra="allow")

    role: str
    content: str


class Trace(Contract):
    """One call, exactly as it was sent and answered."""

    call: CallRecord
    messages: list[SentMessage]
    prompt_sha256: str
    """Of `messages`, as canonical JSON (RFC 8785)."""
    reply: str
    """As it arrived, with any JSON or `<think>` block still in it."""
    reasoning: str
    """What the provider sent apart from the reply."""
    tool_calls: str = ""
    """The calls that the reply made, as JSON. Empty if it made none."""
    raw_output: str = ""
    """All that a coding agent's program wrote, or its beginning and end."""
    finish_reason: str | None


class AuditedCall(Contract):
    purpose: str
    task: str = ""
    turn_id: str | None
    model: str
    provider: str
    answered_by: str | None
    error: str | None
    """The failure's code."""
    prompt_sha256: str | None
    """Null in a run from before prompts were kept, or whose traces retention has removed."""
    messages: list[SentMessage] | None
    """Null unless prompts were asked for."""
    output: str | None
    """What the organizer or the checker wrote. A seat's words are in its turn."""
    cut_off: bool


class AuditKey(Contract):
    algorithm: Literal["Ed25519"] = "Ed25519"
    public_key: str
    """32 bytes, in hex."""
    fingerprint: str
    """The SHA-256 of those bytes, in hex."""


class Bundle(Contract):
    """A run's signed record. docs/audit.md describes the format."""

    format: Literal["roundtable-audit"] = "roundtable-audit"
    version: int = 1
    rules: int
    """The version of the rules that made the brief. 0 when there is nothing to run again."""
    run_id: str
    mode: Mode
    protocol: str = "debate"
    leads: list[str] = []
    status: RunStatus
    created_at: datetime
    finished_at: datetime | None
    question: str
    rounds: int
    web_search: bool = False
    attachments: list[Attachment] = []
    project: Snapshot | None = None
    change: Change | None = None
    """With every diff and log, whatever else was asked for."""
    template: Template | None = None
    prior_art: list[Decision] = []
    """Empty unless prompts were asked for."""
    steering: list[Steering] = []
    judgements: list[Judgement] = []
    seats: list[Seat]
    organizer: str | None
    checker: str | None
    turns: list[Turn]
    sources: list[CitedSource] = []
    withheld_figures: dict[str, list[str]] = {}
    """By passage whose text is withheld: the figures of the organizer's that were found in it."""
    calls: list[AuditedCall]
    verdicts: list[Verdict]
    brief: Brief | None
    conclusion: str | None
    result_turn: str | None = None
    open_objections: list[Quote] = []
    notices: list[Notice]
    digests: dict[str, str] = {}
    """The SHA-256 of each part above, which tells a verifier which one has changed."""
    signer: AuditKey
    signature: str = ""
    """In hex, over the canonical JSON of everything else."""
