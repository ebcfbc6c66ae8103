// The pointer and the keyboard, both as presses and drags on the board.

import { $ } from "../dom.js";
import { onState, state } from "../state.js";
import { dots } from "./drawing.js";
import { clearPreview, press } from "./tools.js";
import { ZOOM_STEP, fit, hold, millimetresPerPixel, toPuzzle, toScreen, zoom } from "./viewport.js";

const board = $("#board");
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SLIP = 3; // pixels that a click may move
const DOUBLE_CLICK = { ms: 500, px: 8 };
const KEY_STEP = 8, LONG_KEY_STEP = 40; // pixels
let lastClick = { time: -Infinity };
let drag = null;
let cursor = null;

function begin(point, target, modifiers) {
  drag = { ...press(point, target, modifiers), start: toScreen(point), moved: false };
  hold(true);
}

function carry(point) {
  if (!drag) return;
  const { x, y } = toScreen(point);
  drag.moved ||= Math.hypot(x - drag.start.x, y - drag.start.y) > SLIP;
  if (drag.moved) drag.move(point);
}

function end(point) {
  if (drag?.click && point && !drag.moved) clickOnce();
  else if (drag?.moved && point) drag.drop(point);
  else if (drag) clearPreview();
  drag = null;
  hold(false);
}

/** The second click of a double one would act on whatever the first has left there. */
function clickOnce() {
  const [last, { x, y }] = [lastClick, drag.start];
  lastClick = { time: performance.now(), x, y, tool: board.dataset.tool };
  const isSecond = lastClick.time - last.time < DOUBLE_CLICK.ms && Math.hypot(x - last.x, y - last.y) < DOUBLE_CLICK.px;
  if (!isSecond || last.tool !== lastClick.tool) drag.click();
}

const place = (event) => toPuzzle(event.clientX, event.clientY);

const fingers = new Map();

/** Two fingers zoom about the one that stays, and edit nothing. */
function pinch(event) {
  const [x, y] = [...fingers].find(([id]) => id !== event.pointerId)[1];
  const apart = ([fromX, fromY]) => Math.max(Math.hypot(fromX - x, fromY - y), 1);
  zoom(apart([event.clientX, event.clientY]) / apart(fingers.get(event.pointerId)), toPuzzle(x, y));
}

board.addEventListener("pointerdown", (event) => {
  if (!state || event.button > 1) return;
  board.classList.remove("by-keys");
  fingers.set(event.pointerId, [event.clientX, event.clientY]);
  if (fingers.size > 1) end(null);
  else begin(place(event), event.target, { panOnly: event.button === 1 });
  board.setPointerCapture(event.pointerId);
});
board.addEventListener("pointermove", (event) => {
  if (!fingers.has(event.pointerId)) return;
  if (fingers.size > 1) pinch(event);
  else carry(place(event));
  fingers.set(event.pointerId, [event.clientX, event.clientY]);
});
for (const type of ["pointerup", "pointercancel"]) {
  board.addEventListener(type, (event) => {
    if (fingers.delete(event.pointerId)) end(type === "pointerup" ? place(event) : null);
  });
}

board.addEventListener("keydown", (event) => {
  if (!state || event.ctrlKey || event.metaKey) return;
  cursor ??= state.size.map((side) => side / 2);
  if (event.key in ARROWS) {
    const step = (event.shiftKey ? LONG_KEY_STEP : KEY_STEP) * millimetresPerPixel();
    cursor = cursor.map((value, axis) => value + step * ARROWS[event.key][axis]);
    carry(cursor);
  } else if (event.key === "Enter" || event.key === " ") {
    const { x, y } = toScreen(cursor);
    if (drag) end(cursor);
    else {
      begin(cursor, document.elementFromPoint(x, y) ?? board, {});
      if (drag.click && board.dataset.tool !== "cells") end(cursor);
    }
  } else if (event.key === "Escape") end(null);
  else if ("+=-".includes(event.key)) zoom(event.key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP, cursor);
  else if (event.key === "0") fit();
  else return;
  event.preventDefault();
  board.classList.add("by-keys");
  $("#cursor").setAttribute("d", dots([cursor]));
});

onState(({ size }) => {
  if (cursor?.some((value, axis) => value < 0 || value > size[axis])) cursor = size.map((side) => side / 2);
  $("#cursor").setAttribute("d", dots(cursor ? [cursor] : []));
});
