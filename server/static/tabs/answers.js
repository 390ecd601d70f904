// Questions and their answers, kept up to date as the table changes. One is open, and is explained.

import { button, h } from "../common/dom.js";
import { headline, isCloseCall, toneOf } from "../common/headline.js";
import { t } from "../common/language.js";
import { lengths } from "../common/lengths.js";
import { nameOf } from "../common/words.js";
import { openDispute } from "../game/dispute.js";
import { findingsList, reasoning } from "../game/findings.js";
import { guessCard, isOfObstacles } from "../game/guesses.js";
import { remedy } from "../game/missing.js";
import { weaponText } from "./question.js";

/** @import { Match } from "../game/match.js" */

/** @typedef {{question: Question, outcome?: Outcome}} Row */

const MOST_AT_ONCE = 20;
/** The panel is built several times as answers come in. */
const SETTLED_MS = 1000;

/** Tells the questions about one pair apart. @param {Question} question */
const keyOf = ({ ask, weapon }) => (ask === "fire" && weapon ? `fire ${weapon}` : ask);

export class Answers {
  /** @type {Row[]} */
  rows = [];
  #asked = "";
  #shown = "";
  #shownAt = 0;
  /** The key of the question that the player last opened. It stays open for the next pair. */
  chosen = "";
  /** The questions whose `sight` opened by itself. It stays open once it is settled. */
  #prompted = "";

  /** @param {Match} match */
  constructor(match) {
    this.match = match;
  }

  /** @returns {Row | undefined} */
  get open() {
    const named = (/** @type {string} */ key) => this.rows.find(({ question }) => keyOf(question) === key);
    return named(this.chosen) ?? (this.#prompted === this.#questions ? named("sight") : undefined) ?? this.rows[0];
  }

  get #questions() {
    return JSON.stringify(this.rows.map(({ question }) => question));
  }

  /** Sight that terrain leaves open is what two players are arguing about, unless a shot or a charge asks something. */
  #prompt() {
    const { sight } = this.found;
    const [{ question, outcome }] = this.rows;
    const isAsking = this.#isAttack(question) && (!outcome || outcome.answer?.guesses.length);
    if (sight?.verdict === "too_close" && sight.guesses.some(isOfObstacles) && !isAsking) this.#prompted = this.#questions;
  }

  /**
   * Asks only if the questions or the table have changed. The open one goes alone, so as not to wait for the others.
   * @param {Question[]} questions
   */
  ask(questions) {
    const asked = JSON.stringify([this.match.game.number, this.match.reconnections, questions]);
    if (asked === this.#asked) return;
    this.#asked = asked;
    this.rows = questions.map((question) => ({ question }));
    const { open } = this;
    const waiting = this.rows.filter((each) => each !== open);
    for (let rows = open ? [open] : []; rows.length; rows = waiting.splice(0, MOST_AT_ONCE)) this.#fetch(rows, asked);
  }

  /** @param {Row[]} rows @param {string} asked */
  async #fetch(rows, asked) {
    const outcomes = await this.match
      .ask(rows.map(({ question }) => question))
      .catch((error) => rows.map(() => ({ answer: null, problem: { error: "failed", message: error.message } })));
    if (asked !== this.#asked) return;
    rows.forEach((each, index) => (each.outcome = outcomes[index]));
    this.#prompt();
    this.match.changed();
  }

  /** The answers that have come, by their questions' names. */
  get found() {
    return Object.fromEntries(this.rows.map(({ question, outcome }) => [question.ask, outcome?.answer ?? undefined]));
  }

  get shapes() {
    return this.open?.outcome?.answer?.overlay ?? [];
  }

  /** For a question that was refused. @param {Row | undefined} row */
  remedy(row = this.open) {
    const problem = row?.outcome?.problem;
    return row && problem && !problem.arguments ? remedy(this.match, problem, row.question) : null;
  }

  /** Brings what the player is asked into view, the first time that it is shown. @param {Child[]} cards */
  asking(...cards) {
    const element = h("div", { className: "stack asking" }, ...cards);
    const shown = element.textContent && `${this.rows.filter(({ outcome }) => outcome).length} ${element.textContent}`;
    if (shown !== this.#shown) this.#shownAt = performance.now();
    if (shown && performance.now() - this.#shownAt < SETTLED_MS) {
      const laidOut = new ResizeObserver(() => {
        element.scrollIntoView({ block: "nearest" });
        laidOut.disconnect();
      });
      laidOut.observe(element);
    }
    this.#shown = shown ?? "";
    return element;
  }

  tiles() {
    const isAttack = (/** @type {Row} */ { question }) => this.#isAttack(question);
    const group = (/** @type {string} */ className, /** @type {Row[]} */ rows) =>
      h("div", { className }, ...rows.map((each) => this.#tile(each)));
    const others = this.rows.filter((each) => !isAttack(each));
    return h(
      "div",
      { className: "answers" },
      group("tiles attacks", this.rows.filter(isAttack)),
      group("tiles", others),
    );
  }

  /** What the open question needs of the player. */
  questions() {
    const { open } = this;
    const answer = open?.outcome?.answer;
    return this.asking(this.remedy()?.card, answer && guessCard(this.match, open.question, answer));
  }

  /** @param {Child} beside A control to put beside the main button. @returns {Child[]} */
  details(beside = null) {
    const { match, open } = this;
    const answer = open?.outcome?.answer;
    if (!open || !answer) return [beside];
    const show = button(t("Show the opponent"), () => openDispute(match, open.question, answer), "main");
    return [
      reasoning(answer, match.table),
      h("div", { className: "actions" }, beside, show),
      findingsList(answer, match.rules.questions[open.question.ask].answer, match.table),
    ];
  }

  /** @param {Question} question */
  #title({ ask, from, range_in, weapon }) {
    const fired = ask === "fire" && this.match.weaponsOf(from).find(({ name }) => name === weapon);
    if (fired) return weaponText(fired);
    const isRanged = ["range", "fire"].includes(ask) && range_in;
    return isRanged
      ? t("Within {range}", { range: lengths.brief(range_in) })
      : t(this.match.rules.questions[ask].title);
  }

  /** @param {Question} question */
  #isAttack({ ask }) {
    return ["fire", this.match.rules.charge].includes(ask);
  }

  /** A small tile has room only to say that it is in doubt. @param {Question} question @param {Answer} answer */
  #result(question, answer) {
    const { table } = this.match;
    if (this.rows.length === 1 || this.#isAttack(question) || !isCloseCall(answer)) return headline(answer, table);
    if (answer.guesses[0]?.about === "unseen") return t("Check the ground");
    return answer.check.length ? t("Check {name}", { name: nameOf(table, answer.check[0]) }) : t("Too close");
  }

  /** @param {Row} row */
  #tile(row) {
    const { question, outcome } = row;
    const { answer, problem } = outcome ?? {};
    const lacking = problem?.fact === "facing_deg" ? t("No front") : problem?.fact ? t("Needs more") : t("No answer");
    const result = answer
      ? h("strong", { className: toneOf(answer) }, this.#result(question, answer))
      : h("span", { className: "hint" }, outcome ? lacking : "…");
    const choose = this.match.showing(() => (this.chosen = keyOf(question)));
    return h(
      "button",
      { className: `tile ${question.ask}`, "aria-pressed": row === this.open, onclick: choose },
      h("small", {}, this.#title(question)),
      result,
    );
  }
}
