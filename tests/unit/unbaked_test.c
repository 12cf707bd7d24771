// Sound past a box or a part that is not baked, as while it moves, against the same once it is.
#include "base/random.h"
#include "content/text/text.h"
#include "sim/environment/placements.h"
#include "sim/level_bakes.h"
#include "support/changing_level.h"
#include "support/scratch_files.h"
#include "support/testing.h"

// clang-format off
#define SHELL JSON( \
    {"min": [-4.3, 0, -2.3], "max": [-4, 2.5, 3.8]}, {"min": [4, 0, -2.3], "max": [4.3, 2.5, 3.8]}, \
    {"min": [-4, 0, -2.3], "max": [4, 2.5, -2]}, {"min": [-4, 0, 3.5], "max": [4, 2.5, 3.8]}, \
    {"min": [-4.3, -0.3, -2.3], "max": [4.3, 0, 3.8]}, {"min": [-4.3, 2.5, -2.3], "max": [4.3, 2.8, 3.8]})
#define PARTS JSON( \
    "block": {"boxes": [{"min": [-0.5, 0, -0.75], "max": [0.5, 2.5, 0.75]}]}, \
    "gate": {"boxes": [{"min": [-0.1, 0, -0.9], "max": [0.1, 2.5, 0.9]}]}, \
    "cart": {"boxes": [{"min": [-0.8, 0, -0.6], "max": [0.8, 2, 0.6]}]}, \
    "pier": {"boxes": [{"min": [-1, 0, -1], "max": [1, 2.5, 1]}]})
// clang-format on

static const struct Shape {
    const char *part;
    Vec3 half;
} SHAPES[] = {
    {"block", {0.5F, 1.25F, 0.75F}}, {"gate", {0.1F, 1.25F, 0.9F}}, {"cart", {0.8F, 1, 0.6F}}, {"pier", {1, 1.25F, 1}}};

static const Bounds WEST_ROOM = {{-3.7F, 1, -1.7F}, {-2.4F, 1.7F, 3.2F}};
static const Bounds EAST_ROOM = {{2.4F, 1, -1.7F}, {3.7F, 1.7F, 3.2F}};
static const Bounds AT_THE_DOORWAY = {{-0.7F, 0, -1.2F}, {0.7F, 0, 1.2F}};

#define SEALED_DB 55.0F // beyond which losses are not told apart

enum {
    PLACINGS = 20,
    PAIRS = 8,
};

typedef struct Errors {
    float sum_db;
    int count, gross_count;
} Errors;

static Vec3 point_in(Random *random, Bounds bounds)
{
    float x = random_between(random, bounds.min.x, bounds.max.x);
    float y = random_between(random, bounds.min.y, bounds.max.y);
    return vec3(x, y, random_between(random, bounds.min.z, bounds.max.z));
}

static void find_losses(const SimFixture *game, const Vec3 *ends, float *losses_db)
{
    for (size_t pair = 0; pair < PAIRS; pair++) {
        losses_db[pair] = game_loss_db(game, ends[2 * pair], ends[2 * pair + 1]);
    }
}

static void add_errors(Errors *errors, const float *unbaked_db, const float *baked_db)
{
    for (int pair = 0; pair < PAIRS; pair++) {
        float error_db = fabsf(min_f(unbaked_db[pair], SEALED_DB) - min_f(baked_db[pair], SEALED_DB));
        errors->sum_db += error_db;
        errors->gross_count += error_db > 15;
        errors->count++;
    }
}

static void bake(SimFixture *game)
{
    fixture_run(game, 0.3);
    assert_true(sim_bake_now(game->sim, &(Error){0}));
}

static void compare_with_baked(const char *walls, Bounds sources, Bounds listeners, Bounds places)
{
    SimFixture game =
        fixture_open(text_format(scratch_arena(), "{\"boxes\": [%s, %s], \"parts\": {%s}}", SHELL, walls, PARTS), NULL);
    Random random = random_stream(1, 0);
    Errors errors = {0};
    for (size_t placing = 0; placing < PLACINGS; placing++) {
        const struct Shape *shape = &SHAPES[placing % COUNT_OF(SHAPES)];
        PlaceCommand place = {.id = 1, .part = sim_find_name(game.sim, "parts", shape->part)};
        place.at = point_in(&random, places);
        place.yaw_deg = placing % 3 ? 0 : random_between(&random, 0, 180);
        Vec3 ends[2 * PAIRS];
        for (int end = 0; end < 2 * PAIRS; end++) {
            ends[end] = point_in(&random, end % 2 ? listeners : sources);
        }
        float part_db[PAIRS], box_db[PAIRS], baked_db[PAIRS];
        fixture_apply(&game, (Command){COMMAND_PLACE, .place = place});
        find_losses(&game, ends, part_db);
        fixture_apply(&game, (Command){COMMAND_UNPLACE, .unplace.id = 1});

        Transform pose = transform_turned(vec3_raised(place.at, shape->half.y), place.yaw_deg, 0, 0);
        Box local = box_from_bounds((Bounds){vec3_scale(shape->half, -1), shape->half});
        int32_t concrete = sim_find_name(game.sim, "materials", "concrete");
        fixture_apply(&game, (Command){COMMAND_BOX, .box = {1, transform_box(&pose, &local), concrete}});
        find_losses(&game, ends, box_db);
        bake(&game);
        find_losses(&game, ends, baked_db);
        fixture_apply(&game, (Command){COMMAND_REMOVE_BOX, .remove_box = {1}});
        bake(&game);
        add_errors(&errors, part_db, baked_db);
        add_errors(&errors, box_db, baked_db);
    }
    assert_between(errors.sum_db / (float)errors.count, 0, 4.5);
    assert_between((double)errors.gross_count / errors.count, 0, 0.03);
    fixture_close(&game);
}

// clang-format off
#define ONE_DOORWAY JSON( \
    {"min": [-0.1, 0, -2], "max": [0.1, 2.5, -0.5]}, {"min": [-0.1, 0, 0.5], "max": [0.1, 2.5, 3.5]}, \
    {"min": [-0.1, 2.1, -0.5], "max": [0.1, 2.5, 0.5]})
// clang-format on

TEST(what_only_narrows_a_doorway_does_not_seal_it)
{
    compare_with_baked(ONE_DOORWAY, WEST_ROOM, EAST_ROOM, AT_THE_DOORWAY);
}

// clang-format off
#define TWO_DOORWAYS JSON( \
    {"min": [-0.1, 0, -2], "max": [0.1, 2.5, -0.5]}, {"min": [-0.1, 0, 0.5], "max": [0.1, 2.5, 2]}, \
    {"min": [-0.1, 0, 3], "max": [0.1, 2.5, 3.5]})
// clang-format on

TEST(sound_keeps_to_the_other_doorway)
{
    compare_with_baked(TWO_DOORWAYS, WEST_ROOM, EAST_ROOM, AT_THE_DOORWAY);
}

TEST(what_covers_the_corner_of_a_corridor_seals_it_only_if_it_reaches_the_far_wall)
{
    compare_with_baked(JSON({"min": [-4, 0, -0.5], "max": [2.5, 2.5, 3.5]}),
                             (Bounds){{-3.7F, 1, -1.7F}, {-1, 1.7F, -0.8F}}, (Bounds){{2.8F, 1, 2}, {3.7F, 1.7F, 3.2F}},
                             (Bounds){{1.5F, 0, -1.7F}, {3.7F, 0, 0.3F}});
}

TEST(sound_takes_the_other_doorway_while_a_moving_box_fills_one)
{
    SimFixture game = fixture_open("{\"boxes\": [" SHELL ", " TWO_DOORWAYS "]}", NULL);
    for (int tick = 0; tick < 20; tick++) {
        float x = 0.04F * (float)tick - 0.4F;
        Box box = box_from_bounds((Bounds){{x - 1, 0, -0.7F}, {x + 1, 2.5F, 0.7F}});
        int32_t concrete = sim_find_name(game.sim, "materials", "concrete");
        fixture_apply(&game, (Command){COMMAND_BOX, .box = {1, box, concrete}});
        sim_step(game.sim);
        Propagation heard = game_hear(&game, WEST, EAST);
        assert_between(heard.loss_db.total[BAND_MID], 2, 10);
        assert_true(heard.last_corner.z > 1.9F);
    }
    fixture_close(&game);
}

static void assert_like_baked(const char *world, const Bounds *boxes, size_t count, Vec3 a, Vec3 b)
{
    SimFixture game = fixture_open(world, NULL);
    int32_t concrete = sim_find_name(game.sim, "materials", "concrete");
    for (size_t i = 0; i < count; i++) {
        fixture_apply(&game, (Command){COMMAND_BOX, .box = {1 + (int32_t)i, box_from_bounds(boxes[i]), concrete}});
    }
    float unbaked_db = game_loss_db(&game, a, b);
    assert_near(game_loss_db(&game, b, a), unbaked_db, 1);
    bake(&game);
    assert_near(min_f(unbaked_db, SEALED_DB), min_f(game_loss_db(&game, a, b), SEALED_DB), 10);
    fixture_close(&game);
}

TEST(many_boxes_seal_what_they_close_together_and_no_more)
{
    const char *rooms = "{\"boxes\": [" SHELL ", " ONE_DOORWAY "]}";
    Bounds planks[8], panels[11];
    for (size_t i = 0; i < COUNT_OF(planks); i++) {
        planks[i] = (Bounds){{0.1F, 0.3F * (float)i, -0.7F}, {0.3F, 0.3F * (float)(i + 1), 0.7F}};
    }
    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        panels[i] = (Bounds){{0, 0, 0.5F * (float)i - 2}, {0.2F, 2.5F, 0.5F * (float)i - 1.5F}};
    }
    const Bounds overlapping[] = {{{0.1F, 0, -0.7F}, {0.3F, 2.3F, 0.1F}}, {{0.1F, 0, -0.1F}, {0.3F, 2.3F, 0.7F}}};
    const Bounds with_a_hole[] = {{{0.1F, 0, -0.7F}, {0.3F, 2.3F, 0}}, {{0.1F, 0, 0}, {0.3F, 1, 0.7F}}};
    assert_like_baked(rooms, planks, COUNT_OF(planks), vec3(-3, 1.4F, 0), vec3(3, 1.4F, 0.05F));
    assert_like_baked(rooms, overlapping, 2, vec3(-2, 1.6F, -1.5F), vec3(3, 1.6F, 2));
    assert_like_baked(rooms, with_a_hole, 2, vec3(-3, 0.5F, -0.3F), vec3(3, 0.5F, -0.3F));
    assert_like_baked("{\"boxes\": [" SHELL "]}", panels, COUNT_OF(panels), vec3(-3, 1.5F, 0.7F), vec3(3, 1.5F, 0.8F));
}

TEST(in_the_open_boxes_seal_nothing)
{
    const char *ground = JSON({"boxes": [{"min": [-10, -1, -10], "max": [10, 0, 10]}]});
    const Bounds crates[] = {{{-1, 0, -1}, {1, 2, 1}}, {{1, 0, -1}, {2, 2, 1}}};
    const Bounds shed[] = {{{0, 0, -3}, {0.2F, 2.5F, 3}},
                           {{0.2F, 0, 2.8F}, {4, 2.5F, 3}},
                           {{0.2F, 0, -3}, {4, 2.5F, -2.8F}},
                           {{0, 2.5F, -3}, {4, 2.7F, 3}}};
    assert_like_baked(ground, crates, 1, vec3(0.2F, 2, 0), vec3(5, 1.5F, 0.3F)); // on its very top
    assert_like_baked(ground, crates, 2, vec3(-3, 1.1F, 0.1F), vec3(4, 1.1F, 0.1F));
    assert_like_baked(ground, shed, COUNT_OF(shed), vec3(-3, 1.5F, 0), vec3(3, 1.5F, 0.05F));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_only_narrows_a_doorway_does_not_seal_it),
        cmocka_unit_test(sound_keeps_to_the_other_doorway),
        cmocka_unit_test(what_covers_the_corner_of_a_corridor_seals_it_only_if_it_reaches_the_far_wall),
        cmocka_unit_test(sound_takes_the_other_doorway_while_a_moving_box_fills_one),
        cmocka_unit_test(many_boxes_seal_what_they_close_together_and_no_more),
        cmocka_unit_test(in_the_open_boxes_seal_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
