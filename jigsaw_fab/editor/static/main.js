// Starting the page.

import "./board/input.js";
import { showCheckFields } from "./panels/check.js";
import { showPapers } from "./panels/commands.js";
import { showDesignFields } from "./panels/design.js";
import { followDownload, showFabricationFields } from "./panels/files.js";
import { loadMachines } from "./panels/machine-list.js";
import "./panels/machines.js";
import "./panels/replace.js";
import "./panels/solve.js";
import "./panels/spare.js";
import { showFigures } from "./panels/whimsies.js";
import { reporting } from "./messages.js";
import { ask } from "./requests.js";
import { refresh, state } from "./state.js";

reporting(async () => {
  const [{ fields, figures }] = await Promise.all([ask("choices"), loadMachines()]);
  showDesignFields(fields.design);
  showFabricationFields(fields.fabrication);
  showCheckFields(fields.check);
  showPapers(fields.fabrication.find((field) => field.name === "paper").choices);
  showFigures(figures);
  await refresh();
  if (state.isDownloading) followDownload();
});
