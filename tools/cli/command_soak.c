// The checks here use nothing but poses, events and rays, so that they cannot share a mistake with what they check.
#include "cli.h"

#include "content/world_arguments.h"
#include "nav/query.h"
#include "sim/sim.h"

#include <stdio.h>

#define WANDER_M 20.0F
#define FLOOR_TOLERANCE_M 0.2F
#define LEAP_M 0.6F // beyond what its speed allows
#define FOOT_M 0.15F
#define STUCK_WITHIN_M 0.5F
#define STUCK_AFTER_S 90.0   // in one spot
#define ADRIFT_AFTER_S 300.0 // on one errand

enum {
    FAULTS_SHOWN = 10
};

typedef enum Fault {
    FAULT_OFF_FLOOR,
    FAULT_IN_WALL,
    FAULT_STUCK,
    FAULT_COUNT
} Fault;

typedef struct Options {
    WorldSource source;
    int npcs, tick_hz, seed;
    double minutes, noise_every_s;
    bool by_sight, as_json;
} Options;

typedef struct NpcTrack {
    bool watched;
    bool at_fault[FAULT_COUNT];
    Vec3 at, spot;
    double spot_s, errand_s;
    float walked_m;
    double lands_s; // from a ledge or a link
} NpcTrack;

typedef struct Soak {
    const LoadedWorld *world;
    Sim *sim;
    NavQuery *query;
    Random random;
    NpcTrack *tracks; // by actor_index()
    uint32_t faults[FAULT_COUNT];
    uint64_t noises, alerts, gave_up;
} Soak;

static bool spawn_wanderer(Soak *soak, int number, int32_t archetype, Error *error)
{
    NavPoint point;
    if (!nav_random_point(soak->query, &soak->random, &point)) {
        return FAIL(error, "%s has nothing to walk on", soak->world->name);
    }
    char name[ACTOR_NAME_SIZE];
    snprintf(name, sizeof name, "soak-%d", number);
    SpawnCommand spawn = {name, EARSHOT_KIND_NPC, archetype, NO_NAME, NO_TEAM, point.at, vec3(0, 0, 1), false};
    if (!sim_apply(soak->sim, &(Command){COMMAND_SPAWN, .spawn = spawn}, error)) {
        return false;
    }
    ActorId id = sim_newest_actor(soak->sim);
    Vec3 at = sim_actor(soak->sim, id)->at;
    soak->tracks[actor_index(id)] = (NpcTrack){.watched = true, .at = at, .spot = at};
    return sim_apply(soak->sim, &(Command){COMMAND_POST, .post = {id, at, .wander_m = WANDER_M}}, error);
}

// One in four is made in the air or off the walkable floor, so that some cannot be reached.
static void make_noise(Soak *soak)
{
    NavPoint point;
    nav_random_point(soak->query, &soak->random, &point);
    if (random_below(&soak->random, 4) == 0) {
        point.at = vec3_add(point.at, vec3(random_between(&soak->random, -5, 5), random_between(&soak->random, 0, 4),
                                           random_between(&soak->random, -5, 5)));
    }
    Loudness loudness = (Loudness)random_below(&soak->random, LOUDNESS_COUNT);
    Command noise = {COMMAND_IMPACT, .impact = {NO_ACTOR, vec3_raised(point.at, 0.2F), loudness, 0}};
    Error past_the_edge;
    soak->noises += sim_apply(soak->sim, &noise, &past_the_edge);
}

static bool stands_on_floor(const Level *level, Vec3 at)
{
    static const Vec3 SOLE[] = {{0, 0, 0}, {FOOT_M, 0, 0}, {-FOOT_M, 0, 0}, {0, 0, FOOT_M}, {0, 0, -FOOT_M}};
    for (size_t i = 0; i < COUNT_OF(SOLE); i++) {
        Vec3 point = vec3_add(at, SOLE[i]);
        if (rays_blocked(level->rays, vec3_raised(point, FLOOR_TOLERANCE_M), vec3_raised(point, -FLOOR_TOLERANCE_M),
                         STOPS_BODIES)) {
            return true;
        }
    }
    return false;
}

// From a step above the higher foot to near the top of the head.
static bool met_wall(const Soak *soak, Vec3 from, Vec3 to)
{
    const NavSettings *body = &soak->world->def->navigation.body;
    const Obstacles *obstacles = sim_obstacles(soak->sim);
    Vec3 hip = vec3(to.x, max_f(from.y, to.y) + body->step_m + 0.1F, to.z);
    return obstacles_blocked(obstacles, vec3(from.x, hip.y, from.z), hip, STOPS_BODIES) ||
           obstacles_blocked(obstacles, hip, vec3_raised(to, 0.85F * body->height_m), STOPS_BODIES);
}

static void note_fault(Soak *soak, const Actor *npc, Fault fault)
{
    static const char *const WORDS[] = {"is off the floor", "is in a wall", "is stuck"};
    bool *known = &soak->tracks[actor_index(npc->id)].at_fault[fault];
    if (!*known && soak->faults[fault]++ < FAULTS_SHOWN) {
        fprintf(stderr, "%.2f s: %s %s at [%.2f, %.2f, %.2f]\n", sim_time_s(soak->sim), npc->name, WORDS[fault],
                npc->at.x, npc->at.y, npc->at.z);
    }
    *known = true;
}

static void inspect(Soak *soak, const Actor *npc)
{
    NpcTrack *track = &soak->tracks[actor_index(npc->id)];
    double now_s = sim_time_s(soak->sim);
    float moved_m = vec3_distance(track->at, npc->at);
    bool walked = moved_m > 0 && now_s > track->lands_s;
    bool leapt = moved_m > LEAP_M + 2 * npc->traits->motion.chase_m_per_s / (float)sim_config(soak->sim)->tick_hz;
    if (leapt || (walked && !stands_on_floor(&soak->world->level, npc->at))) {
        note_fault(soak, npc, FAULT_OFF_FLOOR);
    }
    if (walked && met_wall(soak, track->at, npc->at)) {
        note_fault(soak, npc, FAULT_IN_WALL);
    }
    if (vec3_distance(track->spot, npc->at) > STUCK_WITHIN_M) {
        track->spot = npc->at;
        track->spot_s = now_s;
    }
    if (now_s - track->spot_s > STUCK_AFTER_S || now_s - track->errand_s > ADRIFT_AFTER_S) {
        note_fault(soak, npc, FAULT_STUCK);
    }
    track->at = npc->at;
    track->walked_m += moved_m;
}

static void step(Soak *soak)
{
    sim_step(soak->sim);
    EventList events = sim_events(soak->sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        soak->alerts += event->kind == EVENT_ALERT;
        soak->gave_up += event->kind == EVENT_STUCK;
        if (event->kind == EVENT_INTENT) {
            soak->tracks[actor_index(event->intent.npc)].errand_s = sim_time_s(soak->sim);
        } else if (event->kind == EVENT_TRAVERSAL) {
            double takes_s = event->traversal.takes_s + 1.5 / sim_config(soak->sim)->tick_hz;
            soak->tracks[actor_index(event->traversal.npc)].lands_s = sim_time_s(soak->sim) + takes_s;
        }
    }
    for (const Actor *actor = NULL; (actor = sim_next_actor(soak->sim, actor));) {
        if (soak->tracks[actor_index(actor->id)].watched) {
            inspect(soak, actor);
        }
    }
}

static bool report(const Soak *soak, const Options *options)
{
    double walked_m = 0;
    float least_m = INFINITY;
    for (const NpcTrack *track = soak->tracks; track < soak->tracks + SIM_MAX_ACTORS; track++) {
        walked_m += track->walked_m;
        least_m = track->watched ? min_f(least_m, track->walked_m) : least_m;
    }
    const uint32_t *faults = soak->faults;
    printf(options->as_json
               ? "{\"npcs\": %d, \"seconds\": %.0f, \"noises\": %llu, \"alerts\": %llu, \"mean_walked_m\": %.0f, "
                 "\"least_walked_m\": %.0f, \"gave_up\": %llu, \"off_floor\": %u, \"in_wall\": %u, \"stuck\": %u}\n"
               : "%d NPCs, %.0f s, %llu noises, %llu changes of alert level\n"
                 "walked %.0f m each, and %.0f m at least; gave up %llu trips\n"
                 "off the floor %u, in a wall %u, stuck %u\n",
           options->npcs, sim_time_s(soak->sim), (unsigned long long)soak->noises, (unsigned long long)soak->alerts,
           walked_m / options->npcs, least_m, (unsigned long long)soak->gave_up, faults[FAULT_OFF_FLOOR],
           faults[FAULT_IN_WALL], faults[FAULT_STUCK]);
    return faults[FAULT_OFF_FLOOR] + faults[FAULT_IN_WALL] + faults[FAULT_STUCK] == 0;
}

static bool play(Soak *soak, const Options *options, Error *error)
{
    for (int number = 1; number <= options->npcs; number++) {
        if (!spawn_wanderer(soak, number, ARCHETYPE_GUARD, error)) {
            return false;
        }
    }
    for (double next_noise_s = 0; sim_time_s(soak->sim) < 60 * options->minutes; step(soak)) {
        while (next_noise_s <= sim_time_s(soak->sim)) {
            make_noise(soak);
            next_noise_s += options->noise_every_s;
        }
    }
    return true;
}

static bool run_on(const LoadedWorld *world, const Options *options, Error *error)
{
    // Guards that would use the navmesh move by sight in a level that has none.
    Level level = world->level;
    level.navmesh = options->by_sight ? NULL : level.navmesh;
    *error = (Error){0}; // faults are printed as they are found
    Soak soak = {
        .world = world,
        .sim = sim_create(world->def, &level, &(SimConfig){.tick_hz = options->tick_hz, .seed = options->seed}, error),
        .query = nav_query_create(&world->level),
        .random = random_stream(options->seed, 0),
        .tracks = NEW_ARRAY(NpcTrack, SIM_MAX_ACTORS),
    };
    bool passed = soak.sim && play(&soak, options, error) && report(&soak, options);
    sim_destroy(soak.sim);
    nav_query_destroy(soak.query);
    free(soak.tracks);
    return passed;
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.npcs = 200, .tick_hz = 30, .seed = 1, .minutes = 10, .noise_every_s = 5};
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&options.source, true),
        {"--npcs", "N", "how many guards to scatter", .integer = &options.npcs, .min = 1, .max = 8000},
        {"--minutes", "N", "simulated time to run", .number = &options.minutes, .min = 0.01, .max = 1440},
        {"--noise-every", "S", "seconds between noises", .number = &options.noise_every_s, .min = 0.01, .max = 86400},
        {"--tick-hz", "N", "the tick rate", .integer = &options.tick_hz, .min = SIM_MIN_TICK_HZ,
         .max = SIM_MAX_TICK_HZ},
        {"--seed", "N", "the random seed", .integer = &options.seed, .max = INT32_MAX},
        {.name = "--sight", .on = &options.by_sight, .about = "move by sight, not on the navmesh"},
        {.name = "--json", .on = &options.as_json, .about = "print one JSON object"},
        {0},
    };
    cli_parse(invocation, arguments);
    LoadedWorld *world = world_load_with_progress(&options.source, WORLD_ALL, error);
    bool passed = world && run_on(world, &options, error);
    world_free(world);
    return passed;
}

const Subcommand COMMAND_SOAK = {
    .name = "soak",
    .summary = "try a level with a crowd of NPCs",
    .about = "Lets guards wander a level among random noises, and fails if one leaves the floor, enters a wall or "
             "stays stuck.",
    .examples = "earshot soak keep.json\nearshot soak keep.obj --npcs 50 --minutes 2 --sight\n",
    .run = run,
};
