// The corners of a mind that scenes do not reach.
#include "mind/mind.h"
#include "support/testing.h"

static const MindSettings SETTINGS = {.suspicious_s = 8,
                                      .searching_s = 20,
                                      .alert_s = 8,
                                      .persist_s = 10,
                                      .importance_fade = 40,
                                      .lose_sight_s = 1,
                                      .lose_hearing_s = 3,
                                      .forget_s = 30};

static PerceptResponse hear(Mind *mind, uint32_t source, float x, AlertLevel urge, float importance, double now_s)
{
    Percept percept = {EARSHOT_HEARING, EARSHOT_CAUSE_SOUND,      source,         {x, 0, 0}, .certainty = 1,
                       .urge = urge,    .importance = importance, .detects = true};
    return mind_perceive(mind, &SETTINGS, &percept, now_s);
}

static MindUpdate think(Mind *mind, double now_s)
{
    MindUpdate update;
    mind_think(mind, &SETTINGS, now_s, &update);
    return update;
}

TEST(a_lesser_sign_moves_the_focus_only_along_a_trail_that_could_be_walked)
{
    Mind mind = {0};
    hear(&mind, 1, 0, EARSHOT_ALERT, 110, 1);
    assert_int_equal(hear(&mind, 1, 40, EARSHOT_SUSPICIOUS, 55, 2), RESPONSE_OCCUPIED);
    assert_int_equal(hear(&mind, 2, 4, EARSHOT_SUSPICIOUS, 55, 2), RESPONSE_OCCUPIED);
    assert_int_equal(hear(&mind, 1, 4, EARSHOT_SUSPICIOUS, 55, 2), RESPONSE_REDIRECTED);
    assert_near(mind.focus.at.x, 4, 0);
    assert_near(mind.focus.importance, 110, 0);
    assert_near(mind.focus.changed_s, 1, 0);
}

TEST(a_focus_matters_less_as_the_npc_calms_down)
{
    Mind mind = {0};
    hear(&mind, 1, 0, EARSHOT_ALERT, 110, 1);
    assert_int_equal(hear(&mind, 2, 9, EARSHOT_SUSPICIOUS, 75, 8), RESPONSE_OCCUPIED);
    think(&mind, 9);
    assert_int_equal(hear(&mind, 2, 9, EARSHOT_SUSPICIOUS, 75, 9), RESPONSE_REDIRECTED);
    assert_int_equal(mind.level, EARSHOT_SEARCHING);
}

TEST(persisting_puts_off_calm_but_not_for_ever)
{
    Mind mind = {0};
    hear(&mind, 1, 0, EARSHOT_SUSPICIOUS, 55, 0);
    for (int second = 1; second <= 18; second++) {
        assert_int_equal(mind.level, EARSHOT_SUSPICIOUS);
        mind_persist(&mind, second);
        think(&mind, second);
    }
    assert_int_equal(mind.level, EARSHOT_IDLE);
}

TEST(a_harmless_noise_does_not_end_an_alarm_that_something_else_raised)
{
    Mind mind = {0};
    mind_set_level(&mind, &SETTINGS, EARSHOT_SEARCHING, EARSHOT_CAUSE_SCRIPT, vec3(0, 0, 0), 0);
    assert_int_equal(hear(&mind, 1, 5, EARSHOT_SUSPICIOUS, 25, 1), RESPONSE_REDIRECTED);
    mind_stand_down(&mind);
    assert_int_equal(mind.level, EARSHOT_SEARCHING);
}

TEST(a_full_memory_gives_up_its_least_belief_and_says_so)
{
    Mind mind = {0};
    for (uint32_t source = 1; source <= MIND_MAX_BELIEFS; source++) {
        hear(&mind, source, 0, EARSHOT_SUSPICIOUS, source == 5 ? 20 : 55, 1);
    }
    think(&mind, 1);
    hear(&mind, 98, 0, EARSHOT_SUSPICIOUS, 20, 1.1);
    assert_null(mind_belief(&mind, 98));
    hear(&mind, 99, 0, EARSHOT_ALERT, 110, 1.1);
    assert_non_null(mind_belief(&mind, 99));
    assert_null(mind_belief(&mind, 5));

    MindUpdate update = think(&mind, 1.1);
    assert_int_equal(update.change_count, 3);
    assert_true(update.changes[0].source == 5 && update.changes[0].tracking == EARSHOT_TRACKING_LOST);
    assert_true(update.changes[1].source == 5 && update.changes[1].tracking == EARSHOT_TRACKING_NONE);
    assert_true(update.changes[2].source == 99 && update.changes[2].tracking == EARSHOT_TRACKING_DETECTED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lesser_sign_moves_the_focus_only_along_a_trail_that_could_be_walked),
        cmocka_unit_test(a_focus_matters_less_as_the_npc_calms_down),
        cmocka_unit_test(persisting_puts_off_calm_but_not_for_ever),
        cmocka_unit_test(a_harmless_noise_does_not_end_an_alarm_that_something_else_raised),
        cmocka_unit_test(a_full_memory_gives_up_its_least_belief_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
