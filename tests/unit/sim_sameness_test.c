// What must not change a result: threads, explaining, heading, place, tick rate, order of joining, crowds elsewhere.
#include <malloc.h> // before base/memory.h renames free()

#include "base/random.h"
#include "os/worker_pool.h"
#include "support/fixture.h"
#include "support/testing.h"

#include <stdio.h>

enum {
    CROWD_PLAYERS = 40
};

static const char EMPTY[] = JSON({});

static ActorId add_guard(SimFixture *fixture, const char *name, Vec3 at, Vec3 facing)
{
    SpawnCommand spawn = {name, EARSHOT_KIND_NPC, NO_NAME, NO_NAME, .at = at, .facing = facing, .hosted = true};
    fixture_apply(fixture, (Command){COMMAND_SPAWN, .spawn = spawn});
    return sim_newest_actor(fixture->sim);
}

static Vec3 somewhere(Random *random)
{
    float x = random_between(random, -14, 14);
    return vec3(x, 0, random_between(random, -14, 14));
}

static void gather_crowd(SimFixture *fixture, ActorId *players)
{
    Random random = random_stream(1, 0);
    for (int i = 0; i < 100; i++) {
        Vec3 at = somewhere(&random);
        add_guard(fixture, "", at, somewhere(&random));
    }
    for (int i = 0; i < CROWD_PLAYERS; i++) {
        players[i] = fixture_player(fixture, "", somewhere(&random));
    }
}

// Everybody runs in a circle and fires once a second. Gives a hash of the events and the final state.
static uint64_t brawl(SimFixture *fixture, const ActorId *players, int ticks)
{
    uint64_t hash = 0;
    for (int tick = 0; tick < ticks; tick++) {
        for (int i = 0; i < CROWD_PLAYERS; i++) {
            Vec3 stride = vec3_turned_about_y(vec3(0.15F, 0, 0), (float)((tick + i) % 30) * PI_F / 15);
            Vec3 at = vec3_add(sim_actor(fixture->sim, players[i])->at, stride);
            fixture_apply(fixture, (Command){COMMAND_POSE, .pose = {players[i], at, stride, .gait = EARSHOT_GAIT_RUN}});
            if ((tick + i) % 30 == 0) {
                fixture_apply(fixture, (Command){COMMAND_SOUND, .sound = {players[i], .kind = SOUND_GUNSHOT}});
            }
        }
        sim_step(fixture->sim);
        EventList events = sim_events(fixture->sim);
        for (const Event *event = events.items; event < END_OF(events); event++) {
            if (event->kind != EVENT_WHY_HEARING && event->kind != EVENT_WHY_SIGHT) {
                hash = hash_u64(hash + event->kind) ^ event->seen.npc; // every event starts with four such bytes
            }
        }
    }
    return hash ^ sim_digest(fixture->sim);
}

// clang-format off
static const char YARD[] = JSON({"boxes": [{"min": [-16, -1, -16], "max": [16, 0, 16]},
                                           {"min": [-8, 0, 0], "max": [8, 3, 0.3]}]});
// clang-format on

TEST(threads_and_explaining_change_nothing_and_the_seed_does)
{
    Workers *workers = workers_create(3);
    const SimConfig configs[] = {{30, 1, .max_actors = 200},
                                 {30, 1, 200, .workers = workers},
                                 {30, 1, 200, .explain = true},
                                 {30, 2, .max_actors = 200}};
    uint64_t hashes[COUNT_OF(configs)];
    SimFixture fixture = fixture_open(YARD, NULL);
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        ActorId players[CROWD_PLAYERS];
        fixture_restart(&fixture, &configs[i]);
        gather_crowd(&fixture, players);
        hashes[i] = brawl(&fixture, players, 45);
    }
    assert_int_equal(hashes[1], hashes[0]);
    assert_int_equal(hashes[2], hashes[0]);
    assert_int_not_equal(hashes[3], hashes[0]);
    fixture_close(&fixture);
    workers_destroy(workers);
}

static uint64_t digest_after_brawl(SimFixture *fixture, double explained_s, double reasons_s)
{
    ActorId players[CROWD_PLAYERS];
    fixture_restart(fixture, &(SimConfig){30, 1, .max_actors = 200});
    gather_crowd(fixture, players);
    for (const Actor *actor = NULL; (actor = sim_next_actor(fixture->sim, actor));) {
        sim_explain_until(fixture->sim, actor->id, actor->id % 3 == 0 ? explained_s : 0);
    }
    sim_give_reasons_until(fixture->sim, reasons_s);
    brawl(fixture, players, 45);
    return sim_digest(fixture->sim);
}

TEST(explaining_some_npcs_for_a_while_changes_nothing)
{
    SimFixture fixture = fixture_open(YARD, NULL);
    uint64_t plain = digest_after_brawl(&fixture, 0, 0);
    assert_int_equal(digest_after_brawl(&fixture, 0.7, 0), plain);
    assert_int_equal(fixture_count(&fixture, EVENT_WHY_HEARING) + fixture_count(&fixture, EVENT_WHY_SIGHT), 0);
    assert_int_equal(digest_after_brawl(&fixture, 9, 0), plain);
    assert_true(fixture_count(&fixture, EVENT_WHY_SIGHT) > 0);
    assert_int_equal(digest_after_brawl(&fixture, 0, 9), plain);
    assert_true(fixture_count(&fixture, EVENT_WHY_HEARING) >= max_u32(fixture_count(&fixture, EVENT_HEARD), 1));
    fixture_close(&fixture);
}

static uint64_t strained_brawl(SimFixture *fixture, bool explains_all, bool explains_some)
{
    ActorId players[CROWD_PLAYERS];
    fixture_restart(fixture, &(SimConfig){30, 1, 200, .explain = explains_all});
    gather_crowd(fixture, players);
    fixture_apply(fixture, (Command){COMMAND_STRAIN, .strain = {STRAIN_MOST}});
    for (const Actor *actor = NULL; explains_some && (actor = sim_next_actor(fixture->sim, actor));) {
        sim_explain_until(fixture->sim, actor->id, actor->id % 3 == 0 ? INFINITY : 0);
    }
    brawl(fixture, players, 45);
    return sim_digest(fixture->sim);
}

TEST(under_strain_an_npc_tells_what_was_shed_and_that_changes_nothing)
{
    SimFixture fixture = fixture_open(YARD, NULL);
    uint64_t plain = strained_brawl(&fixture, false, false);
    assert_int_equal(strained_brawl(&fixture, true, false), plain);
    assert_int_equal(strained_brawl(&fixture, false, true), plain);
    uint32_t sounds_shed = 0, looks_shed = 0;
    EventList events = sim_events(fixture.sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        if (event->kind == EVENT_WHY_HEARING && event->why_hearing.verdict == HEARING_SHED) {
            assert_true(event->why_hearing.level_db >= event->why_hearing.threshold_db);
            sounds_shed++;
        } else if (event->kind == EVENT_WHY_SIGHT && event->why_sight.verdict == SIGHT_SHED) {
            assert_true(event->why_sight.exposure > 0);
            looks_shed++;
        }
    }
    assert_true(sounds_shed > 0 && looks_shed > 0);
    fixture_close(&fixture);
}

typedef struct Encounter {
    double heard_s, seen_s;
    float level_db, error_m;
} Encounter;

// A player walks up behind a guard's shoulder and on into its view.
static Encounter encounter(SimFixture *fixture, Vec3 place, float heading, bool player_first)
{
    Vec3 start = vec3_add(place, vec3_turned_about_y(vec3(-18, 0, 7), heading));
    Vec3 ahead = vec3_turned_about_y(vec3(1, 0, 0), heading);
    ActorId ada = player_first ? fixture_player(fixture, "ada", start) : NO_ACTOR;
    add_guard(fixture, "guard", place, ahead);
    ada = player_first ? ada : fixture_player(fixture, "ada", start);

    Encounter result = {0};
    while (result.seen_s == 0 && sim_time_s(fixture->sim) < 30) {
        float walked_m = 1.6F * (float)(sim_tick(fixture->sim) + 1) / (float)sim_config(fixture->sim)->tick_hz;
        Vec3 at = vec3_add_scaled(start, ahead, walked_m);
        fixture_apply(fixture, (Command){COMMAND_POSE, .pose = {ada, .at = at}});
        sim_step(fixture->sim);
        EventList events = sim_events(fixture->sim);
        for (const Event *event = events.items; event < END_OF(events); event++) {
            if (event->kind == EVENT_HEARD && result.heard_s == 0) {
                result = (Encounter){sim_time_s(fixture->sim), 0, event->heard.level_db,
                                     vec3_distance(event->heard.believed_at, at)};
            }
            result.seen_s = event->kind == EVENT_SEEN ? sim_time_s(fixture->sim) : result.seen_s;
        }
    }
    return result;
}

TEST(an_encounter_goes_alike_at_any_rate_heading_place_and_order_of_joining)
{
    SimFixture fixture = fixture_open(EMPTY, NULL);
    Encounter usual = encounter(&fixture, vec3(0, 0, 0), 0, false);
    assert_between(usual.heard_s, 1, 4);
    assert_between(usual.seen_s, 12, 16);

    Random random = random_stream(2, 0);
    for (uint32_t hz = SIM_MIN_TICK_HZ; hz <= SIM_MAX_TICK_HZ; hz += 2) {
        fixture_restart(&fixture, &(SimConfig){.tick_hz = hz, .max_actors = 2});
        Vec3 place = vec3_scale(vec3_raised(somewhere(&random), 1), 350);
        Encounter other = encounter(&fixture, place, random_between(&random, 0, 2 * PI_F), hz % 4 == 0);
        assert_near(other.heard_s, usual.heard_s, 0.11);
        assert_near(other.seen_s, usual.seen_s, 0.21);
        assert_near(other.level_db, usual.level_db, 0.1);
        assert_near(other.error_m, usual.error_m, 0.05);
    }
    fixture_close(&fixture);
}

TEST(guards_elsewhere_cost_no_pairs_and_slow_nobody)
{
    const SimConfig config = {.tick_hz = 30, .max_actors = 1002};
    SimFixture fixture = fixture_open(EMPTY, &config);
    Encounter alone = encounter(&fixture, vec3(0, 0, 0), 0, false);
    SimCounts counts = sim_counts(fixture.sim);

    fixture_restart(&fixture, &config);
    for (int i = 0; i < 1000; i++) {
        add_guard(&fixture, "", vec3(300 + (float)(i % 32), 0, floorf((float)i / 32)), vec3(1, 0, 0));
    }
    assert_near(encounter(&fixture, vec3(0, 0, 0), 0, false).seen_s, alone.seen_s, 0);
    assert_int_equal(sim_counts(fixture.sim).sight_pairs, counts.sight_pairs);
    assert_int_equal(sim_counts(fixture.sim).paths, counts.paths);
    fixture_close(&fixture);
}

TEST(a_guard_before_more_enemies_than_it_can_track_stays_steady)
{
    SimFixture fixture = fixture_open(EMPTY, NULL);
    ActorId guard = add_guard(&fixture, "guard", vec3(0, 0, 0), vec3(0, 0, 1));
    for (int i = 0; i < 40; i++) {
        fixture_player(&fixture, "", vec3(0.1F * (float)i, 0, 8));
    }
    fixture_run(&fixture, 3);
    assert_int_equal(sim_mind(fixture.sim, guard)->belief_count, MIND_MAX_BELIEFS);
    assert_true(isinf(fixture_await(&fixture, EVENT_LOST, 3)));
    assert_true(isinf(fixture_await(&fixture, EVENT_FOCUS, 3)));
    fixture_close(&fixture);
}

// A sanitizer's allocator reports nothing here.
TEST(memory_stands_still_in_a_steady_match)
{
    ActorId players[CROWD_PLAYERS];
    SimFixture fixture = fixture_open(YARD, &(SimConfig){.tick_hz = 30, .max_actors = 200});
    gather_crowd(&fixture, players);
    size_t before = mallinfo2().uordblks;
    if (before > 0) {
        brawl(&fixture, players, 300);
        before = mallinfo2().uordblks + mallinfo2().hblkhd;
        brawl(&fixture, players, 90);
        assert_int_equal(mallinfo2().uordblks + mallinfo2().hblkhd, before);
    }
    fixture_close(&fixture);
}

// Two guards of one team, or of one faction, hear of the same place. `joining` may bring the second over first.
static uint64_t search_together(const char *first_side, const char *second_side, const Command *joining)
{
    static const char PAIR[] =
        JSON({"boxes": [{"min": [-20, -1, -20], "max": [20, 0, 20]}],
        "npcs": [{"name": "ann", "at": [-3, 0, 0], %s}, {"name": "bob", "at": [3, 0, 0], %s}]});
    char world[512];
    snprintf(world, sizeof world, PAIR, first_side, second_side);
    SimFixture fixture = fixture_open(world, NULL);
    if (joining) {
        fixture_apply(&fixture, *joining);
    }
    for (uint32_t npc = 0; npc < 2; npc++) {
        StimulusCommand news = {id_of_world_npc(npc), .at = {0, 0, 3}, .level = EARSHOT_SEARCHING, .importance = 100};
        fixture_apply(&fixture, (Command){COMMAND_STIMULUS, .stimulus = news});
    }
    fixture_run(&fixture, 10);
    assert_int_equal(sim_intent(fixture.sim, id_of_world_npc(1))->activity, EARSHOT_ACTIVITY_SEARCH);
    uint64_t digest = sim_digest(fixture.sim);
    fixture_close(&fixture);
    return digest;
}

TEST(one_who_changes_sides_searches_as_if_it_had_always_been_on_the_new_one)
{
    const char *team = "\"team\": 1";
    assert_int_equal(search_together(team, "\"team\": 2", &(Command){COMMAND_TEAM, .team = {id_of_world_npc(1), 1}}),
                     search_together(team, team, NULL));
    const char *guards = "\"faction\": \"guards\"";
    Command joining = {COMMAND_FACTION, .faction = {id_of_world_npc(1), 0}};
    assert_int_equal(search_together(guards, "\"faction\": \"civilians\"", &joining),
                     search_together(guards, guards, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_explaining_change_nothing_and_the_seed_does),
        cmocka_unit_test(explaining_some_npcs_for_a_while_changes_nothing),
        cmocka_unit_test(under_strain_an_npc_tells_what_was_shed_and_that_changes_nothing),
        cmocka_unit_test(an_encounter_goes_alike_at_any_rate_heading_place_and_order_of_joining),
        cmocka_unit_test(guards_elsewhere_cost_no_pairs_and_slow_nobody),
        cmocka_unit_test(a_guard_before_more_enemies_than_it_can_track_stays_steady),
        cmocka_unit_test(one_who_changes_sides_searches_as_if_it_had_always_been_on_the_new_one),
        cmocka_unit_test(memory_stands_still_in_a_steady_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
