// A save that a release has frozen opens whole.
//
//     stored_save_test --write FOLDER   writes one with its world, for freeze.py
//     stored_save_test FOLDER           checks it
#include "library/state.h"
#include "saving/game.h"
#include "saving/tree.h"
#include "saving/workload.h"
#include "support/testing.h"

#include <glib.h>

#define SAVE_FILE "match.earsave"
#define WORLD_FILE "saved_world.json"

static const char *frozen_folder;

static void put_file(const char *folder, const char *name, const void *bytes, size_t size)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
}

// It ends with a zero, which is not counted.
static Bytes get_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *contents = NULL;
    size_t size;
    assert_true(g_file_get_contents(path, &contents, &size, NULL));
    Bytes bytes = {0};
    put_bytes(&bytes, contents, size + 1);
    bytes.count--;
    return bytes;
}

// Each has a track of every actor, which would be most of the file.
static void leave_few_listeners(Sim *sim)
{
    uint32_t players = 0;
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor));) {
        if (actor->kind == EARSHOT_KIND_PLAYER && ++players > 3) {
            assert_true(sim_apply(sim, &(Command){COMMAND_REMOVE, .remove = {actor->id}}, &(Error){0}));
        }
    }
}

static Bytes busy_save(void)
{
    EarshotLevel *level = game_level(WORKLOAD_WORLD);
    Game game = game_open(level, NULL);
    EarshotClient *host = game_add_client(&game, EARSHOT_ROLE_HOST, "")->sdk;
    game_add_client(&game, EARSHOT_ROLE_PLAYER, "ann");
    game_run(&game, 5);
    earshot_spawn(host, &(EarshotSpawn){sizeof(EarshotSpawn), .actor = 1, .flags = EARSHOT_SPAWN_LISTENS});
    Workload workload = {.random = random_stream(1, 0)};
    for (int frame = 0; frame < 70; frame++) {
        game_run(&game, 1);
        workload_give(&workload, game.server->loader.sim);
    }
    leave_few_listeners(game.server->loader.sim);
    Bytes save = game_save(&game);
    game_close(&game);
    earshot_level_destroy(level);
    return save;
}

static void write_sample(const char *folder)
{
    Bytes save = busy_save();
    put_file(folder, SAVE_FILE, save.items, save.count);
    put_file(folder, WORLD_FILE, WORKLOAD_WORLD, strlen(WORKLOAD_WORLD));
    ARRAY_FREE(&save);
}

static void add_paths(GHashTable *paths, Bytes save)
{
    SaveTree *tree = tree_read(save);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        g_hash_table_add(paths, g_strdup(tree_path(tree->nodes.items[i], false)));
    }
    tree_free(tree);
}

// A load on another bake forgets some things, such as routes, so a new save shows that their keys are still in use.
static void require_known_fields(SaveTree *frozen, Bytes saved_again)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_paths(known, saved_again);
    Bytes todays = busy_save();
    add_paths(known, todays);
    ARRAY_FREE(&todays);
    for (uint32_t i = 0; i < frozen->nodes.count; i++) {
        if (!g_hash_table_contains(known, tree_path(frozen->nodes.items[i], false))) {
            fail_msg("%s is lost", tree_path(frozen->nodes.items[i], false));
        }
    }
}

static void require_same_value(const SaveNode *node, SaveTree *again)
{
    g_autofree char *path = g_strdup(tree_path(node, true));
    const SaveNode *now = tree_find(again, path);
    if (!now || now->size != node->size || memcmp(now->bytes, node->bytes, node->size) != 0) {
        fail_msg("%s has changed", path);
    }
}

TEST(a_frozen_save_loads_with_all_that_it_held_and_goes_on)
{
    Bytes save = get_file(frozen_folder, SAVE_FILE);
    Bytes world = get_file(frozen_folder, WORLD_FILE);
    EarshotLevel *level = game_level((const char *)world.items);
    Game game = game_open(level, NULL);
    game_load(&game, save);
    Bytes saved_again = game_save(&game);

    SaveTree *frozen = tree_read(save);
    SaveTree *again = tree_read(saved_again);
    require_known_fields(frozen, saved_again);
    uint32_t actors = 0;
    for (uint32_t i = 0; i < frozen->nodes.count; i++) {
        if (strcmp(tree_path(frozen->nodes.items[i], false), "simulation/roster/slots/#/name") == 0) {
            require_same_value(frozen->nodes.items[i], again);
            actors++;
        }
    }
    assert_true(actors > 20);
    require_same_value(tree_find(frozen, "simulation/tick"), again);

    const GameClient *host = game_add_client(&game, EARSHOT_ROLE_HOST, "");
    game_add_client(&game, EARSHOT_ROLE_PLAYER, "ann");
    game_run(&game, 30);
    assert_true(host->welcome.resumed && host->story_length > 0);

    tree_free(frozen);
    tree_free(again);
    game_close(&game);
    earshot_level_destroy(level);
    ARRAY_FREE(&save);
    ARRAY_FREE(&saved_again);
    ARRAY_FREE(&world);
}

int main(int count, char **arguments)
{
    if (count == 3 && strcmp(arguments[1], "--write") == 0) {
        write_sample(arguments[2]);
        return 0;
    }
    if (count != 2) {
        return 2;
    }
    frozen_folder = arguments[1];
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_frozen_save_loads_with_all_that_it_held_and_goes_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
