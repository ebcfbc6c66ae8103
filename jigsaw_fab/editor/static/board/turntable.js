// A printed puzzle in three dimensions, to be turned and drawn apart.

import { $ } from "../dom.js";
import { reporting } from "../messages.js";
import { ask, insisting, send, watching } from "../requests.js";
import { settled, state } from "../state.js";

const VERTEX = `#version 300 es
in vec3 place; in vec2 middle;
uniform vec2 size, zoom; uniform mat3 turn; uniform float apart;
out vec3 own, seen;
void main() {
  own = place;
  seen = turn * vec3(place.xy - size / 2. + apart * (middle - size / 2.), place.z) / length(size);
  gl_Position = vec4(zoom * seen.xy, -seen.z / 4., 1);
}`;
const FRAGMENT = `#version 300 es
precision highp float;
in vec3 own, seen;
uniform vec4 box; uniform vec3 material; uniform bool hasPicture; uniform sampler2D picture;
out vec4 color;
vec3 normal(vec3 at) { return normalize(cross(dFdx(at), dFdy(at))); }
void main() {
  vec3 painted = texture(picture, (own.xy - box.xw) / (box.zy - box.xw)).rgb;
  float light = max(dot(normal(seen), normalize(vec3(-.4, .5, .8))), 0.);
  color = vec4((hasPicture && normal(own).z > .2 ? painted : material) * (.45 + .6 * light), 1);
}`;
const FIRST = { spin: -0.4, tilt: 0.9, zoom: 2.2 }; // radians, and puzzles to half the height
const DRAG = 0.008; // radians to a pixel
const KEYS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] }; // as drags
const canvas = $("#turntable canvas");
let gl = null;
let program = null;
let corners = 0;
let eye = FIRST;

const uniform = (name) => gl.getUniformLocation(program, name);

function setUp() {
  gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
  if (!gl) throw new Error("This browser cannot draw in three dimensions.");
  program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.enable(gl.DEPTH_TEST);
  for (const target of [gl.ARRAY_BUFFER, gl.ELEMENT_ARRAY_BUFFER]) gl.bindBuffer(target, gl.createBuffer());
  for (const [name, count, offset] of [["place", 3, 0], ["middle", 2, 12]]) {
    gl.enableVertexAttribArray(gl.getAttribLocation(program, name));
    gl.vertexAttribPointer(gl.getAttribLocation(program, name), count, gl.FLOAT, false, 20, offset);
  }
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
}

async function load() {
  const [answer, look] = await Promise.all([send("solids").catch(insisting), ask("look/printed")]);
  const data = await answer.arrayBuffer();
  const [vertices, triangles] = new Uint32Array(data, 0, 2);
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(data, 8, 5 * vertices), gl.STATIC_DRAW);
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(data, 8 + 20 * vertices), gl.STATIC_DRAW);
  corners = 3 * triangles;
  const picture = look.picture ?? (look.isPhoto && { href: `/api/photo/${state.photo.id}`, box: state.photo.box });
  gl.uniform1i(uniform("hasPicture"), Number(Boolean(picture)));
  gl.uniform2fv(uniform("size"), state.size);
  gl.uniform3fv(uniform("material"), look.material.match(/\w\w/g).map((level) => parseInt(level, 16) / 255));
  if (!picture) return;
  const image = Object.assign(new Image(), { src: picture.href });
  await image.decode();
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, gl.RGB, gl.UNSIGNED_BYTE, image);
  gl.uniform4fv(uniform("box"), picture.box);
}

function draw() {
  if (!corners) return;
  [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((side) => side * devicePixelRatio);
  const [c, s, C, S] = [Math.cos(eye.spin), Math.sin(eye.spin), Math.cos(eye.tilt), Math.sin(eye.tilt)];
  const apart = Number($("#turntable input").value);
  const zoom = (eye.zoom / (1 + apart)) * Math.min(1, canvas.width / canvas.height / 1.2);
  gl.viewport(0, 0, canvas.width, canvas.height);
  gl.uniformMatrix3fv(uniform("turn"), false, [c, s * C, -s * S, -s, c * C, -c * S, 0, S, C]);
  gl.uniform2f(uniform("zoom"), (zoom * canvas.height) / canvas.width, zoom);
  gl.uniform1f(uniform("apart"), apart);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.drawElements(gl.TRIANGLES, corners, gl.UNSIGNED_INT, 0);
}

function turn(right, down) {
  eye = { ...eye, spin: eye.spin + DRAG * right, tilt: Math.min(Math.max(eye.tilt - DRAG * down, 0), Math.PI) };
  draw();
}

$("#show-solids").addEventListener("click", () => reporting(async () => {
  await settled();
  if (!gl) setUp();
  await watching("solids", load());
  eye = FIRST;
  $("#turntable").showModal();
  draw();
}));
canvas.addEventListener("pointerdown", ({ pointerId }) => canvas.setPointerCapture(pointerId));
canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => buttons && turn(movementX, movementY));
canvas.addEventListener("keydown", ({ key }) => key in KEYS && turn(...KEYS[key]));
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  eye = { ...eye, zoom: Math.min(Math.max(eye.zoom * 0.999 ** event.deltaY, 1), 30) };
  draw();
});
$("#turntable input").addEventListener("input", draw);
addEventListener("resize", draw);
