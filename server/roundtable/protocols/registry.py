from roundtable.protocols.debate import Debate
from roundtable.protocols.steps import Protocol

PROTOCOLS: dict[str, Protocol] = {"debate": Debate()}
"""By the name that a run has in `protocol`."""
