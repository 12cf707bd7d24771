// What has to hold in any level, tried on seeded buildings of rooms, doorways, doors and crates.
#include "base/random.h"
#include "level/acoustics/label_scan.h"
#include "level/acoustics/reverb/reverb.h"
#include "level/reuse.h"
#include "os/worker_pool.h"
#include "support/scratch_files.h"
#include "support/test_acoustics.h"
#include "support/testing.h"
#include "support/traced_field.h"

#include <string.h>

#define ROOM_M 7.0F
#define HEIGHT_M 3.2F
#define WALL_M 0.3F
// Beyond this the reflected field fades out.
#define FAINTEST_DB 80.0F

enum {
    ROOMS_A_SIDE = 4,
    SEEDS = 3,
    PAIRS = 400,
};

// Where a building stands.
typedef struct TestPose {
    float yaw_deg;
    Vec3 shift;
} TestPose;

typedef struct FloorPlan {
    TestPose pose;
    Random random;
    const char *boxes, *doors;
    int door_count;
} FloorPlan;

static Vec3 placed(TestPose pose, Vec3 point)
{
    return vec3_add(vec3_turned_about_y(point, radians_from_degrees(pose.yaw_deg)), pose.shift);
}

static const char *with_box(const char *list, TestPose pose, Vec3 low, Vec3 high, const char *more)
{
    Vec3 half = vec3_scale(vec3_sub(high, low), 0.5F);
    Vec3 centre = placed(pose, vec3_add(low, half));
    low = vec3_sub(centre, half);
    high = vec3_add(centre, half);
    return text_format(scratch_arena(), "%s{\"min\": [%f, %f, %f], \"max\": [%f, %f, %f], \"yaw_deg\": %f%s},", list,
                       low.x, low.y, low.z, high.x, high.y, high.z, pose.yaw_deg, more);
}

static void add_box(FloorPlan *plan, Vec3 low, Vec3 high)
{
    plan->boxes = with_box(plan->boxes, plan->pose, low, high, "");
}

// Walls run along Z, or with `swapped` along X.
static Vec3 on_wall(bool swapped, float across_m, float y_m, float along_m)
{
    return swapped ? vec3(along_m, y_m, across_m) : vec3(across_m, y_m, along_m);
}

static void add_wall(FloorPlan *plan, bool swapped, float across_m, float start_m, bool outer)
{
    float near_m = across_m - WALL_M / 2;
    float far_m = across_m + WALL_M / 2;
    float gap_m = start_m + random_between(&plan->random, 1, ROOM_M - 2.2F);
    uint32_t kind = outer ? 0 : random_below(&plan->random, 5);
    if (kind == 0) {
        add_box(plan, on_wall(swapped, near_m, -0.1F, start_m - 0.1F),
                on_wall(swapped, far_m, HEIGHT_M + 0.1F, start_m + ROOM_M + 0.1F));
        return;
    }
    add_box(plan, on_wall(swapped, near_m, 0, start_m), on_wall(swapped, far_m, HEIGHT_M, gap_m));
    add_box(plan, on_wall(swapped, near_m, 0, gap_m + 1.2F), on_wall(swapped, far_m, HEIGHT_M, start_m + ROOM_M));
    add_box(plan, on_wall(swapped, near_m, 2.1F, gap_m), on_wall(swapped, far_m, HEIGHT_M, gap_m + 1.2F));
    if (kind > 2) {
        const char *name = text_format(scratch_arena(), ", \"name\": \"door%d\"", plan->door_count++);
        plan->doors = with_box(plan->doors, plan->pose, on_wall(swapped, across_m - 0.03F, 0, gap_m),
                               on_wall(swapped, across_m + 0.03F, 2.1F, gap_m + 1.2F), name);
    }
}

static const char *building_json(uint64_t seed, TestPose pose)
{
    FloorPlan plan = {pose, random_stream(seed, 0), "", "", 0};
    float side_m = ROOMS_A_SIDE * ROOM_M;
    add_box(&plan, vec3(-1, -0.5F, -1), vec3(side_m + 1, 0, side_m + 1));
    add_box(&plan, vec3(-1, HEIGHT_M, -1), vec3(side_m + 1, HEIGHT_M + 0.5F, side_m + 1));
    for (int line = 0; line <= ROOMS_A_SIDE; line++) {
        for (int room = 0; room < 2 * ROOMS_A_SIDE; room++) {
            add_wall(&plan, room >= ROOMS_A_SIDE, (float)line * ROOM_M, (float)(room % ROOMS_A_SIDE) * ROOM_M,
                     line % ROOMS_A_SIDE == 0);
        }
    }
    for (int crate = 0; crate < 12; crate++) {
        Vec3 low = vec3(random_between(&plan.random, 0, side_m - 1), 0, 0);
        low.z = random_between(&plan.random, 0, side_m - 1);
        add_box(&plan, low, vec3_add(low, vec3(1, 0.9F, 1)));
    }
    return text_format(scratch_arena(), "{\"boxes\": [%s], \"doors\": [%s]}", plan.boxes, plan.doors);
}

static Acoustics building(uint64_t seed, TestPose pose)
{
    print_message("seed %u\n", (unsigned)seed);
    return acoustics_open(building_json(seed, pose));
}

// Above the crates, and clear of the walls.
static Vec3 random_spot(Random *random)
{
    float along_m[2];
    for (int axis = 0; axis < 2; axis++) {
        along_m[axis] = (float)random_below(random, ROOMS_A_SIDE) * ROOM_M;
        along_m[axis] += random_between(random, 0.3F, ROOM_M - 0.3F);
    }
    return vec3(along_m[0], random_between(random, 1, 2.5F), along_m[1]);
}

static uint32_t door_count(const Acoustics *acoustics)
{
    return acoustics->world->level.def->doors.count;
}

static void set_doors(const Acoustics *acoustics, Random random)
{
    static const float STATES[] = {0, 0, 0.3F, 1};
    for (uint32_t door = 0; door < door_count(acoustics); door++) {
        obstacles_set_door(acoustics->obstacles, door, STATES[random_below(&random, COUNT_OF(STATES))]);
    }
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void check_spread(float *values, int count, float most_mean, float most_p95, float most)
{
    qsort(values, count, sizeof *values, compare_floats);
    float sum = 0;
    for (int i = 0; i < count; i++) {
        sum += values[i];
    }
    print_message("mean %.3f, p95 %.3f, max %.3f of %d\n", sum / count, values[count * 95 / 100], values[count - 1],
                  count);
    assert_between(sum / count, 0, most_mean);
    assert_between(values[count * 95 / 100], 0, most_p95);
    assert_between(values[count - 1], 0, most);
}

TEST(swapping_source_and_listener_gives_nearly_the_same_loss)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Acoustics rooms = building(seed, (TestPose){0});
        Random random = random_stream(seed, 1);
        float differences_db[PAIRS];
        for (int pair = 0; pair < PAIRS; pair++) {
            Vec3 a = random_spot(&random);
            Vec3 b = random_spot(&random);
            set_doors(&rooms, random);
            differences_db[pair] = fabsf(min_f(acoustics_loss_db(&rooms, a, b), FAINTEST_DB) -
                                         min_f(acoustics_loss_db(&rooms, b, a), FAINTEST_DB));
        }
        check_spread(differences_db, PAIRS, 0.1F, 0.5F, 1.5F);
        acoustics_close(&rooms);
    }
}

TEST(turning_and_shifting_a_level_leaves_its_paths_as_long)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Random random = random_stream(seed, 2);
        TestPose pose = {random_between(&random, 5, 85), vec3(seed == 1 ? 5000 : 13.37F, 7.7F, -41.3F)};
        Acoustics here = building(seed, (TestPose){0});
        Acoustics there = building(seed, pose);
        float differences_pct[PAIRS];
        int count = 0;
        for (int pair = 0; pair < PAIRS; pair++) {
            Vec3 a = random_spot(&random);
            Vec3 b = random_spot(&random);
            set_doors(&here, random);
            set_doors(&there, random);
            float here_m = acoustics_hear(&here, a, b).path_m;
            float there_m = acoustics_hear(&there, placed(pose, a), placed(pose, b)).path_m;
            assert_int_equal(isfinite(here_m), isfinite(there_m));
            if (isfinite(here_m)) {
                differences_pct[count++] = 100 * fabsf(there_m / here_m - 1);
            }
        }
        assert_true(count > PAIRS / 4);
        check_spread(differences_pct, count, 0.5F, 2.5F, 15);
        acoustics_close(&here);
        acoustics_close(&there);
    }
}

// An open door also lets reflections out of its rooms, so what arrives by other ways may lose a little, and up to 3 dB
// for each end that stands right in front of it. reverb_test.c has the strict case, where the door is the only way.
TEST(opening_a_door_on_the_route_never_makes_a_sound_quieter)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Acoustics rooms = building(seed, (TestPose){0});
        Random random = random_stream(seed, 3);
        int louder_count = 0;
        for (int pair = 0; pair < PAIRS; pair++) {
            Vec3 a = random_spot(&random);
            Vec3 b = random_spot(&random);
            set_doors(&rooms, random);
            Propagation before = acoustics_hear(&rooms, a, b);
            for (uint32_t door = 0; door < door_count(&rooms); door++) {
                obstacles_set_door(rooms.obstacles, door, obstacles_door_open(rooms.obstacles, door) + 0.7F);
                Propagation after = acoustics_hear(&rooms, a, b);
                for (int band = 0; band < BAND_COUNT; band++) {
                    bool is_on_route =
                        losses_of_route_db(&after.loss_db, band) < losses_of_route_db(&before.loss_db, band) - 1;
                    assert_between(after.loss_db.total[band] - before.loss_db.total[band], -200, is_on_route ? 0.5 : 7);
                }
                louder_count += after.loss_db.total[BAND_MID] < before.loss_db.total[BAND_MID] - 1;
                before = after;
            }
        }
        assert_true(louder_count > PAIRS / 10);
        acoustics_close(&rooms);
    }
}

// With each door open or shut, since a tracer knows nothing of what passes through things.
TEST(the_level_agrees_with_path_tracing)
{
    enum {
        SOURCES = 3,
        LISTENERS = 30,
        PATHS = 12000
    };
    const float traced_down_to_db = 30; // beyond which so few paths are too noisy
    float errors_db[SEEDS * SOURCES * LISTENERS];
    int count = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Acoustics rooms = building(seed, (TestPose){0});
        Random random = random_stream(seed, 6);
        for (int i = 0; i < SOURCES; i++) {
            for (uint32_t door = 0; door < door_count(&rooms); door++) {
                obstacles_set_door(rooms.obstacles, door, random_below(&random, 4) > 0);
            }
            Vec3 source = random_spot(&random);
            Vec3 listeners[LISTENERS];
            float traced_db[LISTENERS];
            for (int j = 0; j < LISTENERS; j++) {
                listeners[j] = random_spot(&random);
            }
            traced_field(rooms.obstacles, source, PATHS, listeners, LISTENERS, traced_db);
            for (int j = 0; j < LISTENERS; j++) {
                Losses losses = acoustics_hear(&rooms, source, listeners[j]).loss_db;
                float right_db = -db_from_power(power_from_db(-traced_db[j]) +
                                                power_from_db(-losses_of_route_db(&losses, BAND_MID)));
                errors_db[count] = fabsf(losses.total[BAND_MID] - right_db);
                count += traced_db[j] < traced_down_to_db;
            }
        }
        acoustics_close(&rooms);
    }
    assert_true(count > SOURCES * LISTENERS / 2);
    check_spread(errors_db, count, 1.3F, 4.5F, 7);
}

static Baked bake_graph(const Level *level, uint32_t thread_count)
{
    BakeContext context = {.workers = workers_create(thread_count)};
    Baked baked = acoustic_graph_bake(level, &context);
    workers_destroy(context.workers);
    return baked;
}

static Baked bake_reverb(const Level *level, uint32_t thread_count)
{
    BakeContext context = {.workers = workers_create(thread_count)};
    Baked baked = reverb_bake(level, &(AbsorptionZones){0}, &context);
    workers_destroy(context.workers);
    return baked;
}

TEST(a_bake_gives_the_same_bytes_on_any_number_of_threads)
{
    LoadedWorld *world = test_world(building_json(1, (TestPose){0}), WORLD_ACOUSTICS);
    Baked (*const bakes[])(const Level *, uint32_t) = {bake_graph, bake_reverb};
    for (size_t i = 0; i < COUNT_OF(bakes); i++) {
        Baked one = bakes[i](&world->level, 1);
        Baked three = bakes[i](&world->level, 3);
        assert_int_equal(one.size, three.size);
        assert_memory_equal(one.bytes, three.bytes, one.size);
        free(one.bytes);
        free(three.bytes);
    }
    world_free(world);
}

static void listen_everywhere(const Level *level, Random *random)
{
    Obstacles *obstacles = obstacles_create(level);
    Propagator *propagator = propagator_create(level, obstacles);
    propagator_set_source(propagator, random_spot(random), 60);
    for (int listener = 0; listener < 20; listener++) {
        Propagation heard;
        propagator_reach(propagator, random_spot(random), &heard);
        assert_true(isfinite(heard.loss_db.total[BAND_MID]));
    }
    propagator_destroy(propagator);
    obstacles_destroy(obstacles);
}

// Returns whether both were accepted.
static bool open_and_listen(Level level, Baked graph, Baked reverb, Random *random)
{
    Error error;
    level.acoustic_graph = acoustic_graph_open(level.def, graph.bytes, graph.size, &error);
    level.reverb = level.acoustic_graph ? reverb_open(level.acoustic_graph, reverb.bytes, reverb.size, &error) : NULL;
    bool is_open = level.reverb != NULL;
    if (is_open) {
        listen_everywhere(&level, random);
    }
    reverb_close(level.reverb);
    acoustic_graph_close(level.acoustic_graph);
    return is_open;
}

TEST(a_damaged_bake_is_refused_or_does_no_harm)
{
    LoadedWorld *world = test_world(building_json(2, (TestPose){0}), WORLD_ACOUSTICS);
    const Baked whole[] = {bake_graph(&world->level, 2), bake_reverb(&world->level, 2)};
    Random random = random_stream(1, 4);
    assert_true(open_and_listen(world->level, whole[0], whole[1], &random));
    for (size_t part = 0; part < COUNT_OF(whole); part++) {
        Baked parts[] = {whole[0], whole[1]};
        uint8_t *copy = parts[part].bytes = memory_alloc(whole[part].size, 1);
        uint32_t read_size = (uint32_t)reuse_skip_notes(whole[part].bytes, whole[part].size).bytes_left;
        int refused_count = 0;
        for (int round = 0; round < 150; round++) {
            memcpy(copy, whole[part].bytes, whole[part].size);
            for (int flip = 0; flip < 4; flip++) {
                copy[whole[part].size - 1 - random_below(&random, read_size)] ^= (uint8_t)(1 + round);
            }
            refused_count += !open_and_listen(world->level, parts[0], parts[1], &random);
        }
        assert_in_range(refused_count, 15, 145);
        memcpy(copy, whole[part].bytes, whole[part].size);
        parts[part].size--;
        assert_false(open_and_listen(world->level, parts[0], parts[1], &random));
        parts[part].size = 3;
        assert_false(open_and_listen(world->level, parts[0], parts[1], &random));
        free(copy);
    }
    free(whole[0].bytes);
    free(whole[1].bytes);
    world_free(world);
}

TEST(the_fastest_label_scan_gives_the_portable_ones_bits)
{
    Random random = random_stream(1, 5);
    uint16_t table[1001];
    uint32_t keys[100];
    uint32_t values[100];
    for (uint32_t round = 0; round < 2000; round++) {
        for (size_t hub = 0; hub < COUNT_OF(table); hub++) {
            table[hub] = hub % 3 ? NO_WAY_STEPS : (uint16_t)random_below(&random, MAX_STEPS);
        }
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            keys[i] = random_below(&random, 1000 << HUB_SHIFT);
            values[i] = (uint32_t)random_u64(&random);
        }
        Label label = {keys, values, round % COUNT_OF(keys)};
        Offset offset = label_scan_offset(random_spot(&random), vec3(14, 8, 14));
        assert_int_equal(label_scan_choose()(table, label, offset), label_scan_portable(table, label, offset));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swapping_source_and_listener_gives_nearly_the_same_loss),
        cmocka_unit_test(turning_and_shifting_a_level_leaves_its_paths_as_long),
        cmocka_unit_test(opening_a_door_on_the_route_never_makes_a_sound_quieter),
        cmocka_unit_test(the_level_agrees_with_path_tracing),
        cmocka_unit_test(a_bake_gives_the_same_bytes_on_any_number_of_threads),
        cmocka_unit_test(a_damaged_bake_is_refused_or_does_no_harm),
        cmocka_unit_test(the_fastest_label_scan_gives_the_portable_ones_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
