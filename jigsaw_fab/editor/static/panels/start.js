// "What would you like to make?"

import { $, button, element } from "../dom.js";
import { reporting } from "../messages.js";
import { change, onState } from "../state.js";
import { openView } from "../tabs.js";

export function showCards(cards) {
  $("#cards").append(...cards.map(({ name, title, about, view }) => {
    const start = () => reporting(async () => {
      if (view === "design") await change("start", { card: name });
      openView(view);
    });
    const card = button(element("img", { src: `/static/cards/${name}.jpg`, alt: "" }), start);
    card.append(element("b", {}, title), element("span", {}, about));
    return card;
  }));
}

onState(({ isUnstarted }) => { $("#leave-start").hidden = isUnstarted; });
$("#new").addEventListener("click", () => openView("start"));
$("#leave-start").addEventListener("click", () => openView("design"));
