// Publishing skips what it takes to be unchanged. On a good link and out of a crowd, a client must still hold the
// simulation's own state after every tick.
#include "rig.h"

#include "match/hint_codec.h"
#include "match/scatter.h"
#include "proto/records.h"
#include "sim/mix/mix.h"

typedef struct Tally {
    uint32_t hints, changed_hints, only_heard, alerted;
    uint32_t own_numbers[LAYOUT_MAX_NUMBERS];
} Tally;

static void check_hint(const Hint *live, EarshotHint told, Tally *tally)
{
    EarshotHint expected = hint_codec_hint(live);
    expected.listener = told.listener;
    expected.emitter = told.emitter;
    uint32_t ours[LAYOUT_MAX_NUMBERS] = {0}, theirs[LAYOUT_MAX_NUMBERS] = {0};
    layout_to_numbers(record_info(RECORD_HINT)->layout, &expected, ours);
    layout_to_numbers(record_info(RECORD_HINT)->layout, &told, theirs);
    assert_memory_equal(ours, theirs, sizeof ours);
    tally->hints++;
    if (told.emitter == EARSHOT_SELF) {
        tally->changed_hints += memcmp(ours, tally->own_numbers, sizeof ours) != 0;
        memcpy(tally->own_numbers, ours, sizeof ours);
    }
}

static void check_actor(const TestRig *rig, const TestPeer *ada, const EarshotActor *told, Tally *tally)
{
    const Sim *sim = rig->fixture.sim;
    ActorId player = local_match_actor_of(rig->local, ada->sdk, EARSHOT_SELF);
    ActorId npc = local_match_actor_of(rig->local, ada->sdk, told->id);
    const Hint *live = mix_find_hint(sim, player, npc);
    EarshotHint hint = {.size = sizeof hint};
    bool has_hint = earshot_get_hint(ada->sdk, EARSHOT_SELF, told->id, &hint) == EARSHOT_OK;
    assert_int_equal(told->alert, sim_mind(sim, npc)->level);
    tally->alerted += told->alert != EARSHOT_IDLE;
    if (told->knowledge == EARSHOT_ONLY_HEARD) {
        assert_true(has_hint);
        assert_int_equal(hint.bucket, live ? live->bucket : EARSHOT_BUCKET_CULL);
        assert_near(apart_m(told->at, hint.acoustics.apparent_at), 0, 0.07);
        tally->only_heard++;
    } else if (live) {
        assert_true(has_hint);
        check_hint(live, hint, tally);
    }
}

TEST(hints_and_heard_actors_follow_the_simulation_in_every_tick)
{
    MatchOptions options = match_default_options();
    options.bytes_per_s = 200000;
    TestRig *rig = rig_open(TWO_ROOMS(""), &options);
    assert_true(scatter_npcs(rig->fixture.sim, 24, &(Error){0}));
    TestPeer *ada = rig_player(rig, at(-4, 0));
    ActorId player = local_match_actor_of(rig->local, ada->sdk, EARSHOT_SELF);
    Tally tally = {0};
    for (int tick = 0; tick < 450; tick++) {
        float z = 8 * sinf((float)tick / 60);
        assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = at(-4, z), .facing = {z, 0, 1})));
        if (tick % 150 == 100) {
            assert_ok(earshot_shot(ada->sdk, SIZED(EarshotShot, .actor = EARSHOT_SELF)));
        }
        rig_tick(rig);
        EarshotHint own = {.size = sizeof own};
        assert_ok(earshot_get_hint(ada->sdk, EARSHOT_SELF, EARSHOT_SELF, &own));
        check_hint(mix_find_hint(rig->fixture.sim, player, player), own, &tally);
        EarshotActor actor = {.size = sizeof actor};
        for (uint32_t i = 0; earshot_actor_at(ada->sdk, i, &actor) == EARSHOT_OK; i++) {
            check_actor(rig, ada, &actor, &tally);
        }
    }
    print_message("%u hints, %u changes of its own; %u only heard, %u alerted\n", tally.hints, tally.changed_hints,
                  tally.only_heard, tally.alerted);
    assert_true(tally.hints > 2000 && tally.changed_hints > 5 && tally.only_heard > 100 && tally.alerted > 100);
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hints_and_heard_actors_follow_the_simulation_in_every_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
