// Zoom and pan. Points are [x, y] in the puzzle's millimetres, with y up.

import { $ } from "./dom.js";

const board = $("#board");
let size = [1, 1];
let box = [0, 0, 1, 1];

export function toPuzzle(clientX, clientY) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform($("#plane").getScreenCTM().inverse());
  return [x, y];
}

export function toScreen([x, y]) {
  return new DOMPoint(x, y).matrixTransform($("#plane").getScreenCTM());
}

export const millimetresPerPixel = () => 1 / $("#plane").getScreenCTM().a;

export function showSize(next) {
  if (String(next) === String(size)) return;
  size = next;
  fit();
}

export function fit() {
  const margin = 0.035 * Math.max(...size);
  show([-margin, -size[1] - margin, size[0] + 2 * margin, size[1] + 2 * margin]);
}

export function pan(dx, dy) {
  show([box[0] - dx, box[1] + dy, box[2], box[3]]);
}

export function zoom(factor, [x, y] = [box[0] + box[2] / 2, -box[1] - box[3] / 2]) {
  const shrink = Math.min(Math.max(1 / factor, 15 / box[2]), (4 * size[0]) / box[2]);
  show([x + (box[0] - x) * shrink, -y + (box[1] + y) * shrink, box[2] * shrink, box[3] * shrink]);
}

function show(next) {
  box = next;
  board.setAttribute("viewBox", box.join(" "));
  $("#callout").hidden = true;
}

board.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / 500), toPuzzle(event.clientX, event.clientY));
}, { passive: false });
$("#zoom-in").addEventListener("click", () => zoom(1.4));
$("#zoom-out").addEventListener("click", () => zoom(1 / 1.4));
$("#zoom-fit").addEventListener("click", fit);
addEventListener("beforeprint", fit);
