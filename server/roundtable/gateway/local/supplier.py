"""The local runtime as a supplier: fetch the models, serve them, keep them up."""

import asyncio
import logging
import time
from contextlib import AsyncExitStack, aclosing
from pathlib import Path

from roundtable.calls import CallFailed
from roundtable.config import Entry
from roundtable.errors import SetupError
from roundtable.gateway.completion import ChatCompletions
from roundtable.gateway.connection import Connection
from roundtable.gateway.endpoint import Endpoint, TimeLimits
from roundtable.gateway.local import choice, library
from roundtable.gateway.local.library import LocalModel
from roundtable.gateway.local.process import ModelServer, serve_model
from roundtable.gateway.local.turnstile import Turnstile
from roundtable.gateway.offer import Offer, Supplier
from roundtable.settings import Settings
from roundtable_schemas import limits
from roundtable_schemas.models import Download
from roundtable_schemas.turns import Failure

logger = logging.getLogger(__name__)

SMALL_BELOW_BYTES = 3_000_000_000
TRY_AGAIN_SECONDS = 30
CPU_PATIENCE = 3
"""A CPU takes minutes to read a long prompt, and the batch's other calls stall meanwhile."""


class LocalSupplier(Supplier):
    def __init__(self, settings: Settings, time_limits: TimeLimits) -> None:
        super().__init__()
        self._settings = settings
        silence = time_limits.first_byte * CPU_PATIENCE
        self._limits = TimeLimits(silence, silence, time_limits.total * CPU_PATIENCE)
        self._turnstile = Turnstile()
        self._task: asyncio.Task[None] | None = None
        self._due = 0.0
        self.may_download = bool(settings.local_models)
        """Unless they were named, they wait to be wanted: the operator may prefer a provider."""
        self.awaits_download = False

    async def refresh(self) -> None:
        if self._task and not (self._task.done() and time.monotonic() >= self._due):
            return
        if not choice.runtime_is_installed():
            self.problems = [choice.RUNTIME_MISSING]
            return
        self.preparing, self.problems = True, []
        self.awaits_download = not (self.may_download or choice.are_on_disk(self._settings))
        if not self.awaits_download:
            self._task = asyncio.create_task(self._serve_best())

    async def aclose(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _serve_best(self) -> None:
        try:
            if problem := await choice.runtime_problem():
                return self._rest_after(problem)
            *preferred, last = choice.candidates(self._settings)
            for models in preferred:
                try:
                    return await self._serve(models)
                except SetupError as error:
                    logger.info("%s Trying other models.", error)
            await self._serve(last)
        except (SetupError, OSError, CallFailed) as error:
            remedy = (
                "Check the network and try again: downloads resume. Or name other models in "
                "ROUNDTABLE_LOCAL_MODELS, or set a provider's key."
            )
            self._rest_after(Failure(code="LOCAL_MODELS_FAILED", message=str(error), remedy=remedy))
        finally:
            self.offers, self.downloads, self.preparing = [], [], False

    def _rest_after(self, problem: Failure) -> None:
        self.problems = [problem]
        self._due = time.monotonic() + TRY_AGAIN_SECONDS

    async def _serve(self, models: list[LocalModel]) -> None:
        """Returns when a model server has died; the next `refresh` starts them all again."""
        ggufs = await self._fetch(models)
        folder = choice.models_dir(self._settings)
        folder.mkdir(parents=True, exist_ok=True)
        context, threads = self._settings.local_context, choice.threads(self._settings)
        async with AsyncExitStack() as stack:
            offers: list[Offer] = []
            servers: list[ModelServer] = []
            for model, gguf, progress in zip(models, ggufs, self.downloads, strict=True):
                progress.stage = "loading"
                taken = any(offer.entry.id == f"local/{model.name}" for offer in offers)
                name = f"{model.name}-{model.variant or len(offers) + 1}" if taken else model.name
                log = folder / f"{name}.log"
                server = await stack.enter_async_context(
                    serve_model(gguf, f"local/{name}", context=context, threads=threads, log=log)
                )
                connection = await stack.enter_async_context(aclosing(Connection(server.provider)))
                offers.append(await self._offer(model, name, gguf, connection))
                servers.append(server)
                progress.stage = "ready"
            self.offers, self.preparing = offers, False

            exits = [asyncio.create_task(server.process.wait()) for server in servers]
            await asyncio.wait(exits, return_when=asyncio.FIRST_COMPLETED)
            logger.warning(
                "A local model's process has ended. It starts again on the next request."
            )
            self.offers, self.preparing = [], True

    async def _fetch(self, models: list[LocalModel]) -> list[Path]:
        # Not at the top: its HTTP client is slow to load, and most servers download nothing.
        from roundtable.gateway.local.hub import Hub

        self.downloads = []
        async with aclosing(Hub(self._settings)) as hub:
            # Everything is listed first, so that the user hears the whole size before it starts.
            wanted = [await library.files_to_fetch(hub, model) for model in models]
            for model, files in zip(models, wanted, strict=True):
                on_disk = gguf.stat().st_size if (gguf := model.gguf()) else 0
                size = on_disk or sum(file.size for file in files)
                self.downloads.append(
                    Download(name=model.name, done_bytes=on_disk, total_bytes=size)
                )
            return [
                await library.fetch(hub, model, files, progress)
                for model, files, progress in zip(models, wanted, self.downloads, strict=True)
            ]

    async def _offer(
        self, model: LocalModel, name: str, gguf: Path, connection: Connection
    ) -> Offer:
        listed = await connection.list_models()
        window = (listed[0].context_length if listed else None) or self._settings.local_context
        entry = Entry(
            id=f"local/{name}",
            name=name,
            vendor=model.vendor,
            context_length=window,
            prompt_usd_per_1m=0,
            completion_usd_per_1m=0,
            small=library.weights_size(gguf) < SMALL_BELOW_BYTES,
        )
        endpoint = Endpoint(
            entry,
            connection,
            self._limits,
            admit=lambda tokens: self._turnstile.admit(
                name, max(1 / limits.MAX_SEATS, tokens / window)
            ),
        )
        return ChatCompletions(endpoint).offer()
