"""Gathers a finished run into an audit bundle."""

from collections.abc import Mapping

from roundtable.calls import Exchange
from roundtable.provenance.replaying import REPLAYS
from roundtable.provenance.signing import Json, Signer, digest
from roundtable.shares.snapshot import public_call, public_run
from roundtable.storage.traces import RemovedTrace
from roundtable_schemas.audits import VERSION_WITH_A_CHANGE, AuditedCall, Bundle, SentMessage
from roundtable_schemas.changes import Change
from roundtable_schemas.runs import CallRecord, Run


def signed_bundle(
    run: Run,
    exchanges: Mapping[int, Exchange | RemovedTrace],
    signer: Signer,
    *,
    prompts: bool,
    include_files: bool = False,
) -> Json:
    # Reasoning and providers' errors repeat what is in the prompts, so they go only with them.
    shown = run if prompts else public_run(run, include_files=include_files)
    if run.change:
        shown = shown.model_copy(update={"change": _audited_change(run, prompts=prompts)})
    calls = [
        _audited(call if prompts else public_call(call), exchanges.get(number), prompts=prompts)
        for number, call in enumerate(run.calls)
    ]
    rules = run.brief.rules if run.brief else 0
    bundle = Bundle(
        **{name: value for name, value in shown if name in Bundle.model_fields and name != "calls"},
        version=VERSION_WITH_A_CHANGE if run.change else 1,
        run_id=run.id,
        rules=rules,
        calls=calls,
        verdicts=[],
        signer=signer.key,
    )
    if rules:
        replayed = REPLAYS[rules](bundle.model_copy(update={"sources": run.sources}))
        withheld = {each.id for s in bundle.sources if s.withheld for each in s.passages}
        found = replayed.found_in_sources
        bundle.verdicts = replayed.verdicts
        bundle.withheld_figures = {id_: found[id_] for id_ in found if id_ in withheld}
    return signer.sign(bundle)


def sent_messages(exchange: Exchange) -> list[SentMessage]:
    return [
        SentMessage(role=each.role, content=each.content, **each.fields)
        for each in exchange.messages
    ]


def prompt_hash(messages: list[SentMessage]) -> str:
    return digest([message.model_dump() for message in messages])


def _audited_change(run: Run, *, prompts: bool) -> Change:
    """The patch is what the bundle is about, so no option leaves out the diffs or the logs."""
    public = public_run(run, include_files=True).change
    assert public and run.change
    # Other runs' IDs are in no bundle, and the server's folders only in one with prompts.
    return run.change.model_copy(update={"locks": public.locks}) if prompts else public


def _audited(
    call: CallRecord, exchange: Exchange | RemovedTrace | None, *, prompts: bool
) -> AuditedCall:
    messages = sent_messages(exchange) if isinstance(exchange, Exchange) else None
    return AuditedCall(
        **call.model_dump(
            include={"purpose", "task", "turn_id", "model", "provider", "answered_by"}
        ),
        error=call.error.code if call.error else None,
        prompt_sha256=prompt_hash(messages) if messages else None,
        messages=messages if prompts else None,
        output=exchange.text if exchange and call.turn_id is None else None,
        cut_off=exchange is not None and exchange.finish_reason == "length",
    )
