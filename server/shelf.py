"""The tables that a server holds, in bounded memory."""

import secrets
import threading
from collections import OrderedDict

from starlette.exceptions import HTTPException

from ..core.refusal import quoted
from ..core.table import Table
from ..play.scanning import Scan

MOST_TABLES = 50
MOST_PHOTO_BYTES = 400_000_000


class Shelf:
    """When it is full, the table unused for longest goes."""

    def __init__(self) -> None:
        self._held: OrderedDict[str, Scan | Table] = OrderedDict()
        self._lock = threading.RLock()

    def add(self, held: Scan | Table) -> str:
        id = secrets.token_hex(8)
        with self._lock:
            self._held[id] = held
            while len(self._held) > MOST_TABLES or self._photo_bytes() > MOST_PHOTO_BYTES:
                self._held.popitem(last=False)
        return id

    def get(self, id: str) -> Scan | Table:
        with self._lock:
            if id not in self._held:
                raise HTTPException(404, f"There is no table {quoted(id)}. Only the latest are kept: send it again.")
            self._held.move_to_end(id)
            return self._held[id]

    def correct(self, id: str, table: Table) -> Scan | Table:
        """A scanned table keeps its photo."""
        with self._lock:
            held = self.get(id)
            self._held[id] = held.corrected(table) if isinstance(held, Scan) else table
            return self._held[id]

    def remove(self, id: str) -> None:
        with self._lock:
            self.get(id)
            del self._held[id]

    def _photo_bytes(self) -> int:
        return sum(held.photo.pixels.nbytes for held in self._held.values() if isinstance(held, Scan))


def table_of(held: Scan | Table) -> Table:
    return held.table if isinstance(held, Scan) else held
