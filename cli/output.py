"""What commands print."""

import json

import click
from pydantic_core import to_jsonable_python

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on standard output.")


def print_json(value: object) -> None:
    """Records, lists and dicts of them. The text is ASCII, so that it is the same in every code page."""
    click.echo(json.dumps(to_jsonable_python(value), indent=1, allow_nan=False))
