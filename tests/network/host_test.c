// Everything that a game's own server can do, and sees the result of, through the SDK.
#include "rig.h"

#define ADA 10
#define GUARD 20
#define CAN 30

static TestPeer *host;

static TestRig *open_with_host(const char *world)
{
    TestRig *rig = rig_open(world, NULL);
    host = rig_host(rig);
    return rig;
}

static void close_without_rejections(TestRig *rig)
{
    rig_run(rig, 0.1);
    peer_assert_none_rejected(host);
    assert_int_equal(rig_counts(rig)->rejections[EARSHOT_NOT_POSSIBLE], 0);
    rig_close(rig);
}

static void spawn(EarshotId id, uint32_t kind, EarshotVec3 feet, uint32_t flags)
{
    EarshotSpawn *asked =
        SIZED(EarshotSpawn, .actor = id, .kind = kind, .flags = flags, .at = feet, .facing = {1, 0, 0});
    assert_ok(earshot_spawn(host->sdk, asked));
}

// A guard that the host moves, and so stands still, with a player in front of it.
static TestRig *open_face_to_face(const char *world)
{
    TestRig *rig = open_with_host(world);
    spawn(GUARD, EARSHOT_KIND_NPC, at(4, 0), EARSHOT_SPAWN_HOSTED);
    spawn(ADA, EARSHOT_KIND_PLAYER, at(12, 0), 0);
    return rig;
}

static bool is_in_view_after(TestRig *rig, double seconds)
{
    rig_run(rig, seconds);
    EarshotMeter meter = {.size = sizeof meter};
    return earshot_get_meter(host->sdk, GUARD, ADA, &meter) == EARSHOT_OK && meter.in_view;
}

static EarshotAnswer ask(TestRig *rig, EarshotVec3 listener, EarshotVec3 source)
{
    static uint32_t id;
    listener.y = source.y = 1.5F;
    EarshotName kind = peer_name(host, EARSHOT_SOUND_KINDS, "footstep");
    assert_ok(earshot_ask(
        host->sdk, SIZED(EarshotQuestion, .id = ++id, .listener_at = listener, .source_at = source, .kind = kind)));
    rig_run(rig, 0.1);
    EarshotAnswer answer = peer_last(host, EARSHOT_EVENT_ANSWER)->as.answer;
    assert_int_equal(answer.id, id);
    return answer;
}

TEST(actors_are_spawned_moved_and_removed_under_the_hosts_own_ids)
{
    TestRig *rig = open_with_host(TWO_ROOMS(""));
    TestPeer *observer = rig_peer(rig, SIZED(EarshotOptions, .role = EARSHOT_ROLE_OBSERVER), NULL);
    spawn(ADA, EARSHOT_KIND_PLAYER, at(-5, 0), 0);
    rig_run(rig, 0.1);
    assert_int_equal(peer_last(host, EARSHOT_EVENT_SPAWNED)->as.presence.actor, ADA);
    EarshotId public_id = peer_last(observer, EARSHOT_EVENT_SPAWNED)->as.presence.actor;
    assert_true(public_id >= EARSHOT_FIRST_SERVER_ID);
    assert_int_equal(peer_actor(observer, public_id).host_id, ADA);

    // Through the wall at 30 m/s: a host is trusted.
    rig_walk(rig, host, (EarshotPose){.actor = ADA, .at = at(-5, 0), .stance = EARSHOT_STANCE_PRONE}, at(5, 0), 30);
    assert_near(apart_m(peer_actor(observer, public_id).at, at(5, 0)), 0, 0.01);
    assert_int_equal(peer_actor(host, ADA).stance, EARSHOT_STANCE_PRONE);
    peer_forget(host);
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = ADA, .at = at(20, 0), .teleports = 1)));
    rig_run(rig, 0.3);
    assert_near(peer_actor(host, ADA).at.x, 20, 0.01);
    assert_int_equal(peer_sounds(host, "footstep"), 0);

    assert_ok(earshot_remove(host->sdk, ADA));
    spawn(ADA, EARSHOT_KIND_PROP, at(1, 1), 0);
    rig_run(rig, 0.1);
    assert_int_equal(peer_last(host, EARSHOT_EVENT_REMOVED)->as.presence.actor, ADA);
    assert_int_equal(peer_actor(host, ADA).kind, EARSHOT_KIND_PROP);
    assert_near(peer_actor(host, ADA).at.x, 1, 0.01);

    assert_ok(earshot_disconnect(host->sdk));
    rig_run(rig, 0.1);
    assert_int_equal(peer_actor_count(observer), 0);
    close_without_rejections(rig);
}

TEST(a_pose_that_overtakes_its_spawn_is_not_lost)
{
    TestRig *rig = open_with_host(TWO_ROOMS(""));
    spawn(ADA, EARSHOT_KIND_PLAYER, at(-5, 0), 0);
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = ADA, .at = at(-6, 0))));
    rig_run(rig, 0.2);
    assert_near(peer_actor(host, ADA).at.x, -6, 0.01);
    close_without_rejections(rig);
}

TEST(each_mistake_is_rejected_with_its_reason)
{
    TestRig *rig = open_face_to_face(TWO_ROOMS(""));
    spawn(ADA, EARSHOT_KIND_PLAYER, at(0, 0), 0);
    assert_ok(earshot_remove(host->sdk, 999));
    assert_ok(earshot_set_faction(host->sdk, ADA, 999));
    assert_ok(earshot_set_alert(host->sdk, ADA, EARSHOT_ALERT));
    rig_run(rig, 0.1);
    const uint64_t *rejections = rig_counts(rig)->rejections;
    assert_int_equal(rejections[EARSHOT_ID_IN_USE], 1);
    assert_int_equal(rejections[EARSHOT_UNKNOWN_ACTOR], 1);
    assert_int_equal(rejections[EARSHOT_UNKNOWN_NAME], 1);
    assert_int_equal(peer_count(host, EARSHOT_EVENT_REJECTED), 4);
    EarshotRejected last = peer_last(host, EARSHOT_EVENT_REJECTED)->as.rejected;
    assert_string_equal(last.command, "set_alert");
    assert_contains(last.detail, "hosted_10");
    rig_close(rig);
}

TEST(percepts_beliefs_and_intents_follow_a_sighting)
{
    TestRig *rig = open_face_to_face(TWO_ROOMS(""));
    rig_run(rig, 3);
    assert_int_equal(peer_percepts(host, EARSHOT_SEEN), 1);
    assert_true(peer_percepts(host, EARSHOT_FOCUSED));
    EarshotBelief belief = {.size = sizeof belief};
    assert_ok(earshot_get_belief(host->sdk, GUARD, ADA, &belief));
    assert_near(apart_m(belief.at, at(12, 0)), 0, 0.1);
    assert_int_equal(belief.sight, EARSHOT_TRACKING_DETECTED);

    EarshotIntent intent = {.size = sizeof intent};
    assert_ok(earshot_get_intent(host->sdk, GUARD, &intent));
    assert_int_equal(intent.activity, EARSHOT_ACTIVITY_CHASE);
    assert_int_equal(peer_last(host, EARSHOT_EVENT_ACTIVITY)->as.intent.activity, EARSHOT_ACTIVITY_CHASE);
    assert_true(intent.to.x > 9 && intent.speed_m_per_s > 1);
    assert_near(peer_actor(host, GUARD).at.x, 4, 0.01);

    assert_ok(earshot_set_detectable(host->sdk, ADA, EARSHOT_SIGHT, 0));
    assert_false(is_in_view_after(rig, 2));
    assert_int_equal(peer_percepts(host, EARSHOT_LOST), 1);
    assert_ok(earshot_forget(host->sdk, GUARD, ADA));
    assert_ok(earshot_set_alert(host->sdk, GUARD, EARSHOT_IDLE));
    rig_run(rig, 0.2);
    assert_int_equal(earshot_get_belief(host->sdk, GUARD, ADA, &belief), EARSHOT_NOT_FOUND);
    assert_int_equal(peer_actor(host, GUARD).alert, EARSHOT_IDLE);
    close_without_rejections(rig);
}

TEST(smoke_boxes_and_leaning_change_what_is_seen)
{
    TestRig *rig = open_face_to_face(TWO_ROOMS(""));
    EarshotVolume between = {.centre = {10, 1.5F, 0}, .half_m = {0.5F, 1.5F, 0.5F}};
    assert_true(is_in_view_after(rig, 0.3));
    assert_ok(earshot_set_zone(host->sdk, SIZED(EarshotZone, .id = 1, .volume = between, .obscurance_per_m = 20)));
    assert_false(is_in_view_after(rig, 0.3));
    assert_ok(earshot_remove_zone(host->sdk, 1));
    assert_true(is_in_view_after(rig, 0.3));

    EarshotName wood = peer_name(host, EARSHOT_MATERIALS, "wood");
    assert_ok(earshot_set_box(host->sdk, SIZED(EarshotBox, .id = 1, .volume = between, .material = wood)));
    assert_false(is_in_view_after(rig, 0.3));
    EarshotPosture leaning = {.eye = {0, 1.6F, 1.2F}, .head = {0, 1.6F, 1.2F}, .chest = {0, 1.3F, 1}};
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = ADA, .at = at(12, 0), .posture = leaning)));
    assert_true(is_in_view_after(rig, 0.3));
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = ADA, .at = at(12, 0))));
    assert_false(is_in_view_after(rig, 0.3));
    assert_ok(earshot_remove_box(host->sdk, 1));
    assert_true(is_in_view_after(rig, 0.3));
    close_without_rejections(rig);
}

TEST(lights_change_what_is_seen)
{
    TestRig *rig = open_face_to_face(TWO_ROOMS(WITH("ambient_light" : 0, "archetypes"
                                                    : {"guard" : {"sight" : {"dark_gain" : 0}}}, "lights"
                                                    : [ {"name" : "lamp", "at" : [ 12, 3, 0 ], "on" : false} ])));
    EarshotName lamp = peer_name(host, EARSHOT_LIGHTS, "lamp");
    assert_false(is_in_view_after(rig, 0.5));
    assert_ok(earshot_switch_light(host->sdk, lamp, 1));
    assert_true(is_in_view_after(rig, 0.5));
    assert_ok(earshot_switch_light(host->sdk, lamp, 0));
    assert_false(is_in_view_after(rig, 0.5));
    assert_ok(earshot_set_light(
        host->sdk, SIZED(EarshotLight, .id = 5, .follows = GUARD, .range_m = 30, .brightness = 1, .cone_deg = 40)));
    assert_true(is_in_view_after(rig, 0.5));
    assert_ok(earshot_remove_light(host->sdk, 5));
    assert_false(is_in_view_after(rig, 0.5));
    assert_ok(earshot_set_light_level(host->sdk, ADA, 1));
    assert_true(is_in_view_after(rig, 0.5));
    close_without_rejections(rig);
}

TEST(life_faction_team_and_archetype_can_change)
{
    TestRig *rig = open_face_to_face(TWO_ROOMS(""));
    assert_ok(earshot_set_life(host->sdk, GUARD, EARSHOT_LIFE_UNCONSCIOUS, 1));
    assert_false(is_in_view_after(rig, 0.5));
    assert_int_equal(peer_actor(host, GUARD).life, EARSHOT_LIFE_UNCONSCIOUS);
    assert_true(is_in_view_after(rig, 1));
    assert_int_equal(peer_count(host, EARSHOT_EVENT_LIFE), 2);

    assert_ok(earshot_set_faction(host->sdk, ADA, peer_name(host, EARSHOT_FACTIONS, "guards")));
    assert_false(is_in_view_after(rig, 0.5));
    assert_ok(earshot_set_team(host->sdk, ADA, 1));
    assert_ok(earshot_set_team(host->sdk, GUARD, 2));
    assert_true(is_in_view_after(rig, 0.5));
    assert_ok(earshot_set_life(host->sdk, ADA, EARSHOT_LIFE_DEAD, 0));
    assert_ok(earshot_set_team(host->sdk, ADA, 2));
    rig_run(rig, 4);
    assert_int_equal(peer_percepts(host, EARSHOT_FOUND_BODY), 1);

    EarshotName microphone = peer_name(host, EARSHOT_ARCHETYPES, "microphone");
    assert_ok(earshot_set_archetype(host->sdk, GUARD, microphone));
    rig_run(rig, 0.1);
    assert_int_equal(peer_actor(host, GUARD).archetype, microphone);
    close_without_rejections(rig);
}

TEST(doors_and_noise_change_the_answers)
{
    TestRig *rig = open_with_host(TWO_ROOMS(
        WITH("zones"
             : [ {"name" : "generator", "min" : [ 1, 0, 8 ], "max" : [ 4, 3, 12 ], "noise_db" : 80, "on" : false} ])));
    EarshotName gate = peer_name(host, EARSHOT_DOORS, "gate");
    EarshotAnswer shut = ask(rig, at(2, 10), at(-2, 10));
    assert_near(shut.clear_view, 0, 0);
    assert_false(shut.heard);

    assert_ok(
        earshot_move_door(host->sdk, SIZED(EarshotDoorMove, .door = gate, .open = 1, .flags = EARSHOT_DOOR_SILENT)));
    EarshotAnswer open = ask(rig, at(2, 10), at(-2, 10));
    assert_near(open.clear_view, 1, 0);
    assert_true(open.heard && open.level_db > shut.level_db + 5);
    assert_int_equal(peer_sounds(host, "door"), 0);
    assert_ok(earshot_switch_zone(host->sdk, peer_name(host, EARSHOT_ZONES, "generator"), 1));
    assert_false(ask(rig, at(2, 10), at(-2, 10)).heard);

    assert_ok(earshot_lock_door(host->sdk, gate, 1));
    rig_run(rig, 0.1);
    assert_true(peer_last(host, EARSHOT_EVENT_DOOR)->as.door.locked);
    assert_ok(earshot_move_door(host->sdk, SIZED(EarshotDoorMove, .door = gate, .flags = EARSHOT_DOOR_DESTROY)));
    TestPeer *latecomer = rig_player(rig, at(-20, 0));
    EarshotDoor door = {.size = sizeof door};
    assert_ok(earshot_get_door(latecomer->sdk, gate, &door));
    assert_true(door.destroyed);
    assert_int_equal(peer_sounds(host, "breakage"), 1);
    close_without_rejections(rig);
}

static uint32_t is_knock_heard(TestRig *rig, float speed_m_per_s)
{
    peer_forget(host);
    assert_ok(
        earshot_contact(host->sdk, SIZED(EarshotContact, .prop = CAN, .force_n = 50, .speed_m_per_s = speed_m_per_s,
                                         .relative_speed_m_per_s = -1, .game_id = 3)));
    rig_run(rig, 0.2);
    assert_int_equal(host->events.items[0].type, EARSHOT_EVENT_SOUND_MADE);
    assert_int_equal(host->events.items[0].as.sound_made.blow,
                     speed_m_per_s > 3 ? EARSHOT_BLOW_HARD : EARSHOT_BLOW_SOFT);
    return peer_count(host, EARSHOT_EVENT_HEARD);
}

TEST(contacts_sound_and_blame_and_settling_excuse_them)
{
    TestRig *rig = open_with_host(TWO_ROOMS(WITH("prop_kinds" : {"prop" : {"settle_s" : 1}})));
    spawn(GUARD, EARSHOT_KIND_NPC, at(14, 0), EARSHOT_SPAWN_HOSTED);
    spawn(CAN, EARSHOT_KIND_PROP, at(6, 0), 0);
    rig_run(rig, 0.1);
    assert_false(is_knock_heard(rig, 1));
    rig_run(rig, 1);
    assert_ok(earshot_touch(host->sdk, GUARD, CAN));
    assert_false(is_knock_heard(rig, 5));
    rig_run(rig, 1.5);
    assert_ok(earshot_wake_prop(host->sdk, CAN));
    assert_false(is_knock_heard(rig, 5));
    rig_run(rig, 1.5);
    assert_true(is_knock_heard(rig, 5));
    EarshotHeard heard = peer_last(host, EARSHOT_EVENT_HEARD)->as.heard;
    assert_int_equal(heard.emitter, CAN);
    assert_int_equal(heard.game_id, 3);
    assert_near(apart_m(heard.believed_at, at(6, 0)), 0, 2.5);
    close_without_rejections(rig);
}

TEST(footwork_switches_derived_steps_and_sets_their_surface)
{
    TestRig *rig = open_with_host(TWO_ROOMS(""));
    spawn(ADA, EARSHOT_KIND_PLAYER, at(5, 0), 0);
    EarshotName gravel = peer_name(host, EARSHOT_MATERIALS, "gravel");
    assert_ok(earshot_set_footwork(host->sdk, ADA, 1, gravel));
    rig_walk(rig, host, (EarshotPose){.actor = ADA, .at = at(5, 0)}, at(8, 0), 2);
    assert_int_equal(peer_last(host, EARSHOT_EVENT_SOUND_MADE)->as.sound_made.surface, gravel);

    assert_ok(earshot_set_footwork(host->sdk, ADA, 0, 0));
    rig_run(rig, 0.1);
    peer_forget(host);
    rig_walk(rig, host, (EarshotPose){.actor = ADA, .at = at(8, 0)}, at(11, 0), 2);
    assert_int_equal(peer_sounds(host, "footstep"), 0);
    assert_ok(earshot_footstep(host->sdk, SIZED(EarshotFootstep, .actor = ADA, .surface = gravel)));
    EarshotName debris = peer_name(host, EARSHOT_SOUND_KINDS, "debris");
    assert_ok(earshot_noise(host->sdk, SIZED(EarshotNoise, .kind = debris, .gain_db = 10, .at = {9, 1, 9})));
    rig_run(rig, 0.1);
    assert_int_equal(peer_sounds(host, "footstep"), 1);
    assert_near(peer_last(host, EARSHOT_EVENT_SOUND_MADE)->as.sound_made.level_db, 65, 0.1);
    close_without_rejections(rig);
}

TEST(an_npc_obeys_stimuli_posts_routines_and_teleports)
{
    TestRig *rig = open_with_host(TWO_ROOMS(WITH("npcs" : [ {"name" : "sentry", "at" : [ 20, 0, 10 ]} ])));
    assert_ok(earshot_remove(host->sdk, peer_npc(host, "sentry")));
    spawn(GUARD, EARSHOT_KIND_NPC, at(5, 0), 0);
    assert_ok(earshot_set_post(host->sdk, SIZED(EarshotPost, .npc = GUARD, .at = at(8, 0))));
    rig_run(rig, 5);
    assert_near(apart_m(peer_actor(host, GUARD).at, at(8, 0)), 0, 0.5);

    assert_ok(earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = GUARD, .to = at(17, 10))));
    assert_ok(earshot_set_routine(host->sdk, GUARD, peer_name(host, EARSHOT_NPCS, "sentry")));
    rig_run(rig, 5);
    assert_near(apart_m(peer_actor(host, GUARD).at, at(20, 10)), 0, 0.5);

    assert_ok(earshot_stimulus(host->sdk, SIZED(EarshotStimulus, .npc = GUARD, .cause = EARSHOT_CAUSE_DAMAGE,
                                                .at = at(10, 10), .level = EARSHOT_ALERT, .importance = 100)));
    rig_run(rig, 2);
    assert_int_equal(peer_last(host, EARSHOT_EVENT_ALERT)->as.alert.cause, EARSHOT_CAUSE_DAMAGE);
    assert_true(peer_actor(host, GUARD).at.x < 18);
    close_without_rejections(rig);
}

static EarshotHint hint_after(TestRig *rig, EarshotId emitter)
{
    rig_run(rig, 0.2);
    EarshotHint hint = {.size = sizeof hint};
    assert_ok(earshot_get_hint(host->sdk, ADA, emitter, &hint));
    return hint;
}

TEST(a_listening_player_gets_its_own_mix_and_list_of_whom_it_may_know)
{
    TestRig *rig = open_with_host(TWO_ROOMS(""));
    spawn(ADA, EARSHOT_KIND_PLAYER, at(5, 0), EARSHOT_SPAWN_LISTENS);
    spawn(1, EARSHOT_KIND_PLAYER, at(10, 5), 0);
    spawn(2, EARSHOT_KIND_PLAYER, at(10, -5), 0);
    spawn(3, EARSHOT_KIND_PLAYER, at(-5, 0), 0);
    rig_run(rig, 1);
    EarshotKnown known = {.size = sizeof known};
    assert_ok(earshot_get_known(host->sdk, ADA, 1, &known));
    assert_int_equal(earshot_get_known(host->sdk, ADA, 3, &known), EARSHOT_NOT_FOUND);

    assert_ok(earshot_damage(host->sdk, 2, ADA));
    assert_int_equal(hint_after(rig, 2).bucket, EARSHOT_BUCKET_HIGH);
    assert_ok(earshot_importance(
        host->sdk, SIZED(EarshotImportance, .actor = 1, .listener = ADA, .importance = 120, .seconds = 5)));
    assert_int_equal(hint_after(rig, 1).bucket, EARSHOT_BUCKET_HIGH);
    assert_int_not_equal(hint_after(rig, 2).bucket, EARSHOT_BUCKET_HIGH);

    assert_ok(earshot_shot(host->sdk, SIZED(EarshotShot, .actor = 3)));
    rig_run(rig, 0.2);
    assert_int_equal(peer_last(host, EARSHOT_EVENT_SOUND)->as.sound.sound.listener, ADA);
    assert_ok(earshot_get_known(host->sdk, ADA, 3, &known));
    assert_int_equal(known.knowledge, EARSHOT_ONLY_HEARD);

    assert_ok(earshot_remove(host->sdk, ADA));
    rig_run(rig, 0.2);
    assert_int_equal(earshot_known_at(host->sdk, 0, &known), EARSHOT_NOT_FOUND);
    assert_int_equal(earshot_hint_at(host->sdk, 0, SIZED(EarshotHint, .bucket = 0)), EARSHOT_NOT_FOUND);
    close_without_rejections(rig);
}

static EarshotVec3 place_in_grid(EarshotId id, int tick)
{
    uint32_t row = id / 40;
    return at(2 + (float)(id % 40) * 0.5F + 0.03F * (float)tick, (float)row - 13);
}

TEST(one_connection_carries_a_thousand_moving_actors_in_every_tick)
{
    TestRig *rig = open_with_host(TWO_ROOMS(""));
    for (EarshotId id = 1; id <= 1000; id++) {
        spawn(id, EARSHOT_KIND_PROP, place_in_grid(id, 0), 0);
    }
    for (int tick = 1; tick <= 30; tick++) {
        for (EarshotId id = 1; id <= 1000; id++) {
            assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = id, .at = place_in_grid(id, tick))));
        }
        rig_tick(rig);
        for (EarshotId id = 1; tick > 2 && id <= 1000; id++) {
            assert_near(apart_m(peer_actor(host, id).at, place_in_grid(id, tick - 1)), 0, 0.01);
        }
    }
    close_without_rejections(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(actors_are_spawned_moved_and_removed_under_the_hosts_own_ids),
        cmocka_unit_test(a_pose_that_overtakes_its_spawn_is_not_lost),
        cmocka_unit_test(each_mistake_is_rejected_with_its_reason),
        cmocka_unit_test(percepts_beliefs_and_intents_follow_a_sighting),
        cmocka_unit_test(smoke_boxes_and_leaning_change_what_is_seen),
        cmocka_unit_test(lights_change_what_is_seen),
        cmocka_unit_test(life_faction_team_and_archetype_can_change),
        cmocka_unit_test(doors_and_noise_change_the_answers),
        cmocka_unit_test(contacts_sound_and_blame_and_settling_excuse_them),
        cmocka_unit_test(footwork_switches_derived_steps_and_sets_their_surface),
        cmocka_unit_test(an_npc_obeys_stimuli_posts_routines_and_teleports),
        cmocka_unit_test(a_listening_player_gets_its_own_mix_and_list_of_whom_it_may_know),
        cmocka_unit_test(one_connection_carries_a_thousand_moving_actors_in_every_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
