// A bake takes over what it can from an earlier one and from its parts, and has to come out as it would without.
#include "base/random.h"
#include "base/text_buffer.h"
#include "level/acoustics/part_edges.h"
#include "level/acoustics/reverb/reverb.h"
#include "level/reuse.h"
#include "support/scratch_files.h"
#include "support/test_acoustics.h"
#include "support/testing.h"

#include <string.h>

#define ROOM_M 7.0F
#define HEIGHT_M 3.0F

enum {
    MOST_THINGS = 8
};

static const char *box_json(Vec3 low, Vec3 high, const char *more)
{
    return text_format(scratch_arena(), "{\"min\": [%f, %f, %f], \"max\": [%f, %f, %f]%s},", low.x, low.y, low.z,
                       high.x, high.y, high.z, more);
}

static const char *joined(const char *first, const char *second)
{
    return text_format(scratch_arena(), "%s%s", first, second);
}

// Rooms along X, with doorways by turns on the left and the right. Their walls overlap, so many faces lie on each
// other.
static const char *rooms_in_rows(int length, int rows)
{
    Vec3 size = vec3(ROOM_M * (float)length, HEIGHT_M, ROOM_M * (float)rows);
    const char *boxes = box_json(vec3(0, -0.3F, 0), vec3(size.x + 0.2F, 0, size.z + 0.2F), "");
    boxes = joined(boxes, box_json(vec3(0, HEIGHT_M, 0), vec3(size.x + 0.2F, HEIGHT_M + 0.3F, size.z + 0.2F), ""));
    for (int row = 0; row <= rows; row++) {
        float z_m = ROOM_M * (float)row;
        float gap_m = row % rows == 0 ? 0 : 1.5F;
        boxes = joined(boxes, box_json(vec3(gap_m, 0, z_m), vec3(size.x + 0.2F - gap_m, HEIGHT_M, z_m + 0.2F), ""));
        for (int room = 0; row < rows && room <= length; room++) {
            float x_m = ROOM_M * (float)room;
            float way_m = room % length == 0 ? 0 : 1.2F;
            boxes =
                joined(boxes, box_json(vec3(x_m, 0, z_m + (room % 2 ? way_m : 0)),
                                       vec3(x_m + 0.2F, HEIGHT_M, z_m + ROOM_M + 0.2F - (room % 2 ? 0 : way_m)), ""));
        }
    }
    return boxes;
}

static LoadedWorld *load(const char *keys, WorldBakes bakes, const char *cache)
{
    Error error;
    WorldSource source = {.text = text_format(scratch_arena(), "{\"version\": 1, %s}", keys)};
    LoadedWorld *world = world_load(&source, &(WorldOptions){bakes, .no_cache = !cache, .cache_folder = cache}, &error);
    if (!world) {
        fail_msg("%s", error.message);
        __builtin_unreachable(); // which cmocka does not declare
    }
    return world;
}

static void assert_same_bake(Baked a, Baked b)
{
    BakeReader parts[] = {reuse_skip_notes(a.bytes, a.size), reuse_skip_notes(b.bytes, b.size)};
    assert_int_equal(parts[0].bytes_left, parts[1].bytes_left);
    assert_true(memcmp(parts[0].next, parts[1].next, parts[0].bytes_left) == 0);
}

static float count_ray(const void *count, Vec3 from, Vec3 to, unsigned stops, RayHit *hit, RayFace *face)
{
    (void)from, (void)to, (void)stops, (void)hit, (void)face;
    ++*(uint64_t *)count;
    return INFINITY;
}

typedef struct Rebake {
    Baked graph, reverb;
    uint64_t graph_rays, reverb_rays; // only of a level without parts
} Rebake;

// Both have to come out as the level's own, which were baked from nothing. Frees `earlier`.
static Rebake bake_again(const Level *level, Rebake earlier)
{
    Rebake rebake = {0};
    uint64_t ray_count = 0;
    Rays *counting = rays_view(NULL, level->rays, (RayOverlay){count_ray, &ray_count});
    Level counted = *level;
    counted.rays = level->def->pieces.count == 0 ? counting : level->rays;
    rebake.graph = acoustic_graph_bake(&counted, &(BakeContext){.earlier = earlier.graph});
    rebake.graph_rays = ray_count;
    rebake.reverb = reverb_bake(&counted, &(AbsorptionZones){0}, &(BakeContext){.earlier = earlier.reverb});
    rebake.reverb_rays = ray_count - rebake.graph_rays;
    assert_same_bake(rebake.graph, level->bytes.acoustic_graph);
    assert_same_bake(rebake.reverb, level->bytes.reverb);
    rays_destroy(counting);
    free(earlier.graph.bytes);
    free(earlier.reverb.bytes);
    return rebake;
}

static void rebake_free(Rebake *rebake)
{
    free(rebake->graph.bytes);
    free(rebake->reverb.bytes);
}

// What edits have put into a level: boxes, doors and placed parts, in turn.
typedef struct Things {
    const char *items[MOST_THINGS]; // or null
} Things;

static void edit(Things *things, uint32_t place, Random *random)
{
    Vec3 low = vec3(random_between(random, -1, 3 * ROOM_M), 0, 0);
    low.z = random_between(random, -1, 2 * ROOM_M);
    Vec3 size = vec3(random_between(random, 0.05F, 4), 0, 1.3F);
    size.y = random_below(random, 4) ? random_between(random, 0.5F, HEIGHT_M) : 3 * HEIGHT_M; // or it raises the roof
    const char *more = text_format(scratch_arena(), ", \"yaw_deg\": %u", 30 * random_below(random, 4));
    const char *name = text_format(scratch_arena(), "%s, \"name\": \"thing%u\"", more, place);
    if (things->items[place] && random_below(random, 2)) {
        things->items[place] = NULL;
    } else if (place % 3 == 0) {
        things->items[place] =
            box_json(low, vec3_add(low, size), joined(more, random_below(random, 2) ? ", \"material\": \"wood\"" : ""));
    } else if (place % 3 == 1) {
        things->items[place] = box_json(low, vec3_add(low, vec3(0.05F, 2, 1)), name);
    } else {
        things->items[place] =
            text_format(scratch_arena(), "{\"part\": \"booth\", \"at\": [%f, 0, %f]%s},", low.x, low.z, name);
    }
}

// clang-format off
static const char BOOTH[] = JSON("parts": {"booth": {"boxes": [
    {"min": [0, 0, 0], "max": [0.1, 2.2, 2]}, {"min": [0, 0, 0], "max": [2, 2.2, 0.1]}, {"min": [0, 2.2, 0], "max": [2, 2.3, 2]}]}});
// clang-format on

static const char *edited_level(const char *rooms, const Things *things)
{
    const char *lists[] = {"", "", ""};
    for (uint32_t place = 0; place < MOST_THINGS; place++) {
        lists[place % 3] = joined(lists[place % 3], things->items[place] ? things->items[place] : "");
    }
    return text_format(scratch_arena(), "%s, \"boxes\": [%s%s], \"doors\": [%s], \"placed\": [%s]", BOOTH, lists[0],
                       rooms, lists[1], lists[2]);
}

// Each starts from the one before, so a fault in what a bake hands on shows too.
TEST(any_run_of_edits_is_baked_to_the_same_bytes_as_afresh)
{
    const char *asked = getenv("EARSHOT_TEST_SEEDS");
    const char *rooms = rooms_in_rows(3, 2);
    for (uint64_t seed = 1; seed <= (asked ? strtoul(asked, NULL, 10) : 1); seed++) {
        print_message("seed %u\n", (unsigned)seed);
        Random random = random_stream(seed, 7);
        Things things = {0};
        Rebake rebake = {0};
        for (uint32_t step = 0; step < MOST_THINGS; step++) {
            edit(&things, step < 3 ? step : random_below(&random, asked ? MOST_THINGS : 4), &random);
            LoadedWorld *world = load(edited_level(rooms, &things), WORLD_ACOUSTICS, NULL);
            rebake = bake_again(&world->level, rebake);
            world_free(world);
        }
        rebake_free(&rebake);
    }
}

static void assert_rebakes_alike(const char *before, const char *after)
{
    LoadedWorld *worlds[] = {load(before, WORLD_ACOUSTICS, NULL), load(after, WORLD_ACOUSTICS, NULL)};
    Rebake rebake = bake_again(&worlds[1]->level, bake_again(&worlds[0]->level, (Rebake){0}));
    rebake_free(&rebake);
    world_free(worlds[0]);
    world_free(worlds[1]);
}

// clang-format off
#define ON_ROUND_NUMBERS(...) JSON("boxes": [ \
    {"min": [0, -1, 0], "max": [70, 0, 70]}, {"min": [0, 3, 0], "max": [7.2, 3.3, 14.2]}, \
    {"min": [0, 0, 0], "max": [7.2, 3, 0.2]}, {"min": [1.5, 0, 7], "max": [5.7, 3, 7.2]}, \
    {"min": [0, 0, 7], "max": [0.2, 3, 14.2]}, __VA_ARGS__ {"min": [7, 0, 7], "max": [7.2, 3, 14.2]}])

// The far box reshapes the tree of rays, and some run along the walls' very ends.
TEST(a_distant_edit_changes_no_ray_along_the_rim_of_a_face)
{
    assert_rebakes_alike(ON_ROUND_NUMBERS(), ON_ROUND_NUMBERS(
        {"min": [52, 0, 46], "max": [53.233065, 9, 48.837454], "pitch_deg": 25.834974},));
}
// clang-format on

// There floats are a millimetre apart, so any ray may come to lie on a rim.
TEST(far_from_the_origin_a_face_has_its_lower_rim_and_not_its_upper)
{
    const char *boxes = "";
    for (int step = 0; step < 12; step++) {
        Vec3 low = vec3(9000 + (float)step, -0.02F * (float)step, 0);
        boxes = joined(boxes, box_json(low, vec3_add(low, vec3(1, 1, 1)), ""));
    }
    LoadedWorld *world = load(text_format(scratch_arena(), "\"boxes\": [%s]", boxes), WORLD_RAYS, NULL);
    Rays *rays = rays_for_baking(world->level.rays, NULL);
    for (int step = 0; step < 12; step++) {
        float low_m = 9000 + (float)step;
        const float places_m[] = {low_m, nextafterf(low_m + 1, 0), low_m + 1};
        for (int i = 0; i < 3; i++) {
            Vec3 top = vec3(places_m[i], 1 - 0.02F * (float)step, 0.5F);
            assert_int_equal(rays_blocked(rays, vec3_raised(top, 0.004F), vec3_raised(top, -0.004F), STOPS_AIR), i < 2);
        }
    }
    rays_destroy(rays);
    world_free(world);
}

static const char *boarded_room(const char *second_layer)
{
    return text_format(scratch_arena(), "\"materials\": {\"painted\": %s}, \"boxes\": [%s%s%s]",
                       JSON({"like" : "wood", "absorption" : [ 0.3, 0.3, 0.3 ]}), rooms_in_rows(1, 1),
                             box_json(vec3(3, 0, 0), vec3(3.03F, 3, 7.2F), ", \"material\": \"wood\""),
                             box_json(vec3(3.06F, 0, 0), vec3(3.09F, 3, 7.2F), second_layer));
}

TEST(paint_on_one_layer_of_a_wall_does_not_change_what_it_passes)
{
    assert_rebakes_alike(boarded_room(", \"material\": \"wood\""), boarded_room(", \"material\": \"painted\""));
}

// The row is long because the places outside see 250 m along it. The rest are steps too quick to be worth noting.
TEST(an_edit_of_one_room_in_many_takes_few_of_the_rays)
{
    const char *rooms = rooms_in_rows(120, 1);
    const char *crate = box_json(vec3(143, 0, 3), vec3(144, 2, 4), "");
    LoadedWorld *before = load(text_format(scratch_arena(), "\"boxes\": [%s]", rooms), WORLD_ACOUSTICS, NULL);
    LoadedWorld *after = load(text_format(scratch_arena(), "\"boxes\": [%s%s]", crate, rooms), WORLD_ACOUSTICS, NULL);
    Rebake afresh = bake_again(&before->level, (Rebake){0});
    Rebake edited = bake_again(&after->level, afresh);
    assert_between((double)edited.graph_rays / (double)afresh.graph_rays, 0.01, 0.2);
    assert_between((double)edited.reverb_rays / (double)afresh.reverb_rays, 0.01, 0.2);
    rebake_free(&edited);
    world_free(before);
    world_free(after);
}

TEST(notes_that_are_damaged_are_not_used)
{
    LoadedWorld *world =
        load(text_format(scratch_arena(), "\"boxes\": [%s]", rooms_in_rows(2, 1)), WORLD_ACOUSTICS, NULL);
    Rebake afresh = bake_again(&world->level, (Rebake){0});
    for (Baked *baked = &afresh.graph; baked; baked = baked == &afresh.graph ? &afresh.reverb : NULL) {
        ((uint8_t *)baked->bytes)[(baked->size - reuse_skip_notes(baked->bytes, baked->size).bytes_left) / 2] ^= 0x10;
    }
    Rebake again = bake_again(&world->level, afresh);
    assert_int_equal(again.graph_rays, afresh.graph_rays);
    assert_int_equal(again.reverb_rays, afresh.reverb_rays);
    rebake_free(&again);
    world_free(world);
}

// Two rooms with a wall of teeth between them.
static const char *toothed_rooms(void)
{
    const char *boxes = rooms_in_rows(2, 1);
    for (int tooth = 0; tooth < 12; tooth++) {
        Vec3 low = vec3(3, 0, 0.6F + 0.5F * (float)tooth);
        boxes = joined(boxes,
                       box_json(low, vec3_add(low, vec3(0.3F, 1 + 0.15F * (float)tooth, 0.3F)), ", \"yaw_deg\": 20"));
    }
    return text_format(scratch_arena(), "\"parts\": {\"rooms\": {\"boxes\": [%s]}}", boxes);
}

static const char *placed_rooms(float yaw_deg, const char *more)
{
    return text_format(scratch_arena(),
                       "%s, \"placed\": [{\"name\": \"a\", \"part\": \"rooms\", \"at\": [5, 1, 3], \"yaw_deg\": %f, "
                       "\"roll_deg\": 4}]%s",
                       toothed_rooms(), yaw_deg, more);
}

TEST(a_parts_edges_are_baked_once_for_any_world_that_has_it)
{
    const char *cache = scratch_path("parts");
    LoadedWorld *unplaced = load(toothed_rooms(), WORLD_ACOUSTICS, cache);
    assert_int_equal(unplaced->level.bytes.parts.count, 1);
    Baked edges = unplaced->level.bytes.parts.items->baked;
    assert_in_range(((const PartEdges *)edges.bytes)->count, 12 * 8, 400);

    // A bake with none of them finds no corner to go round, so these are what the level is made from.
    const char *keys = placed_rooms(37, "");
    LoadedWorld *placed = load(keys, WORLD_ACOUSTICS, cache);
    PartEdges none = *(const PartEdges *)edges.bytes;
    none.count = none.traced_count = 0;
    Level emptied = placed->level;
    emptied.bytes.parts.items = &(KeyedBake){placed->level.bytes.parts.items->key, {&none, sizeof none}};
    Baked graph = acoustic_graph_bake(&emptied, &(BakeContext){0});
    assert_true(graph.size < placed->level.bytes.acoustic_graph.size / 2);
    free(graph.bytes);

    const LevelPart *part = placed->def->parts.items->shape;
    assert_true(part_edges_are_valid(part, edges));
    assert_false(part_edges_are_valid(part, (Baked){edges.bytes, edges.size - 1}));
    PartEdges *damaged = memory_copy(edges.bytes, edges.size);
    damaged->items[3].start.y = NAN;
    assert_false(part_edges_are_valid(part, (Baked){damaged, edges.size}));
    free(damaged);
    world_free(placed);
    world_free(unplaced);
}

// The beam cuts through the teeth, and hides some of their edges.
TEST(a_part_sounds_as_if_it_were_built_in_however_it_is_turned_and_whatever_touches_it)
{
    const char *beam = ", \"boxes\": [{\"min\": [-5, 1.9, 2], \"max\": [20, 2.3, 7]}]";
    LoadedWorld *world = load(placed_rooms(37, beam), WORLD_ACOUSTICS, NULL);
    Level built_in = world->level;
    built_in.bytes.parts.count = 0;
    Baked graph = acoustic_graph_bake(&built_in, &(BakeContext){0});
    built_in.acoustic_graph = acoustic_graph_open(built_in.def, graph.bytes, graph.size, &(Error){0});
    Baked reverb = reverb_bake(&built_in, &(AbsorptionZones){0}, &(BakeContext){0});
    built_in.reverb = reverb_open(built_in.acoustic_graph, reverb.bytes, reverb.size, &(Error){0});

    const Level *levels[] = {&world->level, &built_in};
    Propagation heard[2][300];
    for (int i = 0; i < 2; i++) {
        Obstacles *obstacles = obstacles_create(levels[i]);
        Propagator *propagator = propagator_create(levels[i], obstacles);
        Random random = random_stream(1, 8);
        for (size_t pair = 0; pair < 2 * COUNT_OF(heard[i]); pair++) {
            Vec3 at = vec3(random_between(&random, 0.5F, 2 * ROOM_M - 0.5F), 0, 0);
            at.y = random_between(&random, 0.3F, HEIGHT_M - 0.3F);
            at.z = random_between(&random, 0.5F, ROOM_M - 0.5F);
            at = transform_point(&world->level.def->pieces.items->transform, at);
            if (pair % 2 == 0) {
                propagator_set_source(propagator, at, 100);
            } else {
                propagator_reach(propagator, at, &heard[i][pair / 2]);
            }
        }
        propagator_destroy(propagator);
        obstacles_destroy(obstacles);
    }
    int agreeing = 0;
    for (size_t pair = 0; pair < COUNT_OF(heard[0]); pair++) {
        const Propagation *a = &heard[0][pair], *b = &heard[1][pair];
        agreeing += (a->path_m == b->path_m || fabsf(a->path_m / b->path_m - 1) < 0.03F) &&
                    fabsf(a->loss_db.total[BAND_MID] - b->loss_db.total[BAND_MID]) < 3;
    }
    assert_in_range(agreeing, 285, 300);
    reverb_close(built_in.reverb);
    acoustic_graph_close(built_in.acoustic_graph);
    free(reverb.bytes);
    free(graph.bytes);
    world_free(world);
}

// A low hill of 60 m in many quads: along Y as a part, or stood on its side as a wall.
static const char *hill_file(const char *name, bool is_wall)
{
    enum {
        ALONG = 31,
        ACROSS = 11
    };
    const char *text = "";
    for (int i = 0; i < ALONG * ACROSS; i++) {
        int row = i / ACROSS;
        float x_m = 2 * (float)row - 30;
        float high_m = 4 * (1 - square_f(x_m / 30));
        float across_m = 0.5F * (float)(i % ACROSS) - 1;
        text = text_format(scratch_arena(), "%sv %f %f %f\n", text, x_m, is_wall ? 3 - across_m : high_m,
                           is_wall ? high_m : across_m);
        if (row > 0 && i % ACROSS > 0) {
            text = text_format(scratch_arena(), "%sf %d %d %d %d\n", text, i - ACROSS, i - ACROSS + 1, i + 1, i);
        }
    }
    return text_format(scratch_arena(), "\"mesh\": {\"file\": \"%s\"}", scratch_file(name, text));
}

TEST(what_is_gentle_ground_in_a_part_has_edges_where_it_is_placed_as_a_wall)
{
    const char *floor = JSON("boxes" : [ {"min" : [ -40, -1, -20 ], "max" : [ 40, 0, 20 ]} ]);
    Acoustics placed = acoustics_open(
        text_format(scratch_arena(), "{%s, \"parts\": {\"hill\": {%s}}, %s}", floor, hill_file("hill.obj", false),
                    JSON("placed" : [ {"name" : "a", "part" : "hill", "at" : [ 0, 3, 0 ], "pitch_deg" : 90} ])));
    Acoustics built_in = acoustics_open(text_format(scratch_arena(), "{%s, %s}", floor, hill_file("wall.obj", true)));
    for (int step = 0; step < 20; step++) {
        float x_m = 8 + (float)step;
        Vec3 source = vec3(-20, 1.5F, 2.7F);
        Vec3 listener = vec3(x_m, 1.5F, 4.5F - 4 * square_f(x_m / 30));
        Propagation a = acoustics_hear(&placed, source, listener);
        Propagation b = acoustics_hear(&built_in, source, listener);
        assert_between(a.path_m / b.path_m, 0.995, 1.005);
        assert_between(a.loss_db.total[BAND_MID] - b.loss_db.total[BAND_MID], -1, 1);
    }
    acoustics_close(&placed);
    acoustics_close(&built_in);
}

// The floor faces down, so the bake asks how wide each face is that it finds from above.
TEST(the_patch_over_a_crack_is_taken_for_no_triangle_of_the_mesh)
{
    const char *file = scratch_file("crack.obj", "v 0 0 0\nv 0 0 120\nv 1.518 0 120\nv 1.518 0 0\nv 1.522 0 0\n"
                                                 "v 1.522 0 120\nv 8 0 120\nv 8 0 0\nv 0 3 0\nv 0 3 120\n"
                                                 "f 4 3 2 1\nf 8 7 6 5\nf 1 2 10 9\n");
    LoadedWorld *world =
        load(text_format(scratch_arena(), "\"mesh\": {\"file\": \"%s\"}", file), WORLD_ACOUSTICS, NULL);
    RayHit hit;
    assert_true(rays_first_hit(world->level.rays, vec3(1.52F, 1, 77), vec3(1.52F, -1, 77), STOPS_AIR, &hit));
    assert_int_equal(hit.triangle, NO_TRIANGLE);
    world_free(world);
}

// More than the 1,024 devices that Embree can make in one process.
TEST(a_world_may_have_thousands_of_parts)
{
    TextBuffer parts = {0};
    for (int i = 0; i < 2000; i++) {
        text_buffer_append(&parts, "\"p%d\": {\"boxes\": [{\"min\": [0, 0, 0], \"max\": [%f, 0.5, 0.5]}]},", i,
                           0.5 + i * 0.001);
    }
    LoadedWorld *world = load(text_format(scratch_arena(), "\"parts\": {%s}", parts.items), WORLD_ACOUSTICS, NULL);
    assert_int_equal(world->level.bytes.parts.count, 2000);
    world_free(world);
    ARRAY_FREE(&parts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_run_of_edits_is_baked_to_the_same_bytes_as_afresh),
        cmocka_unit_test(a_distant_edit_changes_no_ray_along_the_rim_of_a_face),
        cmocka_unit_test(far_from_the_origin_a_face_has_its_lower_rim_and_not_its_upper),
        cmocka_unit_test(paint_on_one_layer_of_a_wall_does_not_change_what_it_passes),
        cmocka_unit_test(an_edit_of_one_room_in_many_takes_few_of_the_rays),
        cmocka_unit_test(notes_that_are_damaged_are_not_used),
        cmocka_unit_test(a_parts_edges_are_baked_once_for_any_world_that_has_it),
        cmocka_unit_test(a_part_sounds_as_if_it_were_built_in_however_it_is_turned_and_whatever_touches_it),
        cmocka_unit_test(what_is_gentle_ground_in_a_part_has_edges_where_it_is_placed_as_a_wall),
        cmocka_unit_test(the_patch_over_a_crack_is_taken_for_no_triangle_of_the_mesh),
        cmocka_unit_test(a_world_may_have_thousands_of_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
