// The state of the world, as far as a client may know it. Include <earshot/earshot.h>, not this.
#ifndef EARSHOT_STATE_H
#define EARSHOT_STATE_H

#include <earshot/base.h>

enum EarshotKind {
    EARSHOT_KIND_PLAYER = 0,
    EARSHOT_KIND_NPC = 1, // anything that senses: a guard, a camera, a microphone
    EARSHOT_KIND_PROP = 2
};

enum EarshotGait {
    EARSHOT_GAIT_WALK = 0,
    EARSHOT_GAIT_RUN = 1,
    EARSHOT_GAIT_CROUCH = 2
};

enum EarshotStance {
    EARSHOT_STANCE_STANDING = 0,
    EARSHOT_STANCE_CROUCHING = 1,
    EARSHOT_STANCE_PRONE = 2
};

enum EarshotLife {
    EARSHOT_LIFE_AWAKE = 0,
    EARSHOT_LIFE_UNCONSCIOUS = 1,
    EARSHOT_LIFE_DEAD = 2
};

enum EarshotAlertLevel {
    EARSHOT_IDLE = 0,
    EARSHOT_SUSPICIOUS = 1,
    EARSHOT_SEARCHING = 2,
    EARSHOT_ALERT = 3
};

enum EarshotSense {
    EARSHOT_SIGHT = 0,
    EARSHOT_HEARING = 1
};

// Why an NPC's alert level or attention changed.
enum EarshotCause {
    EARSHOT_CAUSE_SCRIPT = 0,
    EARSHOT_CAUSE_DAMAGE = 1,
    EARSHOT_CAUSE_TOUCH = 2,
    EARSHOT_CAUSE_SOUND = 3,
    EARSHOT_CAUSE_GLIMPSE = 4,
    EARSHOT_CAUSE_SIGHT = 5,
    EARSHOT_CAUSE_DISTRACTION = 6,
    EARSHOT_CAUSE_BODY = 7,
    EARSHOT_CAUSE_WARNING = 8, // an ally's shout
    EARSHOT_CAUSE_DECAY = 9,
    EARSHOT_CAUSE_ALL_CLEAR = 10, // a search found nothing
    EARSHOT_CAUSE_HARMLESS = 11   // it saw what made the noise
};

enum EarshotKnowledge {
    EARSHOT_IN_VIEW = 0,
    EARSHOT_ONLY_HEARD = 1
};

// The world file's lists of names. Doors, NPCs, props, lights and zones also come with the parts that a host places.
enum EarshotTable {
    EARSHOT_SOUND_KINDS = 0,
    EARSHOT_MATERIALS = 1,
    EARSHOT_DOORS = 2,
    EARSHOT_FOOTWEAR = 3,
    EARSHOT_FACTIONS = 4,
    EARSHOT_ARCHETYPES = 5,
    EARSHOT_PROP_KINDS = 6,
    EARSHOT_NPCS = 7, // those that the world file or a part brought
    EARSHOT_PROPS = 8,
    EARSHOT_LIGHTS = 9,
    EARSHOT_ZONES = 10,
    EARSHOT_RECIPES = 11,
    EARSHOT_CHARACTERS = 12,
    EARSHOT_CUES = 13,
    EARSHOT_LINES = 14,
    EARSHOT_PARTS = 15,
    EARSHOT_PLACEMENTS = 16 // those of the world file; such a name is the placement's id
};

// Of an actor that is only heard, `at` is where its last sound seemed to come from, roughly, and all after `alert`
// is zero.
typedef struct EarshotActor {
    uint32_t size;
    EarshotId id;
    EarshotVec3 at;     // its feet
    uint32_t knowledge; // EarshotKnowledge
    uint32_t kind;      // EarshotKind
    uint32_t alert;     // EarshotAlertLevel
    EarshotVec3 facing;
    uint32_t gait, stance, life; // EarshotGait, EarshotStance, EarshotLife
    uint32_t team;
    EarshotName faction;
    EarshotName archetype; // or, for a prop, its kind
    EarshotName name;      // among EARSHOT_NPCS or EARSHOT_PROPS, if the world file or a part brought it
    EarshotId host_id;     // what its host calls it, if a host spawned it
} EarshotActor;

// How near an NPC is to detecting a target by sight. It exists while `awareness` is above 0.
typedef struct EarshotMeter {
    uint32_t size;
    EarshotId npc, target;
    float awareness;  // at 1 the NPC is sure
    uint32_t in_view; // 1 or 0
} EarshotMeter;

enum EarshotTracking {
    EARSHOT_TRACKING_NONE = 0,
    EARSHOT_TRACKING_DETECTED = 1,
    EARSHOT_TRACKING_LOST = 2
};

// What an NPC remembers of a target. For hosts and observers.
typedef struct EarshotBelief {
    uint32_t size;
    EarshotId npc, target;
    EarshotVec3 at, velocity; // when it was last sensed
    float age_s;
    float certainty;         // 0 to 1, fading with age
    uint32_t sight, hearing; // EarshotTracking
} EarshotBelief;

enum EarshotActivity {
    EARSHOT_ACTIVITY_POST = 0,
    EARSHOT_ACTIVITY_WANDER = 1,
    EARSHOT_ACTIVITY_PATROL = 2,
    EARSHOT_ACTIVITY_RETURN = 3,
    EARSHOT_ACTIVITY_STARE = 4,       // it has stopped, and turns to the stimulus
    EARSHOT_ACTIVITY_INVESTIGATE = 5, // on its way there
    EARSHOT_ACTIVITY_LOOK = 6,        // it has arrived, and looks around
    EARSHOT_ACTIVITY_WATCH = 7,       // from as near as it can get
    EARSHOT_ACTIVITY_SEARCH = 8,
    EARSHOT_ACTIVITY_CHASE = 9,     // what it sees
    EARSHOT_ACTIVITY_PURSUE = 10,   // runs to the last known position
    EARSHOT_ACTIVITY_INTERCEPT = 11 // and on to where the target was heading
};

// What an NPC is doing or, if the game moves it, would like to do. For hosts and observers.
typedef struct EarshotIntent {
    uint32_t size;
    EarshotId npc;
    EarshotVec3 to;
    uint32_t activity;   // EarshotActivity
    float speed_m_per_s; // 0 to stand
    EarshotVec3 facing;  // while it stands
} EarshotIntent;

// An actor that one of a host's listening players may know about: filter the game's own replication with these.
typedef struct EarshotKnown {
    uint32_t size;
    EarshotId listener, actor;
    uint32_t knowledge; // EarshotKnowledge
} EarshotKnown;

// A door as one of a host's listening players last saw or heard it. There is none until that player has noticed a
// change: it takes the door to be as the world file has it.
typedef struct EarshotKnownDoor {
    uint32_t size;
    EarshotId listener;
    EarshotName door;
    float open;                 // 0 to 1
    uint32_t locked, destroyed; // 1 or 0
} EarshotKnownDoor;

// For a player, this is the door as it last saw or heard it.
typedef struct EarshotDoor {
    uint32_t size;
    EarshotName door;
    float open;                 // 0 to 1
    uint32_t locked, destroyed; // 1 or 0
    EarshotId by;               // who last changed it, if the client may know
    EarshotVec3 at;             // the centre of its frame
} EarshotDoor;

#endif
