// Drawing the puzzle as it will be made: from the front, from the back, or with its pieces apart.

import { $, element, setAttributes } from "../dom.js";
import { askAboutState, onState, state } from "../state.js";
import { showBounds, toScreen, turnOver } from "./viewport.js";

const board = $("#board");
const CALLOUT = { halfWidth: 170, height: 130 }; // pixels that it needs within the stage
const PLAIN = { material: "#E6CB9C", isPhoto: true, engraved: "", lines: "", markColor: "#000", surround: [], cover: [], margin: 0 };
let look = PLAIN; // the latest, which stands in until the next has come
let apartBox = null;
let showsWholePhoto = false;
let lastPhoto = "";

export const dots = (points) => points.map(([x, y]) => `M${x} ${y}h0`).join("");
export const side = () => $("#sides :checked").value;

export function showSide(name) {
  if (name !== side()) $(`#sides [value=${name}]`).click();
}

export function showWholePhoto(isWanted) {
  if (isWanted === showsWholePhoto) return;
  showsWholePhoto = isWanted;
  board.classList.toggle("whole-photo", isWanted);
  paint();
}

function place(image, href, [left, bottom, right, top], [dx, dy] = [0, 0]) {
  if (image.getAttribute("href") !== href) image.setAttribute("href", href);
  setAttributes(image, { x: left + dx, y: -top - dy, width: right - left, height: top - bottom, transform: "scale(1 -1)" });
}

/** While it is dragged, the photo itself stands in for what the machine makes of it. */
export function placePhoto(shift = null) {
  const isShown = state.photo && side() !== "back" && !$("#hide-photo").checked;
  $("#ghost").toggleAttribute("hidden", !isShown);
  $("#photo").toggleAttribute("hidden", !(isShown && (look.isPhoto || shift)));
  $("#picture").toggleAttribute("hidden", !look.picture || Boolean(shift) || $("#hide-photo").checked);
  board.classList.toggle("plain", [$("#photo"), $("#picture")].every((image) => image.hasAttribute("hidden")));
  for (const image of state.photo ? [$("#photo"), $("#ghost")] : []) place(image, `/api/photo/${state.photo.id}`, state.photo.box, shift ?? [0, 0]);
}

/** A refusal, at the spot that caused it. */
export function callOut(point, { message, place: spot }) {
  const { x, y } = toScreen(spot ?? point);
  const stage = $("#stage").getBoundingClientRect();
  const callout = $("#callout");
  callout.textContent = message;
  callout.hidden = false;
  callout.style.left = `${Math.min(Math.max(x - stage.left, CALLOUT.halfWidth), stage.width - CALLOUT.halfWidth)}px`;
  callout.style.top = `${Math.min(Math.max(y - stage.top, 0), stage.height - CALLOUT.height)}px`;
  if (spot) $("#held").setAttribute("d", dots([spot]));
}

function paint() {
  const [width, height] = state.size;
  const { material, picture, engraved, lines, markColor, surround, cover, margin } = look;
  const whole = { x: -margin - 1, y: -margin - 1, width: width + 2 * margin + 2, height: height + 2 * margin + 2 };
  turnOver(side() === "back" ? width : null);
  board.dataset.side = side();
  board.classList.toggle("lit", Boolean(look.isLit));
  setAttributes($("#material"), { ...whole, fill: material });
  setAttributes($("#face-fill"), { ...whole, viewBox: Object.values(whole).join(" ") });
  $("#as-seen").setAttribute("transform", side() === "back" ? `translate(${width} 0) scale(-1 1)` : "");
  if (picture) place($("#picture"), picture.href, picture.box);
  setAttributes($("#engraved"), { d: engraved, fill: markColor });
  setAttributes($("#engraved-lines"), { d: lines, stroke: markColor });
  $("#surround").replaceChildren(...surround.map(({ d, color }) => element("path", { d, fill: color ?? "url(#face-fill)" })));
  $("#cover").replaceChildren(...cover.map(({ d, color }) => element("path", { d, fill: color })));
  $("#cover").setAttribute("transform", $("#as-seen").getAttribute("transform"));
  placePhoto();
  const bounds = (side() === "apart" && apartBox) || (showsWholePhoto && state.photo?.box) || [-margin, -margin, width + margin, height + margin];
  showBounds(bounds.map((each) => Math.round(each)), Math.sqrt((width * height) / state.pieces));
}

/** A puzzle that its machine cannot make is shown plain, and the verdict says why. */
async function fetchLook() {
  const wanted = side();
  const [seen, apart] = await Promise.all([
    askAboutState(`look/${wanted === "back" ? "back" : "front"}`).catch(() => PLAIN),
    wanted === "apart" && askAboutState("apart").catch(() => null),
  ]);
  if (!seen || wanted !== side()) return;
  [look, apartBox] = [seen, apart?.box];
  $("#apart").replaceChildren(...(apart?.pieces ?? []).map(({ d, shift }) => element("path", { d, transform: `translate(${shift})` })));
  board.classList.remove("stale-look");
  paint();
}

onState((next, { cause, moreToCome }) => {
  if (cause) {
    for (const path of [$("#clip"), $("#underlay")]) path.setAttribute("d", next.outline);
    for (const path of [$("#cuts"), $("#shine")]) path.setAttribute("d", next.cuts);
    $("#figure-cuts").setAttribute("d", next.placed.map((each) => (each.side === "through" ? each.d : "")).join(""));
    $("#corners").setAttribute("d", dots(next.edges.flatMap((edge) => edge.ends)));
    $("#sites").setAttribute("d", dots(next.sites ?? []));
    // Engraved names are part of the look.
    $("#region-names").replaceChildren(...(next.values.labels ? [] : next.regions).map(({ name, at: [x, y] }) =>
      element("text", { x, y: -y, transform: "scale(1 -1)" }, name)));
    $("#callout").hidden = true;
    board.classList.add("stale-look");
    if (["start", "open"].includes(cause)) [look, $("#sides input").checked] = [PLAIN, true];
    const photo = String([next.photo?.id, next.photo?.box, next.size]);
    if (!look.picture || photo !== lastPhoto) look = { ...look, picture: null, isPhoto: true };
    lastPhoto = photo;
    paint();
  }
  if (!moreToCome && board.classList.contains("stale-look")) fetchLook();
});

$("#sides").addEventListener("change", () => {
  look = { ...PLAIN, material: look.material, margin: look.margin };
  board.classList.add("stale-look");
  paint();
  fetchLook();
});

function showLines() {
  board.classList.toggle("bold", $("#bold-lines").checked);
  board.style.setProperty("--line", $("#line-color").value);
}

$("#line-color").addEventListener("input", () => {
  $("#bold-lines").checked = true;
  showLines();
});
$("#bold-lines").addEventListener("change", showLines);
$("#hide-photo").addEventListener("change", () => placePhoto());
showLines();
