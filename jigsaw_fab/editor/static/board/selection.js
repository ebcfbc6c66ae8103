// The figures and the engravings on the board, and the buttons of the one that is selected. Each goes by its id.

import { $, $$, element, setChildren } from "../dom.js";
import { reporting } from "../messages.js";
import { change, onState, settled, state } from "../state.js";
import { callOut, showSide, side } from "./drawing.js";

let selected = null;

export const handleOf = (id) => $$("#placed path").find((path) => path.dataset.id === id);

export function select(id) {
  const handle = handleOf(id);
  selected = handle ? id : null;
  $("#selection").hidden = !handle;
  $("#selection-name").textContent = state.placed.find((each) => each.id === selected)?.name ?? "";
  for (const path of $$("#placed path")) path.classList.toggle("selected", path === handle);
  if (!handle) return;
  const { y, height } = handle.getBBox();
  $("#selection").classList.toggle("above", y + height / 2 < state.size[1] / 2);
}

/** What the request adds is then shown, and selected. */
export function adding(request, place) {
  return reporting(async () => {
    const before = settled().then(() => state.placed.map(({ id }) => id));
    await request();
    const [known, { placed }] = [await before, state];
    const added = placed.findLast(({ id }) => !known.includes(id));
    if (added && (added.side !== "through" || side() === "apart")) showSide(added.side === "back" ? "back" : "front");
    $("#tools input").click();
    select(added?.id);
  }, place);
}

/** Engravings come last, so that one on a figure can be picked up. One that is being dragged stays where it is. */
function showHandles() {
  const shown = side() === "apart" ? [] : state.placed.filter((each) => ["through", side()].includes(each.side));
  setChildren($("#placed"), shown.map(({ id, d }) => {
    const handle = handleOf(id) ?? element("path", { "data-id": id });
    handle.setAttribute("d", d);
    return handle;
  }));
  select(selected);
}

onState(showHandles);
$("#sides").addEventListener("change", showHandles);
addEventListener("change", ({ target }) => target.name === "tool" && select(null));

for (const button of $$("#selection button")) {
  button.addEventListener("click", () => {
    const { x, y, width, height } = handleOf(selected).getBBox();
    const message = { ...button.dataset, id: selected };
    if (message.turn && side() === "back") message.turn *= -1;
    if (message.action === "remove") {
      handleOf(selected).remove();
      select(null);
    }
    reporting(() => change("arrange", message), (error) => callOut([x + width / 2, y + height / 2], error));
  });
}

addEventListener("keydown", (event) => {
  const isForBoard = !event.target.closest("input:not([type]), textarea, dialog") && $("#selection").offsetParent;
  if (isForBoard && ["Delete", "Backspace"].includes(event.key)) $("[data-action=remove]").click();
});
