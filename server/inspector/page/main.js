// Starts the page, and runs its two loops: one fetches frames, and one draws.
import { fetchFrame, fetchLevel, messageOf } from "./api.js";
import { headcounts, showFloors, showNotes, showStatus, statusOf } from "./banners.js";
import { Camera } from "./camera.js";
import { byId, freshContext, update } from "./dom.js";
import { Keyboard } from "./keyboard.js";
import { showLegend } from "./legend.js";
import { Panel } from "./panel.js";
import { Plan } from "./plan.js";
import { drawScene } from "./scene.js";
import { Session } from "./session.js";
import { Timeline } from "./timeline.js";
import { Tools } from "./tools.js";
import { capitalised } from "./words.js";

const RETRY_MS = 1000;
const HIDDEN_FETCH_MS = 700; // often enough for the server to go on keeping reasons
const RECORDING_FETCH_MS = 40;
const BRISK_MS = 20;
const LONGEST_REST_MS = 500;
const INPUT_MS = 20;
const TEXT_MS = 150;

/** @param {number} duration_ms */
function sleep(duration_ms) {
  return new Promise((resolve) => setTimeout(resolve, duration_ms));
}

/** @returns {Promise<number>} */
function nextPaint() {
  return new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
}

/** @param {unknown} error */
function troubleOf(error) {
  return `${capitalised(messageOf(error))}. Trying again…`;
}

class Page {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.tools = new Tools(session);
    this.panel = new Panel(session);
    this.timeline = new Timeline(session);
    this.keyboard = new Keyboard(session, this.timeline);
    this.trouble = "";
    this.asked = "";
    /** @type {unknown[]} what each canvas was last drawn from */
    this.planShows = [];
    /** @type {unknown[]} */
    this.sceneShows = [];
    this.rest_ms = 0;
  }

  /** @param {boolean} isAnotherPlace */
  openLevel(isAnotherPlace) {
    const { session } = this;
    document.title = `${session.level.name} · Earshot`;
    update(byId("world", HTMLElement), [session.level.name]);
    this.tools.offer();
    if (isAnotherPlace) {
      const counts = headcounts(session);
      Object.assign(session, { storey: counts.indexOf(Math.max(...counts)), selected: 0, reach: null });
      this.timeline.open();
      showLegend(session);
      session.fit();
    }
  }

  /** After live tuning, or a restart of the server, the level is fetched again and the view stays where it can. */
  async fetchOnce() {
    const { session } = this;
    this.timeline.advance();
    const query = { selected: session.selected, tick: this.timeline.tick, ...session.camera.view() };
    if (session.level.recording && this.asked === JSON.stringify(query)) {
      return;
    }
    const frame = await fetchFrame(query);
    if (frame.revision === session.level.revision) {
      session.take(frame);
    } else {
      const place = () => JSON.stringify([session.level.storeys, session.level.recording]);
      const before = place();
      const plan = await Plan.fetch(await fetchLevel());
      Object.assign(session, { plan, frame, previous: frame });
      this.openLevel(place() !== before);
    }
    this.asked = JSON.stringify(query);
  }

  async fetchForEver() {
    for (;;) {
      try {
        await this.fetchOnce();
        this.trouble = "";
      } catch (error) {
        this.trouble = troubleOf(error);
      }
      const pause_ms = document.hidden ? HIDDEN_FETCH_MS : this.session.level.recording ? RECORDING_FETCH_MS : 0;
      await sleep(this.trouble ? RETRY_MS : Math.max(pause_ms, this.rest_ms));
    }
  }

  drawCanvases() {
    const { session } = this;
    session.camera.measure();
    session.follow();
    const { camera, plan, storey, reach_db, frame, selected, pointedAt, reach } = session;
    /** @param {unknown[]} now @param {unknown[]} before */
    const differ = (now, before) => now.some((part, place) => part !== before[place]);
    const planShows = [plan, storey, reach_db, devicePixelRatio, ...Object.values(camera)];
    if (differ(planShows, this.planShows)) {
      plan.draw(freshContext(byId("plan", HTMLCanvasElement)), camera, storey, reach_db);
    }
    const sceneShows = [...planShows, frame, session.glide(), selected, pointedAt, reach];
    if (differ(sceneShows, this.sceneShows)) {
      drawScene(freshContext(byId("scene", HTMLCanvasElement)), session);
    }
    Object.assign(this, { planShows, sceneShows });
  }

  showText() {
    const { session } = this;
    showStatus(this.trouble || statusOf(session), Boolean(this.trouble));
    showFloors(session);
    showNotes(session);
    this.panel.show();
    this.tools.show();
    this.timeline.show();
    session.refreshReach();
  }

  /** Pixels are painted after the script has run, so the cost shows only in when the next turn comes. */
  async drawForEver() {
    for (let nextText_ms = 0; ; await sleep(this.rest_ms)) {
      const started_ms = await nextPaint();
      if (started_ms >= nextText_ms) {
        this.showText();
        nextText_ms = started_ms + TEXT_MS;
      }
      this.drawCanvases();
      await nextPaint();
      // A slow machine draws less often, and leaves half of its time for the user.
      this.rest_ms = Math.min(Math.max(performance.now() - started_ms - BRISK_MS, 0), LONGEST_REST_MS);
    }
  }
}

async function connect() {
  for (;;) {
    try {
      const plan = await Plan.fetch(await fetchLevel());
      return new Session(plan, await fetchFrame({}), new Camera(byId("scene", HTMLElement)));
    } catch (error) {
      showStatus(troubleOf(error), true);
      await sleep(RETRY_MS);
    }
  }
}

connect().then((session) => {
  const page = new Page(session);
  page.openLevel(true);
  setInterval(() => page.keyboard.steer(), INPUT_MS);
  return Promise.all([page.drawForEver(), page.fetchForEver()]);
});
