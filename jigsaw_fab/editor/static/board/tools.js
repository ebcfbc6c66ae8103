// What each tool does with a press. It gives { move(point), drop(point) }, and click() if it has one.

import { $, $$, element, setAttributes } from "../dom.js";
import { reporting } from "../messages.js";
import { handleOf, select } from "./selection.js";
import { send } from "../requests.js";
import { change, onState, state } from "../state.js";
import { callOut, dots, placePhoto, showWholePhoto, side } from "./drawing.js";
import { millimetresPerPixel, pan } from "./viewport.js";

const board = $("#board");
const REACH = 10; // pixels within which a handle is grabbed
const BRUSH = 14; // pixels from its middle to its rim
const EDGE_TOOLS = ["flip", "redraw", "merge"];
const TIPS = {
  arrange: "Drag a figure or some words to move them. Drag elsewhere to look around, and scroll to zoom.",
  corners: "Drag a corner where pieces meet.",
  cells: "Drag a dot to move its piece. Click a dot to remove its piece, or elsewhere to add one.",
  flip: "Click a joint to turn its knob the other way.",
  redraw: "Click a joint to draw it afresh.",
  merge: "Click the joint between two pieces to make them one.",
  split: "Drag right across a piece to cut it in two.",
  spare: "Click a place to keep it whole, or drag outward from its middle. Click it again to let it go.",
  crop: "Drag the photo under the puzzle.",
  collage: "Drag a photo within its frame to move it, or onto another photo to swap the two.",
  pick: "Click on the subject that the puzzle is to be cut out as.",
  add: "Brush over what the cut-out should have too. Zoom in for a finer brush.",
  remove: "Brush over what the cut-out should not have. Zoom in for a finer brush.",
};

const currentTool = () => $("[name=tool]:checked").value;
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const within = (points, at) => points.find((point) => distance(point, at) < REACH * millimetresPerPixel());

export function press(at, target, { panOnly }) {
  const tool = currentTool();
  $("#callout").hidden = true;
  $("#held").removeAttribute("d");
  if (panOnly || side() === "apart") return panning(at);
  if (tool === "cells") {
    const site = within(state.sites, at);
    const drag = $("#clip").isPointInFill(new DOMPoint(...at)) ? movingCell(at) : panning(at);
    return { ...drag, click: () => edit({ action: site ? "remove-cell" : "add-cell", at: site ?? at }) };
  }
  if (EDGE_TOOLS.includes(tool)) return { ...panning(at), click: () => target.closest("#edges") && edit({ action: tool, at }) };
  if (tool === "split") return drawingCut(at);
  if (tool === "spare") return sparing(at);
  if (tool === "crop") return state.photo.frames.length ? movingInCollage(at) : cropping(at);
  if (tool === "pick") return { ...panning(at), click: () => attempt("subject", { action: tool, stroke: [at] }, at) };
  if (tool === "add" || tool === "remove") return brushing(at, tool);
  if (tool === "corners") {
    const corner = within(state.edges.flatMap((edge) => edge.ends), at);
    return corner ? movingCorner(corner) : panning(at);
  }
  select(target.dataset.id);
  return target.dataset.id ? movingPlaced(at, target.dataset.id) : panning(at);
}

const attempt = (name, message, at) => reporting(() => change(name, message), (error) => callOut(at, error));
const edit = (message) => attempt("edit", message, message.to ?? message.at);
const between = (at, to) => [to[0] - at[0], to[1] - at[1]];

export function clearPreview() {
  board.classList.remove("reshaping");
  for (const path of [$("#walls"), $("#held"), $("#brush")]) path.removeAttribute("d");
  $("#frame").removeAttribute("width");
  for (const path of $$("#placed path")) path.removeAttribute("transform");
  placePhoto();
}

function panning(at) {
  return { move: (to) => pan(...between(at, to)), drop() {} };
}

function cropping(at) {
  const [left, bottom, right, top] = state.photo.box;
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  return {
    move: (to) => placePhoto([clamp(to[0] - at[0], state.size[0] - right, -left), clamp(to[1] - at[1], state.size[1] - top, -bottom)]),
    drop: (to) => attempt("crop", { at, to }, to),
  };
}

/** The frame that the photo would go to is ringed. */
function movingInCollage(at) {
  return {
    move([x, y]) {
      const [left, bottom, right, top] = state.photo.frames.find((box) => x >= box[0] && x <= box[2] && y >= box[1] && y <= box[3]) ?? [0, 0, 0, 0];
      setAttributes($("#frame"), { x: left, y: bottom, width: right - left, height: top - bottom });
      $("#walls").setAttribute("d", `M${at}L${x} ${y}`);
    },
    drop: (to) => attempt("crop", { at, to }, to),
  };
}

function brushing(at, action) {
  const [stroke, radius] = [[at], BRUSH * millimetresPerPixel()];
  const apply = () => attempt("subject", { action, stroke, radius }, stroke.at(-1));
  return {
    move(to) {
      if (distance(to, stroke.at(-1)) > radius / 4) stroke.push(to);
      setAttributes($("#brush"), { d: `M${at}L${stroke.join("L")}`, "stroke-width": 2 * radius });
    },
    drop: apply,
    click: apply,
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
  const mark = (radius) => attempt("spare", { action: "place", at, radius }, at);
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

function movingPlaced(at, id) {
  return {
    move: (to) => handleOf(id)?.setAttribute("transform", `translate(${between(at, to)})`),
    drop: (to) => attempt("arrange", { id, shift: between(at, to) }, to),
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

/** One that does not apply stays in its place, so that the others do not move. */
function showTool() {
  const hasPhoto = state.photo && !state.photo.isDrawing && side() === "front";
  const isCutOut = hasPhoto && state.photo.isCutOut;
  const applies = {
    arrange: true, cells: state.sites, spare: hasPhoto && !state.unused.includes("spare"), crop: hasPhoto && !isCutOut,
    pick: hasPhoto && state.photo.layers.length === 1, add: isCutOut, remove: isCutOut,
  };
  for (const input of $$("[name=tool]")) {
    const isUsable = input.value in applies ? applies[input.value] : state.edges.length;
    input.disabled = !isUsable || (side() === "apart" && input.value !== "arrange");
  }
  if ($("[name=tool]:checked").disabled) $("#tools input").checked = true;
  const tool = currentTool();
  board.dataset.tool = tool;
  $("#tip").textContent = side() === "apart" ? "Drag to look around, and scroll to zoom." : TIPS[tool === "crop" && state.photo.frames.length ? "collage" : tool];
  showWholePhoto(["pick", "add", "remove"].includes(tool));
  $("#edges").replaceChildren(...(EDGE_TOOLS.includes(tool) ? state.edges.map(({ d }) => element("path", { d })) : []));
}

onState(() => {
  clearPreview();
  showTool();
});
addEventListener("change", ({ target }) => ["tool", "side"].includes(target.name) && showTool());
