// What the results of solving and of replacing share.

import { download, element } from "../dom.js";

export const jpeg = (picture, alt) => element("img", { src: `data:image/jpeg;base64,${picture}`, alt });

export function zipButton(text, archive, name) {
  const button = element("button", { class: "primary" }, text);
  button.addEventListener("click", () => download(new Blob([Uint8Array.from(atob(archive), (byte) => byte.charCodeAt())]), name));
  return button;
}
