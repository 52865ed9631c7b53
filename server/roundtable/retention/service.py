"""Carries out the operator's retention policy. Any number of processes may do so at once."""

import logging
from dataclasses import dataclass

from roundtable.retention.planning import cutoff, plan
from roundtable.retention.policy import Policy, Report
from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.holdings import holdings, may_lose_by_age
from roundtable.storage.past_usage import add_past_usage
from roundtable.storage.retention import RetentionStore

logger = logging.getLogger(__name__)


@dataclass
class Retention:
    _database: Database
    _policy: Policy

    async def enforce(self) -> None:
        """For servers and workers, which report to their log."""
        if not self._policy.is_set:
            return
        report = await self.prune(dry_run=False)
        if report.removals:
            logger.info(report.summary)
        if report.warning:
            logger.warning(report.warning)

    async def prune(self, *, dry_run: bool) -> Report:
        policy, at, store = self._policy, now(), RetentionStore(self._database)
        if not dry_run:
            # What a chat cost must be on record before the chat goes.
            await add_past_usage(self._database)
        cutoffs = cutoff(policy.keep_traces_days, at), cutoff(policy.keep_chats_days, at)
        # Only a size needs every chat to be measured.
        which = [] if policy.max_stored_mb else [may_lose_by_age(*cutoffs)]
        chats = await holdings(self._database, *which)
        report = await plan(policy, chats, at, store.freed_with_traces)
        if dry_run:
            return report

        by_id, done = {chat.chat_id: chat for chat in chats}, set()
        for what, remove in (("traces", store.remove_traces), ("chat", store.remove_chat)):
            for each in report.removals:
                if each.what == what and await remove(by_id[each.chat_id]):
                    done.add(each.chat_id)
        removals = [each for each in report.removals if each.chat_id in done]
        return report.model_copy(update={"dry_run": False, "removals": removals})
