// Every symbol and line style, for the canvas and for the page alike. Each has its own shape or dashes, and the alert
// levels also run from light to dark, so that none needs its hue to be told apart.
import { svg } from "./dom.js";

/**
 * SVG paths round the origin, about 18 units across.
 * @typedef {{outline: string, fill: string, stroke?: string, glyph?: string, glyphColour?: string}} Mark
 */
/** @typedef {{colour: string, width: number, dashes: number[]}} Line */

export const INK = "#1b2027";
const BELIEF = "#6a1b9a";
const CIRCLE = "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0z";
const QUERY = "M-2.2-1.8a2.2 2.2 0 1 1 3.3 1.9Q0 .7 0 1.8M0 4.4v.1";

/** @param {number} points @param {number} outer @param {number} inner */
function star(points, outer, inner) {
  const corners = Array.from({ length: 2 * points }, (_, i) => {
    const radius = i % 2 ? inner : outer;
    return [Math.sin, Math.cos].map((wave) => (-radius * wave((i * Math.PI) / points)).toFixed(1)).join(" ");
  });
  return `M${corners.join("L")}z`;
}

/** @type {Record<string, Mark>} */
export const MARKS = {
  idle: { outline: CIRCLE, fill: "#ffffff" },
  suspicious: { outline: "M0-10.5L10 7.5H-10z", fill: "#ffdf3d", glyph: QUERY },
  searching: {
    outline: "M0-10.5L10.5 0L0 10.5L-10.5 0z",
    fill: "#f08a00",
    glyph: "M-3.4-.8a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0M1.2 1.2L3.3 3.3",
  },
  alert: { outline: star(10, 11.5, 8.2), fill: "#a50f28", glyph: "M0-4.5v5M0 4.2v.1", glyphColour: "#fff" },
  down: { outline: CIRCLE, fill: "#aab0b8", glyph: "M-3-3L3 3M3-3L-3 3" },
  player: { outline: "M-4.5-7h9q2.5 0 2.5 2.5v9q0 2.5-2.5 2.5h-9q-2.5 0-2.5-2.5v-9q0-2.5 2.5-2.5z", fill: "#1479dc" },
  prop: { outline: "M-3.5-3.5h7v7h-7z", fill: "#b3ac9d" },
  belief: { outline: CIRCLE, fill: "#ffffffb0", stroke: BELIEF, glyph: "M-10 0h7M3 0h7M0-10v7M0 3v7" },
  sound: { outline: star(4, 11, 4), fill: INK, stroke: "#fff" },
  ear: { outline: "M-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0z", fill: INK, stroke: "#fff" },
  eye: { outline: "M-9 0Q0-10 9 0Q0 10-9 0z", fill: "#fff", glyph: "M-1.5 0a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0" },
};

/** @type {Record<string, Line>} */
export const LINES = {
  heard: { colour: INK, width: 2, dashes: [] },
  elsewhere: { colour: INK, width: 1.3, dashes: [12, 4, 1, 4] },
  unheard: { colour: "#59626f", width: 1.5, dashes: [1, 5] },
  belief: { colour: BELIEF, width: 1.6, dashes: [7, 5] },
  error: { colour: BELIEF, width: 1.6, dashes: [0.5, 4] },
  door: { colour: "#8a4b12", width: 5, dashes: [] },
  window: { colour: "#56b4e9", width: 3, dashes: [] },
  wall: { colour: "#8a4b12", width: 5, dashes: [1, 6] },
  doorway: { colour: "#8a4b12", width: 1, dashes: [2, 3] },
};

/** @type {Record<import("./types.js").AlertLevel, string>} red, green and blue */
export const CONE_COLOURS = { idle: "96 108 128", suspicious: "214 168 0", searching: "240 130 0", alert: "200 20 45" };

/** @param {import("./types.js").Actor} actor */
export function markOf(actor) {
  return MARKS[actor.life !== "awake" ? "down" : actor.kind === "npc" ? actor.level : actor.kind];
}

/** @param {Mark} mark */
export function markIcon({ outline, fill, stroke = INK, glyph = "", glyphColour = stroke }) {
  const pen = { "stroke-width": 1.5, "stroke-linecap": "round", "stroke-linejoin": "round" };
  return svg("svg", { width: 18, height: 18, viewBox: "-11 -11 22 22", "aria-hidden": "true", ...pen }, [
    svg("path", { d: outline, fill, stroke }),
    svg("path", { d: glyph, fill: "none", stroke: glyphColour }),
  ]);
}

/** @type {Map<string, Path2D>} */
const paths = new Map();

/** @param {string} text */
function pathOf(text) {
  const path = paths.get(text) || new Path2D(text);
  paths.set(text, path);
  return path;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 * @param {[number, number]} at
 */
export function drawMark(context, { outline, fill, stroke = INK, glyph, glyphColour = stroke }, at, scale = 1) {
  context.save();
  context.translate(...at);
  context.scale(scale, scale);
  Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: 1.5 });
  context.fill(pathOf(outline));
  context.stroke(pathOf(outline));
  if (glyph) {
    Object.assign(context, { strokeStyle: glyphColour, lineWidth: 1.7 });
    context.stroke(pathOf(glyph));
  }
  context.restore();
}

/**
 * With a pale casing, so that it shows on any floor.
 * @param {CanvasRenderingContext2D} context
 * @param {Line} line
 * @param {[number, number][]} points
 */
export function drawLine(context, { colour, width, dashes }, points) {
  context.save();
  context.beginPath();
  points.forEach((point) => context.lineTo(...point));
  context.setLineDash(dashes);
  Object.assign(context, { strokeStyle: "#ffffffc0", lineWidth: width + 2 }).stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke();
  context.restore();
}
