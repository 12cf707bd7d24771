// What a crowd does all at once is spread over several ticks, and none of it is lost.
#include "sim/mix/events.h"
#include "support/fixture.h"
#include "support/testing.h"

enum {
    PLAYERS = 100,
    GUARDS = 60
};

static const char EMPTY[] = JSON({});

static Vec3 place_in_rows(int number)
{
    int row = number / 10;
    return vec3((float)(number % 10) - 4.5F, 0, (float)row);
}

static uint32_t count_plays(const SimFixture *fixture, int32_t kind)
{
    uint32_t count = 0;
    EventList events = sim_events(fixture->sim);
    for (uint32_t i = 0; i < events.count; i++) {
        count += events.items[i].kind == EVENT_PLAY && events.items[i].play.kind == kind;
    }
    return count;
}

static void make_sound(SimFixture *fixture, ActorId who, int32_t kind)
{
    fixture_apply(fixture, (Command){COMMAND_SOUND, .sound = {who, .kind = kind}});
}

// Everybody slams a door, and then one breaks something. Gives the most slams that were played in one tick.
static uint32_t play_a_burst(uint32_t tick_hz)
{
    SimFixture fixture = fixture_open(EMPTY, &(SimConfig){.tick_hz = tick_hz, .max_actors = PLAYERS});
    ActorId last = NO_ACTOR;
    for (int i = 0; i < PLAYERS; i++) {
        last = fixture_player(&fixture, "", place_in_rows(i));
        make_sound(&fixture, last, SOUND_DOOR);
    }
    make_sound(&fixture, last, SOUND_BREAKAGE);

    uint32_t slams = 0;
    uint32_t most = 0;
    for (uint32_t tick = 0; tick < tick_hz / 10; tick++) {
        sim_step(fixture.sim);
        assert_int_equal(count_plays(&fixture, SOUND_BREAKAGE), tick == 0 ? PLAYERS : 0);
        slams += count_plays(&fixture, SOUND_DOOR);
        most = max_u32(most, count_plays(&fixture, SOUND_DOOR));
    }
    assert_int_equal(slams, PLAYERS * PLAYERS);
    fixture_close(&fixture);
    return most;
}

TEST(a_burst_of_sounds_arrives_within_100_ms_and_the_greatest_at_once)
{
    assert_int_equal(play_a_burst(10), PLAYERS * PLAYERS);
    assert_in_range(play_a_burst(30), 1, PLAYERS * PLAYERS / 2);
    assert_in_range(play_a_burst(128), 1, PLAYERS * PLAYERS / 4);
}

static uint32_t count_shouts(const SimFixture *fixture)
{
    uint32_t count = 0;
    EventList events = sim_events(fixture->sim);
    for (uint32_t i = 0; i < events.count; i++) {
        count += events.items[i].kind == EVENT_SOUND && events.items[i].sound.kind == SOUND_SHOUT;
    }
    return count;
}

TEST(guards_who_watch_one_intruder_keep_shouting_but_never_in_chorus)
{
    SimFixture fixture = fixture_open(EMPTY, NULL);
    for (int i = 0; i < GUARDS; i++) {
        SpawnCommand spawn = {
            "", EARSHOT_KIND_NPC, NO_NAME, NO_NAME, .at = place_in_rows(i), .facing = vec3(0, 0, 1), .hosted = true};
        fixture_apply(&fixture, (Command){COMMAND_SPAWN, .spawn = spawn});
    }
    fixture_player(&fixture, "ada", vec3(0, 0, 10));
    uint32_t shouts = 0;
    for (int tick = 0; tick < 20 * 30; tick++) {
        sim_step(fixture.sim);
        assert_in_range(count_shouts(&fixture), 0, 2);
        shouts += count_shouts(&fixture);
    }
    assert_in_range(shouts, 3, 12);
    fixture_close(&fixture);
}

TEST(radios_that_start_together_take_turns_and_each_arrives_four_times_a_second)
{
    SimFixture fixture = fixture_open(EMPTY, NULL);
    fixture_player(&fixture, "ada", vec3(0, 0, 10));
    for (int i = 0; i < GUARDS; i++) {
        fixture_apply(&fixture, (Command){COMMAND_SPAWN_PROP, .spawn_prop = {"", NO_NAME, place_in_rows(i)}});
        fixture_apply(&fixture, (Command){COMMAND_START_SOUND,
                                          .start_sound = {sim_newest_actor(fixture.sim), .kind = SOUND_RADIO}});
    }
    sim_step(fixture.sim);
    assert_int_equal(count_plays(&fixture, SOUND_RADIO), GUARDS);
    sim_step(fixture.sim);
    uint32_t plays = 0;
    for (int tick = 0; tick < 60; tick++) {
        sim_step(fixture.sim);
        assert_in_range(count_plays(&fixture, SOUND_RADIO), 1, GUARDS / 5);
        plays += count_plays(&fixture, SOUND_RADIO);
    }
    assert_int_equal(plays, 8 * GUARDS);
    fixture_close(&fixture);
}

// Of steps at one player in the middle of walkers who go round it in both directions, by bucket.
static void count_steps_in_crowd(const char *world, bool no_shortcuts, uint32_t walkers,
                                 uint32_t counts[RANKED_BUCKETS])
{
    SimFixture fixture =
        fixture_open(world, &(SimConfig){.tick_hz = 30, .max_actors = PLAYERS, .no_shortcuts = no_shortcuts});
    ActorId ada = fixture_player(&fixture, "ada", vec3(0, 0, 0));
    ActorId ids[GUARDS];
    for (int tick = 0; tick < 8 * 30; tick++) {
        for (uint32_t i = 0; i < walkers; i++) {
            float radius_m = 3 + 0.4F * (float)i;
            float angle = (float)i + (i % 2 ? 0.05F : -0.05F) * (float)tick / radius_m;
            Vec3 at = vec3(radius_m * cosf(angle), 0, radius_m * sinf(angle));
            ids[i] = tick == 0 ? fixture_player(&fixture, "", at) : ids[i];
            fixture_apply(&fixture, (Command){COMMAND_POSE, .pose = {ids[i], at, .facing = vec3(0, 0, 1)}});
        }
        sim_step(fixture.sim);
        EventList events = sim_events(fixture.sim);
        for (const Event *event = events.items; event < END_OF(events); event++) {
            if (event->kind == EVENT_PLAY && event->play.listener == ada) {
                counts[event->play.hint.bucket]++;
            }
        }
    }
    fixture_close(&fixture);
}

// The share of the culled steps that are played. All the ranked ones must be.
static double share_of_murmur(const char *world, uint32_t walkers)
{
    uint32_t all[RANKED_BUCKETS] = {0}, thinned[RANKED_BUCKETS] = {0};
    count_steps_in_crowd(world, true, walkers, all);
    count_steps_in_crowd(world, false, walkers, thinned);
    assert_true(all[EARSHOT_BUCKET_LOW] > 50);
    assert_memory_equal(thinned, all, EARSHOT_BUCKET_CULL * sizeof *all);
    return (double)thinned[EARSHOT_BUCKET_CULL] / all[EARSHOT_BUCKET_CULL];
}

TEST(only_a_crowds_culled_steps_are_thinned_and_only_where_the_mix_buries_them)
{
    assert_between(share_of_murmur(EMPTY, 36), 0.3, 0.7);
    assert_near(share_of_murmur(EMPTY, 13), 1, 0);
    assert_near(share_of_murmur(JSON({"mix": {"preset": "stealth"}}), 36), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burst_of_sounds_arrives_within_100_ms_and_the_greatest_at_once),
        cmocka_unit_test(guards_who_watch_one_intruder_keep_shouting_but_never_in_chorus),
        cmocka_unit_test(radios_that_start_together_take_turns_and_each_arrives_four_times_a_second),
        cmocka_unit_test(only_a_crowds_culled_steps_are_thinned_and_only_where_the_mix_buries_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
