// Plane geometry for pointing at things. Rulings are the server's.

export const MM_PER_IN = 25.4;
const CURVE_POINTS = 32;
const RING_POINTS = 120;
const RING_STEP_IN = 0.25;

/** @param {Model} model @returns {Point} */
export const centreOf = (model) => [model.x_in, model.y_in];

/** @param {number[]} from @param {number[]} to */
export const apart = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** @param {Point} from @param {Point} to */
export const bearingDeg = (from, to) => (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;

/** @param {number[]} from @param {number[]} to @returns {Point} */
const between = (from, to, share = 0.5) => [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];

/** @param {number[][]} points @returns {[Point, Point]} The least x and y, then the greatest. */
export function boundsOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [
    [Math.min(...xs), Math.min(...ys)],
    [Math.max(...xs), Math.max(...ys)],
  ];
}

/** @param {number[][]} points */
export const middleOf = (points) => between(...boundsOf(points));

/** @param {Point} corner @param {Point} opposite @returns {Point[]} */
export const rectangle = ([x0, y0], [x1, y1]) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];

/** @param {Mat} mat */
export const cornersOf = (mat) => rectangle([0, 0], [mat.width_in, mat.depth_in]);

/** @param {number[]} centre @param {number} radius @returns {Point[]} */
export function circle([x, y], radius, count = CURVE_POINTS) {
  const angles = Array.from({ length: count }, (_, step) => (2 * Math.PI * step) / count);
  return angles.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
}

/** @param {Point} centre @param {number} diameter_mm */
export const disc = (centre, diameter_mm) => circle(centre, diameter_mm / MM_PER_IN / 2);

/**
 * The edge of a model's base.
 * @param {Model} model
 * @returns {Point[]}
 */
export function outlineOf(model) {
  const { base, x_in, y_in } = model;
  if (base.shape === "round") return disc(centreOf(model), base.diameter_mm);
  const turn = ((model.facing_deg ?? 90) * Math.PI) / 180;
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return (base.shape === "rect" ? rectangle([-1, -1], [1, 1]) : circle([0, 0], 1))
    .map(([ahead, left]) => [(ahead * base.depth_mm) / MM_PER_IN / 2, (left * base.width_mm) / MM_PER_IN / 2])
    .map(([ahead, left]) => [x_in + ahead * cos - left * sin, y_in + ahead * sin + left * cos]);
}

/** @param {Point[]} outline */
const edgesOf = (outline) => outline.map((start, index) => [start, outline[(index + 1) % outline.length]]);

/** @param {Point[]} outline @param {Point} point */
export function encloses(outline, [x, y]) {
  const crossed = edgesOf(outline).filter(
    ([[x0, y0], [x1, y1]]) => y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0),
  );
  return crossed.length % 2 === 1;
}

/**
 * How far a point is outside an outline: 0 inside it.
 * @param {Point[]} outline
 * @param {Point} point
 */
export function gapTo(outline, point) {
  if (encloses(outline, point)) return 0;
  return Math.min(
    ...edgesOf(outline).map(([start, end]) => {
      const along = (point[0] - start[0]) * (end[0] - start[0]) + (point[1] - start[1]) * (end[1] - start[1]);
      return apart(point, between(start, end, Math.max(0, Math.min(1, along / apart(start, end) ** 2 || 0))));
    }),
  );
}

/**
 * A convex outline, grown by `reach`, as a closed run of short steps.
 * @param {Point[]} outline
 * @param {number} reach
 */
function grown(outline, reach) {
  const ring = circle([0, 0], reach, RING_POINTS).map(([dx, dy]) => {
    const [x, y] = outline.reduce((best, each) =>
      each[0] * dx + each[1] * dy > best[0] * dx + best[1] * dy ? each : best,
    );
    return /** @type {Point} */ ([x + dx, y + dy]);
  });
  const steps = edgesOf(ring).flatMap(([start, end]) => {
    const count = Math.ceil(apart(start, end) / RING_STEP_IN);
    return Array.from({ length: count }, (_, step) => between(start, end, step / count));
  });
  return [...steps, ring[0]];
}

/**
 * The edge of all that lies within `reach_in` of some base, as runs of points.
 * @param {Model[]} models
 * @param {number} reach_in
 */
export function rangeRing(models, reach_in) {
  const bases = models.map((model) => ({ centre: centreOf(model), outline: outlineOf(model) }));
  /** @param {typeof bases[0]} base @param {Point} point */
  const covers = ({ centre, outline }, point) =>
    apart(centre, point) < reach_in + apart(centre, outline[0]) + apart(centre, outline[outline.length / 4]) &&
    gapTo(outline, point) < 0.998 * reach_in;
  return bases.flatMap((base) => {
    /** @type {Point[][]} */
    const runs = [[]];
    for (const point of grown(base.outline, reach_in)) {
      if (bases.some((other) => other !== base && covers(other, point))) runs.push([]);
      else runs[runs.length - 1].push(point);
    }
    return runs.filter((run) => run.length > 1);
  });
}

/**
 * The points that a view must hold to show an answer. Where it has a line, the rings round that are left out.
 * @param {Shape[]} shapes
 */
export function extentOf(shapes) {
  const hasLine = shapes.some(({ shape }) => shape === "line");
  return shapes
    .filter(({ shape, tone }) => !hasLine || shape === "line" || tone === "to")
    .flatMap(
      ({ points_in, outline_in, centre_in, radius_in }) =>
        points_in ?? outline_in ?? (centre_in ? circle(centre_in, radius_in ?? 0) : []),
    );
}
