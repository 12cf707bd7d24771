#include "content/cache/cache.h"
#include "content/text/files.h"
#include "support/scratch_files.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FLOOR "\"boxes\": [{\"min\": [-4, -1, -4], \"max\": [4, 0, 4]}, {\"min\": [0, 0, 0], \"max\": [1, 2, 1]}]"

static void use_cache_folder(const char *name)
{
    setenv("EARSHOT_CACHE_DIR", scratch_path(name), 1);
}

static size_t count_files(const char *pattern, const char **first)
{
    glob_t found = {0};
    size_t count = glob(scratch_path(pattern), 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    if (first) {
        assert_true(count > 0);
        *first = text_format(scratch_arena(), "%s", found.gl_pathv[0]);
    }
    globfree(&found);
    return count;
}

// Gives the digest of the bakes.
static uint64_t assert_cached(const char *json, bool acoustics, bool navmesh)
{
    LoadedWorld *world = test_world(json, WORLD_ALL);
    assert_int_equal(world->acoustics.was_cached, acoustics);
    assert_int_equal(world->navmesh.was_cached, navmesh);
    assert_true(world->acoustics.is_stored && world->navmesh.is_stored && world->warnings.count == 0);
    uint64_t digest = world->bake_digest;
    world_free(world);
    return digest;
}

TEST(only_what_a_bake_depends_on_makes_it_stale)
{
    use_cache_folder("made/on/demand");
    uint64_t digest = assert_cached("{" FLOOR "}", false, false);
    assert_int_equal(assert_cached("{" FLOOR "}", true, true), digest);
    assert_cached("{" FLOOR ", \"materials\": {\"concrete\": {\"footstep_db\": 3}, \"new\": {}}}", true, true);
    assert_cached("{" FLOOR ", \"materials\": {\"concrete\": {\"absorption\": [0.5, 0.5, 0.5]}}}", false, true);
    assert_int_equal(count_files("made/on/demand/*.acoustics.bake", NULL), 1); // only the reflected field is new
    assert_cached("{" FLOOR ", \"materials\": {\"concrete\": {\"airtight\": false}}}", false, true);
    assert_cached("{" FLOOR ", \"navigation\": {\"radius_m\": 0.6}}", true, false);
    assert_cached("{" FLOOR ", \"doors\": [{\"name\": \"a\", \"min\": [1, 0, 0], \"max\": [2, 2, 0.1]}]}", false,
                  false);
    assert_cached("{" FLOOR ", \"doors\": [{\"name\": \"b\", \"min\": [1, 0, 0], \"max\": [2, 2, 0.1], \"open\": 1}]}",
                  true, true);
    assert_cached("{\"boxes\": [{\"min\": [-4, -1, -4], \"max\": [4, 0, 4.01]}]}", false, false);
}

TEST(a_damaged_or_foreign_entry_is_baked_again)
{
    use_cache_folder("damaged");
    uint64_t digest = assert_cached("{" FLOOR "}", false, false);
    const char *navmesh = NULL;
    const char *acoustics = NULL;
    count_files("damaged/*.navmesh.bake", &navmesh);
    count_files("damaged/*.acoustics.bake", &acoustics);
    const char *name = strstr(navmesh, "damaged/");
    size_t size = 0;
    char *bytes = file_read_whole(navmesh, 64 * MEBIBYTE, &size, NULL);
    const size_t wrong_sizes[] = {0, 10, 64, size - 1, size + 1};
    for (size_t i = 0; i < COUNT_OF(wrong_sizes); i++) {
        scratch_bytes(name, bytes, wrong_sizes[i]);
        assert_int_equal(assert_cached("{" FLOOR "}", true, false), digest);
    }
    bytes[size - 9] ^= 1;
    scratch_bytes(name, bytes, size);
    free(bytes);
    assert_cached("{" FLOOR "}", true, false);
    assert_int_equal(rename(acoustics, navmesh), 0);
    assert_int_equal(assert_cached("{" FLOOR "}", false, false), digest);
}

// Permissions do not stop root, but a file in the folder's place stops anybody.
TEST(a_folder_that_cannot_be_written_is_only_a_warning)
{
    use_cache_folder("writable");
    uint64_t digest = assert_cached("{" FLOOR "}", false, false);
    scratch_file("blocked", "");
    use_cache_folder("blocked/cache");
    LoadedWorld *world = test_world("{" FLOOR "}", WORLD_ALL);
    assert_true(world->level.navmesh && !world->navmesh.is_stored && world->warnings.count == 1);
    assert_contains(world->warnings.items[0], "cannot write to the cache folder");
    assert_int_equal(world->bake_digest, digest);
    world_free(world);
}

// Each stores and opens one key over and over, and may never see anything but the whole entry.
static int race_for_entry(const Cache *cache)
{
    static char bytes[100000] = "the bake";
    bool whole = true;
    for (int round = 0; round < 100 && whole; round++) {
        CacheEntry entry = {0};
        whole = cache_store(cache, "test", (Digest){1, 2}, bytes, sizeof bytes, &(Error){0}) &&
                cache_open(cache, "test", (Digest){1, 2}, &entry) && memcmp(entry.bytes, bytes, sizeof bytes) == 0;
        cache_close(&entry);
    }
    return whole ? 0 : 1;
}

TEST(two_processes_may_store_one_entry_at_once)
{
    Cache cache = {scratch_path("raced"), 100 * MEBIBYTE};
    pid_t child = fork();
    int own = race_for_entry(&cache);
    if (child == 0) {
        _exit(own);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_true(own == 0 && status == 0);
    assert_int_equal(count_files("raced/*", NULL), 1);
}

static bool has_entry(const Cache *cache, uint64_t key)
{
    CacheEntry entry;
    bool found = cache_open(cache, "test", (Digest){0, key}, &entry);
    cache_close(&entry);
    return found;
}

static void backdate(const char *path, time_t to_s)
{
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){{to_s, 0}, {to_s, 0}}, 0), 0);
}

TEST(the_entries_used_longest_ago_make_room_and_other_files_stay)
{
    static char bytes[MEBIBYTE];
    Cache cache = {scratch_path("full"), 7 * MEBIBYTE / 2};
    backdate(scratch_bytes("full/notes.bake", bytes, sizeof bytes), 1);
    backdate(scratch_file("full/0000000000000000000000000000000f.test.bake.Ab3dEf", "abandoned"), 1);
    for (unsigned key = 1; key <= 3; key++) {
        assert_true(cache_store(&cache, "test", (Digest){0, key}, bytes, sizeof bytes, NULL));
        backdate(text_format(scratch_arena(), "%s/%032x.test.bake", cache.folder, key), 1000 + key);
    }
    assert_true(has_entry(&cache, 1));
    assert_true(cache_store(&cache, "test", (Digest){0, 4}, bytes, sizeof bytes, NULL));
    assert_true(has_entry(&cache, 1) && !has_entry(&cache, 2) && has_entry(&cache, 3) && has_entry(&cache, 4));
    assert_int_equal(count_files("full/*", NULL), 4);
    assert_int_equal(count_files("full/notes.bake", NULL), 1);
}

TEST(the_folder_follows_the_environment)
{
    setenv("HOME", "/h", 1);
    setenv("XDG_CACHE_HOME", "/x", 1);
    setenv("EARSHOT_CACHE_DIR", "own", 1);
    assert_string_equal(cache_usual_folder(scratch_arena()), "own");
    setenv("EARSHOT_CACHE_DIR", "", 1);
    assert_string_equal(cache_usual_folder(scratch_arena()), "/x/earshot");
    unsetenv("XDG_CACHE_HOME");
    assert_string_equal(cache_usual_folder(scratch_arena()), "/h/.cache/earshot");
    unsetenv("HOME");
    assert_null(cache_usual_folder(scratch_arena()));
}

TEST(a_limit_that_is_no_number_is_refused_by_name)
{
    Cache cache;
    Error error;
    setenv("EARSHOT_CACHE_MAX_MB", "3", 1);
    assert_true(cache_from_environment(scratch_arena(), &cache, &error));
    assert_int_equal(cache.max_bytes, 3 << 20);
    setenv("EARSHOT_CACHE_MAX_MB", "2GB", 1);
    assert_false(cache_from_environment(scratch_arena(), &cache, &error));
    assert_non_null(strstr(error.message, "EARSHOT_CACHE_MAX_MB"));
    unsetenv("EARSHOT_CACHE_MAX_MB");
}

TEST(a_worlds_latest_bake_is_found_however_its_path_is_spelt)
{
    use_cache_folder("spelt");
    const char *names[] = {"spelt.json", "./spelt.json"};
    for (int i = 0; i < 2; i++) {
        scratch_file(names[0],
                     text_format(scratch_arena(),
                                 "{\"version\": 1, \"boxes\": [{\"min\": [0, 0, 0], \"max\": [%d, 1, 4]}]}", 4 + i));
        world_free(test_world_file(scratch_path(names[i]), WORLD_ACOUSTICS));
    }
    assert_int_equal(count_files("spelt/*.acoustics.bake", NULL), 2);
    assert_int_equal(count_files("spelt/*.latest.bake", NULL), 2); // of the graph, and of the reflections
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_a_bake_depends_on_makes_it_stale),
        cmocka_unit_test(a_damaged_or_foreign_entry_is_baked_again),
        cmocka_unit_test(a_folder_that_cannot_be_written_is_only_a_warning),
        cmocka_unit_test(two_processes_may_store_one_entry_at_once),
        cmocka_unit_test(the_entries_used_longest_ago_make_room_and_other_files_stay),
        cmocka_unit_test(the_folder_follows_the_environment),
        cmocka_unit_test(a_limit_that_is_no_number_is_refused_by_name),
        cmocka_unit_test(a_worlds_latest_bake_is_found_however_its_path_is_spelt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
