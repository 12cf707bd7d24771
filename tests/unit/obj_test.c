#include "base/random.h"
#include "content/import/obj.h"
#include "content/import/polygon.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <string.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static Error error;

static bool read_obj(const char *source, Model *model)
{
    Text text;
    *model = (Model){.arena = scratch_arena()};
    assert_true(text_from_bytes("m.obj", source, strlen(source), &text, &error));
    bool read = obj_read("m.obj", &text, model, &error);
    text_free(&text);
    return read;
}

// No triangle may face away from `front`, and together they have to cover the area just once.
static void assert_covers(const Mesh *mesh, Vec3 front, double area_m2)
{
    double sum_m2 = 0;
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        assert_between(vec3_dot(mesh_area_normal(mesh, i), front), -1e-4, INFINITY);
        sum_m2 += vec3_length(mesh_area_normal(mesh, i)) / 2;
    }
    assert_near(sum_m2, area_m2, area_m2 * 1e-4);
}

TEST(one_square_in_every_spelling)
{
    static const char *const SPELLINGS[] = {
        SQUARE "f 1 2 3 4",
        SQUARE "vt 0 0\nvn 0 0 1\ns off\nf 1/1/1 2//1 3/1 4 # the floor\nl 1 2\np 3\n",
        SQUARE "f -4 -3 -2 -1\nv 9 9 9\n",
        "f 1 2 3\nf 1 3 4\n" SQUARE,
        SQUARE "f 1 2 \\\n 3 \\ \n4\n",
        "# C:\\maps\\\n" SQUARE "usemtl C:\\art\\\nf 1 2 3 4\n",
        "\n\t v\t.0 -0 0e+000 1\nV +1. 0 0 0.5 0.5 0.5\n\nv 1 10E-1 0 \nv 0 1 0\nF 1\t2\t3\t4\t\n",
    };
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        Model model;
        assert_true(read_obj(SPELLINGS[i], &model));
        assert_int_equal(model.mesh.triangles.count, 2);
        assert_int_equal(model.warnings.count, 0);
        assert_covers(&model.mesh, vec3(0, 0, 1), 1);
        model_free(&model);
    }
}

TEST(an_error_has_its_line_and_cause)
{
    static const char *const CASES[][2] = {
        {"v 0 0 0\nv 1,5 0 0\n", "m.obj:2: \"1,5\" is not a finite number; export with a decimal point"},
        {"v 0 0 nan\n", "m.obj:1: \"nan\" is not a finite number"},
        {"v 0 0 1e39\n", "m.obj:1: the coordinate 1e39 is out of all range"},
        {"\n\nv 0 0\n", "m.obj:3: a vertex needs three numbers"},
        {"v1 0 0\n", "m.obj:1: \"v1\" is no statement"},
        {SQUARE "f 0 1 2\n", "m.obj:5: \"0\" is not the number of a vertex"},
        {SQUARE "f 1 2 3.5\n", "m.obj:5: \"3.5\" is not the number of a vertex"},
        {SQUARE "f 1 \\\n2 3\nf 1 2 5\nf 1 2 3\n", "m.obj:7: there is no vertex 5; the file has 4"},
        {SQUARE "f 1 2 -5\n", "m.obj:5: there is no vertex -5"},
        {SQUARE "f 1 2 99999999999999999999\n", "m.obj:5: there is no vertex 9999"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Model model;
        assert_false(read_obj(CASES[i][0], &model));
        assert_contains(error.message, CASES[i][1]);
        model_free(&model);
    }
}

TEST(what_is_left_out_is_a_warning)
{
    Model model;
    assert_true(read_obj("mtllib no such.mtl\n" SQUARE "f 1 2\nsurf 0 1 0 1 1 2 3 4\nf 1 2 3\n", &model));
    assert_int_equal(model.warnings.count, 3);
    assert_contains(model.warnings.items[0], "m.obj:1: \"no such.mtl\" is missing");
    assert_contains(model.warnings.items[1], "m.obj:6: this face is left out");
    model_free(&model);
}

TEST(parts_keep_their_object_group_and_material)
{
    Model model;
    assert_true(read_obj(SQUARE "o Big Hall\nusemtl B\xE9ton\nf 1 2 3\ng floor\nf 1 3 4\ng floor\n", &model));
    const ModelPart *part = &model.parts.items[1];
    assert_true(part->triangles.first == 1 && part->triangles.count == 1);
    const ModelNode *group = &model.nodes.items[part->node];
    assert_string_equal(part->material, "B\uFFFDton");
    assert_int_equal(model.nodes.count, 2);
    assert_string_equal(group->name, "floor");
    assert_string_equal(model.nodes.items[group->parent].name, "Big Hall");
    model_free(&model);
}

TEST(a_doorway_and_a_window_stay_open_from_whichever_corner_the_face_starts)
{
    // A wall of 6 x 4 with a doorway of 1 x 2, and a window of 1 x 1 that is reached over a doubled edge.
    static const float OUTLINE[][2] = {{0, 0}, {1, 0}, {1, 2}, {2, 2}, {2, 0}, {4, 0}, {6, 0}, {6, 4},
                                       {5, 3}, {5, 2}, {4, 2}, {4, 3}, {5, 3}, {6, 4}, {0, 4}};
    const uint32_t count = COUNT_OF(OUTLINE);
    for (uint32_t start = 0; start < 2 * count; start++) {
        Mesh mesh = {0};
        uint32_t corners[COUNT_OF(OUTLINE)];
        for (uint32_t i = 0; i < count; i++) {
            ARRAY_PUSH(&mesh.vertices, vec3(5000, OUTLINE[i][1], OUTLINE[i][0]));
            corners[i] = (start < count ? start + i : start - i) % count;
        }
        polygon_triangulate(&mesh, corners, count, 0);
        assert_int_equal(mesh.triangles.count, count - 2);
        assert_covers(&mesh, vec3(start < count ? -1 : 1, 0, 0), 21);
        mesh_free(&mesh);
    }
}

TEST(jagged_polygons_are_covered_exactly)
{
    Random random = random_stream(3, 0);
    for (int trial = 0; trial < 200; trial++) {
        uint32_t count = 4 + random_below(&random, 200);
        uint32_t corners[204];
        Mesh mesh = {0};
        for (uint32_t i = 0; i < count; i++) {
            Vec3 spoke = vec3(random_between(&random, 0.2F, 10), 0, 0);
            ARRAY_PUSH(&mesh.vertices, vec3_turned_about_y(spoke, 2 * PI_F * (float)i / (float)count));
            corners[i] = i;
        }
        double area_m2 = 0;
        for (uint32_t i = 0; i < count; i++) {
            area_m2 += vec3_cross(mesh.vertices.items[i], mesh.vertices.items[(i + 1) % count]).y / 2;
        }
        polygon_triangulate(&mesh, corners, count, 0);
        assert_covers(&mesh, vec3(0, 1, 0), area_m2);
        mesh_free(&mesh);
    }
}

TEST(a_tangled_polygon_still_ends)
{
    Random random = random_stream(4, 0);
    static uint32_t corners[2000];
    Mesh mesh = {0};
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        ARRAY_PUSH(&mesh.vertices, vec3(random_unit(&random), random_unit(&random), 0));
        corners[i] = i;
    }
    polygon_triangulate(&mesh, corners, COUNT_OF(corners), 0);
    assert_int_equal(mesh.triangles.count, COUNT_OF(corners) - 2);
    mesh_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_square_in_every_spelling),
        cmocka_unit_test(an_error_has_its_line_and_cause),
        cmocka_unit_test(what_is_left_out_is_a_warning),
        cmocka_unit_test(parts_keep_their_object_group_and_material),
        cmocka_unit_test(a_doorway_and_a_window_stay_open_from_whichever_corner_the_face_starts),
        cmocka_unit_test(jagged_polygons_are_covered_exactly),
        cmocka_unit_test(a_tangled_polygon_still_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
