"""An RTSP camera on loopback, which asks for a password and can be cut off. It sends JPEG over TCP, as in RFC 2435."""

import struct
import time
from contextlib import suppress
from http.client import parse_headers
from io import BytesIO
from itertools import count
from socketserver import StreamRequestHandler, ThreadingTCPServer

from PIL import Image

from support.streams import AUTHORIZATION, as_camera

DESCRIPTION = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=Table\r\nt=0 0\r\nm=video 0 RTP/AVP 26\r\na=control:video\r\n"
JPEG_PAYLOAD, CLOCK_HZ, PACKET_BYTES = 26, 90_000, 1400
SUBSAMPLED, OWN_TABLES = 1, 255


def _payloads(jpeg):
    """Of a baseline JPEG in 4:2:0 with the standard Huffman tables, as OpenCV writes them."""
    width, height = Image.open(BytesIO(jpeg)).size
    tables = b"".join(part[3:67] for part in jpeg.split(b"\xff\xdb")[1:3])
    scan = jpeg[jpeg.index(b"\xff\xda") + 14 :]
    for offset in range(0, len(scan), PACKET_BYTES):
        head = struct.pack(">I4B", offset, SUBSAMPLED, OWN_TABLES, width // 8, height // 8)
        yield head + (b"" if offset else struct.pack(">I", len(tables)) + tables) + scan[offset : offset + PACKET_BYTES]


class _Handler(StreamRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            while self.server.jpeg and (request := self.rfile.readline().split()):
                self._answer(request[0].decode(), parse_headers(self.rfile))

    def _answer(self, method, headers):
        is_known = headers["Authorization"] == AUTHORIZATION
        status, field, body = "200 OK", "Session: 1", ""
        if not is_known:
            status, field = "401 Unauthorized", 'WWW-Authenticate: Basic realm="camera"'
        elif method == "DESCRIBE":
            field, body = f"Content-Length: {len(DESCRIPTION)}", DESCRIPTION
        elif method == "SETUP" and "TCP" in headers["Transport"]:
            field += "\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1"
        elif method == "SETUP":
            status = "461 Unsupported Transport"
        self.wfile.write(f"RTSP/1.0 {status}\r\nCSeq: {headers['CSeq']}\r\n{field}\r\n\r\n{body}".encode())
        if is_known and method == "PLAY":
            self._play()

    def _play(self):
        numbers, frames = count(), count()
        while jpeg := self.server.jpeg:
            payloads, stamp = list(_payloads(jpeg)), next(frames) * CLOCK_HZ // self.server.fps
            for payload in payloads:
                kind = JPEG_PAYLOAD | 0x80 * (payload is payloads[-1])
                packet = struct.pack(">BBHII", 0x80, kind, next(numbers) % 2**16, stamp, 1) + payload
                self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)
            time.sleep(1 / self.server.fps)
        raise ConnectionAbortedError


def streaming_rtsp(jpeg, fps=20):
    return as_camera(ThreadingTCPServer(("127.0.0.1", 0), _Handler), "rtsp", "live", jpeg, fps)
