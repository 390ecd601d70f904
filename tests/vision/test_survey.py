"""Terrain from maps that are drawn by hand, as a perfect scene network would give them; and from a rendered photo."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from support.flat import exact
from support.tables import box, model, table
from tapeless import scan
from tapeless.calibration.calibration import corners_in
from tapeless.calibration.orthophoto import Pyramid
from tapeless.capture.photos import Photo
from tapeless.core.bases import Round
from tapeless.core.board import Board
from tapeless.core.categories import CATEGORIES, FOOTPRINTS
from tapeless.core.draft import Draft
from tapeless.core.refusal import Refusal
from tapeless.core.table import TERRAIN_FACTS, Mat, ScanReport, Table
from tapeless.datasets.photography import photograph
from tapeless.datasets.rigs import close_up
from tapeless.datasets.tables import add_unit, empty_table
from tapeless.datasets.terrain import add_building
from tapeless.models.scene import SceneMaps
from tapeless.play.corrections.table import ClearUnseen, PutTerrain, RemoveTerrain
from tapeless.vision.detection.finder import Finder
from tapeless.vision.detection.segmentation import Segmentation, Tile
from tapeless.vision.tapping import tapped_piece
from tapeless.vision.terrain.dead_ground import with_dead_ground
from tapeless.vision.terrain.ground_maps import GroundMaps
from tapeless.vision.terrain.survey import survey_terrain
from tapeless.vision.top_view import Shot, TopView
from tapeless.vision.tracking.evidence import Evidence, HandheldEvidence
from tapeless.vision.tracking.terrain import still_unseen, with_terrain_of
from tapeless.vision.tracking.update import update

MAT, SIZE_PX = Mat(width_in=30, depth_in=22), (800, 600)
NEAR, FAR, ABOVE = (close_up((15, 11), 40, lean, turn, SIZE_PX) for lean, turn in ((45, 0), (45, 180), (0, 0)))
HUT = shapely.box(12, 8, 17, 12)
WALLS = shapely.box(8, 6, 18, 6.6), shapely.box(8, 6, 8.6, 14)
REPORT = ScanReport(device="cpu", backend="none", method="edges", calibration_error_in=0.05, sought_terrain=True)


def view(camera, *prisms, height_in=3.0, kind="building"):
    categories, footprints = (np.zeros((*SIZE_PX[::-1], len(names)), np.float32) for names in (CATEGORIES, FOOTPRINTS))

    def drawn(*levels_in):
        mask = np.zeros(SIZE_PX[::-1], np.uint8)
        for prism in prisms:
            corners = camera.to_photo([(x, y, z) for x, y in prism.exterior.coords for z in levels_in])
            cv2.fillConvexPoly(mask, cv2.convexHull(corners.round().astype(np.int32)), 1)
        return mask

    categories[..., CATEGORIES.index("terrain")] = silhouette = drawn(0, height_in)
    categories[..., CATEGORIES.index("mat")] = 1 - silhouette
    footprints[..., FOOTPRINTS.index("terrain")] = footprints[..., FOOTPRINTS.index(kind)] = drawn(0)
    whole = np.r_[0.0, 0, SIZE_PX]
    scene = Segmentation([Tile(whole, whole, SIZE_PX)], [SceneMaps(categories, footprints, categories)])
    pixels = np.dstack([100 + 60 * silhouette] * 3)
    return SimpleNamespace(scene=scene, pyramid=Pyramid(pixels)), exact(camera)


def survey(*views, known=()):
    return survey_terrain(views, Table(mat=MAT), known).terrain


def overlap(piece, true):
    shape = shapely.Polygon(piece.outline_in)
    return (shape & true).area / (shape | true).area


@settings(max_examples=8)
@given(st.floats(1, 5), st.floats(0, 360))
def test_a_block_gets_its_footprint_and_a_height_that_holds(height_in, turn_deg):
    (piece,) = survey(view(close_up((15, 11), 40, 45, turn_deg, SIZE_PX), HUT, height_in=height_in))
    assert len(piece.outline_in) == 4
    assert (piece.id, piece.kind, piece.guessed) == ("t1", "building", TERRAIN_FACTS)
    assert overlap(piece, HUT) > 0.85
    assert abs(piece.height_in - height_in) < min(piece.height_error_in, 0.9)


def test_a_tower_against_a_hut_is_a_piece_of_its_own():
    tower = shapely.Point(18.5, 10).buffer(1.5)
    small, large = sorted(survey(view(NEAR, HUT, tower)), key=lambda piece: shapely.Polygon(piece.outline_in).area)
    assert overlap(small, tower) > 0.7 and overlap(large, HUT) > 0.8


def test_a_ruin_is_its_walls():
    (piece,) = survey(view(NEAR, *WALLS, kind="ruin"))
    assert piece.kind == "ruin" and overlap(piece, shapely.union_all(WALLS)) > 0.65
    assert not shapely.contains_xy(shapely.Polygon(piece.outline_in), 11, 9)


@pytest.mark.parametrize(("size_mm", "count"), [(120, 0), (40, 1)])
def test_a_found_base_is_not_also_a_piece(size_mm, count):
    monster = table(model("m1", 14.5, 10, size_mm), mat=(30, 22))
    assert len(survey_terrain([view(ABOVE, HUT)], monster, ()).terrain) == count


def test_a_photo_from_above_gives_no_height():
    assert survey(view(ABOVE, HUT))[0].height_in is None


def test_a_second_photo_trims_a_footprint_and_narrows_its_errors():
    overlong = view(NEAR, shapely.box(12, 8, 17, 14), height_in=1.5)
    (first,), (both,) = survey(overlong), survey(overlong, view(FAR, HUT))
    assert overlap(first, HUT) < 0.7 and overlap(both, HUT) > 0.85
    assert both.error_in < first.error_in and abs(both.height_in - 3) < abs(first.height_in - 3)


def test_each_of_two_photos_gives_the_edge_that_faces_it():
    too_shallow = view(NEAR, shapely.box(12, 8, 17, 11)), view(FAR, shapely.box(12, 9, 17, 12))
    for views in (too_shallow, too_shallow[::-1]):
        (piece,) = survey(*views)
        assert shapely.Polygon(piece.outline_in).bounds == pytest.approx(HUT.bounds, abs=0.25)


@pytest.mark.parametrize("prisms", [(HUT,), WALLS])
def test_an_outline_neither_grows_nor_wears_away_over_many_photos(prisms):
    views = view(NEAR, *prisms, kind="ruin"), view(FAR, *prisms, kind="ruin")
    (first,), (last,) = survey(*views), survey(*views * 6)
    assert shapely.Polygon(last.outline_in).area == pytest.approx(shapely.Polygon(first.outline_in).area, rel=0.05)


def test_a_guess_goes_where_a_photo_shows_bare_mat_but_what_a_player_set_stays():
    (piece,) = survey(view(NEAR, HUT))
    assert survey(view(FAR), known=[piece]) == ()
    checked = piece.but(guessed=("outline", "height"))
    assert [each.outline_in for each in survey(view(FAR), known=[checked])] == [piece.outline_in]


def test_a_drawn_piece_is_neither_changed_nor_found_again():
    drawn = table(box("house", 12.5, 8, 17, 13, "ruin", height_in=2)).terrain
    assert survey(view(NEAR, HUT), known=drawn) == drawn


def after_a_photo(board, *views):
    scanned = Table(mat=MAT, terrain=survey(*views, known=board.table.terrain), scan=REPORT)
    return with_terrain_of(board, scanned)


def corrected(board, change):
    change.apply(draft := Draft(board))
    return draft.finished()


def test_through_a_game_a_piece_keeps_its_id_and_what_a_player_said():
    board = after_a_photo(Board(table=Table(mat=MAT)), view(NEAR, HUT))
    board = corrected(board, PutTerrain(id="t1", kind="forest", height_in=2))
    old, new = after_a_photo(board, view(FAR, shapely.box(3, 3, 6, 6), HUT)).table.terrain
    assert (old.id, old.kind, old.height_in, old.height_error_in, old.guessed) == ("t1", "forest", 2, 0, ("outline",))
    assert new.id == "t2" and overlap(new, shapely.box(3, 3, 6, 6)) > 0.8


def hidden(piece):
    return shapely.union_all([shapely.Polygon(area) for area in piece.hides_in])


def test_a_tall_piece_hides_the_ground_behind_it_until_a_photo_shows_that():
    (piece,) = survey(view(NEAR, HUT))
    assert hidden(piece).contains(shapely.Point(14.5, 14)) and shapely.box(11, 12, 18, 17).contains(hidden(piece))
    assert survey(view(NEAR, HUT), known=[piece])[0].hides_in == piece.hides_in
    for views in ([view(NEAR, HUT), view(FAR, HUT)], [view(ABOVE, HUT)], [view(NEAR, HUT, height_in=0.8)]):
        assert survey(*views)[0].hides_in == ()


def test_dead_ground_is_the_tall_piece_s_that_hides_it_and_not_a_nearer_one_s():
    tower = box("tower", 12, 2, 17, 6, "building", height_in=8)
    fence = box("fence", 17.7, 6, 18.2, 16, "obstacle", height_in=0.5)
    pieces, (finder, calibration) = table(fence, tower).terrain, view(NEAR, shapely.box(12, 2, 17, 6), height_in=8)
    found = with_dead_ground(pieces, [GroundMaps.of(finder.scene, calibration, ())], (), ()).terrain
    assert [hidden(piece).contains(shapely.Point(14.5, 11)) for piece in found] == [False, True]


def test_through_a_game_ground_that_was_shown_or_checked_is_not_hidden_again():
    board = after_a_photo(Board(table=Table(mat=MAT)), view(NEAR, HUT))
    assert hidden(board.reframed((-2, -1), MAT, ()).table.terrain[0]).contains(shapely.Point(18.5, 16))
    for known in (after_a_photo(board, view(FAR, HUT)), corrected(board, PutTerrain(id="t1", hides_in=[]))):
        assert after_a_photo(known, view(NEAR, HUT)).table.terrain[0].hides_in == ()


def with_an_arm(camera, *prisms):
    """It reaches in from the left, 5 in above the mat."""
    finder, calibration = view(camera, *prisms)
    categories, arm = finder.scene.maps[0].categories, np.zeros(SIZE_PX[::-1], np.uint8)
    corners = camera.to_photo([(0, 3, 5), (9, 3, 5), (9, 5.5, 5), (0, 5.5, 5)])
    cv2.fillConvexPoly(arm, corners.round().astype(np.int32), 1)
    categories[arm > 0] = np.eye(len(CATEGORIES))[CATEGORIES.index("hand")]
    return finder, calibration


def test_an_arm_hides_ground_unless_another_photo_shows_it():
    terrain, (area,) = survey_terrain([with_an_arm(NEAR)], Table(mat=MAT), ())
    assert terrain == () and shapely.Polygon(area).contains(shapely.Point(NEAR.to_table(NEAR.to_photo([5, 4, 5]))))
    for views in ([view(NEAR, HUT)], [with_an_arm(NEAR), view(FAR)], [with_an_arm(NEAR), with_an_arm(FAR)]):
        assert survey_terrain(views, Table(mat=MAT), ()).unseen_in == ()


def test_a_figure_that_was_not_found_hides_its_ground():
    monster = table(model("m1", 14.5, 10, 100, height_in=3), mat=(30, 22))
    finder, calibration = view(NEAR, shapely.box(13.2, 8.7, 15.8, 11.3))
    maps = finder.scene.maps[0]
    maps.footprints[:] = 0
    both = [CATEGORIES.index(name) for name in ("terrain", "model")]
    maps.categories[..., both] = maps.categories[..., both[::-1]]
    terrain, (area,) = survey_terrain([(finder, calibration)], Table(mat=MAT), ())
    assert terrain == () and shapely.Polygon(area).contains(shapely.MultiPoint([(14.5, 10), (14.5, 8.2)]))
    for found in (monster, monster.but(models=(), doubtful=monster.models)):
        assert survey_terrain([(finder, calibration)], found, ()).unseen_in == ()


def test_what_a_known_piece_hides_from_another_side_is_not_unseen():
    assert survey_terrain([view(FAR, HUT)], Table(mat=MAT), survey(view(NEAR, HUT))).unseen_in == ()


def test_through_a_game_an_arm_s_ground_is_kept_until_a_photo_reaches_it_or_a_player_checks():
    blank = Table(mat=MAT, scan=REPORT)
    hid = blank.but(unseen_in=survey_terrain([with_an_arm(NEAR)], blank, ()).unseen_in)
    board = update(Board(table=blank), hid, Evidence()).board
    assert board.table.unseen_in == hid.unseen_in == still_unseen(hid, hid, NEAR)
    assert still_unseen(hid, blank, close_up((25, 15), 12, 0, 0, SIZE_PX)) == hid.unseen_in
    assert still_unseen(hid, blank, FAR) == corrected(board, ClearUnseen()).table.unseen_in == ()
    assert np.allclose(board.reframed((-2, -1), MAT, ()).table.unseen_in, np.add(hid.unseen_in, (2, 1)))


def test_unseen_ground_outlasts_a_scan_that_did_not_look_for_terrain():
    hid = Table(mat=MAT, scan=REPORT, unseen_in=[[(10, 10), (14, 10), (14, 12), (10, 12)]])
    quick = Table(mat=MAT, scan=REPORT.but(sought_terrain=False))
    assert still_unseen(hid, quick, FAR) == hid.unseen_in
    assert update(Board(table=hid), quick, Evidence()).board.table.unseen_in == hid.unseen_in


def test_a_removed_piece_does_not_come_back():
    board = after_a_photo(Board(table=Table(mat=MAT)), view(NEAR, HUT))
    assert after_a_photo(corrected(board, RemoveTerrain(id="t1")), view(FAR, HUT)).table.terrain == ()


def test_a_piece_drawn_during_a_scan_keeps_its_id_from_the_scans():
    blank = Board(table=Table(mat=MAT))
    scanned = Table(mat=MAT, terrain=survey(view(NEAR, HUT)), scan=REPORT)
    board = corrected(blank, PutTerrain(outline_in=[(1, 1), (3, 1), (3, 3)]))
    drawn, found = with_terrain_of(board, scanned).table.terrain
    assert drawn == board.table.terrain[0] and found.id == "t2"


def test_a_crossed_outline_is_refused():
    with pytest.raises(Refusal, match="crosses itself"):
        corrected(Board(table=table(model("a1", 1, 1))), PutTerrain(outline_in=[(0, 0), (4, 4), (4, 0), (0, 4)]))


@pytest.mark.slow
def test_a_rendered_house_is_found_by_a_scan_and_by_a_tap_on_its_roof():
    scene, camera = empty_table("house", MAT), close_up((15, 11), 36, 45, 0, (1600, 1200))
    add_building(scene, (14.5, 10), (5, 4), 3)
    add_unit(scene, Round(diameter_mm=32), 5, (5, 6))
    shot = photograph(scene, camera)
    result = scan(Photo(shot.pixels), "30x22", corners=camera.to_photo(corners_in(MAT)))
    (piece,) = result.table.terrain
    assert result.table.scan.sought_terrain and overlap(piece, HUT) > 0.65  # its silhouette's is 0.5
    assert shapely.Polygon(piece.outline_in).buffer(piece.error_in).contains(HUT)
    assert abs(piece.height_in - 3) < piece.height_error_in
    assert np.allclose(piece.seen_px, result.calibration.camera.to_photo(piece.outline_in), atol=0.1)
    roof_in = tuple(camera.to_table(camera.to_photo((14.5, 11.5, 3))))
    assert overlap(tapped_piece((Finder(result.photo), result.calibration), (), roof_in), HUT) > 0.65


def test_a_piece_with_no_edge_in_the_photo_is_not_proposed_and_its_ground_stays_in_doubt():
    finder, calibration = view(NEAR, HUT)
    mottled = np.random.default_rng(0).integers(90, 110, (*SIZE_PX[::-1], 3), np.uint8)
    is_hut = finder.pyramid.level(0) > 100
    finder.pyramid = Pyramid(np.where(cv2.dilate(is_hut.view(np.uint8), np.ones((25, 25))), mottled // 2 + 50, mottled))
    terrain, unseen_in = survey_terrain([(finder, calibration)], table(), ())
    assert terrain == ()
    assert shapely.Polygon(unseen_in[0]).contains(HUT.centroid)


def test_a_place_is_vacant_only_where_the_network_sees_the_mat():
    finder, calibration = view(NEAR, HUT)
    categories = finder.scene.maps[0].categories
    categories[:, :250] = np.eye(len(CATEGORIES))[CATEGORIES.index("hand")]
    top = TopView.of(np.zeros((*SIZE_PX[::-1], 3), np.uint8), calibration, finder.scene)
    bare, behind, under_a_hand = (
        top.base(table(model("a1", *at_in)).models[0]) for at_in in ((20, 5), (14.5, 13), (4, 11))
    )
    assert [top.is_vacant(spots) for spots in (bare, behind, under_a_hand)] == [True, False, False]
    assert [top.is_occupied(spots) for spots in (bare, behind, under_a_hand)] == [False, True, True]


@pytest.mark.parametrize(
    ("width_in", "height_in", "is_empty"), [(0.6, 0.6, True), (2.6, 4.5, False)], ids=["die", "can"]
)
def test_a_can_may_hide_a_model_and_a_die_may_not(width_in, height_in, is_empty):
    finder, calibration = view(NEAR, shapely.Point(15, 11 - width_in).buffer(width_in / 2), height_in=height_in)
    categories, swapped = finder.scene.maps[0].categories, [*map(CATEGORIES.index, ("terrain", "clutter"))]
    categories[..., swapped] = categories[..., swapped[::-1]]
    known, photo = table(model("a1", 15, 11)), Photo(np.zeros((*SIZE_PX[::-1], 3), np.uint8))
    evidence = HandheldEvidence(Shot(photo, calibration, finder.scene), None, known, [])
    assert evidence.is_surely_empty(known.models[0]) == is_empty


def test_a_faint_footprint_on_a_towers_roof_is_no_piece():
    finder, calibration = view(NEAR, shapely.box(12, 4, 16, 8), height_in=7)
    x_px, y_px = NEAR.to_photo((14, 6, 7)).astype(int)
    finder.scene.maps[0].footprints[y_px - 12 : y_px + 12, x_px - 20 : x_px + 20, FOOTPRINTS.index("terrain")] = 0.3
    (piece,) = survey((finder, calibration))
    assert overlap(piece, shapely.box(12, 4, 16, 8)) > 0.85
