// New photos of a game in progress.

import { formOf, holdPhoto, isRefusal, post } from "../common/api.js";
import { button, h, hint } from "../common/dom.js";
import { notify, openDialog, waitFor } from "../common/notices.js";
import { Corners } from "../start/corners.js";

/** @import { Match } from "./match.js" */

/** @param {Match} match @param {HeldPhoto[]} photos @param {string} [corners] */
async function scan(match, photos, corners) {
  const form = formOf({ photo_id: photos.map(({ id }) => id), corners });
  match.past = null;
  notify((await waitFor("Scanning…", match.write("photos", form))).text);
}

/**
 * Falls back on the player's finger when the photo cannot be placed on the mat.
 * @param {Match} match
 * @param {File[]} files
 */
export async function addPhotos(match, files) {
  const photos = await waitFor("Sending the photo…", Promise.all(files.map(holdPhoto)));
  try {
    await scan(match, photos);
  } catch (error) {
    if (!isRefusal(error, "no_mat")) throw error;
    askForCorners(match, photos[0], "The photo could not be placed on the mat.");
  }
}

/** @param {Match} match */
export async function placeCameraByHand(match) {
  askForCorners(match, await post("/camera/photos"), match.session.camera?.message ?? "");
}

/** @param {Match} match @param {HeldPhoto} photo @param {string} reason */
function askForCorners(match, photo, reason) {
  const corners = new Corners(photo);
  const measure = async () => {
    await scan(match, [photo], corners.text);
    dialog.close();
  };
  const advice = hint(
    `${reason} Drag the handles to its corners. “Near” is the edge that was nearest in the first photo.`,
  );
  const panel = h(
    "section",
    { className: "panel stack" },
    advice,
    button("Use these corners", measure, "main"),
    corners.turnButton(),
  );
  const dialog = openDialog("Where is the mat?", [corners.stage.element, panel], "screen");
}
