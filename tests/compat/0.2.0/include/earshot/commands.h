// What a client tells the server: the structs, and then the calls. Include <earshot/earshot.h>, not this.
//
// Set `size`, and leave at zero whatever you do not need. A player may leave `actor` at 0 for itself. Points lie
// within 20 km of the origin along each axis. A `game_id` is your own number for a sound, below 2^31, and comes back
// in that sound's events.
#ifndef EARSHOT_COMMANDS_H
#define EARSHOT_COMMANDS_H

#include <earshot/state.h>
#include <earshot/token.h>

// For leaning and lying prone. Points are offsets from the feet along the world's axes, of at most 4 m. Whatever is
// zero follows the stance and the facing.
typedef struct EarshotPosture {
    EarshotVec3 eye, gaze;
    EarshotVec3 head, chest, left, right, legs;
} EarshotPosture;

typedef struct EarshotPose {
    uint32_t size;
    EarshotId actor;
    EarshotVec3 at;     // the feet
    EarshotVec3 facing; // unit length; zero keeps it
    uint32_t gait;      // EarshotGait: footsteps follow this or the speed, whichever is louder
    uint32_t stance;    // EarshotStance
    uint32_t teleports; // a count: a host adds 1 to move the actor without footsteps; a player's SDK sets it
    EarshotPosture posture;
    uint32_t serial; // the SDK sets it, to keep the pose in order with your commands
} EarshotPose;

enum EarshotSpawnFlag {
    EARSHOT_SPAWN_HOSTED = 1, // an NPC that you move, whatever its archetype says
    EARSHOT_SPAWN_LISTENS = 2 // a player whose sounds, hints, lines and known actors you want
};

typedef struct EarshotSpawn {
    uint32_t size;
    EarshotId actor;       // your own choice, from 1 to EARSHOT_FIRST_SERVER_ID - 1
    uint32_t kind;         // EarshotKind
    uint32_t flags;        // EarshotSpawnFlag
    EarshotName archetype; // or, for a prop, its kind
    EarshotName faction;
    uint32_t team;
    EarshotVec3 at, facing;
    char name[EARSHOT_TEXT_SIZE]; // for logs
} EarshotSpawn;

typedef struct EarshotTeleport {
    uint32_t size;
    EarshotId actor;
    EarshotVec3 to, facing;
    uint32_t keeps_post; // 1 or 0: an NPC walks back, and does not make this place its post
} EarshotTeleport;

typedef struct EarshotFootstep {
    uint32_t size;
    EarshotId actor;
    uint32_t game_id;
    EarshotName surface; // a material; 0 looks at the floor, as the server always does for a player
} EarshotFootstep;

enum EarshotLoudness {
    EARSHOT_VERY_QUIET = 0,
    EARSHOT_QUIET = 1,
    EARSHOT_MEDIUM = 2,
    EARSHOT_LOUD = 3,
    EARSHOT_VERY_LOUD = 4
};

typedef struct EarshotImpact {
    uint32_t size;
    EarshotId actor; // who caused it; from a host, 0 is nobody
    uint32_t game_id;
    EarshotVec3 at;
    uint32_t loudness; // EarshotLoudness
} EarshotImpact;

// A sound of any kind in the world's table.
typedef struct EarshotNoise {
    uint32_t size;
    EarshotId actor; // from a host, 0 is nobody, and the sound is placed
    uint32_t game_id;
    EarshotName kind;
    float gain_db;   // on top of the kind's level; ignored from a player
    uint32_t placed; // 1: it sounds at `at`, and not from the actor
    EarshotVec3 at;
} EarshotNoise;

// The parameters that drive the layers of an actor's looping sounds.
typedef struct EarshotDrive {
    uint32_t size;
    EarshotId actor;
    float speed_m_per_s; // -1 for the actor's own
    float force;         // 0 to 1
    float weight_kg;     // 0 for the actor's own
} EarshotDrive;

typedef struct EarshotShot {
    uint32_t size;
    EarshotId actor;
    uint32_t game_id;
    EarshotName kind;      // 0 for a gunshot
    EarshotVec3 direction; // unit length; zero for at `target`, or else along the gaze
    EarshotId target;      // ignored from a player
} EarshotShot;

typedef struct EarshotAbility {
    uint32_t size;
    EarshotId actor;
    uint32_t game_id;
    EarshotName kind;  // 0 for the usual sound
    uint32_t ultimate; // 1 or 0
    float seconds;     // of an ultimate's top importance; 0 for the usual, which a player always gets
} EarshotAbility;

// A scripted boost to an emitter's importance.
typedef struct EarshotImportance {
    uint32_t size;
    EarshotId actor;
    EarshotId listener; // 0 for all in earshot
    float importance;   // 0 to 120
    float seconds;
} EarshotImportance;

// A game event for the dialogue rules.
typedef struct EarshotCue {
    uint32_t size;
    EarshotId actor; // the speaker
    EarshotName cue;
    EarshotId to; // or 0
} EarshotCue;

enum EarshotContactPhase {
    EARSHOT_CONTACT_HIT = 0,   // they touch and part
    EARSHOT_CONTACT_BEGIN = 1, // they touch and stay so
    EARSHOT_CONTACT_STAY = 2,  // they rest or slide
    EARSHOT_CONTACT_END = 3
};

// From the game's physics. It is silent unless the force and both speeds reach the prop's thresholds.
typedef struct EarshotContact {
    uint32_t size;
    EarshotId prop;
    EarshotId other; // 0 for the level
    uint32_t game_id;
    uint32_t phase;     // EarshotContactPhase
    EarshotVec3 offset; // of the contact, from the prop's centre
    float force_n;
    float speed_m_per_s;          // of the faster of the two
    float relative_speed_m_per_s; // -1 for the same as that
} EarshotContact;

typedef struct EarshotStimulus {
    uint32_t size;
    EarshotId npc;
    EarshotId source; // or 0
    uint32_t cause;   // EARSHOT_CAUSE_SCRIPT, _DAMAGE or _TOUCH
    EarshotVec3 at;
    uint32_t level;   // the EarshotAlertLevel that it calls for
    float importance; // to take its attention from something else; a gunshot has 80
} EarshotStimulus;

// Where an NPC is to stand, or wander, while it is idle.
typedef struct EarshotPost {
    uint32_t size;
    EarshotId npc;
    EarshotVec3 at, facing;
    float wander_m;
} EarshotPost;

enum {
    EARSHOT_MAX_WAYPOINTS = 1024
};

// One point of a patrol.
typedef struct EarshotWaypoint {
    EarshotVec3 at;     // the feet
    EarshotVec3 facing; // while it waits; all zeroes keeps the way that it came
    float wait_s;
    uint32_t looks_around; // 1 or 0: to either side, while it waits
} EarshotWaypoint;

enum EarshotDoorFlag {
    EARSHOT_DOOR_SILENT = 1,
    EARSHOT_DOOR_DESTROY = 2 // a door, a window or a marked wall
};

// A player may move an unlocked door within 3 m, with no flags.
typedef struct EarshotDoorMove {
    uint32_t size;
    EarshotId actor; // who does it; from a host, 0 is nobody
    EarshotName door;
    float open;     // 0 to 1
    uint32_t flags; // EarshotDoorFlag
} EarshotDoorMove;

typedef struct EarshotVolume {
    EarshotVec3 centre;
    EarshotVec3 half_m;
    float yaw_deg; // anticlockwise as seen from above
} EarshotVolume;

// You choose the ids of boxes, zones and lights, below 2^31. An id that is in use moves or changes the thing.
typedef struct EarshotBox {
    uint32_t size;
    uint32_t id;
    EarshotVolume volume;
    EarshotName material; // required
} EarshotBox;

// Smoke, foliage, darkness or ambient noise.
typedef struct EarshotZone {
    uint32_t size;
    uint32_t id;
    EarshotVolume volume;
    float obscurance_per_m;
    float darkness; // 0 to 1
    float noise_db;
    float noise_fade_m;
} EarshotZone;

typedef struct EarshotLight {
    uint32_t size;
    uint32_t id;
    EarshotId follows;      // or 0
    EarshotVec3 at, facing; // where it follows an actor: from that actor's eye, with +z along its gaze
    float range_m;
    float brightness;
    float cone_deg; // 0 or 360 shines all round
} EarshotLight;

enum {
    EARSHOT_MAX_PLACEMENT_ID = 4096,
    EARSHOT_MAX_TRIANGLES = 65536, // in one mesh
    EARSHOT_MAX_PART_NAMES = 240,  // doors, lights, zones, spawns, NPCs or props in a part that a host places
    // Their names are from here up, and the same whenever that part is placed with that id.
    EARSHOT_FIRST_PLACED_NAME = 32769
};

// A roll about Z, from +X towards +Y; then a pitch about X, from +Y towards +Z; then a yaw, anticlockwise as seen from
// above. Each is from -360 to 360.
typedef struct EarshotRotation {
    float yaw_deg, pitch_deg, roll_deg;
} EarshotRotation;

// A part in the level. The door "gate" of the one with id 7 is called "#7/gate".
typedef struct EarshotPlacement {
    uint32_t size;
    uint32_t id;      // your own, from 1 to EARSHOT_MAX_PLACEMENT_ID; or a name among EARSHOT_PLACEMENTS
    EarshotName part; // among EARSHOT_PARTS; or 0, with a mesh
    uint32_t mesh;    // an id that you gave earshot_set_mesh(); or 0, with a part
    EarshotVec3 at;   // of its origin
    EarshotRotation rotation;
} EarshotPlacement;

typedef struct EarshotTriangle {
    EarshotVec3 a, b, c;
    EarshotName material; // required
} EarshotTriangle;

// Could an eye or an ear at `listener_at` see or hear something at `source_at`?
typedef struct EarshotQuestion {
    uint32_t size;
    uint32_t id; // comes back in the answer
    EarshotVec3 listener_at, source_at;
    EarshotName kind;      // of the sound; 0 asks only about sight
    EarshotName archetype; // whose ears; 0 for a guard's
} EarshotQuestion;

// A walkable route from where the actor stands.
typedef struct EarshotRouteRequest {
    uint32_t size;
    EarshotId actor;
    EarshotVec3 to;
    float wander_m; // above 0, `to` is ignored and the server picks a place within this distance
} EarshotRouteRequest;

// ---- Commands for players and hosts ----
// EARSHOT_OK means that the command is on its way. If the server rejects it, EARSHOT_EVENT_REJECTED says why.

// Only the latest pose of each actor is sent, so call this as often as you like. Moving makes footsteps. A host's
// pose keeps its place among the commands, and is rejected where the actor is not there.
EARSHOT_API EarshotStatus earshot_set_pose(EarshotClient *client, const EarshotPose *pose);
// Times a step to your animation. It replaces the one that moving would have made.
EARSHOT_API EarshotStatus earshot_footstep(EarshotClient *client, const EarshotFootstep *footstep);
EARSHOT_API EarshotStatus earshot_impact(EarshotClient *client, const EarshotImpact *impact);
EARSHOT_API EarshotStatus earshot_noise(EarshotClient *client, const EarshotNoise *noise);
// A looping sound that follows its actor. With the `game_id` of one that is playing, this changes it.
EARSHOT_API EarshotStatus earshot_start_sound(EarshotClient *client, const EarshotNoise *noise);
EARSHOT_API EarshotStatus earshot_stop_sound(EarshotClient *client, EarshotId actor, uint32_t game_id);
EARSHOT_API EarshotStatus earshot_drive(EarshotClient *client, const EarshotDrive *drive);
EARSHOT_API EarshotStatus earshot_shot(EarshotClient *client, const EarshotShot *shot);
EARSHOT_API EarshotStatus earshot_ability(EarshotClient *client, const EarshotAbility *ability);
EARSHOT_API EarshotStatus earshot_cue(EarshotClient *client, const EarshotCue *cue);
EARSHOT_API EarshotStatus earshot_set_character(EarshotClient *client, EarshotId actor, EarshotName character);
EARSHOT_API EarshotStatus earshot_move_door(EarshotClient *client, const EarshotDoorMove *move);
// Answered by EARSHOT_EVENT_ROUTE. A player may ask about twice a second.
EARSHOT_API EarshotStatus earshot_ask_route(EarshotClient *client, const EarshotRouteRequest *request);

// ---- Commands for hosts. They apply to any actor, but only its owner may pose or remove one that has an owner. ----

// While the SDK is reconnecting it queues poses and commands with a lasting effect, and returns
// EARSHOT_OK. Momentary ones, such as a shot, return EARSHOT_WRONG_STATE.

// Answered by EARSHOT_EVENT_ANSWER. Observers may ask too.
EARSHOT_API EarshotStatus earshot_ask(EarshotClient *client, const EarshotQuestion *question);
// For `seconds`, up to 60, EARSHOT_EVENT_EXPLANATION says why this NPC does or does not notice things. It replaces the
// NPC that you named before. It is for debugging, and costs the server time. Observers may ask too.
EARSHOT_API EarshotStatus earshot_explain(EarshotClient *client, EarshotId npc, float seconds);

EARSHOT_API EarshotStatus earshot_spawn(EarshotClient *client, const EarshotSpawn *spawn);
EARSHOT_API EarshotStatus earshot_remove(EarshotClient *client, EarshotId actor);
// For actors that you do not pose: a connected player, who gets a correction, or an NPC that Earshot moves.
EARSHOT_API EarshotStatus earshot_teleport(EarshotClient *client, const EarshotTeleport *teleport);
// `life` is an EarshotLife. One who is knocked out wakes after `seconds`, or with 0 never.
EARSHOT_API EarshotStatus earshot_set_life(EarshotClient *client, EarshotId actor, uint32_t life, float seconds);
EARSHOT_API EarshotStatus earshot_set_faction(EarshotClient *client, EarshotId actor, EarshotName faction);
EARSHOT_API EarshotStatus earshot_set_team(EarshotClient *client, EarshotId actor, uint32_t team);
EARSHOT_API EarshotStatus earshot_set_archetype(EarshotClient *client, EarshotId actor, EarshotName archetype);
// `sense` is an EarshotSense. Off is invisibility, or silence to NPCs.
EARSHOT_API EarshotStatus earshot_set_detectable(EarshotClient *client, EarshotId actor, uint32_t sense, uint32_t on);
// Blinds or deafens; 0 seconds ends that.
EARSHOT_API EarshotStatus earshot_impair(EarshotClient *client, EarshotId actor, uint32_t sense, float seconds);
// From 0 to 1, where the game knows better than Earshot how well lit the actor is; -1 has it measured again.
EARSHOT_API EarshotStatus earshot_set_light_level(EarshotClient *client, EarshotId actor, float light);
// Whether moving makes footsteps, and the material of all its steps; 0 looks at the floor.
EARSHOT_API EarshotStatus earshot_set_footwork(EarshotClient *client, EarshotId actor, uint32_t derived,
                                               EarshotName surface);

EARSHOT_API EarshotStatus earshot_contact(EarshotClient *client, const EarshotContact *contact);
// A touch with no contact of its own, as by a rope.
EARSHOT_API EarshotStatus earshot_touch(EarshotClient *client, EarshotId actor, EarshotId prop);
// The prop's physics has woken, so it may settle for a while without alarming anybody.
EARSHOT_API EarshotStatus earshot_wake_prop(EarshotClient *client, EarshotId prop);
EARSHOT_API EarshotStatus earshot_damage(EarshotClient *client, EarshotId attacker, EarshotId target);
EARSHOT_API EarshotStatus earshot_importance(EarshotClient *client, const EarshotImportance *importance);

EARSHOT_API EarshotStatus earshot_stimulus(EarshotClient *client, const EarshotStimulus *stimulus);
// `level` is an EarshotAlertLevel, which then decays as usual.
EARSHOT_API EarshotStatus earshot_set_alert(EarshotClient *client, EarshotId npc, uint32_t level);
// Keeps the NPC at `level` or above whenever it is awake, as during an alarm. EARSHOT_IDLE lets it calm down again.
EARSHOT_API EarshotStatus earshot_hold_alert(EarshotClient *client, EarshotId npc, uint32_t level);
// A `target` of 0 is everybody.
EARSHOT_API EarshotStatus earshot_forget(EarshotClient *client, EarshotId npc, EarshotId target);
EARSHOT_API EarshotStatus earshot_set_post(EarshotClient *client, const EarshotPost *post);
// Takes over the post or patrol that the world file gives the NPC `of`, as a relief or a respawned guard would.
EARSHOT_API EarshotStatus earshot_set_routine(EarshotClient *client, EarshotId npc, EarshotName of);
// While idle it walks from each point to the next, and after the last to the first, or with `back_and_forth` back the
// way that it came. Up to EARSHOT_MAX_WAYPOINTS, which are copied. With none, it holds a post where it stands.
EARSHOT_API EarshotStatus earshot_set_patrol(EarshotClient *client, EarshotId npc, uint32_t back_and_forth,
                                             const EarshotWaypoint *points, uint32_t point_count);

EARSHOT_API EarshotStatus earshot_lock_door(EarshotClient *client, EarshotName door, uint32_t locked);
EARSHOT_API EarshotStatus earshot_set_box(EarshotClient *client, const EarshotBox *box);
EARSHOT_API EarshotStatus earshot_remove_box(EarshotClient *client, uint32_t id);
EARSHOT_API EarshotStatus earshot_set_zone(EarshotClient *client, const EarshotZone *zone);
EARSHOT_API EarshotStatus earshot_remove_zone(EarshotClient *client, uint32_t id);
EARSHOT_API EarshotStatus earshot_set_light(EarshotClient *client, const EarshotLight *light);
EARSHOT_API EarshotStatus earshot_remove_light(EarshotClient *client, uint32_t id);
// These two are for the zones and lights of the world file, and of parts.
EARSHOT_API EarshotStatus earshot_switch_zone(EarshotClient *client, EarshotName zone, uint32_t on);
EARSHOT_API EarshotStatus earshot_switch_light(EarshotClient *client, EarshotName light, uint32_t on);

// Places a part, with its doors, lights, zones, spawns, NPCs and props. An id that is in use moves it, or with another
// part replaces it. One that the world file placed can be moved, and needs no `part` for that.
EARSHOT_API EarshotStatus earshot_place(EarshotClient *client, const EarshotPlacement *placement);
// Removes it, and all that came with it.
EARSHOT_API EarshotStatus earshot_unplace(EarshotClient *client, uint32_t id);
// Sends up to EARSHOT_MAX_TRIANGLES, to the nearest millimetre, for you to place any number of times. They are copied.
// You choose the id, from 1 to 2^31 - 1. A mesh can be replaced or removed only while no placement uses it.
EARSHOT_API EarshotStatus earshot_set_mesh(EarshotClient *client, uint32_t id, const EarshotTriangle *triangles,
                                           uint32_t triangle_count);
EARSHOT_API EarshotStatus earshot_remove_mesh(EarshotClient *client, uint32_t id);

// Ends the match and starts it afresh. Every client, this one too, gets EARSHOT_EVENT_RECONNECTING with
// EARSHOT_MATCH_RESET, and then EARSHOT_EVENT_CONNECTED with `resumed` 0. Commands given before that are lost.
EARSHOT_API EarshotStatus earshot_reset_match(EarshotClient *client);

#endif
