// Uses no C library, so that it can be built for MSVC's ABI without MSVC.
#include "play.h"

static EarshotStatus make_a_noise(EarshotClient *client)
{
    union {
        uint32_t bits;
        float value;
    } not_a_number = {0x7FC00000};
    EarshotPose pose = {.size = sizeof pose, .at = {not_a_number.value, 0, 0}};
    if (earshot_set_pose(client, &pose) != EARSHOT_INVALID_ARGUMENT) {
        return EARSHOT_MALFORMED; // the game's fast math has reached the SDK
    }
    pose.at.x = 0;
    earshot_set_pose(client, &pose);
    EarshotImpact impact = {.size = sizeof impact, .at = {6, 0, -3}, .loudness = EARSHOT_LOUD};
    return earshot_impact(client, &impact);
}

static EarshotStatus read_events(EarshotClient *client, EarshotId *alerted)
{
    EarshotStatus status = EARSHOT_OK;
    EarshotEvent event;
    while (status == EARSHOT_OK && earshot_poll(client, &event) == EARSHOT_OK) {
        if (event.type == EARSHOT_EVENT_CONNECTED) {
            status = make_a_noise(client);
        } else if (event.type == EARSHOT_EVENT_ALERT && event.as.alert.cause == EARSHOT_CAUSE_SOUND) {
            *alerted = event.as.alert.npc;
        } else if (event.type == EARSHOT_EVENT_DISCONNECTED) {
            status = event.as.ended.reason;
        }
    }
    return status;
}

EarshotStatus play(const char *host, uint16_t port, void (*pause_a_frame)(void))
{
    EarshotClient *client = NULL;
    EarshotOptions options = {.size = sizeof options, .patience_s = 30};
    EarshotStatus status = earshot_create(&options, &client);
    if (status == EARSHOT_OK) {
        status = earshot_connect(client, host, port, NULL);
    }
    EarshotId guard = 0;
    EarshotHint hint = {.size = sizeof hint};
    while (status == EARSHOT_OK && hint.relation != EARSHOT_RELATION_ENEMY) {
        pause_a_frame();
        earshot_update(client, earshot_clock_s());
        status = read_events(client, &guard);
        earshot_get_hint(client, EARSHOT_SELF, guard, &hint);
    }
    earshot_destroy(client);
    return status;
}
