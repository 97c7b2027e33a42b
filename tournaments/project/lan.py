"""This computer's addresses on the room's network, read from its interfaces."""

import io
import re
from dataclasses import dataclass
from ipaddress import IPv4Address

import ifaddr
import segno

# Containers, virtual machines and VPNs have addresses that no phone in the room can reach.
VIRTUAL = re.compile(
    r"^(br-|veth|virbr|lxc|lxd|u?tun|tap|wg|zt)|docker|vbox|virtualbox|vmnet|vmware|hyper-v|vpn"
    r"|tailscale|wireguard|zerotier",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Network:
    address: str
    adapter: str

    @property
    def is_doubtful(self) -> bool:
        return IPv4Address(self.address).is_link_local or bool(VIRTUAL.search(self.adapter))


def networks() -> list[Network]:
    """This computer's networks, with the one most likely to be the room's first."""
    found = {
        one.ip: Network(one.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        if isinstance(one.ip, str) and not IPv4Address(one.ip).is_loopback
    }

    def rank(network: Network) -> tuple[bool, ...]:
        ip = IPv4Address(network.address)
        is_homely = network.address.startswith("192.168.")
        return ip.is_link_local, network.is_doubtful, not ip.is_private, not is_homely

    return sorted(found.values(), key=rank)


def room_addresses() -> list[str]:
    return [network.address for network in networks()]


def terminal_qr(url: str, encoding: str) -> str:
    code = segno.make_qr(url)
    drawn = io.StringIO()
    code.terminal(drawn, compact=True, border=2)
    try:
        drawn.getvalue().encode(encoding)
    except UnicodeEncodeError:
        rows = code.matrix_iter(border=2)
        return "".join("".join("  " if dark else "##" for dark in row) + "\n" for row in rows)
    return drawn.getvalue()
