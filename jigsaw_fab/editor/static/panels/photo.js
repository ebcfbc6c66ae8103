// The puzzle's photo.

import { $ } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { change, onState, state, upload } from "../state.js";

onState(({ photo: picture }, { cause }) => {
  const photo = picture?.isDrawing ? null : picture;
  $("#photo-name").textContent = photo?.name ?? "Add your photo";
  $("#photo-thumbnail").hidden = $("#remove-photo").hidden = $("#keep-cuts").parentElement.hidden = !photo;
  if (photo) $("#photo-thumbnail").src = `/api/photo/${photo.id}`;
  if (["start", "open"].includes(cause)) $("#keep-cuts").checked = false;
});

onFiles("photo-file", (file) => {
  reporting(() => upload($("#keep-cuts").checked && state.photo ? "other-photo" : "photo", file), "#photo-error");
});
$("#remove-photo").addEventListener("click", () => reporting(() => change("no-photo"), "#photo-error"));
