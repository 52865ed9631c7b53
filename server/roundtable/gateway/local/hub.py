"""Lists and downloads a model hub's files. A download resumes where it broke off."""

import asyncio
import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import httpx

from roundtable.errors import SetupError
from roundtable.loose_json import dig
from roundtable.settings import Settings

ATTEMPTS_WITHOUT_PROGRESS = 3
RETRY_SECONDS = 1.0

_PLAIN_NAME = re.compile(r"\w[\w.+-]*")
_SHA256 = re.compile(r"[0-9a-f]{64}")


@dataclass(frozen=True)
class HubFile:
    repo: str
    path: str
    size: int
    sha256: str | None

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


class Hub:
    """Used in place of huggingface_hub, which neither resumes after a restart nor checks hashes."""

    def __init__(self, settings: Settings) -> None:
        token = settings.hf_token
        self._client = httpx.AsyncClient(
            base_url=settings.hf_endpoint,
            # Byte ranges count the file's own bytes, so it must not come compressed.
            headers={"Accept-Encoding": "identity"}
            | ({"Authorization": f"Bearer {token.get_secret_value()}"} if token else {}),
            timeout=httpx.Timeout(settings.hf_timeout, connect=10),
            follow_redirects=True,
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def files(self, repo: str) -> list[HubFile]:
        try:
            response = await self._client.get(
                f"/api/models/{repo}/tree/main", params={"recursive": "true"}
            )
            response.raise_for_status()
            files = [
                HubFile(repo, row["path"], int(row["size"]), _checksum(row))
                for row in response.json()
                if row["type"] == "file"
            ]
            return [file for file in files if _PLAIN_NAME.fullmatch(file.name)]
        except httpx.HTTPError as error:
            raise _unavailable(repo, error) from None
        except (ValueError, KeyError, TypeError):
            raise SetupError(f"The hub's list of the files of {repo} cannot be read.") from None

    async def download(self, file: HubFile, folder: Path, report: Callable[[int], None]) -> None:
        """Leave the whole, checked file in `folder`. `report` gets the bytes so far."""
        target = folder / file.name
        # The name holds the checksum, so that a file that changed on the hub starts from zero.
        partial = folder / f"{file.name}.{(file.sha256 or str(file.size))[:16]}.part"
        failures = 0
        while not target.exists():
            before = _size(partial)
            report(before)
            try:
                if before < file.size:
                    await self._fetch(file, partial, before, report)
            except httpx.HTTPError as error:
                failures = 1 if _size(partial) > before else failures + 1
                refused = (
                    isinstance(error, httpx.HTTPStatusError) and error.response.is_client_error
                )
                if refused or failures == ATTEMPTS_WITHOUT_PROGRESS:
                    raise _unavailable(file.repo, error) from None
                await asyncio.sleep(RETRY_SECONDS * failures)
            else:
                await asyncio.to_thread(_accept, file, partial, target)
        report(file.size)

    async def _fetch(
        self, file: HubFile, partial: Path, have: int, report: Callable[[int], None]
    ) -> None:
        url = f"/{file.repo}/resolve/main/{quote(file.path)}"
        headers = {"Range": f"bytes={have}-"} if have else {}
        async with self._client.stream("GET", url, headers=headers) as response:
            response.raise_for_status()
            resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
            with partial.open("ab" if resumed else "wb") as out:
                async for chunk in response.aiter_bytes():
                    out.write(chunk)
                    report(min(out.tell(), file.size))
                    if out.tell() > file.size:
                        break


def _checksum(row: object) -> str | None:
    oid = dig(row, "lfs.oid")
    return oid if isinstance(oid, str) and _SHA256.fullmatch(oid) else None


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _accept(file: HubFile, partial: Path, target: Path) -> None:
    with partial.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    if _size(partial) != file.size or file.sha256 not in (None, digest):
        partial.unlink()
        raise SetupError(f"{file.name} of {file.repo} arrived damaged, and was deleted.")
    partial.replace(target)


def _unavailable(repo: str, error: httpx.HTTPError) -> SetupError:
    if isinstance(error, httpx.HTTPStatusError):
        status = error.response.status_code
        hint = " It may not exist, or may need HF_TOKEN." if status in (401, 403, 404) else ""
        return SetupError(f"The model hub answered {status} for {repo}.{hint}")
    return SetupError(f"The model hub could not be reached for {repo}.")
