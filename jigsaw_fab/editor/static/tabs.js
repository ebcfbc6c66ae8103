// The views. The address remembers which one is open.

import { $, $$ } from "./dom.js";

const listeners = [];
const nameOf = (id) => id.replace("-view", "");

export let view = null;

export function onView(listener) {
  listeners.push(listener);
}

export function openView(name) {
  view = $$(".view").some(({ id }) => nameOf(id) === name) ? name : "design";
  for (const each of $$(".view")) each.hidden = nameOf(each.id) !== view;
  for (const tab of $$("[role=tab]")) tab.setAttribute("aria-selected", nameOf(tab.getAttribute("aria-controls")) === view);
  document.body.dataset.view = view;
  history.replaceState(null, "", ["start", "design"].includes(view) ? "/" : `#${view}`);
  for (const listener of listeners) listener(view);
}

for (const tab of $$("[role=tab]")) tab.addEventListener("click", () => openView(nameOf(tab.getAttribute("aria-controls"))));
