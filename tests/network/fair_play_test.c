// What the server does not take a player's word for.
#include "rig.h"

static EarshotVec3 true_place(const TestPeer *host)
{
    EarshotActor actor = {.size = sizeof actor};
    assert_ok(earshot_actor_at(host->sdk, 0, &actor));
    return actor.at;
}

static EarshotStatus last_rejection(TestRig *rig, TestPeer *peer)
{
    peer_forget(peer);
    rig_run(rig, 0.1);
    return peer_count(peer, EARSHOT_EVENT_REJECTED) ? peer_last(peer, EARSHOT_EVENT_REJECTED)->as.rejected.reason
                                                    : EARSHOT_OK;
}

TEST(a_teleport_is_corrected_and_the_player_plays_on)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, at(2, 0));
    TestPeer *host = rig_host(rig);
    rig_run(rig, 5); // standing still saves up nothing
    assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = at(14, 0))));
    rig_run(rig, 0.1);
    EarshotCorrected corrected = peer_last(ada, EARSHOT_EVENT_CORRECTED)->as.corrected;
    assert_int_equal(corrected.why, EARSHOT_MOVED_TOO_FAST);
    assert_near(corrected.at.x, 2, 0.01);
    assert_near(true_place(host).x, 2, 0.01);

    rig_walk(rig, ada, (EarshotPose){.at = corrected.at}, at(20, 0), 9);
    assert_near(true_place(host).x, 20, 0.01);
    assert_int_equal(rig_counts(rig)->corrections, 1);
    rig_close(rig);
}

TEST(sustained_speeding_is_corrected)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, at(2, 0));
    for (int lap = 0; lap < 2; lap++) {
        rig_walk(rig, ada, (EarshotPose){.at = at(2, 0)}, at(22, 0), 14);
        rig_walk(rig, ada, (EarshotPose){.at = at(22, 0)}, at(2, 0), 14);
    }
    assert_int_equal(peer_last(ada, EARSHOT_EVENT_CORRECTED)->as.corrected.why, EARSHOT_MOVED_TOO_FAST);
    rig_close(rig);
}

TEST(no_wall_floor_or_locked_door_can_be_crept_through)
{
    static const EarshotVec3 WAYS[][2] = {
        {{-0.5F, 0, 0}, {0.5F, 0, 0}}, {{-5, 0, 0}, {-5, -3, 0}}, {{-0.5F, 0, 10}, {0.5F, 0, 10}}};
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    for (size_t i = 0; i < COUNT_OF(WAYS); i++) {
        rig_reset(rig, NULL, 1);
        TestPeer *ada = rig_player(rig, WAYS[i][0]);
        TestPeer *host = rig_host(rig);
        assert_ok(earshot_lock_door(host->sdk, 1, 1));
        rig_walk(rig, ada, (EarshotPose){.at = WAYS[i][0]}, WAYS[i][1], 0.3F);
        assert_int_equal(peer_last(ada, EARSHOT_EVENT_CORRECTED)->as.corrected.why, EARSHOT_MOVED_THROUGH_A_WALL);
        assert_true(true_place(host).x < 0 && true_place(host).y > -0.9F);
    }
    rig_close(rig);
}

TEST(a_corner_that_was_rounded_while_poses_were_lost_is_no_wall)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, at(-1, 8));
    TestPeer *host = rig_host(rig);
    assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = at(1, 8))));
    rig_run(rig, 0.1);
    assert_near(true_place(host).x, 1, 0.01);
    assert_int_equal(rig_counts(rig)->corrections, 0);
    rig_close(rig);
}

TEST(a_host_can_move_a_player_whose_old_poses_then_do_not_count)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *host = rig_host(rig);
    TestPeer *ada = rig_player(rig, at(2, 0));
    local_match_faults(rig->local, ada->sdk)->delay_s = 0.2F;
    EarshotId id = peer_last(host, EARSHOT_EVENT_SPAWNED)->as.presence.actor;
    assert_ok(earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = id, .to = at(-20, 0))));
    assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = at(2.1F, 0))));
    rig_run(rig, 1);
    assert_int_equal(peer_count(ada, EARSHOT_EVENT_CORRECTED), 1);
    assert_int_equal(peer_last(ada, EARSHOT_EVENT_CORRECTED)->as.corrected.why, EARSHOT_MOVED_BY_HOST);
    assert_near(true_place(host).x, -20, 0.01);
    rig_close(rig);
}

TEST(a_sprint_is_loud_whatever_gait_and_surface_are_claimed)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, at(2, 0));
    TestPeer *host = rig_host(rig);
    rig_walk(rig, ada, (EarshotPose){.at = at(2, 0), .gait = EARSHOT_GAIT_RUN}, at(12, 0), 6);
    float honest_db = peer_last(host, EARSHOT_EVENT_SOUND_MADE)->as.sound_made.level_db;
    peer_forget(host);
    rig_walk(rig, ada, (EarshotPose){.at = at(12, 0), .gait = EARSHOT_GAIT_CROUCH}, at(22, 0), 6);
    assert_true(peer_sounds(host, "footstep") >= 5);
    assert_near(peer_last(host, EARSHOT_EVENT_SOUND_MADE)->as.sound_made.level_db, honest_db, 0.1);

    EarshotName carpet = peer_name(ada, EARSHOT_MATERIALS, "carpet");
    assert_ok(earshot_footstep(ada->sdk, SIZED(EarshotFootstep, .surface = carpet)));
    rig_run(rig, 0.1);
    assert_int_not_equal(peer_last(host, EARSHOT_EVENT_SOUND_MADE)->as.sound_made.surface, carpet);
    EarshotName shot = peer_name(ada, EARSHOT_SOUND_KINDS, "gunshot");
    assert_ok(earshot_noise(ada->sdk, SIZED(EarshotNoise, .kind = shot, .gain_db = -80)));
    rig_run(rig, 0.1);
    assert_near(peer_last(host, EARSHOT_EVENT_SOUND_MADE)->as.sound_made.level_db,
                rig->fixture.world->def->sounds.items[SOUND_GUNSHOT].level_db, 0.1);
    rig_close(rig);
}

// It moves in bounds, and has each step sound while it is all but still: by reporting one then, or by creeping through
// the end of each stride, which it can reckon as well as the server can.
static float quietest_step_in_bounds_db(bool reports)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, at(2, 0));
    TestPeer *host = rig_host(rig);
    const Actor *actor = sim_next_actor(rig->fixture.sim, NULL);
    double started_s = sim_time_s(rig->fixture.sim);
    while (actor->at.x < 20) {
        if (reports) {
            assert_ok(earshot_footstep(ada->sdk, SIZED(EarshotFootstep, .game_id = 1)));
            rig_tick(rig);
        }
        float bound_m = reports ? 2 : actor->stride_share > 0.9F ? 0.03F : (0.98F - actor->stride_share) * 1.44F;
        assert_ok(earshot_set_pose(
            ada->sdk, SIZED(EarshotPose, .at = at(actor->at.x + bound_m, 0), .gait = EARSHOT_GAIT_CROUCH)));
        rig_run(rig, reports ? 0.45 : 0.1);
        if (actor->at.x < 5) {
            peer_forget(host);
        }
    }
    assert_true(18 / (sim_time_s(rig->fixture.sim) - started_s) > 3.5);
    assert_int_equal(rig_counts(rig)->corrections, 0);
    assert_true(peer_sounds(host, "footstep") >= 5);
    float quietest_db = INFINITY;
    for (const EarshotEvent *event = host->events.items; event < END_OF(host->events); event++) {
        if (event->type == EARSHOT_EVENT_SOUND_MADE) {
            quietest_db = min_f(quietest_db, event->as.sound_made.level_db);
        }
    }
    quietest_db -= rig->fixture.world->def->sounds.items[SOUND_FOOTSTEP].level_db;
    rig_close(rig);
    return quietest_db;
}

TEST(a_sprint_is_loud_however_its_steps_are_timed)
{
    assert_between(quietest_step_in_bounds_db(true), 4, 12);
    assert_between(quietest_step_in_bounds_db(false), 4, 12);
}

TEST(a_bad_link_makes_none_of_a_crouching_players_steps_loud)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    uint32_t steps = 0, loud = 0;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        rig_reset(rig, NULL, seed);
        TestPeer *ada = rig_player(rig, at(2, 0));
        TestPeer *host = rig_host(rig);
        *local_match_faults(rig->local, ada->sdk) = (LinkFaults){.loss = 0.1F, .delay_s = 0.15F, .jitter_s = 0.05F};
        for (uint32_t tick = 1; tick <= 600; tick++) {
            EarshotVec3 feet = at(2 + (float)tick / 30, 0);
            assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = feet, .gait = EARSHOT_GAIT_CROUCH)));
            if (seed % 2 && tick % 18 == 0) {
                assert_ok(earshot_footstep(ada->sdk, SIZED(EarshotFootstep, .game_id = tick)));
            }
            rig_tick(rig);
        }
        float walking_db = rig->fixture.world->def->sounds.items[SOUND_FOOTSTEP].level_db;
        for (const EarshotEvent *event = host->events.items; event < END_OF(host->events); event++) {
            loud += event->type == EARSHOT_EVENT_SOUND_MADE && event->as.sound_made.level_db > walking_db - 10;
        }
        steps += peer_sounds(host, "footstep");
    }
    assert_true(steps > 300);
    assert_int_equal(loud, 0);
    rig_close(rig);
}

TEST(impacts_are_checked_for_reach_ownership_loudness_and_rate)
{
    MatchOptions options = match_default_options();
    options.reach_m = 10;
    options.loudest_impact = EARSHOT_MEDIUM;
    TestRig *rig = rig_open(TWO_ROOMS(GUARD_AT(20, 0)), &options);
    TestPeer *ada = rig_player(rig, at(2, 0));
    TestPeer *host = rig_host(rig);
    assert_ok(earshot_impact(ada->sdk, SIZED(EarshotImpact, .at = at(15, 0))));
    assert_int_equal(last_rejection(rig, ada), EARSHOT_OUT_OF_REACH);
    assert_ok(earshot_impact(ada->sdk, SIZED(EarshotImpact, .actor = peer_npc(host, "guard"), .at = at(3, 0))));
    assert_int_equal(last_rejection(rig, ada), EARSHOT_BEYOND_ROLE);
    assert_int_equal(peer_sounds(host, "impact"), 0);

    assert_ok(earshot_impair(host->sdk, peer_npc(host, "guard"), EARSHOT_HEARING, 100));
    assert_ok(earshot_impact(ada->sdk, SIZED(EarshotImpact, .at = at(3, 0), .loudness = EARSHOT_VERY_LOUD)));
    assert_int_equal(last_rejection(rig, ada), EARSHOT_OK);
    float medium_db = rig->fixture.world->def->noise.class_db[EARSHOT_MEDIUM];
    assert_near(peer_last(host, EARSHOT_EVENT_SOUND_MADE)->as.sound_made.level_db, medium_db, 0.1);

    for (int i = 0; i < 100; i++) {
        assert_ok(earshot_impact(ada->sdk, SIZED(EarshotImpact, .at = at(3, 0), .loudness = EARSHOT_MEDIUM)));
    }
    assert_int_equal(last_rejection(rig, ada), EARSHOT_TOO_OFTEN);
    assert_in_range(peer_sounds(host, "impact"), 15, 25);
    rig_close(rig);
}

TEST(an_impact_that_several_clients_report_sounds_once)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, at(2, 0));
    TestPeer *bo = rig_player(rig, at(6, 0));
    TestPeer *host = rig_host(rig);
    assert_ok(earshot_impact(ada->sdk, SIZED(EarshotImpact, .at = at(4, 0), .loudness = EARSHOT_LOUD)));
    rig_run(rig, 0.1);
    assert_ok(earshot_impact(bo->sdk, SIZED(EarshotImpact, .at = at(4.2F, 0), .loudness = EARSHOT_LOUD)));
    rig_run(rig, 0.5);
    assert_int_equal(peer_sounds(host, "impact"), 1);
    assert_ok(earshot_impact(bo->sdk, SIZED(EarshotImpact, .at = at(4.2F, 0), .loudness = EARSHOT_LOUD)));
    rig_run(rig, 0.1);
    assert_int_equal(peer_sounds(host, "impact"), 2);
    rig_close(rig);
}

TEST(a_player_moves_only_a_near_unlocked_door_and_never_silently)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *near = rig_player(rig, at(1, 10));
    TestPeer *far = rig_player(rig, at(10, 10));
    TestPeer *host = rig_host(rig);
    assert_ok(earshot_move_door(far->sdk, SIZED(EarshotDoorMove, .door = 1, .open = 1)));
    assert_int_equal(last_rejection(rig, far), EARSHOT_OUT_OF_REACH);
    for (uint32_t flags = EARSHOT_DOOR_SILENT; flags <= EARSHOT_DOOR_DESTROY; flags++) {
        assert_ok(earshot_move_door(near->sdk, SIZED(EarshotDoorMove, .door = 1, .open = 1, .flags = flags)));
        assert_int_equal(last_rejection(rig, near), EARSHOT_BEYOND_ROLE);
    }
    assert_ok(earshot_move_door(near->sdk, SIZED(EarshotDoorMove, .door = 1, .open = 0.5F)));
    assert_int_equal(last_rejection(rig, near), EARSHOT_OK);
    assert_int_equal(peer_last(near, EARSHOT_EVENT_DOOR)->as.door.by, EARSHOT_SELF);
    assert_int_equal(peer_last(far, EARSHOT_EVENT_DOOR)->as.door.by, 0);

    assert_ok(earshot_lock_door(host->sdk, 1, 1));
    rig_run(rig, 0.1);
    assert_ok(earshot_move_door(near->sdk, SIZED(EarshotDoorMove, .door = 1, .open = 1)));
    assert_int_equal(last_rejection(rig, near), EARSHOT_NOT_POSSIBLE);
    rig_close(rig);
}

TEST(a_player_reaches_a_door_from_beside_it_but_not_through_a_wall)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *host = rig_host(rig);
    TestPeer *beside = rig_player(rig, at(-0.4F, 7));
    TestPeer *behind = rig_player(rig, at(2, 10));
    EarshotBox wall = {sizeof wall, .id = 1, .material = 1, .volume = {{1, 2, 10}, {0.1F, 2, 4}, 0}};
    assert_ok(earshot_set_box(host->sdk, &wall));
    rig_run(rig, 0.1);
    assert_ok(earshot_move_door(behind->sdk, SIZED(EarshotDoorMove, .door = 1, .open = 1)));
    assert_int_equal(last_rejection(rig, behind), EARSHOT_OUT_OF_REACH);
    for (int open = 1; open >= 0; open--) {
        assert_ok(earshot_move_door(beside->sdk, SIZED(EarshotDoorMove, .door = 1, .open = (float)open)));
        assert_int_equal(last_rejection(rig, beside), EARSHOT_OK);
    }

    wall.volume.centre.y = wall.volume.half_m.y = 0.7F; // a counter
    assert_ok(earshot_set_box(host->sdk, &wall));
    rig_run(rig, 0.1);
    assert_ok(earshot_move_door(behind->sdk, SIZED(EarshotDoorMove, .door = 1, .open = 1)));
    assert_int_equal(last_rejection(rig, behind), EARSHOT_OK);
    rig_close(rig);
}

TEST(a_player_cannot_fill_the_pool_with_running_sounds)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, at(2, 0));
    EarshotName radio = peer_name(ada, EARSHOT_SOUND_KINDS, "radio");
    for (uint32_t id = 1; id <= 5; id++) {
        assert_ok(earshot_start_sound(ada->sdk, SIZED(EarshotNoise, .kind = radio, .game_id = id)));
        assert_int_equal(last_rejection(rig, ada), id <= 4 ? EARSHOT_OK : EARSHOT_WORLD_FULL);
    }
    rig_close(rig);
}

TEST(a_player_starts_near_one_of_its_teams_spawn_points)
{
    // clang-format off
    TestRig *rig = rig_open(TWO_ROOMS(WITH("spawns": [{"at": [-20, 0, 0], "team": 1}, {"at": [20, 0, 0], "team": 2},
                                                        {"at": [20, 0, 12], "team": 2, "within_m": 1}])), NULL);
    // clang-format on
    static const struct {
        uint32_t team;
        EarshotVec3 first;
        bool is_fair;
    } STARTS[] = {{1, {-16, 0, 2}, true},  {1, {20, 0, 0}, false}, {2, {20, 0, 12.5F}, true},
                  {2, {20, 0, 10}, false}, {2, {20, 9, 0}, false}, {3, {5, 0, 5}, true}};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++) {
        rig_reset(rig, NULL, 1);
        TestPeer *ada = rig_peer(rig, SIZED(EarshotOptions, .team = STARTS[i].team), NULL);
        TestPeer *host = rig_host(rig);
        assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = STARTS[i].first)));
        rig_run(rig, 0.2);
        EarshotVec3 given = peer_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.at;
        assert_near(apart_m(true_place(host), STARTS[i].is_fair ? STARTS[i].first : given), 0, 0.01);
        assert_int_equal(peer_count(ada, EARSHOT_EVENT_CORRECTED), !STARTS[i].is_fair);
        assert_true(STARTS[i].is_fair ||
                    peer_last(ada, EARSHOT_EVENT_CORRECTED)->as.corrected.why == EARSHOT_MOVED_FROM_SPAWN);
    }
    rig_close(rig);
}

static void go_through(TestRig *rig, TestPeer *peer, const EarshotVec3 *points, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        rig_walk(rig, peer, (EarshotPose){.at = points[i - 1]}, points[i], 5);
    }
}

TEST(nobody_flies_even_in_hops_unless_the_server_allows_it)
{
    static const EarshotVec3 FLIGHT[] = {{9, 0, 0}, {9, 2.5F, 0}, {9, 2, 0}, {9, 4.5F, 0}, {9, 4, 0}, {9, 6.5F, 0}};
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, FLIGHT[0]);
    TestPeer *host = rig_host(rig);
    go_through(rig, ada, FLIGHT, COUNT_OF(FLIGHT));
    assert_int_equal(peer_last(ada, EARSHOT_EVENT_CORRECTED)->as.corrected.why, EARSHOT_MOVED_TOO_HIGH);
    assert_between(true_place(host).y, 2, 3.01);

    MatchOptions options = match_default_options();
    options.max_climb_m = 7;
    rig_reset(rig, &options, 1);
    go_through(rig, rig_player(rig, FLIGHT[0]), FLIGHT, COUNT_OF(FLIGHT));
    assert_int_equal(rig_counts(rig)->corrections, 0);
    rig_close(rig);
}

static uint32_t steps_on_the_way(const EarshotVec3 *way, size_t count)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *host = rig_host(rig);
    TestPeer *ada = rig_player(rig, way[0]);
    go_through(rig, ada, way, count);
    assert_int_equal(rig_counts(rig)->corrections, 0);
    uint32_t steps = peer_sounds(host, "footstep");
    rig_close(rig);
    return steps;
}

TEST(hovering_is_no_way_to_be_silent_but_a_leap_and_a_glide_are)
{
    static const EarshotVec3 HOVER[] = {{4, 0, -10}, {4, 2.5F, -10}, {20, 2.5F, 10}};
    static const EarshotVec3 LEAP[] = {{4, 0, -10}, {4, 2.5F, -10}, {8, 2.5F, -10}};
    static const EarshotVec3 GLIDE[] = {{4, 5, -10}, {20, 1.5F, 10}};
    static const EarshotVec3 HIGH[] = {{4, 8, -10}, {20, 8, 10}};
    assert_in_range(steps_on_the_way(HOVER, COUNT_OF(HOVER)), 10, 30);
    assert_int_equal(steps_on_the_way(LEAP, COUNT_OF(LEAP)), 0);
    assert_int_equal(steps_on_the_way(GLIDE, COUNT_OF(GLIDE)), 0);
    assert_int_equal(steps_on_the_way(HIGH, COUNT_OF(HIGH)), 0);
}

TEST(a_ladder_a_leap_from_the_top_and_a_lift_are_no_flight)
{
    static const EarshotVec3 ROUND[] = {{0.6F, 0, 0}, {0.6F, 4, 0}, {0, 4, 0}, {4, 5.5F, 0}, {9, 0, 0}};
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *ada = rig_player(rig, ROUND[0]);
    TestPeer *host = rig_host(rig);
    go_through(rig, ada, ROUND, COUNT_OF(ROUND));
    local_match_faults(rig->local, host->sdk)->delay_s = 0.2F;
    for (int tick = 0; tick <= 100; tick++) {
        float y = 0.1F * (float)tick;
        assert_ok(earshot_set_box(
            host->sdk, SIZED(EarshotBox, .id = 1, .material = 1, .volume = {{9, y - 0.1F, 0}, {1, 0.1F, 1}, 0})));
        assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = {9, y, 0})));
        rig_tick(rig);
    }
    rig_run(rig, 0.5);
    assert_int_equal(rig_counts(rig)->corrections, 0);
    assert_near(true_place(host).y, 10, 0.01);
    rig_close(rig);
}

TEST(the_dead_do_not_scout_and_come_back_only_where_a_host_puts_them)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *host = rig_host(rig);
    TestPeer *ada = rig_player(rig, at(2, 0));
    EarshotId id = peer_last(host, EARSHOT_EVENT_SPAWNED)->as.presence.actor;
    assert_ok(earshot_set_life(host->sdk, id, EARSHOT_LIFE_DEAD, 0));
    rig_walk(rig, ada, (EarshotPose){.at = at(2, 0)}, at(20, 0), 5);
    assert_between(true_place(host).x, 4.5, 5.2);

    assert_ok(earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = id, .to = at(-20, 0))));
    assert_ok(earshot_set_life(host->sdk, id, EARSHOT_LIFE_AWAKE, 0));
    rig_run(rig, 0.2);
    rig_walk(rig, ada, (EarshotPose){.at = at(-20, 0)}, at(-10, 0), 5);
    assert_near(true_place(host).x, -10, 0.01);
    assert_int_equal(rig_counts(rig)->corrections, 0);
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_teleport_is_corrected_and_the_player_plays_on),
        cmocka_unit_test(sustained_speeding_is_corrected),
        cmocka_unit_test(no_wall_floor_or_locked_door_can_be_crept_through),
        cmocka_unit_test(a_corner_that_was_rounded_while_poses_were_lost_is_no_wall),
        cmocka_unit_test(a_host_can_move_a_player_whose_old_poses_then_do_not_count),
        cmocka_unit_test(a_sprint_is_loud_whatever_gait_and_surface_are_claimed),
        cmocka_unit_test(a_sprint_is_loud_however_its_steps_are_timed),
        cmocka_unit_test(a_bad_link_makes_none_of_a_crouching_players_steps_loud),
        cmocka_unit_test(impacts_are_checked_for_reach_ownership_loudness_and_rate),
        cmocka_unit_test(an_impact_that_several_clients_report_sounds_once),
        cmocka_unit_test(a_player_moves_only_a_near_unlocked_door_and_never_silently),
        cmocka_unit_test(a_player_reaches_a_door_from_beside_it_but_not_through_a_wall),
        cmocka_unit_test(a_player_cannot_fill_the_pool_with_running_sounds),
        cmocka_unit_test(a_player_starts_near_one_of_its_teams_spawn_points),
        cmocka_unit_test(nobody_flies_even_in_hops_unless_the_server_allows_it),
        cmocka_unit_test(hovering_is_no_way_to_be_silent_but_a_leap_and_a_glide_are),
        cmocka_unit_test(a_ladder_a_leap_from_the_top_and_a_lift_are_no_flight),
        cmocka_unit_test(the_dead_do_not_scout_and_come_back_only_where_a_host_puts_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
