// Earshot's server, inside your game. Link libearshot-server as well as libearshot. It is valid as C99 and as C++.
//
//     EarshotReason reason;
//     EarshotLevel *level;
//     EarshotServer *server;
//     earshot_level_create(&(EarshotLevelDef){.size = sizeof(EarshotLevelDef), .path = "keep.json"}, &level, &reason);
//     earshot_server_create(level, NULL, &server, &reason);  // the level bakes in the background
//     earshot_connect_local(client, server);                 // in place of earshot_connect()
//
//     // Each frame:
//     earshot_server_step(server, paused ? 0 : frame_s * time_scale);
//     earshot_update(client, earshot_clock_s());
//     ... poll, read, set poses and flush, as with any server ...
//
//     earshot_destroy(client);
//     earshot_server_destroy(server);
//     earshot_level_destroy(level);
//
// - It is the code that `earshot-server` runs, and clients cannot tell the two apart.
// - Nothing happens in a match between your steps. The library opens no socket, and writes no file but its cache of
//   bakes, unless you ask. It installs no signal handler, and starts no process.
// - Servers share nothing but their level. Use each from one thread at a time. Its local clients may be on others.
// - The rules at the top of earshot.h hold here too: set each `size`; bad input gives a status and changes nothing;
//   no pointer that you pass is kept, but for the hooks and their `user`.
//
// level.h makes levels from files or from triangles, bakes them, writes them out, and asks them how a sound arrives.
#ifndef EARSHOT_SERVER_H
#define EARSHOT_SERVER_H

#include <earshot/level.h>

typedef struct EarshotServer EarshotServer;

// ---- Creating ----

// Set `size`, call earshot_server_defaults(), and change what you need.
typedef struct EarshotServerDef {
    uint32_t size;
    uint32_t tick_hz;        // 30; from 10 to 128
    uint32_t seed;           // 1; for all that is left to chance in the world
    uint32_t threads;        // 1; that share a tick, with the caller's. 0 is one for each core. Results do not differ.
    uint32_t max_clients;    // 64; at a time
    uint32_t scattered_npcs; // 0; wandering guards, spread over the level beside the world's own
    uint32_t sheds_work;     // 1 or 0: does less while ticks take longer than their period
    uint32_t live_tuning;    // 1 or 0: takes up changed settings whenever the level's world file is saved
    // 1 or 0: a client without a token may take any role. Otherwise only a local one may, and the rest are players.
    uint32_t insecure;
    uint32_t max_per_address; // UDP connections from one address; 0 for 32, or on loopback for any number
    // 1,024; up to 8,192. The actors that hosts spawn, and the NPCs and props of the parts that they place. Room for
    // each takes 5 KB from a memory hook, used or not.
    uint32_t max_hosted_actors;
    // 1 or 0: the same commands give the same match on every run, even once boxes or parts change. Each new bake then
    // takes effect 0.3 s of the game's time after it began, and a step waits for it if need be. Not with `sheds_work`.
    uint32_t repeatable;

    // What holds for each client in the role of a player, whether it is local or not.
    uint32_t no_withholding; // 1 or 0: it is told of all in view range, walls or not, as suits cooperative games
    uint32_t bytes_per_s;    // 16,000; sent to it
    uint32_t loudest_impact; // EarshotLoudness; very loud; that it may report
    float view_range_m;      // 4,096
    float heard_step_deg;    // 20; to which the direction of what it only hears is rounded
    float max_speed_m_per_s; // 10; a faster move is corrected
    float max_climb_m;       // 3; how high it may rise with no floor under it and no wall beside it
    float impact_reach_m;    // 40; how far from itself it may report an impact

    const char *match;  // the name that tokens have to carry, or null
    const char *record; // a new file to record the match to, for `earshot replay` and `earshot inspect`; or null
    // The hooks are optional, must not call Earshot, and are called only inside your calls. `level` is an
    // EarshotLogLevel. `text` is one line, and lasts for the call. Without this the server prints nothing.
    void (*log)(void *user, uint32_t level, const char *text);
    // Takes the place of the server's own threads, as in EarshotLevelDef. Memory comes from the level's hook.
    void (*run_jobs)(void *user, void (*job)(void *context, uint32_t index), void *context, uint32_t count);
    void *user;
} EarshotServerDef;

EARSHOT_API EarshotStatus earshot_server_defaults(EarshotServerDef *def);
// `def` may be null. The level need not be ready: clients wait, and the match begins in the first step after it is.
EARSHOT_API EarshotStatus earshot_server_create(EarshotLevel *level, const EarshotServerDef *def,
                                                EarshotServer **server, EarshotReason *reason);
// Stops first. Its local clients may outlive it. Null is harmless.
EARSHOT_API void earshot_server_destroy(EarshotServer *server);

// ---- Running ----

// Reads what clients have sent, lets `elapsed_s` of the game's time pass, and runs the ticks that fall due. Of one
// step, at most a quarter of a second is simulated. Pass less for slow motion. To pause, pass 0, which keeps remote
// clients connected; with only local ones, you may as well not call it. Clients may update with any clock.
// Gives EARSHOT_SERVER_STOPPED once the server has stopped or has failed, and earshot_server_get_info() says why.
EARSHOT_API EarshotStatus earshot_server_step(EarshotServer *server, double elapsed_s);
// Starts the match afresh, as earshot_reset_match() does for a host. Clients come back by themselves.
EARSHOT_API EarshotStatus earshot_server_reset(EarshotServer *server);
// Ends the match for good, tells each client, and completes the recording. Carried packets can still be taken.
EARSHOT_API EarshotStatus earshot_server_stop(EarshotServer *server);

enum EarshotServerState {
    EARSHOT_SERVER_STATE_LOADING = 0, // the level is not ready yet
    EARSHOT_SERVER_STATE_RUNNING = 1,
    EARSHOT_SERVER_STATE_STOPPED = 2,
    EARSHOT_SERVER_STATE_FAILED = 3 // there was no match to be had from the level
};

typedef struct EarshotServerInfo {
    uint32_t size;
    uint32_t state;          // EarshotServerState
    uint64_t tick;           // how many this match has run
    double time_s;           // the sum of your steps, which makes a fine clock for earshot_update()
    uint32_t clients;        // that are connected
    uint32_t port;           // of UDP; 0 until it listens
    uint32_t inspector_port; // 0 until that is open
    float tick_ms;           // what the latest tick took
    EarshotReason failure;
} EarshotServerInfo;

EARSHOT_API EarshotStatus earshot_server_get_info(const EarshotServer *server, EarshotServerInfo *info);

// As earshot_probe_ask(), of the match as it stands: with its doors, and the boxes and parts that have been placed
// since it began, which a probe knows nothing of. It changes nothing in the match.
EARSHOT_API EarshotStatus earshot_server_ask(EarshotServer *server, const EarshotProbeQuery *query, EarshotHint *hint);

// ---- Saving ----

// The whole match, with all that clients have flushed so far. The bytes open on any platform, in any later version,
// and after a patch of the world. With EARSHOT_TOO_SMALL, `length` is the capacity that is needed; `bytes` may be null
// where `capacity` is 0. Until the next step, a call with that capacity succeeds: if the match has outgrown it
// meanwhile, you get the save that was measured.
EARSHOT_API EarshotStatus earshot_server_save(EarshotServer *server, uint8_t *bytes, uint32_t capacity,
                                              uint32_t *length, EarshotReason *reason);
// Replaces the match by a saved one. The level has to be ready. Safe for any bytes: those that are damaged, or of a
// newer version, give EARSHOT_BAD_DATA and change nothing.
// Each client gets EARSHOT_EVENT_RECONNECTING, and then EARSHOT_EVENT_CONNECTED with `loaded` 1; commands in between
// are lost. One with the role and the name that a client had in the save gets its actors and their ids back, and
// `resumed` 1, in a new process too. The match waits up to 2 s for them. A newcomer may take the place of one that is
// not back, where there is no other.
EARSHOT_API EarshotStatus earshot_server_load(EarshotServer *server, const uint8_t *bytes, uint32_t length,
                                              EarshotReason *reason);

// ---- Clients. One server may have all three kinds at once. ----

// In this process, with no socket. It needs no token, takes the role in its options, and never times out. It is
// connected after three steps and updates, even paused ones. The call uses both the server and the client.
EARSHOT_API EarshotStatus earshot_connect_local(EarshotClient *client, EarshotServer *server);

// Over UDP, for earshot_connect(). `address` is IPv4: null for this machine alone, or "0.0.0.0" for every network. A
// `port` of 0 lets the system choose. Without keys, anybody who can reach the port may join as a player.
EARSHOT_API EarshotStatus earshot_server_listen(EarshotServer *server, const char *address, uint16_t port,
                                                EarshotReason *reason);
// From now on, a client that is neither local nor granted needs a token from earshot_make_token(). `keys` is the text
// of a key file.
EARSHOT_API EarshotStatus earshot_server_set_keys(EarshotServer *server, const char *keys, EarshotReason *reason);

// Over the game's own transport, for earshot_connect_carried(). `peer` is your own number for the other end, such as
// its id on the platform. A grant says who that is, and fixes its role, team and name with no token; its `valid_s` and
// `match` are not read. A peer with the name of an earlier one replaces it, and gets its actors. With a null grant, the
// peer is treated as one that comes over UDP.
EARSHOT_API EarshotStatus earshot_server_add_peer(EarshotServer *server, uint64_t peer, const EarshotGrant *grant);
// When your transport has lost it. Unless it had disconnected, its actors wait 15 s for it to be added again.
EARSHOT_API EarshotStatus earshot_server_remove_peer(EarshotServer *server, uint64_t peer);
// The next step reads it. Safe for any bytes.
EARSHOT_API EarshotStatus earshot_server_give_packet(EarshotServer *server, uint64_t peer, const uint8_t *bytes,
                                                     uint32_t length);
// The next packet for any peer, or EARSHOT_NOT_FOUND. After each step, take them all and send them.
EARSHOT_API EarshotStatus earshot_server_take_packet(EarshotServer *server, EarshotPacket *packet);

// ---- Seeing why ----

// Serves the inspector at http://127.0.0.1:PORT/, to this machine alone, from threads of its own. A `port` of 0 lets
// the system choose. Its page can make sounds and open doors, so keep it out of a game that you release.
EARSHOT_API EarshotStatus earshot_server_open_inspector(EarshotServer *server, uint16_t port, EarshotReason *reason);

#endif
