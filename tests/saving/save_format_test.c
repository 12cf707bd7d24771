// What the format promises: it can grow, and bad bytes are refused with a reason.
#include "saving/saves.h"
#include "saving/tree.h"
#include "saving/workload.h"
#include "support/scratch_files.h"
#include "support/testing.h"

static const SimConfig CONFIG = {30, .max_actors = 64};
static LoadedWorld *world;
static Bytes save;
static uint64_t digest;

static const char *refusal_of(Bytes bytes)
{
    static Error error;
    assert_null(try_to_load(bytes, world, &CONFIG, &error));
    return error.message;
}

static void assert_same_match(Bytes bytes)
{
    Sim *sim = load(bytes, world, &CONFIG);
    assert_true(sim_digest(sim) == digest);
    sim_destroy(sim);
    ARRAY_FREE(&bytes);
}

static Bytes copy_of_save(void)
{
    return (Bytes){memory_copy(save.items, save.count), save.count, save.count};
}

TEST(what_a_later_release_adds_is_skipped)
{
    SaveTree *tree = tree_read(save);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        if (tree->nodes.items[i]->first && *tree->nodes.items[i]->first->key) {
            tree_set(tree, tree_add(tree, tree->nodes.items[i], "of_the_future", i % 2 ? NODE_TEXT : 7), "??", 2);
        }
    }
    tree_add(tree, tree_add(tree, &tree->root, "weather", NODE_GROUP), "rain", NODE_INTEGER);
    assert_same_match(tree_write(tree));
    tree_free(tree);
}

static void reverse_fields(SaveNode *group)
{
    SaveNode *reversed = NULL;
    for (SaveNode *next; group->first; group->first = next) {
        next = group->first->next;
        group->first->next = reversed;
        reversed = group->first;
    }
    group->first = reversed;
}

TEST(fields_may_come_in_any_order)
{
    SaveTree *tree = tree_read(save);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        if (tree->nodes.items[i]->first && *tree->nodes.items[i]->first->key) {
            reverse_fields(tree->nodes.items[i]);
        }
    }
    assert_same_match(tree_write(tree));
    tree_free(tree);
}

TEST(what_an_earlier_release_lacked_starts_as_in_a_new_match)
{
    static const char *const MISSING[] = {"simulation/mix",   "simulation/props",  "simulation/movement",
                                          "simulation/level", "simulation/sounds", "simulation/roster/actors/#/facing"};
    for (size_t which = 0; which < COUNT_OF(MISSING); which++) {
        SaveTree *tree = tree_read(save);
        uint32_t removed = 0;
        for (uint32_t i = 0; i < tree->nodes.count; i++) {
            if (strcmp(tree_path(tree->nodes.items[i], false), MISSING[which]) == 0) {
                tree_remove(tree->nodes.items[i]);
                removed++;
            }
        }
        assert_true(removed > 0);
        Bytes older = tree_write(tree);
        Sim *sim = load(older, world, &CONFIG);
        assert_near(vec3_length(sim_next_actor(sim, NULL)->facing), 1, 1e-3);
        workload_run(&(Workload){.random = random_stream(which, 0)}, sim, 5);
        sim_destroy(sim);
        ARRAY_FREE(&older);
        tree_free(tree);
    }
}

TEST(padding_at_the_end_is_ignored)
{
    Bytes padded = copy_of_save();
    put_fixed(&padded, 12345, 7);
    assert_same_match(padded);
}

TEST(a_newer_version_is_refused_by_name)
{
    Bytes newer = copy_of_save();
    newer.items[SAVE_CHECKSUM_AT - 4] = SAVE_VERSION + 1;
    assert_contains(refusal_of(newer), "version 2");
    assert_contains(refusal_of(newer), "use a newer Earshot");
    ARRAY_FREE(&newer);
}

TEST(damage_is_refused_with_its_reason)
{
    assert_contains(refusal_of((Bytes){0}), "empty");
    assert_contains(refusal_of((Bytes){(uint8_t *)"{\"version\": 1}", .count = 14}), "not one of Earshot's saves");
    Bytes damaged = copy_of_save();
    for (uint32_t at = 1; at < save.count; at += 1 + at / 16) {
        assert_contains(refusal_of((Bytes){save.items, .count = at}), "cut short");
        damaged.items[at] ^= 1 << at % 8;
        assert_contains(refusal_of(damaged), "save");
        damaged.items[at] = save.items[at];
    }
    ARRAY_FREE(&damaged);

    SaveTree *tree = tree_read(save);
    tree_set(tree, tree_find(tree, "simulation/roster/actors/0/at"), (uint8_t[]){0, 0, 0xC0, 0x7F}, 4);
    damaged = tree_write(tree);
    assert_contains(refusal_of(damaged), "\"at\" is not a number");
    ARRAY_FREE(&damaged);
    tree_free(tree);
}

int main(void)
{
    world = test_world(WORKLOAD_WORLD, WORLD_ALL);
    Sim *sim = sim_create(world->def, &world->level, &CONFIG, &(Error){0});
    workload_run(&(Workload){.random = random_stream(1, 0)}, sim, 40);
    save = save_of(sim, world);
    digest = sim_digest(sim);
    sim_destroy(sim);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_later_release_adds_is_skipped),
        cmocka_unit_test(fields_may_come_in_any_order),
        cmocka_unit_test(what_an_earlier_release_lacked_starts_as_in_a_new_match),
        cmocka_unit_test(padding_at_the_end_is_ignored),
        cmocka_unit_test(a_newer_version_is_refused_by_name),
        cmocka_unit_test(damage_is_refused_with_its_reason),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ARRAY_FREE(&save);
    world_free(world);
    return failed;
}
