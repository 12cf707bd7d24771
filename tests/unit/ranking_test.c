// Buckets from scores, and the settings that govern them.
#include "support/test_world.h"
#include "support/testing.h"

#include "base/random.h"
#include "sim/mix/ranking.h"
#include "sim/world_def.h"

#include <stdio.h>
#include <string.h>

#define TICK_S (1 / 30.0)

static const MixSettings SETTINGS = {.buckets = {{1, 30}, {2, 18}, {7, 3}}, .hysteresis = 8, .min_stay_s = 1};

static RankEntry newcomer(float score)
{
    return (RankEntry){.score = score, .bucket = EARSHOT_BUCKET_CULL};
}

static void threaten(RankEntry *standing, Threat threat, float score)
{
    standing->threat = standing->new_threat = threat;
    standing->score = score;
}

TEST(places_go_by_rank)
{
    RankEntry crowd[14];
    for (uint32_t i = 0; i < COUNT_OF(crowd); i++) {
        crowd[i] = newcomer(40.0F + i);
    }
    ranking_update(crowd, COUNT_OF(crowd), &SETTINGS, 0);
    for (uint32_t i = 0; i < COUNT_OF(crowd); i++) {
        assert_int_equal(crowd[i].bucket, (i < 13) + (i < 11) + (i < 4));
    }
}

TEST(a_bucket_stays_empty_below_its_minimum)
{
    RankEntry few[] = {newcomer(29), newcomer(17), newcomer(2)};
    ranking_update(few, COUNT_OF(few), &SETTINGS, 0);
    assert_int_equal(few[0].bucket, EARSHOT_BUCKET_MEDIUM);
    assert_int_equal(few[1].bucket, EARSHOT_BUCKET_LOW);
    assert_int_equal(few[2].bucket, EARSHOT_BUCKET_CULL);
}

static int swaps_among_near_equals(const MixSettings *settings)
{
    Random random = random_stream(1, 0);
    RankEntry pair[] = {newcomer(60), newcomer(60)};
    int swaps = 0;
    for (int tick = 0; tick < 600; tick++) {
        Bucket before = pair[0].bucket;
        pair[0].score = random_between(&random, 57, 63);
        pair[1].score = random_between(&random, 57, 63);
        ranking_update(pair, 2, settings, tick * TICK_S);
        swaps += tick > 0 && pair[0].bucket != before;
    }
    return swaps;
}

TEST(near_equals_do_not_swap)
{
    MixSettings raw = SETTINGS;
    raw.hysteresis = raw.min_stay_s = 0;
    assert_int_equal(swaps_among_near_equals(&SETTINGS), 0);
    assert_true(swaps_among_near_equals(&raw) > 100);
}

TEST(a_clear_lead_waits_only_for_the_stay)
{
    RankEntry pair[] = {newcomer(60), newcomer(50)};
    ranking_update(pair, 2, &SETTINGS, 0);
    pair[1].score = 80;
    ranking_update(pair, 2, &SETTINGS, 0.9);
    assert_int_equal(pair[0].bucket, EARSHOT_BUCKET_HIGH);
    ranking_update(pair, 2, &SETTINGS, 1.1);
    assert_int_equal(pair[1].bucket, EARSHOT_BUCKET_HIGH);
    assert_int_equal(pair[0].bucket, EARSHOT_BUCKET_MEDIUM);
}

TEST(a_new_threat_does_not_wait)
{
    RankEntry four[] = {newcomer(90), newcomer(10), newcomer(10), newcomer(10)};
    ranking_update(four, 4, &SETTINGS, 0);
    threaten(&four[1], THREAT_ATTACK, 72);
    ranking_update(four, 4, &SETTINGS, TICK_S);
    assert_int_equal(four[1].bucket, EARSHOT_BUCKET_HIGH);

    threaten(&four[2], THREAT_ATTACK, 62); // a lesser one leaves the greater alone
    ranking_update(four, 4, &SETTINGS, 2 * TICK_S);
    assert_int_equal(four[1].bucket, EARSHOT_BUCKET_HIGH);
    assert_int_equal(four[2].bucket, EARSHOT_BUCKET_MEDIUM);

    threaten(&four[3], THREAT_ULTIMATE, 5);
    ranking_update(four, 4, &SETTINGS, 3 * TICK_S);
    threaten(&four[0], THREAT_ATTACK, 200);
    ranking_update(four, 4, &SETTINGS, 4 * TICK_S);
    assert_int_equal(four[3].bucket, EARSHOT_BUCKET_HIGH);
}

TEST(no_bucket_ever_overflows)
{
    Random random = random_stream(2, 0);
    RankEntry crowd[MIX_MAX_HINTS];
    for (uint32_t i = 0; i < MIX_MAX_HINTS; i++) {
        crowd[i] = newcomer(0);
    }
    for (int tick = 0; tick < 3000; tick++) {
        for (int change = 0; change < 5; change++) {
            threaten(&crowd[random_below(&random, MIX_MAX_HINTS)], random_below(&random, THREAT_ULTIMATE + 1),
                     random_between(&random, 0, 200));
        }
        ranking_update(crowd, MIX_MAX_HINTS, &SETTINGS, tick * TICK_S);
        int32_t sizes[RANKED_BUCKETS] = {0};
        for (uint32_t i = 0; i < MIX_MAX_HINTS; i++) {
            sizes[crowd[i].bucket]++;
        }
        for (int bucket = 0; bucket < EARSHOT_BUCKET_CULL; bucket++) {
            assert_in_range(sizes[bucket], 0, SETTINGS.buckets[bucket].size);
        }
    }
}

TEST(contradictory_settings_are_refused_at_load)
{
    static const char *const CASES[][2] = {
        {JSON("mix"
              : {"buckets" : {"high" : {"size" : 2}}}), "size"},
         {JSON("mix"
              : {"buckets" : {"medium" : {"min_importance" : 50}}}), "medium's min_importance is above high's"},
          {JSON("mix"
              : {"buckets" : {"low" : {"min_importance" : 19}}}), "low's min_importance is above medium's"},
           {JSON("mix"
              : {"buckets" : {"medium" : {"size" : 30}, "low" : {"size" : 40}}}), "between 1 and 63"},
            {JSON("mix"
              : {"near_m" : 30, "far_m" : 10}), "near_m must be less than far_m"},
             {JSON("mix"
              : {"categories" : {"voice" : {"low_pass_hz" : [ 100, 100, 100, 100 ]}}}), "nothing passes"},
              {JSON("lines"
              : {"run" : {"when" : "cue"}}), "cue"},
               {JSON("lines"
              : {"behind_you" : {"variants" : 2}}), "a warning never varies"},
                {JSON("recipes"
              : {"horn" : {"layers" : []}}), "at least one layer"},
               };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char text[256];
        snprintf(text, sizeof text, "{\"version\": 1, %s}", CASES[i][0]);
        Error error;
        assert_null(world_load(&(WorldSource){.text = text}, &(WorldOptions){.bakes = WORLD_DEFINITIONS}, &error));
        if (!strstr(error.message, CASES[i][1])) {
            fail_msg("%s gave: %s", text, error.message);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(places_go_by_rank),
        cmocka_unit_test(a_bucket_stays_empty_below_its_minimum),
        cmocka_unit_test(near_equals_do_not_swap),
        cmocka_unit_test(a_clear_lead_waits_only_for_the_stay),
        cmocka_unit_test(a_new_threat_does_not_wait),
        cmocka_unit_test(no_bucket_ever_overflows),
        cmocka_unit_test(contradictory_settings_are_refused_at_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
