// The map of where a sound would be heard. Nothing here changes the match.
import { fetchReach, pointQuery } from "./api.js";
import { byId } from "./dom.js";

/** @typedef {import("./types.js").Point} Point */
/** @typedef {import("./session.js").Session} Session */
/** @typedef {Awaited<ReturnType<typeof fetchReach>> & {storey: number, label: string}} Reach */

const SOUND_HEIGHT_M = 1;
/** @type {Record<string, string>} */
const GAITS = { walk: "walking", run: "running", crouch: "crouching" };

/** @param {"sound" | "gait" | "ears" | "colours"} id of a list in the tool bar */
export function chosen(id) {
  return byId(id, HTMLSelectElement).value;
}

/** @returns {"loudness" | "reflected"} */
export function chosenScale() {
  return chosen("colours") === "reflected" ? "reflected" : "loudness";
}

export class SoundMap {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** @type {Point | null} */
    this.at = null;
    /** @type {Map<number, number>} how far some doors stand open on the map alone, by their places */
    this.doors = new Map();
    /** @type {Reach | null} */
    this.measured = null;
    this.asked = "";
    this.isMeasuring = false;
  }

  /** Once it has come for this storey. */
  get reach() {
    return this.measured?.storey === this.session.storey ? this.measured : null;
  }

  /**
   * @param {Point} floor
   * @returns {Point}
   */
  place([x, y, z]) {
    this.measured = null;
    this.asked = "";
    return (this.at = [x, y + SOUND_HEIGHT_M, z]);
  }

  clear() {
    this.at = this.measured = null;
    this.doors.clear();
  }

  /** @param {number} door a second click gives it back to the match */
  toggleDoor(door) {
    if (!this.doors.delete(door)) {
      this.doors.set(door, this.session.frame.doors[door].open > 0 ? 0 : 1);
    }
  }

  describeDoors() {
    const { doors } = this.session.level;
    const states = Array.from(this.doors, ([door, open]) =>
      `${doors[door].name || doors[door].kind} ${open ? "open" : "shut"}`);
    return states.length > 0 ? `On the map only: ${states.join(", ")}.` : "";
  }

  /** @param {Point} at */
  query(at) {
    const { frame, selected, storey } = this.session;
    const listener = !chosen("ears") && frame.actors.get(selected)?.kind === "npc" ? selected : 0;
    /** @param {number} wanted */
    const doorsAt = (wanted) => Array.from(this.doors.keys()).filter((door) => this.doors.get(door) === wanted).join();
    const sound = { kind: chosen("sound"), gait: chosen("gait"), ...pointQuery(at) };
    return { ...sound, storey, listener, ears: chosen("ears") || "guard", opened: doorsAt(1), shut: doorsAt(0) };
  }

  /** Measures again whenever the sound, the ears, the storey, a door, a box, a zone or the settings have changed. */
  async refresh() {
    const { session, at } = this;
    if (!at || this.isMeasuring) {
      return;
    }
    const { revision, layout, doors, boxes, zone_revision, selection, tick } = session.frame;
    const query = this.query(at);
    const ears = query.listener && [selection?.archetype, selection?.faction, selection?.team];
    const asked = JSON.stringify([query, ears, revision, layout, doors, boxes, zone_revision]);
    if (asked === this.asked) {
      return;
    }
    Object.assign(this, { asked, isMeasuring: true });
    try {
      const reach = await fetchReach({ ...query, tick });
      const { kind, level_db, surface } = reach.source;
      const how = kind === "footstep" ? `, ${GAITS[query.gait]} on ${surface || "nothing"}` : "";
      const who = query.listener ? session.nameOf(query.listener) : `the archetype ${query.ears}`;
      const label = `${kind}${how}, ${level_db.toFixed(0)} dB, with the ears of ${who} while idle.`;
      this.measured = this.at === at ? { ...reach, storey: query.storey, label } : null;
    } catch (error) {
      this.at = this.measured = null;
      session.complain(error);
    }
    this.isMeasuring = false;
  }
}
