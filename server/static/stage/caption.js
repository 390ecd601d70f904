// A few lines of words beside a line on the table, where they hide least.

import { svg } from "../common/dom.js";
import { apart, middleOf } from "../common/geometry.js";
import { toPixel } from "./camera.js";

const [PADDING_PX, LINE_PX, TEXT_PX] = [6, 15, 12];
/** From the line, on either side of it. */
const GAPS_PX = [12, -12, 36, -36, 60, -60];
const FONT = `650 ${TEXT_PX}px system-ui, sans-serif`;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = FONT;

/**
 * @param {{text: string, tone: string}[]} lines
 * @param {number[][]} ends
 * @param {Point[]} spared Points that it had better not hide.
 * @returns {import("./marks.js").Mark}
 */
export function captionMark(lines, ends, spared) {
  const width = Math.max(...lines.map(({ text }) => ruler.measureText(text).width)) + 2 * PADDING_PX;
  const height = lines.length * LINE_PX + PADDING_PX;
  return (camera) => {
    const [from, to] = ends.map((end) => toPixel(camera, end));
    if (![...from, ...to].every(Number.isFinite)) return svg("g");
    const [left, top] = leastInTheWay(
      placesBeside(from, to, [width, height], camera.size_px),
      [width, height],
      [from, to, middleOf([from, to])],
      spared.map((point) => toPixel(camera, point)),
    );
    const words = lines.map(({ text, tone }, index) =>
      svg("tspan", { class: tone, x: PADDING_PX, y: (index + 1) * LINE_PX }, text),
    );
    return svg(
      "g",
      { class: "answer caption", transform: `translate(${left},${top})` },
      svg("rect", { width, height, rx: PADDING_PX }),
      svg("text", { "font-size": TEXT_PX }, ...words),
    );
  };
}

/**
 * Top left corners for a box that clears a line and stays on the screen, the nearest first.
 * @param {Point} from
 * @param {Point} to
 * @param {Point} size
 * @param {Point} screen
 */
function placesBeside(from, to, size, screen) {
  const length = apart(from, to);
  const across = length ? [(to[1] - from[1]) / length, (from[0] - to[0]) / length] : [0, -1];
  const clear = (Math.abs(across[0]) * size[0] + Math.abs(across[1]) * size[1]) / 2;
  return GAPS_PX.map((gap) =>
    middleOf([from, to]).map((middle, axis) => {
      const start = middle + across[axis] * (gap + Math.sign(gap) * clear) - size[axis] / 2;
      return Math.max(0, Math.min(screen[axis] - size[axis], start));
    }),
  );
}

/**
 * @param {number[][]} places
 * @param {Point} size
 * @param {Point[]} vital Hiding one of these is worse than hiding all the others.
 * @param {Point[]} others
 */
function leastInTheWay(places, size, vital, others) {
  const costs = places.map((place) => {
    const isHidden = (/** @type {Point} */ point) =>
      point.every((at, axis) => at > place[axis] - PADDING_PX && at < place[axis] + size[axis] + PADDING_PX);
    return vital.filter(isHidden).length * (others.length + 1) + others.filter(isHidden).length;
  });
  return places[costs.indexOf(Math.min(...costs))];
}
