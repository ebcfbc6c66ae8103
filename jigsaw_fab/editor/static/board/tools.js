// What each tool does with a press. It gives { move(point), drop(point) }, and click() if it has one.

import { $, $$, element } from "../dom.js";
import { reporting } from "../messages.js";
import { select } from "./selection.js";
import { send } from "../requests.js";
import { change, onState, state } from "../state.js";
import { callOut, dots, placePhoto } from "./drawing.js";
import { millimetresPerPixel, pan } from "./viewport.js";

const board = $("#board");
const REACH = 10; // pixels within which a handle is grabbed
const EDGE_TOOLS = ["flip", "redraw", "merge"];
const TIPS = {
  move: "Drag a corner, a whimsy or an engraving. Scroll to zoom.",
  moveCells: "Drag a cell, a corner or a whimsy. Alt-click adds a cell, or removes one on its dot.",
  cells: "Click to add a cell. Click a cell's dot to remove it.",
  flip: "Click a joint to turn its lock the other way.",
  redraw: "Click a joint to draw it afresh.",
  merge: "Click the joint between two pieces to make them one.",
  split: "Drag right across a piece to cut it in two.",
  spare: "Click a place to keep it whole, or drag outward from its middle. Click it again to let it go.",
  crop: "Drag the photo under the puzzle.",
  pan: "Drag to look around.",
};

const currentTool = () => $("#tools :checked").value;
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const within = (points, at) => points.find((point) => distance(point, at) < REACH * millimetresPerPixel());

export function press(at, target, { alt, panOnly }) {
  const tool = currentTool();
  $("#callout").hidden = true;
  if (panOnly || tool === "pan") return panning(at);
  if (state.sites && (alt || tool === "cells")) {
    const site = within(state.sites, at);
    return { ...panning(at), click: () => edit({ action: site ? "remove-cell" : "add-cell", at: site ?? at }) };
  }
  const onEdge = target.closest("#edges");
  if (EDGE_TOOLS.includes(tool)) return { ...panning(at), click: () => onEdge && edit({ action: tool, at }) };
  if (tool === "split") return drawingCut(at);
  if (tool === "spare") return sparing(at);
  if (tool === "crop") return cropping(at);
  const onWhimsy = target.closest("#figures-placed");
  select(onWhimsy ? target.dataset.key : null);
  if (onWhimsy) return movingWhimsy(at, target);
  const corner = !(state.sites && within(state.sites, at)) && within(state.edges.flatMap((edge) => edge.ends), at);
  if (corner) return movingCorner(corner);
  return state.sites && $("#clip").isPointInFill(new DOMPoint(...at)) ? movingCell(at) : panning(at);
}

function edit(message) {
  return reporting(() => change("edit", message), (error) => callOut(message.to ?? message.at, error.message));
}

export function clearPreview() {
  board.classList.remove("reshaping");
  for (const path of [$("#walls"), $("#held")]) path.removeAttribute("d");
  for (const path of $$("#figures-placed path")) path.removeAttribute("transform");
  placePhoto();
}

function panning(at) {
  return { move: (to) => pan(to[0] - at[0], to[1] - at[1]), drop() {} };
}

function cropping(at) {
  const [left, bottom, right, top] = state.photo.box;
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  return {
    move: (to) => placePhoto(clamp(to[0] - at[0], state.size[0] - right, -left), clamp(to[1] - at[1], state.size[1] - top, -bottom)),
    drop: (to) => edit({ action: "crop", at, to }),
  };
}

function drawingCut(at) {
  const stroke = [at];
  return {
    move(to) {
      if (distance(to, stroke.at(-1)) > millimetresPerPixel()) stroke.push(to);
      $("#walls").setAttribute("d", `M${stroke.join("L")}`);
    },
    drop: (to) => edit({ action: "split", at, to, stroke: [...stroke, to] }),
  };
}

function sparing(at) {
  const mark = (radius) => reporting(() => change("spare", { action: "place", at, radius }), (error) => callOut(at, error.message));
  return {
    move(to) {
      const radius = distance(at, to);
      const half = (across) => `a${radius} ${radius} 0 0 0 ${across} 0`;
      $("#walls").setAttribute("d", `M${at[0] - radius} ${at[1]}${half(2 * radius)}${half(-2 * radius)}`);
    },
    drop: (to) => mark(distance(at, to)),
    click: () => mark(0),
  };
}

function movingWhimsy(at, path) {
  return {
    move: (to) => path.setAttribute("transform", `translate(${to[0] - at[0]} ${to[1] - at[1]})`),
    drop: (to) => edit({ action: `move-${path.dataset.kind}`, index: Number(path.dataset.index), at, to }),
  };
}

function movingCorner(at) {
  const far = state.edges.flatMap(({ ends }) => ends.filter((_, index) => distance(ends[1 - index], at) < 0.01));
  return {
    move(to) {
      $("#walls").setAttribute("d", far.map((end) => `M${end}L${to}`).join(""));
      $("#held").setAttribute("d", dots([to]));
    },
    drop: (to) => edit({ action: "corner", at, to }),
  };
}

/** The dot follows at once; the server's walls follow with at most one request under way. */
function movingCell(at) {
  const site = state.sites.reduce((best, next) => (distance(next, at) < distance(best, at) ? next : best));
  let latest = null;
  let asking = false;
  let dropped = false;
  async function follow() {
    asking = true;
    while (latest && !dropped) {
      const to = latest;
      latest = null;
      const answer = await send("cells", { action: "move-cell", at, to }).then((reply) => reply.json(), () => null);
      if (answer && !dropped && $("#held").hasAttribute("d")) $("#walls").setAttribute("d", answer.walls);
    }
    asking = false;
  }
  return {
    move(to) {
      board.classList.add("reshaping");
      $("#held").setAttribute("d", dots([[site[0] + to[0] - at[0], site[1] + to[1] - at[1]]]));
      latest = to;
      if (!asking) follow();
    },
    drop(to) {
      dropped = true;
      return edit({ action: "move-cell", at, to });
    },
  };
}

function showTool() {
  $("#cells-tool").hidden = !state.sites;
  $("#crop-tool").hidden = $("#spare-tool").hidden = !state.photo;
  if ($("#tools :checked").parentElement.hidden) $("#tools input").checked = true;
  const tool = currentTool();
  board.dataset.tool = tool;
  $("#tip").textContent = TIPS[tool === "move" && state.sites ? "moveCells" : tool];
  $("#edges").replaceChildren(...(EDGE_TOOLS.includes(tool) ? state.edges.map(({ d }) => element("path", { d })) : []));
}

onState(() => {
  clearPreview();
  showTool();
});
$("#tools").addEventListener("change", showTool);
