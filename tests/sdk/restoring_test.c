// A host whose link breaks, or whose server restarts, carries on with the same match.
#include "network/rig.h"

#define ADA 10
#define GUARD 20
#define CAN 30
#define KEEP \
    TWO_ROOMS(WITH("npcs" : [ {"name" : "sentry", "at" : [ -20, 0, -10 ]}, {"name" : "cook", "at" : [ -20, 0, 10 ]} ]))

static TestRig *rig;
static TestPeer *host;

static void spawn(EarshotId id, uint32_t kind, EarshotVec3 feet, uint32_t flags)
{
    assert_ok(earshot_spawn(
        host->sdk, SIZED(EarshotSpawn, .actor = id, .kind = kind, .flags = flags, .at = feet, .facing = {1, 0, 0})));
}

static void open_match(void)
{
    rig = rig_open(KEEP, NULL);
    host = rig_host(rig);
    rig_run(rig, 0.2);
}

static void close_match(void)
{
    peer_assert_none_rejected(host);
    rig_close(rig);
}

static void cut_the_link(void)
{
    local_match_faults(rig->local, host->sdk)->cut = true;
}

static void await_the_break(void)
{
    peer_forget(host);
    rig_run(rig, 5.5);
    assert_int_equal(peer_connection(host).state, EARSHOT_RECONNECTING);
}

// With a null world it is the same one.
static void restart_the_server(const char *world)
{
    cut_the_link();
    local_match_crash(rig->local);
    if (world) {
        fixture_close(&rig->fixture);
        rig->fixture.world = test_world(world, WORLD_ALL);
        rig->fixture.sim = NULL;
    }
    fixture_restart(&rig->fixture, &(SimConfig){.tick_hz = 30, .max_actors = 1024});
    local_match_start_again(rig->local, rig->fixture.sim);
    await_the_break();
}

static EarshotConnected mend_the_link(void)
{
    local_match_faults(rig->local, host->sdk)->cut = false;
    for (int tick = 0; tick < 100 && !peer_count(host, EARSHOT_EVENT_CONNECTED); tick++) {
        rig_tick(rig);
    }
    rig_run(rig, 0.2);
    return peer_last(host, EARSHOT_EVENT_CONNECTED)->as.connected;
}

static bool exists(EarshotId id)
{
    return earshot_get_actor(host->sdk, id, SIZED(EarshotActor, .id = 0)) == EARSHOT_OK;
}

static EarshotDoor gate(void)
{
    EarshotDoor door = {.size = sizeof door};
    assert_ok(earshot_get_door(host->sdk, peer_name(host, EARSHOT_DOORS, "gate"), &door));
    return door;
}

static float clear_view(EarshotVec3 from, EarshotVec3 to)
{
    from.y = to.y = 1.5F;
    assert_ok(earshot_ask(host->sdk, SIZED(EarshotQuestion, .listener_at = from, .source_at = to)));
    rig_run(rig, 0.1);
    return peer_last(host, EARSHOT_EVENT_ANSWER)->as.answer.clear_view;
}

TEST(actors_come_back_where_they_were_and_without_a_sound)
{
    open_match();
    spawn(ADA, EARSHOT_KIND_PLAYER, at(5, 5), 0);
    spawn(CAN, EARSHOT_KIND_PROP, at(9, 9), 0);
    spawn(CAN + 1, EARSHOT_KIND_PROP, at(8, 8), 0);
    assert_ok(earshot_set_team(host->sdk, ADA, 7));
    assert_ok(earshot_remove(host->sdk, CAN + 1));
    assert_ok(earshot_remove(host->sdk, peer_npc(host, "cook")));
    assert_ok(earshot_set_life(host->sdk, peer_npc(host, "sentry"), EARSHOT_LIFE_DEAD, 0));
    assert_ok(earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = peer_npc(host, "sentry"), .to = at(-9, 3))));
    rig_walk(rig, host, (EarshotPose){.actor = ADA, .at = at(5, 5), .stance = EARSHOT_STANCE_CROUCHING}, at(9, 5), 2);
    rig_run(rig, 3);

    for (int restart = 0; restart < 2; restart++) {
        restart_the_server(NULL);
        EarshotConnected connected = mend_the_link();
        assert_true(connected.resumed && connected.restored);
        assert_int_equal(peer_actor_count(host), 3);
        EarshotActor ada = peer_actor(host, ADA);
        assert_near(apart_m(ada.at, at(9, 5)), 0, 0.01);
        assert_true(ada.team == 7 && ada.stance == EARSHOT_STANCE_CROUCHING);
        assert_int_equal(peer_actor(host, CAN).kind, EARSHOT_KIND_PROP);
        EarshotActor sentry = peer_actor(host, peer_npc(host, "sentry"));
        assert_int_equal(sentry.life, EARSHOT_LIFE_DEAD);
        assert_near(apart_m(sentry.at, at(-9, 3)), 0, 0.1);
        assert_int_equal(peer_count(host, EARSHOT_EVENT_SOUND_MADE), 0);
        assert_int_equal(peer_count(host, EARSHOT_EVENT_REJECTED), 0);
    }
    close_match();
}

TEST(doors_boxes_and_smoke_come_back_and_what_was_removed_does_not)
{
    open_match();
    EarshotName wood = peer_name(host, EARSHOT_MATERIALS, "wood");
    for (uint32_t id = 1; id <= 2; id++) {
        EarshotVolume volume = {.centre = {10, 1.5F, (float)id * 3}, .half_m = {1, 1.5F, 1}};
        assert_ok(earshot_set_box(host->sdk, SIZED(EarshotBox, .id = id, .volume = volume, .material = wood)));
        volume.centre.z *= -1;
        assert_ok(earshot_set_zone(host->sdk, SIZED(EarshotZone, .id = id, .volume = volume, .obscurance_per_m = 20)));
    }
    TestPeer *bob = rig_player(rig, at(1, 10));
    assert_ok(earshot_move_door(bob->sdk, SIZED(EarshotDoorMove, .door = gate().door, .open = 0.5F)));
    rig_run(rig, 2);
    assert_ok(earshot_disconnect(bob->sdk));
    assert_ok(earshot_lock_door(host->sdk, gate().door, 1));
    assert_ok(earshot_remove_box(host->sdk, 2));
    assert_ok(earshot_remove_zone(host->sdk, 2));
    rig_run(rig, 0.2);

    restart_the_server(NULL);
    mend_the_link();
    assert_near(gate().open, 0.5, 0.001);
    assert_true(gate().locked);
    assert_int_equal(peer_sounds(host, "door"), 0);
    assert_near(clear_view(at(5, 3), at(15, 3)), 0, 0);
    assert_near(clear_view(at(5, -3), at(15, -3)), 0, 0.01);
    assert_near(clear_view(at(5, 6), at(15, 6)), 1, 0);
    assert_near(clear_view(at(5, -6), at(15, -6)), 1, 0);
    close_match();
}

TEST(a_guard_goes_on_hunting_where_it_believed_and_keeps_its_post)
{
    open_match();
    spawn(GUARD, EARSHOT_KIND_NPC, at(3, 0), 0);
    spawn(ADA, EARSHOT_KIND_PLAYER, at(-3, 0), 0);
    assert_ok(earshot_stimulus(host->sdk, SIZED(EarshotStimulus, .npc = GUARD, .source = ADA, .at = at(22, -10),
                                                .level = EARSHOT_ALERT, .importance = 80)));
    rig_run(rig, 2);
    EarshotActor before = peer_actor(host, GUARD);
    assert_true(before.alert == EARSHOT_ALERT && before.at.x > 5);

    restart_the_server(NULL);
    mend_the_link();
    assert_int_equal(peer_actor(host, GUARD).alert, EARSHOT_ALERT);
    assert_near(apart_m(peer_actor(host, GUARD).at, before.at), 0, 1.5);
    EarshotBelief belief = {.size = sizeof belief};
    assert_ok(earshot_get_belief(host->sdk, GUARD, ADA, &belief));
    assert_near(apart_m(belief.at, at(22, -10)), 0, 0.1);
    assert_ok(earshot_remove(host->sdk, ADA));
    rig_run(rig, 120);
    assert_near(apart_m(peer_actor(host, GUARD).at, at(3, 0)), 0, 0.5);
    close_match();
}

TEST(a_held_alert_level_is_still_held_and_one_that_was_released_is_not)
{
    open_match();
    EarshotId sentry = peer_npc(host, "sentry"), cook = peer_npc(host, "cook");
    spawn(GUARD, EARSHOT_KIND_NPC, at(20, 0), 0);
    assert_ok(earshot_hold_alert(host->sdk, GUARD, EARSHOT_SUSPICIOUS));
    assert_ok(earshot_hold_alert(host->sdk, sentry, EARSHOT_SEARCHING));
    assert_ok(earshot_hold_alert(host->sdk, cook, EARSHOT_ALERT));
    assert_ok(earshot_hold_alert(host->sdk, cook, EARSHOT_IDLE));
    assert_int_equal(earshot_hold_alert(host->sdk, cook, EARSHOT_ALERT + 1), EARSHOT_INVALID_ARGUMENT);
    rig_run(rig, 2);

    restart_the_server(NULL);
    assert_true(mend_the_link().restored);
    assert_int_equal(peer_actor(host, cook).alert, EARSHOT_ALERT);
    rig_run(rig, 70);
    assert_int_equal(peer_actor(host, GUARD).alert, EARSHOT_SUSPICIOUS);
    assert_int_equal(peer_actor(host, sentry).alert, EARSHOT_SEARCHING);
    assert_int_equal(peer_actor(host, cook).alert, EARSHOT_IDLE);
    close_match();
}

TEST(a_knockout_lasts_only_for_the_time_that_was_left)
{
    open_match();
    EarshotId sentry = peer_npc(host, "sentry");
    assert_ok(earshot_set_life(host->sdk, sentry, EARSHOT_LIFE_UNCONSCIOUS, 20));
    rig_run(rig, 10);
    restart_the_server(NULL);
    mend_the_link();
    assert_int_equal(peer_actor(host, sentry).life, EARSHOT_LIFE_UNCONSCIOUS);
    rig_run(rig, 5);
    assert_int_equal(peer_actor(host, sentry).life, EARSHOT_LIFE_AWAKE);
    close_match();
}

TEST(a_running_sound_goes_on_and_one_that_was_stopped_does_not)
{
    open_match();
    spawn(CAN, EARSHOT_KIND_PROP, at(9, 9), 0);
    EarshotName kind = peer_name(host, EARSHOT_SOUND_KINDS, "debris");
    for (uint32_t game_id = 1; game_id <= 2; game_id++) {
        assert_ok(earshot_start_sound(host->sdk, SIZED(EarshotNoise, .actor = CAN, .game_id = game_id, .kind = kind)));
    }
    assert_ok(earshot_stop_sound(host->sdk, CAN, 1));
    rig_run(rig, 2);
    restart_the_server(NULL);
    mend_the_link();
    assert_int_equal(peer_sounds(host, "debris"), 1);
    assert_int_equal(peer_last(host, EARSHOT_EVENT_SOUND_MADE)->as.sound_made.game_id, 2);
    close_match();
}

TEST(a_thousand_actors_are_restored_over_a_bad_link)
{
    open_match();
    for (EarshotId id = 1; id <= 1000; id++) {
        spawn(id, EARSHOT_KIND_PROP, at(2, 0), 0);
        assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = id, .at = at(3 + (float)id / 50, 5))));
    }
    rig_run(rig, 2);
    restart_the_server(NULL);
    *local_match_faults(rig->local, host->sdk) = (LinkFaults){.loss = 0.1F, .delay_s = 0.05F, .jitter_s = 0.02F};
    assert_true(mend_the_link().restored);
    rig_run(rig, 3);
    for (EarshotId id = 1; id <= 1000; id++) {
        assert_near(apart_m(peer_actor(host, id).at, at(3 + (float)id / 50, 5)), 0, 0.01);
    }
    close_match();
}

static void play_on_regardless(EarshotId first)
{
    spawn(first, EARSHOT_KIND_PROP, at(4, 4), 0);
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = first, .at = at(6, 6))));
    assert_ok(earshot_remove(host->sdk, first + 1));
    assert_ok(earshot_remove(host->sdk, first + 2));
    spawn(first + 2, EARSHOT_KIND_PROP, at(7, 7), 0);
}

// Commands are lost before the break is noticed, and held back after it.
TEST(nothing_lasting_is_lost_in_an_outage_of_any_kind)
{
    enum {
        BLIP,
        GIVEN_UP,
        RESTART
    };
    for (int outage = BLIP; outage <= RESTART; outage++) {
        open_match();
        static const EarshotId EARLY[] = {101, 102, 201, 202};
        for (size_t i = 0; i < COUNT_OF(EARLY); i++) {
            spawn(EARLY[i], EARSHOT_KIND_PLAYER, at(20, (float)i), 0);
            assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = EARLY[i], .at = at(21, (float)i))));
        }
        rig_run(rig, 3);
        spawn(CAN, EARSHOT_KIND_PROP, at(2, 2), 0); // it arrives, though the host cannot be sure
        rig_run(rig, 0.1);
        cut_the_link();
        play_on_regardless(100);
        outage == RESTART ? restart_the_server(NULL) : await_the_break();
        play_on_regardless(200);
        assert_ok(earshot_move_door(host->sdk, SIZED(EarshotDoorMove, .door = gate().door, .open = 1)));
        assert_int_equal(earshot_shot(host->sdk, SIZED(EarshotShot, .actor = 200)), EARSHOT_WRONG_STATE);
        if (outage == GIVEN_UP) {
            match_disconnect(local_match_server(rig->local), 0, false);
            rig_run(rig, 20);
        }

        EarshotConnected connected = mend_the_link();
        assert_true(connected.resumed);
        assert_int_equal(connected.restored, outage != BLIP);
        for (EarshotId first = 100; first <= 200; first += 100) {
            assert_near(apart_m(peer_actor(host, first).at, at(6, 6)), 0, 0.01);
            assert_false(exists(first + 1));
            assert_near(apart_m(peer_actor(host, first + 2).at, at(7, 7)), 0, 0.01);
        }
        assert_true(exists(CAN));
        assert_near(gate().open, 1, 0);
        close_match();
    }
}

TEST(a_world_that_went_on_without_its_host_is_not_wound_back)
{
    open_match();
    rig_run(rig, 2);
    cut_the_link();
    await_the_break();
    match_disconnect(local_match_server(rig->local), 0, false);
    TestPeer *bob = rig_player(rig, at(1, 10));
    assert_ok(earshot_move_door(bob->sdk, SIZED(EarshotDoorMove, .door = gate().door, .open = 1)));
    rig_run(rig, 20);
    assert_true(mend_the_link().restored);
    assert_near(gate().open, 1, 0);
    close_match();
}

TEST(names_and_doors_can_be_read_in_every_frame_of_a_reconnection)
{
    open_match();
    restart_the_server(NULL);
    *local_match_faults(rig->local, host->sdk) = (LinkFaults){.delay_s = 0.1F};
    for (int tick = 0; tick < 200 && !peer_count(host, EARSHOT_EVENT_CONNECTED); tick++) {
        assert_ok(earshot_lock_door(host->sdk, gate().door, 1));
        assert_ok(earshot_get_mix_table(host->sdk, SIZED(EarshotMixTable, .wall_loss_share = 0)));
        rig_tick(rig);
    }
    rig_run(rig, 0.5);
    assert_true(peer_last(host, EARSHOT_EVENT_CONNECTED)->as.connected.restored && gate().locked);
    close_match();
}

TEST(a_world_with_other_names_starts_afresh)
{
    open_match();
    spawn(ADA, EARSHOT_KIND_PLAYER, at(5, 5), 0);
    rig_run(rig, 0.2);
    restart_the_server(TWO_ROOMS(GUARD_AT(5, 0)));
    EarshotConnected connected = mend_the_link();
    assert_false(connected.resumed || connected.restored);
    assert_false(exists(ADA));
    close_match();
}

TEST(what_the_server_declined_is_not_restored)
{
    open_match();
    assert_ok(earshot_spawn(host->sdk, SIZED(EarshotSpawn, .actor = GUARD, .archetype = 999)));
    spawn(ADA, EARSHOT_KIND_PLAYER, at(5, 5), 0);
    spawn(ADA, EARSHOT_KIND_PROP, at(1, 1), 0);
    rig_run(rig, 0.2);
    assert_int_equal(peer_last(host, EARSHOT_EVENT_REJECTED)->as.rejected.subject, ADA);
    spawn(GUARD, EARSHOT_KIND_PROP, at(3, 3), 0);
    rig_run(rig, 0.2);
    restart_the_server(NULL);
    mend_the_link();
    assert_int_equal(peer_actor(host, ADA).kind, EARSHOT_KIND_PLAYER);
    assert_int_equal(peer_actor(host, GUARD).kind, EARSHOT_KIND_PROP);
    close_match();
}

TEST(a_rejected_command_leaves_the_good_one_before_it)
{
    open_match();
    EarshotName guards = peer_name(host, EARSHOT_FACTIONS, "guards");
    EarshotBox box = {sizeof box, 1, {{10, 1.5F, 3}, {1, 1.5F, 1}, 0}, peer_name(host, EARSHOT_MATERIALS, "wood")};
    EarshotZone zone = {sizeof zone, 1, {{10, 1.5F, -3}, {1, 1.5F, 1}, 0}, .obscurance_per_m = 20};
    spawn(ADA, EARSHOT_KIND_PLAYER, at(5, 9), 0);
    for (int is_bad = 0; is_bad < 2; is_bad++) {
        box.material = is_bad ? 999 : box.material;
        zone.noise_db = is_bad ? 399 : 0;
        assert_ok(earshot_set_box(host->sdk, &box));
        assert_ok(earshot_set_zone(host->sdk, &zone));
        assert_ok(earshot_set_faction(host->sdk, ADA, is_bad ? 999 : guards));
    }
    rig_run(rig, 2);
    assert_int_equal(peer_count(host, EARSHOT_EVENT_REJECTED), 3);
    restart_the_server(NULL);
    mend_the_link();
    assert_int_equal(peer_actor(host, ADA).faction, guards);
    assert_near(clear_view(at(5, 3), at(15, 3)), 0, 0);
    assert_near(clear_view(at(5, -3), at(15, -3)), 0, 0.01);
    close_match();
}

TEST(every_belief_comes_back_and_those_of_an_idle_guard_too)
{
    open_match();
    spawn(GUARD, EARSHOT_KIND_NPC, at(3, 0), 0);
    EarshotId npcs[] = {GUARD, peer_npc(host, "cook")};
    for (EarshotId source = 1; source <= 3; source++) {
        spawn(source, EARSHOT_KIND_PROP, at(20, 12), 0);
        for (int i = 0; i < 2; i++) {
            assert_ok(earshot_stimulus(host->sdk,
                                       SIZED(EarshotStimulus, .npc = npcs[i], .source = source,
                                             .at = at(20, (float)source), .level = i ? EARSHOT_IDLE : EARSHOT_ALERT)));
        }
    }
    rig_run(rig, 2);
    restart_the_server(NULL);
    mend_the_link();
    for (EarshotId source = 1; source <= 3; source++) {
        for (int i = 0; i < 2; i++) {
            EarshotBelief belief = {.size = sizeof belief};
            assert_ok(earshot_get_belief(host->sdk, npcs[i], source, &belief));
            assert_near(apart_m(belief.at, at(20, (float)source)), 0, 0.1);
        }
    }
    assert_int_equal(peer_actor(host, npcs[1]).alert, EARSHOT_IDLE);
    close_match();
}

TEST(a_guard_that_was_once_posed_is_not_pulled_back_there)
{
    open_match();
    spawn(GUARD, EARSHOT_KIND_NPC, at(3, 0), 0);
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = GUARD, .at = at(4, 0))));
    rig_run(rig, 0.2);
    assert_ok(earshot_set_post(host->sdk, SIZED(EarshotPost, .npc = GUARD, .at = at(12, 0))));
    rig_run(rig, 15);
    cut_the_link();
    await_the_break();
    mend_the_link();
    assert_near(apart_m(peer_actor(host, GUARD).at, at(12, 0)), 0, 1);
    close_match();
}

TEST(a_patrol_replaces_a_post_and_outlasts_a_restart)
{
    open_match();
    spawn(GUARD, EARSHOT_KIND_NPC, at(3, 0), 0);
    assert_ok(earshot_set_post(host->sdk, SIZED(EarshotPost, .npc = GUARD, .at = at(12, 0))));
    const EarshotWaypoint points[] = {{at(3, 2), .wait_s = 2}, {at(6, 2), .facing = {0, 0, 1}, .wait_s = 60}};
    assert_ok(earshot_set_patrol(host->sdk, GUARD, 0, points, 2));
    rig_run(rig, 2);
    assert_near(apart_m(peer_actor(host, GUARD).at, points[0].at), 0, 0.5);
    restart_the_server(NULL);
    assert_true(mend_the_link().restored);
    rig_run(rig, 9);
    assert_near(apart_m(peer_actor(host, GUARD).at, points[1].at), 0, 0.5);
    assert_near(peer_actor(host, GUARD).facing.z, 1, 0.05);
    close_match();
}

TEST(a_host_that_misses_its_welcome_is_not_told_that_its_match_is_there)
{
    open_match();
    spawn(ADA, EARSHOT_KIND_PLAYER, at(5, 5), 0);
    rig_run(rig, 2);
    restart_the_server(NULL);
    LinkFaults *faults = local_match_faults(rig->local, host->sdk);
    *faults = (LinkFaults){.delay_s = 0.1F};
    while (rig_counts(rig)->joins == 0) {
        rig_tick(rig);
    }
    cut_the_link();
    rig_run(rig, 11);
    assert_true(mend_the_link().restored);
    rig_run(rig, 1);
    assert_true(exists(ADA));
    close_match();
}

TEST(a_box_that_moves_all_through_a_long_outage_ends_up_in_its_last_good_place)
{
    open_match();
    EarshotBox box = {sizeof box, 1, {{10, 1.5F, 0}, {1, 1.5F, 1}, 0}, peer_name(host, EARSHOT_MATERIALS, "wood")};
    restart_the_server(NULL);
    for (int move = 0; move <= 50000; move++) {
        box.volume.centre.z = (float)move / 10000;
        box.material = move < 50000 ? box.material : 999;
        assert_ok(earshot_set_box(host->sdk, &box));
    }
    mend_the_link();
    assert_in_range(rig_counts(rig)->commands, 1, 5000);
    assert_near(clear_view(at(5, 5.9F), at(15, 5.9F)), 0, 0);
    peer_forget(host);
    close_match();
}

static void *count_growth(void *calls, void *block, size_t size)
{
    *(int *)calls += size > 0;
    if (size) {
        return realloc(block, size);
    }
    free(block);
    return NULL;
}

TEST(a_host_that_keeps_spawning_under_new_ids_stops_allocating)
{
    int calls = 0;
    rig = rig_open(KEEP, NULL);
    host =
        rig_peer(rig, SIZED(EarshotOptions, .role = EARSHOT_ROLE_HOST, .resize = count_growth, .user = &calls), NULL);
    for (EarshotId id = 1; id <= 2000; id++) {
        calls = id == 300 ? 0 : calls;
        spawn(id, EARSHOT_KIND_PROP, at(5, 5), 0);
        assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = id, .at = at(6, 5))));
        assert_ok(earshot_set_detectable(host->sdk, id, EARSHOT_HEARING, 0));
        rig_tick(rig);
        assert_ok(earshot_remove(host->sdk, id));
    }
    assert_int_equal(calls, 0);
    close_match();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(actors_come_back_where_they_were_and_without_a_sound),
        cmocka_unit_test(doors_boxes_and_smoke_come_back_and_what_was_removed_does_not),
        cmocka_unit_test(a_guard_goes_on_hunting_where_it_believed_and_keeps_its_post),
        cmocka_unit_test(a_held_alert_level_is_still_held_and_one_that_was_released_is_not),
        cmocka_unit_test(a_knockout_lasts_only_for_the_time_that_was_left),
        cmocka_unit_test(a_running_sound_goes_on_and_one_that_was_stopped_does_not),
        cmocka_unit_test(a_thousand_actors_are_restored_over_a_bad_link),
        cmocka_unit_test(nothing_lasting_is_lost_in_an_outage_of_any_kind),
        cmocka_unit_test(a_world_that_went_on_without_its_host_is_not_wound_back),
        cmocka_unit_test(names_and_doors_can_be_read_in_every_frame_of_a_reconnection),
        cmocka_unit_test(a_world_with_other_names_starts_afresh),
        cmocka_unit_test(what_the_server_declined_is_not_restored),
        cmocka_unit_test(a_rejected_command_leaves_the_good_one_before_it),
        cmocka_unit_test(every_belief_comes_back_and_those_of_an_idle_guard_too),
        cmocka_unit_test(a_guard_that_was_once_posed_is_not_pulled_back_there),
        cmocka_unit_test(a_host_that_misses_its_welcome_is_not_told_that_its_match_is_there),
        cmocka_unit_test(a_box_that_moves_all_through_a_long_outage_ends_up_in_its_last_good_place),
        cmocka_unit_test(a_patrol_replaces_a_post_and_outlasts_a_restart),
        cmocka_unit_test(a_host_that_keeps_spawning_under_new_ids_stops_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
