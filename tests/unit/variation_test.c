// Procedural variation, with the recipes that every world has.
#include "support/test_world.h"
#include "support/testing.h"

#include "match/hint_codec.h"

#include <earshot/mix.h>

enum {
    HEEL,
    TOE,
    IDLE = 0,
    DRIVE,
    STRAIN,
};

static EarshotRecipe recipe_of(BuiltInSound kind)
{
    LoadedWorld *world = test_world("{}", WORLD_DEFINITIONS);
    EarshotRecipe recipe = hint_codec_recipe(world->def, (uint32_t)world->def->sounds.items[kind].mix.recipe);
    world_free(world);
    return recipe;
}

static EarshotSound sound_with(uint32_t signature, uint32_t count)
{
    return (EarshotSound){sizeof(EarshotSound), .seed = signature << 16 | (count & 0xFFFF),
                          .parameters = {1.5F, 80, 0.5F, 0.5F, 0.5F}};
}

static EarshotVariation vary(const EarshotRecipe *recipe, EarshotSound sound)
{
    EarshotVariation variation = {.size = sizeof variation};
    assert_int_equal(earshot_vary(recipe, &sound, &variation), EARSHOT_OK);
    return variation;
}

TEST(no_sample_follows_itself_and_all_are_used)
{
    for (uint32_t variants = 2; variants <= 7; variants++) {
        EarshotRecipe recipe = {sizeof recipe, 1, {{.variants = variants}}};
        uint32_t uses[7] = {0};
        uint32_t previous = vary(&recipe, sound_with(variants, 0xFFFF)).layers[0].variant; // across the wrap
        for (uint32_t count = 0; count <= 0xFFFF; count++) {
            uint32_t variant = vary(&recipe, sound_with(variants, count)).layers[0].variant;
            assert_true(variant != previous && variant < variants);
            uses[previous = variant]++;
        }
        for (uint32_t variant = 0; variant < variants; variant++) {
            assert_near(uses[variant] * variants / 65536.0, 1, 0.05);
        }
    }
}

TEST(heels_and_toes_are_recombined)
{
    EarshotRecipe steps = recipe_of(SOUND_FOOTSTEP);
    uint64_t pairs = 0;
    for (uint32_t count = 0; count < 400; count++) {
        EarshotVariation step = vary(&steps, sound_with(7, count));
        pairs |= 1ULL << (step.layers[HEEL].variant * 6 + step.layers[TOE].variant);
    }
    assert_int_equal(__builtin_popcountll(pairs), 36);
}

static float semitones_apart(const EarshotVariation *a, const EarshotVariation *b)
{
    float sum = 0;
    for (uint32_t layer = 0; layer < a->layer_count; layer++) {
        sum += square_f(12 * log2f(a->layers[layer].pitch / b->layers[layer].pitch));
    }
    return sqrtf(sum);
}

TEST(one_step_tells_which_of_twelve_characters_made_it)
{
    EarshotRecipe steps = recipe_of(SOUND_FOOTSTEP);
    int recognised = 0;
    for (uint32_t trial = 0; trial < 1200; trial++) {
        uint32_t first = trial / 12 * 12;
        EarshotVariation heard = vary(&steps, sound_with(trial, 1));
        EarshotVariation own = vary(&steps, sound_with(trial, 0));
        bool nearest = true;
        for (uint32_t other = first; other < first + 12; other++) {
            EarshotVariation known = vary(&steps, sound_with(other, 0));
            nearest &= semitones_apart(&heard, &known) >= semitones_apart(&heard, &own);
        }
        recognised += nearest;
    }
    assert_between(recognised / 1200.0, 0.95, 1);
}

TEST(each_parameter_shapes_a_step)
{
    EarshotRecipe steps = recipe_of(SOUND_FOOTSTEP);
    EarshotVariation usual = vary(&steps, sound_with(1, 1));
    EarshotVariation with[PARAMETER_COUNT];
    for (int parameter = 0; parameter < PARAMETER_COUNT; parameter++) {
        EarshotSound sound = sound_with(1, 1);
        sound.parameters[parameter] *= 2;
        sound.surface = 3;
        sound.footwear = 5;
        with[parameter] = vary(&steps, sound);
    }
    assert_true(with[EARSHOT_PARAMETER_SPEED].layers[TOE].delay_ms < usual.layers[TOE].delay_ms);
    assert_true(with[EARSHOT_PARAMETER_WEIGHT].layers[HEEL].pitch < usual.layers[HEEL].pitch);
    assert_true(with[EARSHOT_PARAMETER_FORCE].layers[HEEL].gain_db > usual.layers[HEEL].gain_db);
    assert_true(with[EARSHOT_PARAMETER_SURFACE].layers[TOE].pitch > usual.layers[TOE].pitch);
    assert_true(with[EARSHOT_PARAMETER_FOOTWEAR].layers[HEEL].pitch > usual.layers[HEEL].pitch);
    assert_int_equal(with[0].layers[HEEL].bank, 5);
    assert_int_equal(with[0].layers[TOE].bank, 3);
}

TEST(one_engine_recipe_serves_a_bike_and_a_lorry)
{
    EarshotRecipe engine = recipe_of(SOUND_ENGINE);
    EarshotSound sound = {sizeof sound, .flags = EARSHOT_SOUND_RUNNING, .parameters = {0, 200, 0}};
    EarshotVariation idling = vary(&engine, sound);
    sound.parameters[EARSHOT_PARAMETER_SPEED] = 25;
    EarshotVariation bike = vary(&engine, sound);
    sound.parameters[EARSHOT_PARAMETER_WEIGHT] = 10000;
    sound.parameters[EARSHOT_PARAMETER_FORCE] = 1;
    EarshotVariation lorry = vary(&engine, sound);

    assert_true(idling.layers[IDLE].gain_db > idling.layers[DRIVE].gain_db + 10);
    assert_true(bike.layers[DRIVE].gain_db > bike.layers[IDLE].gain_db + 10);
    assert_true(bike.layers[DRIVE].pitch > 2 * idling.layers[DRIVE].pitch);
    assert_near(lorry.layers[DRIVE].pitch / bike.layers[DRIVE].pitch, 0.5, 0.01);
    assert_true(lorry.layers[STRAIN].gain_db > bike.layers[STRAIN].gain_db + 20);
}

TEST(a_fixed_sound_never_varies)
{
    EarshotRecipe steps = recipe_of(SOUND_FOOTSTEP);
    for (uint32_t count = 0; count < 8; count++) {
        EarshotSound sound = sound_with(count, count);
        sound.flags = count % 2 ? EARSHOT_SOUND_FIXED : EARSHOT_SOUND_ULTIMATE;
        EarshotVariation variation = vary(&steps, sound);
        assert_int_equal(variation.layer_count, 1);
        assert_memory_equal(variation.layers, &(EarshotLayerChoice){.pitch = 1}, sizeof(EarshotLayerChoice));
    }
}

// Clients of different versions share a match, and must agree.
TEST(the_choices_are_pinned)
{
    EarshotRecipe recipe = {sizeof recipe, 1, {{.variants = 9}}};
    char chosen[13] = "";
    for (uint32_t count = 0; count < 12; count++) {
        chosen[count] = (char)('0' + vary(&recipe, sound_with(1234, count)).layers[0].variant);
    }
    assert_string_equal(chosen, "842646716235");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sample_follows_itself_and_all_are_used),
        cmocka_unit_test(heels_and_toes_are_recombined),
        cmocka_unit_test(one_step_tells_which_of_twelve_characters_made_it),
        cmocka_unit_test(each_parameter_shapes_a_step),
        cmocka_unit_test(one_engine_recipe_serves_a_bike_and_a_lorry),
        cmocka_unit_test(a_fixed_sound_never_varies),
        cmocka_unit_test(the_choices_are_pinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
