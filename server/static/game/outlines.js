// Drawing a piece of terrain or a model by its corners.

import { t } from "../common/language.js";
import { pickPoint, pickPoints } from "../stage/picking.js";

/**
 * A drag pans. An outline that is refused stays on the table, to be mended.
 * @param {import("./match.js").Match} match
 * @param {Values} fields An `id` to draw that piece again, or else the new one's `kind`.
 * @returns {Promise<Entry | undefined>}
 */
export async function drawOutline(match, fields, prompt = t("Tap its corners.")) {
  /** @type {Entry | undefined} */
  let entry;
  const keep = async (/** @type {Point[]} */ outline_in) =>
    (entry = await match.correct({ do: "put_terrain", ...fields, outline_in }));
  await pickPoints(match.stage, prompt, { closed: true, traced: false, keep });
  return entry;
}

/**
 * A curved base has no corners, so it is only moved.
 * @param {import("./match.js").Match} match
 * @param {Model} model
 */
export async function redrawModel(match, { id, base }) {
  if (base.shape === "rect") {
    const keep = (/** @type {Point[]} */ corners_in) => match.correct({ do: "trace", model: id, corners_in });
    await pickPoints(match.stage, t("Tap its corners, where it meets the table."), { closed: true, traced: false, keep });
    return;
  }
  const middle = await pickPoint(match.stage, t("Tap the middle of its base."));
  if (middle) await match.correct({ do: "place", model: id, x_in: middle[0], y_in: middle[1] });
}
