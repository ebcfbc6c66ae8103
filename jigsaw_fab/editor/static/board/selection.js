// The whimsies and the engravings on the board, and the buttons of the one that is selected.

import { $, $$, element } from "../dom.js";
import { reporting } from "../messages.js";
import { change, onState, state } from "../state.js";
import { callOut } from "./drawing.js";

let selected = null; // its key

/** Engravings come last, so that one on a whimsy can be picked up. */
const placed = () => [
  ...state.whimsies.map((each, index) => ({ ...each, index, kind: "whimsy" })),
  ...state.engravings.map((each, index) => ({ ...each, index, kind: "engraving" })),
];

export function select(key) {
  const found = placed().find((each) => each.key === key);
  selected = found ? key : null;
  $("#selection").hidden = !found;
  $("#selection-name").textContent = found?.name ?? "";
  for (const path of $$("#figures-placed path")) path.classList.toggle("selected", path.dataset.key === selected);
  if (!found) return;
  const { y, height } = $("#figures-placed .selected").getBBox();
  $("#selection").classList.toggle("above", y + height / 2 < state.size[1] / 2);
}

onState(({ engravings }) => {
  const handle = ({ d, key, index, kind }) => element("path", { d, "data-key": key, "data-index": index, "data-kind": kind });
  $("#figures-placed").replaceChildren(...placed().map(handle));
  $("#engraved").replaceChildren(...engravings.map(({ letters, isBack }) => element("path", { d: letters, class: isBack ? "behind" : "" })));
  select(selected);
});

for (const button of $$("#selection button")) {
  button.addEventListener("click", () => {
    const path = $("#figures-placed .selected");
    const { x, y, width, height } = path.getBBox();
    const message = { ...button.dataset, index: Number(path.dataset.index), action: `${button.dataset.action}-${path.dataset.kind}` };
    if (button.dataset.action === "remove") select(null);
    reporting(() => change("edit", message), (error) => callOut([x + width / 2, y + height / 2], error.message));
  });
}

addEventListener("keydown", (event) => {
  const isForBoard = !event.target.closest("input:not([type]), textarea, dialog") && $("#selection").offsetParent;
  if (isForBoard && ["Delete", "Backspace"].includes(event.key)) $("[data-action=remove]").click();
});
