// The machines that there are to choose from.

import { element, option } from "../dom.js";
import { ask } from "../requests.js";

export let shelf = { machines: [], own: [], presses: [] };

const listeners = [];

export async function loadMachines() {
  shelf = await ask("machines");
  for (const listener of listeners) listener();
}

/** The options of a select: the maker's own first. */
export function machineOptions(machines) {
  const groups = { Mine: [], "Built in": [], "With this puzzle": [] };
  for (const { name, label } of machines) {
    const group = shelf.own.includes(name) ? "Mine" : shelf.machines.some((each) => each.name === name) ? "Built in" : "With this puzzle";
    groups[group].push(option(name, group === "With this puzzle" ? `${label}, as it was saved` : label));
  }
  return Object.entries(groups)
    .filter(([, options]) => options.length)
    .map(([label, options]) => element("optgroup", { label }, ...options.sort((a, b) => a.text.localeCompare(b.text))));
}

/** Keep a select's options those of the shelf, after one that chooses no machine. */
export function offerMachines(select, noneText) {
  listeners.push(() => {
    const chosen = select.value;
    select.replaceChildren(option("", noneText), ...machineOptions(shelf.machines));
    select.value = chosen;
  });
}
