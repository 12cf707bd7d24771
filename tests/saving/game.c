#include "saving/game.h"

#include "base/random.h"
#include "support/testing.h"

#include <stdio.h>

static void require_ok(EarshotStatus status, const EarshotReason *reason)
{
    if (status != EARSHOT_OK) {
        fail_msg("%s", reason ? reason->text : earshot_status_text(status));
    }
}

EarshotLevel *game_level(const char *world_json)
{
    EarshotReason reason;
    EarshotLevel *level;
    require_ok(
        earshot_level_create(&(EarshotLevelDef){sizeof(EarshotLevelDef), .settings = world_json}, &level, &reason),
        &reason);
    require_ok(earshot_level_wait(level, &reason), &reason);
    return level;
}

Game game_open(EarshotLevel *level, const EarshotServerDef *def)
{
    EarshotReason reason;
    EarshotServerDef usual = {.size = sizeof usual};
    earshot_server_defaults(&usual);
    usual = def ? *def : usual;
    usual.sheds_work = 0; // which goes by the wall's clock
    usual.repeatable = 1;
    Game game = {0};
    require_ok(earshot_server_create(level, &usual, &game.server, &reason), &reason);
    return game;
}

void game_close(Game *game)
{
    for (uint32_t i = 0; i < game->client_count; i++) {
        earshot_destroy(game->clients[i].sdk);
    }
    earshot_server_destroy(game->server);
}

GameClient *game_add_client(Game *game, uint32_t role, const char *name)
{
    GameClient *client = &game->clients[game->client_count++];
    EarshotOptions options = {.size = sizeof options, .role = role};
    snprintf(options.name, sizeof options.name, "%s", name);
    require_ok(earshot_create(&options, &client->sdk), NULL);
    require_ok(earshot_connect_local(client->sdk, game->server), NULL);
    return client;
}

static void tell(GameClient *client, const EarshotEvent *event, uint32_t who, uint32_t what)
{
    client->story = hash_chain(hash_chain(hash_chain(client->story, event->type), who), what);
    client->story_length++;
}

static void note(GameClient *client, const EarshotEvent *event)
{
    client->corrections += event->type == EARSHOT_EVENT_CORRECTED;
    client->rejections += event->type == EARSHOT_EVENT_REJECTED;
    if (event->type == EARSHOT_EVENT_CONNECTED) {
        client->welcome = event->as.connected;
        client->welcomes++;
    } else if (event->type == EARSHOT_EVENT_ALERT) {
        tell(client, event, event->as.alert.npc, event->as.alert.level);
    } else if (event->type == EARSHOT_EVENT_PERCEPT) {
        tell(client, event, event->as.percept.target, (uint32_t)(int32_t)(100 * event->as.percept.believed_at.x));
    } else if (event->type == EARSHOT_EVENT_BARK) {
        tell(client, event, event->as.bark.npc, event->as.bark.reason);
    }
}

static void run_frame(Game *game, double elapsed_s)
{
    require_ok(earshot_server_step(game->server, elapsed_s), NULL);
    EarshotServerInfo info = {.size = sizeof info};
    earshot_server_get_info(game->server, &info);
    for (GameClient *client = game->clients; client < game->clients + game->client_count; client++) {
        earshot_update(client->sdk, info.time_s);
        for (EarshotEvent event; earshot_poll(client->sdk, &event) == EARSHOT_OK;) {
            note(client, &event);
        }
    }
}

void game_run(Game *game, uint32_t frames)
{
    for (uint32_t frame = 0; frame < frames; frame++) {
        run_frame(game, 1.0 / 30);
    }
}

void game_run_paused(Game *game, uint32_t frames)
{
    for (uint32_t frame = 0; frame < frames; frame++) {
        run_frame(game, 0);
    }
}

Bytes game_save(Game *game)
{
    EarshotReason reason;
    Bytes save = {0};
    uint32_t length;
    assert_int_equal(earshot_server_save(game->server, NULL, 0, &length, &reason), EARSHOT_TOO_SMALL);
    ARRAY_RESERVE(&save, length);
    require_ok(earshot_server_save(game->server, save.items, length, &save.count, &reason), &reason);
    return save;
}

void game_load(Game *game, Bytes save)
{
    EarshotReason reason;
    require_ok(earshot_server_load(game->server, save.items, save.count, &reason), &reason);
}
