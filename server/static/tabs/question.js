// Any question of the game, as a form from its schema.

import { fold, hint } from "../common/dom.js";
import { plain, withoutUnit } from "../common/words.js";
import { idFor } from "../forms/ids.js";
import { resolved, schemaForm } from "../forms/schema.js";

/** @import { Match } from "../game/match.js" */

/**
 * A question whose parties are the models that were tapped.
 * @param {Match} match
 * @param {string} ask
 * @param {Model[]} models
 * @param {boolean} wholeUnits
 */
export function questionAbout(match, ask, [first, second], wholeUnits) {
  const schema = match.rules.questions[ask].arguments;
  const hasSubject = schema.properties.from || schema.properties.unit;
  /** @type {Question} */
  const question = { ask };
  for (const [name, model] of Object.entries({
    from: first,
    unit: first,
    to: hasSubject ? second : (second ?? first),
  })) {
    const names = model && schema.properties[name] && resolved(schema.properties[name], schema)["x-names"];
    const id = names && idFor(names, model, wholeUnits);
    if (id) question[name] = id;
  }
  return question;
}

/**
 * The arguments that must still be given.
 * @param {Match} match
 * @param {Question} question
 * @returns {string[]}
 */
export function lacking(match, question) {
  return (match.rules.questions[question.ask].arguments.required ?? []).filter(
    (/** @type {string} */ name) => !(name in question),
  );
}

/**
 * What must be given or placed comes first, and the rest is folded away.
 * @param {Match} match
 * @param {Question} question It is edited in place.
 * @returns {Child[]}
 */
export function questionForm(match, question) {
  const { description, arguments: schema } = match.rules.questions[question.ask];
  const isRepeat = (/** @type {string} */ name) => name === "range_cm" && "range_in" in schema.properties;
  const names = Object.keys(schema.properties).filter((name) => name !== "ask" && !isRepeat(name));
  const isMain = (/** @type {string} */ name) =>
    schema.required?.includes(name) || /^to|^at_|^range_|^objective/.test(name);
  /** @param {string} name @param {unknown} value */
  const change = (name, value) => {
    if (value === null) delete question[name];
    else question[name] = value;
    match.changed();
  };
  const form = (/** @type {string[]} */ these) => schemaForm(match, schema, question, change, { names: these });
  const optional = names.filter((name) => !isMain(name));
  const needed = lacking(match, question).map((name) => withoutUnit(name).toLowerCase());
  return [
    form(names.filter(isMain)),
    needed.length > 0 && hint(`Still needed: ${needed.join(", ")}.`),
    optional.length > 0 && fold("Options", form(optional)),
    hint(plain(description)),
  ];
}
