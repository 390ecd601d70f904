// Scan a photo, tap two models, read the answer.

import { call } from "./api.js";
import { markModels, showOverlay, showPhoto } from "./stage.js";

const QUESTIONS = ["distance", "range", "sight", "arc", "cohesion"];
const CORNERS = ["near-left", "near-right", "far-right", "far-left"];
/** @type {Record<string, string>} */
const VERDICTS = { yes: "Yes", no: "No", too_close: "Too close to call" };
const CM_PER_IN = 2.54;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const scanning = /** @type {HTMLFormElement} */ (byId("scanning"));
const asking = /** @type {HTMLFormElement} */ (byId("asking"));

/** @type {{id: string, title: string, length_unit: string, questions: string[]}[]} */
let games = [];
/** @type {{id: string, table: any}} */
let held;
let lengthUnit = "in";
/** Counts changes, so that a slow reply never replaces a newer one. */
let latest = 0;

/** @param {string} headline @param {string[]} details */
function say(headline, details = [], tone = "") {
  byId("news").className = tone;
  byId("headline").textContent = headline;
  byId("detail").textContent = details.join("\n");
}

/** @param {Error} error */
function sayRefused(error) {
  say("That did not work.", [error.message], "refused");
}

async function start() {
  games = await (await call("/rules")).json();
  const { mat, game } = await (await call("/defaults")).json();
  scanning.game.replaceChildren(...games.map(({ id, title }) => new Option(title, id, false, id === game)));
  scanning.mat.value ||= mat ? `${mat.width_in}x${mat.depth_in}` : (localStorage.getItem("mat") ?? "");
}

/** @param {string[]} corners */
async function scan(corners = []) {
  const form = new FormData(scanning);
  if (corners.length) form.set("corners", corners.join(" "));
  latest += 1;
  say("Scanning…");
  setBusy(true);
  try {
    held = await (await call("/scans", form)).json();
  } finally {
    setBusy(false);
  }
  localStorage.setItem("mat", scanning.mat.value);
  offerQuestions();
  await refresh();
}

/** @param {boolean} busy */
function setBusy(busy) {
  document.body.classList.toggle("busy", busy);
  scanning.inert = asking.inert = busy;
}

async function tapCorners() {
  if (!scanning.reportValidity()) return;
  /** @type {string[]} */
  const corners = [];
  const prompt = () => say(`Tap the mat's ${CORNERS[corners.length]} corner.`, ["Roughly will do."]);
  await showPhoto(scanning.photo.files[0], (x, y) => {
    corners.push(`${x.toFixed(1)},${y.toFixed(1)}`);
    if (corners.length < CORNERS.length) prompt();
    else if (corners.length === CORNERS.length) scan(corners).catch(sayRefused);
  });
  asking.hidden = true;
  prompt();
}

function offerQuestions() {
  const { table } = held;
  const game = games.find(({ id }) => id === table.game);
  lengthUnit = byId("length-unit").textContent = game?.length_unit ?? "in";
  asking.ask.replaceChildren(...QUESTIONS.filter((ask) => game?.questions.includes(ask)).map((ask) => new Option(ask)));
  for (const select of [asking.from, asking.to]) {
    select.replaceChildren(
      new Option("Tap a model", ""),
      ...table.units.map((/** @type {any} */ { id }) => new Option(`Unit ${id}`, id)),
      ...table.models.map((/** @type {any} */ { id }) => new Option(id, id)),
    );
  }
  asking.hidden = byId("save").hidden = false;
}

/** @returns {any[]} the model chosen as the target, or the models of the unit chosen */
function targets() {
  return held.table.models.filter((/** @type {any} */ { id, unit }) => [id, unit].includes(asking.to.value));
}

/** A camera cannot see which way a figure faces, so an arc needs the player to say. */
async function setFacing() {
  for (const model of targets()) {
    Object.assign(model, { facing_deg: asking.facing.valueAsNumber, facing_guessed: false });
  }
  held = await (await call(`/tables/${held.id}`, held.table, "PUT")).json();
}

function saveTable() {
  const file = new Blob([JSON.stringify(held.table, null, 1)], { type: "application/json" });
  byId("save").setAttribute("href", URL.createObjectURL(file));
}

/** The question that the form holds, or nothing while it lacks a model. */
function currentQuestion() {
  const [ask, from, to] = [asking.ask.value, asking.from.value, asking.to.value];
  if (ask === "cohesion" && from) {
    return { ask, unit: held.table.models.find((/** @type {any} */ { id }) => id === from)?.unit ?? from };
  }
  if (!from || !to) return undefined;
  return ask === "range" ? { ask, from, to, [`range_${lengthUnit}`]: asking.range.valueAsNumber } : { ask, from, to };
}

/** @param {string} id */
function pick(id) {
  const isSecond = asking.from.value && !asking.to.value && asking.ask.value !== "cohesion";
  if (isSecond && id !== asking.from.value) asking.to.value = id;
  else [asking.from.value, asking.to.value] = [id, ""];
  refresh().catch(sayRefused);
}

async function refresh() {
  const change = ++latest;
  const question = currentQuestion();
  const mark = () => markModels([asking.from.value, asking.to.value]);
  byId("range").hidden = asking.ask.value !== "range";
  byId("facing").hidden = asking.ask.value !== "arc" || !asking.to.value;
  const [target] = targets();
  asking.facing.value = target?.facing_guessed ? "" : (target?.facing_deg ?? "");
  mark();
  const answer = question && (await call(`/tables/${held.id}/ask`, question).then((reply) => reply.json(), (error) => error));
  if (change !== latest) return;
  if (answer instanceof Error) sayRefused(answer);
  else if (answer) say(headline(answer), [answer.why, ...answer.warnings], answer.verdict);
  else sayWhatNext();
  const drawn = answer instanceof Error ? undefined : question;
  const overlay = await (await call(`/tables/${held.id}/overlay?view=${asking.view.value}`, drawn)).text();
  if (change !== latest) return;
  showOverlay(overlay, pick);
  mark();
}

function sayWhatNext() {
  const { models, scan: report } = held.table;
  if (asking.from.value) return say("Now tap another.");
  const found = `${models.length} found. The mat is measured to ${report.calibration_error_in.toFixed(2)} in.`;
  say(models.length ? "Tap a model." : "No models in this photo.", [found, ...report.advice]);
}

/** @param {any} answer */
function headline(answer) {
  if (answer.verdict) return VERDICTS[answer.verdict];
  if ("arc" in answer) return `Arc: ${(answer.unsure.arc ?? [answer.arc]).join(" or ")}`;
  return `${(answer.distance_in * (lengthUnit === "cm" ? CM_PER_IN : 1)).toFixed(2)} ${lengthUnit}`;
}

scanning.addEventListener("submit", (event) => {
  event.preventDefault();
  scan().catch(sayRefused);
});
asking.addEventListener("submit", (event) => event.preventDefault());
asking.addEventListener("change", ({ target }) => {
  (target === asking.facing ? setFacing().then(refresh) : refresh()).catch(sayRefused);
});
byId("save").addEventListener("click", saveTable);
byId("tap-corners").addEventListener("click", () => tapCorners().catch(sayRefused));
start().catch(sayRefused);
