// The shapes of what the server sends. Space is in metres, with y up; the plan shows x across and z down.

/** @typedef {[number, number, number]} Point */
/** @typedef {{centre: Point, halves: Point[]}} Box */
/** @typedef {"idle" | "suspicious" | "searching" | "alert"} AlertLevel */

/**
 * @typedef {object} Level
 * @property {number} revision changes when this has to be fetched again
 * @property {number} layout likewise, as parts come to rest and go
 * @property {string} name
 * @property {number} tick_hz
 * @property {boolean} can_change
 * @property {{x_m: number, z_m: number, cell_m: number, columns: number, rows: number}} grid
 * @property {{usual_m: number, cut_m: number | null, min: Point, max: Point}[]} storeys the lowest first
 * @property {Palette} palette
 * @property {{name: string | null, kind: "door" | "window" | "wall", box: Box}[]} doors
 * @property {{name: string, level_db: number}[]} sounds
 * @property {string[]} archetypes those that hear
 * @property {Recording} [recording]
 */

/**
 * Colours are 0xRRGGBB.
 * @typedef {object} Palette
 * @property {number} wall
 * @property {number} edge
 * @property {number[]} inks
 * @property {number} low_ink
 * @property {number} floor_ink the first of a storey's own floors
 * @property {number} below_ink the first of the floors below it
 * @property {{from: number, colour: number}[]} loudness in decibels
 * @property {{from: number, colour: number}[]} reflected in hundredths
 */

/**
 * @typedef {object} Recording
 * @property {string} path
 * @property {string} started
 * @property {string | null} notice how it is incomplete
 * @property {string | null} what_if the other settings with which it was replayed
 * @property {number} last_tick
 * @property {number[]} note_ticks
 * @property {[number, number, number][]} alarms each rise of an alert level: its tick, its NPC, and the new level
 */

/**
 * @typedef {object} Actor
 * @property {number} id
 * @property {"player" | "npc" | "prop"} kind
 * @property {"awake" | "unconscious" | "dead"} life
 * @property {AlertLevel} level
 * @property {boolean} isLow crouching or prone
 * @property {string} name
 * @property {Point} at
 * @property {number} heading radians from +x towards +z
 * @property {number} fov_deg 0 while it cannot see
 * @property {number} awareness its fullest detection meter
 * @property {Point} [focusAt] where it believes the trouble is
 * @property {number} [focus] whom that is about
 */

/** @typedef {{tick: number, first_tick?: number, count?: number}} Timed a run of like events gives its newest */
/** @typedef {Timed & {npc: number, verdict: string, outcome: string, is_noticed: boolean}} Judged */
/**
 * @typedef {Timed & {event: "sound", emitter: number, kind: string, at: Point, level_db: number,
 *   surface: string | null}} Sound
 */
/** @typedef {Timed & {event: "alert", npc: number, level: AlertLevel, previous: AlertLevel, cause: string}} Alert */
/**
 * The level is null where the sound does not carry that far. One that `is_worked_out` is no report of the match's own.
 * @typedef {Judged & {event: "why_hearing", emitter: number, kind: string, source_db: number, level_db: number | null,
 *   threshold_db: number, noise_db: number, route_m: number, walls_db: number, corners: number, degree: number,
 *   reflected_share: number, made_at: Point, ear_at: Point, path: Point[], is_worked_out?: boolean}} Hearing
 */
/**
 * @typedef {Judged & {event: "why_sight", target: number, distance_m: number, range_m: number,
 *   off_axis_deg: number, exposure: number, clarity: number, light: number, speed_m_per_s: number,
 *   rate_per_s: number, awareness: number}} Sight
 */
/**
 * @typedef {Timed & {event: "seen" | "lost" | "forgot" | "found_body" | "confirmed", npc: number, target: number,
 *   believed_at: Point}} Tracking
 */
/** @typedef {Hearing | Sight | Tracking | Alert | Sound} Stimulus */
/** @typedef {{rows: Stimulus[], has_more: boolean, from_tick: number}} List the newest first */

/** @typedef {{source: number, at: Point, certainty: number, age_s: number, sight: string, hearing: string}} Belief */
/**
 * @typedef {{emitter: number, bucket: string, importance: number, loss_db: number,
 *   points: Record<string, number>}} Hint
 */

/**
 * An NPC has all from `cause` to `rise_cause`, and a player `hints`.
 * @typedef {object} Selection
 * @property {number} id
 * @property {number} team
 * @property {string | null} archetype
 * @property {string | null} faction
 * @property {string} [cause]
 * @property {string} [activity]
 * @property {Belief[]} [beliefs]
 * @property {{target: number, awareness: number, in_view: boolean}[]} [sightings]
 * @property {List} [list]
 * @property {Alert} [rise] the latest of its alert level
 * @property {Hearing | Sight} [rise_cause]
 * @property {Hint[]} [hints]
 */

/** @typedef {{tick: number, text: string}} Note */
/** @typedef {{npc: number, range_m: number, focus_fov_deg: number, lengths_m: number[]}} Cone */

/**
 * @typedef {object} Frame
 * @property {number} revision
 * @property {number} layout
 * @property {number} tick
 * @property {number} watched_from_tick no page was open just before that, so events are missing
 * @property {number} driven the player that this page's keyboard drives, or 0
 * @property {Note} [saved] what the latest save of the world file changed
 * @property {Note} [needs_restart] what it could not change
 * @property {Note} [save_error]
 * @property {Note} [recording_error]
 * @property {Map<number, Actor>} actors
 * @property {{open: number, locked: boolean, destroyed: boolean}[]} doors
 * @property {Box[]} boxes
 * @property {number} zone_revision changes whenever the game changes a zone
 * @property {Cone[]} cones
 * @property {Sound[]} sounds
 * @property {Hearing[]} heard
 * @property {Alert[]} alerts the latest
 * @property {number} alert_count of the last minute
 * @property {Selection | null} selection
 */

export {};
