"""Who may see a run's calls and bundle: whoever may see the run."""

import asyncio
import json
from dataclasses import dataclass

from roundtable.accounts.caller import Caller
from roundtable.audits.bundling import prompt_hash, sent_messages, signed_bundle
from roundtable.chats.service import Chats
from roundtable.errors import Conflict, NotFound, TraceNotKept
from roundtable.provenance.signing import Signer
from roundtable.quota.rates import BUNDLES, Rates
from roundtable.runs.service import Runs
from roundtable.storage.traces import RemovedTrace
from roundtable.worker.live import LiveRuns
from roundtable_schemas.audits import Trace
from roundtable_schemas.runs import ACTIVE_STATUSES


@dataclass
class Audits:
    _chats: Chats
    _runs: Runs
    _live: LiveRuns
    _rates: Rates
    signer: Signer

    async def trace(self, caller: Caller, run_id: str, number: int) -> Trace:
        run = await self._runs.get(caller, run_id)
        if not 0 <= number < len(run.calls):
            raise NotFound("call")
        await self._live.flush(run_id)
        owned = await self._chats.find_by_run(caller, run_id)
        exchange = (await owned.stores.traces.with_removed(run.chat_id, run_id, number)).get(number)
        if isinstance(exchange, RemovedTrace):
            message = (
                "This server's retention policy has removed the prompt and the raw reply of this "
                "call. The run's turns and result are kept."
            )
            raise TraceNotKept(message, code="TRACE_REMOVED")
        if exchange is None:
            raise TraceNotKept("This run is from before prompts were kept.")
        messages = sent_messages(exchange)
        return Trace(
            call=run.calls[number],
            messages=messages,
            prompt_sha256=prompt_hash(messages),
            reply=exchange.reply,
            reasoning=exchange.reasoning,
            tool_calls=exchange.tool_calls,
            finish_reason=exchange.finish_reason,
            raw_output=exchange.raw_output,
        )

    async def bundle(
        self, caller: Caller, run_id: str, *, prompts: bool, include_files: bool
    ) -> str:
        """As indented JSON, for people to read."""
        run = await self._runs.get(caller, run_id)
        if run.status in ACTIVE_STATUSES:
            message = "A run has a bundle once it has ended. Wait for it, or stop it."
            raise Conflict(message, code="RUN_NOT_FINISHED")
        self._rates.count(BUNDLES, caller.spender)
        owned = await self._chats.find_by_run(caller, run_id)
        exchanges = await owned.stores.traces.with_removed(run.chat_id, run_id)

        def write() -> str:
            document = signed_bundle(
                run, exchanges, self.signer, prompts=prompts, include_files=include_files
            )
            return json.dumps(document, indent=2, ensure_ascii=False) + "\n"

        return await asyncio.to_thread(write)
