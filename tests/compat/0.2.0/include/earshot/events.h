// What happened, in the order in which it did. Include <earshot/earshot.h>, not this.
//
// While a connection lasts, every event arrives exactly once, but for sounds and ticks: a sound that would be more
// than half a second late is dropped. A player gets events only about actors that it knows of. Skip types that you
// do not know.
#ifndef EARSHOT_EVENTS_H
#define EARSHOT_EVENTS_H

#include <earshot/commands.h>
#include <earshot/hint.h>
#include <earshot/state.h>
#include <earshot/status.h>

// Each names its member of EarshotEvent's `as`.
enum EarshotEventType {
    EARSHOT_EVENT_CONNECTED = 1,     // connected: names, doors and mix tables can now be read
    EARSHOT_EVENT_RECONNECTING = 2,  // ended: the link broke, and the SDK is trying again
    EARSHOT_EVENT_DISCONNECTED = 3,  // ended
    EARSHOT_EVENT_REJECTED = 4,      // rejected
    EARSHOT_EVENT_CORRECTED = 5,     // corrected: put the player there
    EARSHOT_EVENT_ROUTE = 6,         // route
    EARSHOT_EVENT_ANSWER = 7,        // answer
    EARSHOT_EVENT_TICK = 8,          // tick, with EARSHOT_WANT_TICKS
    EARSHOT_EVENT_SOUND = 9,         // sound: play it
    EARSHOT_EVENT_LINE = 10,         // line
    EARSHOT_EVENT_ALERT = 11,        // alert
    EARSHOT_EVENT_LIFE = 12,         // life
    EARSHOT_EVENT_DOOR = 13,         // door: it has changed, or come with a part
    EARSHOT_EVENT_DOOR_REMOVED = 27, // door: it has gone with its part; only `door` is set
    EARSHOT_EVENT_PERCEPT = 14,      // percept; a player gets only SEEN and LOST, about itself
    EARSHOT_EVENT_BARK = 15,         // bark
    // For hosts and observers:
    EARSHOT_EVENT_HEARD = 16,         // heard
    EARSHOT_EVENT_SPAWNED = 17,       // presence
    EARSHOT_EVENT_REMOVED = 18,       // presence
    EARSHOT_EVENT_ACTIVITY = 19,      // intent: the NPC has taken up another activity
    EARSHOT_EVENT_STUCK = 20,         // stuck
    EARSHOT_EVENT_SOUND_MADE = 21,    // sound_made, with EARSHOT_WANT_ALL_SOUNDS
    EARSHOT_EVENT_SOUND_DROPPED = 22, // sound_made, with EARSHOT_WANT_DROPPED_SOUNDS: the server had no room for it
    EARSHOT_EVENT_EXPLANATION = 23,   // explanation, after earshot_explain()
    EARSHOT_EVENT_TRAVERSAL = 24,     // traversal
    EARSHOT_EVENT_PLACED = 25,        // placement: the names of its contents can now be found. A move is no event.
    EARSHOT_EVENT_UNPLACED = 26       // placement
};

// Events that are sent only to those who ask.
enum EarshotWant {
    EARSHOT_WANT_TICKS = 1,
    EARSHOT_WANT_ALL_SOUNDS = 2,
    EARSHOT_WANT_DROPPED_SOUNDS = 4
};

typedef struct EarshotConnected {
    uint32_t size;
    uint32_t role, team; // as granted
    uint32_t tick_hz;
    uint32_t resumed; // 1 or 0: your actors are there. With 0 a host has none, and starts the match.
    EarshotVec3 at;   // for a player: where it stands, or a spawn point, near which its first pose has to be
    EarshotVec3 facing;
    uint32_t run;      // a random number, new each time that the server starts
    uint32_t restored; // 1 or 0: they are there because the SDK has restored them
    uint32_t resets;   // of the match, in this run; a load counts as one
    uint32_t loaded;   // 1 or 0: the match began from a save
} EarshotConnected;

typedef struct EarshotEnded {
    uint32_t size;
    EarshotStatus reason;
} EarshotEnded;

// The server rejected a command, which changed nothing.
typedef struct EarshotRejected {
    uint32_t size;
    EarshotStatus reason;
    char command[32]; // such as "spawn"
    char detail[192]; // may be empty
    uint32_t subject; // the command's first field: its actor, or the id or name of the thing that it changes
} EarshotRejected;

enum EarshotCorrection {
    EARSHOT_MOVED_BY_HOST = 0,
    EARSHOT_MOVED_TOO_FAST = 1,
    EARSHOT_MOVED_THROUGH_A_WALL = 2,
    EARSHOT_MOVED_TOO_HIGH = 3,  // it climbed through the open air
    EARSHOT_MOVED_FROM_SPAWN = 4 // its first pose was not near one of its team's spawn points
};

typedef struct EarshotCorrected {
    uint32_t size;
    uint32_t why; // EarshotCorrection
    uint32_t teleports;
    EarshotVec3 at, facing;
} EarshotCorrected;

enum {
    EARSHOT_ROUTE_POINTS = 24
};

typedef struct EarshotRoute {
    uint32_t size;
    EarshotId actor;
    EarshotVec3 goal;
    uint32_t reachable; // 1 or 0. A long route is cut short: ask again for `goal` from its end.
    uint32_t point_count;
    EarshotVec3 points[EARSHOT_ROUTE_POINTS]; // the straight lines between them follow the floor
} EarshotRoute;

typedef struct EarshotAnswer {
    uint32_t size;
    uint32_t id;
    float clear_view; // the share of the view that walls, doors, boxes and smoke leave: 0 for none
    uint32_t heard;   // 1 or 0: by an idle NPC, over the ambient noise
    float level_db, threshold_db;
} EarshotAnswer;

typedef struct EarshotTick {
    uint32_t size;
    uint32_t tick;
    uint32_t time_ms;    // on the server's clock, which wraps
    uint32_t work_us;    // how long the tick before this one took
    uint32_t late_ticks; // so far
} EarshotTick;

typedef struct EarshotSoundEvent {
    EarshotSound sound;
    uint32_t reserved[15]; // for the sound to grow into
    EarshotHint hint;      // its emitter's, or the sound's own if it is detached; it grows into the event's reserve
} EarshotSoundEvent;

typedef struct EarshotAlert {
    uint32_t size;
    EarshotId npc;
    uint32_t level, previous; // EarshotAlertLevel
    uint32_t cause;           // EarshotCause
} EarshotAlert;

typedef struct EarshotLifeChange {
    uint32_t size;
    EarshotId actor;
    uint32_t life; // EarshotLife
} EarshotLifeChange;

enum EarshotPerceptKind {
    EARSHOT_SEEN = 0,
    EARSHOT_LOST = 1,
    EARSHOT_FORGOT = 2,
    EARSHOT_HEARING_DETECTED = 3,
    EARSHOT_HEARING_LOST = 4,
    EARSHOT_HEARING_FORGOT = 5,
    EARSHOT_FOUND_BODY = 6,
    EARSHOT_CONFIRMED = 7, // it saw the harmless thing that made a noise
    EARSHOT_FOCUSED = 8    // it turned its attention to something else
};

typedef struct EarshotPercept {
    uint32_t size;
    uint32_t what; // EarshotPerceptKind
    EarshotId npc, target;
    EarshotVec3 believed_at;
    uint32_t again;   // 1 for a continuous report, where nothing changed
    uint32_t cause;   // for FOCUSED: EarshotCause
    float importance; // for FOCUSED
} EarshotPercept;

enum EarshotBarkReason {
    EARSHOT_BARK_HEARD_SOMETHING = 0,
    EARSHOT_BARK_NOTICED_SOMETHING = 1, // a glimpse, a touch, a wound, a body
    EARSHOT_BARK_SAW_SOMEONE = 2,
    EARSHOT_BARK_LOST_THEM = 3,
    EARSHOT_BARK_ALL_CLEAR = 4
};

typedef struct EarshotBark {
    uint32_t size;
    EarshotId npc;
    uint32_t reason; // EarshotBarkReason
} EarshotBark;

// An NPC has given up on getting somewhere, and goes on with something else.
typedef struct EarshotStuck {
    uint32_t size;
    EarshotId npc;
    EarshotVec3 at, goal;
} EarshotStuck;

enum EarshotTraversalKind {
    EARSHOT_TRAVERSAL_LADDER = 0,
    EARSHOT_TRAVERSAL_JUMP = 1,
    EARSHOT_TRAVERSAL_VAULT = 2,
    EARSHOT_TRAVERSAL_STEP_DOWN = 3, // from a low ledge
    EARSHOT_TRAVERSAL_CLIMB_UP = 4   // onto one
};

// An NPC sets out on a link. The server moves it to the other end, and the game can play an animation for that long.
typedef struct EarshotTraversal {
    uint32_t size;
    EarshotId npc;
    uint32_t kind; // an EarshotTraversalKind
    EarshotVec3 from, to;
    float takes_s;
} EarshotTraversal;

// An NPC heard a sound.
typedef struct EarshotHeard {
    uint32_t size;
    EarshotId npc, emitter;
    EarshotName kind;
    uint32_t game_id;
    float level_db; // at the ear
    EarshotVec3 believed_at;
    EarshotVec3 from; // unit length, towards where it arrives from
    uint32_t degree;  // the EarshotAlertLevel that it calls for
    float importance;
} EarshotHeard;

typedef struct EarshotPresence {
    uint32_t size;
    EarshotId actor;
    uint32_t kind; // EarshotKind
    char name[64]; // for a player that connected with a token, the token's `player`
} EarshotPresence;

enum EarshotBlow {
    EARSHOT_BLOW_NONE = 0,
    EARSHOT_BLOW_SOFT = 1,
    EARSHOT_BLOW_HARD = 2,
    EARSHOT_BLOW_DRAG = 3
};

// A sound at its source, regardless of who hears it.
typedef struct EarshotSoundMade {
    uint32_t size;
    EarshotId emitter;
    EarshotName kind, surface;
    uint32_t game_id;
    EarshotVec3 at;
    float level_db; // at 1 m
    uint32_t blow;  // EarshotBlow
    uint32_t flags; // EARSHOT_SOUND_RUNNING, EARSHOT_SOUND_STOPPED
} EarshotSoundMade;

// Why an NPC did or did not notice something.
typedef struct EarshotExplanation {
    uint32_t size;
    EarshotId npc, source;
    uint32_t sense;   // EarshotSense
    uint32_t noticed; // 1 or 0: it heard the sound, or has the source in view
    char text[256];   // for people: "footstep 52 dB, 14.2 m round 2 corners, 17 dB at the ear, threshold 20: not heard"
} EarshotExplanation;

// This struct keeps its size for good: its members grow into `reserved`.
typedef struct EarshotEvent {
    uint32_t type; // EarshotEventType
    union {
        EarshotConnected connected;
        EarshotEnded ended;
        EarshotRejected rejected;
        EarshotCorrected corrected;
        EarshotRoute route;
        EarshotAnswer answer;
        EarshotTick tick;
        EarshotSoundEvent sound;
        EarshotLine line;
        EarshotAlert alert;
        EarshotLifeChange life;
        EarshotDoor door;
        EarshotPercept percept;
        EarshotBark bark;
        EarshotIntent intent;
        EarshotStuck stuck;
        EarshotTraversal traversal;
        EarshotHeard heard;
        EarshotPresence presence;
        EarshotSoundMade sound_made;
        EarshotExplanation explanation;
        EarshotPlacement placement;
        uint32_t reserved[95];
    } as;
} EarshotEvent;

#endif
