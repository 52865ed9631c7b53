"""The local models on disk, and how a name in the settings becomes a GGUF file there."""

import json
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import AsyncFileLock

from roundtable.errors import SetupError
from roundtable.gateway.local.process import run_python
from roundtable_schemas.models import Download

if TYPE_CHECKING:
    from roundtable.gateway.local.hub import Hub, HubFile

_HUB_NAME = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?::(?P<variant>\w[\w.+-]*))?", re.ASCII)
_SHARD = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)")
_QUANTISATIONS = ("q4_k_m", "q8_0", "")
_CONVERTIBLE = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
_SMOLLM_VOCABULARY = 49_152
_CONVERTED = "model-q8_0.gguf"
_READY = "ready"
"""Holds the GGUF file's name, and is written last."""


@dataclass(frozen=True)
class LocalModel:
    """A GGUF file, or `owner/repo` on the hub with an optional `:variant`."""

    name: str
    vendor: str
    location: Path
    """The file itself, or the folder that a hub model is kept in."""
    repo: str | None = None
    variant: str | None = None

    @classmethod
    def named(cls, setting: str, models_dir: Path) -> "LocalModel":
        path = Path(os.path.expanduser(setting))  # noqa: PTH111 (raises on an unknown ~user)
        if path.is_file():
            return cls(path.stem, "Local", path.resolve())
        match = _HUB_NAME.fullmatch(setting)
        if match is None or match["repo"].lower().endswith(".gguf"):
            raise SetupError(f"{setting} is neither a GGUF file nor a hub model (owner/repo).")
        owner, repo = match["repo"].split("/")
        folder = models_dir / "--".join(filter(None, [owner, repo, match["variant"]]))
        name = re.sub(r"(?i)-gguf$", "", repo)
        return cls(name, owner, folder, match["repo"], match["variant"])

    def gguf(self) -> Path | None:
        """The file to serve, if it is on disk. Finding it needs no network."""
        if self.repo is None:
            return self.location
        ready = self.location / _READY
        file = self.location / ready.read_text("utf-8") if ready.exists() else None
        return file if file and file.is_file() else None


def weights_size(gguf: Path) -> int:
    """In bytes, over all the shards of a split model."""
    whole = _SHARD.sub("", gguf.name)
    shards = (file for file in gguf.parent.iterdir() if _SHARD.sub("", file.name) == whole)
    return sum(file.stat().st_size for file in shards)


async def files_to_fetch(hub: "Hub", model: LocalModel) -> list["HubFile"]:
    if model.repo is None or model.gguf():
        return []
    files = await hub.files(model.repo)
    ggufs = [
        file
        for file in sorted(files, key=lambda file: file.path)
        if file.name.lower().endswith(".gguf") and "mmproj" not in file.name.lower()
    ]
    for variant in [model.variant.lower()] if model.variant else _QUANTISATIONS:
        if chosen := next((file for file in ggufs if variant in file.name.lower()), None):
            whole = _SHARD.sub("", chosen.path)
            return [file for file in ggufs if _SHARD.sub("", file.path) == whole]
    if ggufs:
        names = ", ".join(file.name for file in ggufs[:10])
        raise SetupError(f"{model.repo} has no {model.variant} file. It has {names}.")
    by_path = {file.path: file for file in files}
    if not by_path.keys() >= set(_CONVERTIBLE):
        raise _not_convertible(model)
    return [by_path[name] for name in _CONVERTIBLE]


async def fetch(hub: "Hub", model: LocalModel, files: list["HubFile"], progress: Download) -> Path:
    """Download what is missing, convert it if need be, and return the file to serve."""
    if gguf := model.gguf():
        return gguf
    folder = model.location
    folder.mkdir(parents=True, exist_ok=True)
    # `serve` and `ask` may both be starting for the first time.
    async with AsyncFileLock(folder / "lock", run_in_executor=False):
        if gguf := model.gguf():
            return gguf
        convert = files[0].name == "config.json"
        _require_space(folder, int(progress.total_bytes * (1.6 if convert else 1)))
        progress.stage = "downloading"
        for index, file in enumerate(files):
            before = sum(earlier.size for earlier in files[:index])

            def report(done: int, before: int = before) -> None:
                progress.done_bytes = before + done

            await hub.download(file, folder, report)
            if file.name == "config.json":
                _require_smollm(model)
        gguf = folder / (_CONVERTED if convert else files[0].name)
        if convert:
            progress.stage = "converting"
            if why := await run_python("-m", "roundtable.gateway.local.convert", folder, gguf):
                raise SetupError(f"{model.repo} could not be converted to GGUF: {why}")
        (folder / _READY).write_text(gguf.name, "utf-8")
        if convert:
            (folder / "model.safetensors").unlink()
        return gguf


def _require_space(folder: Path, size: int) -> None:
    needed = size - sum(file.stat().st_size for file in folder.iterdir())
    if needed > (free := shutil.disk_usage(folder).free):
        raise SetupError(
            f"{folder.name} needs {needed / 1e9:.1f} GB more, and the disk has {free / 1e9:.1f} GB."
            " Free some, or set ROUNDTABLE_MODELS_DIR."
        )


def _require_smollm(model: LocalModel) -> None:
    """Checked before the weights are fetched, which may be gigabytes."""
    try:
        config = json.loads((model.location / "config.json").read_text("utf-8"))
        fits = (config["model_type"], config["vocab_size"]) == ("llama", _SMOLLM_VOCABULARY)
    except (ValueError, KeyError, TypeError):
        fits = False
    if not fits:
        raise _not_convertible(model)


def _not_convertible(model: LocalModel) -> SetupError:
    return SetupError(
        f"{model.repo} has no GGUF file, and only SmolLM2 models can be converted here. "
        "Name a GGUF edition of it; most have one, in a repository that ends in -GGUF."
    )
