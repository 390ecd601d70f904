"""A log as JSON and as CSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from pydantic_core import to_json

from ..core.bases import base_name
from .log import GameLog

FORMAT = 1
Rows: TypeAlias = Literal["models", "events"]
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
"""Where a cell could start with one. In much of Europe, a spreadsheet splits cells at semicolons."""


def as_json(log: GameLog) -> bytes:
    """Every entry, undone or not, and every state that stands. Pictures are left out."""
    states = [
        state.model_dump() | log.board(state.until).model_dump(include={"table", "absent", "zones"})
        for state in log.states()
    ]
    return to_json({"kind": "game log", "format": FORMAT, "entries": list(log.entries()), "states": states}) + b"\n"


def as_csv(log: GameLog, rows: Rows = "models") -> bytes:
    """In UTF-8 with the mark that Excel needs. Text that could start a formula gets an apostrophe before it."""
    file = io.StringIO()
    writer = csv.writer(file)
    for row in _model_rows(log) if rows == "models" else _event_rows(log):
        writer.writerow([_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row])
    return file.getvalue().encode("utf-8-sig")


def _model_rows(log: GameLog) -> Iterator[Sequence[object]]:
    measures = "x_in", "y_in", "z_in", "facing_deg", "error_in"
    yield "state", "time", "turn", "phase", "model", "unit", "name", "side", "base", *measures
    for state in log.states():
        entry, table = log.entry(state.entry), log.board(state.until).table
        units = {unit.id: (unit.id, unit.name, unit.side) for unit in table.units}
        for model in table.models:
            when = state.number, entry.time, entry.clock.turn, entry.clock.phase
            who = model.id, *units.get(model.unit or "", (None,) * 3), base_name(model.base)
            yield *when, *who, *(getattr(model, name) for name in measures)


def _event_rows(log: GameLog) -> Iterator[Sequence[object]]:
    yield "entry", "time", "turn", "phase", "by", "kind", "unit", "name", "models", "distance_in", "text"
    board = log.board()
    for entry in log.story():
        when = entry.number, entry.time, entry.clock.turn, entry.clock.phase, entry.by
        for event in entry.events:
            name = board.unit_name(event.unit) if event.unit else None
            yield *when, event.kind, event.unit, name, " ".join(event.models), event.distance_in, event.text
        if not entry.events:
            yield *when, entry.kind, None, None, None, None, entry.text
