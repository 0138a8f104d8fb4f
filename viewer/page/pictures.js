import { $, element, sheet } from "./dom.js";

/**
 * @typedef {import("./types.js").Features} Features
 * @typedef {import("./types.js").Frame} Frame
 * @typedef {import("./types.js").Group} Group
 */

const PALETTE = ["#22d3ee", "#f472b6", "#a3e635", "#c084fc", "#fb923c", "#2dd4bf", "#facc15", "#818cf8"];
const HEURISTIC_COLOURS = new Map([
  ["blue", "#4c8dff"], ["red", "#ff5a52"], ["identity", "#cbd5e1"], ["green", "#3ddc6a"],
  ["yellow", "#fde047"], ["black", "#c084fc"], ["edge", "#2dd4bf"],
]);
// Pictures are enlarged to about this many pixels, so that marks on them come out sharp.
const SHARP_SIDE = 960;

/** A row of buttons that name some layers of a picture and turn them on and off. */
class Legend {
  /**
   * @param {string} id
   * @param {() => void} redraw
   */
  constructor(id, redraw) {
    this.row = $(id);
    this.redraw = redraw;
    /** @type {{name: string, colour: string, shown: boolean, button: HTMLElement}[]} */
    this.layers = [];
  }

  /**
   * @param {string[]} names
   * @param {Map<string, string>} colours for the names that have one
   */
  list(names, colours = new Map()) {
    const hidden = new Set(this.layers.filter((layer) => !layer.shown).map((layer) => layer.name));
    this.layers = names.map((name, i) => {
      const button = element("button", "", name);
      const layer = { name, colour: colours.get(name) ?? PALETTE[i % PALETTE.length], shown: !hidden.has(name), button };
      button.style.setProperty("--colour", layer.colour);
      button.ariaPressed = String(layer.shown);
      button.onclick = () => {
        layer.shown = !layer.shown;
        button.ariaPressed = String(layer.shown);
        this.redraw();
      };
      return layer;
    });
    this.row.replaceChildren(...this.layers.map((layer) => layer.button));
  }
}

/** @param {string | undefined} base64 */
const bytes = (base64) => Uint8Array.from(atob(base64 ?? ""), (c) => c.charCodeAt(0));

/** @param {string | undefined} png */
const decode = async (png) => (png ? createImageBitmap(new Blob([bytes(png)])) : undefined);

/**
 * @param {string} id of a canvas
 * @param {{width: number, height: number}} size
 */
const enlarged = (id, { width, height }) => sheet($(id), width, height, Math.max(1, Math.round(SHARP_SIDE / Math.max(width, height))));

/** The camera with the agent's groups, the top view with the trail, and the sampled pixels. */
export class Pictures {
  heuristicLegend = new Legend("heuristics", () => this.#drawFeatures());
  groupLegend = new Legend("groups", () => this.#drawCamera());
  /** @type {Features | undefined} */
  features;
  /** @type {Group[]} */
  groups = [];
  /** @type {ImageBitmap | undefined} */
  camera;
  values = new Uint8Array();
  active = -1;

  /** @param {Features | undefined} features */
  start(features) {
    this.features = features;
    this.groups = [];
    this.groupLegend.list([]);
    this.heuristicLegend.list(features?.heuristics ?? [], HEURISTIC_COLOURS);
  }

  /** @param {Frame} frame */
  async show(frame) {
    const [camera, top] = await Promise.all([decode(frame.camera), decode(frame.top)]);
    this.camera?.close();
    this.camera = camera;
    this.values = bytes(frame.features);
    this.active = frame.active;
    if (frame.groups) {
      this.groups = frame.groups;
      this.groupLegend.list(this.groups.map((group) => group.name));
    }
    $("camera-panel").hidden = !camera;
    $("top-panel").hidden = !top;
    $("features-panel").hidden = !frame.features;
    this.#drawCamera();
    this.#drawFeatures();
    if (top) drawTop(top, frame.trail ?? []);
  }

  #drawCamera() {
    if (!this.camera) return;
    const pen = enlarged("camera", this.camera);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.camera, 0, 0);
    this.groupLegend.layers.forEach(({ colour, shown, button }, g) => {
      button.classList.toggle("active", g === this.active);
      if (!shown) return;
      pen.fillStyle = colour;
      for (const i of this.groups[g].features ?? []) {
        const lit = this.values[i] > 0;
        pen.globalAlpha = lit ? 1 : this.active < 0 || g === this.active ? 0.5 : 0.15;
        this.#dot(pen, i, lit ? 2.4 : 0.8);
      }
    });
  }

  #drawFeatures() {
    if (!this.features) return;
    const pen = enlarged("features", this.features);
    const { layers } = this.heuristicLegend;
    // Saturated features go on top, since the few that find a colour are the ones that matter.
    for (const saturated of [false, true]) {
      this.features.heuristic.forEach((h, i) => {
        if (!layers[h].shown || saturated !== (this.values[i] === 255)) return;
        pen.fillStyle = layers[h].colour;
        pen.globalAlpha = 0.2 + 0.8 * (this.values[i] / 255) ** 2;
        this.#dot(pen, i, saturated ? 4 : this.values[i] ? 2.4 : 1.4);
      });
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} feature
   * @param {number} size in a frame 320 pixels wide
   */
  #dot(pen, feature, size) {
    if (!this.features) return;
    const side = (size * this.features.width) / 320;
    pen.fillRect(this.features.x[feature] + (1 - side) / 2, this.features.y[feature] + (1 - side) / 2, side, side);
  }
}

/**
 * @param {ImageBitmap} top
 * @param {[number, number][]} trail
 */
function drawTop(top, trail) {
  const pen = sheet($("top"), top.width, top.height, 2);
  pen.drawImage(top, 0, 0);
  top.close();
  if (!trail.length) return;
  const [[startX, startY], [endX, endY]] = [trail[0], trail[trail.length - 1]];
  // The avatar is already in the picture, so the trail keeps clear of it.
  pen.rect(0, 0, 1e4, 1e4);
  pen.arc(endX, endY, 9, 0, 2 * Math.PI);
  pen.clip("evenodd");
  pen.strokeStyle = pen.fillStyle = PALETTE[0];
  pen.lineWidth = 2.5;
  pen.beginPath();
  for (const [x, y] of trail) pen.lineTo(x, y);
  pen.stroke();
  pen.beginPath();
  pen.arc(startX, startY, 4, 0, 2 * Math.PI);
  pen.fill();
}
