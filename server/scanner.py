"""Scans take their turn, since each one fills every core."""

import threading
from dataclasses import replace
from typing import BinaryIO

from starlette.exceptions import HTTPException

from ..play.scanning import Scan, scan_with
from ..play.setup import Setup

MOST_SCANS = 6
"""Running or waiting."""


class Scanner:
    def __init__(self, defaults: Setup) -> None:
        self.defaults = defaults
        self._places = threading.Semaphore(MOST_SCANS)
        self._turn = threading.Lock()

    def scan(self, photo: BinaryIO, **typed: str | None) -> Scan:
        """Blocks its thread. The photo is not read into memory until its turn comes."""
        if not self._places.acquire(blocking=False):
            raise HTTPException(429, f"{MOST_SCANS} scans are already waiting. Try again in a few seconds.")
        try:
            with self._turn:
                scanned = scan_with(self.defaults.given(**typed), photo.read())
                self.defaults = replace(self.defaults, corners_px=None)  # they were the first photo's
                return scanned
        finally:
            self._places.release()
