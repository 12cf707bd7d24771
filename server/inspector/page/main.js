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
import { chosenScale } from "./soundmap.js";
import { Timeline } from "./timeline.js";
import { Tools } from "./tools.js";
import { capitalised } from "./words.js";

const RETRY_MS = 1000;
const HIDDEN_FETCH_MS = 700; // often enough for the server to go on keeping reasons
const RECORDING_FETCH_MS = 40;
const STALE_MS = 2500; // a crowd's frames come up to a second apart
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
    this.fetching_ms = performance.now(); // since when it has been trying for the next frame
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
      Object.assign(session, { storey: counts.indexOf(Math.max(...counts)), selected: 0 });
      session.soundMap.clear();
      showLegend(session);
      this.timeline.open();
    }
  }

  /** After live tuning, or a restart of the server, the level is fetched again and the view stays where it can. */
  async fetchOnce() {
    const { session } = this;
    this.timeline.advance();
    const { list } = this.panel;
    const query = { selected: session.selected, tick: this.timeline.tick, ...session.camera.view(), ...list.query() };
    if (session.level.recording && this.asked === JSON.stringify(query)) {
      this.timeline.arrive();
      return;
    }
    const frame = await fetchFrame(query);
    const isOfLevel = () => frame.revision === session.level.revision && frame.layout === session.level.layout;
    if (isOfLevel()) {
      session.take(frame);
    } else {
      await this.takeLevel(frame);
    }
    list.take(frame, query);
    this.timeline.arrive();
    this.asked = isOfLevel() ? JSON.stringify(query) : "";
  }

  /** @param {import("./types.js").Frame} frame the first with a new revision or layout */
  async takeLevel(frame) {
    const { session } = this;
    const place = () => JSON.stringify([session.level.storeys, session.level.recording]);
    const before = place();
    const onlyPartsDiffer = frame.revision === session.level.revision;
    const plan = await Plan.fetch(await fetchLevel());
    if (!plan.level.recording && frame.tick < session.frame.tick) {
      session.forgetMatch();
      this.panel.list.pausedTick = 0;
    }
    Object.assign(session, { plan, frame, previous: frame });
    if (onlyPartsDiffer) {
      session.soundMap.doors.clear();
      session.storey = Math.min(session.storey, plan.level.storeys.length - 1);
      showLegend(session);
      if (session.camera.isFitted) {
        session.fit();
      }
    }
    this.openLevel(place() !== before && !onlyPartsDiffer);
  }

  async fetchForEver() {
    for (;;) {
      try {
        this.fetching_ms = Math.min(this.fetching_ms, performance.now());
        await this.fetchOnce();
        this.trouble = "";
        this.fetching_ms = Infinity;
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
    const { camera, plan, storey, frame, selected, pointedAt, soundMap } = session;
    /** @param {unknown[]} now @param {unknown[]} before */
    const differ = (now, before) => now.some((part, place) => part !== before[place]);
    const planShows = [plan, storey, soundMap.reach, chosenScale(), devicePixelRatio, ...Object.values(camera)];
    if (differ(planShows, this.planShows)) {
      const context = freshContext(byId("plan", HTMLCanvasElement));
      plan.draw(context, camera, storey, soundMap.reach, chosenScale());
    }
    const sceneShows = [...planShows, frame, session.glide(), selected, pointedAt, soundMap.at, soundMap.doors.size];
    if (differ(sceneShows, this.sceneShows)) {
      drawScene(freshContext(byId("scene", HTMLCanvasElement)), session);
    }
    Object.assign(this, { planShows, sceneShows });
  }

  showText() {
    const { session } = this;
    const waited_ms = performance.now() - this.fetching_ms;
    const isStale = this.trouble !== "" || waited_ms > STALE_MS;
    const cause = this.trouble || "Waiting for the server.";
    showStatus(isStale ? `Stale for ${Math.floor(waited_ms / 1000)} s. ${cause}` : statusOf(session), isStale);
    showLegend(session);
    showFloors(session);
    showNotes(session);
    this.panel.show();
    this.tools.show();
    this.timeline.show();
    session.soundMap.refresh();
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
