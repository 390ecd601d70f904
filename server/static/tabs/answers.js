// Questions and their answers, kept up to date as the table changes. One is open, and is drawn.

import { button, h, hint } from "../common/dom.js";
import { findings, headline, plain, spoken, toneOf } from "../common/words.js";
import { openDispute } from "../game/dispute.js";
import { findingsList, remedy } from "../game/findings.js";

/** @import { Match } from "../game/match.js" */

/** Findings that are worth a place beside the verdict. */
const BESIDE_VERDICT = ["cover", "band"];

export class Answers {
  /** @type {{question: Question, outcome?: Outcome}[]} */
  #rows = [];
  #asked = "";
  /** The name of the open question. */
  open = "";

  /** @param {Match} match */
  constructor(match) {
    this.match = match;
  }

  /**
   * Asks only if the questions or the table have changed. The first goes alone, so that it shows at once.
   * @param {Question[]} questions
   */
  ask(questions) {
    const asked = JSON.stringify([this.match.game.number, questions]);
    if (asked === this.#asked) return;
    this.#asked = asked;
    this.#rows = questions.map((question) => ({ question }));
    if (!questions.some(({ ask }) => ask === this.open)) this.open = questions.at(0)?.ask ?? "";
    this.#fetch(asked);
  }

  /** @param {string} asked */
  async #fetch(asked) {
    for (const rows of [this.#rows.slice(0, 1), this.#rows.slice(1)].filter((some) => some.length)) {
      const outcomes = await this.match
        .ask(rows.map(({ question }) => question))
        .catch((error) => rows.map(() => ({ answer: null, problem: { error: "failed", message: error.message } })));
      if (asked !== this.#asked) return;
      rows.forEach((each, index) => (each.outcome = outcomes[index]));
      this.match.changed();
    }
  }

  get shapes() {
    return this.#rows.find(({ question }) => question.ask === this.open)?.outcome?.answer?.overlay ?? [];
  }

  /** @param {Child} beside A control to put beside the main button. @returns {Child[]} */
  render(beside = null) {
    const { question, outcome } = this.#rows.find((each) => each.question.ask === this.open) ?? {};
    const tiles = h(
      "div",
      { className: "tiles" },
      ...this.#rows.map((each) => this.#tile(each.question, each.outcome)),
    );
    if (outcome?.problem) return [tiles, ...remedy(this.match, outcome.problem), beside];
    const answer = outcome?.answer;
    if (!question || !answer) return [tiles, beside];
    return [
      tiles,
      h("p", { className: "why" }, plain(answer.why)),
      h(
        "div",
        { className: "actions" },
        beside,
        button("Show the opponent", () => openDispute(this.match, question, answer), "main"),
      ),
      findingsList(answer),
      ...answer.warnings.map((/** @type {string} */ warning) => hint(warning)),
    ];
  }

  /** @param {Question} question @param {Outcome} [outcome] */
  #tile({ ask: name, range_in, range_cm }, outcome) {
    const limit = range_in ? `${range_in} in` : range_cm && `${range_cm} cm`;
    const title = name === "range" && limit ? `In ${limit}` : spoken(name);
    const answer = outcome?.answer;
    const lacking = outcome?.problem?.fact === "facing_deg" ? "Needs a front" : "Needs more";
    const result = answer
      ? h("strong", { className: toneOf(answer) }, headline(answer))
      : h("span", { className: "hint" }, outcome ? lacking : "…");
    const extras = (answer ? findings(answer) : []).filter((finding) => BESIDE_VERDICT.includes(finding.name));
    const choose = () => {
      this.open = name;
      this.match.changed();
    };
    return h(
      "button",
      { className: `tile ${name}`, "aria-pressed": name === this.open, onclick: choose },
      h("small", {}, title),
      result,
      ...extras.map(({ label, text }) => h("small", {}, `${label}: ${text}`)),
    );
  }
}
