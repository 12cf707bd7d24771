// Which part of the plan is on the screen.

/** @typedef {import("./types.js").Point} Point */

const LEAST_PX_PER_M = 0.05;
const MOST_PX_PER_M = 160;
const FIT_MARGIN_PX = 16;
const BUTTONS_PX = 140; // down the right-hand side

export class Camera {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.x_m = 0;
    this.z_m = 0;
    this.px_per_m = 10;
    this.width_px = 1;
    this.height_px = 1;
    this.fitted = "";
  }

  /** Whether nobody has moved it since `fit`. */
  get isFitted() {
    return this.fitted === String([this.x_m, this.z_m, this.px_per_m]);
  }

  measure() {
    this.width_px = this.element.clientWidth;
    this.height_px = this.element.clientHeight;
  }

  /**
   * @param {Point} point
   * @returns {[number, number]}
   */
  toScreen([x, , z]) {
    return [(x - this.x_m) * this.px_per_m + this.width_px / 2, (z - this.z_m) * this.px_per_m + this.height_px / 2];
  }

  /**
   * @param {number} x_px
   * @param {number} y_px
   * @returns {Point} at a height of 0
   */
  toWorld(x_px, y_px) {
    const x = (x_px - this.width_px / 2) / this.px_per_m + this.x_m;
    return [x, 0, (y_px - this.height_px / 2) / this.px_per_m + this.z_m];
  }

  /** @param {[number, number]} place on the screen */
  shows([x, y]) {
    return x > -20 && y > -20 && x < this.width_px + 20 && y < this.height_px + 20;
  }

  /** @param {Point} point */
  centreOn([x, , z]) {
    this.x_m = x;
    this.z_m = z;
  }

  /** @param {{min: Point, max: Point}} bounds */
  fit({ min, max }) {
    this.measure();
    this.centreOn([(min[0] + max[0]) / 2, 0, (min[2] + max[2]) / 2]);
    const across = (this.width_px - 2 * FIT_MARGIN_PX - BUTTONS_PX) / Math.max(max[0] - min[0], 1);
    const down = (this.height_px - 2 * FIT_MARGIN_PX) / Math.max(max[2] - min[2], 1);
    this.zoom(Math.min(across, down) / this.px_per_m);
    this.pan(-BUTTONS_PX / 2, 0);
    this.fitted = String([this.x_m, this.z_m, this.px_per_m]);
  }

  /**
   * @param {number} right_px
   * @param {number} down_px
   */
  pan(right_px, down_px) {
    this.x_m -= right_px / this.px_per_m;
    this.z_m -= down_px / this.px_per_m;
  }

  /**
   * The place under the given pixel stays there.
   * @param {number} factor
   */
  zoom(factor, x_px = this.width_px / 2, y_px = this.height_px / 2) {
    const held = this.toWorld(x_px, y_px);
    this.px_per_m = Math.min(Math.max(this.px_per_m * factor, LEAST_PX_PER_M), MOST_PX_PER_M);
    const [x, y] = this.toScreen(held);
    this.pan(x_px - x, y_px - y);
  }

  /** What the server needs to know of it. */
  view() {
    const [min_x, , min_z] = this.toWorld(0, 0).map(Math.floor);
    const [max_x, , max_z] = this.toWorld(this.width_px, this.height_px).map(Math.ceil);
    return { min_x, min_z, max_x, max_z };
  }
}
