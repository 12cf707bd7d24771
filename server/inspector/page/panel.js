// The side panel: the results of a search, the selected actor, or else an overview.
import { ALERT_LEVELS } from "./api.js";
import { actorItem, details, section } from "./details.js";
import { byId, dataAt, html, update } from "./dom.js";
import { MARKS, markIcon } from "./symbols.js";
import { CAUSES, ago, counted } from "./words.js";

/** @typedef {import("./types.js").Actor} Actor */
/** @typedef {import("./session.js").Session} Session */

const MOST_LISTED = 40;
const FEW = 12;
const MOST_ALERTS = 8;

/**
 * @param {Actor[]} actors
 * @param {string} heading
 * @param {string} otherwise
 */
function roster(actors, heading, otherwise) {
  const more = actors.length - MOST_LISTED;
  const items = actors.slice(0, MOST_LISTED).map(actorItem);
  const rest = more > 0 ? [html("li.faint", [`and ${more.toLocaleString("en")} more`])] : [];
  return section(heading, [...items, ...rest], otherwise);
}

/** @param {Session} session */
function overview(session) {
  const alerts = session.frame.alerts.slice(0, MOST_ALERTS).map(({ npc, level, cause, tick }) => html("li", [
    html("button.pick.line", [
      markIcon(MARKS[level]),
      html("span.grows", [html("span.name", [session.nameOf(npc)]), ` is ${level}: ${CAUSES[cause]}`]),
      html("span.faint", [ago(session.secondsSince(tick))]),
    ], { "data-select": npc }),
  ]));
  /** @param {Actor} actor */
  const rank = ({ kind, level }) => (kind === "prop" ? -1 : kind === "player" ? 0.5 : ALERT_LEVELS.indexOf(level));
  const actors = Array.from(session.frame.actors.values());
  const isFew = actors.length <= FEW;
  if (actors.length > MOST_LISTED) {
    actors.sort((a, b) => rank(b) - rank(a));
  }
  const tryIt = session.level.can_change
    ? "Click the floor to make a sound, or a door to open or shut it."
    : "Click the floor to see how far a sound would carry.";
  const calm = `None in the last minute${session.level.recording ? "" : ", or since this page was opened"}.`;
  return [
    html("div.verdict", [
      html("p.name", ["Click a guard to learn why it did or did not notice something."]),
      html("p", [`${tryIt} Drag to pan, and scroll to zoom.`]),
    ]),
    ...roster(isFew ? actors : [], "Everybody", ""),
    ...section("Changes of alert", alerts, calm),
    ...roster(isFew ? [] : actors, "Everybody", ""),
  ];
}

export class Panel {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.element = byId("panel", HTMLElement);
    this.search = byId("search", HTMLInputElement);
    /** @type {import("./types.js").Stimulus[]} as they are listed */
    this.stimuli = [];
    this.element.addEventListener("click", (event) => this.onClick(event));
    this.element.addEventListener("pointermove", (event) => this.onPoint(dataAt(event, "stimulus")));
    this.element.addEventListener("pointerleave", () => this.onPoint(null));
    this.search.addEventListener("input", () => this.show());
    this.search.addEventListener("keydown", (event) => this.onSearchKey(event.key));
  }

  /** The nearest matches first. */
  matches() {
    const wanted = this.search.value.trim().toLowerCase();
    return Array.from(this.session.frame.actors.values())
      .filter(({ name }) => name.toLowerCase().includes(wanted))
      .sort((a, b) => a.name.length - b.name.length);
  }

  /** @param {number} id */
  choose(id) {
    this.session.reveal(id);
    this.search.value = "";
    this.search.blur();
    this.element.scrollTop = 0;
  }

  /** @param {string} key */
  onSearchKey(key) {
    const [best] = key === "Enter" ? this.matches() : [];
    if (best || key === "Escape") {
      this.choose(best ? best.id : this.session.selected);
    }
  }

  /** @param {Event} event */
  onClick(event) {
    const id = dataAt(event, "select");
    if (id !== null) {
      this.choose(Number(id));
    } else if (dataAt(event, "follow") !== null) {
      this.session.isFollowing = !this.session.isFollowing;
    }
    this.show();
  }

  /** @param {string | null} place of a stimulus */
  onPoint(place) {
    this.session.pointedAt = place === null ? null : this.stimuli[Number(place)];
  }

  show() {
    const { session } = this;
    const { selection, actors } = session.frame;
    const actor = actors.get(session.selected);
    if (this.search.value.trim()) {
      const matches = this.matches();
      update(this.element, roster(matches, `Found ${counted(matches.length, "name")}`, "Nobody has such a name."));
    } else if (!actor) {
      update(this.element, overview(session));
    } else if (selection && selection.id === actor.id && !(session.pointedAt && !session.isPaused)) {
      // The list holds still under the pointer, so that it can be read.
      this.stimuli = selection.stimuli || [];
      update(this.element, details(session, actor, selection));
    }
  }
}
