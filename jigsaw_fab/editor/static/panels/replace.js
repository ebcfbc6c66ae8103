// Making a piece that any puzzle has lost.

import { $, counted, element, notesList } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { clearReasons, showReason } from "../reasons.js";
import { ask, watching, withFiles } from "../requests.js";
import { offerMachines } from "./machine-list.js";
import { jpeg, zipButton } from "./pictured-result.js";

const form = $("#replace");
const fields = form.elements;
const NO_BOX = $("#box-name").textContent;
let pictures = [];
let box = null;
let latest = 0; // a run that a newer one has cancelled says nothing

function show({ pieces, scale, machines, notices, picture, archive }) {
  const sizes = pieces.map(({ id, size_mm: [width, height] }) => `${id}: ${width.toFixed(1)} × ${height.toFixed(1)} mm`);
  $("#replace-result").replaceChildren(element("div", { class: "card" },
    element("h2", {}, `${counted(pieces.length, "missing piece")}, for ${machines}`),
    element("p", {}, `${sizes.join("; ")}. Measured by ${scale}: check that against the hole with a ruler.`),
    notesList(notices),
    jpeg(picture, "Each new piece in its hole"),
    zipButton("Download the files", archive, "replacement.zip")));
}

function make() {
  if (!pictures.length) return showReason([form], null, "Choose the pictures first.");
  const run = ++latest;
  const typed = (...names) => Object.fromEntries(names.map((name) => [name, fields[name].value.trim()]));
  const body = withFiles(pictures, {
    form: { values: { ...typed("dpi", "width"), backs: fields.backs.checked } },
    making: { values: typed("thickness", "gap", "machine") },
  });
  if (box) body.append("box", box);
  clearReasons([form]);
  $("#replace-result").replaceChildren();
  return reporting(async () => {
    const made = await watching("replace", ask("replace", body)).catch((error) => { if (run === latest) throw error; });
    if (run === latest) show(made);
  }, (error) => showReason([form], error.field, error.message));
}

function useBox(file) {
  box = file;
  $("#box-name").textContent = box?.name ?? NO_BOX;
  $("#remove-box").hidden = !box;
  if (pictures.length) make();
}

offerMachines(fields.machine, "As under Get the files");
onFiles("replace-file", (...files) => {
  pictures = files;
  $("#replace-name").textContent = files.length > 1 ? counted(files.length, "picture") : files[0].name;
  make();
});
onFiles("box-file", useBox);
$("#remove-box").addEventListener("click", () => useBox(null));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  make();
});
