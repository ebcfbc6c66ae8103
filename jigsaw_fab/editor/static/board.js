// Drawing the puzzle and what was measured on it.

import { $, element, setAttributes } from "./dom.js";
import { askAboutState, onState, state } from "./server.js";
import { showSize, toScreen } from "./viewport.js";

const board = $("#board");
let lineColorChosen = false;
let noticeTimer;

export const dots = (points) => points.map(([x, y]) => `M${x} ${y}h0`).join("");

export function placePhoto(dx = 0, dy = 0) {
  for (const image of [$("#photo"), $("#ghost")]) {
    image.toggleAttribute("hidden", !state.photo || $("#color-pieces").checked);
    if (!state.photo) continue;
    const [left, bottom, right, top] = state.photo.box;
    const href = `/api/photo/${state.photo.id}`;
    if (image.getAttribute("href") !== href) image.setAttribute("href", href);
    setAttributes(image, { x: left + dx, y: -top - dy, width: right - left, height: top - bottom, transform: "scale(1 -1)" });
  }
}

/** A refusal, at the spot that caused it. */
export function callOut(point, message) {
  const { x, y } = toScreen(point);
  const stage = $("#stage").getBoundingClientRect();
  const callout = $("#callout");
  callout.textContent = message;
  callout.hidden = false;
  callout.style.left = `${Math.min(Math.max(x - stage.left, 170), stage.width - 170)}px`;
  callout.style.top = `${Math.min(Math.max(y - stage.top, 0), stage.height - 130)}px`;
}

export function notify(message) {
  $("#notice").textContent = message;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => { $("#notice").textContent = ""; }, 7000);
}

async function drawFills() {
  const plain = !state.photo || $("#color-pieces").checked;
  board.classList.toggle("plain", plain);
  if (!lineColorChosen) $("#line-color").value = plain ? "#4a3320" : "#ffffff";
  board.style.setProperty("--line", $("#line-color").value);
  const fills = plain ? await askAboutState("fills") : {};
  if (fills) $("#fills").replaceChildren(...Object.entries(fills).map(([fill, d]) => element("path", { fill, d })));
}

async function drawGuarantees() {
  const measured = await askAboutState("measurements");
  if (!measured) return;
  const millimetres = (value) => (value === null ? "none" : `${value.toFixed(2)} mm`);
  const rows = [
    ["Pieces", measured.pieces],
    ["Narrowest wall", millimetres(measured.narrowest_wall_mm)],
    ["Closest twins", millimetres(measured.closest_twins_mm), (measured.closest_twins_mm ?? Infinity) < measured.play],
    ["Loose pieces", measured.loose_pieces, measured.loose_pieces > 0],
    ["Faults", measured.faults[0]?.message ?? "none", measured.faults.length > 0],
    ...(state.photo ? [["Photo", `${state.photo.dpi} dpi`, state.photo.dpi < 150]] : []),
  ];
  $("#guarantees").replaceChildren(...rows.map(([name, value, bad]) =>
    element("div", {}, element("dt", {}, name), element("dd", { class: bad ? "bad" : "" }, value))));
  $("#guarantees").classList.remove("stale");
  $("#faults").setAttribute("d", dots(measured.faults.map((fault) => fault.at)));
}

let drawn = null;
onState((next, moreToCome) => {
  showSize(next.size);
  $("#clip").setAttribute("d", next.outline);
  for (const path of [$("#cuts"), $("#shadow")]) path.setAttribute("d", next.cuts);
  $("#corners").setAttribute("d", dots(next.edges.flatMap((edge) => edge.ends)));
  $("#sites").setAttribute("d", dots(next.sites ?? []));
  placePhoto();
  if (next !== drawn) {
    $("#callout").hidden = true;
    notify(next.notices.join("\n"));
  }
  drawn = next;
  $("#guarantees").classList.add("stale");
  if (!moreToCome) Promise.all([drawFills(), drawGuarantees()]).catch((error) => notify(error.message));
});

$("#line-color").addEventListener("input", () => {
  lineColorChosen = true;
  board.style.setProperty("--line", $("#line-color").value);
});
$("#color-pieces").addEventListener("change", () => {
  placePhoto();
  drawFills();
});
