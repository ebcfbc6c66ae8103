// Starting the page.

import "./board/input.js";
import "./board/turntable.js";
import "./panels/batch.js";
import { showCheckFields } from "./panels/check.js";
import { showPapers } from "./panels/commands.js";
import "./panels/download.js";
import { showFigures } from "./panels/figures.js";
import { loadMachines } from "./panels/machine-list.js";
import "./panels/machines.js";
import "./panels/outcome.js";
import "./panels/photo.js";
import "./panels/replace.js";
import { showRequestFields } from "./panels/request.js";
import "./panels/shop.js";
import "./panels/solve.js";
import "./panels/spare.js";
import { showCards } from "./panels/start.js";
import "./panels/variations.js";
import "./panels/words.js";
import { reporting } from "./messages.js";
import { ask } from "./requests.js";
import { refresh, state } from "./state.js";
import { openView } from "./tabs.js";

reporting(async () => {
  const [{ fields, figures, cards }] = await Promise.all([ask("choices"), loadMachines()]);
  showRequestFields(fields);
  showCheckFields(fields.check);
  showPapers(fields.fabrication.find((field) => field.name === "paper").choices);
  showFigures(figures);
  showCards(cards);
  await refresh();
  openView(location.hash.slice(1) || (state.isUnstarted ? "start" : "design"));
});
