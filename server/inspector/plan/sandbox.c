#include "plan/sandbox.h"

#include "plan/field.h"

#define REACH_TOLERANCE_DB 3.0F

enum {
    REACH_BUDGET = 40000
};

struct Sandbox {
    WorldDef world;
    Level level;
    Sim *sim; // never stepped
    Obstacles *obstacles;
    Propagator *propagator;
    Path path;
};

Sandbox *sandbox_create(const WorldDef *world, const Level *level, Error *error)
{
    Sandbox *sandbox = NEW(Sandbox);
    sandbox->world = *world;
    sandbox->world.npcs.count = sandbox->world.props.count = sandbox->world.lights.count = 0;
    sandbox->level = *level;
    sandbox->level.def = &world->level;
    sandbox->sim = sim_create(&sandbox->world, &sandbox->level, &(SimConfig){SIM_MIN_TICK_HZ, .max_actors = 1}, error);
    if (!sandbox->sim) {
        free(sandbox);
        return NULL;
    }
    sandbox->obstacles = obstacles_create(&sandbox->level);
    sandbox->propagator = propagator_create(&sandbox->level, sandbox->obstacles);
    return sandbox;
}

void sandbox_destroy(Sandbox *sandbox)
{
    if (sandbox) {
        propagator_destroy(sandbox->propagator);
        obstacles_destroy(sandbox->obstacles);
        sim_destroy(sandbox->sim);
        free(sandbox);
    }
}

Obstacles *sandbox_obstacles(Sandbox *sandbox)
{
    return sandbox->obstacles;
}

typedef struct Trial {
    Sandbox *sandbox;
    int32_t kind, archetype;
    Vec3 source;
    float range_m;
} Trial;

static float measure_reach(void *user, Vec3 at)
{
    const Trial *trial = user;
    const Sandbox *sandbox = trial->sandbox;
    Vec3 ear = vec3_raised(at, EAR_HEIGHT_M);
    if (vec3_distance(ear, trial->source) > trial->range_m) {
        return 0;
    }
    if (obstacles_blocked(sandbox->obstacles, vec3_raised(at, SOUND_HEIGHT_M), ear, STOPS_AIR)) {
        ear = vec3_raised(at, SOUND_HEIGHT_M); // under a low ceiling
    }
    Audibility answer = sim_audibility_through(sandbox->sim, sandbox->propagator, trial->kind, trial->archetype, ear);
    return answer.heard ? max_f(answer.level_db, 1) : 0;
}

uint8_t *sandbox_reach(Sandbox *sandbox, const Grid *grid, const Storey *storey, int32_t kind, Vec3 source,
                       int32_t archetype)
{
    Trial trial = {sandbox, kind, archetype, source, sandbox->world.sounds.items[kind].range_m};
    propagator_set_source(sandbox->propagator, source, trial.range_m);
    return field_measure(grid, storey, &(Gauge){measure_reach, &trial, REACH_TOLERANCE_DB, REACH_BUDGET});
}

const Path *sandbox_path(Sandbox *sandbox, int32_t kind, Vec3 source, Vec3 ear)
{
    Propagation propagation;
    sandbox->path.count = 0;
    propagator_set_source(sandbox->propagator, source, sandbox->world.sounds.items[kind].range_m);
    propagator_trace(sandbox->propagator, ear, &propagation, &sandbox->path);
    return &sandbox->path;
}

float sandbox_sight_m(const Sandbox *sandbox, Vec3 eye, Vec3 direction, float range_m)
{
    RayHit hit;
    Vec3 end = vec3_add_scaled(eye, direction, range_m);
    bool is_cut = obstacles_first_hit(sandbox->obstacles, eye, end, STOPS_SIGHT, &hit, NULL);
    return is_cut ? hit.distance_m : range_m;
}
