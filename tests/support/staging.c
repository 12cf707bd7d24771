#include "support/staging.h"

#include "support/testing.h"

Stage stage_open(const char *world_json, const SimConfig *config)
{
    Stage stage = {.world = test_world(world_json, WORLD_ACOUSTICS)};
    stage_restart(&stage, config);
    return stage;
}

void stage_restart(Stage *stage, const SimConfig *config)
{
    const SimConfig usual = {.tick_hz = 30, .max_actors = stage->world->def->npcs.count + 64};
    Error error;
    sim_destroy(stage->sim);
    stage->sim = sim_create(stage->world->def, &stage->world->level, config ? config : &usual, &error);
    if (!stage->sim) {
        fail_msg("%s", error.message);
    }
}

void stage_close(Stage *stage)
{
    sim_destroy(stage->sim);
    world_free(stage->world);
}

void stage_apply(Stage *stage, Command command)
{
    Error error;
    if (!sim_apply(stage->sim, &command, &error)) {
        fail_msg("%s", error.message);
    }
}

ActorId stage_player(Stage *stage, const char *name, Vec3 at)
{
    stage_apply(stage, (Command){COMMAND_SPAWN, .spawn = {name, ACTOR_PLAYER, NO_NAME, NO_NAME, .at = at}});
    return sim_newest_actor(stage->sim);
}

uint32_t stage_count(const Stage *stage, EventKind kind)
{
    EventList events = sim_events(stage->sim);
    uint32_t count = 0;
    for (uint32_t i = 0; i < events.count; i++) {
        count += events.items[i].kind == kind;
    }
    return count;
}

double stage_await(Stage *stage, EventKind kind, double seconds)
{
    for (long ticks = lround(seconds * sim_config(stage->sim)->tick_hz); ticks > 0; ticks--) {
        sim_step(stage->sim);
        if (stage_count(stage, kind) > 0) {
            return sim_time_s(stage->sim);
        }
    }
    return INFINITY;
}

void stage_run(Stage *stage, double seconds)
{
    stage_await(stage, EVENT_KIND_COUNT, seconds);
}
