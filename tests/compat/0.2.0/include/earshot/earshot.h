// Earshot's client SDK. This is the only header to include; it is valid as C99 and as C++.
//
//     EarshotClient *client;
//     earshot_create(NULL, &client);                         // a player
//     earshot_connect(client, "127.0.0.1", EARSHOT_DEFAULT_PORT, NULL);
//
//     // Each frame:
//     earshot_update(client, earshot_clock_s());
//     EarshotEvent event;
//     while (earshot_poll(client, &event) == EARSHOT_OK) {
//         if (event.type == EARSHOT_EVENT_SOUND) play(&event.as.sound.sound, &event.as.sound.hint);
//         if (event.type == EARSHOT_EVENT_CORRECTED) put_the_player_at(event.as.corrected.at);
//     }
//     EarshotActor actor = {.size = sizeof actor};
//     for (uint32_t i = 0; earshot_actor_at(client, i, &actor) == EARSHOT_OK; i++) draw(&actor);
//
//     earshot_set_pose(client, &(EarshotPose){.size = sizeof(EarshotPose), .at = feet, .facing = forward});
//     earshot_flush(client);
//
//     earshot_destroy(client);
//
// - Nothing blocks, and nothing happens between your calls.
// - Clients share nothing. Use each from one thread at a time; its hooks are called on that thread, inside your calls.
// - Set `size` in every struct that has one, whether you are passing it in or having it filled. That lets structs grow:
//   fields that your header lacks count as zero, and fields that the library lacks are left alone. A struct without
//   a `size` keeps its size for good.
// - Enums gain members, so fields hold them as uint32_t. Expect numbers that you do not know.
// - A null pointer, a NaN, a stale id or a call at the wrong time gives a status, and changes nothing.
// - The SDK keeps no pointer that you pass, but for the hooks and their `user`.
//
// commands.h has all that you can tell the server, from earshot_set_pose() on. state.h, events.h and hint.h describe
// what comes back. axes.h converts an engine's axes and units, and mix.h turns hints into an audio engine's numbers.
#ifndef EARSHOT_H
#define EARSHOT_H

#include <earshot/axes.h>
#include <earshot/commands.h>
#include <earshot/events.h>
#include <earshot/mix.h>
#include <earshot/packet.h>

// Such as "1.2.0".
EARSHOT_API const char *earshot_version(void);
// Seconds on a clock that never jumps.
EARSHOT_API double earshot_clock_s(void);

// ---- Connecting ----

enum EarshotLogLevel {
    EARSHOT_LOG_INFO = 0,    // connecting, connected, restored
    EARSHOT_LOG_WARNING = 1, // a broken link; a command that the SDK or the server rejected, and why
    EARSHOT_LOG_ERROR = 2    // the connection has ended, and you did not ask for that
};

typedef struct EarshotOptions {
    uint32_t size;
    uint32_t wants;             // EarshotWant
    float patience_s;           // the timeout for a silent server; 0 for 5 s
    float loading_patience_s;   // the timeout for a server that is loading; 0 for 10 minutes
    float reconnect_patience_s; // the timeout for reconnecting; 0 for `patience_s`, or for a host 2 minutes
    uint32_t reserved;          // 0
    // A token overrides these three.
    uint32_t role; // EarshotRole
    uint32_t team;
    char name[EARSHOT_TEXT_SIZE];
    // The hooks are optional, and must not call the SDK. This one works as realloc() does, and frees when `size` is 0.
    // It is called only while the SDK's tables grow. ENet's packets, and a name while it is looked up, use malloc().
    void *(*resize)(void *user, void *block, size_t size);
    // `level` is an EarshotLogLevel. `text` is one line, and lasts for the call. Without this the SDK prints nothing.
    void (*log)(void *user, uint32_t level, const char *text);
    void *user;
} EarshotOptions;

// `options` may be null. Call it as earshot_create(). The number in the name that is linked tells the library which
// header you have, so that each struct in an event gets the `size` that your copy of it will have.
EARSHOT_API EarshotStatus earshot_create_0_2(const EarshotOptions *options, EarshotClient **client);
EARSHOT_API EarshotStatus earshot_create(const EarshotOptions *options, EarshotClient **client);
#define earshot_create earshot_create_0_2
// Disconnects first. Null is harmless; as with free(), the pointer must not be used again.
EARSHOT_API void earshot_destroy(EarshotClient *client);

// Starts to connect; an event tells how that ends. `host` is a name or an IPv4 address. `token` is null for a server
// without a key. If the link later breaks, the SDK connects again by itself. The server keeps your actors for 15 s.
// After that, or if it has restarted, the SDK restores a host's actors, doors, alert levels, boxes, zones and lights.
EARSHOT_API EarshotStatus earshot_connect(EarshotClient *client, const char *host, uint16_t port, const char *token);
// Carries on with the same match after EARSHOT_EVENT_DISCONNECTED, perhaps at another address or with a fresh token,
// where earshot_connect() would start a new one.
EARSHOT_API EarshotStatus earshot_reconnect(EarshotClient *client, const char *host, uint16_t port, const char *token);
// Commands that have not yet arrived are lost. The client may connect again.
EARSHOT_API EarshotStatus earshot_disconnect(EarshotClient *client);

// Receives. Call it every frame, with the time on any steady clock. A pause of up to 20 s, as for a level load, does no
// harm. Unless you have flushed since the last update, it also sends what is waiting.
EARSHOT_API EarshotStatus earshot_update(EarshotClient *client, double now_s);
// Call it at the end of each frame, to send a frame sooner. To a server in another process, poses go at most twice a
// tick by the clock of earshot_update(), unless a command goes with them.
EARSHOT_API EarshotStatus earshot_flush(EarshotClient *client);
// The oldest event, or EARSHOT_NOT_FOUND. A client that lets 131,072 pile up is disconnected.
EARSHOT_API EarshotStatus earshot_poll(EarshotClient *client, EarshotEvent *event);

enum EarshotState {
    EARSHOT_DISCONNECTED = 0,
    EARSHOT_CONNECTING = 1,
    EARSHOT_CONNECTED = 2,
    EARSHOT_RECONNECTING = 3
};

typedef struct EarshotConnection {
    uint32_t size;
    uint32_t state;                      // EarshotState
    EarshotStatus reason;                // why it is not connected, such as EARSHOT_SERVER_LOADING while it waits
    float round_trip_ms;                 // 0 without a link
    float loss;                          // the share of the server's recent state messages that did not arrive
    float silent_s;                      // since the server was last heard from
    uint64_t bytes_received, bytes_sent; // with the headers of UDP and IP
    char explanation[192];               // `reason` as text, with details
} EarshotConnection;

EARSHOT_API EarshotStatus earshot_get_connection(const EarshotClient *client, EarshotConnection *connection);

// ---- Carrying: the game's own transport, such as a platform's relay, in place of UDP ----
// The other end is a server in a game's process: see <earshot/server.h>.

// As earshot_connect(), with no socket. After each update and flush, take every packet and send it to the server's
// game, and pass in each one that comes back.
EARSHOT_API EarshotStatus earshot_connect_carried(EarshotClient *client, const char *token);
// The oldest packet for the server, or EARSHOT_NOT_FOUND.
EARSHOT_API EarshotStatus earshot_take_packet(EarshotClient *client, EarshotPacket *packet);
// The next update reads it. Safe for any bytes.
EARSHOT_API EarshotStatus earshot_give_packet(EarshotClient *client, const uint8_t *bytes, uint32_t length);

// The same through hooks, for a transport that the SDK can call by itself.
typedef struct EarshotLink {
    uint32_t size;
    uint32_t in_process; // 1 or 0: nothing is lost or late, so a silent server is paused and is waited for
    void (*send)(void *user, const EarshotPacket *packet);
    // Sets `length` and `bytes`. Gives EARSHOT_NOT_FOUND where nothing has come. Any other failure disconnects.
    EarshotStatus (*receive)(void *user, EarshotPacket *packet);
    // Optional. The last call: the client is being destroyed or connected elsewhere, or connecting has failed at once.
    void (*release)(void *user);
    void *user;
} EarshotLink;

EARSHOT_API EarshotStatus earshot_connect_link(EarshotClient *client, const EarshotLink *link, const char *token);

// ---- Reading. Each gives EARSHOT_NOT_FOUND where there is none. Indices start at 0, and last until an update. ----

// `table` is an EarshotTable. These give 0 and null where there is no such name; the text lasts until an update.
EARSHOT_API EarshotName earshot_find_name(const EarshotClient *client, uint32_t table, const char *text);
EARSHOT_API const char *earshot_name_text(const EarshotClient *client, uint32_t table, EarshotName name);

// A player is not among its own actors.
EARSHOT_API EarshotStatus earshot_actor_at(const EarshotClient *client, uint32_t index, EarshotActor *actor);
EARSHOT_API EarshotStatus earshot_get_actor(const EarshotClient *client, EarshotId id, EarshotActor *actor);
// The same, with `at` and `facing` as they were `delay_s` ago, for smooth rendering: up to 0.2, and 0.1 suits most.
EARSHOT_API EarshotStatus earshot_get_actor_between(const EarshotClient *client, EarshotId id, float delay_s,
                                                    EarshotActor *actor);

// For a player, `listener` and `target` are EARSHOT_SELF.
EARSHOT_API EarshotStatus earshot_hint_at(const EarshotClient *client, uint32_t index, EarshotHint *hint);
EARSHOT_API EarshotStatus earshot_get_hint(const EarshotClient *client, EarshotId listener, EarshotId emitter,
                                           EarshotHint *hint);
EARSHOT_API EarshotStatus earshot_meter_at(const EarshotClient *client, uint32_t index, EarshotMeter *meter);
EARSHOT_API EarshotStatus earshot_get_meter(const EarshotClient *client, EarshotId npc, EarshotId target,
                                            EarshotMeter *meter);

EARSHOT_API EarshotStatus earshot_get_door(const EarshotClient *client, EarshotName name, EarshotDoor *door);
EARSHOT_API EarshotStatus earshot_get_mix_table(const EarshotClient *client, EarshotMixTable *table);
EARSHOT_API EarshotStatus earshot_get_recipe(const EarshotClient *client, EarshotName name, EarshotRecipe *recipe);

// For hosts and observers.
EARSHOT_API EarshotStatus earshot_belief_at(const EarshotClient *client, uint32_t index, EarshotBelief *belief);
EARSHOT_API EarshotStatus earshot_get_belief(const EarshotClient *client, EarshotId npc, EarshotId target,
                                             EarshotBelief *belief);
EARSHOT_API EarshotStatus earshot_intent_at(const EarshotClient *client, uint32_t index, EarshotIntent *intent);
EARSHOT_API EarshotStatus earshot_get_intent(const EarshotClient *client, EarshotId npc, EarshotIntent *intent);
EARSHOT_API EarshotStatus earshot_known_at(const EarshotClient *client, uint32_t index, EarshotKnown *known);
EARSHOT_API EarshotStatus earshot_get_known(const EarshotClient *client, EarshotId listener, EarshotId actor,
                                            EarshotKnown *known);
EARSHOT_API EarshotStatus earshot_known_door_at(const EarshotClient *client, uint32_t index, EarshotKnownDoor *known);
EARSHOT_API EarshotStatus earshot_get_known_door(const EarshotClient *client, EarshotId listener, EarshotName door,
                                                 EarshotKnownDoor *known);

// ---- Relaying: a host passes a player's mix on over the game's own connection ----
// The game's client creates an EarshotClient, never connects it, and unpacks what it is sent. It then updates, polls,
// and reads hints, names, recipes and the mix table as a connected player would. Its `listener` is EARSHOT_SELF, and
// all other ids are the host's.

enum {
    EARSHOT_MIN_PACK_SIZE = 256
};

// The names, recipes and mix table. Send them reliably to each player, and again after each EARSHOT_EVENT_CONNECTED.
// With EARSHOT_TOO_SMALL, `length` is the capacity that is needed; `bytes` may be null where `capacity` is 0.
EARSHOT_API EarshotStatus earshot_pack_tables(const EarshotClient *host, uint8_t *bytes, uint32_t capacity,
                                              uint32_t *length);
// What is new for a player that you spawned with EARSHOT_SPAWN_LISTENS: its hints, sounds and lines, and the alerts,
// barks, lives and sightings of those that it may know about. Call it 10 to 60 times a second. What matters most goes
// first, and what does not fit waits. A `length` of 0 is nothing to send. Packs may be lost, repeated or reordered:
// that costs the events in them, and the hints recover.
EARSHOT_API EarshotStatus earshot_pack(EarshotClient *host, EarshotId listener, uint8_t *bytes, uint32_t capacity,
                                       uint32_t *length);
// Takes either kind. `now_s` is on the clock that you give to earshot_update().
EARSHOT_API EarshotStatus earshot_unpack(EarshotClient *client, const uint8_t *bytes, uint32_t length, double now_s);

#endif
