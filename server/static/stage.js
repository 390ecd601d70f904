// The picture in the middle of the page, and taps on it.

const SVG = "http://www.w3.org/2000/svg";
const FINGER_PX = 24;
const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));

/**
 * Shows an overlay. A tap on or near a base gives that model's id.
 * @param {string} overlay SVG text
 * @param {(id: string) => void} onTap
 */
export function showOverlay(overlay, onTap) {
  const svg = new DOMParser().parseFromString(overlay, "image/svg+xml").documentElement;
  stage.replaceChildren(svg);
  svg.addEventListener("click", (tap) => {
    const [nearest] = bases().map((base) => reach(base, tap)).sort((a, b) => a.toCentre - b.toCentre);
    if (nearest?.isClose) onTap(nearest.id);
  });
}

/** @param {string[]} ids */
export function markModels(ids) {
  for (const base of bases()) base.classList.toggle("picked", ids.includes(base.dataset.model ?? ""));
}

/**
 * Shows a photo that has not been scanned. A tap leaves a dot, and gives its place in the upright photo's pixels.
 * @param {File} file
 * @param {(x: number, y: number) => void} onTap
 */
export async function showPhoto(file, onTap) {
  const photo = new Image();
  photo.src = URL.createObjectURL(file);
  await photo.decode().catch(() => {
    throw new Error("This browser cannot show that file. To tap its corners, save it as a JPEG.");
  });
  const { naturalWidth: width, naturalHeight: height } = photo;
  const svg = /** @type {SVGSVGElement} */ (drawn("svg", { viewBox: `-0.5 -0.5 ${width} ${height}` }));
  svg.append(drawn("image", { href: photo.src, x: -0.5, y: -0.5, width, height }));
  stage.replaceChildren(svg);
  svg.addEventListener("click", (tap) => {
    const { x, y } = new DOMPoint(tap.clientX, tap.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    svg.append(drawn("circle", { cx: x, cy: y, r: width / 150, class: "picked" }));
    onTap(x, y);
  });
}

function bases() {
  return [.../** @type {NodeListOf<SVGElement>} */ (stage.querySelectorAll("[data-model]"))];
}

/** @param {SVGElement} base @param {MouseEvent} tap */
function reach(base, tap) {
  const { x, y, width, height } = base.getBoundingClientRect();
  const toCentre = Math.hypot(x + width / 2 - tap.clientX, y + height / 2 - tap.clientY);
  return { id: base.dataset.model ?? "", toCentre, isClose: toCentre < Math.max(width, height) / 2 + FINGER_PX };
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function drawn(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
