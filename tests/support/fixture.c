#include "support/fixture.h"

#include "support/testing.h"

SimFixture fixture_open(const char *world_json, const SimConfig *config)
{
    SimFixture fixture = {.world = test_world(world_json, WORLD_ACOUSTICS)};
    fixture_restart(&fixture, config);
    return fixture;
}

void fixture_restart(SimFixture *fixture, const SimConfig *config)
{
    const SimConfig usual = {.tick_hz = 30, .max_actors = fixture->world->def->npcs.count + 64};
    Error error;
    sim_destroy(fixture->sim);
    fixture->sim = sim_create(fixture->world->def, &fixture->world->level, config ? config : &usual, &error);
    if (!fixture->sim) {
        fail_msg("%s", error.message);
    }
}

void fixture_close(SimFixture *fixture)
{
    sim_destroy(fixture->sim);
    world_free(fixture->world);
}

void fixture_apply(SimFixture *fixture, Command command)
{
    Error error;
    if (!sim_apply(fixture->sim, &command, &error)) {
        fail_msg("%s", error.message);
    }
}

ActorId fixture_player(SimFixture *fixture, const char *name, Vec3 at)
{
    fixture_apply(fixture, (Command){COMMAND_SPAWN, .spawn = {name, EARSHOT_KIND_PLAYER, NO_NAME, NO_NAME, .at = at}});
    return sim_newest_actor(fixture->sim);
}

uint32_t fixture_count(const SimFixture *fixture, EventKind kind)
{
    EventList events = sim_events(fixture->sim);
    uint32_t count = 0;
    for (uint32_t i = 0; i < events.count; i++) {
        count += events.items[i].kind == kind;
    }
    return count;
}

double fixture_await(SimFixture *fixture, EventKind kind, double seconds)
{
    for (long ticks = lround(seconds * sim_config(fixture->sim)->tick_hz); ticks > 0; ticks--) {
        sim_step(fixture->sim);
        if (fixture_count(fixture, kind) > 0) {
            return sim_time_s(fixture->sim);
        }
    }
    return INFINITY;
}

void fixture_run(SimFixture *fixture, double seconds)
{
    fixture_await(fixture, EVENT_KIND_COUNT, seconds);
}
