// A game with the server inside it, through the public calls alone.
#pragma once

#include "base/bytes.h"

#include <earshot/server.h>

enum {
    GAME_MOST_CLIENTS = 4
};

typedef struct GameClient {
    EarshotClient *sdk;
    EarshotConnected welcome; // the latest
    uint32_t welcomes, corrections, rejections;
    uint64_t story; // a hash of what NPCs were told to have done, in order
    uint32_t story_length;
} GameClient;

typedef struct Game {
    EarshotServer *server;
    GameClient clients[GAME_MOST_CLIENTS];
    uint32_t client_count;
} Game;

// It is ready.
EarshotLevel *game_level(const char *world_json);
// `def` may be null.
Game game_open(EarshotLevel *level, const EarshotServerDef *def);
void game_close(Game *game);
// It has yet to connect.
GameClient *game_add_client(Game *game, uint32_t role, const char *name);
// Each frame is a tick long, or paused.
void game_run(Game *game, uint32_t frames);
void game_run_paused(Game *game, uint32_t frames);
// Release with ARRAY_FREE().
Bytes game_save(Game *game);
void game_load(Game *game, Bytes save);
