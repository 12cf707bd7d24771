// The whole of Earshot inside a game: a room from triangles, a guard who hears a shot, a save, and no socket.
#include <earshot/server.h>

#include <stdio.h>
#include <stdlib.h>

static const char SETTINGS[] = "{\"npcs\": [{\"name\": \"guard\", \"at\": [2, 0, 2], \"facing\": [-1, 0, 0]}]}";
// Corner n is at the far end of x, y and z where its bits 1, 2 and 4 are set.
static const EarshotVec3 CORNERS[] = {{0, 0, 0},  {12, 0, 0},  {0, 3, 0},  {12, 3, 0},
                                      {0, 0, 12}, {12, 0, 12}, {0, 3, 12}, {12, 3, 12}};
static const uint32_t FLOOR[] = {0, 4, 5, 0, 5, 1};
static const uint32_t WALLS_AND_CEILING[] = {0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 2, 6,
                                             0, 6, 4, 1, 5, 7, 1, 7, 3, 2, 3, 7, 2, 7, 6};

static void check(EarshotStatus status, const EarshotReason *reason)
{
    if (status != EARSHOT_OK) {
        fprintf(stderr, "%s\n", reason ? reason->text : earshot_status_text(status));
        exit(1);
    }
}

// Runs frames until an event of that type comes.
static EarshotEvent play_until(EarshotServer *server, EarshotClient *client, uint32_t type)
{
    EarshotEvent event;
    for (int frame = 0; frame < 600 * 60; frame++) {
        while (earshot_poll(client, &event) == EARSHOT_OK) {
            if (event.type == type) {
                return event;
            }
        }
        check(earshot_server_step(server, 1.0 / 60), NULL); // 0 would pause it
        check(earshot_update(client, earshot_clock_s()), NULL);
    }
    check(EARSHOT_NO_ANSWER, NULL);
    return event;
}

int main(void)
{
    EarshotReason why;
    EarshotLevel *level;
    EarshotLevelDef room = {.size = sizeof room, .settings = SETTINGS, .no_cache = 1};
    check(earshot_level_create(&room, &level, &why), &why);
    check(earshot_level_add_triangles(level, NULL, "wood", CORNERS, 8, FLOOR, 6, &why), &why);
    check(earshot_level_add_triangles(level, NULL, "concrete", CORNERS, 8, WALLS_AND_CEILING, 30, &why), &why);
    check(earshot_level_wait(level, &why), &why); // a game would show the bake's progress

    EarshotServer *server;
    EarshotClient *game;
    check(earshot_server_create(level, NULL, &server, &why), &why);
    check(earshot_create(&(EarshotOptions){.size = sizeof(EarshotOptions), .role = EARSHOT_ROLE_HOST}, &game), NULL);
    check(earshot_connect_local(game, server), NULL);
    play_until(server, game, EARSHOT_EVENT_CONNECTED);

    check(earshot_spawn(game, &(EarshotSpawn){.size = sizeof(EarshotSpawn), .actor = 1, .at = {10, 0, 10}}), NULL);
    check(earshot_shot(game, &(EarshotShot){.size = sizeof(EarshotShot), .actor = 1}), NULL);
    printf("the guard's alert level rose to %u\n", play_until(server, game, EARSHOT_EVENT_ALERT).as.alert.level);

    uint32_t length;
    earshot_server_save(server, NULL, 0, &length, NULL); // measures; any failure comes again below
    uint8_t *saved = malloc(length);
    check(earshot_server_save(server, saved, length, &length, &why), &why);
    check(earshot_server_load(server, saved, length, &why), &why);
    free(saved);
    play_until(server, game, EARSHOT_EVENT_CONNECTED);
    check(earshot_remove(game, 1), NULL); // the game's own ids still hold
    printf("after a save of %u bytes and a load, it fell to %u\n", length,
           play_until(server, game, EARSHOT_EVENT_ALERT).as.alert.level);

    earshot_destroy(game);
    earshot_server_destroy(server);
    earshot_level_destroy(level);
    return 0;
}
