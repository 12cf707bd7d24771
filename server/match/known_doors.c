#include "match/known_doors.h"

#include "match/connection.h"
#include "match/event_index.h"
#include "match/relevancy.h"
#include "match/replicate.h"

// A door that a game swings over many ticks sounds only at the start, and again once it has rested for this long.
#define SWING_GAP_S 0.4F

static const DoorDef *def_of(const Match *match, uint32_t door)
{
    return &sim_level(match->sim)->def->doors.items[door];
}

void known_doors_note_changes(Match *match)
{
    bool has_grown = false;
    for (uint32_t i = 0; i < match->event_index->doors.count; i++) {
        uint32_t door = (uint32_t)match->event_index->doors.items[i]->name;
        if (!match->relevancy->door_has_changed[door]) {
            has_grown = match->relevancy->door_has_changed[door] = true;
            spatial_hash_add(match->relevancy->places[LOOK_FOR_DOORS], door, def_of(match, door)->box.centre);
        }
    }
    if (has_grown) {
        spatial_hash_build(match->relevancy->places[LOOK_FOR_DOORS]);
    }
}

EarshotDoor known_doors_encode(const Match *match, uint32_t door, DoorState state)
{
    return (EarshotDoor){.door = door + 1,
                         .open = state.open,
                         .locked = state.locked,
                         .destroyed = state.destroyed,
                         .at = to_wire(def_of(match, door)->box.centre)};
}

static DoorState as_known(const Match *match, const PlayerView *view, uint32_t door)
{
    const KnownDoor *known = rows_find(&view->doors, door);
    return known ? known->state : (DoorState){def_of(match, door)->open, def_of(match, door)->locked, false};
}

static KnownDoor *row_of(const Match *match, PlayerView *view, uint32_t door)
{
    DoorState state = as_known(match, view, door);
    KnownDoor *known = rows_insist(&view->doors, door);
    known->state = state;
    return known;
}

bool known_door_is_stale(const Match *match, const PlayerView *view, uint32_t door)
{
    DoorState known = as_known(match, view, door);
    DoorState truth = sim_door(match->sim, door);
    return known.open != truth.open || known.locked != truth.locked || known.destroyed != truth.destroyed;
}

void known_door_notice(const Match *match, PlayerView *view, uint32_t door)
{
    row_of(match, view, door)->is_noticed = view->has_noticed_doors = true;
}

void known_door_hear(const Match *match, PlayerView *view, uint32_t door)
{
    known_door_notice(match, view, door);
    row_of(match, view, door)->heard_until = tick_beyond(match, SWING_GAP_S);
}

static void replicate_to_host(Session *session, const PlayerView *view, const KnownDoor *known)
{
    EarshotKnownDoor told = {.listener = view->id,
                             .door = (EarshotName)known->key + 1,
                             .open = known->state.open,
                             .locked = known->state.locked,
                             .destroyed = known->state.destroyed};
    replica_set(&session->connection->replica, RECORD_KNOWN_DOOR, &told, NEAREST_PRIORITY);
}

static void learn(const Match *match, Session *session, PlayerView *view, const DoorEvent *change)
{
    KnownDoor *known = row_of(match, view, (uint32_t)change->name);
    if (match->tick < known->heard_until && change->open != known->state.open) {
        known->heard_until = tick_beyond(match, SWING_GAP_S);
    }
    known->state = (DoorState){change->open, change->locked, change->destroyed};
    if (is_player(session)) {
        replicate_event(match, session, &(Event){EVENT_DOOR, .door = *change});
    } else {
        replicate_to_host(session, view, known);
    }
}

static bool witnesses(const Match *match, const PlayerView *view, const DoorEvent *change, ViewScratch *scratch)
{
    const KnownDoor *known = rows_find(&view->doors, (uint32_t)change->name);
    return !match->options.withholds || change->by == view->key ||
           (known && (known->is_noticed || match->tick < known->heard_until)) ||
           relevancy_sees_door_change(match, view, (uint32_t)change->name, scratch);
}

void known_doors_replicate(const Match *match, Session *session, PlayerView *view, ViewScratch *scratch)
{
    for (uint32_t i = 0; i < match->event_index->doors.count; i++) {
        if (witnesses(match, view, match->event_index->doors.items[i], scratch)) {
            learn(match, session, view, match->event_index->doors.items[i]);
        }
    }
    for (uint32_t i = 0; view->has_noticed_doors && i < view->doors.count; i++) {
        KnownDoor *known = rows_at(&view->doors, i);
        uint32_t door = (uint32_t)known->key;
        if (known->is_noticed && known_door_is_stale(match, view, door)) {
            DoorState truth = sim_door(match->sim, door);
            learn(match, session, view,
                  &(DoorEvent){(int32_t)door, truth.open, truth.locked, truth.destroyed, NO_ACTOR});
        }
        known->is_noticed = false;
    }
    view->has_noticed_doors = false;
}

void known_doors_welcome(const Match *match, Session *session)
{
    PlayerView *own = is_player(session) && session->views.count ? rows_at(&session->views, 0) : NULL;
    for (uint32_t door = 0; door < sim_level(match->sim)->def->doors.count; door++) {
        DoorState truth = sim_door(match->sim, door);
        if (own && !match->options.withholds && known_door_is_stale(match, own, door)) {
            row_of(match, own, door)->state = truth;
        }
        EarshotDoor told = known_doors_encode(match, door, own ? as_known(match, own, door) : truth);
        connection_queue(session->connection, RECORD_DOOR, &told);
    }
    for (uint32_t place = 0; !is_player(session) && place < session->views.count; place++) {
        const PlayerView *view = rows_at(&session->views, place);
        for (uint32_t i = 0; i < view->doors.count; i++) {
            replicate_to_host(session, view, rows_at(&view->doors, i));
        }
    }
}

void known_doors_withdraw(Session *session, const PlayerView *view)
{
    for (uint32_t i = 0; !is_player(session) && i < view->doors.count; i++) {
        EarshotName door = (EarshotName)((const KnownDoor *)rows_at(&view->doors, i))->key + 1;
        replica_remove(&session->connection->replica, RECORD_KNOWN_DOOR, state_key_with_name(view->id, door));
    }
}

void known_doors_watch_all(Match *match)
{
    for (uint32_t door = 0; door < sim_level(match->sim)->def->doors.count; door++) {
        match->relevancy->door_has_changed[door] = true;
        spatial_hash_add(match->relevancy->places[LOOK_FOR_DOORS], door, def_of(match, door)->box.centre);
    }
    spatial_hash_build(match->relevancy->places[LOOK_FOR_DOORS]);
}
