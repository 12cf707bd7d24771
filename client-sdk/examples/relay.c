// A game's server passes a player's mix on to the game's client, which has no connection to Earshot. Here both are in
// one program, and a call stands for the game's network. Usage: relay [PORT]
#include <earshot/earshot.h>

#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

enum {
    ADA = 1,
    BOB = 2
};

// ---- The game's client ----

typedef struct Playing {
    EarshotSound sound;
    EarshotHint hint;
    EarshotSmoother smoother;
} Playing;

static void receive(EarshotClient *client, const uint8_t *bytes, uint32_t length)
{
    earshot_unpack(client, bytes, length, earshot_clock_s());
}

static void start_playing(const EarshotClient *client, const EarshotSoundEvent *event, Playing *playing)
{
    *playing = (Playing){.sound = event->sound, .hint = event->hint}; // and a zeroed smoother

    EarshotRecipe recipe = {.size = sizeof recipe};
    int varies = earshot_get_recipe(client, playing->sound.recipe, &recipe) == EARSHOT_OK;
    EarshotVariation variation = {.size = sizeof variation};
    earshot_vary(varies ? &recipe : NULL, &playing->sound, &variation);
    // Play samples[layer][bank][variant] of each layer, with its gain, pitch and delay.
}

static void keep_playing(const EarshotClient *client, Playing *playing, float frame_s)
{
    EarshotMixTable table = {.size = sizeof table};
    earshot_get_mix_table(client, &table);
    if (playing->smoother.started && !(playing->sound.flags & EARSHOT_SOUND_DETACHED)) {
        earshot_get_hint(client, EARSHOT_SELF, playing->sound.emitter, &playing->hint); // or keep the last
    }
    earshot_smooth(&playing->smoother, &playing->hint, frame_s);
    EarshotVoice voice = {.size = sizeof voice};
    earshot_mix_voice(&table, &playing->smoother, playing->sound.category, playing->sound.flags, &voice);

    printf("play %s at %+.0f dB, from (%.0f, %.0f)\n",
           earshot_name_text(client, EARSHOT_SOUND_KINDS, playing->sound.kind), voice.gain_db,
           voice.acoustics.apparent_at.x, voice.acoustics.apparent_at.z);
}

// Returns 1 once it has played bob's sound.
static int run_the_clients_frame(EarshotClient *client)
{
    earshot_update(client, earshot_clock_s());
    EarshotEvent event;
    while (earshot_poll(client, &event) == EARSHOT_OK) {
        if (event.type == EARSHOT_EVENT_SOUND && event.as.sound.sound.emitter == BOB) {
            Playing playing;
            start_playing(client, &event.as.sound, &playing);
            keep_playing(client, &playing, 0.016F);
            return 1;
        }
    }
    return 0;
}

// ---- The game's server ----

static void send_the_tables(const EarshotClient *host, EarshotClient *ada)
{
    uint32_t length;
    earshot_pack_tables(host, NULL, 0, &length);
    uint8_t *tables = malloc(length);
    if (earshot_pack_tables(host, tables, length, &length) == EARSHOT_OK) {
        receive(ada, tables, length); // reliably
    }
    free(tables);
}

static void send_the_news(EarshotClient *host, EarshotClient *ada)
{
    uint8_t pack[1000];
    uint32_t length;
    if (earshot_pack(host, ADA, pack, sizeof pack, &length) == EARSHOT_OK && length > 0) {
        receive(ada, pack, length); // by any channel
    }
}

static void start_the_round(EarshotClient *host)
{
    EarshotSpawn spawn = {.size = sizeof spawn, .actor = BOB, .team = 2, .at = {8, 0, 8}};
    earshot_spawn(host, &spawn);
    spawn =
        (EarshotSpawn){.size = sizeof spawn, .actor = ADA, .flags = EARSHOT_SPAWN_LISTENS, .team = 1, .at = {12, 0, 8}};
    earshot_spawn(host, &spawn);
}

int main(int argc, char **argv)
{
    uint16_t port = argc > 1 ? (uint16_t)strtoul(argv[1], NULL, 10) : EARSHOT_DEFAULT_PORT;
    EarshotClient *host;
    EarshotClient *ada;
    earshot_create(&(EarshotOptions){.size = sizeof(EarshotOptions), .role = EARSHOT_ROLE_HOST}, &host);
    earshot_create(NULL, &ada); // it never connects
    EarshotStatus status = earshot_connect(host, "127.0.0.1", port, NULL);
    for (int frame = 1; status == EARSHOT_OK && !run_the_clients_frame(ada); frame++) {
        earshot_update(host, earshot_clock_s());
        EarshotEvent event;
        while (earshot_poll(host, &event) == EARSHOT_OK) {
            if (event.type == EARSHOT_EVENT_CONNECTED) {
                send_the_tables(host, ada);
            }
            if (event.type == EARSHOT_EVENT_CONNECTED && !event.as.connected.resumed) {
                start_the_round(host);
            } else if (event.type == EARSHOT_EVENT_DISCONNECTED) {
                status = event.as.ended.reason;
            }
        }
        if (frame % 20 == 0) {
            earshot_shot(host, &(EarshotShot){.size = sizeof(EarshotShot), .actor = BOB});
        }
        send_the_news(host, ada);
        thrd_sleep(&(struct timespec){.tv_nsec = 16000000}, NULL); // the rest of your frame
    }
    puts(earshot_status_text(status));
    earshot_destroy(ada);
    earshot_destroy(host);
    return status != EARSHOT_OK;
}
