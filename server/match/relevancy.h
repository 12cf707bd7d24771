// Whom a player may know about: those that it could see, a moment ahead, and those that it has just heard.
// Workers may use different views at once.
#pragma once

#include "base/spatial_hash.h"
#include "match/session.h"
#include "match/update_rate.h"
#include "match/viewpoint.h"
#include "proto/event_scope.h"

#define HEARD_HOLD_S 3.0F

enum {
    ACTOR_MAX_NUMBERS = sizeof(EarshotActor) / sizeof(uint32_t),
    // A player looks for each ActorKind and for doors, in tiers of distance.
    LOOK_FOR_DOORS = EARSHOT_KIND_PROP + 1,
    LOOK_KINDS,
    LOOK_TIERS = 3,
};

// What every client may want to know of an actor in this tick, gathered once. Looking round reads only up to `numbers`.
typedef struct ActorSnapshot {
    ActorId actor; // may be one that has since been removed
    EarshotId id;
    Vec3 at, eye;
    Upright bounds;
    Vec3 velocity;
    uint8_t kind, alert;
    bool is_visible;
    uint32_t numbers[ACTOR_MAX_NUMBERS]; // its EarshotActor, quantised
} ActorSnapshot;

// Why an actor may be due to be told of in this tick. Below these is a bit for each UpdateRate that has its turn.
typedef enum UpdateFlag {
    FLAG_NEWS = 1 << UPDATE_RATES,
    FLAG_NEW_HOLDER = FLAG_NEWS << 1, // of the slot
    FLAG_EMPTY_SLOT = FLAG_NEWS << 2,
} UpdateFlag;

// What a player may be told of an actor.
typedef enum DueTopic {
    TOPIC_HINT,
    TOPIC_PRESENCE,
    TOPIC_METER,
    TOPIC_EVENTS,
    TOPIC_COUNT
} DueTopic;

typedef enum Due {
    DUE_HINT = 1 << TOPIC_HINT,
    DUE_PRESENCE = 1 << TOPIC_PRESENCE,
    DUE_METER = 1 << TOPIC_METER,
    DUE_EVENTS = 1 << TOPIC_EVENTS,
} Due;

// Somebody whom a player knows about. All are read in every tick, so this is kept small.
typedef struct RelevantActor {
    uint64_t key;                                 // its ActorId
    EarshotId id;                                 // as the client was told it; 0 until then
    uint32_t seen_until, heard_until;             // the first tick in which it no longer is
    uint32_t hint_digest;                         // of what it was last told; 0 for no hint
    RowHint actor_place, hint_place, meter_place; // in the replica
    uint16_t heard_place;                         // among the view's heard hints
    uint8_t sent_bucket;
    uint8_t ring;   // of distance, as of the last time that it was told
    uint8_t urgent; // a set of Due, which cannot wait for its turn
    bool sent_in_view, has_meter;
    bool has_heard_hint;
} RelevantActor;

// A door of which a player has noticed a change.
typedef struct KnownDoor {
    uint64_t key; // its name
    DoorState state;
    uint32_t heard_until; // the first tick in which it no longer is
    bool is_noticed;      // in this tick
} KnownDoor;

// What one player knows.
typedef struct PlayerView {
    uint64_t key; // the player's ActorId
    EarshotId id; // as its client knows it
    Rows relevant, doors;
    uint32_t ring_counts[RING_COUNT]; // of the relevant actors, in the tick before
    ARRAY(Hint) heard_hints;          // of their latest sounds; made coarse, if that was out of sight
    IdArray spare_heard_places;
    Occluders occluders[LOOK_TIERS]; // apart, so that a short look reads none of the far ones
    RowHint own_hint_place;
    uint32_t own_hint_digest;
    bool has_noticed_doors; // in this tick
    uint32_t looks;         // since it was last teleported or blind
    float reach_m[LOOK_KINDS][LOOK_TIERS];
} PlayerView;

// What a look has yet to find.
typedef struct Sought {
    const ActorSnapshot *actor; // null for a door
    uint32_t door;
    Billboard board;
} Sought;

typedef ARRAY(Sought) SoughtArray;

typedef struct ViewScratch {
    IdArray nearby;
    ARRAY(RelevantActor *) due[TOPIC_COUNT];
    ARRAY(const Hint *) live_hints; // of those that are due for a hint
    SoughtArray sought[LOOK_TIERS]; // empty between looks
    Viewpoint viewpoint;
    RowHint relevant_places[SIM_MAX_ACTORS]; // by actor_index(), during a look
} ViewScratch;

// What all the players' views share.
typedef struct Relevancy {
    ActorSnapshot *snapshots;        // by actor_index()
    uint8_t *update_flags;           // likewise, each a set of UpdateFlag
    SpatialHash *places[LOOK_KINDS]; // of the actors' indices, and of the doors that have ever changed
    bool door_has_changed[LEVEL_MAX_DOORS];
    uint64_t doors_revision; // of the obstacles, when the doors were hashed
    uint32_t listener_count; // in this tick
    ViewScratch *scratch;    // one for each worker
} Relevancy;

// actor_snapshots.c
void actor_snapshots_take(Match *match);

// While a tick is published. Null for one that has been removed.
static inline const ActorSnapshot *actor_snapshot_find(const Match *match, ActorId actor)
{
    const ActorSnapshot *snapshot = &match->relevancy->snapshots[actor_index(actor)];
    return !(match->relevancy->update_flags[actor_index(actor)] & FLAG_EMPTY_SLOT) && snapshot->actor == actor
               ? snapshot
               : NULL;
}

// visibility.c
// Looks round, if it is time to.
void relevancy_look(const Match *match, const Session *session, PlayerView *view, ViewScratch *scratch);
// Whether it sees a near door change in this tick. The others wait for a look.
bool relevancy_sees_door_change(const Match *match, PlayerView *view, uint32_t door, ViewScratch *scratch);
// After a teleport: what was in view is not any more.
void relevancy_restart(PlayerView *view);
// After its teleport: those who saw it go are not told where it went, and it looks round afresh.
void relevancy_lose_sight_of(const Match *match, ActorId moved);

// relevancy.c
Relevancy *relevancy_create(const SimConfig *config);
void relevancy_destroy(Relevancy *relevancy, const SimConfig *config);
// Gives the session a view for one of its players, whom it calls `id`.
void relevancy_open_view(Session *session, ActorId player, EarshotId id);
void relevancy_close_view(Session *session, PlayerView *view);
// Finds or adds the relevant actor.
RelevantActor *relevancy_add(PlayerView *view, ActorId actor);
// Notes that the sound was heard, and cuts it down to what the player may know. Its hint's `emitter` becomes NO_ACTOR
// where the player may not know who is behind a detached sound.
void relevancy_hear(const Match *match, PlayerView *view, PlayEvent *play, bool detached);
void relevancy_remove(PlayerView *view, const RelevantActor *known);
// Of the actors; it releases their memory too.
void relevancy_remove_all(PlayerView *view);

static inline const Hint *relevancy_heard_hint(const PlayerView *view, const RelevantActor *known)
{
    assert(known->has_heard_hint);
    return &view->heard_hints.items[known->heard_place];
}

// The first tick that is more than so long from now.
static inline uint32_t tick_beyond(const Match *match, float seconds)
{
    return match->tick + (uint32_t)(seconds * (float)sim_config(match->sim)->tick_hz + 0.01F) + 1;
}

// True at least `per_s` times a second, on different ticks for different actors.
static inline bool has_turn(const Match *match, ActorId actor, uint32_t per_s)
{
    return (match->tick + actor_index(actor)) % (sim_config(match->sim)->tick_hz / per_s) == 0;
}

static inline bool is_in_view(const Match *match, const RelevantActor *known)
{
    return match->tick < known->seen_until;
}

static inline bool is_still_heard(const Match *match, const RelevantActor *known)
{
    return match->tick < known->heard_until;
}

// `known` is null for an actor that is not relevant.
static inline RelevancyLevel relevancy_level(const Match *match, const RelevantActor *known)
{
    return !known ? RELEVANCY_NONE : is_in_view(match, known) ? RELEVANCY_IN_VIEW : RELEVANCY_HEARD;
}
