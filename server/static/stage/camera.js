// The camera of calibration/camera.py, for turning fingers into inches and back.

const MAP_EYE_IN = 1e5;
const NEWTON_STEPS = 8;

/** @param {number[]} one @param {number[]} other */
const dot = (one, other) => one[0] * other[0] + one[1] * other[1] + one[2] * other[2];

/**
 * Straight down from very far above, at one pixel to the inch.
 * @param {Mat} mat
 * @returns {Camera}
 */
export function fromAbove({ width_in, depth_in }) {
  return {
    size_px: [width_in, depth_in],
    focal_px: MAP_EYE_IN,
    centre_px: [(width_in - 1) / 2, (depth_in - 1) / 2],
    bend: [0, 0],
    axes: [
      [1, 0, 0],
      [0, -1, 0],
      [0, 0, -1],
    ],
    eye_in: [width_in / 2, depth_in / 2, MAP_EYE_IN],
  };
}

/**
 * Its picture, enlarged and then shifted.
 * @param {Camera} camera
 * @param {number} scale
 * @param {Point} shift
 * @param {Point} size_px
 * @returns {Camera}
 */
export function zoomed({ focal_px, centre_px: [x, y], bend, axes, eye_in }, scale, shift, size_px) {
  return {
    size_px,
    focal_px: focal_px * scale,
    centre_px: [x * scale + shift[0], y * scale + shift[1]],
    bend,
    axes,
    eye_in,
  };
}

/**
 * Whether two cameras differ only by a zoom and a shift.
 * @param {Camera} one
 * @param {Camera} other
 */
export const samePose = (one, other) => String([one.eye_in, one.axes]) === String([other.eye_in, other.axes]);

/**
 * NaN behind the lens.
 * @param {Camera} camera
 * @param {number[]} point
 * @returns {Point}
 */
export function toPixel({ focal_px, centre_px, bend: [k1, k2], axes, eye_in }, [x, y, z = 0]) {
  const [right, down, ahead] = axes.map((axis) => dot(axis, [x - eye_in[0], y - eye_in[1], z - eye_in[2]]));
  const ideal = ahead > 0 ? [right / ahead, down / ahead] : [NaN, NaN];
  const wanted2 = ideal[0] ** 2 + ideal[1] ** 2;
  let shrink = 1 / Math.cbrt(1 + 3 * Math.max(k1, 0) * wanted2);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const r2 = wanted2 * shrink ** 2;
    shrink -= (shrink * (1 + r2 * (k1 + r2 * k2)) - 1) / (1 + r2 * (3 * k1 + 5 * k2 * r2));
  }
  return [centre_px[0] + ideal[0] * shrink * focal_px, centre_px[1] + ideal[1] * shrink * focal_px];
}

/**
 * Where a pixel meets the mat; null above the horizon.
 * @param {Camera} camera
 * @param {Point} pixel
 * @returns {Point | null}
 */
export function toTable({ focal_px, centre_px, bend: [k1, k2], axes, eye_in }, pixel) {
  const [right, down] = [0, 1].map((axis) => (pixel[axis] - centre_px[axis]) / focal_px);
  const r2 = right ** 2 + down ** 2;
  const spread = 1 + r2 * (k1 + r2 * k2);
  const ray = [0, 1, 2].map((axis) => spread * (right * axes[0][axis] + down * axes[1][axis]) + axes[2][axis]);
  const reach = -eye_in[2] / ray[2];
  return reach > 0 ? [eye_in[0] + ray[0] * reach, eye_in[1] + ray[1] * reach] : null;
}
