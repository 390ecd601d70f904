// Forms built from a game's JSON Schemas. Nothing here knows any game.

import { button, chip, grid, h, labelled, numberInput, row, select, textInput } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { counted, inchesPer, lengths, plain, spoken, withoutUnit } from "../common/words.js";
import { pickPoint, pickPoints } from "../stage/picking.js";
import { idField } from "./ids.js";

/** @import { Match } from "../game/match.js" */

const LENGTH_DECIMALS = 6;

/**
 * One value to edit. Null means that it is not given.
 * @typedef {object} Slot
 * @property {Match} match
 * @property {Schema} root
 * @property {string} name
 * @property {Schema} schema
 * @property {any} value
 * @property {(value: any) => unknown} change
 */

/**
 * Follows a reference, and drops null from a union.
 * @param {Schema} schema
 * @param {Schema} root
 * @returns {Schema}
 */
export function resolved(schema, root) {
  const { $ref, anyOf, ...own } = schema;
  if ($ref) return resolved({ ...root.$defs[$ref.split("/").pop()], ...own }, root);
  const kinds = anyOf?.filter((/** @type {Schema} */ kind) => kind.type !== "null") ?? [];
  return kinds.length === 1 ? resolved({ ...kinds[0], ...own }, root) : schema;
}

/**
 * A field for each of some properties of a schema, with the switches together at the end.
 * @param {Match} match
 * @param {Schema} schema
 * @param {Values} values
 * @param {(name: string, value: any) => unknown} change
 * @param {{names?: string[], usual?: Values, root?: Schema}} options `usual` replaces the schema's defaults.
 */
export function schemaForm(match, schema, values, change, { names, usual = {}, root = schema } = {}) {
  const fields = (names ?? Object.keys(schema.properties ?? {})).map((name) => {
    const own = resolved(schema.properties[name], root);
    const described = { ...own, default: usual[name] ?? own.default };
    const element = field({
      match,
      root,
      name,
      schema: described,
      value: values[name] ?? null,
      change: (value) => change(name, value),
    });
    return Object.assign(element, { title: plain(own.description ?? "") });
  });
  const isChip = (/** @type {HTMLElement} */ element) => element.classList.contains("chip");
  return h(
    "div",
    { className: "stack" },
    grid(...fields.filter((each) => !isChip(each))),
    row(...fields.filter(isChip)),
  );
}

/** @param {Slot} slot */
const isPoint = ({ name, schema }) =>
  schema.prefixItems?.length === 2 && !schema.prefixItems[0].prefixItems && name.endsWith("_in");

/** @param {Slot} slot @returns {HTMLElement} */
function field(slot) {
  const { name, schema, value, change } = slot;
  if (schema["x-names"]) return idField(slot.match, spoken(name), schema["x-names"], value, change);
  if (schema.enum) return choiceField(slot, schema.enum);
  if (schema.anyOf) return switchOrNumberField(slot);
  if (schema.type === "boolean") return switchField(slot);
  if (schema.type === "number" || schema.type === "integer") return numberField(slot);
  if (isPoint(slot)) return placeField(slot, value && "Placed", () => pickPoint(slot.match.stage, "Tap the place."));
  if (schema.prefixItems) return tupleField(slot);
  if (schema.items) return listField(slot);
  if (schema.type === "object") return objectField(slot);
  return labelled(
    spoken(name),
    textInput(value, (text) => change(text || null)),
  );
}

/** @param {Slot} slot @param {unknown[]} choices */
function choiceField({ name, schema, value, change }, choices) {
  const said = (/** @type {unknown} */ choice) =>
    spoken(typeof choice === "boolean" ? (choice ? "yes" : "no") : String(choice));
  const unset = schema.default === undefined || schema.default === null ? [["", "—"]] : [];
  const options = [...unset, ...choices.map((choice) => [String(choice), said(choice)])];
  const chosen = (/** @type {string} */ text) => change(choices.find((choice) => String(choice) === text) ?? null);
  return labelled(spoken(name), select(options, String(value ?? schema.default ?? ""), chosen));
}

/** With no default, the game works it out, so "not given" is a third choice. @param {Slot} slot */
function switchField(slot) {
  const { name, schema, value, change } = slot;
  if (typeof schema.default !== "boolean") return choiceField(slot, [true, false]);
  return chip(spoken(name), value ?? schema.default, (on) => change(on === schema.default ? null : on));
}

/** @param {Slot} slot */
function numberField(slot) {
  const { name, schema, value, change } = slot;
  if (inchesPer(name) && schema.type === "number") return convertingField(slot, inchesPer(name));
  const limits = { min: schema.minimum, max: schema.maximum, step: schema.type === "integer" ? 1 : "any" };
  return labelled(spoken(name), numberInput(value, change, { ...limits, placeholder: schema.default ?? "" }));
}

/** A length, typed in this device's unit whatever the game's. @param {Slot} slot @param {number} inchesEach */
function convertingField({ name, schema, value, change }, inchesEach) {
  const shown = (/** @type {unknown} */ own) => (typeof own === "number" ? lengths.shown(own * inchesEach) : undefined);
  const changed = (/** @type {number | null} */ typed) =>
    change(typed === null ? null : Number((lengths.inches(typed) / inchesEach).toFixed(LENGTH_DECIMALS)));
  const properties = { min: shown(schema.minimum), max: shown(schema.maximum), placeholder: shown(schema.default) };
  return labelled(`${withoutUnit(name)} (${lengths.unit})`, numberInput(shown(value), changed, properties));
}

/** A rule that is off, on, or on with a number of its own. @param {Slot} slot */
function switchOrNumberField({ name, value, change }) {
  const on = chip(spoken(name), Boolean(value), (pressed) => change(pressed || null));
  if (!value) return on;
  const properties = { placeholder: "usual", "aria-label": `${spoken(name)}, as a number` };
  return group(
    "",
    row(
      on,
      numberInput(value === true ? null : value, (number) => change(number ?? true), properties),
    ),
  );
}

/** @param {Slot} slot @param {string | null} state @param {() => Promise<unknown>} pick */
function placeField({ name, change }, state, pick) {
  const title = withoutUnit(name);
  const place = async () => {
    const picked = await pick();
    if (picked) change(picked);
  };
  return group(
    title,
    row(button(state || "Place on the table", place), state && clearButton(title, () => change(null))),
  );
}

/** @param {Slot} slot */
function tupleField(slot) {
  const parts = slot.schema.prefixItems.map(
    (/** @type {Schema} */ _, /** @type {number} */ index) => slot.value?.[index] ?? null,
  );
  const changePart = (/** @type {number} */ index, /** @type {unknown} */ part) => {
    parts[index] = part;
    if (!parts.includes(null)) slot.change(parts);
    else if (slot.value && part === null) slot.change(null);
  };
  return group(
    withoutUnit(slot.name),
    grid(
      ...parts.map((/** @type {unknown} */ value, /** @type {number} */ index) => {
        const name = slot.name.replace(/(_in|_cm)?$/, ` ${index + 1}$1`);
        return field({
          ...slot,
          name,
          schema: resolved(slot.schema.prefixItems[index], slot.root),
          value,
          change: (part) => changePart(index, part),
        });
      }),
    ),
  );
}

/** The entries, and an empty one after them. @param {Slot} slot */
function listField(slot) {
  const schema = resolved(slot.schema.items, slot.root);
  /** @type {unknown[]} */
  const entries = slot.value ?? [];
  if (isPoint({ ...slot, schema })) {
    const state = entries.length ? counted(entries.length, "point") : null;
    return placeField(slot, state, () => pickPoints(slot.match.stage, "Tap each point, or trace them."));
  }
  const put = (/** @type {number} */ index, /** @type {unknown} */ entry) => {
    const changed = Object.assign([...entries], { [index]: entry }).filter((each) => each !== null);
    return slot.change(changed.length ? changed : null);
  };
  return group(
    "",
    ...[...entries, null].map((value, index) => {
      const name = slot.name.replace(/(_in|_cm)?$/, ` ${index + 1}$1`);
      const entry = field({ ...slot, name, schema, value, change: (changed) => put(index, changed) });
      return h(
        "div",
        { className: "beside" },
        entry,
        value !== null && clearButton(withoutUnit(name), () => put(index, null)),
      );
    }),
  );
}

/**
 * A record, or a mapping, whose keys are the sides. It is passed on once it has all that it needs.
 * @param {Slot} slot
 */
function objectField({ match, root, name, schema, value, change }) {
  const properties =
    schema.properties ?? Object.fromEntries(match.sides.map((side) => [side, schema.additionalProperties]));
  const draft = { ...value };
  const body = h("div");
  const render = () => body.replaceChildren(schemaForm(match, { properties }, draft, changeOne, { root }));
  /** @param {string} key @param {unknown} part */
  function changeOne(key, part) {
    if (part === null) delete draft[key];
    else draft[key] = part;
    if (!Object.keys(draft).length) change(null);
    else if ((schema.required ?? []).every((/** @type {string} */ needed) => needed in draft)) change(draft);
    else if (Array.isArray(part)) render();
  }
  render();
  return group(withoutUnit(name), body);
}

/** @param {string} title @param {Child[]} children */
const group = (title, ...children) => h("fieldset", {}, title && h("legend", {}, title), ...children);

/** @param {string} title @param {() => unknown} clear */
const clearButton = (title, clear) => iconButton("close", `Clear ${title}`, clear);
