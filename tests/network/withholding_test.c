// A player is told only of what it could see or hear. The SDK keeps all that it decodes, so it serves as the cheat.
#include "wiretap.h"

#include "sim/strain.h"

#include <string.h>

#define LURKER 1

static TestRig *open_with_lurker(const MatchOptions *options, TestPeer **ada, TestPeer **host)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), options);
    *ada = rig_player(rig, at(-6, 0));
    *host = rig_host(rig);
    EarshotSpawn *spawn = SIZED(EarshotSpawn, .actor = LURKER, .kind = EARSHOT_KIND_NPC, .flags = EARSHOT_SPAWN_HOSTED,
                                .at = at(7, 1), .facing = {1, 0, 0}, .team = 4);
    assert_ok(earshot_spawn((*host)->sdk, spawn));
    assert_ok(earshot_set_footwork((*host)->sdk, LURKER, 0, 0));
    rig_run(rig, 0.2);
    peer_forget(*ada);
    return rig;
}

static uint32_t hints_about_others(const TestPeer *peer)
{
    uint32_t count = 0;
    EarshotHint hint = {.size = sizeof hint};
    for (uint32_t i = 0; earshot_hint_at(peer->sdk, i, &hint) == EARSHOT_OK; i++) {
        count += hint.emitter != EARSHOT_SELF;
    }
    return count;
}

static EarshotSoundEvent fire_from(TestRig *rig, TestPeer *host, TestPeer *ada, EarshotVec3 feet)
{
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = LURKER, .at = feet)));
    assert_ok(earshot_shot(host->sdk, SIZED(EarshotShot, .actor = LURKER)));
    rig_run(rig, 0.2);
    return peer_last(ada, EARSHOT_EVENT_SOUND)->as.sound;
}

TEST(an_npc_that_is_neither_seen_nor_heard_is_absent_from_everything)
{
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(NULL, &ada, &host);
    assert_ok(earshot_set_life(host->sdk, LURKER, EARSHOT_LIFE_UNCONSCIOUS, 0.2F));
    rig_run(rig, 0.5);
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = LURKER, .at = at(22, -12))));
    assert_ok(earshot_set_alert(host->sdk, LURKER, EARSHOT_SUSPICIOUS));
    rig_run(rig, 1);
    assert_true(peer_count(host, EARSHOT_EVENT_ALERT));
    assert_int_equal(ada->events.count, 0);
    assert_int_equal(peer_actor_count(ada), 0);
    assert_int_equal(hints_about_others(ada), 0);
    rig_close(rig);
}

TEST(one_that_is_only_heard_has_a_coarse_place_which_does_not_follow_it)
{
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(NULL, &ada, &host);
    EarshotSoundEvent first = fire_from(rig, host, ada, at(7, 1));
    EarshotActor heard = peer_actor(ada, first.sound.emitter);
    assert_int_equal(heard.knowledge, EARSHOT_ONLY_HEARD);
    assert_near(apart_m(heard.at, first.hint.acoustics.apparent_at), 0, 0.1);
    assert_true(heard.facing.x == 0 && heard.team == 0 && heard.host_id == 0);

    // Shots from a metre apart cannot be told from each other.
    EarshotSoundEvent second = fire_from(rig, host, ada, at(7.3F, 0.1F));
    assert_memory_equal(&first.hint.acoustics, &second.hint.acoustics, sizeof first.hint.acoustics);

    rig_walk(rig, host, (EarshotPose){.actor = LURKER, .at = at(7.3F, 0.1F)}, at(7, -9), 5);
    EarshotHint later = {.size = sizeof later};
    assert_ok(earshot_get_hint(ada->sdk, EARSHOT_SELF, heard.id, &later));
    assert_memory_equal(&later.acoustics, &second.hint.acoustics, sizeof later.acoustics);
    assert_near(apart_m(peer_actor(ada, heard.id).at, heard.at), 0, 0);

    rig_run(rig, 2);
    assert_int_equal(peer_actor_count(ada) + hints_about_others(ada), 0);
    rig_close(rig);
}

TEST(a_bark_behind_a_wall_is_told_to_those_who_hear_it)
{
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(NULL, &ada, &host);
    TestPeer *bo = rig_player(rig, at(-1, 1));
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = LURKER, .at = at(1, 1))));
    assert_ok(earshot_stimulus(host->sdk, SIZED(EarshotStimulus, .npc = LURKER, .at = at(9, 1),
                                                .level = EARSHOT_SUSPICIOUS, .importance = 50)));
    rig_run(rig, 1);
    assert_int_equal(peer_count(bo, EARSHOT_EVENT_BARK), 1);
    assert_int_equal(peer_actor(bo, peer_last(bo, EARSHOT_EVENT_BARK)->as.bark.npc).knowledge, EARSHOT_ONLY_HEARD);
    rig_close(rig);
}

TEST(a_thrown_bottle_does_not_say_who_threw_it)
{
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(NULL, &ada, &host);
    assert_ok(earshot_impact(host->sdk,
                             SIZED(EarshotImpact, .actor = LURKER, .at = {-10, 0.2F, 0}, .loudness = EARSHOT_LOUD)));
    rig_run(rig, 0.2);
    EarshotSoundEvent crash = peer_last(ada, EARSHOT_EVENT_SOUND)->as.sound;
    assert_true(crash.sound.flags & EARSHOT_SOUND_DETACHED);
    assert_int_equal(crash.sound.emitter, 0);
    assert_int_equal(crash.sound.seed >> 16, 0);
    assert_near(crash.hint.acoustics.apparent_at.x, -10, 1);
    assert_int_equal(peer_actor_count(ada) + hints_about_others(ada), 0);
    rig_close(rig);
}

static EarshotSoundEvent strike(TestRig *rig, TestPeer *host, TestPeer *ada, EarshotVec3 spot)
{
    assert_ok(
        earshot_impact(host->sdk, SIZED(EarshotImpact, .actor = LURKER, .at = spot, .loudness = EARSHOT_VERY_LOUD)));
    rig_run(rig, 0.2);
    EarshotSoundEvent crash = peer_last(ada, EARSHOT_EVENT_SOUND)->as.sound;
    assert_true(crash.sound.flags & EARSHOT_SOUND_DETACHED);
    return crash;
}

TEST(a_thrower_that_has_only_been_heard_is_not_named_either)
{
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(NULL, &ada, &host);
    assert_true(fire_from(rig, host, ada, at(7, 1)).sound.emitter);
    assert_int_equal(strike(rig, host, ada, (EarshotVec3){-10, 0.2F, 0}).sound.emitter, 0);
    rig_close(rig);
}

TEST(a_bullet_from_one_in_view_does_not_say_exactly_where_it_struck_in_smoke)
{
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(NULL, &ada, &host);
    assert_ok(earshot_impair(host->sdk, LURKER, EARSHOT_SIGHT, 100));
    assert_ok(earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = LURKER, .to = at(-6, 5))));
    rig_run(rig, 0.5);
    EarshotVec3 spot = {-17, 1.2F, 0.4F};
    assert_near(apart_m(strike(rig, host, ada, spot).hint.acoustics.apparent_at, spot), 0, 0.3);
    assert_ok(earshot_set_zone(host->sdk,
                               SIZED(EarshotZone, .id = 1, .volume = {spot, {3, 3, 3}, 0}, .obscurance_per_m = 3)));
    EarshotSoundEvent hidden = strike(rig, host, ada, spot);
    assert_true(hidden.sound.emitter && apart_m(hidden.hint.acoustics.apparent_at, spot) > 1);
    rig_close(rig);
}

TEST(one_that_runs_into_view_is_known_before_it_can_be_seen)
{
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(NULL, &ada, &host);
    assert_ok(earshot_move_door(host->sdk, SIZED(EarshotDoorMove, .door = 1, .open = 1, .flags = EARSHOT_DOOR_SILENT)));
    TestPeer *bo = rig_player(rig, at(-6, 10));
    // From there the doorway shows z = 8.5 and beyond, at x = 3.
    float z = 2;
    while (!peer_actor_count(bo) || peer_actor_count(bo) == 1) { // it sees ada too
        z += 5.0F / 30;
        assert_true(z < 8.5F);
        assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = LURKER, .at = at(3, z))));
        rig_tick(rig);
    }
    assert_true(z > 6);
    rig_close(rig);
}

TEST(running_at_a_wall_shows_nothing_behind_it)
{
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(NULL, &ada, &host);
    assert_ok(earshot_impair(host->sdk, LURKER, EARSHOT_HEARING, 100));
    for (int tick = 1; tick <= 30; tick++) {
        assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = at(min_f(-6 + 0.3F * (float)tick, -0.2F), 0),
                                                   .posture.eye = {1, 1.6F, 0})));
        rig_tick(rig);
        assert_int_equal(peer_actor_count(ada), 0);
    }
    rig_close(rig);
}

TEST(without_withholding_everybody_in_range_is_known_exactly)
{
    MatchOptions options = match_default_options();
    options.withholds = false;
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(&options, &ada, &host);
    EarshotActor lurker = {.size = sizeof lurker};
    assert_ok(earshot_actor_at(ada->sdk, 0, &lurker));
    assert_near(apart_m(lurker.at, at(7, 1)), 0, 0.01);
    rig_close(rig);
}

TEST(a_head_pushed_through_the_ceiling_sees_nothing_above_it)
{
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(NULL, &ada, &host);
    assert_ok(earshot_set_box(host->sdk,
                              SIZED(EarshotBox, .id = 1, .material = 1, .volume = {{-6, 2.5F, 0}, {5, 0.1F, 5}, 0})));
    assert_ok(earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = LURKER, .to = {-6, 2.6F, 3})));
    assert_ok(earshot_impair(host->sdk, LURKER, EARSHOT_HEARING, 100));
    assert_ok(earshot_impair(host->sdk, LURKER, EARSHOT_SIGHT, 100));
    rig_walk(rig, ada, (EarshotPose){.at = at(-6, 0)}, (EarshotVec3){-6, 1.4F, 0}, 2);
    rig_run(rig, 0.5);
    assert_int_equal(rig_counts(rig)->corrections, 0);
    assert_int_equal(peer_actor_count(ada), 0);
    rig_close(rig);
}

TEST(one_that_is_teleported_out_of_view_is_not_followed_there)
{
    TestPeer *ada, *host;
    TestRig *rig = open_with_lurker(NULL, &ada, &host);
    assert_ok(earshot_impair(host->sdk, LURKER, EARSHOT_SIGHT, 100));
    for (uint32_t by_pose = 0; by_pose < 2; by_pose++) {
        assert_ok(earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = LURKER, .to = at(-20, 0))));
        rig_run(rig, 0.5);
        assert_ok(earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = LURKER, .to = at(-20, 5))));
        for (int tick = 0; tick < 5; tick++) {
            rig_tick(rig);
            assert_int_equal(peer_actor_count(ada), 1);
        }
        assert_ok(
            by_pose ? earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = LURKER, .at = at(20, 0), .teleports = 9))
                    : earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = LURKER, .to = at(20, 0))));
        for (int tick = 0; tick < 30; tick++) {
            rig_tick(rig);
            EarshotActor told = {.size = sizeof told};
            assert_true(earshot_actor_at(ada->sdk, 0, &told) != EARSHOT_OK || told.at.x < 0);
        }
        assert_int_equal(peer_actor_count(ada), 0);
    }
    rig_close(rig);
}

TEST(a_dash_carries_the_eye_no_farther_ahead_than_a_sprint)
{
    TestRig *rig = rig_open(TWO_ROOMS(GUARD_AT(20, 10)), NULL);
    TestPeer *host = rig_host(rig);
    assert_ok(earshot_move_door(host->sdk, SIZED(EarshotDoorMove, .door = 1, .open = 1, .flags = EARSHOT_DOOR_SILENT)));
    assert_ok(earshot_impair(host->sdk, peer_npc(host, "guard"), EARSHOT_HEARING, 100));
    // Looks come at intervals, so every phase is tried. The doorway is still 4 m off when the dash ends.
    for (int phase = 0; phase < 12; phase++) {
        TestPeer *ada = rig_player(rig, at(-1, -4));
        rig_run(rig, 1 + phase / 30.0);
        assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = at(-1, 5))));
        rig_run(rig, 0.5);
        assert_int_equal(peer_npc(ada, "guard"), 0);
        assert_ok(earshot_disconnect(ada->sdk));
    }
    assert_int_equal(rig_counts(rig)->corrections, 0);
    rig_close(rig);
}

typedef void Doings(TestRig *rig, TestPeer *host, TestPeer *ada, int variant);

// All the bytes that a player is sent after its welcome, while the host does things behind the wall.
static void listen_to(Doings *doings, int variant, Wiretap *tap)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = wiretap_peer(tap, rig, NULL);
    assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = at(-6, 0))));
    TestPeer *host = rig_host(rig);
    tap->heard.count = 0;
    doings(rig, host, ada, variant);
    rig_run(rig, 4);
    rig_close(rig);
}

static bool can_tell_apart(Doings *doings, int one, int other)
{
    static Wiretap taps[2];
    listen_to(doings, one, &taps[0]);
    listen_to(doings, other, &taps[1]);
    assert_true(taps[0].heard.count > 1000);
    bool differ = taps[0].heard.count != taps[1].heard.count ||
                  memcmp(taps[0].heard.items, taps[1].heard.items, taps[0].heard.count) != 0;
    ARRAY_FREE(&taps[0].heard);
    ARRAY_FREE(&taps[1].heard);
    return differ;
}

static void spawn_silent(TestPeer *host, EarshotId id, EarshotVec3 feet)
{
    assert_ok(earshot_spawn(host->sdk, SIZED(EarshotSpawn, .actor = id, .kind = EARSHOT_KIND_NPC,
                                             .flags = EARSHOT_SPAWN_HOSTED, .at = feet, .facing = {1, 0, 0})));
    assert_ok(earshot_set_footwork(host->sdk, id, 0, 0));
    assert_ok(earshot_impair(host->sdk, id, EARSHOT_HEARING, 100));
}

// So many come, creep about, fall and go, while the player tries ids to see which exist. The fourth is in view.
static void lurk(TestRig *rig, TestPeer *host, TestPeer *ada, int count)
{
    for (int tick = 0; tick < 60; tick++) {
        for (EarshotId id = 1; id <= (EarshotId)count; id++) {
            EarshotVec3 feet = at(id < 4 ? 2 * (float)id : -9, 0.05F * (float)tick);
            if (tick == 0) {
                spawn_silent(host, id, feet);
            } else if (tick < 50) {
                assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = id, .at = feet)));
            } else if (tick < 52) {
                assert_ok(tick == 50 ? earshot_set_life(host->sdk, id, EARSHOT_LIFE_DEAD, 0)
                                     : earshot_remove(host->sdk, id));
            }
        }
        if (tick % 10 == 5) {
            EarshotId guess = EARSHOT_FIRST_SERVER_ID + 2 + (EarshotId)tick / 10;
            assert_ok(earshot_cue(ada->sdk, SIZED(EarshotCue, .to = guess)));
        }
        rig_tick(rig);
    }
}

TEST(not_one_byte_depends_on_those_who_are_neither_seen_nor_heard)
{
    assert_false(can_tell_apart(lurk, 0, 3));
    assert_true(can_tell_apart(lurk, 3, 4));
}

// The first two places seem the same through the wall. After the shot, each goes its own way.
static void fire_and_slip_away(TestRig *rig, TestPeer *host, TestPeer *ada, int place)
{
    (void)ada;
    static const EarshotVec3 FROM[] = {{7, 0, 1}, {6.6F, 0, 0.4F}, {7, 0, -9}};
    spawn_silent(host, LURKER, FROM[place]);
    rig_run(rig, 0.2);
    assert_ok(earshot_shot(host->sdk, SIZED(EarshotShot, .actor = LURKER)));
    rig_run(rig, 0.2);
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = LURKER, .at = at(place ? 1 : 20, 0))));
}

TEST(not_one_byte_says_more_of_a_sound_than_where_it_seemed_to_be)
{
    assert_false(can_tell_apart(fire_and_slip_away, 0, 1));
    assert_true(can_tell_apart(fire_and_slip_away, 1, 2));
}

// Enough in plain view that they have to take turns, on a server that sheds all it can. They shuffle, and one fires.
static void among_a_crowd(TestRig *rig, TestPeer *host)
{
    assert_true(sim_apply(rig->fixture.sim, &(Command){COMMAND_STRAIN, .strain = {STRAIN_MOST}}, &(Error){0}));
    for (int tick = 0; tick < 30; tick++) {
        for (EarshotId i = 0; i < 60; i++) {
            EarshotVec3 feet = at(-22 + 0.25F * (float)i, 0.4F * (float)(i % 30) - 12 + 0.02F * (float)tick);
            if (tick == 0) {
                spawn_silent(host, 100 + i, feet);
                assert_ok(earshot_impair(host->sdk, 100 + i, EARSHOT_SIGHT, 100));
            }
            assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = 100 + i, .at = feet)));
        }
        rig_tick(rig);
    }
    // The mix tries a few of those nearby in each survey, hidden or not, until it has as many as it wants.
    rig_run(rig, 2);
    assert_ok(earshot_shot(host->sdk, SIZED(EarshotShot, .actor = 100)));
}

static void lurk_behind_a_crowd(TestRig *rig, TestPeer *host, TestPeer *ada, int count)
{
    among_a_crowd(rig, host);
    assert_int_equal(peer_actor_count(ada), 60);
    for (EarshotId id = 1; id <= (EarshotId)count; id++) {
        spawn_silent(host, id, at(id < 4 ? 2 * (float)id : -3, 0));
    }
}

static void fire_behind_a_crowd(TestRig *rig, TestPeer *host, TestPeer *ada, int place)
{
    among_a_crowd(rig, host);
    fire_and_slip_away(rig, host, ada, place);
}

TEST(a_crowd_and_the_greatest_strain_give_nothing_more_away)
{
    assert_false(can_tell_apart(lurk_behind_a_crowd, 0, 3));
    assert_true(can_tell_apart(lurk_behind_a_crowd, 3, 4));
    assert_false(can_tell_apart(fire_behind_a_crowd, 0, 1));
    assert_true(can_tell_apart(fire_behind_a_crowd, 1, 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_npc_that_is_neither_seen_nor_heard_is_absent_from_everything),
        cmocka_unit_test(one_that_is_only_heard_has_a_coarse_place_which_does_not_follow_it),
        cmocka_unit_test(a_bark_behind_a_wall_is_told_to_those_who_hear_it),
        cmocka_unit_test(a_thrown_bottle_does_not_say_who_threw_it),
        cmocka_unit_test(a_thrower_that_has_only_been_heard_is_not_named_either),
        cmocka_unit_test(a_bullet_from_one_in_view_does_not_say_exactly_where_it_struck_in_smoke),
        cmocka_unit_test(one_that_runs_into_view_is_known_before_it_can_be_seen),
        cmocka_unit_test(running_at_a_wall_shows_nothing_behind_it),
        cmocka_unit_test(without_withholding_everybody_in_range_is_known_exactly),
        cmocka_unit_test(a_head_pushed_through_the_ceiling_sees_nothing_above_it),
        cmocka_unit_test(one_that_is_teleported_out_of_view_is_not_followed_there),
        cmocka_unit_test(a_dash_carries_the_eye_no_farther_ahead_than_a_sprint),
        cmocka_unit_test(not_one_byte_depends_on_those_who_are_neither_seen_nor_heard),
        cmocka_unit_test(not_one_byte_says_more_of_a_sound_than_where_it_seemed_to_be),
        cmocka_unit_test(a_crowd_and_the_greatest_strain_give_nothing_more_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
