// The guess on which an answer rests most, as a question with the taps that settle it.

import { button, h, select, svg } from "../common/dom.js";
import { centreOf, middleOf, outlineOf } from "../common/geometry.js";
import { t } from "../common/language.js";
import { capitalised, lengths, listed, nameOf, term } from "../common/words.js";
import { baseName, baseText, lengthField } from "../forms/fields.js";
import { toPixel } from "../stage/camera.js";
import { areaMark, handleMark, modelMark } from "../stage/marks.js";
import { eyeButtons } from "./eye.js";
import { drawOutline, redrawModel } from "./outlines.js";

/** @import { Match } from "./match.js" */

/**
 * @typedef {{about: string, subject: string, unit: string | null, base: Base, height_in: number | null,
 *   choices: TapChoice[]}} Guess
 */

const RING_PX = 13;
const ROUND_A_MODEL_IN = 1.5;
const OF_TERRAIN = ["kind", "height", "outline", "behind"];
/** @type {Record<string, number>} */
const ASKED_TOGETHER = { behind: 3, figure_height: 2 };
/** The choice that a scan's kind most often turns out to be. @type {Record<string, string>} */
const LIKELY_CHOICES = { building: "solid", ruin: "ruin", forest: "wood" };

/** Whether it is of what may stand in the way of a line of sight. @param {Guess} guess */
export const isOfObstacles = ({ about }) => [...OF_TERRAIN, "unseen", "figure_height", "place"].includes(about);

/** @param {TapChoice} choice */
export const choiceLabel = ({ label }) => capitalised(t(label));

/** On one line, however many. @param {Child[]} children */
export const choiceRow = (...children) => h("div", { className: "choices" }, ...children);

/** The kinds that a piece may be given, as a list's options. @param {Rules} rules @param {string[]} others */
export const kindOptions = ({ terrain_kinds }, ...others) =>
  [...new Set([...others, ...Object.keys(terrain_kinds)])]
    .map((kind) => [kind, term(kind)])
    .sort((one, other) => one[1].localeCompare(other[1]));

/** The first, since its answer often settles the rest, and those that one look settles with it. @param {Answer} answer */
function askedOf(answer) {
  /** @type {Guess[]} */
  const guesses = answer.guesses;
  const alike = guesses.filter(({ about }) => about === guesses[0].about);
  return alike.slice(0, ASKED_TOGETHER[alike[0]?.about] ?? 1);
}

/** The other unchecked pieces in the way that the scan takes for the kind asked about. @param {Match} match @param {Answer} answer */
function lookAlikes({ table }, { guesses: [guess], past = [] }) {
  const kind = guess?.about === "kind" && table.terrain.find(({ id }) => id === guess.subject)?.kind;
  const unchecked = table.terrain.filter(({ id, guessed }) => past.includes(id) && guessed?.includes("kind"));
  return unchecked.filter((each) => each.kind === kind && kind in LIKELY_CHOICES && each.id !== guess.subject);
}

/**
 * @param {Match} match
 * @param {Question} question
 * @param {Answer} answer
 * @param {{settled?: () => unknown, leave?: () => void}} dialog Given by one that covers the table and its answers.
 */
export function guessCard(match, question, answer, { settled = () => {}, leave = () => {} } = {}) {
  const asked = askedOf(answer);
  const [guess] = asked;
  const canSettle = match.isPlayer && !match.past;
  /** @param {Child[]} parts */
  const card = ([words, ...choices], /** @type {Child[]} */ more = []) =>
    h("div", { className: "guess" }, h("p", {}, words), ...[choices, more].map((row) => canSettle && row.length > 0 && choiceRow(...row)));
  const eye = needsEye(question, answer) && eyeButtons(match, question, answer, leave);
  const stoop = t("The photo cannot tell. Stoop behind the model and look.");
  if (!guess) return eye && card([stoop, eye]);
  const correct = async (/** @type {Values[]} */ ...corrections) => {
    await match.correct(...corrections);
    await settled();
  };
  const isUnseen = ["behind", "unseen"].includes(guess.about);
  const redraw = button(isUnseen ? t("Draw what is there") : t("Draw it again"), () => {
    leave();
    if (guess.about === "place") void redrawModel(match, match.members(guess.subject)[0]);
    else void drawOutline(match, isUnseen ? { kind: match.rules.default_kind } : { id: guess.subject });
  });
  if (guess.about === "place") {
    const none = button(t("Not a model"), () => correct({ do: "remove", models: [guess.subject] }));
    return card([...settling(match, guess, correct, redraw), eye], [question.from, question.to].includes(guess.subject) ? [] : [none]);
  }
  if (guess.about === "behind") return card([...clearing(match, asked, correct), redraw]);
  if (asked.length > 1) return card(measuringBoth(match, asked, correct));
  const isMarginal = eye && answer.margin_in !== null; // To confirm the outline would leave it as close as it was.
  if (isMarginal) return card([stoop, redraw, eye]);
  return card([...settling(match, guess, correct, redraw), eye], shortcuts(match, answer, correct));
}

/** Whether a line of sight turns on an edge, which the players see better than any scan. @param {Question} question @param {Answer} answer */
export const needsEye = ({ ask }, { verdict, guesses: [guess] }) =>
  ask === "sight" && (guess ? ["outline", "place"].includes(guess.about) : verdict === "too_close");

/** An outline can be judged only close up. These are the points to show. @param {Match} match @param {Answer | undefined} answer */
export function closeUp({ table }, answer) {
  const guess = answer?.guesses[0];
  const model = guess?.about === "place" && table.models.find(({ id }) => id === guess.subject);
  if (model) return outlineOf(model).flatMap(([x, y]) => [-ROUND_A_MODEL_IN, ROUND_A_MODEL_IN].map((by) => [x + by, y + by]));
  const piece = guess?.about === "outline" && table.terrain.find(({ id }) => id === guess.subject);
  return piece ? piece.outline_in : null;
}

/**
 * The subjects of that card, lit.
 * @param {Match} match
 * @param {Answer | undefined} answer
 */
export function guessMarks(match, answer) {
  if (!answer) return [];
  const alike = lookAlikes(match, answer).map(({ id }) => ({ ...answer.guesses[0], subject: id }));
  return [...askedOf(answer), ...alike].map((guess) => guessMark(match, guess));
}

/**
 * Its name shows however small it is on the screen.
 * @param {Match} match
 * @param {Guess} guess
 * @returns {import("../stage/marks.js").Mark}
 */
function guessMark(match, guess) {
  const { terrain, doubtful, unseen_in = [] } = match.table;
  const models = [...match.members(guess.subject), ...doubtful.filter(({ id }) => id === guess.subject)];
  const piece = OF_TERRAIN.includes(guess.about) && terrain.find(({ id }) => id === guess.subject);
  const name = t("{name}?", { name: nameOf(match.table, guess.subject) });
  /** A piece's name goes above it, so as not to hide a small one. @param {Camera} camera */
  function marks(camera) {
    if (guess.about === "unseen") return unseen_in.map((area) => areaMark(area, "asked"));
    if (guess.about === "place") return models.map((model) => modelMark(model, "asked"));
    if (!piece) return [handleMark(middleOf(models.map(centreOf)), name, RING_PX)];
    const [top] = [...piece.outline_in].sort((one, other) => toPixel(camera, one)[1] - toPixel(camera, other)[1]);
    const areas = guess.about === "behind" ? (piece.hides_in ?? []) : [piece.outline_in];
    return [...areas.map((area) => areaMark(area, "asked")), handleMark(top, name, 0)];
  }
  return (camera) => svg("g", { class: "guessed" }, ...marks(camera).map((mark) => mark(camera)));
}

/**
 * @param {Match} match
 * @param {Answer} answer
 * @param {(...corrections: Values[]) => Promise<void>} correct
 * @returns {Child[]} Taps that answer a question about a piece, and the one that would come next.
 */
function shortcuts(match, answer, correct) {
  /** @type {Guess[]} */
  const guesses = answer.guesses;
  const [{ about, subject: id, choices }] = guesses;
  /** @param {TapChoice[] | undefined} choices @param {string} wanted */
  const chosen = (choices, wanted) => choices?.find(({ name }) => name === wanted);
  const isKindGuessed = match.table.terrain.some((piece) => piece.id === id && piece.guessed?.includes("kind"));
  const solid = (about === "kind" || (about === "height" && isKindGuessed)) && chosen(match.rules.kind_choices, "solid");
  const taller = chosen(guesses.find((each) => each.about === "height" && each.subject === id)?.choices, "taller");
  const alike = lookAlikes(match, answer);
  const likely = chosen(choices, LIKELY_CHOICES[alike[0]?.kind]);
  const ids = [id, ...alike.map((piece) => piece.id)];
  return [
    solid &&
      taller &&
      button(t("Solid, and taller than the models"), () => correct({ ...solid.correction, id }, taller.correction)),
    likely &&
      button(t("Each lit piece: {kind}", { kind: t(likely.label) }), () =>
        correct(...ids.map((id) => ({ ...likely.correction, id }))),
      ),
  ].filter(Boolean);
}

/**
 * @param {Match} match
 * @param {Guess[]} guesses Each of the ground behind a piece.
 * @param {(...corrections: Values[]) => Promise<void>} correct
 * @returns {Child[]} The question, and the answer that clears them all.
 */
function clearing({ table }, guesses, correct) {
  const clear = guesses.map(({ choices }) => choices[0]);
  const name = listed(guesses.map(({ subject }) => nameOf(table, subject)));
  return [
    t("The photo does not show what is behind {name}. Is anything there?", { name }),
    button(choiceLabel(clear[0]), () => correct(...clear.map(({ correction }) => correction))),
  ];
}

/**
 * @param {Match} match
 * @param {Guess[]} guesses Each of a figure's height.
 * @param {(...corrections: Values[]) => Promise<void>} correct
 * @returns {Child[]} The question, and then its answers.
 */
function measuringBoth({ table }, guesses, correct) {
  const names = guesses.map(({ subject }) => nameOf(table, subject));
  const told = guesses.map(({ subject, height_in }) => ({ do: "edit_models", models: [subject], height_in }));
  const heights = listed(told.map(({ height_in }) => lengths.brief(height_in ?? 0, 1)));
  return [
    t("How tall do {names} stand?", { names: listed(names) }),
    button(t("{heights} are right", { heights }), () => correct(...told)),
    ...told.map((each, n) => lengthField(names[n], null, (typed) => typed !== null && correct({ ...each, height_in: typed }))),
  ];
}

/**
 * @param {Match} match
 * @param {Guess} guess
 * @param {(correction: Values) => Promise<void>} correct
 * @param {Child} redraw
 * @returns {Child[]} The question, and then its answers.
 */
function settling(match, { about, subject, unit, base, height_in, choices }, correct, redraw) {
  const { table } = match;
  const models = [subject];
  const names = { name: nameOf(table, subject), unit: unit && nameOf(table, unit) };
  /** @param {string} label @param {Values} correction */
  const choice = (label, correction) => button(label, () => correct(correction));
  const taps = choices.map((each) => choice(choiceLabel(each), each.correction));
  /** The guess as one tap, unless there are better ones, and a field for the truth. @param {Values} correction */
  const heights = (correction) => [
    !taps.length &&
      height_in !== null &&
      choice(t("{height} is right", { height: lengths.brief(height_in, 1) }), { ...correction, height_in }),
    lengthField(t("Height"), null, (typed) => typed !== null && correct({ ...correction, height_in: typed })),
  ];
  if (about === "kind") {
    const options = [["", t("Other…")], ...kindOptions(match.rules)];
    const kinds = select(options, "", (kind) => kind && correct({ do: "put_terrain", id: subject, kind }));
    kinds.setAttribute("aria-label", t("Kind of {name}", names));
    return [h("span", { className: "beside" }, h("span", {}, t("What is {name}?", names)), kinds), ...taps];
  }
  if (about === "height") return [t("How tall is {name}?", names), ...taps, ...heights({ do: "put_terrain", id: subject })];
  if (about === "figure_height") return [t("How tall does {name} stand?", names), ...heights({ do: "edit_models", models })];
  if (about === "level") return [t("Where does {name} stand?", names), ...taps];
  if (about === "unseen") return [t("Something covers this ground. Is a model or terrain there?"), ...taps, redraw];
  if (["outline", "place"].includes(about)) return [t("Is the outline of {name} right?", names), ...taps, redraw];
  if (about === "presence") {
    return [
      t("Is {name} still there?", names),
      choice(t("Yes, it is"), { do: "accept", models }),
      choice(t("No, a casualty"), { do: "remove", models, fate: "casualty" }),
    ];
  }
  if (about === "base") {
    const sizes = [...match.members(subject).map((model) => model.base), base];
    return [
      t("Which base is {name} on?", names),
      ...sizes.map((base) => choice(baseText(baseName(base)), { do: "edit_models", models, base })),
    ];
  }
  if (about === "model") {
    return [
      unit ? t("Is {name} a model of {unit}?", names) : t("Is {name} a model?", names),
      choice(t("Yes, count it"), { do: "accept", models, unit }),
      choice(t("Not a model"), { do: "remove", models }),
    ];
  }
  const apart = table.units.some(({ id }) => id === subject)
    ? { do: "edit_unit", unit: subject }
    : { do: "make_unit", models };
  return [
    t("Is {name} part of {unit}?", names),
    choice(t("Yes, one unit"), { do: "edit_models", models, unit }),
    choice(t("No, separate"), { ...apart, traits: { settled: true } }),
  ];
}
