// Reasons, as plain sentences with their numbers.
import { ALERT_LEVELS } from "./api.js";

/** @typedef {import("./types.js").Hearing} Hearing */
/** @typedef {import("./types.js").Sight} Sight */
/** @typedef {(id: number) => string} NameOf */
/**
 * `tone` is how it turned out: "acted" on, "noted" and no more, or "missed".
 * @typedef {{title: string, outcome: string, tone: string, reason: string}} Account
 */

/** @type {Record<string, string>} */
export const CAUSES = {
  script: "the game told it so",
  damage: "it was hurt",
  touch: "it was touched",
  sound: "it heard something",
  glimpse: "it caught a glimpse",
  sight: "it saw an enemy",
  distraction: "something distracted it",
  body: "it found a body",
  warning: "an ally shouted a warning",
  decay: "time passed with nothing new",
  all_clear: "its search found nothing",
  harmless: "it saw that the noise was harmless",
};

/** @type {Record<string, string>} */
export const ACTIVITIES = {
  post: "holding its post",
  wander: "wandering",
  patrol: "patrolling",
  return: "going back to its routine",
  stare: "turning to look",
  investigate: "on its way to look",
  look: "looking round",
  watch: "watching from as near as it can get",
  search: "searching the places nearby",
  chase: "chasing what it sees",
  pursue: "running to the last known place",
  intercept: "running to where its target was heading",
};

/** @type {Record<string, string>} */
export const FACTORS = {
  damaged_me: "Hurt this player",
  shot_at_me: "Shot at this player",
  hunting_me: "Is hunting this player",
  scripted: "Raised by a script",
  near: "Is near",
  sees_me: "Has this player in view",
  looks_at_me: "Looks this way",
  i_look_at_it: "This player looks at it",
  enemy: "Is an enemy",
  firing: "Is firing",
  heard: "Was heard",
};

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share from 0 to 1 */
export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

/** @param {number[]} point */
export function coordinates(point) {
  return `(${point.map((part) => (Math.round(part * 10) / 10 + 0).toFixed(1)).join(", ")})`;
}

/** @param {number} seconds */
export function ago(seconds) {
  return seconds < 1 ? "now" : `${Math.floor(seconds)} s ago`;
}

/** @param {number} seconds */
export function clock(seconds, decimals = 0) {
  const steps = Math.floor(seconds * 10 ** decimals + 1e-6) / 10 ** decimals;
  return `${Math.floor(steps / 60)}:${(steps % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0")}`;
}

/** @param {Hearing} hearing */
export function wasHeard({ verdict }) {
  return verdict === "heard" || verdict === "occupied";
}

/** @type {Record<string, string>} */
const EXCUSES = {
  undetectable: "The game has made its source undetectable.",
  settling: "The prop is still settling after it was placed or dropped.",
  friendly: "No enemy made it.",
  blamed: "It puts that down to a guard who touched the prop.",
  taken_for_ally: "It took the step for that of an ally who was walking there.",
  habitual: "It has heard that so often that it is used to it.",
  merged: "It counts as one with a sound just before, from the same place.",
  flooded: "It had already taken in as many sounds as it can in one second.",
};

/**
 * @param {Hearing} hearing
 * @returns {[string, string, string]} the outcome, its tone, and the reason for it
 */
function judgeHearing({ verdict, level_db, threshold_db, noise_db, degree }) {
  /** @param {number} bar_db whole decibels, unless that would show a difference as none */
  const gap = (bar_db) => `${Math.abs(level_db - bar_db).toFixed(Math.abs(level_db - bar_db) < 1 ? 1 : 0)} dB`;
  const threshold = `its threshold of ${threshold_db.toFixed(0)} dB at that distance`;
  const over = `That is ${gap(threshold_db)} over ${threshold}`;
  const callsFor = degree > 0 ? `which calls for “${ALERT_LEVELS[degree]}”` : "but this kind of sound alarms nobody";
  /** @type {Record<string, [string, string, string]>} */
  const judgements = {
    heard: ["heard", degree > 0 ? "acted" : "noted", `${over}, ${callsFor}.`],
    occupied: ["heard", "noted", `${over}, ${callsFor}. Something more important keeps its attention.`],
    deaf: ["not heard", "missed", "It cannot hear at the moment."],
    too_far: ["too far", "missed", "That is beyond the range of all its hearing zones."],
    too_quiet: ["too quiet", "missed", `That is ${gap(threshold_db)} under ${threshold}.`],
    drowned: ["drowned", "missed", `That is ${gap(noise_db)} under the ambient noise of ${noise_db.toFixed(0)} dB.`],
    masked: ["masked", "missed", `A louder sound hides all under ${noise_db.toFixed(0)} dB.`],
    shed: ["overload", "missed", `${over}, but the server was overloaded, and carried it only to nearer ears.`],
  };
  return judgements[verdict] || [verdict === "merged" ? "merged" : "ignored", "missed", EXCUSES[verdict] || verdict];
}

/**
 * @param {Hearing} hearing
 * @param {NameOf} nameOf
 * @returns {Account}
 */
function accountOfHearing(hearing, nameOf) {
  const { kind, emitter, source_db, level_db, route_m, corners, walls_db } = hearing;
  const obstacles = [
    corners > 0 && `round ${counted(corners, "corner")}`,
    walls_db >= 0.5 && `through walls or doors that took ${walls_db.toFixed(0)} dB`,
  ];
  const way = obstacles.filter(Boolean).join(" and ") || "in a straight line";
  const [outcome, tone, why] = judgeHearing(hearing);
  const journey = `It started at ${source_db.toFixed(0)} dB, went ${route_m.toFixed(1)} m ${way}, ` +
    `and arrived at ${level_db.toFixed(0)} dB.`;
  const title = capitalised(kind) + (emitter ? ` by ${nameOf(emitter)}` : "");
  return { title, outcome, tone, reason: hearing.verdict === "friendly" ? why : `${journey} ${why}` };
}

/** @param {Sight} sight */
function describeView({ distance_m, off_axis_deg, exposure, clarity, light, speed_m_per_s }) {
  return [
    `${distance_m.toFixed(1)} m away`,
    `${off_axis_deg.toFixed(0)}° off its gaze`,
    `${percent(exposure)} exposed`,
    `${percent(light)} lit`,
    clarity < 0.995 && `${percent(1 - clarity)} veiled by smoke or foliage`,
    speed_m_per_s < 0.05 ? "still" : `moving at ${speed_m_per_s.toFixed(1)} m/s`,
  ].filter(Boolean).join(", ");
}

/**
 * @param {Sight} sight
 * @param {NameOf} nameOf
 * @returns {Account}
 */
function accountOfSight(sight, nameOf) {
  const away = `${sight.distance_m.toFixed(1)} m away`;
  const range = `${sight.range_m.toFixed(1)} m`;
  const meter = `Its meter is ${percent(sight.awareness)} full, and gains ${percent(sight.rate_per_s)} a second.`;
  /** @type {Record<string, [string, string, string]>} */
  const judgements = {
    sure: ["seen", "acted", `${describeView(sight)}. Its meter is full, so it is sure.`],
    noticing: ["not yet sure", "noted", `${describeView(sight)}. ${meter}`],
    blind: ["not seen", "missed", "It cannot see at the moment."],
    invisible: ["not seen", "missed", "The game has made the target invisible."],
    too_far: ["too far", "missed", `${away}, and it sees ${range}.`],
    out_of_view: ["out of view", "missed", `${away} and ${sight.off_axis_deg.toFixed(0)}° off its gaze.`],
    hidden: ["behind cover", "missed", `${away} and in its field of view, with no clear line to any part of the body.`],
    obscured: ["obscured", "missed", `${away}, and smoke or foliage leaves ${percent(sight.clarity)} clear.`],
    too_dark: ["too dark", "missed", `${away} and ${percent(sight.light)} lit. In that light it sees ${range}.`],
    shed: ["overload", "missed", `${away} and in view, but the server was overloaded, and tried only nearer targets.`],
  };
  const [outcome, tone, reason] = judgements[sight.verdict] || ["ignored", "missed", EXCUSES[sight.verdict]];
  return { title: `Sight of ${nameOf(sight.target)}`, outcome, tone, reason };
}

/**
 * @param {import("./types.js").Stimulus} stimulus
 * @param {NameOf} nameOf
 * @returns {Account}
 */
export function accountOf(stimulus, nameOf) {
  if (stimulus.event === "why_hearing") {
    return accountOfHearing(stimulus, nameOf);
  }
  if (stimulus.event === "why_sight") {
    return accountOfSight(stimulus, nameOf);
  }
  if (stimulus.event === "alert") {
    const { level, previous, cause } = stimulus;
    const reason = `${capitalised(CAUSES[cause] || cause)}.`;
    return { title: `From ${previous} to ${level}`, outcome: "", tone: "", reason };
  }
  const name = nameOf(stimulus.target);
  const titles = {
    seen: `Became sure of ${name}`,
    lost: `Lost sight of ${name}`,
    forgot: `Forgot ${name}`,
    found_body: `Found the body of ${name}`,
    confirmed: `Saw that ${name} made the noise`,
  };
  return { title: titles[stimulus.event], outcome: "", tone: "", reason: "" };
}
