"""This computer's addresses on the room's network, read from its interfaces."""

import io
import re
from ipaddress import IPv4Address

import ifaddr
import segno

# Containers, virtual machines and VPNs have addresses that no phone in the room can reach.
VIRTUAL = re.compile(
    r"^(br-|veth|virbr|lxc|lxd|u?tun|tap|wg|zt)|docker|vbox|virtualbox|vmnet|vmware|hyper-v|vpn"
    r"|tailscale|wireguard|zerotier",
    re.IGNORECASE,
)


def room_addresses() -> list[str]:
    """The likeliest first."""
    ranks = {}
    for adapter in ifaddr.get_adapters():
        for found in adapter.ips:
            if isinstance(found.ip, str) and not (ip := IPv4Address(found.ip)).is_loopback:
                ranks[found.ip] = (
                    ip.is_link_local,
                    bool(VIRTUAL.search(adapter.nice_name)),
                    not ip.is_private,
                    not found.ip.startswith("192.168."),
                )
    return sorted(ranks, key=ranks.__getitem__)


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
