"""The exit codes. Scripts rely on them."""

OK = 0
FAILED = 1
BAD_INPUT = 2
SERVER_AWAY = 3
FINDINGS = 4
INTERRUPTED = 130
TERMINATED = 143
