// Faces and places that no cut goes through.

import { $, element } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { change, onState, upload } from "../state.js";

const HEADS = ["faces", "pets"];
const spare = (action, line) => reporting(() => change("spare", { action }), line);

onState(({ spare: { heads, wereSought, hasPlaces, spots } }, { moreToCome }) => {
  const found = spots.filter(({ kind }) => kind === "face");
  if (!moreToCome) for (const kind of HEADS) $(`#spare-${kind}`).checked = heads.includes(kind);
  $("#faces-count").textContent = !wereSought ? ""
    : found.length ? `${found.length} found, ${found.filter((face) => face.isSpared).length} spared` : "none found";
  $("#spare-clear").hidden = !hasPlaces;
  $("#spots").replaceChildren(...spots.map(({ d, isSpared }) => element("path", { d, class: isSpared ? "" : "cut" })));
});

for (const kind of HEADS) {
  $(`#spare-${kind}`).addEventListener("change", ({ target }) => spare(target.checked ? kind : `no-${kind}`, "#spare-error"));
}
$("#spare-clear").addEventListener("click", () => spare("no-places", "#places-error"));
$("#spare-place").addEventListener("click", () => $("#tools [value=spare]").click());
onFiles("mask-file", (file) => reporting(() => upload("mask", file), "#places-error"));
