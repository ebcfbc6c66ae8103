// Adding figures and names.

import { callOut } from "../board/drawing.js";
import { select } from "../board/selection.js";
import { toPuzzle } from "../board/viewport.js";
import { $, $$, drawing, element } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { change, state, upload } from "../state.js";

const DRAG_TYPE = "application/x-jigsaw-figure";

/** The field for a name then lets go of the keyboard, so that Delete acts on the new whimsy. */
function add(request, place = "#whimsy-error") {
  return reporting(async () => {
    await request();
    $("#tools input").click();
    select(state.whimsies.at(-1).key);
    if (!$("#word input").value) $("#word input").blur();
  }, place);
}

function figureButton([figure, { d, box }]) {
  const icon = drawing(box, [element("path", { d })]);
  const button = element("button", { "aria-label": `Add ${figure}`, title: figure, draggable: "true" }, icon);
  button.addEventListener("click", () => add(() => change("whimsy", { figure })));
  button.addEventListener("dragstart", (event) => event.dataTransfer.setData(DRAG_TYPE, figure));
  return button;
}

export function showFigures(themes) {
  for (const [theme, figures] of Object.entries(themes)) {
    const title = theme[0].toUpperCase() + theme.slice(1);
    const buttons = Object.entries(figures).map(figureButton);
    $("#figures").append(element("fieldset", { name: theme }, element("legend", {}, title), ...buttons));
    $("#handful select").append(element("option", { value: theme }, title));
  }
}

$("#handful select").addEventListener("change", ({ target }) => {
  for (const group of $$("#figures fieldset")) group.hidden = target.selectedIndex > 0 && group.name !== target.value;
  $("#figures").scrollTop = 0;
});

$("#handful").addEventListener("submit", (event) => {
  event.preventDefault();
  const figure = `${$("#handful select").value}:${$("#handful input").value}`;
  reporting(() => change("whimsy", { figure }), "#whimsy-error");
});

onFiles("figure-file", (file) => add(() => upload("figure", file)));

$("#board").addEventListener("drop", (event) => {
  const figure = event.dataTransfer.getData(DRAG_TYPE);
  const at = toPuzzle(event.clientX, event.clientY);
  if (figure) add(() => change("whimsy", { figure, at }), (error) => callOut(at, error.message));
});

$("#word").addEventListener("submit", (event) => {
  event.preventDefault();
  const [field, name] = [$("#word input"), $("#word input").value];
  add(async () => {
    await change("whimsy", { figure: `${$("#one-piece").checked ? "word" : "text"}:${name}` });
    if (field.value === name) field.value = "";
  });
});
