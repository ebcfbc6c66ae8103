// Faces and places that no cut goes through.

import { $, element } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { change, onState, upload } from "../state.js";

const spare = (action, line) => reporting(() => change("spare", { action }), line);

onState(({ spare: { faces, wereSought, hasPlaces, spots } }, { moreToCome }) => {
  const found = spots.filter(({ kind }) => kind === "face");
  if (!moreToCome) $("#spare-faces").checked = faces;
  $("#faces-count").textContent = !wereSought ? ""
    : found.length ? `${found.length} found, ${found.filter((face) => face.isSpared).length} spared` : "none found";
  $("#spare-clear").hidden = !hasPlaces;
  $("#spots").replaceChildren(...spots.map(({ d, isSpared }) => element("path", { d, class: isSpared ? "" : "cut" })));
});

$("#spare-faces").addEventListener("change", ({ target }) => spare(target.checked ? "faces" : "no-faces", "#spare-error"));
$("#spare-clear").addEventListener("click", () => spare("no-places", "#places-error"));
$("#spare-place").addEventListener("click", () => $("#tools [value=spare]").click());
onFiles("mask-file", (file) => reporting(() => upload("mask", file), "#places-error"));
