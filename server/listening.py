"""Take a port on loopback, and serve on it."""

import errno
import socket

import uvicorn
from fastapi import FastAPI

from ..core.refusal import Refusal

LOOPBACK = "127.0.0.1"
SHUTDOWN_S = 3


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "is already in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise Refusal(f"Port {port} {cause}. Choose another with --port, or take any free one with --port 0.") from None


def serve_on(listener: socket.socket, app: FastAPI) -> None:
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=SHUTDOWN_S)
    uvicorn.Server(config).run([listener])
