// A table of orders, each made like the puzzle on the page.

import { button, notesList } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting, showDetails } from "../messages.js";
import { ask, fetchFile, watching, withFiles } from "../requests.js";
import { settled } from "../state.js";

const isTable = ({ name }) => /\.(csv|tsv|xlsx?)$/i.test(name);

onFiles("table-file", (...files) => reporting(async () => {
  await settled();
  const { title, lines, isMade } = await watching("batch", ask("batch", withFiles(files.sort((one, other) => isTable(other) - isTable(one)))));
  const get = button("Download the batch", () => reporting(() => fetchFile("batch.zip")), { class: "primary" });
  showDetails(title, notesList(lines), ...(isMade ? [get] : []));
}));
