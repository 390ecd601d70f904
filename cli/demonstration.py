"""`tapeless demo`."""

import itertools
import math
import os
import sys
import time
import webbrowser
from pathlib import Path
from typing import Any

import click

from ..core.table import Table
from .drawing import FILE, check_outputs
from .output import json_option, print_json
from .scanning import summary
from .setup import device_option

PHOTO = Path(__file__).parent / "demo" / "table.jpg"
MAT = "44x30"
RANGE_IN = 12


@click.command(short_help="Scan a bundled photo, and settle some questions about it.")
@click.option(
    "--overlay", type=FILE, default="tapeless-demo.jpg", metavar="OUT.jpg", show_default=True, help="The drawn answer."
)
@click.option("--out", type=FILE, metavar="TABLE.json", help="Keep the table, to ask questions of your own.")
@click.option("--no-open", is_flag=True, help="Do not show the picture.")
@device_option
@json_option
def demo(overlay: Path, out: Path | None, no_open: bool, device: str, as_json: bool) -> None:
    """Scan a bundled photo of a rendered table, ask about what is found, and draw the answers."""
    from ..play.drawing import draw
    from ..play.scanning import scan
    from ..rules_adapter import ask_all

    check_outputs([overlay, out], [PHOTO])
    started = time.perf_counter()
    scanned = scan(PHOTO, MAT, device=device)
    seconds = time.perf_counter() - started
    questions = _questions_about(scanned.table)
    answers = ask_all(scanned.table, questions.values())
    draw(scanned, *answers).save(overlay)
    if out:
        scanned.table.save(out)
    if as_json:
        print_json({"table": scanned.table, "questions": list(questions.values()), "answers": answers})
        return
    click.echo(f"Scanned a rendered photo of a table in {seconds:.1f} s.")
    click.echo("\n".join(summary(scanned.table)))
    for wording, answer in zip(questions, answers, strict=True):
        verdict = getattr(answer, "verdict", "").replace("_", " ").capitalize()
        click.echo(f"\n{click.style(wording, bold=True)}\n  {verdict and f'{verdict}. '}{answer.why}")
    click.echo(f"\nThe answers are drawn in {overlay}. For your own table, run `tapeless serve`.")
    if not no_open and _has_a_screen():
        webbrowser.open(overlay.resolve().as_uri())


def _questions_about(table: Table) -> dict[str, dict[str, Any]]:
    """By their wording: the enemies whose range is hardest to judge by eye, and the largest unit's cohesion."""
    sides = {unit.id: unit.side for unit in table.units}
    pairs = list(itertools.combinations(table.models, 2))
    enemies = [(one, other) for one, other in pairs if sides.get(one.unit or "") != sides.get(other.unit or "")]
    shooter, target = min(
        enemies or pairs,
        key=lambda pair: abs(math.dist(*((model.x_in, model.y_in) for model in pair)) - (RANGE_IN + 1)),
    )
    largest = max(sides, key=[model.unit for model in table.models].count)
    between = {"from": shooter.id, "to": target.id}
    return {
        f"Is {target.id} within {RANGE_IN} inches of {shooter.id}?": {"ask": "range", **between, "range_in": RANGE_IN},
        f"Is unit {largest} in cohesion?": {"ask": "cohesion", "unit": largest},
    }


def _has_a_screen() -> bool:
    has_desktop = sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    return has_desktop and sys.stdout.isatty()
