// An answer's details, and the remedy when a question lacks a fact.

import { button, h, hint } from "../common/dom.js";
import { findings, headline, lengths, nameOf, plain, spoken } from "../common/words.js";
import { lengthField, pickFront, sideField } from "../forms/fields.js";
import { schemaForm } from "../forms/schema.js";

/** @import { Match } from "./match.js" */

/** Past this calibration error, two decimal places would mislead without a warning. */
const ROUGH_IN = 0.4;

/** @param {Table} table */
export function roughWarning({ scan }) {
  const error_in = scan?.calibration_error_in ?? 0;
  const words = `A rough scan: positions may be ${lengths.text(error_in)} out.`;
  return error_in > ROUGH_IN && h("p", { className: "advice" }, words);
}

/** A photo shows terrain that the rules know nothing of. @param {Table} table */
export function terrainWarning({ scan, terrain }) {
  const words = "No terrain is outlined yet, so none blocks sight or gives cover.";
  return scan && !terrain.length && h("p", { className: "advice" }, words);
}

/** All but the one that is the headline. @param {Answer} answer */
export function findingsList(answer) {
  const margin = answer.margin_in === null ? [] : [{ label: "Margin", text: lengths.text(Math.abs(answer.margin_in)) }];
  const likeliest = answer.likeliest ? [{ label: "Likeliest", text: answer.likeliest }] : [];
  const pairs = [
    ...likeliest,
    ...margin,
    ...findings(answer).filter(({ text }, index) => index || spoken(text) !== headline(answer)),
  ];
  return h("dl", {}, ...pairs.map(({ label, text }) => h("div", {}, h("dt", {}, label), h("dd", {}, text))));
}

/**
 * The message, and for a missing fact the field that gives it.
 * @param {Match} match
 * @param {Problem} problem
 * @returns {Child[]}
 */
export function remedy(match, { message, subject, fact }) {
  if (!subject || !fact || !match.isPlayer || match.past) return [hint(plain(message))];
  const { rules, table } = match;
  const name = nameOf(table, subject);
  const models = match.members(subject);
  if (fact === "facing_deg")
    return [button(`Set the front of ${name}`, () => pickFront(match, blockOf(match, models)))];

  const said = hint(plain(message));
  const isTerrain = !models.length;
  const isUnit = table.units.some(({ id }) => id === subject);
  /** @param {Values} changes */
  const edit = (changes, ofUnit = false) => {
    if (isTerrain) return match.correct({ do: "put_terrain", id: subject, ...changes });
    return match.correct(
      ofUnit
        ? { do: "edit_unit", unit: models[0].unit, ...changes }
        : { do: "edit_models", models: [subject], ...changes },
    );
  };
  if (fact === "side") return [said, sideField(match, null, (side) => edit({ side }, true))];
  if (fact === "height_in") return [said, lengthField("Height", null, (height_in) => edit({ height_in }))];
  const schemas = isTerrain ? [rules.terrain_traits] : [rules.model_traits, rules.unit_traits];
  const schema = schemas.find(({ properties }) => properties?.[fact]);
  const give = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    edit({ traits: { [fact]: value } }, isUnit || schema === rules.unit_traits);
  return [said, schema && schemaForm(match, schema, {}, give, { names: [fact] })];
}

/**
 * Models on square bases share their unit's front.
 * @param {Match} match
 * @param {Model[]} models
 */
function blockOf(match, models) {
  const [{ unit, base }] = models;
  return unit && base.shape === "rect" ? match.members(unit) : models;
}
