"""Wakes the open streams when something has changed.

Nothing is queued for a stream: it reads how things stand when it is ready, so a slow client costs no memory.
"""

import asyncio
import math
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress

from starlette.exceptions import HTTPException

MOST_STREAMS = 100


class Streams:
    def __init__(self) -> None:
        self._wakers: set[Callable[[], object]] = set()
        self._has_ended = False

    def wake(self) -> None:
        """From any thread."""
        for wake in self._wakers.copy():
            with suppress(RuntimeError):  # its loop has closed
                wake()

    def end(self) -> None:
        self._has_ended = True
        self.wake()

    def check_room(self) -> None:
        if len(self._wakers) >= MOST_STREAMS:
            raise HTTPException(429, f"{MOST_STREAMS} streams are already open. Close one, and try again.")

    async def moments(self, every_s: float, for_s: float | None) -> AsyncGenerator[None, None]:
        """Yields at once, after each `wake`, and at least `every_s`, until `for_s` have passed or the server stops."""
        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        until_s = math.inf if for_s is None else loop.time() + for_s

        def wake() -> None:
            loop.call_soon_threadsafe(woken.set)

        self._wakers.add(wake)
        try:
            while not self._has_ended:
                woken.clear()
                yield
                if loop.time() >= until_s:
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), min(every_s, until_s - loop.time()))
        finally:
            self._wakers.remove(wake)
