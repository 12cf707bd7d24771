// A game that calls every function of the server library. It runs in this folder, and expects only what the headers
// promise. Usage: embedded EMPTY_FOLDER KEYS PLAYER_TOKEN. It leaves the recording of a loaded match there.
#include <earshot/server.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BOB = 1, SHEET = 8, PEER = 77, STRANGER = 78 };

#define SIZED(Type, ...) (&(Type){.size = sizeof(Type), __VA_ARGS__})
#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == EARSHOT_OK)
#define UNTIL(condition) for (double end_s = earshot_clock_s() + 60; !(condition); frame()) check(earshot_clock_s() < end_s, #condition, __LINE__)

static const char *folder;
static EarshotReason why;
static EarshotServer *server;
static EarshotServerInfo info = {.size = sizeof info};
static EarshotClient *host, *guest;
static EarshotConnected welcome, guests_welcome;
static int lines_logged, placed;
static uint8_t bytes[1 << 22];

static void check(int holds, const char *what, int line)
{
    if (!holds) {
        fprintf(stderr, "embedded.c:%d: %s\n%s\n", line, what, why.text);
        _Exit(1);
    }
}

static const char *path_of(const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void log_line(void *user, uint32_t level, const char *text)
{
    lines_logged += user == &server;
}

static void run_jobs(void *user, void (*job)(void *context, uint32_t index), void *context, uint32_t count)
{
    CHECK(user == &server);
    while (count > 0) {
        job(context, --count);
    }
}

static void serve(EarshotClient *client, EarshotConnected *connected)
{
    OK(earshot_update(client, info.time_s));
    for (EarshotEvent event; earshot_poll(client, &event) == EARSHOT_OK;) {
        CHECK(event.type != EARSHOT_EVENT_REJECTED);
        placed += event.type == EARSHOT_EVENT_PLACED && event.as.placement.id == SHEET;
        if (event.type == EARSHOT_EVENT_CONNECTED) {
            *connected = event.as.connected;
        }
    }
    earshot_flush(client);
}

static void frame(void)
{
    EarshotPacket packet;
    OK(earshot_server_step(server, 0.05));
    OK(earshot_server_get_info(server, &info));
    serve(host, &welcome);
    if (guest) {
        while (earshot_server_take_packet(server, &packet) == EARSHOT_OK) {
            CHECK(packet.peer == PEER);
            OK(earshot_give_packet(guest, packet.bytes, packet.length));
        }
        serve(guest, &guests_welcome);
        while (earshot_take_packet(guest, &packet) == EARSHOT_OK) {
            OK(earshot_server_give_packet(server, PEER, packet.bytes, packet.length));
        }
    }
}

static EarshotLevel *ready(EarshotLevel *level)
{
    EarshotProgress progress = {.size = sizeof progress};
    OK(earshot_level_bake(level));
    OK(earshot_level_wait(level, &why));
    OK(earshot_level_get_progress(level, &progress));
    CHECK(progress.state == EARSHOT_LEVEL_READY && progress.done == 1);
    return level;
}

static void make_a_level(void)
{
    static const EarshotVec3 FLOOR[] = {{0, 0, 0}, {0, 0, 3}, {3, 0, 3}, {3, 0, 0}};
    EarshotLevel *level;
    OK(earshot_level_create(SIZED(EarshotLevelDef, .threads = 2, .no_cache = 1, .settings = "{}", .run_jobs = run_jobs, .user = &server), &level, &why));
    CHECK(earshot_level_add_triangles(level, NULL, "wood", FLOOR, 4, (uint32_t[]){0, 1, 4}, 3, &why) != EARSHOT_OK && *why.text);
    OK(earshot_level_add_triangles(level, NULL, "wood", FLOOR, 4, (uint32_t[]){0, 1, 2, 0, 2, 3}, 6, &why));
    OK(earshot_level_write_world(ready(level), path_of("floor.json"), &why));
    OK(earshot_level_write_baked(level, path_of("floor.baked"), &why));
    earshot_level_destroy(level);

    OK(earshot_level_create(SIZED(EarshotLevelDef, .path = path_of("floor.json")), &level, &why));
    OK(earshot_level_cancel(level));
    CHECK(earshot_level_wait(level, &why) == EARSHOT_CANCELLED);
    earshot_level_destroy(level);
}

// None of its bakes suits these settings, as none does in a later release.
static EarshotLevel *stale_level(void)
{
    FILE *file = fopen("level.baked", "rb");
    CHECK(file != NULL);
    uint32_t length = (uint32_t)fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    EarshotLevel *level;
    OK(earshot_level_create(SIZED(EarshotLevelDef, .settings = "{\"materials\": {\"lead\": {\"airtight\": false, \"solid\": false}}}"), &level, &why));
    OK(earshot_level_use_baked(level, bytes, length));
    CHECK(earshot_level_warning_at(ready(level), 0) != NULL);
    return level;
}

// The gate is between these two.
static float loss_at_the_gate(EarshotProbe *probe)
{
    const EarshotProbeQuery *query = SIZED(EarshotProbeQuery, .source = {-0.5F, 1, 0}, .ear = {0.5F, 1, 0});
    EarshotHint hint = {.size = sizeof hint};
    OK(probe ? earshot_probe_ask(probe, query, &hint) : earshot_server_ask(server, query, &hint));
    return hint.acoustics.loss_db;
}

static void probe_and_destroy(EarshotLevel *level)
{
    EarshotProbe *probe;
    OK(earshot_probe_create(level, &probe));
    earshot_level_destroy(level);
    OK(earshot_probe_set_door(probe, "kiosk/hatch", 0));
    OK(earshot_probe_set_door(probe, "gate", 1));
    float open_db = loss_at_the_gate(probe);
    OK(earshot_probe_set_door(probe, "gate", 0));
    float shut_db = loss_at_the_gate(probe);
    OK(earshot_probe_follow(probe, host));
    CHECK(shut_db > open_db + 3 && loss_at_the_gate(probe) < shut_db && loss_at_the_gate(NULL) < shut_db);
    earshot_probe_destroy(probe);
}

static void start(EarshotLevel *level)
{
    EarshotServerDef def = {.size = sizeof def};
    OK(earshot_server_defaults(&def));
    def.tick_hz = 20;
    def.match = "finals";
    def.record = path_of("match.earshot");
    def.log = log_line;
    def.user = &server;
    OK(earshot_server_create(level, &def, &server, &why));
    OK(earshot_create(SIZED(EarshotOptions, .role = EARSHOT_ROLE_HOST), &host));
    OK(earshot_connect_local(host, server));
    UNTIL(welcome.size);
    CHECK(welcome.tick_hz == 20 && info.state == EARSHOT_SERVER_STATE_RUNNING && info.clients == 1 && lines_logged);
    CHECK(earshot_find_name(host, EARSHOT_PROPS, "kiosk/cup") && earshot_find_name(host, EARSHOT_PARTS, "stall"));
}

static void carry_a_guest(const char *keys, const char *token)
{
    static const uint8_t OPEN[] = {2, 5}; // as a client of this release begins its fifth attempt
    EarshotPacket answer;
    OK(earshot_server_add_peer(server, STRANGER, SIZED(EarshotGrant, .player = "eve")));
    OK(earshot_server_give_packet(server, STRANGER, OPEN, sizeof OPEN));
    frame();
    OK(earshot_server_take_packet(server, &answer));
    CHECK(answer.peer == STRANGER && answer.length == sizeof OPEN && memcmp(answer.bytes, OPEN, sizeof OPEN) == 0);
    OK(earshot_server_remove_peer(server, STRANGER));

    OK(earshot_server_set_keys(server, keys, &why));
    OK(earshot_server_add_peer(server, PEER, NULL));
    OK(earshot_create(NULL, &guest));
    OK(earshot_connect_carried(guest, token));
    UNTIL(guests_welcome.size);
    CHECK(guests_welcome.role == EARSHOT_ROLE_PLAYER && guests_welcome.team == 3);
}

// The commands after the load name what only the save has brought.
static void save_and_load(void)
{
    EarshotActor bob = {.size = sizeof bob};
    OK(earshot_spawn(host, SIZED(EarshotSpawn, .actor = BOB, .at = {-1.5F, 0, 0}, .name = "bob")));
    OK(earshot_set_mesh(host, SHEET, &(EarshotTriangle){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, earshot_find_name(host, EARSHOT_MATERIALS, "lead")}, 1));
    UNTIL(earshot_get_actor(host, BOB, &bob) == EARSHOT_OK);
    uint32_t length;
    CHECK(earshot_server_save(server, NULL, 0, &length, &why) == EARSHOT_TOO_SMALL && length <= sizeof bytes);
    OK(earshot_server_save(server, bytes, length, &length, &why));
    CHECK(earshot_server_load(server, bytes, length / 2, &why) == EARSHOT_BAD_DATA);
    OK(earshot_server_load(server, bytes, length, &why));
    UNTIL(welcome.loaded && guests_welcome.loaded);
    CHECK(welcome.resumed);
    OK(earshot_set_team(host, BOB, 4));
    OK(earshot_place(host, SIZED(EarshotPlacement, .id = SHEET, .mesh = SHEET, .at = {1, 0, -1})));
    UNTIL(placed && earshot_get_actor(host, BOB, &bob) == EARSHOT_OK && bob.team == 4);
}

static void finish(void)
{
    OK(earshot_server_listen(server, NULL, 0, &why));
    OK(earshot_server_open_inspector(server, 0, &why));
    OK(earshot_server_reset(server));
    UNTIL(welcome.resets == 2);
    CHECK(info.port && info.inspector_port && !welcome.loaded);
    OK(earshot_server_stop(server));
    CHECK(earshot_server_step(server, 0) == EARSHOT_SERVER_STOPPED);
    earshot_server_destroy(server);
    earshot_destroy(guest);
    earshot_destroy(host);
}

int main(int argc, char **argv)
{
    CHECK(argc == 4);
    folder = argv[1];
    make_a_level();
    EarshotLevel *level;
    OK(earshot_level_create(SIZED(EarshotLevelDef, .path = "level.baked"), &level, &why));
    start(ready(level));
    probe_and_destroy(level);
    probe_and_destroy(stale_level());
    carry_a_guest(argv[2], argv[3]);
    save_and_load();
    finish();
    puts("played");
    return 0;
}
