// Every call, with each kind of mistake, in each state of the connection.
#include "network/rig.h"

#include <string.h>

// clang-format off
#define STRUCT_COMMANDS(X) \
    X(set_pose, Pose) X(footstep, Footstep) X(impact, Impact) X(noise, Noise) X(start_sound, Noise) X(drive, Drive) \
    X(shot, Shot) X(ability, Ability) X(cue, Cue) X(move_door, DoorMove) X(ask_route, RouteRequest) X(ask, Question) \
    X(spawn, Spawn) X(teleport, Teleport) X(contact, Contact) X(importance, Importance) X(stimulus, Stimulus) \
    X(set_post, Post) X(set_box, Box) X(set_zone, Zone) X(set_light, Light) X(place, Placement)
// Each names something that does not exist.
#define SMALL_COMMANDS(X) \
    X(stop_sound, 99, 1) X(set_character, 99, 1) X(explain, 99, 1) X(remove, 99) X(set_life, 99, 1, 1) \
    X(set_faction, 99, 1) X(set_team, 99, 1) X(set_archetype, 99, 1) X(set_detectable, 99, 0, 1) X(impair, 99, 0, 1) \
    X(set_light_level, 99, 1) X(set_footwork, 99, 1, 0) X(touch, 99, 98) X(wake_prop, 99) X(damage, 99, 98) \
    X(set_alert, 99, 1) X(forget, 99, 0) X(set_routine, 99, 1) X(lock_door, 99, 1) X(remove_box, 99) \
    X(remove_zone, 99) X(remove_light, 99) X(switch_zone, 99, 1) X(switch_light, 99, 1) \
    X(hold_alert, 99, 1) X(unplace, 99) X(remove_mesh, 99) X(set_mesh, 99, NULL, 0) X(set_patrol, 99, 0, NULL, 0)
#define QUERIES(X) \
    X(actor_at, Actor, 99) X(get_actor, Actor, 99) X(get_actor_between, Actor, 99, 0.1F) X(hint_at, Hint, 99) \
    X(get_hint, Hint, 99, 98) X(meter_at, Meter, 99) X(get_meter, Meter, 99, 98) X(get_door, Door, 99) \
    X(get_recipe, Recipe, 9999) X(belief_at, Belief, 99) X(get_belief, Belief, 99, 98) X(intent_at, Intent, 99) \
    X(get_intent, Intent, 99) X(known_at, Known, 99) X(get_known, Known, 99, 98) X(known_door_at, KnownDoor, 99) \
    X(get_known_door, KnownDoor, 99, 98)
// clang-format on

#define assert_invalid(call) assert_int_equal(call, EARSHOT_INVALID_ARGUMENT)

// Every float in it is NaN, and every number is the largest.
static void *garbage(size_t size)
{
    static uint32_t words[64];
    memset(words, 0xFF, sizeof words);
    words[0] = (uint32_t)size;
    return words;
}

static void assert_commands_are_checked(EarshotClient *client)
{
#define X(call, Struct)                                                                        \
    assert_invalid(earshot_##call(NULL, &(Earshot##Struct){.size = sizeof(Earshot##Struct)})); \
    assert_invalid(earshot_##call(client, NULL));                                              \
    assert_invalid(earshot_##call(client, &(Earshot##Struct){0}));                             \
    assert_invalid(earshot_##call(client, garbage(sizeof(Earshot##Struct))));
    STRUCT_COMMANDS(X)
#undef X
#define X(call, ...) assert_invalid(earshot_##call(NULL, __VA_ARGS__));
    SMALL_COMMANDS(X)
#undef X
}

static void assert_queries_are_checked(const EarshotClient *client)
{
#define X(call, Struct, ...)                                                             \
    assert_invalid(earshot_##call(NULL, __VA_ARGS__, garbage(sizeof(Earshot##Struct)))); \
    assert_invalid(earshot_##call(client, __VA_ARGS__, NULL));                           \
    assert_invalid(earshot_##call(client, __VA_ARGS__, &(Earshot##Struct){0}));          \
    assert_int_equal(earshot_##call(client, __VA_ARGS__, garbage(sizeof(Earshot##Struct))), EARSHOT_NOT_FOUND);
    QUERIES(X)
#undef X
    assert_invalid(earshot_get_actor_between(client, 1, NAN, SIZED(EarshotActor, .id = 0)));
    assert_invalid(earshot_get_connection(client, NULL));
    assert_invalid(earshot_get_mix_table(client, NULL));
    assert_int_equal(earshot_find_name(client, 999, "gate") + earshot_find_name(client, EARSHOT_DOORS, NULL), 0);
    assert_null(earshot_name_text(client, EARSHOT_DOORS, 99));
}

static void assert_calls_are_checked(const TestPeer *peer, uint32_t state)
{
    assert_int_equal(peer_connection(peer).state, state);
    assert_commands_are_checked(peer->sdk);
    assert_queries_are_checked(peer->sdk);
    if (state != EARSHOT_CONNECTED) {
        assert_int_equal(earshot_shot(peer->sdk, SIZED(EarshotShot, .actor = 1)), EARSHOT_WRONG_STATE);
    }
    if (state != EARSHOT_DISCONNECTED) {
        assert_int_equal(earshot_connect(peer->sdk, "127.0.0.1", 1, NULL), EARSHOT_WRONG_STATE);
    }
}

TEST(null_nan_and_unset_sizes_give_a_status_in_each_state)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    local_match_faults(rig->local, NULL)->delay_s = 0.1F;
    TestPeer *host = rig_peer(rig, SIZED(EarshotOptions, .role = EARSHOT_ROLE_HOST), NULL);
    assert_calls_are_checked(host, EARSHOT_CONNECTING);
    rig_run(rig, 2);
    assert_calls_are_checked(host, EARSHOT_CONNECTED);
    local_match_faults(rig->local, host->sdk)->cut = true;
    rig_run(rig, 6);
    assert_calls_are_checked(host, EARSHOT_RECONNECTING);
    rig_run(rig, 120);
    assert_calls_are_checked(host, EARSHOT_DISCONNECTED);
    assert_int_equal(rig_counts(rig)->commands, 0);
    rig_close(rig);
}

TEST(each_command_with_a_stale_id_is_rejected_by_name)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *host = rig_host(rig);
    assert_ok(earshot_spawn(host->sdk, SIZED(EarshotSpawn, .actor = 99, .kind = EARSHOT_KIND_NPC, .at = at(5, 0))));
    assert_ok(earshot_remove(host->sdk, 99));
#define X(call, ...)                                                                          \
    peer_forget(host);                                                                        \
    assert_ok(earshot_##call(host->sdk, __VA_ARGS__));                                        \
    rig_run(rig, 0.1);                                                                        \
    assert_string_equal(peer_last(host, EARSHOT_EVENT_REJECTED)->as.rejected.command, #call); \
    assert_int_equal(peer_last(host, EARSHOT_EVENT_REJECTED)->as.rejected.subject, 99);
    SMALL_COMMANDS(X)
#undef X
    rig_close(rig);
}

// A clock may start anywhere, and a game may hand over another.
TEST(no_finite_time_does_harm)
{
    static const double TIMES_S[] = {1e300, -1e300, 0, 1e15, 5};
    TestRig *rig = rig_open(TWO_ROOMS(GUARD_AT(9, 0)), NULL);
    TestPeer *host = rig_host(rig);
    assert_ok(
        earshot_spawn(host->sdk, SIZED(EarshotSpawn, .actor = 1, .flags = EARSHOT_SPAWN_LISTENS, .at = at(5, 0))));
    for (size_t i = 0; i < COUNT_OF(TIMES_S); i++) {
        assert_ok(earshot_shot(host->sdk, SIZED(EarshotShot, .actor = 1)));
        rig_run(rig, 0.2);
        assert_ok(earshot_update(host->sdk, TIMES_S[i]));
        uint8_t pack[EARSHOT_MIN_PACK_SIZE];
        assert_ok(earshot_pack(host->sdk, 1, pack, sizeof pack, &(uint32_t){0}));
        EarshotActor guard = {.size = sizeof guard};
        assert_ok(earshot_get_actor_between(host->sdk, peer_npc(host, "guard"), 0.1F, &guard));
        assert_near(guard.at.x, 9, 0.01);
    }
    rig_run(rig, 1);
    peer_forget(host);
    assert_ok(earshot_shot(host->sdk, SIZED(EarshotShot, .actor = 1)));
    rig_run(rig, 0.2);
    assert_true(peer_count(host, EARSHOT_EVENT_SOUND));
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_nan_and_unset_sizes_give_a_status_in_each_state),
        cmocka_unit_test(each_command_with_a_stale_id_is_rejected_by_name),
        cmocka_unit_test(no_finite_time_does_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
