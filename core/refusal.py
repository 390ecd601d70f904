"""The one error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(ValueError):
    """Input that cannot be used. The message names the cause and, where there is one, the remedy."""


def quoted(text: object, most: int = 60) -> str:
    """A user's text for a one-line message: in quotes, shortened, with control characters spelt out."""
    text = str(text)
    return repr(text if len(text) <= most else text[: most - 3] + "...")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a refusal, with its leading space; empty when nothing known is close."""
    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(word[:100].casefold(), by_folded, n=1, cutoff=0.7)
    return f" Did you mean {quoted(by_folded[close[0]])}?" if close else ""
