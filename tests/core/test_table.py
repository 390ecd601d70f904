import contextlib
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapeless.core.records import checked
from tapeless.core.refusal import Refusal
from tapeless.core.table import Model, Table

MODEL = {"id": "a1", "x_in": 10, "y_in": 5, "base": {"shape": "round", "diameter_mm": 25}}
ODD_VALUES = st.sampled_from([None, True, -1, 10**400, math.nan, math.inf, "", "text", [], [[]], {}, {"shape": 1}])


def read(model=(), **fields):
    data = {"mat": {"width_in": 72, "depth_in": 48}, "models": [MODEL | dict(model)], **fields}
    return checked(Table, data, "table.json")


def test_a_model_needs_only_an_id_a_place_and_a_base():
    table = read()
    (model,) = table.models
    assert (table.game, model.unit, model.facing_deg, model.z_in, model.error_in) == ("generic", None, None, 0, 0)


def test_a_saved_table_comes_back_whole(tmp_path):
    table = read({"unit": "Légion", "owner": "Zoë"}, units=[{"id": "Légion", "traits": {"fast": True}}])
    table.save(tmp_path / "table.json")
    assert Table.load(tmp_path / "table.json") == table
    assert table.models[0].model_extra == {"owner": "Zoë"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": {"x_in": math.nan}}, "models['a1'].x_in should be a finite number"),
        ({"model": {"x_in": True}}, "models['a1'].x_in should be a number"),
        ({"model": {"error_in": -1}}, "models['a1'].error_in should be greater than or equal to 0"),
        ({"model": {"base": {"shape": "round"}}}, "models['a1'].base.diameter_mm is missing"),
        ({"model": {"base": {"shape": "hex"}}}, "'round', 'rect', 'oval'"),
        ({"model": {"facing": 90}}, "Did you mean 'facing_deg'?"),
        ({"model": {"unit": "A"}}, "unit 'A', which `units` lacks"),
        ({"models": [MODEL, MODEL]}, "'a1' is used 2 times"),
        ({"units": [{"id": "a1"}]}, "'a1' is used 2 times"),
        ({"contacts": [["a1", "b1"]]}, "'b1', which is no model's id"),
        ({"models": [MODEL] * 2001}, "over the limit of 2,000"),
        ({"terrain": [{"id": "wall", "outline_in": [[0, 0], [1, 1]]}]}, "should have at least 3"),
        ({"format": 2}, "newer tapeless"),
    ],
)
def test_a_fault_is_named(changes, message):
    with pytest.raises(Refusal) as refusal:
        read(**changes)
    assert message in str(refusal.value)


@given(st.sampled_from(list(Model.model_fields)), ODD_VALUES)
def test_any_value_in_a_model_is_read_or_refused(field, value):
    with contextlib.suppress(Refusal):
        assert math.isfinite(read({field: value}).models[0].x_in)


@given(st.sampled_from(list(Table.model_fields)), ODD_VALUES)
def test_any_value_in_a_table_is_read_or_refused(field, value):
    with contextlib.suppress(Refusal):
        assert read(**{field: value}).format == 1
