from roundtable.protocols.asking import Asking
from roundtable.protocols.change import CHANGE, Changing
from roundtable.protocols.consult import Consult
from roundtable.protocols.debate import Debate
from roundtable.protocols.direct import Direct
from roundtable.protocols.resolve import Resolve
from roundtable.protocols.steps import Protocol

PROTOCOLS: dict[str, Protocol] = {
    "debate": Asking(Debate()),
    "consult": Asking(Consult()),
    "resolve": Asking(Resolve()),
    "direct": Asking(Direct()),
    CHANGE: Changing(),
}
"""By the name that a run has in `protocol`."""
