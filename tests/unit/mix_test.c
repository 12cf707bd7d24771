// Hints, as the simulation keeps them. tests/scenes/mix has what can be told from events alone.
#include "support/test_world.h"
#include "support/testing.h"

#include "base/random.h"
#include "os/worker_pool.h"
#include "sim/mix/mix.h"

#include <stdio.h>

enum {
    RED = 1,
    BLUE,
    TICK_HZ = 30,
};

// A field, and on it a sealed wooden hut from x = 20 to 30 and a high wall along x = -10. Nothing reflects.
#define FIELD                                                                                            \
    "\"materials\": {\"concrete\": {\"absorption\": [1, 1, 1]}, \"wood\": {\"absorption\": [1, 1, 1]}}," \
    "\"boxes\": [{\"min\": [-60, -1, -60], \"max\": [60, 0, 60]},"                                       \
    "{\"min\": [-10.3, 0, -20], \"max\": [-10, 3, 20]},"                                                 \
    "{\"min\": [20, 0, -5], \"max\": [20.05, 3, 5], \"material\": \"wood\"},"                            \
    "{\"min\": [30, 0, -5], \"max\": [30.05, 3, 5], \"material\": \"wood\"},"                            \
    "{\"min\": [20, 0, -5], \"max\": [30, 3, -4.95], \"material\": \"wood\"},"                           \
    "{\"min\": [20, 0, 4.95], \"max\": [30, 3, 5], \"material\": \"wood\"},"                             \
    "{\"min\": [20, 3, -5], \"max\": [30.05, 3.05, 5], \"material\": \"wood\"}]"

typedef struct MixFixture {
    LoadedWorld *world;
    Sim *sim;
    ActorId ada; // red, at the origin, facing +x
} MixFixture;

static void apply(MixFixture *mix_fixture, Command command)
{
    Error error;
    if (!sim_apply(mix_fixture->sim, &command, &error)) {
        fail_msg("%s", error.message);
    }
}

static ActorId spawn(MixFixture *mix_fixture, ActorKind kind, int32_t team, Vec3 at, Vec3 facing)
{
    char name[32];
    snprintf(name, sizeof name, "%.2f %.2f", at.x, at.z);
    apply(mix_fixture, (Command){COMMAND_SPAWN,
                                 .spawn = {name, kind, NO_NAME, NO_NAME, team, at, facing, kind == EARSHOT_KIND_NPC}});
    return sim_newest_actor(mix_fixture->sim);
}

static MixFixture mix_fixture_with(const char *settings, Workers *workers)
{
    char json[2048];
    snprintf(json, sizeof json, "{%s%s}", settings, FIELD);
    MixFixture mix_fixture = {.world = test_world(json, WORLD_ALL)};
    Error error;
    mix_fixture.sim = sim_create(mix_fixture.world->def, &mix_fixture.world->level,
                                 &(SimConfig){TICK_HZ, .workers = workers}, &error);
    assert_non_null(mix_fixture.sim);
    mix_fixture.ada = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, RED, vec3(0, 0, 0), vec3(1, 0, 0));
    return mix_fixture;
}

static void mix_fixture_free(MixFixture *mix_fixture)
{
    sim_destroy(mix_fixture->sim);
    world_free(mix_fixture->world);
}

static void pass(MixFixture *mix_fixture, float seconds)
{
    for (int tick = 0; tick < (int)(seconds * TICK_HZ); tick++) {
        sim_step(mix_fixture->sim);
    }
}

static void make_sound(MixFixture *mix_fixture, ActorId who, int32_t kind)
{
    apply(mix_fixture, (Command){COMMAND_SOUND, .sound = {.who = who, .kind = kind, .game_id = 77}});
}

// Steps once.
static PlayEvent played_for_ada(MixFixture *mix_fixture)
{
    sim_step(mix_fixture->sim);
    EventList events = sim_events(mix_fixture->sim);
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].kind == EVENT_PLAY && events.items[i].play.listener == mix_fixture->ada) {
            return events.items[i].play;
        }
    }
    fail_msg("ada was told of no sound");
    return (PlayEvent){0};
}

static float points_for(const MixFixture *mix_fixture, ActorId emitter, Factor factor)
{
    float points[FACTOR_COUNT];
    return mix_explain(mix_fixture->sim, mix_fixture->ada, emitter, points) ? points[factor] : 0;
}

TEST(each_factor_answers_to_its_own_cause)
{
    MixFixture mix_fixture = mix_fixture_with("", NULL);
    ActorId staring = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(-2, 0, 0), vec3(1, 0, 0));
    ActorId glancing = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(0, 0, 21.5F), vec3(1, 0, -1));
    ActorId watched = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(10, 0, 0), vec3(1, 0, 0));
    ActorId ally = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, RED, vec3(0, 0, -2), vec3(0, 0, 1));
    make_sound(&mix_fixture, watched, SOUND_GUNSHOT);
    make_sound(&mix_fixture, ally, SOUND_SHOUT);
    sim_step(mix_fixture.sim);

    const ActorId emitters[] = {staring, glancing, watched, ally};
    const float expected[][FACTOR_COUNT] = {
        {[FACTOR_ENEMY] = 12, [FACTOR_NEAR] = 40, [FACTOR_SEES_ME] = 10, [FACTOR_LOOKS_AT_ME] = 15},
        {[FACTOR_ENEMY] = 12, [FACTOR_NEAR] = 10, [FACTOR_SEES_ME] = 10},
        {[FACTOR_ENEMY] = 12,
         [FACTOR_NEAR] = 26.3F,
         [FACTOR_I_LOOK_AT_IT] = 6,
         [FACTOR_FIRING] = 12,
         [FACTOR_HEARD] = 10},
        {[FACTOR_NEAR] = 20, [FACTOR_HEARD] = 5},
    };
    for (size_t i = 0; i < COUNT_OF(emitters); i++) {
        float sum = 0;
        for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
            assert_near(points_for(&mix_fixture, emitters[i], factor), expected[i][factor], 0.2);
            sum += expected[i][factor];
        }
        assert_near(mix_find_hint(mix_fixture.sim, mix_fixture.ada, emitters[i])->importance, sum, 0.3);
    }
    mix_fixture_free(&mix_fixture);
}

TEST(a_factor_holds_and_fades_by_its_settings)
{
    MixFixture mix_fixture = mix_fixture_with(
        "\"mix\": {\"factors\": {\"damaged_me\": {\"weight\": 90, \"hold_s\": 1, \"fade_s\": 3}}},", NULL);
    ActorId sniper = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(-55, 0, 0), vec3(1, 0, 0));
    apply(&mix_fixture, (Command){COMMAND_DAMAGE, .damage = {sniper, mix_fixture.ada}});
    pass(&mix_fixture, 1);
    assert_near(points_for(&mix_fixture, sniper, FACTOR_DAMAGED_ME), 90, 0.1);
    pass(&mix_fixture, 1);
    assert_near(points_for(&mix_fixture, sniper, FACTOR_DAMAGED_ME), 60, 0.1);
    pass(&mix_fixture, 2);
    assert_near(points_for(&mix_fixture, sniper, FACTOR_DAMAGED_ME), 0, 0.1);
    pass(&mix_fixture, 3);
    assert_null(mix_find_hint(mix_fixture.sim, mix_fixture.ada, sniper));
    mix_fixture_free(&mix_fixture);
}

TEST(a_shot_is_at_me_only_if_it_passes_close_and_unblocked)
{
    MixFixture mix_fixture = mix_fixture_with("", NULL);
    ActorId grazing = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(0, 0, 20), vec3(1, 0, 0));
    ActorId wide = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(0, 0, -20), vec3(0, 0, 1));
    ActorId walled = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(-15, 0, 0), vec3(1, 0, 0));
    apply(&mix_fixture, (Command){COMMAND_SHOT, .shot = {grazing, NO_NAME, .direction = vec3(1, 0, -20)}});
    apply(&mix_fixture, (Command){COMMAND_SHOT, .shot = {wide, NO_NAME, .direction = vec3(3, 0, 20)}});
    make_sound(&mix_fixture, walled, SOUND_GUNSHOT);
    sim_step(mix_fixture.sim);
    assert_true(points_for(&mix_fixture, grazing, FACTOR_SHOT_AT_ME) > 0);
    assert_true(points_for(&mix_fixture, wide, FACTOR_SHOT_AT_ME) == 0 &&
                points_for(&mix_fixture, wide, FACTOR_FIRING) > 0);
    assert_true(points_for(&mix_fixture, walled, FACTOR_SHOT_AT_ME) == 0 &&
                points_for(&mix_fixture, walled, FACTOR_FIRING) > 0);
    mix_fixture_free(&mix_fixture);
}

TEST(a_guard_who_gives_chase_is_hunting_me)
{
    MixFixture mix_fixture = mix_fixture_with("", NULL);
    ActorId guard = spawn(&mix_fixture, EARSHOT_KIND_NPC, NO_TEAM, vec3(6, 0, 0), vec3(-1, 0, 0));
    while (sim_mind(mix_fixture.sim, guard)->level < EARSHOT_SEARCHING && sim_time_s(mix_fixture.sim) < 5) {
        assert_near(points_for(&mix_fixture, guard, FACTOR_HUNTING_ME), 0, 0);
        sim_step(mix_fixture.sim);
    }
    assert_true(points_for(&mix_fixture, guard, FACTOR_HUNTING_ME) > 0);
    pass(&mix_fixture, 6);
    assert_near(points_for(&mix_fixture, guard, FACTOR_HUNTING_ME), 30, 0);
    mix_fixture_free(&mix_fixture);
}

static HintAcoustics acoustics_of_shot_from(MixFixture *mix_fixture, Vec3 at)
{
    make_sound(mix_fixture, spawn(mix_fixture, EARSHOT_KIND_PLAYER, BLUE, at, vec3(0, 0, 1)), SOUND_GUNSHOT);
    PlayEvent play = played_for_ada(mix_fixture);
    assert_int_equal(play.game_id, 77);
    const Hint *kept = mix_find_hint(mix_fixture->sim, mix_fixture->ada, play.hint.emitter);
    assert_memory_equal(kept, &play.hint, sizeof *kept);
    return play.hint.acoustics;
}

TEST(a_hint_tells_open_air_from_a_barrier_from_a_sealed_room)
{
    MixFixture mix_fixture = mix_fixture_with("", NULL);
    HintAcoustics open = acoustics_of_shot_from(&mix_fixture, vec3(10, 0, 0));
    HintAcoustics over = acoustics_of_shot_from(&mix_fixture, vec3(-12, 0, 0));
    HintAcoustics through = acoustics_of_shot_from(&mix_fixture, vec3(25, 0, 0));

    assert_near(open.loss_db, 20, 0.3);
    assert_near(open.loss_without_distance_db + open.obstruction + open.occlusion, 0, 0.1);
    assert_between(open.low_pass_hz, 10000, 20000);

    assert_true(over.obstruction > 0.4 && over.occlusion == 0);
    assert_between(over.low_pass_hz, 1000, 5000);
    assert_between(over.apparent_at.y, 2.8, 4); // over the top of the wall

    assert_true(through.occlusion > 0.3 && through.obstruction < 0.1);
    assert_near(through.loss_db - through.loss_without_distance_db, 28, 0.5);
    assert_between(through.low_pass_hz, 1000, 5000);
    mix_fixture_free(&mix_fixture);
}

TEST(a_hint_follows_the_listener_but_not_a_silent_move_out_of_sight)
{
    MixFixture mix_fixture = mix_fixture_with("", NULL);
    ActorId lurker = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(22, 0, 0), vec3(0, 0, 1));
    make_sound(&mix_fixture, lurker, SOUND_GUNSHOT);
    HintAcoustics first = played_for_ada(&mix_fixture).hint.acoustics;
    apply(&mix_fixture, (Command){COMMAND_TELEPORT, .teleport = {lurker, .to = vec3(28, 0, 4)}});
    apply(&mix_fixture, (Command){COMMAND_TELEPORT, .teleport = {mix_fixture.ada, .to = vec3(11, 0, 0)}});
    pass(&mix_fixture, 2);
    const HintAcoustics *later = &mix_find_hint(mix_fixture.sim, mix_fixture.ada, lurker)->acoustics;
    assert_near(vec3_distance(later->apparent_at, first.apparent_at), 0, 0.1);
    assert_between(first.loss_db - later->loss_db, 3.5, 9); // 6 dB, give or take how each probe sees the hut
    mix_fixture_free(&mix_fixture);
}

TEST(an_unseen_unheard_enemy_has_no_hint)
{
    MixFixture mix_fixture = mix_fixture_with("", NULL);
    ActorId hidden = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(22, 0, 0), vec3(-1, 0, 0));
    ActorId cloaked = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(3, 0, 0), vec3(-1, 0, 0));
    apply(&mix_fixture, (Command){COMMAND_DETECTABLE, .detectable = {cloaked, EARSHOT_SIGHT, false}});
    pass(&mix_fixture, 2);
    assert_null(mix_find_hint(mix_fixture.sim, mix_fixture.ada, hidden));
    assert_null(mix_find_hint(mix_fixture.sim, mix_fixture.ada, cloaked));
    assert_int_equal(mix_hint_count(mix_fixture.sim, mix_fixture.ada), 1);
    mix_fixture_free(&mix_fixture);
}

TEST(steps_are_counted_apart_from_shots_and_signed_by_character)
{
    MixFixture mix_fixture = mix_fixture_with("", NULL);
    ActorId twins[] = {spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(3, 0, 0), vec3(0, 0, 1)),
                       spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(4, 0, 0), vec3(0, 0, 1))};
    uint32_t seeds[2][2];
    for (int round = 0; round < 2; round++) {
        for (int twin = 0; twin < 2; twin++) {
            apply(&mix_fixture, (Command){COMMAND_FOOTSTEP, .footstep = {twins[twin], .surface = NO_NAME}});
            seeds[round][twin] = played_for_ada(&mix_fixture).seed;
            make_sound(&mix_fixture, twins[twin], SOUND_GUNSHOT);
            apply(&mix_fixture, (Command){COMMAND_CHARACTER, .character = {twins[twin], 0}});
            pass(&mix_fixture, 1);
        }
    }
    assert_int_not_equal(seeds[0][0] >> 16, seeds[0][1] >> 16);
    assert_int_equal(seeds[1][0] >> 16, seeds[1][1] >> 16);
    assert_int_equal(seeds[1][0] & 0xFFFF, (seeds[0][0] & 0xFFFF) + 1);
    mix_fixture_free(&mix_fixture);
}

static uint64_t digest_of_a_crowd(Workers *workers)
{
    MixFixture mix_fixture = mix_fixture_with("", workers);
    ActorId crowd[100];
    for (uint32_t i = 0; i < COUNT_OF(crowd); i++) {
        crowd[i] = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, RED + i % 2, vec3(i % 10, 0, 3 + 0.1F * i), vec3(0, 0, 1));
        make_sound(&mix_fixture, crowd[i], SOUND_SHOUT);
    }
    pass(&mix_fixture, 0.5F);
    assert_int_equal(mix_hint_count(mix_fixture.sim, mix_fixture.ada), MIX_MAX_HINTS + 1);

    ActorId sniper = spawn(&mix_fixture, EARSHOT_KIND_PLAYER, BLUE, vec3(0, 0, -50), vec3(0, 0, 1));
    make_sound(&mix_fixture, sniper, SOUND_GUNSHOT);
    assert_int_equal(played_for_ada(&mix_fixture).hint.bucket, EARSHOT_BUCKET_HIGH);
    assert_int_equal(mix_hint(mix_fixture.sim, mix_fixture.ada, 0)->emitter, sniper);

    apply(&mix_fixture, (Command){COMMAND_REMOVE, .remove = {sniper}});
    sim_step(mix_fixture.sim);
    assert_null(mix_find_hint(mix_fixture.sim, mix_fixture.ada, sniper));
    assert_int_equal(mix_hint(mix_fixture.sim, mix_fixture.ada, 0)->bucket, EARSHOT_BUCKET_HIGH);
    uint64_t digest = sim_digest(mix_fixture.sim);
    mix_fixture_free(&mix_fixture);
    return digest;
}

TEST(a_threat_gets_into_a_full_table_on_any_number_of_threads)
{
    Workers *workers = workers_create(3);
    assert_int_equal(digest_of_a_crowd(NULL), digest_of_a_crowd(workers));
    workers_destroy(workers);
}

// Many are refused, as when they name an actor that has gone.
static Command random_command(Random *random, ActorId who, ActorId whom)
{
    Vec3 somewhere = vec3(random_between(random, -30, 30), 0, random_between(random, -30, 30));
    const Command commands[] = {
        {COMMAND_REMOVE, .remove = {who}},
        {COMMAND_TELEPORT, .teleport = {who, .to = somewhere}},
        {COMMAND_DAMAGE, .damage = {who, whom}},
        {COMMAND_SHOT, .shot = {who, NO_NAME, .target = whom}},
        {COMMAND_ABILITY, .ability = {who, NO_NAME, .ultimate = random_below(random, 20) == 0}},
        {COMMAND_IMPORTANCE, .importance = {who, random_below(random, 2) ? whom : NO_ACTOR, 60, 0.2F}},
        {COMMAND_CHARACTER, .character = {who, (int32_t)random_below(random, 4) - 1}},
        {COMMAND_CUE, .cue = {who, 0, whom}},
        {COMMAND_START_SOUND, .start_sound = {who, SOUND_ENGINE, .game_id = (int32_t)random_below(random, 3)}},
        {COMMAND_IMPACT, .impact = {who, somewhere, .loudness = EARSHOT_LOUD}},
    };
    return commands[random_below(random, COUNT_OF(commands))];
}

// Returns who holds ada's High, as told by the events alone.
static ActorId follow_high(const MixFixture *mix_fixture, ActorId holder)
{
    EventList events = sim_events(mix_fixture->sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        if (event->kind != EVENT_MIX || event->mix.listener != mix_fixture->ada) {
            continue;
        }
        if (event->mix.bucket == EARSHOT_BUCKET_HIGH) {
            assert_int_equal(holder, NO_ACTOR);
            holder = event->mix.emitter;
        } else if (event->mix.emitter == holder) {
            holder = NO_ACTOR;
        }
    }
    return holder;
}

TEST(events_and_hints_agree_through_a_storm_of_commands)
{
    MixFixture mix_fixture = mix_fixture_with("", NULL);
    Random random = random_stream(5, 0);
    ActorId cast[90] = {0};
    ActorId holder = NO_ACTOR;
    for (int tick = 0; tick < 200; tick++) {
        for (int order = 0; order < 8; order++) {
            ActorId *who = &cast[random_below(&random, COUNT_OF(cast))];
            if (!sim_actor(mix_fixture.sim, *who)) {
                *who = spawn(&mix_fixture, order % 4 ? EARSHOT_KIND_NPC : EARSHOT_KIND_PLAYER, RED + tick % 2,
                             vec3(order, 0, 0.1F * tick), vec3(1, 0, 0));
            }
            Command command = random_command(&random, *who, order % 2 ? mix_fixture.ada : cast[order]);
            sim_apply(mix_fixture.sim, &command, &(Error){0});
        }
        sim_step(mix_fixture.sim);
        holder = follow_high(&mix_fixture, holder);
        for (uint32_t place = 0; place < mix_hint_count(mix_fixture.sim, mix_fixture.ada); place++) {
            const Hint *hint = mix_hint(mix_fixture.sim, mix_fixture.ada, place);
            assert_non_null(sim_actor(mix_fixture.sim, hint->emitter));
            assert_int_equal(hint->bucket == EARSHOT_BUCKET_HIGH, hint->emitter == holder);
            assert_between(hint->importance, 0, MAX_IMPORTANCE);
            assert_between(hint->acoustics.low_pass_hz, 1000, OPEN_LOW_PASS_HZ);
            assert_true(vec3_in_world(hint->acoustics.apparent_at));
        }
    }
    assert_true(mix_hint_count(mix_fixture.sim, mix_fixture.ada) > MIX_MAX_HINTS - 8);
    mix_fixture_free(&mix_fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_factor_answers_to_its_own_cause),
        cmocka_unit_test(a_factor_holds_and_fades_by_its_settings),
        cmocka_unit_test(a_shot_is_at_me_only_if_it_passes_close_and_unblocked),
        cmocka_unit_test(a_guard_who_gives_chase_is_hunting_me),
        cmocka_unit_test(a_hint_tells_open_air_from_a_barrier_from_a_sealed_room),
        cmocka_unit_test(a_hint_follows_the_listener_but_not_a_silent_move_out_of_sight),
        cmocka_unit_test(an_unseen_unheard_enemy_has_no_hint),
        cmocka_unit_test(steps_are_counted_apart_from_shots_and_signed_by_character),
        cmocka_unit_test(a_threat_gets_into_a_full_table_on_any_number_of_threads),
        cmocka_unit_test(events_and_hints_agree_through_a_storm_of_commands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
