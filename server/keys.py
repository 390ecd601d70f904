"""The secrets that open a server on a shared network."""

import secrets
from typing import Literal, TypeAlias, get_args

Role: TypeAlias = Literal["player", "spectator"]
KEY_BYTES = 16


class Keys:
    """One for each role, made anew whenever the server starts."""

    def __init__(self) -> None:
        self.of: dict[Role, str] = {role: secrets.token_urlsafe(KEY_BYTES) for role in get_args(Role)}

    def role_of(self, key: str) -> Role | None:
        given = key.encode(errors="replace")
        return next((role for role, own in self.of.items() if secrets.compare_digest(own.encode(), given)), None)

    def link(self, role: Role, address: str, port: int) -> str:
        return f"http://{address}:{port}/?key={self.of[role]}"
