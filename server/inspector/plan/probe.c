#include "plan/probe.h"

#include "plan/field.h"

#include <string.h>

#define REACH_TOLERANCE_DB 3.0F
#define STOOPED_EAR_M 1.0F
#define ON_THE_FLOOR_M 0.05F

enum {
    REACH_BUDGET = 40000,
    LISTENERS_AT_ONCE = 1024,
};

const Traits *probe_traits_of(const WorldDef *world, ActorId id, int32_t archetype)
{
    uint32_t place = id - id_of_world_npc(0);
    if (place < world->npcs.count && world->npcs.items[place].archetype == archetype) {
        return &world->npcs.items[place].traits;
    }
    return (uint32_t)archetype < world->archetypes.count ? &world->archetypes.items[archetype].traits : NULL;
}

ProbeActor probe_listener(const Traits *traits)
{
    return (ProbeActor){traits, traits->faction, NO_TEAM, EARSHOT_IDLE};
}

// The sandbox's world with nobody in it, and one more archetype: the listener's.
typedef struct SoundProbe {
    WorldDef world;
    Sim *sim;
} SoundProbe;

static void apply(Sim *sim, Command command)
{
    sim_apply(sim, &command, &(Error){0});
}

// Commands could place only what the probe's world defines. Nothing records it, so it can do without them.
static void copy_obstacles(Sim *sim, const Obstacles *from)
{
    Obstacles *own = (Obstacles *)sim_obstacles(sim);
    PieceArray pieces = {0};
    sandbox_list_pieces(from, &pieces);
    sandbox_set_pieces(own, &pieces);
    ARRAY_FREE(&pieces);
    for (uint32_t door = 0; door < obstacles_door_count(own); door++) {
        obstacles_set_door(own, door, obstacles_door_open(from, door));
    }
}

static void open_probe(SoundProbe *probe, const Sandbox *sandbox, const Traits *listener, SimConfig config)
{
    WorldDef *world = &probe->world;
    *world = *sandbox->world;
    world->npcs.count = world->props.count = world->lights.count = world->placed.count = 0;
    memset(world->of_placed, 0, sizeof world->of_placed); // what they brought stays, as the world's own
    Archetype *archetypes = NEW_ARRAY(Archetype, world->archetypes.count + 1);
    memcpy(archetypes, world->archetypes.items, world->archetypes.count * sizeof *archetypes);
    archetypes[world->archetypes.count] = (Archetype){"listener", *listener};
    archetypes[world->archetypes.count].traits.sight.enabled = false;
    world->archetypes.items = archetypes;
    world->archetypes.count++;
    config.tick_hz = SIM_MIN_TICK_HZ;
    probe->sim = sim_create(world, &sandbox->level, &config, &(Error){0});
    sim_give_reasons_until(probe->sim, INFINITY);
    copy_obstacles(probe->sim, sandbox->obstacles);
    for (uint32_t i = 0; i < sandbox->zone_changes.count; i++) {
        apply(probe->sim, sandbox->zone_changes.items[i]);
    }
}

static void close_probe(SoundProbe *probe)
{
    sim_destroy(probe->sim);
    free((void *)probe->world.archetypes.items);
}

// Under a low ceiling it is sunk into the floor, so that its ears stay in the room.
static ActorId add_listener(SoundProbe *probe, const ProbeActor *listener, Vec3 feet)
{
    Sim *sim = probe->sim;
    int32_t archetype = (int32_t)probe->world.archetypes.count - 1;
    SpawnCommand spawn = {"", EARSHOT_KIND_NPC, archetype, listener->faction, listener->team, feet, {0, 0, 1}, true};
    apply(sim, (Command){COMMAND_SPAWN, .spawn = spawn});
    ActorId id = sim_newest_actor(sim);
    float ear_m = id == NO_ACTOR ? 0 : actor_eye(sim_actor(sim, id)).y - feet.y;
    if (ear_m > STOOPED_EAR_M &&
        obstacles_blocked(sim_obstacles(sim), vec3_raised(feet, STOOPED_EAR_M), vec3_raised(feet, ear_m), STOPS_AIR)) {
        apply(sim, (Command){COMMAND_TELEPORT, .teleport = {id, .to = vec3_raised(feet, STOOPED_EAR_M - ear_m)}});
    }
    if (listener->level != EARSHOT_IDLE) {
        apply(sim, (Command){COMMAND_SET_ALERT, .set_alert = {id, listener->level}});
    }
    return id;
}

static ActorId add_player(Sim *sim, Vec3 at, int32_t faction, int32_t team)
{
    SpawnCommand spawn = {"", EARSHOT_KIND_PLAYER, NO_NAME, faction, team, at, {0, 0, 1}, false};
    bool is_added = sim_apply(sim, &(Command){COMMAND_SPAWN, .spawn = spawn}, &(Error){0});
    return is_added ? sim_newest_actor(sim) : NO_ACTOR;
}

// Returns who took it.
static ActorId take_step(Sim *sim, Vec3 over, Gait gait)
{
    RayHit floor;
    bool has_floor = obstacles_first_hit(sim_obstacles(sim), vec3_raised(over, ON_THE_FLOOR_M),
                                         vec3_raised(over, -LEVEL_MAX_EXTENT_M), STOPS_BODIES, &floor, NULL);
    Vec3 feet = has_floor ? floor.at : over;
    ActorId walker = add_player(sim, feet, NO_NAME, NO_TEAM);
    apply(sim, (Command){COMMAND_POSE, .pose = {walker, feet, .gait = gait}});
    apply(sim, (Command){COMMAND_FOOTSTEP, .footstep = {walker, .surface = NO_NAME}});
    return walker;
}

SoundEvent probe_make_sound(Sim *sim, const ProbeSound *sound)
{
    ActorId maker = NO_ACTOR;
    if (sound->kind == SOUND_FOOTSTEP) {
        maker = take_step(sim, sound->at, sound->gait);
    } else {
        apply(sim, (Command){COMMAND_SOUND_AT, .sound_at = {.kind = sound->kind, .at = sound->at}});
    }
    sim_step(sim);
    EventList events = sim_events(sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        if (event->kind == EVENT_SOUND && event->sound.emitter == maker) {
            return event->sound;
        }
    }
    return (SoundEvent){.kind = sound->kind, .at = sound->at, .surface = NO_NAME};
}

SoundEvent probe_describe_sound(const Sandbox *sandbox, const ProbeSound *sound)
{
    SoundProbe probe;
    open_probe(&probe, sandbox, &sandbox->world->archetypes.items[ARCHETYPE_GUARD].traits,
               (SimConfig){.max_actors = 1});
    SoundEvent made = probe_make_sound(probe.sim, sound);
    close_probe(&probe);
    return made;
}

typedef struct ReachQuery {
    const Sandbox *sandbox;
    const ProbeSound *sound;
    const ProbeActor *listener;
} ReachQuery;

// A fresh simulation gives out its slots in order.
static void measure_batch(const ReachQuery *query, const Vec3 *places, uint32_t count, GaugeReading *readings)
{
    SoundProbe probe;
    open_probe(&probe, query->sandbox, query->listener->traits, (SimConfig){.max_actors = count + 1});
    for (uint32_t i = 0; i < count; i++) {
        add_listener(&probe, query->listener, places[i]);
    }
    probe_make_sound(probe.sim, query->sound);
    EventList events = sim_events(probe.sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        const HearingReport *report = &event->why_hearing;
        if (event->kind == EVENT_WHY_HEARING && verdict_is_heard(report->verdict)) {
            readings[actor_index(report->npc)] =
                (GaugeReading){max_f(report->level_db, 1), 100 * report->reflected_share};
        }
    }
    close_probe(&probe);
}

static void measure_reach(void *query, const Vec3 *places, uint32_t count, GaugeReading *readings)
{
    for (uint32_t first = 0; first < count; first += LISTENERS_AT_ONCE) {
        measure_batch(query, places + first, min_u32(count - first, LISTENERS_AT_ONCE), readings + first);
    }
}

uint8_t *probe_reach(const Sandbox *sandbox, const ProbeSound *sound, const ProbeActor *listener, const Grid *grid,
                     const Storey *storey)
{
    ReachQuery query = {sandbox, sound, listener};
    return field_measure(grid, storey, &(Gauge){measure_reach, &query, REACH_TOLERANCE_DB, REACH_BUDGET});
}

HearingReport probe_repeat(const Sandbox *sandbox, const SoundEvent *sound, const ProbeActor *maker,
                           const ProbeActor *listener, Vec3 feet)
{
    SoundProbe probe;
    open_probe(&probe, sandbox, listener->traits, (SimConfig){.max_actors = 2, .explain = true});
    const Actor *npc = sim_actor(probe.sim, add_listener(&probe, listener, feet));
    Vec3 ear = npc ? actor_eye(npc) : feet;
    SoundAtCommand again = {maker ? add_player(probe.sim, sound->at, maker->faction, maker->team) : NO_ACTOR,
                            sound->kind, sound->at,
                            .gain_db = sound->level_db - probe.world.sounds.items[sound->kind].level_db};
    apply(probe.sim, (Command){COMMAND_SOUND_AT, .sound_at = again});
    sim_step(probe.sim);
    HearingReport report = {.kind = sound->kind,
                            .verdict = HEARING_TOO_FAR,
                            .source_db = sound->level_db,
                            .level_db = NAN,
                            .route_m = vec3_distance(sound->at, ear),
                            .made_at = sound->at,
                            .ear_at = ear};
    EventList events = sim_events(probe.sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        report = event->kind == EVENT_WHY_HEARING ? event->why_hearing : report;
    }
    close_probe(&probe);
    return report;
}
