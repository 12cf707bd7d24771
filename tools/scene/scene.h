// A scene file: scripted players in a world, and what is expected to come of it. play.h plays one.
#pragma once

#include "content/settings/describe.h"
#include "content/world.h"
#include "sim/sim.h"

enum {
    SCENE_VERSION = 1,
    SCENE_MAX_STEPS = 500000, // with the repeats counted
};

// In a scene's steps, an actor's field holds a place in the cast, or NO_NAME, until the step is played.
typedef struct CastMember {
    const char *name;
} CastMember;

typedef struct ScenePlayer {
    const char *name;
    const Json *team; // a name or a number
    int32_t archetype, faction;
    Vec3 at, facing;
} ScenePlayer;

// In a straight line, over as many ticks as it takes.
typedef struct Move {
    int32_t who;
    Vec3 to;
    Vec3 facing; // zero for the way that it goes
    Gait gait;
    Stance stance;
    float speed_m_per_s; // 0 for the gait's
} Move;

typedef struct Step {
    double t;
    const Json *json;
    uint32_t order; // in the file
    bool is_move;
    union {
        Move move;
        Command command;
    };
    int32_t spawns; // the role that the command fills, or NO_NAME
} Step;

// A change under which the expectations have to fail, which shows that they test something.
typedef struct Control {
    const Json *world;
    const Json *without;
} Control;

typedef struct TickRate {
    int32_t hz;
} TickRate;

// The file's keys.
typedef struct SceneFile {
    int32_t version;
    const char *about;
    const Json *world;
    float seconds;
    int32_t tick_hz;
    const Json *seed;
    LIST(ScenePlayer) players;
    const Json *script;
    const Json *expect;
    LIST(Control) controls;
    LIST(TickRate) also_at_hz;
} SceneFile;

typedef struct Cast {
    // All of one length: the world's NPCs and props, the players, and those whom the script spawns. In the lists by
    // kind, the others have no name.
    ARRAY(CastMember) everybody, of_kind[EARSHOT_KIND_PROP + 1];
    // The world's doors, lights and so on, and then those of the parts that the script places.
    ARRAY(CastMember) of_list[PART_LIST_COUNT];
} Cast;

typedef struct Scene {
    const char *path;
    SceneFile file;
    uint64_t seed;
    LoadedWorld *world;
    Cast cast;
    ARRAY(const char *) teams; // those given by name; the first is team 1
    SettingScope names;        // the cast's and the world's
    ARRAY(Step) steps;         // by time; the players' spawns come first
    Arena arena;
} Scene;

extern const SettingTable SCENE_SETTINGS;
extern const Variants STEP_VARIANTS; // "move", and then every command of the simulation
extern const SettingTable MOVE_SETTINGS;

// Bakes what the world needs, with warnings and progress on standard error. `control` is null, or another loaded
// scene's, which then has to outlive this one.
Scene *scene_load(const char *path, const Control *control, Error *error);
void scene_free(Scene *scene);
// The place of a name in the cast, or NO_NAME.
int32_t scene_role(const Scene *scene, const char *name);
