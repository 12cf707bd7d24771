// Joins the built-in world, throws a bottle in the yard, and waits for a guard to react. Usage: player [PORT]
#include <earshot/earshot.h>

#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

static void throw_a_bottle(EarshotClient *client)
{
    EarshotPose pose = {.size = sizeof pose, .at = {2, 0, 9}, .facing = {0, 0, -1}};
    earshot_set_pose(client, &pose);
    EarshotImpact bottle = {.size = sizeof bottle, .at = {5, 0, 6}, .loudness = EARSHOT_LOUD};
    earshot_impact(client, &bottle);
}

int main(int argc, char **argv)
{
    EarshotClient *client;
    uint16_t port = argc > 1 ? (uint16_t)strtoul(argv[1], NULL, 10) : EARSHOT_DEFAULT_PORT;
    EarshotStatus status = earshot_create(NULL, &client);
    if (status == EARSHOT_OK) {
        status = earshot_connect(client, "127.0.0.1", port, NULL);
    }
    for (int reactions = 0; status == EARSHOT_OK && !reactions;) {
        earshot_update(client, earshot_clock_s());
        EarshotEvent event;
        while (earshot_poll(client, &event) == EARSHOT_OK) {
            if (event.type == EARSHOT_EVENT_CONNECTED) {
                throw_a_bottle(client);
            } else if (event.type == EARSHOT_EVENT_SOUND) {
                printf("play %s, with %.0f dB lost on the way\n",
                       earshot_name_text(client, EARSHOT_SOUND_KINDS, event.as.sound.sound.kind),
                       event.as.sound.hint.acoustics.loss_db);
            } else if (event.type == EARSHOT_EVENT_ALERT) {
                printf("a guard goes to alert level %u\n", event.as.alert.level);
                reactions++;
            } else if (event.type == EARSHOT_EVENT_DISCONNECTED) {
                status = event.as.ended.reason;
            }
        }
        thrd_sleep(&(struct timespec){.tv_nsec = 16000000}, NULL); // your frame
    }
    puts(earshot_status_text(status));
    earshot_destroy(client);
    return status != EARSHOT_OK;
}
