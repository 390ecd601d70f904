"""`tapeless log`: read a game's log, ask it questions, and export it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .drawing import FILE
from .output import json_option, print_json

if TYPE_CHECKING:
    from ..gamelog.entries import Entry

log_argument = click.argument("log_file", metavar="GAME.db", type=FILE)


@click.group(short_help="Read, question and export a game's log.")
def log() -> None:
    """Read, question and export a game's log. It may be in use meanwhile."""


@log.command()
@log_argument
@json_option
def show(log_file: Path, as_json: bool) -> None:
    """Tell the game. With --json, print its states, oldest first, as a list of table files."""
    from ..gamelog.log import GameLog

    game = GameLog.open(log_file)
    print_json([game.board(state.until).table for state in game.states()])


def entry_lines(entry: "Entry") -> Iterator[str]:
    for text in [event.text for event in entry.events] or [entry.text]:
        yield printable(f"{entry.time[11:19]}  {text}")


def printable(text: str) -> str:
    """A name that a player typed cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
