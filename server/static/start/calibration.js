// Checking the first scan, and calibrating it another way if need be.

import { formOf, holdPhotos, post } from "../common/api.js";
import { button, fill, h, hint, row, segments } from "../common/dom.js";
import { openDialog, waitFor } from "../common/notices.js";
import { counted, lengths, plain } from "../common/words.js";
import { unitButton } from "../forms/fields.js";
import { GRID_STEP_IN, gridMark } from "../stage/marks.js";
import { Stage } from "../stage/stage.js";
import { Corners } from "./corners.js";
import { lensFold, WAYS } from "./ways.js";

const GOOD_IN = 0.15;
const FAIR_IN = 0.4;
/** The server's list of the other ways, which here are buttons. */
const OTHER_WAYS = / Retake the photo with the whole mat in view.*| For a photo of part of the table.*/;

/** @param {number} error_in */
function accuracy(error_in) {
  const [word, tone] =
    error_in <= GOOD_IN ? ["Good", "yes"] : error_in <= FAIR_IN ? ["Fair", "too_close"] : ["Poor", "no"];
  return h("h2", { className: tone }, `${word}: to within ${lengths.text(error_in)}`);
}

/** @param {HeldPhoto[]} photos @param {{game: string, mat: string}} setup @param {(game: string) => unknown} begun */
export async function openCalibration(photos, setup, begun) {
  const corners = new Corners(photos[0]);
  const preview = new Stage();
  const panel = h("section", { className: "panel stack" });
  const settings = { rectangle: "", bases: "", lens: "", ...setup };
  const calibrating = { settings, corners, scan, retake };
  let way = "mat";
  /** What the last scan was given, beside the settings. @type {Parameters<typeof scan>[0]} */
  let lastGiven = {};

  /** @param {Stage} stage @param {Child[]} children */
  function show(stage, ...children) {
    dialog.querySelector(".stage")?.replaceWith(stage.element);
    fill(panel, ...children);
    panel.scrollTop = 0;
  }

  /** @param {{corners?: string, rectangle?: string, mat?: string}} given */
  async function scan(given = {}) {
    lastGiven = given;
    const form = formOf({ ...settings, rectangle: "", ...given, photo_id: photos.map(({ id }) => id) });
    try {
      /** @type {HeldTable} */
      const held = await waitFor("Scanning…", post("/scans", form));
      if (held.corners_px && !held.calibration.adrift && !given.corners) corners.show(held.corners_px);
      showScan(held);
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      showWays(plain(error.message.replace(OTHER_WAYS, "")));
    }
  }

  /** @param {File[]} files */
  async function retake(files) {
    const others = await holdPhotos(files);
    dialog.close();
    await openCalibration(others, settings, begun);
  }

  /** @param {HeldTable} held */
  function showScan(held) {
    const { id, table, calibration } = held;
    preview.setBackdrop(table.mat, { url: corners.url, camera: calibration });
    preview.drawTable(table);
    preview.mark([gridMark(table.mat)]);
    const begin = async () =>
      begun((await post("/games", { table: id, game: settings.game, bases: settings.bases || undefined })).id);
    show(
      preview,
      h(
        "div",
        { className: "beside" },
        accuracy(table.scan?.calibration_error_in ?? 0),
        unitButton(() => showScan(held)),
      ),
      h(
        "p",
        {},
        table.models.length > 0 &&
          `${counted(table.models.length, "model")} in ${counted(table.units.length, "unit")}. `,
        `The grid should lie flat on the mat, in squares of ${lengths.brief(GRID_STEP_IN)}.`,
      ),
      row(
        button("Adjust", () => showWays()),
        button("Start the game", begin, "main"),
      ),
      ...(table.scan?.advice ?? []).map((advice) => h("p", { className: "advice" }, plain(advice))),
      hint(`Calibrated by: ${table.scan?.method}.`),
    );
  }

  function showWays(problem = "") {
    const titles = Object.fromEntries(Object.entries(WAYS).map(([name, { title }]) => [name, title]));
    corners.stage.element.classList.toggle("unmarked", !WAYS[way].hasHandles);
    show(
      corners.stage,
      problem && h("p", { className: "advice", role: "alert" }, problem),
      segments(titles, way, (name) => {
        way = name;
        showWays();
      }),
      ...WAYS[way].fields(calibrating),
      lens,
    );
  }

  const lens = await lensFold(settings, () => scan(lastGiven));
  const dialog = openDialog("Check the table", [corners.stage.element, panel], "screen");
  corners.stage.element.classList.add("unmarked");
  await scan();
}
