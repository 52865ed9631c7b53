"""Which local models to serve on this machine."""

import os
from importlib.util import find_spec
from pathlib import Path

from roundtable.gateway.local.library import LocalModel
from roundtable.gateway.local.process import run_python
from roundtable.settings import Settings
from roundtable_schemas.turns import Failure

# Each council mixes two families, all under Apache-2.0. The first model is also the organizer.
FOR_MANY_CORES = ("ggml-org/Qwen3-1.7B-GGUF:Q4_K_M", "ggml-org/SmolLM3-3B-GGUF:Q4_K_M")
FOR_FEW_CORES = ("Qwen/Qwen3-0.6B-GGUF:Q8_0", "HuggingFaceTB/SmolLM2-360M-Instruct-GGUF:Q8_0")
FALLBACK = ("HuggingFaceTB/SmolLM2-360M-Instruct", "HuggingFaceTB/SmolLM2-135M-Instruct")
MANY_CORES = 8

RUNTIME_MISSING = Failure(
    code="NO_PROVIDER",
    message="No provider is set up, and the local model runtime is not installed.",
    remedy=(
        "Connect one in the page, as an operator, or set MESH_API_KEY, OPENROUTER_API_KEY, "
        "OPENAI_API_KEY or ROUNDTABLE_GATEWAY_URL. Or, to use no key, install again with the "
        '`local` extra: `pip install ".[local]"` in a clone.'
    ),
)


def runtime_is_installed() -> bool:
    return all(map(find_spec, ("xllamacpp", "gguf", "numpy")))


async def runtime_problem() -> Failure | None:
    """Why no local model can run here. Asked before gigabytes are downloaded for nothing."""
    if not runtime_is_installed():
        return RUNTIME_MISSING
    if why := await run_python("-c", "import xllamacpp"):
        return Failure(
            code="LOCAL_RUNTIME_BROKEN",
            message=f"The local model runtime does not start on this machine: {why}",
            remedy="Install the system library that it names (libgomp.so.1 is in Debian's "
            "libgomp1), or set a provider's key.",
        )
    return None


def models_dir(settings: Settings) -> Path:
    return settings.models_dir or settings.data_dir / "models"


def candidates(settings: Settings) -> list[list[LocalModel]]:
    """Sets of models to try, best first. One that is on disk comes before any download."""
    default = FOR_MANY_CORES if _cores() >= MANY_CORES else FOR_FEW_CORES
    names = [settings.local_models] if settings.local_models else [default, FALLBACK]
    sets = [
        [LocalModel.named(name, models_dir(settings)) for name in dict.fromkeys(each)]
        for each in names
    ]
    return sorted(sets, key=lambda models: not all(model.gguf() for model in models))


def are_on_disk(settings: Settings) -> bool:
    return all(model.gguf() for model in candidates(settings)[0])


def threads(settings: Settings) -> int:
    # Past a few cores, half are hyper-threads or efficiency cores, which slow the others down.
    cores = _cores()
    return settings.local_threads or min(cores, max(4, cores // 2), 16)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
