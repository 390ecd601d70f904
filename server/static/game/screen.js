// The screen of a game: the stage, its buttons, and one tab's panel.

import { get } from "../common/api.js";
import { button, fill, h, hint, photoButton } from "../common/dom.js";
import { icon, iconButton } from "../common/icons.js";
import { notify } from "../common/notices.js";
import { clockText, lengths, spoken } from "../common/words.js";
import { armiesTab } from "../tabs/armies.js";
import { askTab } from "../tabs/ask.js";
import { logTab } from "../tabs/log.js";
import { shareTab } from "../tabs/share.js";
import { terrainTab } from "../tabs/terrain.js";
import { connect } from "./connection.js";
import { showAnswers } from "./dispute.js";
import { Match } from "./match.js";
import { addPhotos, placeCameraByHand } from "./photos.js";

const TABS = { ask: askTab, armies: armiesTab, terrain: terrainTab, log: logTab, share: shareTab };
const EDITING_TABS = ["armies", "terrain"];

/** @typedef {keyof typeof TABS} TabName */

/** @param {string} id @param {Session} session */
export async function showGame(id, session) {
  /** @type {Game} */
  const game = await get(`/games/${encodeURIComponent(id)}`);
  const match = new Match(game, await get(`/rules/${encodeURIComponent(game.board.table.game)}`), session);
  const { stage } = match;
  lengths.unit = localStorage.unit ?? match.rules.length_unit;

  const [top, nav, panel] = [h("header"), h("nav"), h("section", { className: "panel stack" })];
  const names = /** @type {TabName[]} */ (Object.keys(TABS)).filter((name) => match.isPlayer || !EDITING_TABS.includes(name));
  const tabs = Object.fromEntries(names.map((name) => [name, TABS[name](match)]));
  let open = "ask";
  let connected = true;
  let pressed = false;
  let stale = false;

  /** Building the panel again would lose what is being typed, or the button that is being pressed. */
  function renderPanel() {
    const children = tabs[open].render();
    stale = pressed || Boolean(panel.querySelector("input:focus:not([type=range], [type=file])"));
    if (stale || (children.length === panel.children.length && children.every((child, at) => child === panel.children[at]))) return;
    const { scrollTop } = panel;
    fill(panel, ...children);
    panel.scrollTop = scrollTop;
  }

  function render() {
    match.paint(stage);
    stage.tool = tabs[open].tool ?? {};
    fill(top, ...topBar(match, connected));
    renderPanel();
  }

  /** @param {string} name */
  function openTab(name) {
    tabs[open].leave?.();
    stage.picking?.cancel();
    stage.mark([]);
    stage.drawShapes([]);
    if (EDITING_TABS.includes(name)) match.past = null;
    open = name;
    for (const each of nav.children) each.setAttribute("aria-pressed", String(each === nav.children[names.indexOf(/** @type {TabName} */ (name))]));
    fill(panel);
    render();
  }

  const catchUp = () => setTimeout(() => stale && renderPanel());
  panel.addEventListener("pointerdown", (event) => (pressed = !(event.target instanceof HTMLSelectElement)));
  panel.addEventListener("focusout", catchUp);
  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, () => setTimeout(() => {
      pressed = false;
      catchUp();
    }, 50));
  }
  stage.element.addEventListener("pointerdown", () => panel.querySelector("input:focus")?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" })));

  match.changed = render;
  fill(nav, ...names.map((name) => button(icon(name, spoken(name)), () => openTab(name))));
  fill(stage.controls, ...stageControls(match));
  fill(document.body, h("main", { className: "screen" }, top, stage.element, panel, nav));
  openTab(open);
  connect(game.id, {
    game: (newer) => match.accept(newer),
    entry: (/** @type {Entry} */ entry) => entry.kind === "state" && notify(entry.text),
    shown: ({ answers }) => showAnswers(match, answers),
    camera: (status) => {
      session.camera = status;
      fill(top, ...topBar(match, connected));
    },
  }, (now) => {
    connected = now;
    render();
  });
}

/** @param {Match} match @param {boolean} connected */
function topBar(match, connected) {
  const { camera } = match.session;
  const lost = camera?.game === match.live.id && camera.state === "lost";
  const status = connected ? match.rules.title : h("span", { className: "too_close" }, "Reconnecting…");
  return [
    iconButton("back", "All games", () => location.assign("/")),
    h("div", { className: "title" }, h("h1", {}, clockText(match.game.board.clock)), hint(status)),
    lost && match.isPlayer && button("Mat lost", () => placeCameraByHand(match), "too_close"),
    match.past && button("Back to now", match.showing(() => (match.past = null)), "main"),
    match.game.picture && button(match.asMap ? "Photo" : "Map", match.showing(() => (match.asMap = !match.asMap))),
    Object.assign(button(lengths.unit, match.showing(() => (localStorage.unit = lengths.unit = lengths.unit === "in" ? "cm" : "in"))), {
      title: "Inches or centimetres",
    }),
  ];
}

/** @param {Match} match */
function stageControls(match) {
  const fit = iconButton("fit", "Whole table", () => match.stage.frame());
  if (!match.isPlayer) return [fit];
  return [
    fit,
    iconButton("undo", "Undo", async () => notify((await match.write("undo")).text)),
    iconButton("redo", "Redo", async () => notify((await match.write("redo")).text)),
    photoButton(icon("camera", "New photo"), (photos) => addPhotos(match, photos), { capture: true, className: "round main" }),
  ];
}
