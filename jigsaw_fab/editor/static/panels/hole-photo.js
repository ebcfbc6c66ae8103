// The photo of a hole. A click marks a hole, a drag measures the ruler, and a drag on an outline pulls it.

import { element, setAttributes } from "../dom.js";

const CLICK_PX = 5; // on the screen: a shorter drag is a click
const GRIP_PX = 12; // from an outline
const ZOOM_A_NOTCH = 1.0015; // for each unit of the wheel
const NARROWEST = 40; // pixels of the photo
const AROUND_OUTLINE = 1.6; // times its longer side is shown

const pathOf = (points) => `M${points.join("L")}`;
const apart = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

export class HolePhoto {
  #size;
  #view;
  #outlines = [];
  #svg;
  #layers = Object.fromEntries(["outline", "flawed", "ruler", "marks", "drag"].map((name) => [name, element("path", { class: name })]));

  /** The handlers get places in the photo's pixels. */
  constructor({ photo, size }, { onClick, onRuler, onPull }) {
    this.#size = size;
    // The middle of the first pixel is 0, 0.
    const image = element("image", { href: photo, x: -0.5, y: -0.5, width: size[0], height: size[1] });
    this.#svg = element("svg", { role: "img", "aria-label": "The photo, with each outline" }, image, ...Object.values(this.#layers));
    const button = (text, action) => Object.assign(element("button", { type: "button" }, text), { onclick: action });
    this.node = element("div", { class: "hole-photo" }, this.#svg, element("div", {},
      button("Whole photo", () => this.#showAll()),
      button("Closer", () => this.#zoom(0.5, this.#focus())),
      button("Further", () => this.#zoom(2, this.#focus()))));
    this.#showAll();
    this.#svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#zoom(ZOOM_A_NOTCH ** event.deltaY, this.#placeOf(event));
    }, { passive: false });
    this.#svg.addEventListener("pointerdown", (event) => this.#drag(event, { onClick, onRuler, onPull }));
  }

  show({ outlines, holes, ruler }) {
    const isNew = outlines.length > 0 && this.#outlines.length === 0;
    this.#outlines = outlines;
    const loops = (isFlawed) => outlines.filter(({ flaw }) => Boolean(flaw) === isFlawed).map(({ points }) => `${pathOf(points)}Z`);
    const dots = [...holes, ...(ruler ?? [])].map((place) => pathOf([place, place]));
    const paths = { outline: loops(false), flawed: loops(true), ruler: ruler ? [pathOf(ruler)] : [], marks: dots };
    for (const [name, parts] of Object.entries(paths)) this.#layers[name].setAttribute("d", parts.join(""));
    if (isNew) this.#showAround(outlines.flatMap(({ points }) => points));
  }

  #drag(down, { onClick, onRuler, onPull }) {
    const start = this.#placeOf(down);
    const pixel = 1 / this.#svg.getScreenCTM().a;
    const isPull = this.#outlines.some(({ points }) => points.some((point) => apart(point, start) < GRIP_PX * pixel));
    const ended = new AbortController();
    const on = (name, handler) => this.#svg.addEventListener(name, handler, { signal: ended.signal });
    const end = () => {
      ended.abort();
      this.#layers.drag.removeAttribute("d");
    };
    this.#svg.setPointerCapture(down.pointerId);
    on("pointermove", (event) => this.#layers.drag.setAttribute("d", pathOf([start, this.#placeOf(event)])));
    on("pointercancel", end);
    on("pointerup", (event) => {
      end();
      const place = this.#placeOf(event);
      if (apart(start, place) >= CLICK_PX * pixel) (isPull ? onPull : onRuler)([start, place]);
      else if (!isPull) onClick(start, GRIP_PX * pixel);
    });
  }

  #placeOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM().inverse());
    return [x, y].map((at, axis) => Math.min(Math.max(at, 0), this.#size[axis] - 1));
  }

  #focus() {
    const [x, y, width, height] = this.#view;
    return [x + width / 2, y + height / 2];
  }

  #showAll() {
    this.#frame([0, 0, ...this.#size]);
  }

  #showAround(points) {
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
      const along = points.map((point) => point[axis]);
      return [along.reduce((a, b) => Math.min(a, b)), along.reduce((a, b) => Math.max(a, b))];
    });
    const side = AROUND_OUTLINE * Math.max(right - left, bottom - top);
    this.#frame([(left + right - side) / 2, (top + bottom - side) / 2, side, side]);
  }

  #zoom(factor, [aboutX, aboutY]) {
    const [x, y, width, height] = this.#view;
    if (width * factor > Math.max(...this.#size)) this.#showAll();
    else if (width * factor > NARROWEST) this.#frame([aboutX + (x - aboutX) * factor, aboutY + (y - aboutY) * factor, width * factor, height * factor]);
  }

  #frame(view) {
    this.#view = view;
    setAttributes(this.#svg, { viewBox: view.join(" ") });
  }
}
