// The inside of a client.
#pragma once

#include "client_transport.h"
#include "command_log.h"
#include "event_queue.h"
#include "proto/handshake.h"
#include "proto/mirror.h"
#include "proto/replica.h"
#include "proto/sized.h"
#include "proto/token.h"
#include "relay.h"
#include "unconfirmed.h"

#define SOUND_EXPIRY_S 0.5

// How far the present attempt to connect has got.
typedef enum Phase {
    PHASE_IDLE,
    PHASE_RESTING, // before another attempt
    PHASE_OPENING,
    PHASE_GREETED,
    PHASE_JOINING,
    PHASE_JOINED,
} Phase;

typedef struct NameRow {
    uint64_t key; // name_key()
    char *text;
} NameRow;

typedef struct DoorRow {
    uint64_t key;
    EarshotDoor door;
} DoorRow;

typedef struct RecipeRow {
    uint64_t key;
    EarshotRecipe recipe;
} RecipeRow;

// The latest that a host's game has given an actor.
typedef struct HostPose {
    uint64_t key;         // the actor
    uint64_t follows;     // the serial of the last command before it
    double set_s;         // on `awake_s`
    bool is_current;      // no command has undone any of it since
    bool was_reached;     // the state has shown the actor there
    bool came_with_spawn; // so it counts one more teleport than the game does
    EarshotPose pose;
} HostPose;

// All that the server has said on the present connection. It stays readable until the next one's welcome.
typedef struct ReplicatedState {
    Mirror mirrors[STATE_KINDS];
    Rows names, doors, recipes;
    EarshotMixTable mix_table;
    uint32_t role;
    double tick_s;

    AckLog sounds;        // the serials that were delivered
    EarshotHint own_hint; // of the detached sound that comes next
    bool has_clock;
    bool is_undated;     // what this update reads waited through a stall, and there is no clock yet to tell its age by
    uint32_t server_ms;  // of the message being read
    double server_s;     // the same, unwrapped
    double clock_lead_s; // ours less the server's, at the least delay seen lately
} ReplicatedState;

// What belongs to one sealed connection.
typedef struct SealedConnection {
    Envelope envelope;
    AckLog received, delivered;
    uint32_t unacknowledged; // sequences that have gone by since our last Ack
    double state_sent_s;
    uint32_t teleports;     // of the latest correction that the game has polled
    bool has_receipts;      // the server answers for each command
    Serial rejected_serial; // of the rejection that comes next, or all zeroes
    uint8_t commands[PAYLOAD_MAX_SIZE];
    size_t commands_size;
    size_t list_bytes; // of the backlog, at most
} SealedConnection;

struct EarshotClient {
    EarshotOptions options;
    Allocator allocator;
    EventQueue events;
    uint32_t sound_size, hint_size; // in the game's header

    ClientTransport transport; // `self` is null while there is none
    Token token;
    Join join;
    Renewal renewal; // all zeroes until a server has sent one
    uint8_t hello[MESSAGE_MAX_SIZE];
    size_t hello_size;

    uint32_t state; // EarshotState
    Phase phase;
    EarshotStatus reason;
    Revisions server_revisions;
    bool has_match; // to carry on with

    double now_s, heard_s; // on the game's clock
    // The rest count only time in which the game was calling, so that its own stall is not blamed on the server.
    double awake_s, started_s, phase_started_s, answered_s;
    double excused_s; // when the tries began, or the server last said that it was loading
    float loss;
    bool game_flushes; // it did after the last update

    SealedConnection sealed;
    Replica poses;
    ReplicatedState replicated;
    ReplicatedState arriving; // the tables that come before a welcome

    Unconfirmed unconfirmed;
    Rows host_poses;
    CommandLog command_log;
    Relay relay;
    Relayed relayed;
};

static inline uint64_t name_key(uint32_t table, EarshotName name)
{
    return (uint64_t)table << 32 | name;
}

static inline const Mirror *replicated_state_mirror(const ReplicatedState *replicated, RecordType type)
{
    return &replicated->mirrors[state_kind(type)];
}

// client.c
void client_pass_time(EarshotClient *client, double now_s);
void client_forget_match(EarshotClient *client);

// log.c
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 3, 4)))
#endif
void client_log(const EarshotClient *client, uint32_t level, const char *format, ...);
void client_explain_reason(const EarshotClient *client, char *text, size_t capacity);
void client_log_reason(const EarshotClient *client, uint32_t level, const char *what);

// connection.c
// `state` is EARSHOT_CONNECTING or EARSHOT_RECONNECTING.
void connection_start(EarshotClient *client, uint32_t state);
void connection_update(EarshotClient *client);
// Ends the present attempt, and tries again where the reason allows.
void connection_fail(EarshotClient *client, EarshotStatus reason);

// replicated_state.c
// It is all zeroes, or has been reset before.
void replicated_state_reset(ReplicatedState *replicated, Allocator allocator);
void replicated_state_forget_tables(ReplicatedState *replicated);
void replicated_state_free(ReplicatedState *replicated);
EarshotStatus replicated_state_read(EarshotClient *client, Channel channel, Reader payload);
EarshotStatus replicated_state_read_record(EarshotClient *client, Channel channel, RecordType type, Reader body);
double replicated_state_hint_refreshed_s(const Mirror *hints, const EarshotHint *hint);
// For hints that come in packs, where the one that would have removed them may be lost.
void replicated_state_expire_hints(ReplicatedState *replicated, double now_s);

// hosting.c
// While the link is down, these two hold back what they are given.
EarshotStatus hosting_command(EarshotClient *client, RecordType type, const AnyRecord *record, const void *items);
EarshotStatus hosting_pose(EarshotClient *client, const EarshotPose *pose);
// A command's two steps. The first gives null where there is no room.
StoredCommand *hosting_add(EarshotClient *client, const StoredCommand *stored);
void hosting_send(EarshotClient *client, StoredCommand *stored, const AnyRecord *record);
void hosting_drop_pose(EarshotClient *client, EarshotId actor);
void hosting_learn_receipt(EarshotClient *client, uint32_t serial);
// Returns whether the game should be told.
bool hosting_learn_rejection(EarshotClient *client, const EarshotRejected *rejected);
void hosting_update(EarshotClient *client);
void hosting_forget(EarshotClient *client);

// observing.c
void observing_note_actor(EarshotClient *client, const EarshotActor *actor);
void observing_note_break(EarshotClient *client);

// restoring.c, at each welcome.
EarshotStatus restoring_finish(EarshotClient *client, EarshotConnected *welcome);

// sending.c
// Whether the game has to wait before it gives more commands.
bool client_send_is_backed_up(EarshotClient *client);
void client_send_record(EarshotClient *client, RecordType type, const void *value);
void client_send_numbered(EarshotClient *client, uint32_t serial, RecordType type, const void *value);
// The items that go ahead of a command.
void client_send_list(EarshotClient *client, RecordType type, const AnyRecord *command, const void *items);
void client_send_state(EarshotClient *client);
void client_send_waiting(EarshotClient *client);
