import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapeless.core.files import parse_json, read_bytes, write_bytes
from tapeless.core.refusal import Refusal

VALUES = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(
    VALUES, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]), st.sampled_from(["\n", "\r\n"])
)
def test_json_reads_the_same_however_it_was_saved(value, encoding, newline):
    text = json.dumps([value], ensure_ascii=False, indent=1).replace("\n", newline)
    assert parse_json(text.encode(encoding), "file") == [value]


def test_windows_ansi_keeps_its_accents():
    assert parse_json('["Légion"]'.encode("cp1252"), "file") == ["Légion"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \r\n", "is empty"),
        (b'{"a": 1,\n}', "line [12]"),
        (b'{"a": NaN}', "holds NaN"),
        (b'{"a": 1, "a": 2}', "'a' twice"),
        (rb'["\ud83d"]', "half of a character"),
        pytest.param(b"[" * 1_000_000, "nested too deeply", id="deep"),
        (b"\x81\x8d\x90", "not a text file"),
    ],
)
def test_bad_json(data, message):
    with pytest.raises(Refusal, match=f"^file .*{message}"):
        parse_json(data, "file")


@given(st.binary(max_size=30))
def test_any_bytes_are_json_or_are_refused(data):
    with contextlib.suppress(Refusal):
        assert json.dumps(parse_json(data, "file"))


def test_what_cannot_be_read(tmp_path):
    (tmp_path / "big").write_bytes(bytes(1_000_001))
    for name, message in [("absent", "no file"), (".", "it is a folder"), ("big", "limit of 1 MB")]:
        with pytest.raises(Refusal, match=message):
            read_bytes(tmp_path / name, 1_000_000)


def test_a_write_needs_its_folder(tmp_path):
    with pytest.raises(Refusal, match="there is no folder"):
        write_bytes(tmp_path / "absent" / "file", b"new")


def test_a_failed_write_loses_nothing(tmp_path, monkeypatch):
    def fill_the_disk(path, data):
        path.write_text("ne")
        raise OSError(28, "No space left on device")

    write_bytes(tmp_path / "file", b"old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(Refusal, match="No space left"):
        write_bytes(tmp_path / "file", b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
