// Zoom and pan. Points are [x, y] in the puzzle's millimetres, with y up, as it is seen from the front.

import { $ } from "../dom.js";

const board = $("#board");
export const ZOOM_STEP = 1.4;
const MARGIN = 0.03; // of the longer side
const CLOSEST_MM = 15, FURTHEST = 4; // the width of the view: at least so much, and at most so many puzzles
const WHEEL_PX = 500; // of scrolling, to zoom by e
const ROOMY_PIECE_PX = 48, LIGHTEST = 0.5; // lines thin out on pieces that are shown smaller
let bounds = [0, 0, 1, 1]; // of all that there is to see
let pitch = 1;
let mirror = null; // the puzzle's width, while it is turned over
let box = [0, 0, 1, 1];
let isHeld = false;
let owesFit = false;

export function toPuzzle(clientX, clientY) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform($("#plane").getScreenCTM().inverse());
  return [x, y];
}

export function toScreen([x, y]) {
  return new DOMPoint(x, y).matrixTransform($("#plane").getScreenCTM());
}

export const millimetresPerPixel = () => 1 / board.getScreenCTM().a;

export function turnOver(width) {
  mirror = width;
  $("#plane").setAttribute("transform", width === null ? "scale(1 -1)" : `translate(${width} 0) scale(-1 -1)`);
}

export function showBounds(next, nextPitch) {
  owesFit ||= String(next) !== String(bounds);
  [bounds, pitch] = [next, nextPitch];
  hold(isHeld);
}

/** Nothing moves under a drag. */
export function hold(isHolding) {
  isHeld = isHolding;
  if (owesFit && !isHeld) fit();
  else weighLines();
}

export function fit() {
  const [left, bottom, right, top] = bounds;
  const margin = MARGIN * Math.max(right - left, top - bottom);
  owesFit = false;
  show([left - margin, -top - margin, right - left + 2 * margin, top - bottom + 2 * margin]);
}

export function pan(dx, dy) {
  show([box[0] - (mirror === null ? dx : -dx), box[1] + dy, box[2], box[3]]);
}

export function zoom(factor, about = null) {
  const [x, y] = about ? [mirror === null ? about[0] : mirror - about[0], -about[1]] : [box[0] + box[2] / 2, box[1] + box[3] / 2];
  const shrink = Math.min(Math.max(1 / factor, CLOSEST_MM / box[2]), (FURTHEST * (bounds[2] - bounds[0])) / box[2]);
  show([x + (box[0] - x) * shrink, y + (box[1] - y) * shrink, box[2] * shrink, box[3] * shrink]);
}

function show(next) {
  box = next;
  board.setAttribute("viewBox", box.join(" "));
  $("#callout").hidden = true;
  weighLines();
}

function weighLines() {
  const density = Math.min(board.clientWidth / box[2], board.clientHeight / box[3]) || 1;
  board.style.setProperty("--pixel", `${1 / density}px`);
  board.style.setProperty("--weight", Math.min(Math.max((pitch * density) / ROOMY_PIECE_PX, LIGHTEST), 1).toFixed(2));
}

board.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / WHEEL_PX), toPuzzle(event.clientX, event.clientY));
}, { passive: false });
$("#zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
$("#zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
$("#zoom-fit").addEventListener("click", fit);
new ResizeObserver(weighLines).observe($("#stage"));
