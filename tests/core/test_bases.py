import contextlib
import math

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tapeless.core.bases import Rect, base_name, outline_in, parse_bases, standard_bases
from tapeless.core.refusal import Refusal

SOLD = st.sampled_from(standard_bases())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("25,32,25x50,35x60oval", ["25", "32", "25x50", "35x60oval"]),
        ("28,5,32", ["28.5", "32"]),
        (" 25 mm; 35 X 60 Oval, ", ["25", "35x60oval"]),
        ("25,25,25x25oval", ["25"]),
    ],
)
def test_sizes_as_people_type_them(text, names):
    assert [base_name(base) for base in parse_bases(text)] == names


@pytest.mark.parametrize("text", ["", ",", "big", "1", "25x", "-25", "5000", "nan"])
def test_what_is_no_base(text):
    with pytest.raises(Refusal, match="base size"):
        parse_bases(text)


@given(st.lists(SOLD, min_size=1, unique_by=base_name))
def test_names_read_back(bases):
    assert parse_bases(",".join(map(base_name, bases))) == tuple(bases)


@given(st.text("0123456789,.;x oval", max_size=14))
def test_any_text_is_bases_or_is_refused(text):
    with contextlib.suppress(Refusal):
        assert all(base.width_mm >= 10 for base in parse_bases(text))


def test_a_rectangle_starts_at_its_front_left_corner():
    facing_right = outline_in(Rect(width_mm=50.8, depth_mm=101.6), 10, 20, 0)
    assert facing_right.round(9).tolist() == [[12, 21], [8, 21], [8, 19], [12, 19]]


@given(SOLD, st.floats(0, 72), st.floats(0, 48), st.floats(-360, 360))
def test_an_outline_has_the_place_and_area_of_its_base(base, x_in, y_in, facing_deg):
    outline = shapely.Polygon(outline_in(base, x_in, y_in, facing_deg))
    area = base.width_mm * base.depth_mm / 25.4**2 * (1 if isinstance(base, Rect) else math.pi / 4)
    assert outline.exterior.is_ccw
    assert outline.area == pytest.approx(area, rel=0.005)
    assert outline.centroid.distance(shapely.Point(x_in, y_in)) < 1e-6
