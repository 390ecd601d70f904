"use strict";
const SECONDS_A_STATE = 1.8;
const GLIDE_SHARE = 0.6;
const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const names = new Map(game.names);
const [width, depth] = game.mat;
const [map, slider, button] = ["map", "time", "play"].map(byId);

/** Each state in full, from the differences that the file holds. */
const states = [];
for (const step of game.steps) {
  const models = new Map(states.at(-1)?.models);
  for (const [id, values] of Object.entries(step.models)) {
    if (values) {
      const [x, y, length, breadth, facing, square, colour, unit] = values;
      models.set(id, { x, y: depth - y, length, breadth, facing, square, colour, unit });
    } else models.delete(id);
  }
  states.push({ ...step, models, terrain: step.terrain ?? states.at(-1).terrain });
}

function add(name, attributes) {
  const element = document.createElementNS(map.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return map.appendChild(element);
}

/** A model part of the way from one state to the next. It fades in or out if only one of them has it. */
function between(from, to, share) {
  if (!from || !to) return { ...(from ?? to), opacity: to ? share : 1 - share };
  const turn = ((to.facing - from.facing + 540) % 360) - 180;
  const [x, y] = ["x", "y"].map((axis) => from[axis] + (to[axis] - from[axis]) * share);
  return { ...to, x, y, facing: from.facing + turn * share, opacity: 1, from };
}

function drawModel({ x, y, length, breadth, facing, square, colour, opacity, from }) {
  if (from && Math.hypot(x - from.x, y - from.y) > 0.3) {
    add("line", { class: "trail", x1: from.x, y1: from.y, x2: x, y2: y, stroke: colour });
  }
  const round = square ? {} : { rx: length / 2, ry: breadth / 2 };
  const box = { x: -length / 2, y: -breadth / 2, width: length, height: breadth, ...round };
  add("rect", { class: "base", ...box, fill: colour, opacity, transform: `translate(${x} ${y}) rotate(${-facing})` });
}

function nameUnits(models) {
  for (const [unit, name] of names) {
    const members = models.filter((model) => model.unit === unit && model.opacity > 0.5);
    if (!members.length) continue;
    const x = members.reduce((sum, model) => sum + model.x, 0) / members.length;
    const y = Math.min(...members.map((model) => model.y - Math.max(model.length, model.breadth) / 2)) - 0.4;
    add("text", { x, y, "font-size": width / 55 }).textContent = name;
  }
}

/** Just after a whole number, the next state begins to arrive. */
function show(time) {
  const number = Math.ceil(time);
  const [before, after] = [states[Math.max(0, number - 1)], states[number]];
  const share = Math.min(1, (1 - number + time) / GLIDE_SHARE);
  map.replaceChildren();
  add("rect", { class: "mat", width, height: depth });
  for (const outline of after.terrain) {
    add("polygon", { class: "terrain", points: outline.map(([x, y]) => `${x},${depth - y}`).join(" ") });
  }
  const ids = new Set([...before.models.keys(), ...after.models.keys()]);
  const models = [...ids].map((id) => between(before.models.get(id), after.models.get(id), share));
  models.forEach(drawModel);
  nameUnits(models);
  byId("clock").textContent = `State ${number + 1} of ${states.length} \u00b7 ${after.clock}`;
  const lines = after.events.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  byId("events").replaceChildren(...lines);
}

let playing = false;
let lastMs = 0;

function play(wanted) {
  playing = wanted;
  button.textContent = playing ? "Pause" : "Play";
}

function tick(nowMs) {
  if (playing) {
    slider.valueAsNumber += Math.min(0.1, (nowMs - lastMs) / 1000) / SECONDS_A_STATE;
    show(slider.valueAsNumber);
    if (slider.valueAsNumber >= states.length - 1) play(false);
  }
  lastMs = nowMs;
  requestAnimationFrame(tick);
}

map.setAttribute("viewBox", `-1.5 -1.5 ${width + 3} ${depth + 3}`);
if (states.length) {
  slider.max = states.length - 1;
  slider.addEventListener("input", () => {
    play(false);
    show(slider.valueAsNumber);
  });
  button.addEventListener("click", () => {
    if (slider.valueAsNumber >= states.length - 1) slider.value = 0;
    play(!playing);
  });
  show(0);
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  requestAnimationFrame(tick);
} else byId("clock").textContent = "No state has been logged yet.";
