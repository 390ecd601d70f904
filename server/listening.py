"""Take a port, and serve on it."""

import errno
import ipaddress
import re
import socket
import sys

import ifaddr
import uvicorn
from fastapi import FastAPI

from ..core.refusal import Refusal

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
SHUTDOWN_S = 3
SWITCH_S = 0.001
"""A request takes the interpreter back dozens of times, and each time waits this long for every busy thread."""
_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vmnet|vbox|virtual|vmware|hyper-v|u?tun|tap|tailscale|wg", re.IGNORECASE)


def listen(port: int, lan: bool = False) -> socket.socket:
    try:
        listener = socket.create_server((EVERY_ADDRESS if lan else LOOPBACK, port))
    except OSError as error:
        cause = "is already in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise Refusal(f"Port {port} {cause}. Choose another with --port, or take any free one with --port 0.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's body waits 40 ms for its head
    return listener


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses on its networks. The one that a phone is likeliest to reach comes first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for address in (ipaddress.ip_address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if not address.is_loopback:
                is_virtual = bool(_VIRTUAL.match(adapter.nice_name))
                ranked.append(((address.is_link_local, is_virtual, not address.is_private), str(address)))
    return [address for _, address in sorted(ranked, key=lambda pair: pair[0])]


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        super().__init__(
            uvicorn.Config(
                app, log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=SHUTDOWN_S
            )
        )
        self._app = app

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        sys.setswitchinterval(SWITCH_S)
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.club.streams.end()  # or each would be waited for
        await super().shutdown(sockets)
