// A few other cuts side by side, to pick from. They are drawn one by one, and the first can be picked at once.

import { $, button, drawing, element } from "../dom.js";
import { reporting } from "../messages.js";
import { ask } from "../requests.js";
import { change, settled, state } from "../state.js";

const dialog = $("#variations");
let turn = -1;

function picture({ size: [width, height], outline, cuts, photo }, id) {
  const [left, bottom, right, top] = photo?.box ?? [];
  const image = photo ? [element("image", {
    href: `/api/photo/${photo.id}`, x: left, y: -top, width: right - left, height: top - bottom, transform: "scale(1 -1)", preserveAspectRatio: "none",
  })] : [];
  return drawing([0, 0, width, height], [
    element("clipPath", { id }, element("path", { d: outline, "clip-rule": "evenodd" })),
    element("g", { "clip-path": `url(#${id})` }, element("rect", { width, height, fill: $("#material").getAttribute("fill") }), ...image),
    ...(photo ? [element("path", { d: cuts, class: "shine" })] : []),
    element("path", { d: cuts, class: "cut" }),
  ]);
}

async function offer() {
  const mine = ++turn;
  const { titles } = await ask(`variations/${mine}`);
  const pick = (index) => {
    dialog.close();
    reporting(() => change("variation", { turn: mine, index }));
  };
  const tiles = titles.map((title, index) => button(element("i", {}, "Drawing…"), () => pick(index), { disabled: "" }));
  tiles.forEach((tile, index) => tile.append(element("span", {}, titles[index])));
  dialog.querySelector("div").replaceChildren(...tiles);
  for (const [index, tile] of tiles.entries()) {
    if (mine !== turn || !dialog.open) return;
    const drawn = await ask("variation", { turn: mine, index }).catch(() => null);
    tile.firstChild.replaceWith(drawn ? picture(drawn, `variation-${mine}-${index}`) : element("i", {}, "This one has no room at your size."));
    if (drawn) tile.lastChild.append(element("small", {}, drawn.count));
    tile.disabled = !drawn;
  }
}

$("#vary").addEventListener("click", () => reporting(async () => {
  await settled();
  dialog.querySelector(".hint").textContent = state.isByHand
    ? "Each replaces your changes to the cuts. Undo brings yours back." : "What you have placed stays. Undo brings yours back.";
  if (!dialog.open) dialog.showModal();
  await offer();
}));
$("#more-variations").addEventListener("click", () => reporting(offer));
dialog.addEventListener("close", () => ask("tasks/variation/cancel", {}).catch(() => {}));
