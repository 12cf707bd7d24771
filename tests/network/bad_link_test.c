// Loss, delay, jitter, duplication, stalls and cuts. EARSHOT_SEEDS=1000 runs more seeds than the usual few.
#include "rig.h"
#include "seeds.h"

#include "match/scatter.h"
#include "match/update_rate.h"
#include "sim/strain.h"

#include <stdio.h>

#define NPC 1
#define SHOTS 20

static const LinkFaults AWFUL = {.loss = 0.1F, .duplication = 0.05F, .delay_s = 0.15F, .jitter_s = 0.05F};

typedef struct LinkTrial {
    TestRig *rig;
    TestPeer *ada, *host;
    EarshotVec3 feet;
} LinkTrial;

static void join_through_faults(LinkTrial *trial)
{
    TestRig *rig = trial->rig;
    *local_match_faults(rig->local, NULL) = AWFUL;
    trial->ada = rig_peer(rig, NULL, NULL);
    trial->host = rig_peer(rig, SIZED(EarshotOptions, .role = EARSHOT_ROLE_HOST), NULL);
    while (!peer_count(trial->ada, EARSHOT_EVENT_CONNECTED) || !peer_count(trial->host, EARSHOT_EVENT_CONNECTED)) {
        assert_true(sim_time_s(rig->fixture.sim) < 10);
        rig_tick(rig);
    }
    assert_ok(earshot_spawn(trial->host->sdk, SIZED(EarshotSpawn, .actor = NPC, .kind = EARSHOT_KIND_NPC,
                                                    .flags = EARSHOT_SPAWN_HOSTED, .at = at(3, 10))));
    assert_ok(earshot_move_door(trial->host->sdk, SIZED(EarshotDoorMove, .door = 1, .open = 1)));
}

// Back and forth at a run, through the doorway and close round its post.
static EarshotVec3 place_on_lap(int tick)
{
    float angle = fabsf(fmodf((float)tick * 0.15F, 2 * PI_F) - PI_F);
    return at(1.2F * cosf(angle), 8.6F + 1.2F * sinf(angle));
}

static void play_through_faults(LinkTrial *trial)
{
    for (int tick = 0; tick < 6 * SHOTS; tick++) {
        assert_ok(
            earshot_set_pose(trial->ada->sdk, SIZED(EarshotPose, .at = place_on_lap(tick), .gait = EARSHOT_GAIT_RUN)));
        assert_ok(earshot_set_pose(trial->host->sdk,
                                   SIZED(EarshotPose, .actor = NPC, .at = at(3 + 0.02F * (float)tick, 10))));
        if (tick % 6 == 0) {
            uint32_t number = (uint32_t)tick / 6 + 1;
            assert_ok(earshot_shot(trial->host->sdk, SIZED(EarshotShot, .actor = NPC, .game_id = number)));
            assert_ok(earshot_lock_door(trial->host->sdk, 1, number % 2));
            assert_ok(earshot_set_alert(trial->host->sdk, NPC, number % 3));
        }
        trial->feet = place_on_lap(tick);
        rig_tick(trial->rig);
    }
}

static void check_events(const LinkTrial *trial)
{
    uint32_t locks = 0, level = EARSHOT_IDLE, alerts = 0;
    uint64_t shots = 0;
    for (uint32_t i = 0; i < trial->ada->events.count; i++) {
        const EarshotEvent *event = &trial->ada->events.items[i];
        if (event->type == EARSHOT_EVENT_DOOR && (locks || event->as.door.locked)) {
            assert_true(event->as.door.locked == ++locks % 2);
        } else if (event->type == EARSHOT_EVENT_ALERT) {
            assert_true(!alerts++ || event->as.alert.previous == level);
            level = event->as.alert.level;
        } else if (event->type == EARSHOT_EVENT_SOUND && event->as.sound.sound.game_id) {
            assert_true(!(shots >> event->as.sound.sound.game_id & 1));
            shots |= (uint64_t)1 << event->as.sound.sound.game_id;
        }
    }
    assert_true(locks == SHOTS && alerts >= 1 && level == peer_actor(trial->host, NPC).alert);
    assert_true(__builtin_popcountll(shots) >= SHOTS / 2);
}

static void check_state(const LinkTrial *trial)
{
    EarshotActor seen = {.size = sizeof seen};
    assert_true(earshot_actor_at(trial->ada->sdk, 0, &seen) == EARSHOT_OK && seen.knowledge == EARSHOT_IN_VIEW);
    assert_true(apart_m(seen.at, at(3 + 0.02F * (6 * SHOTS - 1), 10)) < 0.01F);
    assert_true(earshot_actor_at(trial->host->sdk, 0, &seen) == EARSHOT_OK && peer_actor_count(trial->host) == 2);
    assert_true(seen.id != NPC || earshot_actor_at(trial->host->sdk, 1, &seen) == EARSHOT_OK);
    assert_true(apart_m(seen.at, trial->feet) < 0.01F);
}

TEST(under_every_fault_nothing_is_lost_doubled_or_corrected_and_state_converges)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    for (uint64_t seed = 1; seed <= seeds_asked_for(40); seed++) {
        unfinished_seed = seed;
        rig_reset(rig, NULL, seed);
        LinkTrial trial = {.rig = rig};
        join_through_faults(&trial);
        play_through_faults(&trial);
        *local_match_faults(rig->local, trial.ada->sdk) = *local_match_faults(rig->local, trial.host->sdk) =
            (LinkFaults){0};
        rig_run(rig, 1);
        check_state(&trial);
        rig_run(rig, 2); // for what the link was still resending
        check_events(&trial);
        assert_true(!rig_counts(rig)->corrections && !rig_counts(rig)->resumptions);
    }
    unfinished_seed = 0;
    rig_close(rig);
}

static void keep_firing(TestRig *rig, TestPeer *host, double seconds)
{
    for (int shot = 0; shot < seconds * 5; shot++) {
        assert_ok(earshot_shot(host->sdk, SIZED(EarshotShot, .actor = peer_npc(host, "guard"))));
        rig_run(rig, 0.2);
    }
}

TEST(a_client_that_stalls_resumes_with_no_twin_and_no_burst_of_old_sounds)
{
    TestRig *rig = rig_open(TWO_ROOMS(GUARD_AT(10, 0)), NULL);
    TestPeer *ada = rig_player(rig, at(5, 0));
    TestPeer *host = rig_host(rig);
    local_match_faults(rig->local, ada->sdk)->stalled = true;
    keep_firing(rig, host, 15);
    local_match_faults(rig->local, ada->sdk)->stalled = false;
    rig_run(rig, 0.5);
    assert_in_range(peer_sounds(ada, "gunshot"), 0, 1);
    assert_int_equal(peer_count(ada, EARSHOT_EVENT_RECONNECTING), 0);
    assert_int_equal(peer_actor_count(host), 2);
    keep_firing(rig, host, 1);
    assert_in_range(peer_sounds(ada, "gunshot"), 5, 6);
    rig_close(rig);
}

// As a game does that loads its level once it has connected. It has not yet been told the server's time.
TEST(a_client_that_stalls_as_it_connects_gets_no_old_sounds_either)
{
    TestRig *rig = rig_open(TWO_ROOMS(GUARD_AT(10, 0) WITH("spawns" : [ {"at" : [ 5, 0, 0 ]} ])), NULL);
    TestPeer *host = rig_host(rig);
    TestPeer *ada = rig_peer(rig, NULL, NULL);
    assert_int_equal(peer_count(ada, EARSHOT_EVENT_CONNECTED), 1);
    local_match_faults(rig->local, ada->sdk)->stalled = true;
    keep_firing(rig, host, 15);
    local_match_faults(rig->local, ada->sdk)->stalled = false;
    rig_run(rig, 0.5);
    assert_in_range(peer_sounds(ada, "gunshot"), 0, 1);
    keep_firing(rig, host, 1);
    assert_in_range(peer_sounds(ada, "gunshot"), 5, 6);
    rig_close(rig);
}

TEST(after_a_cut_a_client_resumes_its_actors_and_gets_the_present_state)
{
    TestRig *rig = rig_open(TWO_ROOMS(GUARD_AT(10, 0)), NULL);
    TestPeer *ada = rig_player(rig, at(5, 0));
    TestPeer *host = rig_host(rig);
    EarshotId guard = peer_npc(ada, "guard");
    local_match_faults(rig->local, ada->sdk)->cut = true;
    rig_run(rig, 6);
    assert_int_equal(peer_connection(ada).state, EARSHOT_RECONNECTING);
    EarshotHint hint = {.size = sizeof hint};
    assert_ok(earshot_hint_at(ada->sdk, 0, &hint));
    assert_near(hint.age_s, 6, 0.1);
    assert_ok(earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = guard, .to = at(15, 5))));

    local_match_faults(rig->local, ada->sdk)->cut = false;
    rig_run(rig, 3);
    assert_true(peer_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.resumed);
    assert_near(apart_m(peer_actor(ada, guard).at, at(15, 5)), 0, 0.02);
    assert_int_equal(peer_actor_count(host), 2);
    rig_close(rig);
}

TEST(a_correction_that_is_polled_only_after_a_reconnection_does_not_freeze_the_player)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, at(5, 0));
    assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = at(23, 0))));
    for (int tick = 0; tick < 300; tick++) { // without polling
        local_match_faults(rig->local, ada->sdk)->cut = tick > 5 && tick < 200;
        sim_step(rig->fixture.sim);
        local_match_publish(rig->local);
    }
    rig_tick(rig);
    assert_true(peer_count(ada, EARSHOT_EVENT_CORRECTED) && peer_count(ada, EARSHOT_EVENT_RECONNECTING));
    rig_walk(rig, ada, (EarshotPose){.at = at(5, 0)}, at(7, 0), 3);
    assert_near(sim_next_actor(rig->fixture.sim, NULL)->at.x, 7, 0.01);
    rig_close(rig);
}

TEST(a_client_that_never_comes_back_is_given_up_at_both_ends)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, at(5, 0));
    TestPeer *host = rig_host(rig);
    local_match_faults(rig->local, ada->sdk)->cut = true;
    match_disconnect(local_match_server(rig->local), 0, false);
    rig_run(rig, 14);
    assert_int_equal(peer_last(ada, EARSHOT_EVENT_DISCONNECTED)->as.ended.reason, EARSHOT_CONNECTION_LOST);
    assert_int_equal(peer_actor_count(host), 1);
    rig_run(rig, 2);
    assert_int_equal(peer_actor_count(host), 0);
    rig_close(rig);
}

TEST(a_client_whose_queue_overflows_starts_afresh)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, at(-20, -10));
    TestPeer *host = rig_host(rig);
    local_match_faults(rig->local, ada->sdk)->stalled = true;
    for (int tick = 0; tick < 200 && !rig_counts(rig)->refusals[EARSHOT_READS_TOO_SLOWLY]; tick++) {
        for (uint32_t i = 0; i < 1000; i++) {
            assert_ok(earshot_lock_door(host->sdk, 1, i % 2));
        }
        rig_tick(rig);
        peer_forget(host);
    }
    assert_int_equal(rig_counts(rig)->refusals[EARSHOT_READS_TOO_SLOWLY], 1);
    assert_ok(earshot_move_door(host->sdk, SIZED(EarshotDoorMove, .door = 1, .open = 1)));
    local_match_faults(rig->local, ada->sdk)->stalled = false;
    rig_run(rig, 1);
    assert_true(peer_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.resumed);
    EarshotDoor door = {.size = sizeof door};
    assert_ok(earshot_get_door(ada->sdk, 1, &door));
    assert_near(door.open, 1, 0);
    rig_close(rig);
}

// The most that the known place of any actor within `range_m` of `from` is off by.
static float worst_error_m(const TestRig *rig, const TestPeer *peer, EarshotVec3 from, float range_m)
{
    float worst_m = 0;
    EarshotActor told = {.size = sizeof told};
    for (uint32_t i = 0; earshot_actor_at(peer->sdk, i, &told) == EARSHOT_OK; i++) {
        Vec3 truth = sim_actor(rig->fixture.sim, local_match_actor_of(rig->local, peer->sdk, told.id))->at;
        EarshotVec3 true_at = {truth.x, truth.y, truth.z};
        worst_m = apart_m(from, true_at) < range_m ? max_f(worst_m, apart_m(told.at, true_at)) : worst_m;
    }
    return worst_m;
}

static void watch_a_crowd(uint32_t npcs, float loss, float tolerance_m, float far_tolerance_m)
{
    MatchOptions options = match_default_options();
    options.withholds = false;
    TestRig *rig = rig_open(TWO_ROOMS(WITH("factions" : {"players" : {"peaceful" : true}})), &options);
    Error error;
    assert_true(scatter_npcs(rig->fixture.sim, npcs, &error));
    TestPeer *ada = rig_player(rig, at(5, 0));
    *local_match_faults(rig->local, ada->sdk) = (LinkFaults){.loss = loss, .delay_s = 0.03F};
    rig_run(rig, 3);
    uint64_t bytes_before = peer_connection(ada).bytes_received;
    float worst_m = 0, worst_far_m = 0;
    for (int tick = 0; tick < 5 * 30; tick++) {
        rig_tick(rig);
        worst_m = max_f(worst_m, worst_error_m(rig, ada, at(5, 0), FAR_M - 1)); // less what one walks between updates
        worst_far_m = max_f(worst_far_m, worst_error_m(rig, ada, at(5, 0), INFINITY));
    }
    double bytes_per_s = (double)(peer_connection(ada).bytes_received - bytes_before) / 5;
    printf("%u NPCs in view: %.0f bytes a second, and the worst place is %.2f m off, or %.2f m far away\n", npcs,
           bytes_per_s, worst_m, worst_far_m);
    assert_int_equal(peer_actor_count(ada), npcs);
    assert_between(bytes_per_s, 1000, 16000);
    assert_between(worst_m, 0.01, tolerance_m);
    assert_between(worst_far_m, 0.01, far_tolerance_m);
    rig_close(rig);
}

// They walk at 1.4 m/s, and are replicated at 5 Hz or more; the far ones at 2.5 Hz or more.
TEST(a_hundred_npcs_in_view_fit_the_budget)
{
    watch_a_crowd(100, 0, 0.3F, 0.6F);
}

TEST(five_hundred_npcs_in_view_stay_fresh_under_loss)
{
    watch_a_crowd(500, 0.05F, 1.8F, 1.8F);
}

enum {
    CROWD = 150
};

// From 2 to 30 m from the player, so that every pace is in use.
static EarshotVec3 place_in_crowd(EarshotId id, int tick)
{
    uint32_t row = (id - 1) / 15;
    return at(3 + 2 * (float)row + 0.02F * (float)tick, -12 + 1.7F * (float)((id - 1) % 15));
}

static void gather_crowd(TestPeer *host)
{
    for (EarshotId id = 1; id <= CROWD; id++) {
        assert_ok(earshot_spawn(host->sdk, SIZED(EarshotSpawn, .actor = id, .kind = EARSHOT_KIND_NPC,
                                                 .flags = EARSHOT_SPAWN_HOSTED, .at = place_in_crowd(id, 0))));
    }
}

static void stir_crowd(TestRig *rig, TestPeer *host)
{
    for (int tick = 1; tick <= 60; tick++) {
        for (EarshotId id = 1; id <= CROWD; id++) {
            assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = id, .at = place_in_crowd(id, tick))));
            if (((uint32_t)tick + id) % 20 == 0) {
                assert_ok(earshot_set_alert(host->sdk, id, 1 + (uint32_t)tick / 20 % 2));
            }
        }
        rig_tick(rig);
    }
}

// Of the NPC that the peer calls `id`: each change of its level, as a digit.
static uint64_t alert_history(const TestPeer *peer, EarshotId id)
{
    uint64_t history = 0;
    for (const EarshotEvent *event = peer->events.items; event < END_OF(peer->events); event++) {
        if (event->type == EARSHOT_EVENT_ALERT && event->as.alert.npc == id) {
            history = history * 10 + 1 + event->as.alert.level;
        }
    }
    return history;
}

// The host's link has no faults and its updates no pace, so what it is told is the truth.
TEST(in_a_crowd_and_under_strain_every_alert_arrives_once_and_state_converges)
{
    TestRig *rig = rig_open(TWO_ROOMS(WITH("factions" : {"players" : {"peaceful" : true}})), NULL);
    for (uint64_t seed = 1; seed <= seeds_asked_for(40) / 6; seed++) {
        unfinished_seed = seed;
        rig_reset(rig, NULL, seed);
        TestPeer *ada = rig_player(rig, at(1, -12));
        TestPeer *host = rig_host(rig);
        gather_crowd(host);
        rig_run(rig, 1);
        Command strain = {COMMAND_STRAIN, .strain = {(int32_t)(seed % (STRAIN_MOST + 1))}};
        assert_true(sim_apply(rig->fixture.sim, &strain, &(Error){0}));
        *local_match_faults(rig->local, ada->sdk) = AWFUL;
        stir_crowd(rig, host);
        *local_match_faults(rig->local, ada->sdk) = (LinkFaults){0};
        rig_run(rig, 1);
        assert_int_equal(peer_actor_count(ada), CROWD);
        assert_between(worst_error_m(rig, ada, at(0, 0), INFINITY), 0, 0.01);
        rig_run(rig, 2); // for what the link was still resending
        EarshotActor told = {.size = sizeof told};
        for (uint32_t i = 0; earshot_actor_at(ada->sdk, i, &told) == EARSHOT_OK; i++) {
            assert_true(alert_history(host, told.host_id) > 10);
            assert_int_equal(alert_history(ada, told.id), alert_history(host, told.host_id));
            assert_int_equal(told.alert, peer_actor(host, told.host_id).alert);
        }
    }
    unfinished_seed = 0;
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(under_every_fault_nothing_is_lost_doubled_or_corrected_and_state_converges,
                                  name_the_failed_seed),
        cmocka_unit_test_teardown(in_a_crowd_and_under_strain_every_alert_arrives_once_and_state_converges,
                                  name_the_failed_seed),
        cmocka_unit_test(a_client_that_stalls_resumes_with_no_twin_and_no_burst_of_old_sounds),
        cmocka_unit_test(a_client_that_stalls_as_it_connects_gets_no_old_sounds_either),
        cmocka_unit_test(after_a_cut_a_client_resumes_its_actors_and_gets_the_present_state),
        cmocka_unit_test(a_correction_that_is_polled_only_after_a_reconnection_does_not_freeze_the_player),
        cmocka_unit_test(a_client_that_never_comes_back_is_given_up_at_both_ends),
        cmocka_unit_test(a_client_whose_queue_overflows_starts_afresh),
        cmocka_unit_test(a_hundred_npcs_in_view_fit_the_budget),
        cmocka_unit_test(five_hundred_npcs_in_view_stay_fresh_under_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
