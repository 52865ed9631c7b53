"""Works out which address a request really came from."""

import logging
import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

logger = logging.getLogger(__name__)

MAX_HOPS = 20

_WITH_PORT = re.compile(r"\[(?P<six>.*)\](?::\d+)?|(?P<four>[\d.]+):\d+")


class Addresses:
    def __init__(self, trusted_proxies: Sequence[IPv4Network | IPv6Network]) -> None:
        self._trusted = trusted_proxies
        self._warned = False

    def client(self, peer: str, forwarded_for: Sequence[str]) -> str:
        """The client's IPv4 address, or its /64, since one subscriber holds a whole /64."""
        address = _parsed(peer)
        if address is None:
            return "unknown"
        if forwarded_for and not self._is_trusted(address) and not self._warned:
            self._warned = True
            logger.warning(
                "X-Forwarded-For came from a peer that is not in ROUNDTABLE_TRUSTED_PROXIES, and "
                "is ignored. If that peer is your proxy, all guests now share one allowance."
            )
        # From the right: each trusted hop vouches for the one before it, and the client may have
        # written anything further left.
        for hop in reversed(",".join(forwarded_for).split(",")[-MAX_HOPS:]):
            if not self._is_trusted(address) or (earlier := _parsed(hop)) is None:
                break
            address = earlier
        if isinstance(address, IPv6Address):
            return str(IPv6Network((int(address), 64), strict=False))
        return str(address)

    def _is_trusted(self, address: IPv4Address | IPv6Address) -> bool:
        return any(address in network for network in self._trusted)


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    if with_port := _WITH_PORT.fullmatch(text):
        text = with_port["six"] or with_port["four"] or ""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address
