#include "game.h"

#include "content/cache/digest.h"

#include <assert.h>

const char ROOMS_SETTINGS[] =
    "{'doors': [{'name': 'door', 'min': [7.9, 0, 3], 'max': [8.1, 2, 5]}],"
    " 'spawns': [{'at': [13, 0, 6]}], 'npcs': [{'name': 'guard', 'at': [2, 0, 2], 'facing': [-1, 0, 0]}]}";

void level_add_box(EarshotLevel *level, const char *part, const char *material, EarshotVec3 min, EarshotVec3 max)
{
    static const uint32_t FACES[] = {0, 5, 4, 0, 1, 5, 0, 3, 1, 0, 2, 3, 4, 7, 6, 4, 5, 7,
                                     0, 6, 2, 0, 4, 6, 1, 7, 5, 1, 3, 7, 2, 7, 3, 2, 6, 7};
    EarshotVec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = (EarshotVec3){i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z};
    }
    assert_ok(earshot_level_add_triangles(level, part, material, corners, 8, FACES, 36, NULL));
}

EarshotLevel *rooms_create(EarshotLevelDef def)
{
    static const EarshotVec3 WALLS[][2] = {
        {{0, 3, 0}, {16, 3.3F, 8}},   {{-0.3F, 0, 0}, {0, 3, 8}},   {{16, 0, 0}, {16.3F, 3, 8}},
        {{0, 0, -0.3F}, {16, 3, 0}},  {{0, 0, 8}, {16, 3, 8.3F}},   {{7.9F, 0, 0}, {8.1F, 3, 3}},
        {{7.9F, 0, 5}, {8.1F, 3, 8}}, {{7.9F, 2, 3}, {8.1F, 3, 5}},
    };
    char *settings = text_format(scratch_arena(), "%s", def.settings ? def.settings : ROOMS_SETTINGS);
    for (char *letter = settings; *letter; letter++) {
        *letter = *letter == '\'' ? '"' : *letter;
    }
    def.size = sizeof def;
    def.settings = settings;
    EarshotLevel *level;
    assert_ok(earshot_level_create(&def, &level, NULL));
    level_add_box(level, NULL, "wood", (EarshotVec3){0, -0.3F, 0}, (EarshotVec3){16, 0, 8});
    for (size_t i = 0; i < sizeof WALLS / sizeof *WALLS; i++) {
        level_add_box(level, NULL, NULL, WALLS[i][0], WALLS[i][1]);
    }
    return level;
}

EarshotLevel *rooms_ready(void)
{
    EarshotLevel *level = rooms_create((EarshotLevelDef){0});
    EarshotReason reason;
    earshot_level_wait(level, &reason);
    assert_string_equal(reason.text, "");
    return level;
}

EarshotServerDef default_def(void)
{
    EarshotServerDef def = {.size = sizeof def};
    assert_ok(earshot_server_defaults(&def));
    return def;
}

// The server keeps the level alive.
EarshotServer *server_on(EarshotLevel *level, EarshotServerDef def)
{
    EarshotServer *server;
    EarshotReason reason;
    earshot_server_create(level, &def, &server, &reason);
    assert_string_equal(reason.text, "");
    earshot_level_destroy(level);
    return server;
}

EarshotServerInfo server_info(const EarshotServer *server)
{
    EarshotServerInfo info = {.size = sizeof info};
    assert_ok(earshot_server_get_info(server, &info));
    return info;
}

EarshotConnection connection_of(const EarshotClient *client)
{
    EarshotConnection connection = {.size = sizeof connection};
    assert_ok(earshot_get_connection(client, &connection));
    return connection;
}

void *counted_resize(void *heap, void *block, size_t size)
{
    CountedHeap *counted = heap;
    void **header = block ? (void **)block - 2 : NULL;
    assert(!header || *header == heap);
    counted->blocks += !block - !size;
    counted->calls += size > 0;
    if (size == 0) {
        (free)(header);
        return NULL;
    }
    header = realloc(header, size + 2 * sizeof *header);
    assert(header);
    *header = heap;
    return header + 2;
}

void game_update(TestGame *game, double frame_s)
{
    assert_ok(earshot_update(game->client, game->clock_s += frame_s));
    for (EarshotEvent event; earshot_poll(game->client, &event) == EARSHOT_OK;) {
        game->counts[event.type]++;
        game->latest[event.type] = event;
        if (event.type == EARSHOT_EVENT_ALERT) {
            game->digest = digest_checksum(game->digest, &event.as.alert, sizeof event.as.alert);
        } else if (event.type == EARSHOT_EVENT_SOUND) {
            const EarshotAcoustics *acoustics = &event.as.sound.hint.acoustics;
            game->digest = digest_checksum(game->digest, acoustics, sizeof *acoustics);
        }
    }
}

void game_play(TestGame *game, double seconds, double time_scale)
{
    for (int frame = 0; frame < (int)(seconds / FRAME_S + 0.5); frame++) {
        earshot_server_step(game->server, FRAME_S * time_scale);
        game_update(game, FRAME_S);
    }
}

TestGame game_join(EarshotServer *server, EarshotOptions options)
{
    TestGame game = {.server = server};
    options.size = sizeof options;
    assert_ok(earshot_create(&options, &game.client));
    assert_ok(earshot_connect_local(game.client, server));
    game_play(&game, 3 * FRAME_S, 0);
    assert_int_equal(game.counts[EARSHOT_EVENT_CONNECTED], 1);
    return game;
}

void game_shoot(TestGame *game)
{
    assert_ok(earshot_shot(game->client, SIZED(EarshotShot, .actor = EARSHOT_SELF)));
}

void game_end(TestGame *game)
{
    earshot_server_destroy(game->server);
    earshot_destroy(game->client);
}
