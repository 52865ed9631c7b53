"""Serves one GGUF file on a loopback port until standard input closes.

Run as a module. A process of its own keeps a crash in native code from taking RoundTable down,
and the pipe ends it even when its parent is killed.
"""

import json
import os
import signal
import sys

import xllamacpp

_ERRORS_ONLY = 1


def main() -> None:
    # Ctrl-C reaches the whole process group, and the parent has to stop its runs first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Options come through the pipe because every user of the machine can read a command line.
    options = json.loads(sys.stdin.readline())
    params = xllamacpp.CommonParams()
    params.model.path = options["path"]
    params.model_alias = {options["alias"]}
    params.n_ctx = options["context"]
    params.n_parallel = options["slots"]
    params.kv_unified = True
    params.cache_ram_mib = 512
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = options["threads"]
    params.cpuparams.poll = params.cpuparams_batch.poll = 0
    params.hostnames, params.port = ["127.0.0.1"], 0
    # By default any web page that the user visits could call it.
    params.api_keys = [options["key"]]
    params.cors_origins = "http://roundtable.invalid"
    params.ui = params.endpoint_slots = False
    params.verbosity = _ERRORS_ONLY
    server = xllamacpp.Server(params)
    print(f"listening {server.listening_address}", flush=True)
    sys.stdin.read()
    # An orderly exit would wait for any generation under way.
    os._exit(0)


if __name__ == "__main__":
    main()
