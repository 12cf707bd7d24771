// The side panel's account of the selected actor.
import { ALERT_LEVELS } from "./api.js";
import { html } from "./dom.js";
import { MARKS, markIcon, markOf } from "./symbols.js";
import { ACTIVITIES, CAUSES, FACTORS, accountOf, ago, capitalised, coordinates, percent } from "./words.js";

/** @typedef {import("./types.js").Actor} Actor */
/** @typedef {import("./types.js").Selection} Selection */
/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./dom.js").Child} Child */

const MOST_IMPORTANCE = 120;
const MOST_WITH_FACTORS = 12;
const USUAL_LENGTH = 12;
const RECORDED_HINTS = 16;

/**
 * A heading and a list, or else a word on why it is empty.
 * @param {string} heading
 * @param {Element[]} items
 * @param {string} otherwise if this is empty too, there is nothing at all
 * @returns {Child[]}
 */
export function section(heading, items, otherwise = "") {
  const body = items.length > 0 ? html("ul", items) : otherwise && html("p.faint", [otherwise]);
  return [html("section", body ? [html("h3", [heading]), body] : [])];
}

/**
 * The first of many, and a button that says how many more there are and shows some of them.
 * @template T
 * @param {Session} session
 * @param {string} name under which the session keeps the length
 * @param {T[]} things
 * @param {(thing: T) => Element} itemOf
 */
export function firstOf(session, name, things, itemOf, { usual = USUAL_LENGTH, total = things.length } = {}) {
  const items = things.slice(0, session.lengths.get(name) || usual).map(itemOf);
  const more = `And ${(total - items.length).toLocaleString("en")} more`;
  const button = html("button.pick", [`${more}…`], { "data-lengthen": name, "data-length": 5 * items.length });
  return total > items.length ? [...items, html("li.faint", [things.length > items.length ? button : more])] : items;
}

/** @param {number} value @param {number} max */
function bar(value, max) {
  return html("progress", [], { value, max });
}

/**
 * @param {Session} session
 * @param {import("./types.js").Belief} belief
 */
function beliefItem(session, { source, at, certainty, age_s, sight, hearing }) {
  const truth = session.frame.actors.get(source);
  const senses = [
    { none: "", detected: "in view", lost: "seen earlier" }[sight],
    { none: "", detected: "just heard", lost: "heard earlier" }[hearing],
  ].filter(Boolean).join(" and ") || "told of";
  const error_m = truth && Math.hypot(...at.map((part, axis) => part - truth.at[axis]));
  const wrong = error_m === undefined ? "" : ` The true place is ${error_m.toFixed(1)} m from there.`;
  return html("li", [
    html("div.line", [
      markIcon(MARKS.belief),
      html("span.name.grows", [session.nameOf(source)]),
      html("span.faint", [`${percent(certainty)} certain`]),
      bar(certainty, 1),
    ]),
    html("p.indented.faint", [
      `${capitalised(senses)}: at ${coordinates(at)}, ${ago(age_s)}.${wrong}`,
    ]),
  ]);
}

/**
 * @param {Session} session
 * @param {import("./types.js").Stimulus} stimulus
 * @param {string} action the label of its button
 * @param {Record<string, number>} attributes
 */
export function stimulusItem(session, stimulus, action, attributes) {
  const { title, outcome, tone, reason } = accountOf(stimulus, (id) => session.nameOf(id));
  const { event, tick, first_tick = tick, count = 1 } = stimulus;
  const isSound = event === "why_hearing" || event === "sound";
  const mark = stimulus.event === "alert" ? MARKS[stimulus.level] : isSound ? MARKS.sound : MARKS.eye;
  const lasted_s = (tick - first_tick) / session.level.tick_hz;
  const run = isSound ? count > 1 && ` ×${count}` : lasted_s >= 1 && ` for ${lasted_s.toFixed(0)} s`;
  return html("li.stimulus", [
    html("div.line", [
      markIcon(mark),
      html("span.grows", [html("span.name", [title]), run && html("span.faint", [run])]),
      outcome && html(`span.tag.${tone}`, [outcome]),
      html("span.faint", [ago(session.secondsSince(tick))]),
      html("button.small", [action], { "data-action": "" }),
    ]),
    reason && html(tone === "missed" ? "p.indented.faint" : "p.indented", [reason]),
  ], attributes);
}

/**
 * The answer to "why did it notice me?"
 * @param {Session} session
 * @param {Actor} npc
 * @param {Selection} selection
 */
function verdict(session, npc, { activity = "", cause = "", rise, rise_cause }) {
  const state = npc.life === "awake" ? `${npc.level}, ${ACTIVITIES[activity] || activity}.` : `${npc.life}.`;
  const isExplained = rise && ALERT_LEVELS.indexOf(rise.level) >= ALERT_LEVELS.indexOf(npc.level);
  const account = isExplained && rise_cause && accountOf(rise_cause, (id) => session.nameOf(id));
  const when = rise && ago(session.secondsSince(rise.tick)).replace("now", "just now");
  const became = rise && (rise.level === "searching" ? "began to search" : `became ${rise.level}`);
  const why = isExplained ? `It ${became} ${when}, because ${CAUSES[rise.cause]}.`
    : npc.level !== "idle" && `That is because ${CAUSES[cause]}.`;
  const mayBeOutdated = isExplained && rise.tick < session.frame.watched_from_tick;
  return html("div.verdict", [
    html("p.name", [capitalised(state)]),
    why && html("p", [why]),
    account && html("p", [html("span.name", [`${account.title}: `]), account.reason.replace(/^It/, "it")]),
    mayBeOutdated && html("p.faint", ["A later alarm may have come while no page was watching."]),
  ], { id: "verdict" });
}

/**
 * @param {Session} session
 * @param {Actor} npc
 * @param {Selection} selection
 */
function mind(session, npc, selection) {
  const { beliefs = [], sightings = [] } = selection;
  const meters = sightings.map(({ target, awareness, in_view }) => html("li.line", [
    markIcon(MARKS.eye),
    html("span.name.grows", [session.nameOf(target)]),
    html("span.faint", [`${in_view ? "in view" : "out of view"}, ${percent(awareness)}`]),
    bar(awareness, 1),
  ]));
  const known = beliefs.map((belief) => beliefItem(session, belief));
  if (npc.focusAt && !beliefs.some(({ source }) => source === npc.focus)) {
    const what = `${npc.focus ? "Somebody" : "Something"} is at about ${coordinates(npc.focusAt)}.`;
    known.unshift(html("li.line", [markIcon(MARKS.belief), what]));
  }
  const pins = session.pins.flatMap(({ stimulus }, pin) => {
    const isOwn = "npc" in stimulus && stimulus.npc === npc.id;
    return isOwn ? [stimulusItem(session, stimulus, "Unpin", { "data-pin": pin })] : [];
  });
  return [
    verdict(session, npc, selection),
    ...section("Pinned", pins),
    ...section("Beliefs", known, "It knows of nobody."),
    ...section("Detection meters", meters),
  ];
}

/**
 * @param {Session} session
 * @param {import("./types.js").Hint} hint
 * @param {number} place
 */
function hintItem(session, { emitter, bucket, importance, loss_db, points }, place) {
  const actor = session.frame.actors.get(emitter);
  const parts = Object.entries(points).filter(([, added]) => added >= 0.5).sort((a, b) => b[1] - a[1]);
  const loss = `Its sounds lose ${loss_db.toFixed(0)} dB on the way.`;
  const rows = parts.map(([factor, added]) => html("div.line.indented.faint", [
    html("span.grows", [FACTORS[factor] || factor]),
    `+${added.toFixed(0)}`,
    bar(added, MOST_IMPORTANCE),
  ]));
  return html("li", [
    html("button.pick.line", [
      markIcon(actor ? markOf(actor) : MARKS.sound),
      html("span.name.grows", [session.nameOf(emitter)]),
      html(`span.tag.${bucket}`, [bucket]),
      html("span.name", [importance.toFixed(0)]),
      bar(importance, MOST_IMPORTANCE),
    ], { "data-select": emitter }),
    ...(place < MOST_WITH_FACTORS ? [...rows, html("p.indented.faint", [loss])] : []),
  ]);
}

/**
 * @param {Session} session
 * @param {Actor} player
 * @param {Selection} selection
 */
function mix(session, player, { hints = [] }) {
  const interested = Array.from(session.frame.actors.values()).filter(({ focus }) => focus === player.id);
  return [
    ...section("Who is after this player", firstOf(session, "after", interested, actorItem), "Nobody."),
    ...section("Buckets and scores in its mix", hints.map((hint, i) => hintItem(session, hint, i)),
      "Nobody is in earshot."),
    session.level.recording && hints.length >= RECORDED_HINTS &&
      html("p.faint", [`A recording keeps only the first ${RECORDED_HINTS}.`]),
  ];
}

/** @param {Actor} actor */
export function actorItem(actor) {
  const state = actor.life !== "awake" ? actor.life : actor.kind === "npc" ? actor.level : actor.kind;
  const parts = [markIcon(markOf(actor)), html("span.name.grows", [actor.name]), html("span.faint", [state])];
  return html("li", [html("button.pick.line", parts, { "data-select": actor.id })]);
}

/**
 * @param {Session} session
 * @param {Actor} actor
 * @param {Selection} selection
 * @returns {Child[]}
 */
export function details(session, actor, selection) {
  const cone = session.frame.cones.find(({ npc }) => npc === actor.id);
  const facts = [
    selection.archetype || actor.kind,
    selection.faction && `faction ${selection.faction}`,
    selection.team !== 0 && `team ${selection.team}`,
    `floor ${session.plan.storeyOf(actor.at) + 1}`,
    actor.isLow && "crouching",
    cone && `sees ${actor.fov_deg}° wide, and ${cone.range_m} m in full light`,
  ];
  return [
    html("div.line", [
      markIcon(markOf(actor)),
      html("h2", [actor.name]),
      html("button", ["Follow"], { "data-follow": "", "aria-pressed": String(session.isFollowing), title: "F" }),
      html("button", ["Close"], { "data-select": 0, title: "Esc" }),
    ]),
    html("p.faint", [facts.filter(Boolean).join(" · ")]),
    ...(actor.kind === "npc" ? mind(session, actor, selection) : []),
    ...(actor.kind === "player" ? mix(session, actor, selection) : []),
  ];
}
