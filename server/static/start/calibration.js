// Checking the first scan, and the other ways to calibrate when the mat is not found.

import { API, formOf, get, post } from "../common/api.js";
import {
  button,
  fill,
  fold,
  grid,
  h,
  hint,
  labelled,
  link,
  photoButton,
  row,
  select,
  textInput,
} from "../common/dom.js";
import { notify, openDialog, waitFor } from "../common/notices.js";
import { counted, plain } from "../common/words.js";
import { gridMark } from "../stage/marks.js";
import { Stage } from "../stage/stage.js";
import { Corners } from "./corners.js";

const RECTANGLES = [
  ["", "The mat"],
  ["a4", "A sheet of A4"],
  ["letter", "A sheet of Letter"],
];
const GOOD_IN = 0.15;
const FAIR_IN = 0.4;

/** @param {number} error_in */
function accuracy(error_in) {
  const [word, tone] =
    error_in <= GOOD_IN ? ["Good", "yes"] : error_in <= FAIR_IN ? ["Fair", "too_close"] : ["Poor", "no"];
  return h("h2", { className: tone }, `${word}: to within ${error_in.toFixed(2)} in`);
}

/** @param {HeldPhoto[]} photos @param {{game: string, mat: string}} setup @param {(game: string) => unknown} begun */
export async function openCalibration(photos, setup, begun) {
  const corners = new Corners(photos[0]);
  const preview = new Stage();
  const panel = h("section", { className: "panel stack" });
  const settings = { ...setup, rectangle: "", bases: "", lens: "" };
  /** @type {string[]} */
  let lenses = [];
  /** The corners of the scan on show, if the player placed them. */
  let byHand = false;

  /** @param {Stage} stage @param {Child[]} children */
  function show(stage, ...children) {
    dialog.querySelector(".stage")?.replaceWith(stage.element);
    fill(panel, ...children);
    panel.scrollTop = 0;
  }

  /** @param {boolean} withCorners */
  async function scan(withCorners) {
    byHand = withCorners;
    const fields = withCorners
      ? { corners: corners.text, mat: settings.rectangle ? "" : settings.mat }
      : { rectangle: "" };
    try {
      showScan(
        await waitFor(
          "Scanning…",
          post("/scans", formOf({ ...settings, ...fields, photo_id: photos.map(({ id }) => id) })),
        ),
      );
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      showCorners(plain(error.message));
    }
  }

  /** @param {HeldTable} held */
  function showScan({ id, table, calibration, corners_px }) {
    if (corners_px && !calibration.adrift && !byHand) corners.show(corners_px);
    preview.setBackdrop(table.mat, { url: corners.url, camera: calibration });
    preview.drawTable(table);
    preview.mark([gridMark(table.mat)]);
    const begin = async () =>
      begun((await post("/games", { table: id, game: settings.game, bases: settings.bases || undefined })).id);
    show(
      preview,
      accuracy(table.scan?.calibration_error_in ?? 0),
      h(
        "p",
        {},
        `${counted(table.models.length, "model")} in ${counted(table.units.length, "unit")}. `,
        "The grid should lie flat on the mat, in 6 in squares.",
      ),
      row(
        button("Adjust", () => showCorners()),
        button("Start the game", begin, "main"),
      ),
      ...(table.scan?.advice ?? []).map((advice) => h("p", { className: "advice" }, plain(advice))),
      hint(`Calibrated by: ${table.scan?.method}.`),
    );
  }

  /** @param {keyof typeof settings} name */
  const setting = (name) => (/** @type {string} */ value) => (settings[name] = value);

  /** @param {File[]} files */
  async function measureLens(files) {
    const { name, advice } = await waitFor("Measuring the lens…", post("/lenses", formOf({ photo: files })));
    [lenses, settings.lens] = [await get("/lenses"), name];
    showCorners();
    notify([`Saved the lens ${name}.`, advice].flat().join(" "));
  }

  function showCorners(problem = "") {
    show(
      corners.stage,
      problem && h("p", { className: "advice", role: "alert" }, problem),
      h(
        "div",
        { className: "beside" },
        hint("Drag each handle to its corner, even beyond the photo."),
        button("Use these corners", () => scan(true), "main"),
      ),
      grid(
        labelled("The corners are of", select(RECTANGLES, settings.rectangle, setting("rectangle"))),
        labelled("Mat, near edge first", textInput(settings.mat, setting("mat"), { placeholder: "72x48" })),
      ),
      corners.turnButton(),
      fold(
        "No corners in view",
        hint("Name the base sizes in play, and the bases give the scale."),
        h(
          "div",
          { className: "beside" },
          labelled("Bases (mm)", textInput(settings.bases, setting("bases"), { placeholder: "25, 32, 25x50" })),
          button("Scan again", () => scan(false)),
        ),
        hint("Or lay printed cards on the table and take another photo. They are found by themselves."),
        row(
          link("Cards, A4", `${API}/markers.pdf?paper=a4`, { download: "" }),
          link("Cards, Letter", `${API}/markers.pdf?paper=letter`, { download: "" }),
        ),
      ),
      fold(
        "A wide-angle lens",
        labelled(
          "Lens",
          select([["", "Work it out"], ...lenses.map((name) => [name, name])], settings.lens, setting("lens")),
        ),
        photoButton("Measure it from photos of the printed board", measureLens),
      ),
    );
  }

  const dialog = openDialog("Check the table", [corners.stage.element, panel], "screen");
  await Promise.all([scan(false), get("/lenses").then((names) => (lenses = names))]);
}
