// Builds a new maze of parts for each round, and lets its guards walk it. The calls are the same with a remote server.
// Usage: earshot-example-dungeon dungeon.json
#include <earshot/server.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    ROUNDS = 3,
    ROOMS_ACROSS = 3,
    WARDEN = 1, // our id for the guard who walks from corner to corner
};

#define ROOM_M 6.0F
#define FRAME_S (1.0 / 30)

typedef struct Game {
    EarshotServer *server;
    EarshotClient *host;
    uint32_t placed_count; // our placements have the ids from 1 to this
    uint32_t door_moves;
    uint32_t random;
} Game;

static void check(EarshotStatus status, const char *why)
{
    if (status != EARSHOT_OK) {
        fprintf(stderr, "%s\n", why ? why : earshot_status_text(status));
        exit(1);
    }
}

static void play_frame(Game *game)
{
    check(earshot_server_step(game->server, FRAME_S), NULL);
    check(earshot_update(game->host, earshot_clock_s()), NULL);
    EarshotEvent event;
    while (earshot_poll(game->host, &event) == EARSHOT_OK) {
        if (event.type == EARSHOT_EVENT_REJECTED) {
            check(EARSHOT_INVALID_ARGUMENT, event.as.rejected.detail);
        }
        game->door_moves += event.type == EARSHOT_EVENT_DOOR && event.as.door.open > 0;
    }
}

static int toss_coin(Game *game)
{
    game->random = game->random * 1664525 + 1013904223;
    return (int)(game->random >> 31);
}

// The column and the row are in rooms, so a wall lies at a half.
static void place(Game *game, const char *part, float column, float row, float yaw_deg)
{
    EarshotPlacement placement = {.size = sizeof placement, .id = ++game->placed_count};
    placement.part = earshot_find_name(game->host, EARSHOT_PARTS, part);
    placement.at = (EarshotVec3){column * ROOM_M, 0, row * ROOM_M};
    placement.rotation.yaw_deg = yaw_deg;
    check(earshot_place(game->host, &placement), NULL);
}

// Each room opens to the north or to the west, so every one can be reached from the first.
static void build_dungeon(Game *game)
{
    for (int row = 0; row < ROOMS_ACROSS; row++) {
        for (int column = 0; column < ROOMS_ACROSS; column++) {
            int opens_north = row > 0 && (column == 0 || toss_coin(game));
            int opens_west = column > 0 && !opens_north;
            place(game, row == 1 || toss_coin(game) ? "guardroom" : "room", (float)column, (float)row, 0);
            place(game, opens_north ? "doorway" : "wall", (float)column, (float)row - 0.5F, 0);
            place(game, opens_west ? "doorway" : "wall", (float)column - 0.5F, (float)row, 90);
        }
        place(game, "wall", ROOMS_ACROSS - 0.5F, (float)row, 90);
        place(game, "wall", (float)row, ROOMS_ACROSS - 0.5F, 0);
    }
}

// Their doors, torches and guards go with the parts.
static void tear_down_dungeon(Game *game)
{
    for (; game->placed_count > 0; game->placed_count--) {
        check(earshot_unplace(game->host, game->placed_count), NULL);
    }
}

static uint32_t count_walking_guards(const Game *game)
{
    uint32_t count = 0;
    EarshotIntent intent = {.size = sizeof intent};
    for (uint32_t i = 0; earshot_intent_at(game->host, i, &intent) == EARSHOT_OK; i++) {
        count += intent.activity == EARSHOT_ACTIVITY_PATROL;
    }
    return count;
}

static int is_warden_at(const Game *game, EarshotVec3 goal)
{
    EarshotActor warden = {.size = sizeof warden};
    return earshot_get_actor(game->host, WARDEN, &warden) == EARSHOT_OK && warden.at.x > goal.x - 1 &&
           warden.at.z > goal.z - 1;
}

// Sight and floors change at once. Routes follow when the server has baked the new level, which it does by itself.
static void play_round(Game *game, int round)
{
    build_dungeon(game);
    EarshotPost post = {.size = sizeof post, .npc = WARDEN, .facing.x = 1};
    post.at.x = post.at.z = (ROOMS_ACROSS - 1) * ROOM_M;
    EarshotSpawn warden = {.size = sizeof warden, .actor = WARDEN, .kind = EARSHOT_KIND_NPC};
    check(earshot_spawn(game->host, &warden), NULL);
    check(earshot_set_post(game->host, &post), NULL);

    game->door_moves = 0;
    double given_up_s = earshot_clock_s() + 100;
    do {
        play_frame(game);
        check(earshot_clock_s() < given_up_s ? EARSHOT_OK : EARSHOT_NO_ANSWER, "the warden found no way");
    } while (!is_warden_at(game, post.at));
    printf("round %d: of %u parts; the warden crossed it by %u doors, and %u guards are on patrol\n", round,
           game->placed_count, game->door_moves, count_walking_guards(game));

    check(earshot_remove(game->host, WARDEN), NULL);
    tear_down_dungeon(game);
    for (int frame = 0; frame < 30; frame++) {
        play_frame(game);
    }
}

int main(int argument_count, char **arguments)
{
    check(argument_count == 2 ? EARSHOT_OK : EARSHOT_INVALID_ARGUMENT, "usage: earshot-example-dungeon dungeon.json");
    EarshotReason why;
    EarshotLevel *level;
    EarshotLevelDef parts = {.size = sizeof parts, .path = arguments[1], .no_cache = 1};
    check(earshot_level_create(&parts, &level, &why), why.text);
    check(earshot_level_wait(level, &why), why.text);

    Game game = {.random = 7};
    EarshotOptions options = {.size = sizeof options, .role = EARSHOT_ROLE_HOST};
    EarshotServerDef def = {.size = sizeof def};
    earshot_server_defaults(&def);
    def.repeatable = 1; // these frames take no time, so they wait for the bakes
    check(earshot_server_create(level, &def, &game.server, &why), why.text);
    check(earshot_create(&options, &game.host), NULL);
    check(earshot_connect_local(game.host, game.server), NULL);
    while (!earshot_find_name(game.host, EARSHOT_PARTS, "room")) {
        play_frame(&game);
    }
    for (int round = 1; round <= ROUNDS; round++) {
        play_round(&game, round);
    }
    earshot_destroy(game.host);
    earshot_server_destroy(game.server);
    earshot_level_destroy(level);
    return 0;
}
