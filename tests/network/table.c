#include "table.h"

static void open_match(Table *table, const MatchOptions *options, uint64_t seed)
{
    MatchOptions chosen = options ? *options : match_default_options();
    table->local = local_match_create_with(table->stage.sim, &chosen, seed);
    table_tick(table);
}

static void close_match(Table *table)
{
    local_match_destroy(table->local);
    for (uint32_t i = 0; i < table->seats.count; i++) {
        ARRAY_FREE(&table->seats.items[i]->events);
        free(table->seats.items[i]);
    }
    ARRAY_FREE(&table->seats);
}

Table *table_open(const char *world_json, const MatchOptions *options)
{
    Table *table = NEW(Table);
    table->stage.world = test_world(world_json, WORLD_ALL);
    stage_restart(&table->stage, &(SimConfig){.tick_hz = 30, .max_actors = 1024});
    open_match(table, options, 0);
    return table;
}

void table_reset(Table *table, const MatchOptions *options, uint64_t seed)
{
    close_match(table);
    stage_restart(&table->stage, &(SimConfig){.tick_hz = 30, .seed = seed, .max_actors = 256});
    open_match(table, options, seed);
}

void table_close(Table *table)
{
    close_match(table);
    stage_close(&table->stage);
    free(table);
}

static void collect(Seat *seat)
{
    EarshotEvent event;
    while (earshot_poll(seat->sdk, &event) == EARSHOT_OK) {
        ARRAY_PUSH(&seat->events, event);
    }
}

Seat *table_seat(Table *table, const EarshotOptions *options, const char *token)
{
    Seat *seat = NEW(Seat);
    seat->sdk = local_match_connect(table->local, options, token);
    ARRAY_PUSH(&table->seats, seat);
    collect(seat);
    return seat;
}

Seat *table_player(Table *table, EarshotVec3 feet)
{
    Seat *seat = table_seat(table, NULL, NULL);
    assert_ok(earshot_set_pose(seat->sdk, SIZED(EarshotPose, .at = feet, .facing = {1, 0, 0})));
    table_run(table, 0.25);
    return seat;
}

Seat *table_host(Table *table)
{
    Seat *seat =
        table_seat(table, SIZED(EarshotOptions, .role = EARSHOT_ROLE_HOST, .wants = EARSHOT_WANT_ALL_SOUNDS), NULL);
    assert_int_equal(seat_connection(seat).state, EARSHOT_CONNECTED);
    table_tick(table);
    return seat;
}

void table_tick(Table *table)
{
    sim_step(table->stage.sim);
    local_match_publish(table->local);
    for (uint32_t i = 0; i < table->seats.count; i++) {
        collect(table->seats.items[i]);
    }
}

void table_run(Table *table, double seconds)
{
    for (long tick = lround(seconds * sim_config(table->stage.sim)->tick_hz); tick > 0; tick--) {
        table_tick(table);
    }
}

void table_walk(Table *table, Seat *seat, EarshotPose from, EarshotVec3 to, float speed_m_per_s)
{
    EarshotPose pose = from;
    pose.size = sizeof pose;
    int ticks = (int)ceilf(apart_m(from.at, to) / speed_m_per_s * (float)sim_config(table->stage.sim)->tick_hz);
    for (int tick = 1; tick <= ticks; tick++) {
        float share = (float)tick / (float)ticks;
        pose.at = (EarshotVec3){lerp_f(from.at.x, to.x, share), lerp_f(from.at.y, to.y, share),
                                lerp_f(from.at.z, to.z, share)};
        assert_ok(earshot_set_pose(seat->sdk, &pose));
        table_tick(table);
    }
    table_run(table, 0.1);
}

const MatchCounts *table_counts(const Table *table)
{
    return match_counts(local_match_server(table->local));
}

uint32_t seat_count(const Seat *seat, uint32_t event_type)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < seat->events.count; i++) {
        count += seat->events.items[i].type == event_type;
    }
    return count;
}

const EarshotEvent *seat_last(const Seat *seat, uint32_t event_type)
{
    for (uint32_t i = seat->events.count; i-- > 0;) {
        if (seat->events.items[i].type == event_type) {
            return &seat->events.items[i];
        }
    }
    fail_msg("no event of type %u arrived", event_type);
    abort();
}

void seat_forget(Seat *seat)
{
    seat->events.count = 0;
}

EarshotConnection seat_connection(const Seat *seat)
{
    EarshotConnection connection = {.size = sizeof connection};
    assert_ok(earshot_get_connection(seat->sdk, &connection));
    return connection;
}

EarshotName seat_name(const Seat *seat, uint32_t table, const char *text)
{
    EarshotName name = earshot_find_name(seat->sdk, table, text);
    if (!name) {
        fail_msg("table %u has no \"%s\"", table, text);
    }
    return name;
}

EarshotActor seat_actor(const Seat *seat, EarshotId id)
{
    EarshotActor actor = {.size = sizeof actor};
    assert_ok(earshot_get_actor(seat->sdk, id, &actor));
    return actor;
}

EarshotId seat_npc(const Seat *seat, const char *name)
{
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(seat->sdk, i, &actor) == EARSHOT_OK; i++) {
        if (actor.kind == EARSHOT_KIND_NPC && actor.name == seat_name(seat, EARSHOT_NPCS, name)) {
            return actor.id;
        }
    }
    return 0;
}

uint32_t seat_actor_count(const Seat *seat)
{
    EarshotActor actor = {.size = sizeof actor};
    uint32_t count = 0;
    while (earshot_actor_at(seat->sdk, count, &actor) == EARSHOT_OK) {
        count++;
    }
    return count;
}

uint32_t seat_sounds(const Seat *seat, const char *kind)
{
    EarshotName name = seat_name(seat, EARSHOT_SOUND_KINDS, kind);
    uint32_t count = 0;
    for (uint32_t i = 0; i < seat->events.count; i++) {
        const EarshotEvent *event = &seat->events.items[i];
        count += event->type == EARSHOT_EVENT_SOUND && event->as.sound.sound.kind == name;
        count += event->type == EARSHOT_EVENT_SOUND_MADE && event->as.sound_made.kind == name;
    }
    return count;
}

uint32_t seat_percepts(const Seat *seat, uint32_t what)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < seat->events.count; i++) {
        count += seat->events.items[i].type == EARSHOT_EVENT_PERCEPT && seat->events.items[i].as.percept.what == what;
    }
    return count;
}
