"""The games. Each is a folder here whose `__init__.py` defines `GAME`, or a data file in `profiles`."""

import os
from functools import cache
from importlib import import_module
from pathlib import Path

from ...core.refusal import Refusal, did_you_mean, quoted
from ..game import Game

GAME_IDS = ("generic", "antares2", "t9a", "epic", "at43", "wh40k", "aos4", "killteam", "opr")


@cache
def find_game(name: str) -> Game:
    """A built-in game, loaded on first use. The name is never taken as a path."""
    if name not in GAME_IDS:
        hint = did_you_mean(name, GAME_IDS) or f" The games are {', '.join(GAME_IDS)}."
        raise Refusal(f"There is no game {quoted(name)}.{hint}")
    if (profile := Path(__file__).parent / "profiles" / f"{name}.toml").exists():
        return load_profile(profile)
    game: Game = import_module(f".{name}", __name__).GAME
    return game


def load_profile(path: str | os.PathLike[str]) -> Game:
    """The game that a TOML profile describes. A mistake in it is refused, with its key."""
    from .profiles import read_profile

    return read_profile(Path(path))
