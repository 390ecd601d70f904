"""What is checked of every request before a route sees it."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..core.files import MAX_TEXT_BYTES
from ..vision.photos import MAX_PHOTO_BYTES
from .errors import problem

FORM_FIELD_BYTES = 100_000
"""Room for a form's other fields, beside its photo."""

_THIS_COMPUTER = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    """Keeps out other sites' pages, which a browser would let reach loopback, and caps a body as it streams in."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not _THIS_COMPUTER.fullmatch(host) or headers.get("origin") not in (None, f"http://{host}"):
            return await problem(403, "tapeless answers only its own page, on this computer.")(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        await self.app(scope, _capped(receive, headers), send_with_headers)


def _capped(receive: Receive, headers: Headers) -> Receive:
    is_form = headers.get("content-type", "").lower().startswith("multipart/form-data")
    most_bytes = MAX_PHOTO_BYTES + FORM_FIELD_BYTES if is_form else MAX_TEXT_BYTES
    declared_bytes = int(length) if (length := headers.get("content-length", "")).isdecimal() else 0
    received_bytes = 0

    async def receive_within_limit() -> Message:
        nonlocal received_bytes
        if declared_bytes <= most_bytes:
            message = await receive()
            received_bytes += len(message.get("body", b""))
            if received_bytes <= most_bytes:
                return message
        raise HTTPException(413, f"The upload is larger than the limit of {most_bytes // 1_000_000} MB.")

    return receive_within_limit
