"""What Prometheus is told. No label holds anything that a user chose or wrote."""

from collections.abc import Callable, Sequence

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from roundtable_schemas.runs import ACTIVE_STATUSES, CallRecord, Run

_SLOW_BUCKETS = (0.25, 0.5, 1, 2, 5, 10, 20, 60, 180)


class Metrics:
    def __init__(self, running: Callable[[], float], queued: Callable[[], float]) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"roundtable_{name}", meaning, labels, registry=registry)

        Gauge("roundtable_runs_running", "Runs under way.", registry=registry).set_function(running)
        Gauge("roundtable_runs_queued", "Runs that wait.", registry=registry).set_function(queued)
        self.resumed = counter("runs_resumed", "Runs taken up after a crash or a handover.")
        self._runs = counter("runs", "Runs that ended.", "mode", "status")
        self._calls = counter("calls", "Calls to models.", "provider", "outcome")
        self._tokens = counter("tokens", "Tokens that providers reported.", "provider", "side")
        self._requests = counter("requests", "HTTP requests.", "method", "route", "status")
        self._request_seconds = Histogram(
            "roundtable_request_seconds", "Time to the headers.", ["route"], registry=registry
        )
        self._first_token_seconds = Histogram(
            "roundtable_first_token_seconds",
            "Time to a call's first token.",
            ["provider"],
            buckets=_SLOW_BUCKETS,
            registry=registry,
        )

    def count_request(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._request_seconds.labels(route).observe(seconds)

    def count_job(self, run: Run, calls: Sequence[CallRecord]) -> None:
        if run.status not in ACTIVE_STATUSES:
            self._runs.labels(run.mode, run.status).inc()
        for call in calls:
            self._calls.labels(call.provider, call.error.code if call.error else "OK").inc()
            self._tokens.labels(call.provider, "prompt").inc(call.prompt_tokens or 0)
            self._tokens.labels(call.provider, "completion").inc(call.completion_tokens or 0)
            if call.first_token_ms is not None:
                self._first_token_seconds.labels(call.provider).observe(call.first_token_ms / 1000)

    def exposition(self) -> bytes:
        return generate_latest(self._registry)
