// Maps, held to what NPCs in a running match make of real players; and `earshot map`.
#include "base/random.h"
#include "content/text/files.h"
#include "content/text/text.h"
#include "map/cover.h"
#include "plan/palette.h"
#include "plan/probe.h"
#include "support/fixture.h"
#include "support/test_tool.h"
#include "support/testing.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SOUNDS_TRIED = 12,
    LISTENERS = 150,
    PLACES_WATCHED = 300,
};

// The middle of a cell of that storey's own floor, with room to stand.
static uint32_t random_cell(const Sim *sim, const Plan *plan, const Storey *storey, Random *random, Vec3 *feet)
{
    for (;;) {
        uint32_t cell = random_below(random, grid_size(&plan->grid));
        *feet = grid_centre(&plan->grid, cell, storey->floor_m[cell]);
        if (storey->inks[cell] >= INK_FLOOR && storey->inks[cell] < INK_FLOOR_BELOW &&
            !obstacles_blocked(sim_obstacles(sim), vec3_raised(*feet, 0.01F), vec3_raised(*feet, 2), STOPS_BODIES)) {
            return cell;
        }
    }
}

// A player comes along at that gait, and the simulation derives its step. It is put back, to take it right there.
static void walk_until_a_step(SimFixture *fixture, Vec3 feet, Gait gait)
{
    ActorId ada = fixture_player(fixture, "ada", feet);
    do {
        fixture_apply(fixture, (Command){COMMAND_TELEPORT, .teleport = {ada, .to = vec3_add(feet, vec3(0.02F, 0, 0))}});
        fixture_apply(fixture, (Command){COMMAND_POSE, .pose = {ada, feet, .gait = gait}});
        sim_step(fixture->sim);
        assert_true(sim_time_s(fixture->sim) < 10);
    } while (fixture_count(fixture, EVENT_SOUND) == 0);
}

// The built-in world without its NPCs. The listeners to come are blind, and keener than a guard or duller.
static void prepare_world(WorldDef *world, Random *random)
{
    Traits *guard = &world->archetypes.items[ARCHETYPE_GUARD].traits;
    world->npcs.count = 0;
    guard->sight.enabled = guard->touch.enabled = false;
    guard->hearing.gain_db = random_between(random, -5, 25);
    guard->body.height_m = random_between(random, 0.6F, 1.9F);
}

typedef struct Score {
    uint32_t tried, heard, wrong;
} Score;

static void try_a_sound(SimFixture *fixture, const Plan *plan, uint32_t trial, Score *score)
{
    Random random = random_stream(21, trial);
    WorldDef *world = (WorldDef *)fixture->world->def;
    ProbeActor listener = probe_listener(&world->archetypes.items[ARCHETYPE_GUARD].traits);
    Traits usual = *listener.traits;
    prepare_world(world, &random);
    fixture_restart(fixture, &(SimConfig){.tick_hz = 30, .max_actors = LISTENERS + 1, .explain = true});
    Sandbox *sandbox = sandbox_create(world, &fixture->world->level);
    for (int32_t door = 0; door < (int32_t)world->level.doors.count; door++) {
        float open = (float)random_below(&random, 3) / 2;
        fixture_apply(fixture, (Command){COMMAND_DOOR, .door = {door, open, .silent = true}});
        obstacles_set_door(sandbox->obstacles, (uint32_t)door, open);
    }

    const Storey *storey = &plan->storeys[trial % 4 == 3];
    uint32_t cells[LISTENERS];
    Vec3 feet;
    for (uint32_t i = 0; i < LISTENERS; i++) {
        cells[i] = random_cell(fixture->sim, plan, storey, &random, &feet);
        SpawnCommand spawn = {"", EARSHOT_KIND_NPC, NO_NAME, NO_NAME, .at = feet, .facing = {0, 0, 1}, .hosted = true};
        fixture_apply(fixture, (Command){COMMAND_SPAWN, .spawn = spawn});
    }
    random_cell(fixture->sim, plan, &plan->storeys[trial % 8 >= 6], &random, &feet);
    ProbeSound sound = {trial < 9 ? SOUND_FOOTSTEP : SOUND_IMPACT, vec3_raised(feet, 1), (Gait)(trial % GAIT_COUNT)};
    if (sound.kind == SOUND_FOOTSTEP) {
        walk_until_a_step(fixture, feet, sound.gait);
    } else {
        fixture_apply(fixture, (Command){COMMAND_SOUND_AT, .sound_at = {.kind = sound.kind, .at = sound.at}});
        sim_step(fixture->sim);
    }

    HearingReport truths[LISTENERS] = {0};
    EventList events = sim_events(fixture->sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        if (event->kind == EVENT_WHY_HEARING && event->why_hearing.verdict == HEARING_HEARD) {
            truths[actor_index(event->why_hearing.npc)] = event->why_hearing;
        }
    }
    uint8_t *map = probe_reach(sandbox, &sound, &listener, &plan->grid, storey);
    for (uint32_t i = 0; i < LISTENERS; i++) {
        bool is_heard = truths[i].npc != NO_ACTOR;
        float reflected_share = (float)map[grid_size(&plan->grid) + cells[i]] / 100;
        score->tried++;
        score->heard += is_heard;
        score->wrong += (map[cells[i]] > 0) != is_heard || fabsf(map[cells[i]] - truths[i].level_db) > 3 ||
                        fabsf(reflected_share - truths[i].reflected_share) > 0.2F;
    }
    free(map);
    sandbox_destroy(sandbox);
    world->archetypes.items[ARCHETYPE_GUARD].traits = usual;
}

// A map is filled in between its measurements, so it may be wrong right at an edge.
TEST(a_map_of_reach_agrees_with_npcs_at_random_places_for_any_floor_gait_doors_and_ears)
{
    SimFixture fixture = fixture_open(NULL, NULL);
    Plan *plan = plan_create(&fixture.world->def->level.mesh);
    Score score = {0};
    for (uint32_t trial = 0; trial < SOUNDS_TRIED; trial++) {
        try_a_sound(&fixture, plan, trial, &score);
    }
    print_message("%u of %u heard; the map is wrong for %u\n", score.heard, score.tried, score.wrong);
    assert_in_range(score.heard, score.tried / 20, score.tried - score.tried / 20);
    assert_in_range(score.wrong, 0, score.tried / 100);
    plan_destroy(plan);
    fixture_close(&fixture);
}

static bool is_noticed_by_eye(SimFixture *fixture, Vec3 feet)
{
    ActorId ada = fixture_player(fixture, "ada", feet);
    fixture_apply(fixture, (Command){COMMAND_LIGHT_LEVEL, .light_level = {ada, 1}});
    bool is_noticed = isfinite(fixture_await(fixture, EVENT_AWARENESS, 0.15));
    fixture_restart(fixture, NULL);
    return is_noticed;
}

// clang-format off
static const char YARD[] = JSON({
    "boxes": [{"min": [-12, -1, -12], "max": [12, 0, 12]}, {"min": [2, 0, -9], "max": [2.3, 1.45, -1]},
              {"min": [3, 0, 2], "max": [3.3, 4, 7]}, {"min": [-7, 0.9, 3], "max": [-2, 4, 3.3]}],
    "zones": [{"min": [-9, 0, -8], "max": [-5, 4, -2], "obscurance_per_m": 2}],
    "npcs": [{"name": "sentry", "at": [0, 0, 0], "facing": [1, 0, 0], "moves": "never", "sight": {"fov_deg": 300}}]});
// clang-format on

TEST(a_map_of_cover_agrees_with_a_guard_at_random_places)
{
    SimFixture fixture = fixture_open(YARD, NULL);
    Plan *plan = plan_create(&fixture.world->def->level.mesh);
    CoverRun run = cover_run(fixture.sim, 0);
    uint8_t *cover = cover_shares(&run, &plan->grid, plan->storeys);
    Random random = random_stream(21, 0);
    uint32_t seen = 0;
    uint32_t wrong = 0;
    for (int i = 0; i < PLACES_WATCHED; i++) {
        Vec3 feet;
        uint32_t cell = random_cell(fixture.sim, plan, plan->storeys, &random, &feet);
        bool is_noticed = is_noticed_by_eye(&fixture, feet);
        seen += is_noticed;
        wrong += is_noticed != (cover[cell] > 0);
    }
    assert_in_range(seen, PLACES_WATCHED / 5, PLACES_WATCHED - PLACES_WATCHED / 5);
    assert_in_range(wrong, 0, PLACES_WATCHED / 100);
    free(cover);
    cover_free(&run);
    plan_destroy(plan);
    fixture_close(&fixture);
}

// clang-format off
static const char LATE_DOOR[] = JSON({
    "boxes": [{"min": [-6, -1, -3], "max": [6, 0, 3]}, {"min": [-0.1, 0, -3], "max": [0.1, 3, -1]},
              {"min": [-0.1, 0, 1], "max": [0.1, 3, 3]}],
    "doors": [{"name": "gate", "min": [-0.03, 0, -1], "max": [0.03, 3, 1]}],
    "npcs": [{"name": "sentry", "at": [-4, 0, 0], "facing": [1, 0, 0], "moves": "never"},
             {"name": "patrol", "at": [-1.5, 0, 0], "sight": {"enabled": false},
              "patrol": [{"at": [-1.5, 0, 0], "wait_s": 17}, {"at": [0.3, 0, 0], "wait_s": 99}]}]});
// clang-format on

TEST(cover_beyond_a_door_counts_only_the_time_for_which_it_stood_open)
{
    SimFixture fixture = fixture_open(LATE_DOOR, NULL);
    Plan *plan = plan_create(&fixture.world->def->level.mesh);
    CoverRun run = cover_run(fixture.sim, 20);
    assert_true(sim_door(fixture.sim, 0).open > 0.9F);
    uint8_t *cover = cover_shares(&run, &plan->grid, plan->storeys);
    assert_in_range(cover[grid_cell_at(&plan->grid, vec3(4, 0, 0))], 1, 15);
    assert_int_equal(cover[grid_cell_at(&plan->grid, vec3(-1, 0, 0))], 100);
    free(cover);
    cover_free(&run);
    plan_destroy(plan);
    fixture_close(&fixture);
}

// clang-format off
static const char WALLED[] = JSON({"version": 1,
    "boxes": [{"min": [-5, -1, -5], "max": [5, 0, 5]}, {"min": [-0.1, 0, -5], "max": [0.1, 20, 5]}],
    "npcs": [{"name": "</svg><script>", "at": [-4, 0, 0], "moves": "never", "sight": {"fov_deg": 360, "vertical_fov_deg": 180}}]});
// clang-format on

TEST(map_writes_both_formats_and_prints_the_areas)
{
    scratch_file("walled.json", WALLED);
    Run cover = earshot("map walled.json --seconds 1 --out cover.svg");
    assert_int_equal(cover.status, 0);
    assert_contains(cover.out, "floor 1, at 0.0 m: seen on 49 of 9");
    assert_contains(contents_of(scratch_path("cover.svg")), "<svg");
    assert_null(strstr(contents_of(scratch_path("cover.svg")), "<script"));

    Run reach = earshot("map walled.json --at '2, 0, 0' --sound gunshot --out REACH.PNG");
    assert_int_equal(reach.status, 0);
    assert_contains(reach.out, "heard on 9");
    size_t size;
    char *png = file_read_whole(scratch_path("REACH.PNG"), MEBIBYTE, &size, &(Error){0});
    assert_memory_equal(png, "\x89PNG", 4);
    free(png);
}

// clang-format off
static const char EVERY_MARK[] = JSON({"version": 1,
    "boxes": [{"min": [-9, -1, -5], "max": [9, 0, 5]}, {"min": [-0.1, 0, 3], "max": [0.1, 3, 5]},
              {"min": [5, 0, 2], "max": [8, 0.6, 5]}],
    "doors": [{"name": "gate", "min": [-0.03, 0, 1], "max": [0.03, 2, 3]},
              {"name": "pane", "kind": "window", "min": [-0.01, 0, -1], "max": [0.01, 2, 1]},
              {"name": "plaster", "kind": "wall", "min": [-0.3, 0, -5], "max": [0.3, 3, -1]}],
    "npcs": [{"name": "keen", "at": [3, 0, 0], "moves": "never"},
             {"name": "dull", "at": [-7, 0, 0], "moves": "never", "hearing": {"gain_db": -60}}]});
// clang-format on

// The next colour in an SVG's text, or false.
static bool next_colour(const char **text, uint32_t *colour)
{
    char *rest = strstr(*text, "rgb(");
    *colour = 0;
    for (int channel = 0; rest && channel < 3; channel++) {
        *colour = *colour << 8 | (uint32_t)lround(2.55 * strtod(rest + strcspn(rest, "0123456789"), &rest));
        *text = rest;
    }
    return rest;
}

static void assert_in_key(const char *key, uint32_t wanted)
{
    for (uint32_t colour; next_colour(&key, &colour);) {
        if (colour == wanted) {
            return;
        }
    }
    fail_msg("the key has no mark of the colour %06x", wanted);
}

// The key is drawn first, and then the plan, which starts with an image of its cells in the palette's colours.
static void assert_key_is_whole(const char *options, const Scale *scale)
{
    assert_int_equal(earshot(text_format(scratch_arena(), "map marks.json --out marks.svg %s", options)).status, 0);
    const char *body = strstr(contents_of(scratch_path("marks.svg")), "</defs>");
    const char *plans = strstr(body, "<use ");
    assert_non_null(plans);
    const char *key = text_format(scratch_arena(), "%.*s", (int)(plans - body), body);
    uint32_t marks = 0;
    for (uint32_t colour; next_colour(&plans, &colour); marks++) {
        assert_in_key(key, colour);
    }
    assert_true(marks > 10);
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        if (ink < INK_FLOOR || (ink - INK_FLOOR) % FLOOR_INKS == FLOOR_INKS / 2) { // one shade stands for a floor's
            assert_in_key(key, palette_colour(ink));
        }
    }
    for (uint32_t step = 0; step < SCALE_STEPS; step++) {
        assert_in_key(key, scale->colours[step]);
    }
}

TEST(the_key_has_every_mark_and_colour_of_the_picture)
{
    scratch_file("marks.json", EVERY_MARK);
    assert_key_is_whole("--at 2,1,-3", &REACH_SCALE);
    assert_key_is_whole("--at 2,1,-3 --reflected", &REFLECTED_SCALE);
    assert_key_is_whole("--seconds 0", &COVER_SCALE);
}

TEST(a_source_may_be_on_a_breakable_wall_or_in_a_doorway)
{
    scratch_file("marks.json", EVERY_MARK);
    assert_int_equal(earshot("map marks.json --out on.svg --at 0.3,1,-3").status, 0);
    assert_int_equal(earshot("map marks.json --out on.svg --at 0,1,2 --sound door").status, 0);
}

TEST(map_names_what_is_wrong)
{
    scratch_file("marks.json", EVERY_MARK);
    scratch_file("walled.json", WALLED);
    scratch_file("bare.json", JSON({"version" : 1}));
    const struct {
        const char *arguments, *complaint;
        int status;
    } CASES[] = {
        {"map walled.json --out a.jpg", ".svg or .png", 2},
        {"map walled.json --out a.png --at 1,2", "4,1,-2.5", 2},
        {"map walled.json --out a.png --sound gunshot", "--at", 2},
        {"map walled.json --out a.png --at 1,1,1 --sound gunshoot", "gunshot", 1},
        {"map walled.json --out a.png --at 1,1,900", "outside the level", 1},
        {"map walled.json --out a.png --at 0,1,0", "inside a wall", 1},
        {"map marks.json --out a.png --at 0,1,-3", "inside a wall", 1},
        {"map walled.json --out a.png --at 2,-0.5,0", "inside a wall or a floor", 1},
        {"map walled.json --out a.png --at 2,-3,0", "under the floor", 1},
        {"map walled.json --out a.png --at 2,1,0 --ears nobody", "nor is it one of its NPCs", 1},
        {"map walled.json --out a.png --at 2,1,0 --sound gunshot --gait run", "only with --sound footstep", 2},
        {"map walled.json --out a.png --floor 2", "has 1", 1},
        {"map walled.json --seconds 0 --out absent/a.png", "absent/a.png: No such file", 1},
        {"map bare.json --out a.png", "--npcs", 1},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Run run = earshot(CASES[i].arguments);
        assert_contains(run.err, CASES[i].complaint);
        assert_int_equal(run.status, CASES[i].status);
        assert_int_not_equal(access(scratch_path("a.png"), F_OK), 0);
    }
}

// clang-format off
static const char FIELD[] = JSON({"version": 1,
    "boxes": [{"min": [-40, -1, -4], "max": [-30, 0, 4], "material": "carpet"}, {"min": [-30, -1, -4], "max": [40, 0, 4], "material": "gravel"}],
    "npcs": [{"name": "keen", "at": [-22, 0, 0], "moves": "never", "hearing": {"gain_db": 10}},
             {"name": "dull", "at": [-22, 0, 1], "moves": "never", "hearing": {"gain_db": -60}}]});
// clang-format on

static double area_heard_m2(const char *options)
{
    Run run = earshot(text_format(scratch_arena(), "map field.json --out step.svg --sound footstep %s", options));
    assert_contains(run.out, "heard on ");
    return strtod(strstr(run.out, "heard on ") + strlen("heard on "), NULL);
}

TEST(map_minds_the_floor_the_gait_and_whose_ears_they_are)
{
    scratch_file("field.json", FIELD);
    double on_gravel_m2 = area_heard_m2("--at=-29.9,0,0");
    assert_true(area_heard_m2("--at=-30.1,0,0") < 0.9 * on_gravel_m2);
    assert_true(area_heard_m2("--at=-29.9,0,0 --gait crouch") < 0.9 * on_gravel_m2);
    assert_true(area_heard_m2("--at=-29.9,0,0 --ears dull") < 0.1 * on_gravel_m2);
    Run run = earshot("map field.json --out step.svg --sound footstep --at=-29,0,0");
    assert_contains(run.out, "keen hears it at");
    assert_null(strstr(run.out, "dull"));
}

TEST(a_picture_that_cannot_be_written_whole_is_not_left_behind)
{
    scratch_file("walled.json", WALLED);
    assert_int_equal(earshot("map walled.json --seconds 0 --out whole.png").status, 0); // it bakes
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4000, usual.rlim_max});
    Run run = earshot("map walled.json --seconds 0 --out half.png");
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "half.png");
    assert_int_not_equal(access(scratch_path("half.png"), F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_of_reach_agrees_with_npcs_at_random_places_for_any_floor_gait_doors_and_ears),
        cmocka_unit_test(a_map_of_cover_agrees_with_a_guard_at_random_places),
        cmocka_unit_test(cover_beyond_a_door_counts_only_the_time_for_which_it_stood_open),
        cmocka_unit_test(map_writes_both_formats_and_prints_the_areas),
        cmocka_unit_test(the_key_has_every_mark_and_colour_of_the_picture),
        cmocka_unit_test(a_source_may_be_on_a_breakable_wall_or_in_a_doorway),
        cmocka_unit_test(map_names_what_is_wrong),
        cmocka_unit_test(map_minds_the_floor_the_gait_and_whose_ears_they_are),
        cmocka_unit_test(a_picture_that_cannot_be_written_whole_is_not_left_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
