// Bad scenes get clear errors, and expectations fail when they should and say why.
#include "content/text/text.h"
#include "scene/run.h"
#include "support/scratch_files.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <string.h>

// Lines 1 to 3 of every scene. Ada fires at 1 s, 10 m behind the guard.
static const char OPENING[] =
    "{\"version\": 1, \"seconds\": 2, \"world\": {\"version\": 1, \"npcs\": [{\"name\": \"guard\", \"at\": [0, 0, 0],\n"
    "  \"moves\": \"never\"}]},\n"
    " \"players\": [{\"name\": \"ada\", \"team\": \"red\", \"at\": [0, 0, -10]}],\n";
#define SHOT "\"script\": [{\"t\": 1, \"who\": \"ada\", \"do\": \"sound\", \"kind\": \"gunshot\"}],"

// All that a thorough run prints and complains of, or its error.
static const char *play_text(const char *text, bool prints)
{
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    Error error;
    Scene *scene = scene_load(scratch_file("scene.json", text), NULL, &error);
    RunOptions options = {.records = prints ? out : NULL, .explains_mix = true, .failures = out};
    memset(options.prints, true, sizeof options.prints);
    options.config = scene ? scene_config(scene) : options.config;
    RunResult result;
    if (!scene || !scene_run(scene, &options, &result, &error) ||
        !scene_run_variants(scene, &options, &result, &error)) {
        fputs(error.message, out);
    }
    scene_free(scene);
    fclose(out);
    const char *kept = arena_copy_text(scratch_arena(), bytes, size);
    free(bytes);
    return kept;
}

static const char *play(const char *keys)
{
    return play_text(text_format(scratch_arena(), "%s%s}", OPENING, keys), false);
}

static const char *play_step(const char *step)
{
    return play(text_format(scratch_arena(), "\"script\": [%s]", step));
}

static const char *expect(const char *expectations)
{
    return play(text_format(scratch_arena(), SHOT "\"expect\": [%s]", expectations));
}

static const char *play_world(const char *keys)
{
    return play_text(text_format(scratch_arena(), "{\"version\": 1, \"world\": {\"version\": 1,\n%s}}", keys), false);
}

// clang-format off
TEST(a_bad_scene_names_the_line_and_the_cause)
{
    assert_contains(play_text("[]", false), "scene.json:1: a scene is an object");
    assert_contains(play_text(JSON({"version": 2, "novelty": 1}), false), "version 2");
    assert_contains(play(JSON("scrpit": [])), "scene.json:4: \"scrpit\" is not a key here; did you mean \"script\"?");
    assert_contains(play(JSON("tick_hz": 500)), "tick_hz: must be from 10 to 128");
    assert_contains(play(JSON("seed": 0.5)), "seed: must be a whole number");
    assert_contains(play(JSON("script": {})), "script: must be an array");
    assert_contains(play_step("3"), "a step is an object");
    assert_contains(play_step(JSON({"do": "mvoe"})), "scene.json:4: do: \"mvoe\" is not known; did you mean \"move\"?");
    assert_contains(play_step(JSON({"do": "move", "who": "adda", "to": [0, 0, 0]})), "did you mean \"ada\"?");
    assert_contains(play_step(JSON({"do": "move", "who": "ada"})), "the key \"to\" is missing");
    assert_contains(play_step(JSON({"do": "sound", "who": "ada", "kind": "gunshoot"})), "did you mean \"gunshot\"?");
    assert_contains(play_step(JSON({"do": "forget", "who": "ada"})), "\"ada\" is not among the NPC actors");
    assert_contains(play_step(JSON({"t": -1, "do": "remove", "who": "ada"})), "t: must be from 0");
    assert_contains(play_step(JSON({"do": "spawn", "name": "guard", "at": [0, 0, 0]})), "\"guard\" is already used");
    assert_contains(play_step(JSON({"do": "remove", "who": "ada", "times": 2})),
                    "scene.json:4: at 1 s: \"ada\" has not been spawned or placed yet, or has been removed");
}

TEST(a_bad_setting_names_the_line_and_what_is_allowed)
{
    assert_contains(play_world(JSON("npcs": [{"name": "a", "at": [0, 0, 0], "sight": {"fov_deg": 400}}])),
                    "scene.json:2: npcs[0].sight.fov_deg: must be from 0 to 360, not 400");
    assert_contains(play_world(JSON("npcs": [{"name": "a", "at": [0, 0, 0], "archetype": "gaurd"}])),
                    "did you mean \"guard\"? Allowed: \"guard\", \"player\", \"camera\"");
    assert_contains(play_world(JSON("factions": {"rebels": {"allies": ["nobody"]}})), "Allowed: \"guards\", \"players\"");
    assert_contains(play_world(JSON("prop_kinds": {"pot": {"impact_sound": "clang"}})), "\"clang\" is not among the sounds");
    assert_contains(play_world(JSON("prop_kinds": {"pot": {"soft_m_per_s": 9}})), "may not be above \"hard_m_per_s\"");
    assert_contains(play_world(JSON("npcs": [{"name": "a", "at": [0, 0, 0]}], "props": [{"name": "a", "at": [0, 0, 0]}])),
                    "scene.json:2: ");
}

TEST(an_expectation_that_could_never_match_is_an_error)
{
    assert_contains(expect(JSON({"event": "herd"})), "did you mean \"heard\"?");
    assert_contains(expect(JSON({"event": "heard", "levle_db": 3})), "did you mean \"level_db\"?");
    assert_contains(expect(JSON({"event": "heard", "npc": "gard", "count": 0})), "did you mean \"guard\"?");
    assert_contains(expect(JSON({"event": "alert", "level": ["idle", "alret"], "count": 0})), "did you mean \"alert\"?");
    assert_contains(expect(JSON({"event": "heard", "t": {"mxa": 3}})), "did you mean \"max\"?");
    assert_contains(expect(JSON({"event": "heard", "t": {"within": 3}})), "goes with \"near\"");
    assert_contains(expect(JSON({"event": "heard", "t": {"above": "shot"}})), "no expectation above has the label");
    assert_contains(expect(JSON({"event": "heard", "believed_at": {"near": [1, 2]}})), "an array of 3 numbers");
    assert_contains(expect(JSON({"event": "heard", "kind": {"min": 1}})), "only for numbers and points");
    assert_contains(expect(JSON({"event": "heard", "after": "shot"})), "after: must be the label");
}

TEST(each_kind_of_condition_can_hold_and_can_fail)
{
    static const char *const HOLDS_AND_FAILS[][2] = {
        {JSON("t": 1), JSON("t": 1.1)},
        {JSON("kind": ["impact", "gunshot"]), JSON("kind": ["impact", "door"])},
        {JSON("emitter": {"not": null}), JSON("emitter": null)},
        {JSON("level_db": {"min": 97, "max": 99}), JSON("level_db": {"min": 99})},
        {JSON("level_db": {"below": 103, "by": 4}), JSON("level_db": {"below": 103, "by": 6})},
        {JSON("level_db": {"above": 97}), JSON("level_db": {"above": 99})},
        {JSON("believed_at": {"near": [0, 0, -10], "within": 2}), JSON("believed_at": {"near": [0, 0, -14], "within": 2})},
        {JSON("believed_at": {"max": [2, 2, -8]}), JSON("believed_at": {"max": [2, 2, -12]})},
        {JSON("count": {"max": 1}), JSON("count": 0)},
    };
    for (size_t i = 0; i < COUNT_OF(HOLDS_AND_FAILS); i++) {
        assert_string_equal(expect(text_format(scratch_arena(), "{\"event\": \"heard\", %s}", HOLDS_AND_FAILS[i][0])), "");
        assert_contains(expect(text_format(scratch_arena(), "{\"event\": \"heard\", %s}", HOLDS_AND_FAILS[i][1])),
                        "scene.json:4: expected {");
    }
    assert_string_equal(expect(JSON({"event": "heard", "label": "a"}, {"event": "alert", "after": "a"})), "");
    assert_contains(expect(JSON({"event": "alert", "label": "a"}, {"event": "heard", "after": "a"})), "fails on \"after\"");
}

TEST(a_failure_shows_the_nearest_miss)
{
    const char *said = expect(JSON({"event": "alert", "npc": "guard", "level": "idle"}));
    assert_contains(said, "nearest miss: {\"t\": 1, \"event\": \"alert\", \"npc\": \"guard\", \"level\": \"alert\"");
    assert_contains(said, "which fails on \"level\"");
}

TEST(a_control_that_breaks_nothing_and_a_rate_that_does_are_failures)
{
    assert_string_equal(play(SHOT JSON("expect": [{"event": "heard"}], "controls": [{"without": "sound"}])), "");
    assert_contains(play(SHOT JSON("expect": [{"event": "heard"}], "controls": [{"world": {"ambient_light": 0}}])),
                    "every expectation still holds under control 1");
    assert_contains(play(JSON("expect": [{"event": "npc", "count": 60}], "also_at_hz": [10])), "that was at 10 Hz");
}

TEST(explanations_give_the_numbers_and_names_stay_text)
{
    const char *said = play_text(JSON({"version": 1, "seconds": 1, "script": [{"who": "a\"b", "do": "footstep"}],
        "world": {"version": 1, "npcs": [{"name": "guard", "at": [0, 0, 0], "moves": "never"}]},
        "players": [{"name": "a\"b", "at": [0, 0, 20]}]}), true);
    assert_contains(said, "\"why\": \"footstep 58 dB, 20.1 m, 32 dB at the ear, threshold 37: not heard\"");
    assert_contains(said, "\"why\": \"a\\\"b 20.0 m away, range 40.0, 0 degrees off axis, light 1.00, 100% exposed");
    assert_contains(said, "\"why\": \"near ");
}
// clang-format on

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_scene_names_the_line_and_the_cause),
        cmocka_unit_test(a_bad_setting_names_the_line_and_what_is_allowed),
        cmocka_unit_test(an_expectation_that_could_never_match_is_an_error),
        cmocka_unit_test(each_kind_of_condition_can_hold_and_can_fail),
        cmocka_unit_test(a_failure_shows_the_nearest_miss),
        cmocka_unit_test(a_control_that_breaks_nothing_and_a_rate_that_does_are_failures),
        cmocka_unit_test(explanations_give_the_numbers_and_names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
