import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.sighted import FAR, MAT_IN, NEAR, RIGHT, by_id, misses_in, place_of, sighted
from support.tables import model, table
from tapeless.core.refusal import Refusal
from tapeless.core.table import Footing, Table
from tapeless.vision.multiview.merging import merge_tables
from tapeless.vision.tracking.evidence import Evidence


def squad(letter, x_in, y_in, count=6, **fields):
    return [
        model(f"{letter}{n}", x_in + 1.2 * (n % 3), y_in + 1.3 * (n // 3) + 0.1 * n, 25, **fields) for n in range(count)
    ]


ARMIES = table(*squad("a", 8, 6), *squad("b", 30, 8), *squad("c", 12, 22), *squad("d", 28, 20), mat=MAT_IN)


def merged(*scans):
    """Each scan is a camera and the arguments of `sighted`."""
    tables = [sighted(truth, camera, prefix="x" * number, **how) for number, (truth, camera, how) in enumerate(scans)]
    result = merge_tables(tables, [camera for _, camera, _ in scans])
    return Table.model_validate(result.model_dump())


def test_what_one_photo_hides_another_finds_and_it_joins_its_unit():
    result = merged((ARMIES, NEAR, {"missed": ["a1", "c2"]}), (ARMIES, FAR, {"missed": ["b0"]}))
    assert len(result.models) == len(ARMIES.models)
    assert [each.unit for each, _ in misses_in(ARMIES, result)] == [true.unit for true in ARMIES.models]
    assert max(off for _, off in misses_in(ARMIES, result)) < 0.01
    assert [each.doubts for each in result.models if each.seen_from_in] == [("faint",)] * 3


def test_a_unit_that_the_first_photo_lacks_is_added_on_its_side():
    first = ARMIES.but(models=ARMIES.models[:-6], units=ARMIES.units[:-1])
    result = merged((first, NEAR, {}), (ARMIES, FAR, {}))
    assert [unit.side for unit in result.units] == ["red", "blue", "blue", "blue"]
    assert {each.unit for each in result.models[-6:]} == {result.units[-1].id}
    assert merge_tables([sighted(first, NEAR)], [NEAR]).models == sighted(first, NEAR).models


@pytest.mark.parametrize(
    ("second", "models"), [({}, 24), ({"faint": ["a1"]}, 24), ({"missed": ["a1"]}, 23)], ids=["sure", "faint", "absent"]
)
def test_a_doubtful_model_is_confirmed_or_dropped(second, models):
    result = merged((ARMIES, NEAR, {"faint": ["a1"]}), (ARMIES, FAR, second))
    assert (len(result.models), result.doubtful) == (models, ())
    assert sum(each.unit == "A" for each in result.models) == models - 18
    assert not any(each.doubts for each in result.models)


def test_a_doubtful_model_that_no_other_photo_shows_stays_doubtful():
    far_half = FAR.cropped(0, 750, (2000, 750))
    assert [each.id for each in merged((ARMIES, NEAR, {"faint": ["a1"]}), (ARMIES, far_half, {})).doubtful] == ["a1"]


class Covered(Evidence):
    def may_hide(self, model):
        return True


def test_a_doubtful_model_whose_place_is_covered_in_the_other_photo_stays_doubtful():
    tables = [sighted(ARMIES, NEAR, faint=["a1"]), sighted(ARMIES, FAR, missed=["a1"])]
    assert [each.id for each in merge_tables(tables, [NEAR, FAR], [Evidence(), Covered()]).doubtful] == ["a1"]
    assert merge_tables(tables, [NEAR, FAR], [Covered(), Evidence()]).doubtful == ()


def test_a_vague_model_that_the_other_photo_lacks_becomes_doubtful():
    first, second = sighted(ARMIES, NEAR), sighted(ARMIES, FAR, missed=["a0"])
    first = first.but(models=(first.models[0].but(error_in=0.75), *first.models[1:]))
    assert [each.id for each in merge_tables([first, second], [NEAR, FAR]).doubtful] == ["a0"]


def test_a_vehicle_that_the_other_photo_lacks_stays_though_every_hull_is_vague():
    truth = table(*squad("a", 8, 6), model("a9", 20, 14, (50, 100)), mat=MAT_IN)
    first, second = sighted(truth, NEAR), sighted(truth, FAR, missed=["a9"])
    first = first.but(models=(*first.models[:-1], first.models[-1].but(error_in=0.7, footing=Footing())))
    assert by_id(merge_tables([first, second], [NEAR, FAR]))["a9"].doubts == ("faint",)


def with_ground(truth, camera, on_terrain):
    seen = sighted(truth, camera, error_in=0.15)
    return seen.but(models=tuple(m.but(footing=m.footing.but(on_terrain=on_terrain)) for m in seen.models))


@pytest.mark.parametrize(
    ("size_mm", "crossing_in", "on_terrain", "z_in"),
    [(80, 0.7, 0.15, 0), (80, 0.7, 0.8, 0.7), (25, 0.7, 0.15, 0.7), (40, 3, 0.15, 0), (40, 3, 0.8, 3)],
    ids=["a misread monster", "a monster on a hill", "on a hill like the mat", "two that line up", "on a roof"],
)
def test_bare_mat_round_a_lone_model_keeps_it_out_of_the_air(size_mm, crossing_in, on_terrain, z_in):
    truth = table(*squad("a", 8, 6), model("a9", 20, 14, size_mm, z_in=crossing_in), mat=MAT_IN)
    result = merge_tables([with_ground(truth, camera, on_terrain) for camera in (NEAR, FAR)], [NEAR, FAR])
    assert max(each.z_in for each in result.models) == pytest.approx(z_in, abs=0.02)


def test_each_photo_tightens_the_places_and_the_errors_stay_honest():
    offs, stated = np.zeros((2, 3, 10, len(ARMIES.models)))
    for count, seed in np.ndindex(3, 10):
        scans = [(ARMIES, camera, {"seed": 3 * seed + n}) for n, camera in enumerate((NEAR, FAR, RIGHT))]
        found = misses_in(ARMIES, merged(*scans[: count + 1]))
        offs[count, seed], stated[count, seed] = zip(*((off, each.error_in) for each, off in found), strict=True)
    assert (np.diff(offs.mean(axis=(1, 2))) < -0.001).all()
    assert (np.diff(stated.mean(axis=(1, 2))) < -0.001).all()
    assert all(0.92 < held < 0.995 for held in (offs <= stated).mean(axis=(1, 2)))


@settings(max_examples=25)
@given(st.floats(0.4, 5), st.sampled_from([1, 6]), st.sampled_from([FAR, RIGHT]), st.integers(0, 1000))
def test_a_raised_model_is_found_once_at_its_height(z_in, count, camera, seed):
    truth = table(*squad("a", 8, 6), *squad("b", 30, 8), *squad("c", 16, 17, count, z_in=z_in), mat=MAT_IN)
    how = {"seed": seed, "error_in": 0.04}
    result = merged((truth, NEAR, how), (truth, camera, how | {"seed": seed + 1}))
    assert len(result.models) == len(truth.models)
    assert max(off for _, off in misses_in(truth, result)) < 0.1
    assert [each.z_in for each in result.models[:12]] == [0] * 12


@pytest.mark.parametrize("z_in", [0.0, 0.51], ids=["on the mat", "on a hill one rank high"])
def test_a_block_is_not_paired_a_rank_out(z_in):
    ranks = [model(f"a{n}", 20 + 0.79 * (n % 4), 14 + 0.79 * (n // 4), (20, 20), z_in=z_in) for n in range(16)]
    truth = table(*ranks, mat=MAT_IN)
    result = merged((truth, NEAR, {}), (truth, FAR, {}))
    assert len(result.models) == 16
    assert max(off for _, off in misses_in(truth, result)) < 0.02


def test_a_rough_calibration_is_neither_taken_for_height_nor_believed():
    stretched = ARMIES.but(models=tuple(m.but(x_in=m.x_in * 1.01, y_in=m.y_in + 0.4) for m in ARMIES.models))
    result = merged((ARMIES, NEAR, {"shared_in": 0.02}), (stretched, FAR, {"shared_in": 0.5}))
    assert len(result.models) == len(ARMIES.models)
    assert max(off for _, off in misses_in(ARMIES, result)) < 0.03


def test_two_photos_from_one_place_leave_the_height_open():
    result = merged((ARMIES, NEAR, {"seed": 1}), (ARMIES, NEAR, {"seed": 2}))
    assert all(each.seen_from_in == tuple(NEAR.eye_in) and each.z_in == 0 for each in result.models)


def test_a_second_photo_from_the_same_place_does_not_disprove_a_doubtful_model():
    result = merged((ARMIES, NEAR, {"faint": ["a1"]}), (ARMIES, NEAR, {"missed": ["a1"]}))
    assert [each.id for each in result.doubtful] == ["a1"]


def test_angles_are_averaged_whichever_side_each_took_for_the_front():
    one, other = (
        table(model("a1", 9, 9, (25, 50), facing_deg=deg, facing_error_deg=3, facing_guessed=True))
        for deg in (359, 181)
    )
    result = by_id(merged((one, NEAR, {}), (other, FAR, {})))["a1"]
    assert (result.facing_deg, place_of(result)) == (0, (9, 9, 0))
    assert result.facing_error_deg < 2.5


def test_photos_of_different_moments_are_refused():
    later = ARMIES.but(models=tuple(each.but(x_in=each.x_in + 5) for each in ARMIES.models))
    with pytest.raises(Refusal, match="nothing moved in between"):
        merged((ARMIES, NEAR, {}), (later, FAR, {}))


def test_empty_tables_merge():
    empty = table(mat=MAT_IN)
    assert merged((empty, NEAR, {}), (empty, FAR, {})).models == ()
