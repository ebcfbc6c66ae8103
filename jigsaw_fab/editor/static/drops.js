// Files reach the page through hidden inputs. One that is dropped goes to the input that suits what it holds.

import { $ } from "./dom.js";
import { question, reporting } from "./messages.js";
import { ask, withFiles } from "./requests.js";
import { change, settled, state } from "./state.js";
import { openView, view } from "./tabs.js";

const INPUTS = { open: "puzzle" }; // where it is not named after the use
const FOR_THE_VIEW = { check: ["check", "open", "outline"], solve: ["photo"], replace: ["photo"] }; // uses of the files that each takes
const OF_THE_DESIGN = ["photo", "back", "cuts", "model", "outline", "figure", "logo", "mask", "font"];

/** `use` gets the files that are given to that input. */
export function onFiles(id, use) {
  $(`#${id}`).addEventListener("change", ({ target }) => {
    if (target.files.length) use(...target.files);
    target.value = "";
  });
}

function give(use, files) {
  const [input, chosen] = [$(`#${INPUTS[use] ?? use}-file`), new DataTransfer()];
  for (const file of files) chosen.items.add(file);
  input.files = chosen.files;
  input.dispatchEvent(new Event("change"));
}

async function usesOf(file, near = "") {
  const body = withFiles([file]);
  body.append("near", near);
  return (await ask("drop", body)).uses;
}

async function take(files, near) {
  if (view in FOR_THE_VIEW) {
    const uses = (await usesOf(files[0])).map(({ use }) => use);
    const isOwn = (view === "check") !== (uses[0] === "photo");
    if (isOwn && uses.some((use) => FOR_THE_VIEW[view].includes(use))) return give(near === "box" ? near : view, files);
  }
  let known = [];
  for (const file of files) known.push({ files: [file], uses: await usesOf(file, near) });
  // What comes with a table is what its rows name.
  const table = known.find(({ uses }) => uses[0].use === "table")?.files[0];
  if (table) return give("table", [table, ...files.filter((file) => file !== table)]);
  const pictures = known.filter(({ uses }) => uses.some(({ use }) => use === "photo"));
  // Several pictures at once are a collage, if any of them can only be a picture.
  if (pictures.length > 1 && pictures.some(({ uses }) => uses[0].use === "photo")) {
    known = [...known.filter((each) => !pictures.includes(each)), { files: pictures.flatMap((each) => each.files), uses: [{ use: "photo" }] }];
  } else if (pictures.length === 1 && view === "design" && state.photo?.frames.length && !$("#keep-cuts").checked) {
    pictures[0].uses = [{ use: "more-photos", label: "As one more photo in the collage" }, ...pictures[0].uses];
  }
  // A puzzle is opened first, so that a photo dropped with it goes under its pieces.
  known.sort((one, other) => (other.uses[0].use === "open") - (one.uses[0].use === "open"));
  for (const { files: some, uses } of known) {
    const use = uses.length === 1 ? uses[0].use : await question(`How shall ${some[0].name} be used?`, uses.map((each) => [each.use, each.label]));
    if (!use) continue;
    if (OF_THE_DESIGN.includes(use)) {
      // A model has no use for the photo, the size or the cutter of another kind of puzzle.
      if (use === "model" && !(state.needs === use || state.values.model || state.values.cuts)) await change("start", { card: use });
      else if (view === "start") await change("start", { card: use === "cuts" ? "map" : some.length > 1 ? "collage" : "photo" });
      openView("design");
    }
    give(use, some);
    await settled();
  }
}

addEventListener("click", ({ target }) => $(`#${target.closest("[data-pick]")?.dataset.pick}`)?.click());
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.toggle("receiving", event.dataTransfer.types.includes("Files"));
});
addEventListener("dragleave", () => document.body.classList.remove("receiving"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("receiving");
  const files = [...event.dataTransfer.files];
  const near = event.target.closest?.("[data-drop]")?.dataset.drop ?? (view === "design" ? state.needs : "");
  if (files.length && !$("#question").open) reporting(() => take(files, near));
});
