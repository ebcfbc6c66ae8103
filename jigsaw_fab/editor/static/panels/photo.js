// The puzzle's photo, or the photos of its collage.

import { $, button, counted, element } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { withFiles } from "../requests.js";
import { change, onState, state } from "../state.js";

const attempt = (name, body) => reporting(() => change(name, body), "#photo-error");

onState(({ photo: picture }, { cause }) => {
  const photo = picture?.isDrawing ? null : picture;
  const layers = photo?.layers.length > 1 ? photo.layers : [];
  $("#photo-name").textContent = layers.length ? counted(layers.length, "photo") : photo?.layers[0].name ?? "Add your photo";
  for (const each of [$("#photo-thumbnail"), $("#remove-photo"), $("#more-photos"), $("#keep-cuts").parentElement]) each.hidden = !photo;
  if (photo) $("#photo-thumbnail").src = `/api/photo/${photo.id}`;
  $("#layers").replaceChildren(...layers.map(({ name, dpi }) => element("li", { class: "row" },
    element("span", {}, name), element("small", {}, `${dpi} dpi`),
    button("×", () => attempt("no-photo", { name }), { class: "quiet", "aria-label": `Remove ${name}` }))));
  if (["start", "open"].includes(cause)) $("#keep-cuts").checked = false;
});

onFiles("photo-file", (...files) => attempt($("#keep-cuts").checked && state.photo ? "other-photo" : "photo", withFiles(files)));
onFiles("more-photos-file", (...files) => attempt("more-photos", withFiles(files)));
$("#remove-photo").addEventListener("click", () => attempt("no-photo"));
