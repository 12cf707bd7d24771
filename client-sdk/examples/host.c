// A game's own server spawns a guard and a player, and reads what the guard makes of it. Usage: host [PORT]
#include <earshot/earshot.h>

#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

enum {
    GUARD = 1, // the game's own ids
    ADA = 2
};

static void log_line(void *file, uint32_t level, const char *text)
{
    fprintf(file, "earshot%s: %s\n", level == EARSHOT_LOG_INFO ? "" : " (!)", text);
}

static void start_the_round(EarshotClient *host)
{
    EarshotSpawn guard = {.size = sizeof guard, .actor = GUARD, .kind = EARSHOT_KIND_NPC, .at = {8, 0, 8}};
    guard.facing.x = 1;
    guard.flags = EARSHOT_SPAWN_HOSTED; // the game moves it, with earshot_set_pose()
    earshot_spawn(host, &guard);
    EarshotSpawn ada = {.size = sizeof ada, .actor = ADA, .flags = EARSHOT_SPAWN_LISTENS, .at = {12, 0, 8}};
    earshot_spawn(host, &ada);
}

static void report(const EarshotClient *host, const EarshotBelief *belief)
{
    printf("the guard believes that ada is at (%.0f, %.0f)\n", belief->at.x, belief->at.z);
    EarshotKnown known = {.size = sizeof known};
    if (earshot_get_known(host, ADA, GUARD, &known) == EARSHOT_OK && known.knowledge == EARSHOT_IN_VIEW) {
        puts("ada could see the guard, so replicate it to her");
    }
}

int main(int argc, char **argv)
{
    uint16_t port = argc > 1 ? (uint16_t)strtoul(argv[1], NULL, 10) : EARSHOT_DEFAULT_PORT;
    EarshotClient *host;
    EarshotOptions options = {.size = sizeof options, .role = EARSHOT_ROLE_HOST, .log = log_line, .user = stderr};
    EarshotStatus status = earshot_create(&options, &host);
    if (status == EARSHOT_OK) {
        status = earshot_connect(host, "127.0.0.1", port, NULL);
    }
    EarshotBelief belief = {.size = sizeof belief};
    while (status == EARSHOT_OK && earshot_get_belief(host, GUARD, ADA, &belief) != EARSHOT_OK) {
        earshot_update(host, earshot_clock_s());
        EarshotEvent event;
        while (earshot_poll(host, &event) == EARSHOT_OK) {
            if (event.type == EARSHOT_EVENT_CONNECTED && !event.as.connected.resumed) {
                start_the_round(host);
            } else if (event.type == EARSHOT_EVENT_REJECTED) {
                status = event.as.rejected.reason;
            } else if (event.type == EARSHOT_EVENT_DISCONNECTED) {
                status = event.as.ended.reason;
            }
        }
        thrd_sleep(&(struct timespec){.tv_nsec = 16000000}, NULL); // the rest of your frame
    }
    if (status == EARSHOT_OK) {
        report(host, &belief);
    }
    earshot_destroy(host);
    return status != EARSHOT_OK;
}
