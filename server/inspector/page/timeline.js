// Playing a recording: pause, step and seek. The address keeps the place, so that it can go into a bug report.
import { byId, freshContext, update } from "./dom.js";
import { INK, MARKS, drawMark } from "./symbols.js";
import { clock } from "./words.js";

/** @typedef {import("./session.js").Session} Session */

const BUTTON_KEYS = { "play": " ", "back": ",", "forward": ".", "previous-mark": "[", "next-mark": "]" };
const THUMB_PX = 16;
const LONGEST_STEP_MS = 500;

export class Timeline {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.position = 1; // in ticks, with a fraction while it plays
    this.advanced_ms = performance.now();
    this.slider = byId("seek", HTMLInputElement);
    this.slider.addEventListener("input", () => this.seek(Number(this.slider.value)));
    const keys = this.shortcuts();
    for (const [id, key] of Object.entries(BUTTON_KEYS)) {
      byId(id, HTMLElement).addEventListener("click", keys[key]);
    }
    new ResizeObserver(() => this.drawMarks()).observe(this.slider);
    addEventListener("hashchange", () => this.open());
  }

  get tick() {
    return Math.floor(this.position);
  }

  get lastTick() {
    return this.session.level.recording ? this.session.level.recording.last_tick : 1;
  }

  /** Starts paused, where the address says. */
  open() {
    const { session } = this;
    const place = new URLSearchParams(location.hash.slice(1));
    byId("timeline", HTMLElement).hidden = !session.level.recording;
    session.isPaused = Boolean(session.level.recording);
    if (session.isPaused) {
      this.slider.max = String(this.lastTick);
      this.seek(Number(place.get("tick")) || 1);
      session.select(Number(place.get("selected")) >>> 0);
      this.drawMarks();
    }
  }

  /** @returns {Record<string, () => void>} */
  shortcuts() {
    return {
      " ": () => this.playOrPause(),
      ",": () => this.seek(this.tick - 1),
      ".": () => this.seek(this.tick + 1),
      "[": () => this.seekMark(-1),
      "]": () => this.seekMark(1),
    };
  }

  playOrPause() {
    this.session.isPaused = !this.session.isPaused;
    this.position = this.tick >= this.lastTick ? 1 : this.position;
  }

  /** @param {number} tick */
  seek(tick) {
    this.session.isPaused = true;
    this.position = Math.min(Math.max(tick, 1), this.lastTick);
  }

  /** @param {1 | -1} direction */
  seekMark(direction) {
    const { marks = [] } = this.session.level.recording || {};
    const beyond = marks.filter(({ tick }) => (tick - this.tick) * direction > 0);
    const mark = beyond[direction > 0 ? 0 : beyond.length - 1];
    if (mark) {
      this.seek(mark.tick);
      this.session.reveal(mark.npc);
    }
  }

  advance() {
    const { session } = this;
    const elapsed_s = Math.min(performance.now() - this.advanced_ms, LONGEST_STEP_MS) / 1000;
    this.advanced_ms = performance.now();
    if (session.level.recording && !session.isPaused) {
      this.position += elapsed_s * session.level.tick_hz * Number(byId("speed", HTMLSelectElement).value);
      if (this.position >= this.lastTick) {
        this.seek(this.lastTick);
      }
    }
  }

  drawMarks() {
    const canvas = byId("marks", HTMLCanvasElement);
    const context = freshContext(canvas);
    const { marks = [], note_ticks = [] } = this.session.level.recording || {};
    const px_per_tick = (canvas.clientWidth - THUMB_PX) / Math.max(this.lastTick - 1, 1);
    /** @param {number} tick */
    const xOf = (tick) => THUMB_PX / 2 + (tick - 1) * px_per_tick;
    for (const { tick, level } of marks) {
      drawMark(context, MARKS[level], [xOf(tick), 8], 0.62);
    }
    context.fillStyle = INK;
    note_ticks.forEach((tick) => context.fillRect(xOf(tick) - 1, 0, 2, 16));
  }

  show() {
    const { level, frame, isPaused, selected } = this.session;
    if (!level.recording) {
      return;
    }
    this.slider.value = String(this.tick);
    update(byId("play", HTMLElement), [isPaused ? "Play" : "Pause"]);
    const times = `${clock(frame.tick / level.tick_hz, 2)} of ${clock(this.lastTick / level.tick_hz)}`;
    update(byId("clock", HTMLElement), [`${times} · tick ${frame.tick}`]);
    const hash = `#tick=${frame.tick}${selected ? `&selected=${selected}` : ""}`;
    if (isPaused && frame.tick === this.tick && location.hash !== hash) {
      history.replaceState(null, "", hash);
    }
  }
}
