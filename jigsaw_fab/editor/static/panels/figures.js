// Adding figures.

import { callOut } from "../board/drawing.js";
import { adding } from "../board/selection.js";
import { toPuzzle } from "../board/viewport.js";
import { $, $$, button, drawing, element } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { change, upload } from "../state.js";

const DRAG_TYPE = "application/x-jigsaw-figure";
const COLUMNS = 6;
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };

const offered = () => $$("#figures fieldset:not([hidden]) button");

/** Tab stops at one figure, and the arrows reach the others. */
function makeCurrent(current) {
  for (const each of $$("#figures button")) each.tabIndex = each === current ? 0 : -1;
}

function figureButton([value, { d, box }]) {
  const add = () => adding(() => change("add", { kind: "figure", value }), "#figures-error");
  const made = button(drawing(box, [element("path", { d })]), add, { "aria-label": `Add ${value}`, title: value, draggable: "true" });
  made.addEventListener("dragstart", (event) => event.dataTransfer.setData(DRAG_TYPE, value));
  return made;
}

export function showFigures(themes) {
  for (const [theme, figures] of Object.entries(themes)) {
    const title = theme[0].toUpperCase() + theme.slice(1);
    const buttons = Object.entries(figures).map(figureButton);
    $("#figures").append(element("fieldset", { name: theme }, element("legend", {}, title), ...buttons));
    $("#handful select").append(element("option", { value: theme }, title));
  }
  makeCurrent(offered()[0]);
}

$("#figures").addEventListener("keydown", (event) => {
  const next = event.key in ARROWS && offered()[offered().indexOf(event.target) + ARROWS[event.key]];
  if (!next) return;
  event.preventDefault();
  makeCurrent(next);
  next.focus();
});

$("#handful select").addEventListener("change", ({ target }) => {
  for (const group of $$("#figures fieldset")) group.hidden = target.selectedIndex > 0 && group.name !== target.value;
  $("#figures").scrollTop = 0;
  makeCurrent(offered()[0]);
});

$("#handful").addEventListener("submit", (event) => {
  event.preventDefault();
  reporting(() => change("add", { kind: "theme", value: $("#handful select").value, count: $("#handful input").value.trim() }), "#figures-error");
});

onFiles("figure-file", (file) => adding(() => upload("figure", file), "#figures-error"));

$("#board").addEventListener("drop", (event) => {
  const value = event.dataTransfer.getData(DRAG_TYPE);
  const at = toPuzzle(event.clientX, event.clientY);
  if (value) adding(() => change("add", { kind: "figure", value, at }), (error) => callOut(at, error));
});
