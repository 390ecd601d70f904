"""The examples in the docs run."""

import re
import shutil
from pathlib import Path

import tapeless
from support.demo_photo import PHOTO
from tapeless.core.table import Model, Terrain

DOCS = Path(__file__).parents[2] / "docs"


def page_and_example(name):
    page = (DOCS / name).read_text("utf-8")
    return page, re.search(r"```\w+\n(.*?)```", page, re.DOTALL)[1]


def test_the_library(tmp_path, monkeypatch):
    page, example = page_and_example("library.md")
    monkeypatch.chdir(tmp_path)
    shutil.copy(PHOTO, "photo.jpg")
    exec(example, {})
    assert {path.name for path in tmp_path.iterdir()} == {"photo.jpg", "answer.jpg", "map.svg", "table.json"}
    assert [name for name in tapeless.__all__ if f"| `{name}" not in page] == []


def test_the_table_file():
    page, example = page_and_example("table-file.md")
    table = tapeless.Table.model_validate_json(example)
    assert tapeless.ask(table, {"ask": "range", "from": "A", "to": "b1", "range_in": 12}).verdict == "yes"
    fields = [name for kind in (tapeless.Table, Model, Terrain) for name in kind.model_fields]
    assert [name for name in fields if f"`{name}`" not in page] == []
