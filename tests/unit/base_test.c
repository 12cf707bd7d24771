#include "base/command_line.h"
#include "base/error.h"
#include "base/heap.h"
#include "base/random.h"
#include "base/spatial_hash.h"
#include "base/spelling.h"
#include "os/worker_pool.h"
#include "support/testing.h"

static Vec3 random_point(Random *random, float reach_m)
{
    Vec3 point;
    point.x = random_between(random, -reach_m, reach_m);
    point.y = random_between(random, -reach_m, reach_m) / 4;
    point.z = random_between(random, -reach_m, reach_m);
    return point;
}

static void check_search(const SpatialHash *hash, const Vec3 *points, uint32_t count, Vec3 centre, float radius_m)
{
    IdArray found = {0};
    uint8_t *times_found = NEW_ARRAY(uint8_t, count);
    spatial_hash_find(hash, centre, radius_m, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        times_found[found.items[i]]++;
    }
    for (uint32_t id = 0; id < count; id++) {
        assert_int_equal(times_found[id], vec3_distance_squared(points[id], centre) <= square_f(radius_m));
    }
    free(times_found);
    ARRAY_FREE(&found);
}

TEST(the_spatial_hash_finds_each_point_in_range_once)
{
    static const uint32_t COUNTS[] = {0, 1, 2000, 13, 300};
    static const float RADII_M[] = {0, 1, 6, 30, 150, INFINITY};
    static Vec3 points[2000];
    Random random = random_stream(1, 0);
    SpatialHash *hash = spatial_hash_create(4);
    for (size_t round = 0; round < COUNT_OF(COUNTS); round++) {
        spatial_hash_clear(hash);
        for (uint32_t id = 0; id < COUNTS[round]; id++) {
            points[id] = random_point(&random, 100);
            spatial_hash_add(hash, id, points[id]);
        }
        spatial_hash_build(hash);
        for (size_t search = 0; search < 300; search++) {
            check_search(hash, points, COUNTS[round], random_point(&random, 110), RADII_M[search % COUNT_OF(RADII_M)]);
        }
    }
    spatial_hash_destroy(hash);
}

TEST(the_heap_gives_least_cost_first_and_ties_to_the_lower_id)
{
    Heap heap = {0};
    Random random = random_stream(2, 0);
    for (uint32_t id = 500; id-- > 0;) {
        heap_push(&heap, id, id == 7 ? INFINITY : (float)random_below(&random, 100) / 3);
    }
    HeapItem before = heap_pop(&heap);
    for (uint32_t popped = 1; popped < 500; popped++) {
        HeapItem item = heap_pop(&heap);
        assert_true(item.cost > before.cost || (item.cost == before.cost && item.id > before.id));
        before = item;
    }
    assert_true(before.id == 7 && heap.count == 0);
    ARRAY_FREE(&heap);
}

static void count_item(void *context, uint32_t item, uint32_t worker)
{
    ((int *)context)[item] += worker < 4;
}

TEST(workers_run_each_item_once)
{
    static int runs[1000];
    Workers *workers = workers_create(4);
    for (uint32_t count = 0; count <= COUNT_OF(runs); count += 50) {
        workers_run(workers, count, count_item, runs);
    }
    for (int item = 0; item < 1000; item++) {
        assert_int_equal(runs[item], 20 - item / 50);
    }
    workers_destroy(workers);
}

static const char *suggested_for(const char *typed)
{
    static const char *const KEYS[] = {"range_m", "material", "materials", "doors"};
    Suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        spelling_consider(&suggestion, KEYS[i]);
    }
    return suggestion.nearest;
}

TEST(slips_get_a_suggestion_and_other_words_none)
{
    assert_string_equal(suggested_for("matreial"), "material");
    assert_string_equal(suggested_for("DOORS"), "doors");
    assert_string_equal(suggested_for("ran"), "range_m");
    assert_null(suggested_for("window"));
}

TEST(an_error_cannot_forge_a_line)
{
    Error error;
    error_set(&error, "no door \"%s\"", "a\nb\x1b[2J");
    error_prefix(&error, "%s:%d: ", "keep.json", 3);
    assert_string_equal(error.message, "keep.json:3: no door \"a?b?[2J\"");
}

typedef struct Parsed {
    const char *world;
    int port;
    bool json, goes_on;
    ExitStatus status;
} Parsed;

static Parsed parse(char *const *words)
{
    Parsed parsed = {0};
    const Argument arguments[] = {
        {"WORLD", .about = "", .required = true, .text = &parsed.world},
        {"--port", "N", "", .integer = &parsed.port, .min = 0, .max = 65535},
        {"--json", .about = "", .on = &parsed.json},
        {0},
    };
    int count = 0;
    while (words[count]) {
        count++;
    }
    parsed.goes_on = command_line_parse(&(CommandLine){"test", "", NULL, arguments}, count, words, &parsed.status);
    return parsed;
}

TEST(a_command_line_is_read_or_refused_as_wrong_usage)
{
    Parsed parsed = parse((char *[]){"--port=80", "--json", "--", "--odd.json", NULL});
    assert_true(parsed.goes_on && parsed.port == 80 && parsed.json);
    assert_string_equal(parsed.world, "--odd.json");

    char *const WRONG[][4] = {{NULL},
                              {"a", "b"},
                              {"a", "--port"},
                              {"a", "--port", "1.5"},
                              {"a", "--port", "nan"},
                              {"a", "--port", "65536"},
                              {"a", "--port="},
                              {"a", "--prot", "1"},
                              {"a", "--por", "1"},
                              {"a", "-p"},
                              {"a", "--json=2"}};
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        parsed = parse(WRONG[i]);
        assert_true(!parsed.goes_on && parsed.status == EXIT_WRONG_USAGE);
    }
    parsed = parse((char *[]){"--help", NULL});
    assert_true(!parsed.goes_on && parsed.status == EXIT_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_spatial_hash_finds_each_point_in_range_once),
        cmocka_unit_test(the_heap_gives_least_cost_first_and_ties_to_the_lower_id),
        cmocka_unit_test(workers_run_each_item_once),
        cmocka_unit_test(slips_get_a_suggestion_and_other_words_none),
        cmocka_unit_test(an_error_cannot_forge_a_line),
        cmocka_unit_test(a_command_line_is_read_or_refused_as_wrong_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
