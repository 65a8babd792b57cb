"""Keeps addresses that come from a feed away from this machine and its private networks."""

import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any

from newsvane.errors import NewsvaneError

Networks = Sequence[IPv4Network | IPv6Network]
_NAT64 = IPv6Network("64:ff9b::/96")
# Older Pythons call parts of this block global.
_PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")


def parse_networks(text: str) -> Networks:
    try:
        return [ip_network(part, strict=False) for part in text.replace(",", " ").split()]
    except ValueError as error:
        raise NewsvaneError(f"--allowed-networks takes networks such as 10.1.0.0/16: {error}") from None


def is_permitted(host: str, allowed: Networks = ()) -> bool:
    """Whether a numeric address is public or in an allowed network."""
    try:
        address = ip_address(host)
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        # These forms carry an IPv4 address, and that is where the packets end up.
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    if any(address in network for network in allowed):
        return True
    special = address.is_multicast or address.is_reserved or getattr(address, "is_site_local", False)
    return address.is_global and not special and address not in _PROTOCOL_ASSIGNMENTS


def guarded_sockets(allowed: Networks) -> Callable[[Any], socket.socket]:
    """A socket factory. It sees the very address that is connected to next, so DNS cannot get round it."""

    def create(address_info: Any) -> socket.socket:
        family, kind, protocol, _, (host, *_) = address_info
        if not is_permitted(host, allowed):
            raise PermissionError(0, f"{host} is a private address; see --allowed-networks")
        return socket.socket(family, kind, protocol)

    return create
