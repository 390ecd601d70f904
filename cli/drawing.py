"""The options with which a question's answer is drawn."""

import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from ..core.refusal import Refusal
from ..core.shapes import Shape
from ..core.table import Table

FILE = click.Path(path_type=Path, readable=False)
"""Unchecked here: `core.files` words what is wrong with a path."""


@dataclass(frozen=True)
class Drawing:
    overlay: Path | None = None
    photo: Path | None = None
    calibration: Path | None = None

    def write(self, table: Table, shapes: Sequence[Shape]) -> None:
        """Draws on the photo if there is one, or else on a map. Does nothing without `--overlay`."""
        if self.overlay is None:
            return
        from ..play.drawing import draw_shapes

        if self.photo and self.calibration:
            from ..play.scanning import Scan

            draw_shapes(Scan.reopen(table, self.photo, self.calibration), shapes).save(self.overlay)
        else:
            draw_shapes(table, shapes).save(self.overlay)


def overlay_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--overlay`, `--photo` and `--calibration`, and passes them as one argument, `drawing`."""

    @click.option("--overlay", type=FILE, metavar="OUT.jpg", help="Draw the answer: .jpg, .png, .webp or .svg.")
    @click.option("--photo", type=FILE, metavar="PHOTO", help="Draw on this photo, not on a map.")
    @click.option("--calibration", type=FILE, metavar="FILE", help="The photo's, from `scan --save-calibration`.")
    @functools.wraps(command)
    def with_drawing(overlay: Path | None, photo: Path | None, calibration: Path | None, **others: Any) -> None:
        if (photo or calibration) and not (overlay and photo and calibration):
            raise Refusal(
                "To draw on a photo, give all of --overlay, --photo and --calibration. "
                "`tapeless scan --save-calibration FILE` writes the last."
            )
        inputs = [photo, calibration, *(value for value in others.values() if isinstance(value, Path))]
        check_outputs([overlay], inputs)
        command(drawing=Drawing(overlay, photo, calibration), **others)

    return with_drawing


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    """Refuses, before any work is done, an output with no folder, or one that would replace another file named."""
    taken = [path for path in inputs if path]
    for output in filter(None, outputs):
        if any(_is_same_file(output, path) for path in taken):
            raise Refusal(f"{output} is named twice, and would be overwritten. Give the output a name of its own.")
        if not os.path.isdir(output.parent):  # noqa: PTH112 (Path.is_dir can raise)
            raise Refusal(f"Cannot write {output}: there is no folder {output.parent}.")
        taken.append(output)


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return one.absolute() == other.absolute()
