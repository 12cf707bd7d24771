// A host places, moves and removes parts, and its SDK puts them back after a restart.
#include "network/rig.h"
#include "sim/environment/placements.h"
#include "support/test_parts.h"

#include <string.h>

static TestRig *rig;
static TestPeer *host;

static void open_match(const char *world)
{
    rig = rig_open(world, NULL);
    host = rig_host(rig);
    rig_run(rig, 0.2);
}

static void close_match(void)
{
    peer_assert_none_rejected(host);
    rig_close(rig);
}

static void place(uint32_t id, const char *part, EarshotVec3 origin)
{
    EarshotName name = peer_name(host, EARSHOT_PARTS, part);
    assert_ok(earshot_place(host->sdk, SIZED(EarshotPlacement, .id = id, .part = name, .at = origin)));
}

static void place_mesh(uint32_t id, uint32_t mesh, EarshotVec3 origin)
{
    assert_ok(earshot_place(host->sdk, SIZED(EarshotPlacement, .id = id, .mesh = mesh, .at = origin)));
}

// Strips of a wall along x = 0, from z = -2 to 2.
static EarshotTriangle *wall_of(uint32_t count)
{
    EarshotTriangle *triangles = ARENA_NEW(scratch_arena(), EarshotTriangle, count);
    EarshotName concrete = peer_name(host, EARSHOT_MATERIALS, "concrete");
    for (uint32_t i = 0; i + 1 < count; i += 2) {
        float near = -2 + 4.0F * (float)i / (float)count;
        float far = -2 + 4.0F * (float)(i + 2) / (float)count;
        triangles[i] = (EarshotTriangle){{0, 0, near}, {0, 0, far}, {0, 3, far}, concrete};
        triangles[i + 1] = (EarshotTriangle){{0, 0, near}, {0, 3, far}, {0, 3, near}, concrete};
    }
    return triangles;
}

// Along z = 0.1.
static bool sees(float from_x, float to_x)
{
    assert_ok(earshot_ask(
        host->sdk, SIZED(EarshotQuestion, .listener_at = {from_x, 1.5F, 0.1F}, .source_at = {to_x, 1.5F, 0.1F})));
    rig_run(rig, 0.1);
    return peer_last(host, EARSHOT_EVENT_ANSWER)->as.answer.clear_view > 0.5F;
}

static EarshotDoor door_of(const TestPeer *peer, const char *name)
{
    EarshotDoor door = {.size = sizeof door};
    assert_ok(earshot_get_door(peer->sdk, peer_name(peer, EARSHOT_DOORS, name), &door));
    return door;
}

static void open_door(const char *name)
{
    assert_ok(earshot_move_door(host->sdk, SIZED(EarshotDoorMove, .door = door_of(host, name).door, .open = 1)));
}

static EarshotId pail_of(const char *name)
{
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(host->sdk, i, &actor) == EARSHOT_OK; i++) {
        if (actor.kind == EARSHOT_KIND_PROP && actor.name == peer_name(host, EARSHOT_PROPS, name)) {
            return actor.id;
        }
    }
    return 0;
}

static void restart_the_server(void)
{
    local_match_faults(rig->local, host->sdk)->cut = true;
    local_match_crash(rig->local);
    fixture_restart(&rig->fixture, &(SimConfig){.tick_hz = 30, .max_actors = 1024});
    local_match_start_again(rig->local, rig->fixture.sim);
    rig_run(rig, 5.5);
}

static void mend_the_link(void)
{
    uint32_t before = peer_count(host, EARSHOT_EVENT_CONNECTED);
    local_match_faults(rig->local, host->sdk)->cut = false;
    for (int tick = 0; tick < 100 && peer_count(host, EARSHOT_EVENT_CONNECTED) == before; tick++) {
        rig_tick(rig);
    }
    rig_run(rig, 0.2);
    assert_true(peer_last(host, EARSHOT_EVENT_CONNECTED)->as.connected.resumed);
}

static void assert_rejected(EarshotStatus reason, const char *detail)
{
    rig_run(rig, 0.1);
    assert_int_equal(peer_count(host, EARSHOT_EVENT_REJECTED), 1);
    assert_int_equal(peer_last(host, EARSHOT_EVENT_REJECTED)->as.rejected.reason, reason);
    assert_contains(peer_last(host, EARSHOT_EVENT_REJECTED)->as.rejected.detail, detail);
    peer_forget(host);
}

TEST(a_part_comes_moves_and_goes_with_all_that_it_holds)
{
    open_match(PARTS_YARD(""));
    TestPeer *ada = rig_player(rig, at(-3, 0));
    place(7, "gatehouse", at(0, 0));
    assert_false(sees(-1, 1));
    assert_int_equal(peer_last(host, EARSHOT_EVENT_PLACED)->as.placement.id, 7);
    assert_near(peer_actor(host, peer_npc(host, "#7/warder")).at.x, 1, 0.01);
    EarshotName gate = door_of(ada, "#7/gate").door;
    assert_int_equal(peer_last(ada, EARSHOT_EVENT_DOOR)->as.door.door, gate);

    rig_walk(rig, ada, (EarshotPose){.at = at(-3, 0)}, at(-1.5F, 0), 1.5F);
    assert_ok(earshot_move_door(ada->sdk, SIZED(EarshotDoorMove, .door = gate, .open = 1)));
    rig_run(rig, 0.1);
    assert_true(sees(-1, 4));
    assert_true(door_of(host, "#7/gate").open == 1 && door_of(ada, "#7/gate").open == 1);
    assert_ok(earshot_switch_zone(host->sdk, peer_name(host, EARSHOT_ZONES, "#7/smoke"), 1));
    assert_false(sees(-1, 4));

    place(7, "gatehouse", at(5, 0));
    assert_true(sees(-1, 6)); // the gate is still open
    assert_false(sees(6, 9));
    assert_int_equal(peer_count(host, EARSHOT_EVENT_PLACED), 1);

    assert_ok(earshot_unplace(host->sdk, 7));
    assert_true(sees(-1, 9));
    assert_int_equal(peer_actor_count(host), 1);
    assert_int_equal(peer_last(host, EARSHOT_EVENT_UNPLACED)->as.placement.id, 7);
    assert_int_equal(peer_last(ada, EARSHOT_EVENT_DOOR_REMOVED)->as.door.door, gate);
    assert_int_equal(earshot_get_door(ada->sdk, gate, SIZED(EarshotDoor, .door = 0)), EARSHOT_NOT_FOUND);
    assert_int_equal(earshot_find_name(ada->sdk, EARSHOT_DOORS, "#7/gate"), 0);
    assert_int_equal(peer_count(ada, EARSHOT_EVENT_PLACED) + peer_count(ada, EARSHOT_EVENT_UNPLACED), 0);
    close_match();
}

TEST(a_door_that_takes_over_a_name_or_a_number_starts_afresh)
{
    open_match(PARTS_YARD(WITH_GATEHOUSE));
    TestPeer *ada = rig_player(rig, at(-2, 0));
    place(1, "gatehouse", at(0, 0));
    rig_run(rig, 0.1);
    open_door("#1/gate");
    rig_run(rig, 0.2);
    EarshotName west = door_of(host, "west/gate").door;
    open_door("west/gate");
    assert_ok(
        earshot_move_door(host->sdk, SIZED(EarshotDoorMove, .door = door_of(host, "#1/gate").door, .open = 0.5F)));
    assert_ok(earshot_unplace(host->sdk, peer_name(host, EARSHOT_PLACEMENTS, "west")));
    place(1, "hatch", at(0, 0));
    rig_run(rig, 0.5);

    TestPeer *late = rig_player(rig, at(3, 0));
    const TestPeer *const peers[] = {host, ada, late};
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
        EarshotDoor lid = door_of(peers[i], "#1/lid");
        assert_true(lid.open == 0 && lid.locked);
        assert_int_equal(earshot_get_door(peers[i]->sdk, west, &lid), EARSHOT_NOT_FOUND);
    }
    assert_ok(earshot_lock_door(host->sdk, west, 0));
    assert_rejected(EARSHOT_UNKNOWN_NAME, "");
    close_match();
}

TEST(players_start_at_the_spawns_of_a_part)
{
    open_match(PARTS_YARD(""));
    place(1, "camp", at(9, 4));
    rig_run(rig, 0.1);
    TestPeer *ada = rig_peer(rig, SIZED(EarshotOptions, .role = EARSHOT_ROLE_PLAYER), NULL);
    rig_run(rig, 0.1);
    assert_near(apart_m(peer_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.at, at(9, 4)), 0, 0.01);
    close_match();
}

TEST(a_mesh_far_longer_than_a_message_crosses_a_bad_link_whole)
{
    open_match(PARTS_YARD(""));
    *local_match_faults(rig->local, host->sdk) = (LinkFaults){.loss = 0.1F, .delay_s = 0.03F, .jitter_s = 0.02F};
    assert_ok(earshot_set_mesh(host->sdk, 5, wall_of(2000), 2000));
    place_mesh(1, 5, at(0, 0));
    place_mesh(2, 5, at(4, 0));
    rig_run(rig, 2);
    *local_match_faults(rig->local, host->sdk) = (LinkFaults){0};
    assert_int_equal(sim_mesh(rig->fixture.sim, 5)->def.mesh.triangles.count, 2000);
    assert_true(!sees(-1, 1) && sees(1, 3) && !sees(3, 5));
    close_match();
}

TEST(bad_input_is_rejected_with_its_reason_and_the_match_goes_on)
{
    open_match(PARTS_YARD(WITH_GATEHOUSE));
    EarshotTriangle *wall = wall_of(2);
    assert_int_equal(earshot_set_mesh(host->sdk, 1, NULL, 2), EARSHOT_INVALID_ARGUMENT);
    assert_int_equal(earshot_set_mesh(host->sdk, 1, wall, EARSHOT_MAX_TRIANGLES + 1), EARSHOT_INVALID_ARGUMENT);
    const EarshotTriangle broken[] = {wall[0],
                                      {.b.y = NAN},
                                      wall[0],
                                      {.a.x = 3000, .b.x = -3000, .c.y = 1, .material = 1},
                                      wall[0],
                                      {.a.x = 1, .c.y = 1, .material = 999},
                                      {.a.x = 1, .c.y = 1},
                                      {.material = 1}};
    assert_int_equal(earshot_set_mesh(host->sdk, 1, broken, 2), EARSHOT_INVALID_ARGUMENT);
    assert_ok(earshot_set_mesh(host->sdk, 1, broken + 2, 2));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "the limit is 4096 m");
    assert_ok(earshot_set_mesh(host->sdk, 1, broken + 4, 2));
    assert_rejected(EARSHOT_UNKNOWN_NAME, "triangle number 1");
    assert_ok(earshot_set_mesh(host->sdk, 1, broken + 6, 1));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "number 0: material");
    assert_ok(earshot_set_mesh(host->sdk, 1, broken + 7, 1));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "none with an area");
    assert_ok(earshot_set_mesh(host->sdk, 1, NULL, 0));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "no triangles");

    place_mesh(1, 1, at(0, 0));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "no mesh has the id 1");
    assert_ok(earshot_place(host->sdk, SIZED(EarshotPlacement, .id = 1, .part = 99)));
    assert_rejected(EARSHOT_UNKNOWN_NAME, "");
    place_mesh(1, 0, at(0, 0));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "either a part or a mesh");
    place(1, "gatehouse", at(5000, 0));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "the limit is 4096 m");
    place(0, "gatehouse", at(0, 0));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "an id from 1 to 4096");
    place(5000, "gatehouse", at(0, 0));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "from 1 to 4096");
    place(peer_name(host, EARSHOT_PLACEMENTS, "west"), "hatch", at(0, 0));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "keeps its part");

    assert_ok(earshot_set_mesh(host->sdk, 1, wall, 2));
    place_mesh(1, 1, at(0, 0));
    assert_ok(earshot_remove_mesh(host->sdk, 1));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "in use as \"#1\"");
    assert_ok(earshot_set_mesh(host->sdk, 1, wall, 1));
    assert_rejected(EARSHOT_NOT_POSSIBLE, "in use as \"#1\"");
    restart_the_server();
    mend_the_link();
    assert_false(sees(-1, 1));
    assert_int_equal(sim_mesh(rig->fixture.sim, 1)->def.mesh.triangles.count, 2);
    close_match();
}

TEST(parts_come_back_after_a_restart_as_they_stood)
{
    open_match(PARTS_YARD(WITH_GATEHOUSE));
    place(1, "gatehouse", at(-4, 0)); // so that the others' doors and actors get other numbers the second time
    place(2, "gatehouse", at(0, 0));
    place(3, "gatehouse", at(9, 3));
    assert_ok(earshot_set_mesh(host->sdk, 8, wall_of(200), 200));
    assert_ok(earshot_set_mesh(host->sdk, 9, wall_of(2), 2));
    place_mesh(4, 8, at(10, 0));
    rig_run(rig, 0.2);
    open_door("#2/gate");
    open_door("#3/gate");
    assert_ok(earshot_switch_zone(host->sdk, peer_name(host, EARSHOT_ZONES, "#2/smoke"), 1));
    assert_ok(earshot_set_life(host->sdk, peer_npc(host, "#2/warder"), EARSHOT_LIFE_DEAD, 0));
    assert_ok(earshot_remove(host->sdk, pail_of("#2/pail")));
    assert_ok(earshot_remove(host->sdk, peer_npc(host, "#3/warder")));
    assert_ok(earshot_unplace(host->sdk, 1));
    assert_ok(earshot_unplace(host->sdk, peer_name(host, EARSHOT_PLACEMENTS, "west")));
    assert_ok(earshot_remove_mesh(host->sdk, 9));
    place(2, "gatehouse", at(2, 0));
    assert_ok(earshot_unplace(host->sdk, 3));
    place(3, "gatehouse", at(9, 3));
    rig_run(rig, 3);
    EarshotName gate = door_of(host, "#2/gate").door;

    for (int restart = 0; restart < 2; restart++) {
        restart_the_server();
        mend_the_link();
        assert_true(sees(-11, 3) && !sees(3, 6) && !sees(9.5F, 11));
        assert_true(door_of(host, "#2/gate").door == gate && door_of(host, "#3/gate").open == 0);
        assert_int_equal(peer_actor(host, peer_npc(host, "#2/warder")).life, EARSHOT_LIFE_DEAD);
        assert_int_equal(peer_actor(host, peer_npc(host, "#3/warder")).life, EARSHOT_LIFE_AWAKE);
        assert_int_equal(peer_actor_count(host), 3);
        assert_null(sim_mesh(rig->fixture.sim, 9));
        rig_run(rig, 2);
    }
    close_match();
}

TEST(what_is_placed_during_a_long_outage_arrives_in_order)
{
    open_match(PARTS_YARD(""));
    EarshotTriangle *wall = wall_of(2);
    assert_ok(earshot_set_mesh(host->sdk, 1, wall, 2));
    place_mesh(1, 1, at(-5, 0));
    rig_run(rig, 0.2);
    restart_the_server();
    assert_ok(earshot_set_mesh(host->sdk, 2, wall, 2));
    place_mesh(1, 2, at(0, 0));
    assert_ok(earshot_remove_mesh(host->sdk, 1));
    memset(wall, 0, 2 * sizeof *wall); // the SDK has its own copy
    for (int move = 1; move <= 5000; move++) {
        place_mesh(1, 2, at((float)move / 1000, 0));
    }
    mend_the_link();
    assert_true(sees(-9, 4.9F) && !sees(4.9F, 5.1F));
    close_match();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_part_comes_moves_and_goes_with_all_that_it_holds),
        cmocka_unit_test(a_door_that_takes_over_a_name_or_a_number_starts_afresh),
        cmocka_unit_test(players_start_at_the_spawns_of_a_part),
        cmocka_unit_test(a_mesh_far_longer_than_a_message_crosses_a_bad_link_whole),
        cmocka_unit_test(bad_input_is_rejected_with_its_reason_and_the_match_goes_on),
        cmocka_unit_test(parts_come_back_after_a_restart_as_they_stood),
        cmocka_unit_test(what_is_placed_during_a_long_outage_arrives_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
