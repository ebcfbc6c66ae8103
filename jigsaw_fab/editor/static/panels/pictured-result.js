// What the results of solving and of replacing share.

import { button, download, element } from "../dom.js";

export const jpeg = (picture, alt) => element("img", { src: picture, alt });

export function zipButton(text, archive, name) {
  const save = () => download(new Blob([Uint8Array.from(atob(archive), (byte) => byte.charCodeAt())]), name);
  return button(text, save, { class: "primary" });
}
