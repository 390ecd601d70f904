// The ways to calibrate when the mat is not found, each with its fields.

import { API, formOf, get, post } from "../common/api.js";
import {
  button,
  chip,
  fill,
  fold,
  h,
  hint,
  labelled,
  link,
  photoButton,
  row,
  select,
  textInput,
} from "../common/dom.js";
import { notify, waitFor } from "../common/notices.js";
import { plain } from "../common/words.js";

/** @import { Corners } from "./corners.js" */

/**
 * What the player has said of the photos. The fields edit it in place.
 * @typedef {{game: string, mat: string, rectangle: string, bases: string, lens: string}} Settings
 */

/**
 * @typedef {object} Calibrating
 * @property {Settings} settings
 * @property {Corners} corners
 * @property {(fields?: {corners?: string, rectangle?: string, mat?: string}) => Promise<void>} scan
 * @property {(files: File[]) => unknown} retake
 */

const USUAL_BASES = ["25", "32", "40", "20x20", "25x25"];
const PAPERS = ["A4", "Letter"];

/** @param {Settings} settings @param {keyof Settings} name @param {string} label @param {Values} properties */
const field = (settings, name, label, properties) =>
  labelled(
    label,
    textInput(settings[name], (text) => (settings[name] = text), properties),
  );

/** @param {Child[]} children */
const beside = (...children) => h("div", { className: "beside" }, ...children);

/** @param {string} what */
const printable = (what) =>
  row(
    ...PAPERS.map((paper) =>
      link(`${what}, ${paper}`, `${API}/markers.pdf?paper=${paper.toLowerCase()}`, { download: "" }),
    ),
  );

/** A chip adds its size to the field, or takes it out. @param {Calibrating} calibrating */
function basesFields({ settings, scan }) {
  const element = h("div", { className: "stack" });
  const sizes = () => settings.bases.split(/,\s*/).filter(Boolean);
  /** @param {string} size @param {boolean} on */
  const toggle = (size, on) => {
    settings.bases = [...sizes().filter((each) => each !== size), ...(on ? [size] : [])].join(", ");
    render();
  };
  const render = () =>
    fill(
      element,
      row(...USUAL_BASES.map((size) => chip(size, sizes().includes(size), (on) => toggle(size, on)))),
      beside(
        field(settings, "bases", "Bases (mm)", { placeholder: "25, 32, 25x50" }),
        button("Scan again", () => (settings.bases ? scan() : notify("Choose the bases' sizes first.", true)), "main"),
      ),
    );
  render();
  return [hint("The sizes of all the bases in play give the scale."), element];
}

/** @type {Record<string, {title: string, hasHandles?: boolean, fields: (calibrating: Calibrating) => Child[]}>} */
export const WAYS = {
  mat: {
    title: "Corners",
    hasHandles: true,
    fields: ({ settings, corners, scan }) => [
      hint("Drag each handle to its corner of the mat, even beyond the photo."),
      beside(
        field(settings, "mat", "Mat, near edge first", { placeholder: "72x48" }),
        button("Use these corners", () => scan({ corners: corners.text }), "main"),
      ),
      row(
        corners.turnButton(),
        button("Find them", () => scan()),
      ),
    ],
  },
  bases: {
    title: "Bases",
    fields: basesFields,
  },
  rectangle: {
    title: "Rectangle",
    hasHandles: true,
    fields({ settings, corners, scan }) {
      const measure = () =>
        settings.rectangle
          ? scan({ corners: corners.text, rectangle: settings.rectangle, mat: "" })
          : notify("Type the rectangle's size first.", true);
      return [
        hint("Drag the handles to anything flat whose size you know, such as a book of 21x28cm."),
        beside(
          field(settings, "rectangle", "Its size", { placeholder: "A4 or 9x6", list: "papers" }),
          button("Use these corners", measure, "main"),
        ),
        h("datalist", { id: "papers" }, ...PAPERS.map((paper) => new Option(paper))),
      ];
    },
  },
  cards: {
    title: "Cards",
    fields: ({ retake }) => [
      hint("Lay the printed cards at the corners, or the large one among the models. They are found by themselves."),
      photoButton("Take another photo", retake, { capture: true, className: "main" }),
      printable("Cards"),
    ],
  },
};

/** Choosing or measuring a lens scans again at once. @param {Settings} settings @param {() => unknown} rescan */
export async function lensFold(settings, rescan) {
  const choice = select([], "", (name) => {
    settings.lens = name;
    rescan();
  });

  async function list() {
    /** @type {string[]} */
    const names = await get("/lenses");
    choice.replaceChildren(new Option("Work it out", ""), ...names.map((name) => new Option(name)));
    choice.value = settings.lens;
  }

  /** @param {File[]} files */
  async function measure(files) {
    const { name, advice } = await waitFor("Measuring the lens…", post("/lenses", formOf({ photo: files })));
    settings.lens = name;
    await Promise.all([list(), rescan()]);
    notify(plain([`Saved the lens ${name}.`, ...advice].join(" ")));
  }

  await list();
  return fold(
    "A wide-angle lens",
    labelled("Lens", choice),
    hint("To measure yours, take about ten photos of the printed lens sheet or of a chessboard, from all sides."),
    photoButton("Measure it from photos", measure),
    printable("Lens sheet"),
  );
}
