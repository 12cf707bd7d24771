#include "match/known_doors.h"

#include "match/connection.h"
#include "match/event_index.h"
#include "match/relevancy.h"
#include "match/replicate.h"

// A door that a game swings over many ticks sounds only at the start, and again once it has rested for this long.
#define SWING_GAP_S 0.4F

const DoorDef *known_door_def(const Match *match, uint32_t door)
{
    return obstacles_door(sim_obstacles(match->sim), door);
}

static uint32_t number_of(const Match *match, uint64_t name)
{
    return (uint32_t)sim_door_number(match->sim, (int32_t)name);
}

static void hash_doors(Match *match)
{
    Relevancy *relevancy = match->relevancy;
    relevancy->doors_revision = obstacles_revision(sim_obstacles(match->sim));
    spatial_hash_clear(relevancy->places[LOOK_FOR_DOORS]);
    for (uint32_t door = 0; door < obstacles_door_count(sim_obstacles(match->sim)); door++) {
        if (relevancy->door_has_changed[door] && known_door_def(match, door)) {
            spatial_hash_add(relevancy->places[LOOK_FOR_DOORS], door, known_door_def(match, door)->box.centre);
        }
    }
    spatial_hash_build(relevancy->places[LOOK_FOR_DOORS]);
}

void known_doors_note_changes(Match *match)
{
    const EventIndex *index = match->event_index;
    for (uint32_t i = 0; i < index->doors.count; i++) {
        match->relevancy->door_has_changed[number_of(match, (uint32_t)index->doors.items[i]->name)] = true;
    }
    // A door may also have moved with its part, or gone.
    if (index->doors.count > 0 || match->relevancy->doors_revision != obstacles_revision(sim_obstacles(match->sim))) {
        hash_doors(match);
    }
}

static DoorState as_known(const Match *match, const PlayerView *view, uint32_t door)
{
    const KnownDoor *known = rows_find(&view->doors, (uint32_t)sim_door_name(match->sim, door));
    const DoorDef *def = known_door_def(match, door);
    return known ? known->state : (DoorState){def->open, def->locked, false};
}

static KnownDoor *row_of(const Match *match, PlayerView *view, uint32_t door)
{
    DoorState state = as_known(match, view, door);
    KnownDoor *known = rows_insist(&view->doors, (uint32_t)sim_door_name(match->sim, door));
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

void known_door_hear(const Match *match, PlayerView *view, int32_t name)
{
    uint32_t door = number_of(match, (uint32_t)name);
    if (door != (uint32_t)NO_DOOR) { // a sound may outlast its door
        known_door_notice(match, view, door);
        row_of(match, view, door)->heard_until = tick_beyond(match, SWING_GAP_S);
    }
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
    KnownDoor *known = row_of(match, view, number_of(match, (uint32_t)change->name));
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

static bool witnesses(const Match *match, PlayerView *view, const DoorEvent *change, ViewScratch *scratch)
{
    const KnownDoor *known = rows_find(&view->doors, (uint32_t)change->name);
    return !match->options.withholds || change->by == view->key ||
           (known && (known->is_noticed || match->tick < known->heard_until)) ||
           relevancy_sees_door_change(match, view, number_of(match, (uint32_t)change->name), scratch);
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
        uint32_t door = number_of(match, known->key);
        if (known->is_noticed && known_door_is_stale(match, view, door)) {
            DoorState truth = sim_door(match->sim, door);
            learn(match, session, view,
                  &(DoorEvent){(int32_t)known->key, truth.open, truth.locked, truth.destroyed, NO_ACTOR});
        }
        known->is_noticed = false;
    }
    view->has_noticed_doors = false;
}

void known_doors_introduce(const Match *match, Session *session, uint32_t door)
{
    PlayerView *own = is_player(session) && session->views.count ? rows_at(&session->views, 0) : NULL;
    DoorState state = sim_door(match->sim, door);
    if (own && !match->options.withholds && known_door_is_stale(match, own, door)) {
        row_of(match, own, door)->state = state;
    }
    state = own ? as_known(match, own, door) : state;
    connection_queue(session->connection, RECORD_DOOR,
                     &(EarshotDoor){.door = name_to_wire(sim_door_name(match->sim, door)),
                                    .open = state.open,
                                    .locked = state.locked,
                                    .destroyed = state.destroyed,
                                    .at = to_wire(known_door_def(match, door)->box.centre)});
}

void known_doors_forget(const Match *match, int32_t name)
{
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        Session *session = match->sessions.items[i];
        for (uint32_t place = 0; place < session->views.count; place++) {
            PlayerView *view = rows_at(&session->views, place);
            if (!is_player(session) && session->connection && rows_find(&view->doors, (uint32_t)name)) {
                replica_remove(&session->connection->replica, RECORD_KNOWN_DOOR,
                               state_key_with_name(view->id, name_to_wire(name)));
            }
            rows_remove(&view->doors, (uint32_t)name);
        }
    }
}

void known_doors_welcome(const Match *match, Session *session)
{
    for (uint32_t door = 0; door < sim_world(match->sim)->level.doors.count; door++) {
        if (sim_door_name(match->sim, door) == (int32_t)door) {
            known_doors_introduce(match, session, door);
        }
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
    for (uint32_t door = 0; door < obstacles_door_count(sim_obstacles(match->sim)); door++) {
        match->relevancy->door_has_changed[door] = true;
    }
    hash_doors(match);
}
