// A game's own server spawns a guard and a player, and reads what the guard makes of it. Usage: host [PORT]
#include <earshot/earshot.h>

#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

enum {
    GUARD = 1, // the game's own ids
    ADA = 2
};

static void start_the_round(EarshotClient *host)
{
    EarshotSpawn guard = {.size = sizeof guard, .actor = GUARD, .kind = EARSHOT_KIND_NPC, .at = {8, 0, 8}};
    guard.facing.x = 1;
    guard.flags = EARSHOT_SPAWN_HOSTED; // the game moves it, with earshot_set_pose()
    earshot_spawn(host, &guard);
    earshot_spawn(host, &(EarshotSpawn){.size = sizeof(EarshotSpawn), .actor = ADA, .at = {12, 0, 8}});
}

int main(int argc, char **argv)
{
    EarshotClient *host;
    uint16_t port = argc > 1 ? (uint16_t)strtoul(argv[1], NULL, 10) : EARSHOT_DEFAULT_PORT;
    EarshotStatus status =
        earshot_create(&(EarshotOptions){.size = sizeof(EarshotOptions), .role = EARSHOT_ROLE_HOST}, &host);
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
        thrd_sleep(&(struct timespec){.tv_nsec = 16000000}, NULL); // your frame
    }
    if (status == EARSHOT_OK) {
        printf("the guard believes that ada is at (%.0f, %.0f)\n", belief.at.x, belief.at.z);
    }
    puts(earshot_status_text(status));
    earshot_destroy(host);
    return status != EARSHOT_OK;
}
