// Text on the plan. A label goes where all of it shows and it covers no other and nobody, or else is left out.
import { INK } from "./symbols.js";

const HEIGHT_PX = 15;
const CLEARANCE_PX = 14;

export class Labels {
  /** @param {{width_px: number, height_px: number}} screen */
  constructor(screen) {
    this.screen = screen;
    /** @type {{text: string, at: [number, number], rank: number, colour: string}[]} */
    this.wanted = [];
    /** @type {number[][]} left, top, width and height */
    this.taken = [];
  }

  /**
   * @param {string} text
   * @param {[number, number]} at
   * @param {number} rank the highest are placed first; from 2 they are bold
   */
  add(text, at, rank, colour = INK) {
    this.wanted.push({ text: text.length > 40 ? `${text.slice(0, 39)}…` : text, at, rank, colour });
  }

  /** @param {[number, number]} at of a mark */
  keepClear([x, y]) {
    this.taken.push([x - 10, y - 10, 20, 20]);
  }

  /** @param {number[]} box */
  isFree([x, y, width, height]) {
    if (x < 0 || y < 0 || x + width > this.screen.width_px || y + height > this.screen.height_px) {
      return false;
    }
    return !this.taken.some(([left, top, w, h]) => x < left + w && left < x + width && y < top + h && top < y + height);
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    context.textBaseline = "middle";
    for (const { text, at: [x, y], rank, colour } of this.wanted.sort((a, b) => b.rank - a.rank)) {
      context.font = `${rank >= 2 ? "bold " : ""}12px system-ui, "Liberation Sans", sans-serif`;
      const width = context.measureText(text).width + 6;
      const box = [
        [x - width / 2, y + CLEARANCE_PX],
        [x - width / 2, y - CLEARANCE_PX - HEIGHT_PX],
        [x + CLEARANCE_PX, y - HEIGHT_PX / 2],
        [x - CLEARANCE_PX - width, y - HEIGHT_PX / 2],
      ].map((corner) => [...corner, width, HEIGHT_PX]).find((each) => this.isFree(each));
      if (box) {
        this.taken.push(box);
        Object.assign(context, { fillStyle: "#ffffffd8" }).fillRect(box[0], box[1], width, HEIGHT_PX);
        Object.assign(context, { fillStyle: colour }).fillText(text, box[0] + 3, box[1] + HEIGHT_PX / 2 + 0.5);
      }
    }
  }
}
