// Names, lengths and answers, in words.

const CM_PER_IN = 2.54;
/** @type {Record<string, string>} */
const VERDICTS = { yes: "Yes", no: "No", too_close: "Too close to call" };
const NOT_FINDINGS = ["why", "overlay", "unsure", "margin_in", "readings", "warnings", "verdict", "likeliest"];

/** The server's messages are written for the command line too. @type {[RegExp, string][]} */
const ON_THE_PAGE = [
  [/give its corners with --corners \(.*?\)/, "drag the handles to its corners"],
  [/the (card|lens sheet) from `tapeless markers`/g, "the printed $1"],
  [/,? or a mat scanned before \(--known-mat\)/, ""],
  [/with --bases/g, "under Bases"],
  [/--bases (?=\d)|--mat |--rectangle |`/g, ""],
  [/--bases/g, "the base sizes"],
];

/** How this device shows lengths. */
export const lengths = {
  unit: "in",
  /** @param {number} inches */
  shown: (inches) => Number((lengths.unit === "cm" ? inches * CM_PER_IN : inches).toFixed(2)),
  /** @param {number} shown */
  inches: (shown) => (lengths.unit === "cm" ? shown / CM_PER_IN : shown),
  /** @param {number} inches */
  text: (inches) => `${lengths.shown(inches).toFixed(lengths.unit === "cm" ? 1 : 2)} ${lengths.unit}`,
  /** A label that is only a length, such as "3.5 in", in this device's unit. @param {string} label */
  converted(label) {
    const [, size, unit] = label.match(/^([\d.]+) (in|cm)$/) ?? [];
    return !unit || unit === lengths.unit ? label : lengths.text(Number(size) / (unit === "cm" ? CM_PER_IN : 1));
  },
};

/** `move_in` becomes "Move (in)". @param {string} name */
export function spoken(name) {
  const words = name.replace(/_(in|cm|mm|deg)$/, " ($1)").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {string} message The server's. */
export const plain = (message) => ON_THE_PAGE.reduce((text, [flag, words]) => text.replace(flag, words), message);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Clock} clock */
export function clockText({ turn, side, phase }) {
  return [turn ? `Turn ${turn}` : "Deployment", side, phase && spoken(phase)].filter(Boolean).join(" · ");
}

/** @param {Table} table @param {string} id A model's, a unit's or a terrain piece's. */
export function nameOf(table, id) {
  const unitName = (/** @type {string | null | undefined} */ unit) =>
    table.units.find((each) => each.id === unit)?.name;
  const within = unitName(table.models.find((model) => model.id === id)?.unit);
  return unitName(id) || (within ? `${within} ${id}` : id);
}

/** @param {string} name @param {unknown} value @returns {string} Empty for what words cannot show briefly. */
function valueText(name, value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number" && /share|chance/.test(name)) return `${Math.round(100 * value)}%`;
  if (typeof value === "number") return name.endsWith("_in") ? lengths.text(value) : String(Number(value.toFixed(2)));
  if (Array.isArray(value)) return value.every((each) => typeof each === "string") ? value.join(", ") : "";
  return typeof value === "string" ? value.replaceAll("_", " ") : "";
}

/** The fields that are an answer's own. One in doubt lists all its possible values. @param {Answer} answer */
export function findings(answer) {
  return Object.keys(answer)
    .filter((name) => !NOT_FINDINGS.includes(name) && !(name.endsWith("_cm") && name.replace(/cm$/, "in") in answer))
    .map((name) => {
      const values = (answer.unsure[name] ?? [answer[name]]).map((value) => valueText(name, value));
      const text = values.filter(Boolean).join(Array.isArray(answer[name]) ? "; or " : " or ");
      return { name, label: spoken(name.replace(/_in$/, "")), text };
    })
    .filter(({ text }) => text);
}

/** The verdict, or else the first finding. A list is only counted. @param {Answer} answer */
export function headline(answer) {
  const [first] = findings(answer);
  if (answer.verdict || !first) return VERDICTS[answer.verdict] ?? "See the table";
  const values = answer.unsure[first.name] ?? [answer[first.name]];
  if (!values.every(Array.isArray))
    return /^[\d\s-]*$|^(yes|no)\b/.test(first.text) ? `${first.label}: ${first.text}` : spoken(first.text);
  const counts = new Set(values.map((list) => list.length).sort((one, other) => one - other));
  return `${first.label}: ${[...counts].join(" or ")}`;
}

/** @param {Answer} answer */
export const isInDoubt = (answer) => answer.verdict === "too_close" || Object.keys(answer.unsure).length > 0;

/** The class that colours an answer. @param {Answer} answer */
export const toneOf = (answer) => answer.verdict ?? (isInDoubt(answer) ? "too_close" : "");
