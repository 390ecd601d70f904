"""How well a scan finds terrain, and how true its sight answers are, on rendered club tables with no terrain given.

    python benchmarks/terrain.py [--tables N] [--seed FIRST] [--game ID]

Each table is photographed from two sides, and its cameras are known. A dispute is a random pair of models, asked of the
scan as it came. Its questions are then answered from the truth. A table takes about a minute.
"""

import argparse
import math
import random
from collections import defaultdict

import numpy as np
import shapely

from tapeless import ask
from tapeless.calibration.calibration import Calibration
from tapeless.capture.photos import decode_photo
from tapeless.core.bases import outline_in
from tapeless.core.board import Board
from tapeless.core.table import FINGER_ERROR_IN, Terrain
from tapeless.datasets.club_tables import lay_out_club_table
from tapeless.datasets.photography import jpeg_bytes, photograph
from tapeless.datasets.rigs import close_up
from tapeless.datasets.segmentation import plans_in
from tapeless.play.corrections import corrected, read_correction
from tapeless.rules_adapter import find_game
from tapeless.vision.detection.finder import Finder
from tapeless.vision.scan import scan
from tapeless.vision.terrain.outlines import corners_of, shape_of

DISPUTES, MOST_QUESTIONS, FOUND_IN = 150, 6, 0.5
TALL_IN, LEAST_AREA_IN2 = 0.6, 1.5
CHOICES = {"ruin": "ruin", "forest": "wood", "field": "low", "crater": "low"}
"""What a player calls each kind of rendered piece. The others are solid."""


def known_view(shot, mat):
    """As a JPEG, with its true camera."""
    photo = decode_photo(jpeg_bytes(shot.pixels, 88), "A render")
    return Finder(photo), Calibration(shot.camera, mat, "given", np.full((3, 3), 0.05))


def photographed(seed):
    """Two views, and the truth."""
    scene, first = lay_out_club_table(f"terrain {seed}")
    chance, (x_in, y_in, _) = scene.chance, first.eye_in
    from_deg = math.degrees(math.atan2(y_in - 15, x_in - 22)) + 90 + chance.pick(90, 180, 180, 270)
    cameras = first, close_up((22, 15), chance.uniform(34, 44), chance.uniform(30, 55), from_deg, first.size_px)
    shots = [photograph(scene, camera, samples=2) for camera in cameras]
    views = [known_view(shot, scene.mat) for shot in shots]
    models = map(with_its_tray, shots[0].table.models, scene.models)
    return views, shots[0].table.but(models=tuple(models), terrain=tuple(true_pieces(scene)))


def with_its_tray(model, miniature):
    """A tray is solid, so no line passes under a model that stands on one."""
    tray_in = min(model.z_in, round(miniature.tray_height / 25.4, 4))
    return model.but(z_in=model.z_in - tray_in, height_in=model.height_in + tray_in)


def true_pieces(scene):
    """Each as what stands in a model's way, so a ruin is its walls."""
    for number, prop in enumerate(prop for prop in scene.props if prop.category == "terrain"):
        plan = shapely.union_all([shapely.multipoints(corners).convex_hull for corners in plans_in(prop)])
        height_in = max(thing.top for thing in prop.things) / 25.4
        for part, shape in enumerate(shapely.get_parts(plan.buffer(0.3).buffer(-0.3))):
            if shape.area > 0.2:
                corners_in, kind = corners_of(shape.simplify(0.04)), getattr(prop, "kind", "forest")
                yield Terrain(id=f"{number}.{part}", kind=kind, outline_in=corners_in, height_in=height_in)


def likest(piece, others):
    shape = shape_of(piece).buffer(0.2)
    area, other = max((((shape & shape_of(each)).area, each) for each in others), key=lambda x: x[0], default=(0, None))
    return other if area > 0.2 else None


def count_pieces(tally, table, truth, cameras):
    tally["pieces proposed where none is"] += [likest(piece, truth.terrain) is None for piece in table.terrain]
    for true in truth.terrain:
        shape = shape_of(true)
        is_seen = all(camera.sees(shape.centroid.coords[0]) for camera in cameras)
        if true.height_in < TALL_IN or shape.convex_hull.area < LEAST_AREA_IN2 or not is_seen:
            continue
        tally["tall pieces found"].append(bool(piece := likest(true, table.terrain)))
        if piece:
            edges, steps = (shape.exterior, shape_of(piece).exterior), np.linspace(0, 1, 60)
            off_in = np.r_[
                *(shapely.distance(a.interpolate(steps, normalized=True), b) for a, b in (edges, edges[::-1]))
            ]
            tally["median: outline off, in"].append(off_in.mean())
            tally["outline's error holds"].append((off_in <= piece.error_in).mean())
            tally["kind right"].append(piece.kind == true.kind)
        if piece and piece.height_in:
            tally["median: height off, as a share"].append(abs(piece.height_in / true.height_in - 1))
            tally["height's error holds"].append(abs(piece.height_in - true.height_in) <= piece.height_error_in)


def true_answer(guess, table, truth, parties):
    """What corrections a player would send. `parties` gives the two true models, by the scan's ids."""
    choices = {choice.name: choice.correction for choice in guess.choices}
    if guess.about in ("kind", "height", "outline"):
        piece = next(piece for piece in table.terrain if piece.id == guess.subject)
        return [*missed_models(shape_of(piece), table, truth), *about_piece(guess, piece, table, truth, parties)]
    if guess.about in ("behind", "unseen"):
        areas = next((piece.hides_in for piece in table.terrain if piece.id == guess.subject), table.unseen_in)
        ground = shapely.union_all([*map(shapely.Polygon, areas)])
        hidden = [drawn(true, table) for true in truth.terrain if (shape_of(true) & ground).area > 0.2]
        return [*missed_models(ground.buffer(FOUND_IN), table, truth), *hidden, choices["clear"]]
    members = [model for model in (*table.models, *table.doubtful) if guess.subject in (model.id, model.unit)]
    true = next((parties[model.id] for model in members if model.id in parties), None) or at(members[0], truth)
    true = true or (under(members[0], truth) if guess.about == "place" else None)
    names = [model.id for model in members]
    if true is None:
        return {"do": "remove", "models": [names[0]], "fate": "not_a_model"}
    if guess.about == "figure_height":
        heights_in = [(at(model, truth) or true).height_in for model in members]
        heights_in = [parties[n].height_in if n in parties else h for n, h in zip(names, heights_in, strict=True)]
        return [{"do": "edit_models", "models": [n], "height_in": h} for n, h in zip(names, heights_in, strict=True)]
    if guess.about == "level":
        return choices["top" if true.z_in else "mat"]
    if guess.about == "place":
        return retraced(members[0], true, choices["right"])
    if guess.about == "base":
        return {"do": "edit_models", "models": names, "base": true.base.model_dump()}
    return {"do": "accept", "models": names} if guess.about == "model" else None


def about_piece(guess, piece, table, truth, parties):
    """Touching pieces are proposed as one. A player speaks of the part that is in the way, but redraws them all."""
    choices = {choice.name: choice.correction for choice in guess.choices}
    line = shapely.LineString([(model.x_in, model.y_in) for model in parties.values()])
    crossed = [each for each in truth.terrain if shape_of(each).intersects(line) and likest(piece, [each])]
    true = max(crossed, key=lambda each: (each.kind not in CHOICES, each.height_in), default=None)
    if (true := true or likest(piece, truth.terrain)) is None:
        return [{"do": "remove_terrain", "id": piece.id}]
    if guess.about == "kind":
        return [choices[CHOICES.get(true.kind, "solid")]]
    if guess.about == "outline":
        rest = [drawn(each, table) for each in truth.terrain if each != true and likest(each, table.terrain) == piece]
        return [{"do": "put_terrain", "id": piece.id, "outline_in": true.outline_in}, *rest]
    tops_in = [model.z_in + model.height_in for model in parties.values()]
    name = "taller" if true.height_in > max(tops_in) else "lower" if true.height_in < min(tops_in) else None
    return [choices.get(name, {"do": "put_terrain", "id": piece.id, "height_in": true.height_in})]


def under(model, truth):
    """The true one that its outline covers most."""
    own, *others = (
        shapely.Polygon(outline_in(each.base, each.x_in, each.y_in, each.facing_deg or 0))
        for each in (model, *truth.models)
    )
    areas = shapely.area(shapely.intersection(own, others))
    return truth.models[areas.argmax()] if areas.max() > own.area / 4 else None


def retraced(model, true, it_is_right):
    """Each tap is off as a finger's is."""

    def tapped(point_in):
        return [random.gauss(part, FINGER_ERROR_IN / 2.45) for part in point_in]

    if model.base.shape == true.base.shape == "rect":
        corners_in = outline_in(true.base, true.x_in, true.y_in, true.facing_deg)
        return it_is_right | {"corners_in": [*map(tapped, corners_in)]}
    x_in, y_in = tapped((true.x_in, true.y_in))
    return [{"do": "place", "model": model.id, "x_in": x_in, "y_in": y_in}, it_is_right]


def missed_models(ground, table, truth):
    """A correction that adds each, on the ground that a question lights up."""
    for true in truth.models:
        if ground.contains(shapely.Point(true.x_in, true.y_in)) and not at(true, table):
            yield {"do": "add_model", **true.model_dump(include={"x_in", "y_in", "base", "facing_deg", "height_in"})}


def drawn(true, table):
    kind = find_game(table.game).usual_kinds[CHOICES.get(true.kind, "solid")]
    return {"do": "put_terrain", "kind": kind, "outline_in": true.outline_in, "height_in": true.height_in}


def at(model, table):
    apart_in = {math.dist((model.x_in, model.y_in), (each.x_in, each.y_in)): each for each in table.models}
    return apart_in[min(apart_in)] if min(apart_in, default=FOUND_IN) < FOUND_IN else None


def count_disputes(tally, table, truth, game):
    kinds = find_game(game).usual_kinds
    ruled = truth.but(game=game, terrain=tuple(p.but(kind=kinds[CHOICES.get(p.kind, "solid")]) for p in truth.terrain))
    ruled = ruled.but(models=tuple(model.but(traits={}) for model in ruled.models))
    paired = [(model, true) for model in table.models if (true := at(model, truth))]
    for (one, first), (other, second) in [random.sample(paired, 2) for _ in range(DISPUTES * (len(paired) > 1))]:
        if first is second:
            continue
        right = ask(ruled, {"ask": "sight", "from": first.id, "to": second.id}).verdict
        board, question, asked = Board(table=table.but(game=game)), {"ask": "sight", "from": one.id, "to": other.id}, []
        answer = ask(board.table, question)
        tally["firm at once"].append(answer.verdict != "too_close")
        tally["  of those, wrong"] += [answer.verdict != right] * (answer.verdict != "too_close")
        while answer.verdict == "too_close" and answer.guesses and len(asked) < MOST_QUESTIONS:
            if not (given := true_answer(answer.guesses[0], board.table, truth, {one.id: first, other.id: second})):
                break
            asked.append(answer.guesses[0].about)
            board = corrected(board, [*map(read_correction, given if isinstance(given, list) else [given])]).board
            answer = ask(board.table, question)
        tally["firm after its questions"].append(is_firm := answer.verdict != "too_close")
        tally["  of these, wrong"] += [answer.verdict != right] * is_firm
        tally["firm, with no outline redrawn"].append(is_firm and not {"outline", "place"} & {*asked})
        tally["more than two questions"].append(len(asked) > 2)


def report(tallies):
    print(f"{'':34}" + "".join(f"{name:>20}" for name in tallies))
    for figure in next(iter(tallies.values())):
        mean = np.median if figure.startswith("median") else np.mean
        print(f"{figure:34}" + "".join(f"{mean(t[figure]):11.3f} of {len(t[figure]):5}" for t in tallies.values()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--game", default="generic")
    arguments, tallies = parser.parse_args(), {"one photo": defaultdict(list), "two photos": defaultdict(list)}
    for seed in range(arguments.seed, arguments.seed + arguments.tables):
        views, truth = photographed(seed)
        for count, tally in enumerate(tallies.values(), 1):
            random.seed(seed)
            table = scan(views[:count])
            count_pieces(tally, table, truth, [calibration.camera for _, calibration in views])
            count_disputes(tally, table, truth, arguments.game)
    report(tallies)


if __name__ == "__main__":
    main()
