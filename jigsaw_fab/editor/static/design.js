// The design form.

import { $, element, formValues, reporting } from "./dom.js";
import { chosenMachines } from "./files.js";
import { change, onState } from "./server.js";

const form = $("#design");
const OWN = "own";
let shown = "";

export function designValues() {
  const profiles = chosenMachines();
  return { ...formValues(form), ...(profiles.length ? { profiles } : {}) };
}

export function showChoices({ layouts, locks, outlines }) {
  const options = (names) => names.map((name) => element("option", { value: name }, name));
  form.elements.layout.append(...options(layouts));
  form.elements.lock.append(...options(locks));
  form.elements.outline.append(...options(outlines), element("option", { value: OWN, hidden: "" }, "from a file"));
}

function redesign() {
  return reporting("#design-error", () => change("design", designValues()));
}

// A refused value stays in its field, beside its reason, until the design really changes.
onState(({ design }, moreToCome) => {
  if (moreToCome || shown === JSON.stringify(design)) return;
  shown = JSON.stringify(design);
  for (const [name, value] of Object.entries(design)) {
    const field = form.elements[name];
    field[field.type === "checkbox" ? "checked" : "value"] = value;
  }
});

form.addEventListener("change", redesign);
form.addEventListener("submit", (event) => event.preventDefault());
$("#shuffle").addEventListener("click", () => {
  form.elements.seed.value = "";
  redesign();
});
