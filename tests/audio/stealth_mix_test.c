// A lone guard walks up from out of earshot. His steps are measured on the audio that `earshot listen` writes.
#include "measures.h"

#include "support/scratch_files.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <stdio.h>

#define START_M 62.0
#define WALK_M_PER_S 1.5
#define STRETCH_S 2.0 // a few steps

enum {
    STRETCHES = 20
};

typedef struct Approach {
    int first;                  // the first stretch in which anything is heard
    double level_db[STRETCHES]; // against the last
} Approach;

static Approach approach_with(const char *mix)
{
    char json[1024];
    snprintf(
        json, sizeof json,
        "{\"version\": 1, \"seconds\": %g, \"world\": {\"version\": 1, \"mix\": %s,"
        "  \"boxes\": [{\"min\": [-3, -1, -70], \"max\": [3, 0, 3]}],"
        "  \"npcs\": [{\"name\": \"guard\", \"at\": [0, 0, %g], \"facing\": [0, 0, 1], \"patrol_m_per_s\": %g,"
        "            \"patrol\": [{\"at\": [0, 0, -1], \"wait_s\": 60}]}]},"
        " \"players\": [{\"name\": \"ada\", \"facing\": [0, 0, -1]}],"
        " \"script\": [{\"t\": 0, \"who\": \"ada\", \"do\": \"detectable\", \"sense\": \"sight\", \"on\": false}]}",
        STRETCHES * STRETCH_S, mix, -START_M, WALK_M_PER_S);
    AudioClip heard = listen_as_ada(scratch_file("scene.json", json), "out.wav", "--layout stereo");
    double nearest_db = energy_db(excerpt(heard, (STRETCHES - 1) * STRETCH_S, STRETCH_S), EVERY_CHANNEL);
    Approach approach = {0};
    print_message("%s\n", mix);
    for (int i = 0; i < STRETCHES; i++) {
        AudioClip stretch = excerpt(heard, i * STRETCH_S, STRETCH_S);
        approach.level_db[i] = energy_db(stretch, EVERY_CHANNEL) - nearest_db;
        if (approach.first == i && peak(stretch) == 0) {
            approach.first++;
        } else {
            print_message("%6.1f m %6.1f dB\n", START_M - (i + 0.5) * STRETCH_S * WALK_M_PER_S, approach.level_db[i]);
        }
    }
    assert_in_range(approach.first, 1, STRETCHES - 5);
    return approach;
}

TEST(in_the_stealth_mix_a_lone_guards_steps_fade_in)
{
    Approach action = approach_with("{}");
    Approach stealth = approach_with(JSON({"preset" : "stealth"}));
    assert_int_equal(stealth.first, action.first);
    assert_between(action.level_db[action.first + 1] - stealth.level_db[stealth.first + 1], 8, 30);
    assert_between(stealth.level_db[stealth.first + 1], -60, -28);
    for (int i = stealth.first + 2; i < STRETCHES; i++) {
        assert_between(stealth.level_db[i] - stealth.level_db[i - 1], -2, 8);
    }
}

TEST(a_worlds_own_keys_override_its_preset)
{
    LoadedWorld *world = test_world(JSON({
                                        "boxes" : [ {"min" : [ -1, -1, -1 ], "max" : [ 1, 0, 1 ]} ],
                                        "mix" : {"preset" : "stealth", "categories" : {"footsteps" : {"enemy_gain_db" : 2}}}
                                    }), WORLD_ACOUSTICS);
    const MixSettings *mix = &world->def->mix.mix;
    assert_near(mix->categories[EARSHOT_CATEGORY_FOOTSTEPS].enemy_gain_db, 2, 0);
    assert_near(mix->categories[EARSHOT_CATEGORY_FOOTSTEPS].gain_db[EARSHOT_BUCKET_HIGH], 3, 0);
    assert_near(mix->categories[EARSHOT_CATEGORY_FOOTSTEPS].priority[EARSHOT_BUCKET_HIGH], 90, 0);
    world_free(world);
    assert_contains(test_world_refusal(JSON({"mix" : {"preset" : "stelth"}})), "stealth");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_the_stealth_mix_a_lone_guards_steps_fade_in),
        cmocka_unit_test(a_worlds_own_keys_override_its_preset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
