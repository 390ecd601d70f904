// The panel beside the stage. It is built again after every change, but never under the player's hands.

import { fill, h } from "../common/dom.js";

const FIELD_IN_USE = ":is(select, input:not([type=range], [type=file])):focus";
/** A touch's click comes a little after the finger lifts. */
const CLICK_DELAY_MS = 50;

/** @param {() => Child[]} build */
export function makePanel(build) {
  const element = h("section", { className: "panel stack" });
  let pressed = false;
  let stale = false;

  /** @returns {HTMLElement | null} */
  const fieldInUse = () => element.querySelector(FIELD_IN_USE);

  function render() {
    const children = build();
    stale = pressed || Boolean(fieldInUse());
    const unchanged =
      children.length === element.children.length && children.every((child, at) => child === element.children[at]);
    if (stale || unchanged) return;
    const { scrollTop } = element;
    fill(element, ...children);
    element.scrollTop = scrollTop;
  }

  function catchUp() {
    if (stale) render();
  }

  function release() {
    pressed = false;
    catchUp();
  }

  addEventListener(
    "pointerdown",
    ({ target }) => {
      pressed = target instanceof Element && element.contains(target) && !target.closest("select");
      if (target !== fieldInUse()) fieldInUse()?.blur(); // A phone leaves the focus in a field when a button is tapped.
    },
    { capture: true },
  );
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => setTimeout(release, CLICK_DELAY_MS));
  element.addEventListener("focusout", () => setTimeout(catchUp));
  return { element, render };
}
