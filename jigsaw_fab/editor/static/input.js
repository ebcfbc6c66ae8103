// The pointer and the keyboard, both as presses and drags on the board.

import { dots } from "./board.js";
import { $ } from "./dom.js";
import { state } from "./server.js";
import { clearPreview, press } from "./tools.js";
import { fit, millimetresPerPixel, toPuzzle, toScreen, zoom } from "./viewport.js";

const board = $("#board");
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SLIP = 3; // pixels that a click may move
let drag = null;
let cursor = null;

function begin(point, target, modifiers) {
  drag = { ...press(point, target, modifiers), start: toScreen(point), moved: false };
}

function carry(point) {
  if (!drag) return;
  const { x, y } = toScreen(point);
  drag.moved ||= Math.hypot(x - drag.start.x, y - drag.start.y) > SLIP;
  if (drag.moved) drag.move(point);
}

function end(point) {
  if (drag?.click && point && !drag.moved) drag.click();
  else if (drag?.moved && point) drag.drop(point);
  else if (drag) clearPreview();
  drag = null;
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
  else begin(place(event), event.target, { alt: event.altKey, panOnly: event.button === 1 });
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
    const step = (event.shiftKey ? 40 : 8) * millimetresPerPixel();
    cursor = cursor.map((value, axis) => value + step * ARROWS[event.key][axis]);
    carry(cursor);
  } else if (event.key === "Enter" || event.key === " ") {
    const { x, y } = toScreen(cursor);
    if (drag) end(cursor);
    else {
      begin(cursor, document.elementFromPoint(x, y) ?? board, { alt: event.altKey });
      if (drag.click) end(cursor);
    }
  } else if (event.key === "Escape") end(null);
  else if ("+=-".includes(event.key)) zoom(event.key === "-" ? 1 / 1.4 : 1.4, cursor);
  else if (event.key === "0") fit();
  else return;
  event.preventDefault();
  board.classList.add("by-keys");
  $("#cursor").setAttribute("d", dots([cursor]));
});
