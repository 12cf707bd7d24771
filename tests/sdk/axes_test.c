// An actor whose position went through the SDK's helpers stands where the importer put the level around it.
#include "network/rig.h"

#include <stdio.h>

static const char *const PRESETS[] = {"none", "unity", "unreal", "godot", "blender"};

static Vec3 imported(const char *preset, EarshotVec3 point)
{
    char text[512];
    snprintf(text, sizeof text, "v %f %f %f\nv 0 0 0\nv 0 0 0.5\nv 0 0.5 0\nf 1 2 3\nf 2 3 4\n", point.x, point.y,
             point.z);
    const char *mesh = scratch_file("corner.obj", text);
    snprintf(text, sizeof text, "{\"mesh\": {\"file\": \"%s\", \"preset\": \"%s\"}}", mesh, preset);
    LoadedWorld *world = test_world(text, 0);
    Vec3 first = world->def->level.mesh.vertices.items[0];
    world_free(world);
    return first;
}

TEST(points_agree_with_the_importers_presets_and_come_back)
{
    const EarshotVec3 given = {30, 50, -70};
    for (uint32_t engine = 0; engine < COUNT_OF(PRESETS); engine++) {
        Vec3 expected = imported(PRESETS[engine], given);
        EarshotVec3 point = given;
        assert_ok(earshot_point_from_engine(engine, &point, &point));
        assert_near(vec3_distance(vec3(point.x, point.y, point.z), expected), 0, 1e-5);

        EarshotVec3 direction;
        assert_ok(earshot_direction_from_engine(engine, &given, &direction));
        assert_near(direction.z * earshot_metres_per_unit(engine), point.z, 1e-5);
        assert_ok(earshot_direction_to_engine(engine, &direction, &direction));
        assert_ok(earshot_point_to_engine(engine, &point, &point));
        assert_near(apart_m(point, given) + apart_m(direction, given), 0, 1e-4);
    }
}

// Each engine turns by the same formula in its own axes, whichever its hand.
static EarshotVec3 turned_by_engine(uint32_t engine, EarshotVec3 v, float yaw_deg)
{
    float cosine = cosf(radians_from_degrees(yaw_deg));
    float sine = sinf(radians_from_degrees(yaw_deg));
    return engine == EARSHOT_ENGINE_UNREAL || engine == EARSHOT_ENGINE_BLENDER
               ? (EarshotVec3){v.x * cosine - v.y * sine, v.x * sine + v.y * cosine, v.z}
               : (EarshotVec3){v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine};
}

static float view_down_onto(TestRig *rig, TestPeer *host, EarshotVec3 point)
{
    assert_ok(earshot_ask(host->sdk, SIZED(EarshotQuestion, .listener_at = {point.x, 9, point.z},
                                           .source_at = {point.x, 0.5F, point.z})));
    rig_run(rig, 0.1);
    return peer_last(host, EARSHOT_EVENT_ANSWER)->as.answer.clear_view;
}

TEST(a_turned_beam_lies_on_the_server_where_the_engine_has_it)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    TestPeer *host = rig_host(rig);
    for (uint32_t engine = 0; engine < COUNT_OF(PRESETS); engine++) {
        float units = 1 / earshot_metres_per_unit(engine);
        EarshotVolume beam = {.half_m = {4 * units, 0.2F * units, 0.3F * units}, .yaw_deg = 750};
        assert_ok(earshot_point_to_engine(engine, &(EarshotVec3){12, 2, 3}, &beam.centre));
        EarshotBox box = {.size = sizeof box, .id = 1, .material = peer_name(host, EARSHOT_MATERIALS, "wood")};
        assert_ok(earshot_volume_from_engine(engine, &beam, &box.volume));
        assert_ok(earshot_set_box(host->sdk, &box));
        for (int side = -1; side <= 1; side += 2) {
            EarshotVec3 tip = turned_by_engine(engine, (EarshotVec3){3.5F * units, 0, 0}, 30.0F * (float)side);
            assert_ok(earshot_point_from_engine(engine, &tip, &tip));
            assert_near(view_down_onto(rig, host, at(12 + tip.x, 3 + tip.z)), side < 0, 0);
        }
        assert_ok(earshot_volume_to_engine(engine, &box.volume, &box.volume));
        assert_near(apart_m(box.volume.half_m, beam.half_m) + apart_m(box.volume.centre, beam.centre), 0, 1e-3);
        assert_near(box.volume.yaw_deg, 30, 1e-3);
    }
    rig_close(rig);
}

TEST(mistakes_give_a_status_and_change_nothing)
{
    EarshotVec3 result = {1, 2, 3};
    EarshotVolume volume = {.yaw_deg = INFINITY};
    assert_int_equal(earshot_point_from_engine(99, &(EarshotVec3){0}, &result), EARSHOT_INVALID_ARGUMENT);
    assert_int_equal(earshot_point_to_engine(1, &(EarshotVec3){0, NAN, 0}, &result), EARSHOT_INVALID_ARGUMENT);
    assert_int_equal(earshot_direction_from_engine(1, NULL, &result), EARSHOT_INVALID_ARGUMENT);
    assert_int_equal(earshot_direction_to_engine(1, &result, NULL), EARSHOT_INVALID_ARGUMENT);
    assert_int_equal(earshot_volume_from_engine(1, &volume, &volume), EARSHOT_INVALID_ARGUMENT);
    assert_near(apart_m(result, (EarshotVec3){1, 2, 3}), 0, 0);
    assert_near(earshot_metres_per_unit(99), 0, 0);
}

static EarshotVec3 turned_by_quaternion(EarshotQuaternion q, EarshotVec3 point)
{
    Vec3 axis = vec3(q.x, q.y, q.z);
    Vec3 v = vec3(point.x, point.y, point.z);
    Vec3 change = vec3_cross(axis, vec3_add_scaled(vec3_cross(axis, v), v, q.w));
    v = vec3_add_scaled(v, change, 2 / (vec3_length_squared(axis) + q.w * q.w));
    return (EarshotVec3){v.x, v.y, v.z};
}

TEST(a_part_turns_as_it_does_in_the_engine)
{
    const EarshotQuaternion turns[] = {{0, 0, 0, 1},  {0, 1, 0, 1},  {1, 0, 0, 1},
                                       {1, 1, -1, 1}, {-1, 1, 1, 1}, {0.3F, -0.7F, 0.2F, 0.5F},
                                       {2, 0, 1, 0}};
    for (uint32_t engine = 0; engine < COUNT_OF(PRESETS); engine++) {
        for (size_t i = 0; i < COUNT_OF(turns); i++) {
            EarshotRotation turn;
            assert_ok(earshot_rotation_from_engine(engine, &turns[i], &turn));
            EarshotVec3 local = {1, 2, 3};
            EarshotVec3 expected = turned_by_quaternion(turns[i], local);
            assert_ok(earshot_direction_from_engine(engine, &local, &local));
            assert_ok(earshot_direction_from_engine(engine, &expected, &expected));
            Transform placed = transform_turned(vec3(0, 0, 0), turn.yaw_deg, turn.pitch_deg, turn.roll_deg);
            Vec3 got = transform_point(&placed, vec3(local.x, local.y, local.z));
            assert_near(apart_m((EarshotVec3){got.x, got.y, got.z}, expected), 0, 1e-4);
        }
    }
    assert_int_equal(earshot_rotation_from_engine(0, &(EarshotQuaternion){0}, &(EarshotRotation){0}),
                     EARSHOT_INVALID_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_agree_with_the_importers_presets_and_come_back),
        cmocka_unit_test(a_turned_beam_lies_on_the_server_where_the_engine_has_it),
        cmocka_unit_test(mistakes_give_a_status_and_change_nothing),
        cmocka_unit_test(a_part_turns_as_it_does_in_the_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
