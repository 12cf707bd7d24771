// What the page says round the plan: the state of the match, the floors, and notes.
import { byId, html, update } from "./dom.js";
import { clock, counted } from "./words.js";

/** @typedef {import("./session.js").Session} Session */

const GOOD_NEWS_SHOWN_S = 10;

/**
 * @param {string} text
 * @param {boolean} isTrouble
 */
export function showStatus(text, isTrouble) {
  const status = byId("status", HTMLElement);
  update(status, [text]);
  status.classList.toggle("trouble", isTrouble);
}

/** @param {Session} session */
export function statusOf({ level, frame }) {
  const kinds = Array.from(frame.actors.values(), ({ kind }) => kind);
  const [npcs, players] = ["npc", "player"].map((wanted) => kinds.filter((kind) => kind === wanted).length);
  const source = level.recording
    ? `Recording ${level.recording.path}`
    : `Live${level.can_change ? "" : ", read-only"} · ${clock(frame.tick / level.tick_hz)}`;
  return `${source} · ${counted(npcs, "NPC")} · ${counted(players, "player")}`;
}

/**
 * How many characters are on each storey.
 * @param {Session} session
 */
export function headcounts({ level, frame, plan }) {
  const counts = level.storeys.map(() => 0);
  for (const { at, kind } of frame.actors.values()) {
    counts[plan.storeyOf(at)] += kind === "prop" ? 0 : 1;
  }
  return counts;
}

/** @param {Session} session */
export function showFloors(session) {
  const counts = headcounts(session);
  const buttons = session.level.storeys.map(({ usual_m }, storey) => html("button", [
    `Floor ${storey + 1}`,
    html("small", [`at ${usual_m.toFixed(1)} m · ${counts[storey] || "nobody"}${counts[storey] ? " here" : ""}`]),
  ], { "data-storey": storey, "aria-pressed": String(storey === session.storey), title: "Page Up, Page Down" }));
  update(byId("floors", HTMLElement), buttons.length > 1 ? buttons : []);
}

/**
 * @param {string | false} id by which it is dismissed; false for one that goes by itself
 * @param {boolean} isError
 * @param {string} title
 * @param {string} text
 */
function noteOf(id, isError, title, text) {
  const close = id && html("button", ["×"], { "data-dismiss": id, "aria-label": "Dismiss" });
  return html(isError ? "div.note.error" : "div.note", [close, html("strong", [title]), text]);
}

/** @param {Session} session */
export function showNotes(session) {
  const { level: { recording }, frame: { note, driven }, complaint, dismissed } = session;
  const noteId = note ? `note ${note.tick}` : "";
  const isNews = note && (note.is_error || session.secondsSince(note.tick) < GOOD_NEWS_SHOWN_S);
  const title = note && note.is_error ? "The server reports a problem" : "The world file was saved";
  /** @param {string} name */
  const key = (name) => html("kbd", [name]);
  update(byId("notes", HTMLElement), [
    recording && recording.notice && !dismissed.has("notice") &&
      noteOf("notice", true, "This recording is incomplete", recording.notice),
    isNews && !dismissed.has(noteId) && noteOf(noteId, note.is_error, title, note.text),
    complaint && performance.now() < complaint.until_ms &&
      noteOf(false, true, "That could not be done", complaint.text),
    driven !== 0 && html("div.note", [
      key("W"), key("A"), key("S"), key("D"), " walk · ", key("Shift"), " run · ", key("C"), " crouch · ",
      key("Space"), " make the sound",
    ]),
  ]);
}
