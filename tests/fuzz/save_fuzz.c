// Saves. Random bytes would get no further than the checksum, so an input is a list of changes to a real save, which is
// then sealed again. What loads has to go on for a while, and to make a save that loads too.
#include "fuzz.h"

#include "base/id_map.h"
#include "saving/game.h"
#include "saving/saves.h"
#include "saving/tree.h"
#include "saving/workload.h"
#include "sim/level_bakes.h"

#include <assert.h>

typedef enum Aim {
    AIM_AT_BYTES,
    AIM_AT_SERVER, // with its clients
    AIM_AT_BAKES,  // of a level that is changing
    AIM_AT_REBAKED,
    AIM_AT_SIMULATION, // this and all above
    AIM_COUNT = 6,
} Aim;

typedef enum Change {
    CHANGE_BYTES,
    CHANGE_NUMBER,
    CHANGE_TO_LIKE, // the value of another that has the same path
    CHANGE_TO_ANY,
    CHANGE_REMOVE,
    CHANGE_REPEAT,
    CHANGE_COUNT,
} Change;

// Choosing among paths first gives a rare field as many chances as one that every actor has.
typedef struct Seed {
    Bytes save;
    ARRAY(IdArray) paths; // the places of the nodes that have each
} Seed;

static const SimConfig CONFIG = {30, .max_actors = 20};
static LoadedWorld *world;
static Seed seeds[AIM_COUNT];
static Game game;

static Seed seed_of(Bytes save)
{
    Seed seed = {.save = save};
    SaveTree *tree = tree_read(save);
    IdMap places = {0};
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        uint64_t key = 0;
        for (const char *letter = tree_path(tree->nodes.items[i], false); *letter; letter++) {
            key = hash_chain(key, (uint8_t)*letter);
        }
        if (id_map_get(&places, key) == NO_ID) {
            id_map_set(&places, key, seed.paths.count);
            ARRAY_PUSH(&seed.paths, (IdArray){0});
        }
        uint32_t place = id_map_get(&places, key);
        assert(place < seed.paths.count);
        ARRAY_PUSH(&seed.paths.items[place], i);
    }
    id_map_free(&places);
    tree_free(tree);
    return seed;
}

static Bytes save_of_workload(Aim aim)
{
    Sim *sim = sim_create(world->def, &world->level, &CONFIG, &(Error){0});
    Workload workload = {.random = random_stream(aim, 0)};
    workload_run(&workload, sim, 40 + 30 * aim);
    for (BakeLane lane = 0; aim == AIM_AT_BAKES && lane < LANE_COUNT; lane++) {
        sim_begin_bake(sim, lane);
    }
    // Or each load would take as long as a bake.
    if (aim == AIM_AT_REBAKED) {
        workload_restore_level(sim);
    }
    workload_run(&workload, sim, aim == AIM_AT_BAKES ? 20 : 0);
    if (aim != AIM_AT_REBAKED) {
        workload_give(&workload, sim);
    }
    LoadedWorld saved_in = *world;
    saved_in.bake_digest += aim == AIM_AT_REBAKED;
    Bytes save = save_of(sim, &saved_in);
    sim_destroy(sim);
    return save;
}

static Bytes save_of_game(void)
{
    game = game_open(game_level(WORKLOAD_WORLD), NULL);
    EarshotClient *host = game_add_client(&game, EARSHOT_ROLE_HOST, "")->sdk;
    game_add_client(&game, EARSHOT_ROLE_PLAYER, "ann");
    game_run(&game, 5);
    earshot_spawn(host, &(EarshotSpawn){sizeof(EarshotSpawn), .actor = 1, .flags = EARSHOT_SPAWN_LISTENS});
    earshot_spawn(host, &(EarshotSpawn){sizeof(EarshotSpawn), .actor = 2, .kind = EARSHOT_KIND_PROP});
    EarshotName gunshot = earshot_find_name(host, EARSHOT_SOUND_KINDS, "gunshot");
    earshot_noise(host, &(EarshotNoise){sizeof(EarshotNoise), .actor = 1, .kind = gunshot});
    game_run(&game, 30);
    return game_save(&game);
}

void fuzz_prepare(void)
{
    world = test_world(WORKLOAD_WORLD, WORLD_ALL);
    Random random = random_stream(1, 0);
    for (Aim aim = 0; aim < AIM_COUNT; aim++) {
        seeds[aim] = seed_of(aim == AIM_AT_SERVER ? save_of_game() : save_of_workload(aim));
        for (int copy = 0; copy < 4; copy++) {
            uint8_t input[64] = {(uint8_t)aim};
            for (size_t i = 1; i < sizeof input; i++) {
                input[i] = (uint8_t)random_below(&random, 256);
            }
            fuzz_seed(input, sizeof input);
        }
    }
}

static void set_number(SaveTree *tree, SaveNode *node, uint32_t choice)
{
    static const double NUMBERS[] = {0, 1, -1, 2, 0.5, 1e-30, 7, 33, 255, 1e4, -1e4, 1e9, 4e9, -1e18, 1e30, INFINITY};
    double number = NUMBERS[choice % COUNT_OF(NUMBERS)];
    if (node->type == NODE_INTEGER) {
        uint64_t zigzag = 2 * (uint64_t)fmin(fabs(number), 9e18) - (number < 0);
        tree_set(tree, node, &zigzag, sizeof zigzag);
    } else if (node->type == NODE_DOUBLE) {
        tree_set(tree, node, &number, sizeof number);
    } else if (node->type == NODE_FLOATS) {
        float floats[16] = {0};
        uint32_t count = min_u32(max_u32((node->size + 3) / 4, 1), COUNT_OF(floats));
        memcpy(floats, node->bytes, min_u32(node->size, sizeof floats));
        floats[choice / COUNT_OF(NUMBERS) % count] = (float)number;
        tree_set(tree, node, floats, count * (uint32_t)sizeof *floats);
    } else {
        tree_remove(node);
    }
}

static void change(SaveTree *tree, const Seed *seed, ByteCursor *input)
{
    const IdArray *alike = &seed->paths.items[take_fixed(input, 2) % seed->paths.count];
    SaveNode *node = tree->nodes.items[alike->items[take_fixed(input, 1) % alike->count]];
    Change how = (Change)(take_fixed(input, 1) % CHANGE_COUNT);
    uint32_t choice = (uint32_t)take_fixed(input, 2);
    const SaveNode *other =
        tree->nodes.items[how == CHANGE_TO_ANY ? choice % tree->nodes.count : alike->items[choice % alike->count]];
    if (how == CHANGE_BYTES && node->size > 0) {
        node->bytes[choice / 256 % node->size] = (uint8_t)choice;
    } else if (how <= CHANGE_NUMBER) {
        set_number(tree, node, choice);
    } else if (how == CHANGE_REMOVE) {
        tree_remove(node);
    } else if (how == CHANGE_REPEAT) {
        SaveNode *copy = tree_add(tree, node->parent, node->key, node->type);
        tree_set(tree, copy, node->bytes, node->size);
        copy->first = node->first;
    } else if (other->type == node->type) {
        tree_set(tree, node, other->bytes, other->size);
        node->first = how == CHANGE_TO_LIKE ? other->first : node->first;
    }
}

static Bytes changed(Aim aim, ByteCursor *input)
{
    SaveTree *tree = tree_read(seeds[aim].save);
    for (int left = 40; aim != AIM_AT_BYTES && input->at + 6 <= input->size && left > 0; left--) {
        change(tree, &seeds[aim], input);
    }
    Bytes save = tree_write(tree);
    tree_free(tree);
    while (aim == AIM_AT_BYTES && input->at + 4 <= input->size) {
        uint32_t at = (uint32_t)(take_fixed(input, 3) % save.count);
        save.items[at] = (uint8_t)take_fixed(input, 1);
    }
    tree_reseal(save);
    return save;
}

static void try_in_simulation(Bytes save, uint64_t seed)
{
    Error error = {0};
    Sim *sim = try_to_load(save, world, &CONFIG, &error);
    FUZZ_REQUIRE(sim || error.message[0]);
    if (!sim) {
        return;
    }
    workload_run(&(Workload){.random = random_stream(seed, 0)}, sim, 10);
    if (seed % 251 == 0) {
        sim_bake_now(sim, &error);
        sim_step(sim);
    }
    if (seed % 4 == 0) {
        Bytes again = save_of(sim, world);
        sim_destroy(load(again, world, &CONFIG));
        ARRAY_FREE(&again);
    }
    sim_destroy(sim);
}

static void try_in_server(Bytes save)
{
    EarshotReason reason;
    EarshotStatus status = earshot_server_load(game.server, save.items, save.count, &reason);
    FUZZ_REQUIRE(status == EARSHOT_OK || status == EARSHOT_BAD_DATA);
    if (status == EARSHOT_OK) {
        game_run(&game, 15);
        Bytes again = game_save(&game);
        game_load(&game, again);
        ARRAY_FREE(&again);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ByteCursor input = {data, .size = size};
    Aim aim = (Aim)(take_fixed(&input, 1) % AIM_COUNT);
    Bytes save = changed(aim, &input);
    if (aim == AIM_AT_SERVER) {
        try_in_server(save);
    } else {
        try_in_simulation(save, save.items[SAVE_CHECKSUM_AT] + 256U * save.items[SAVE_CHECKSUM_AT + 1]);
    }
    ARRAY_FREE(&save);
    return 0;
}
