"""The exit codes. Scripts rely on them."""

OK = 0
FAILED = 1
BAD_INPUT = 2
SERVER_AWAY = 3
FINDINGS = 4
"""Also of a change that the checks or the reviews have turned down."""
WAITING = 5
DECLINED = 6
INTERRUPTED = 130
TERMINATED = 143
