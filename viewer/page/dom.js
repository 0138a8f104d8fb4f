// All text reaches the page through textContent, so a client's words never become markup.

/**
 * @param {string} id
 * @returns {any}
 */
export const $ = (id) => document.getElementById(id);

/**
 * @param {string} tag
 * @param {string} className
 * @param {string} text
 */
export function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

const plain = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 3 });

/** @param {number | null} n null stands for NaN and the infinities, which JSON lacks */
export const figure = (n) => (n === null ? "n/a" : Math.abs(n) >= 1000 ? Math.round(n).toLocaleString("en-GB") : plain.format(n));

/** @param {string} name of a CSS variable */
export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/**
 * Clears a canvas and gives it a size.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @param {number} scale device pixels to one of the caller's
 */
export function sheet(canvas, width, height, scale) {
  canvas.width = width * scale;
  canvas.height = height * scale;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(scale, scale);
  pen.lineJoin = pen.lineCap = "round";
  return pen;
}
