// Turns pointers and the wheel into taps, drags, pans and pinches, all in the element's pixels.

import { apart, middleOf } from "../common/geometry.js";

const TAP_SLOP_PX = 8;
const ZOOM_PER_WHEEL_PX = 1.002;

/**
 * @typedef {object} Gestures
 * @property {(at: Point) => void} tap
 * @property {(at: Point) => Drag | null} grab Gives null to pan instead.
 * @property {(from: Point, to: Point, factor: number) => void} zoom What was at `from` goes to `to`, enlarged.
 */

/** @param {SVGElement} element @param {Gestures} gestures */
export function listenForGestures(element, gestures) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  /** Where the only finger landed, for as long as it may still be a tap. @type {Point | null} */
  let landed = null;
  /** @type {Drag | null} */
  let drag = null;

  /** @param {MouseEvent} event @returns {Point} */
  function placeOf(event) {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  function abandon() {
    drag?.cancel();
    drag = landed = null;
  }

  element.onpointerdown = (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, placeOf(event));
    if (fingers.size === 1) landed = placeOf(event);
    else abandon();
  };

  element.onpointermove = (event) => {
    const at = placeOf(event);
    if (!fingers.has(event.pointerId) || (landed && apart(landed, at) < TAP_SLOP_PX)) return;
    if (landed) drag = gestures.grab(landed);
    landed = null;
    const before = [...fingers.values()];
    const after = [...fingers.set(event.pointerId, at).values()];
    const factor = after.length > 1 ? apart(after[0], after[1]) / (apart(before[0], before[1]) || 1) : 1;
    if (drag) drag.move(at);
    else gestures.zoom(middleOf(before), middleOf(after), factor);
  };

  element.onpointerup = (event) => {
    if (!fingers.delete(event.pointerId)) return;
    if (landed) gestures.tap(landed);
    drag?.drop();
    drag = landed = null;
  };

  element.onpointercancel = (event) => {
    fingers.delete(event.pointerId);
    abandon();
  };

  // Left to the browser, a quick drag swallows the next tap, and a tap clicks whatever it has put under the finger.
  for (const name of ["touchmove", "touchend"]) {
    element.addEventListener(name, (event) => event.cancelable && event.preventDefault(), { passive: false });
  }

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      gestures.zoom(placeOf(event), placeOf(event), ZOOM_PER_WHEEL_PX ** -event.deltaY);
    },
    { passive: false },
  );
}
