// Joins the built-in world, throws a bottle in the yard, and waits for a guard to react. Usage: player [PORT]
#include <earshot/earshot.h>

#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

static void draw(const EarshotActor *actor)
{
    printf("%s at (%.1f, %.1f)\n", actor->knowledge == EARSHOT_IN_VIEW ? "seen" : "heard", actor->at.x, actor->at.z);
}

int main(int argc, char **argv)
{
    uint16_t port = argc > 1 ? (uint16_t)strtoul(argv[1], NULL, 10) : EARSHOT_DEFAULT_PORT;
    EarshotClient *client;
    EarshotStatus status = earshot_create(NULL, &client);
    if (status == EARSHOT_OK) {
        status = earshot_connect(client, "127.0.0.1", port, NULL);
    }
    EarshotPose pose = {.size = sizeof pose, .at = {2, 0, 9}, .facing = {0, 0, -1}};
    EarshotImpact bottle = {.size = sizeof bottle, .at = {5, 0, 6}, .loudness = EARSHOT_LOUD};
    for (int reactions = 0; status == EARSHOT_OK && !reactions;) {
        earshot_update(client, earshot_clock_s());
        EarshotEvent event;
        while (earshot_poll(client, &event) == EARSHOT_OK) {
            if (event.type == EARSHOT_EVENT_CONNECTED) {
                earshot_set_pose(client, &pose);
                earshot_impact(client, &bottle);
            } else if (event.type == EARSHOT_EVENT_SOUND) {
                const char *kind = earshot_name_text(client, EARSHOT_SOUND_KINDS, event.as.sound.sound.kind);
                printf("play %s, %.0f dB down\n", kind, event.as.sound.hint.acoustics.loss_db);
            } else if (event.type == EARSHOT_EVENT_ALERT) {
                printf("a guard goes to alert level %u\n", event.as.alert.level);
                reactions++;
            } else if (event.type == EARSHOT_EVENT_CORRECTED) {
                pose.at = event.as.corrected.at;
            } else if (event.type == EARSHOT_EVENT_DISCONNECTED) {
                status = event.as.ended.reason;
            }
        }
        earshot_set_pose(client, &pose);
        earshot_flush(client);
        thrd_sleep(&(struct timespec){.tv_nsec = 16000000}, NULL); // the rest of your frame
    }
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(client, i, &actor) == EARSHOT_OK; i++) {
        earshot_get_actor_between(client, actor.id, 0.1F, &actor);
        draw(&actor);
    }
    puts(earshot_status_text(status));
    earshot_destroy(client);
    return status != EARSHOT_OK;
}
