// tests/windows builds this for each system.
// A game that runs its own server, on a baked level in the current folder. "game save" has a shot fired, and saves.
// Either way it then loads that save, plays on, and prints where everybody is. It has no manifest, so on Windows only
// Earshot's own calls take UTF-8.
#include <earshot/server.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static EarshotReason why;
static uint8_t save[1 << 22];

static void check(EarshotStatus status)
{
    if (status != EARSHOT_OK) {
        fprintf(stderr, "%s: %s\n", earshot_status_text(status), why.text);
        exit(1);
    }
}

static void play(EarshotServer *server, EarshotClient *client, int seconds)
{
    for (int frame = 0; frame < 30 * seconds; frame++) {
        check(earshot_server_step(server, 1.0 / 30));
        EarshotServerInfo info = {.size = sizeof info};
        check(earshot_server_get_info(server, &info));
        check(earshot_update(client, info.time_s));
        for (EarshotEvent event; earshot_poll(client, &event) == EARSHOT_OK;) {
        }
    }
}

// Leaving a bake takes a longjmp(), which Windows does in its own way.
static void cancel_a_bake(void)
{
    EarshotLevel *level;
    check(earshot_level_create(&(EarshotLevelDef){.size = sizeof(EarshotLevelDef), .no_cache = 1}, &level, &why));
    check(earshot_level_bake(level));
    EarshotProgress progress = {.size = sizeof progress};
    do {
        check(earshot_level_get_progress(level, &progress));
    } while (progress.state == EARSHOT_LEVEL_BAKING && progress.done == 0);
    check(earshot_level_cancel(level));
    earshot_level_destroy(level);
}

static EarshotLevel *open_level(void)
{
    EarshotLevel *level;
    EarshotLevelDef def = {.size = sizeof def, .path = "niveau é 音.baked", .no_cache = 1};
    check(earshot_level_create(&def, &level, &why));
    check(earshot_level_wait(level, &why));
    for (uint32_t i = 0; earshot_level_warning_at(level, i); i++) {
        fprintf(stderr, "warning: %s\n", earshot_level_warning_at(level, i));
    }
    return level;
}

static void shoot_and_save(EarshotServer *server, EarshotClient *client)
{
    check(earshot_spawn(client, &(EarshotSpawn){.size = sizeof(EarshotSpawn), .actor = 1, .at = {8, 0, 8}}));
    EarshotNoise shot = {.size = sizeof shot, .actor = 1};
    shot.kind = earshot_find_name(client, EARSHOT_SOUND_KINDS, "gunshot");
    check(earshot_noise(client, &shot));
    play(server, client, 2);
    uint32_t length = 0;
    check(earshot_server_save(server, save, sizeof save, &length, &why));
    FILE *file = fopen("save", "wb");
    check(file && fwrite(save, 1, length, file) == length && fclose(file) == 0 ? EARSHOT_OK : EARSHOT_SYSTEM_ERROR);
}

static void load(EarshotServer *server)
{
    FILE *file = fopen("save", "rb");
    check(file ? EARSHOT_OK : EARSHOT_NOT_FOUND);
    uint32_t length = (uint32_t)fread(save, 1, sizeof save, file);
    fclose(file);
    check(earshot_server_load(server, save, length, &why));
}

int main(int argc, char **argv)
{
    cancel_a_bake();
    EarshotLevel *level = open_level();
    EarshotServer *server;
    EarshotClient *client;
    check(earshot_server_create(level, NULL, &server, &why));
    check(earshot_create(&(EarshotOptions){.size = sizeof(EarshotOptions), .role = EARSHOT_ROLE_HOST}, &client));
    check(earshot_connect_local(client, server));
    play(server, client, 1);
    if (strcmp(argv[argc - 1], "save") == 0) {
        shoot_and_save(server, client);
    }
    load(server);
    play(server, client, 5);

    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(client, i, &actor) == EARSHOT_OK; i++) {
        printf("%u %u %.2f %.2f\n", (unsigned)actor.id, (unsigned)actor.alert, actor.at.x, actor.at.z);
    }
    earshot_destroy(client);
    earshot_server_destroy(server);
    earshot_level_destroy(level);
    return 0;
}
