// A regiment, given as "5 by 5 on 20 mm".

import { button, grid, h, hint, labelled, numberInput } from "../common/dom.js";
import { centreOf, middleOf } from "../common/geometry.js";
import { openDialog } from "../common/notices.js";
import { baseField } from "../forms/fields.js";
import { pickPoint } from "../stage/picking.js";

const USUAL_FILES = 5;
const USUAL_RANKS = 5;
const USUAL_SIDE_MM = 20;

/**
 * @param {import("../game/match.js").Match} match
 * @param {Model[]} models It is laid out where these stand, or with none, where the player taps.
 * @param {(models: {id: string}[]) => void} choose
 * @param {Unit} [unit]
 */
export function openRegiment(match, models, choose, unit) {
  const first = models.at(0);
  /** @type {{files: number | null, ranks: number | null, count: number | null, base: Base}} */
  const block = {
    files: USUAL_FILES,
    ranks: Math.ceil(models.length / USUAL_FILES) || USUAL_RANKS,
    count: null,
    base: first?.base ?? { shape: "rect", width_mm: USUAL_SIDE_MM, depth_mm: USUAL_SIDE_MM },
  };
  /** @param {string} label @param {"files" | "ranks" | "count"} name */
  const countField = (label, name) =>
    labelled(
      label,
      numberInput(block[name], (count) => (block[name] = count), { min: 1, step: 1 }),
    );

  async function layOut() {
    dialog.close();
    const at = first ? middleOf(models.map(centreOf)) : await pickPoint(match.stage, "Tap the middle of the regiment.");
    if (!at) return;
    const facing_deg = first?.facing_deg ?? (at[1] < match.table.mat.depth_in / 2 ? 90 : 270);
    const { created } = await match.correct({
      do: "regiment",
      ...block,
      x_in: at[0],
      y_in: at[1],
      facing_deg,
      unit: unit?.id,
    });
    const member =
      match.table.models.find(({ id }) => created.includes(id)) ?? match.stage.modelAt(at, match.table.models);
    choose(match.members(unit?.id ?? member?.unit ?? ""));
  }

  const dialog = openDialog("Regiment", [
    h(
      "div",
      { className: "stack" },
      grid(
        countField("Wide", "files"),
        countField("Deep", "ranks"),
        baseField(block.base, (base) => (block.base = base)),
        countField("Models, if fewer", "count"),
      ),
      hint("It is then dragged and turned as one block."),
      button("Lay it out", layOut, "main"),
    ),
  ]);
}
