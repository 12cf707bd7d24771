#include "inspector/history.h"

#include <string.h>

HistoryEvent history_event_of(uint64_t tick, const Event *event)
{
    HistoryEvent history_event = {.tick = tick, .kind = event->kind};
    memcpy((char *)&history_event + offsetof(HistoryEvent, fields), (const char *)event + offsetof(Event, fields),
           sizeof history_event - offsetof(HistoryEvent, fields));
    return history_event;
}
_Static_assert(sizeof(HistoryEvent) - offsetof(HistoryEvent, fields) <= sizeof(Event) - offsetof(Event, fields),
               "a happening's fields are copied whole from an event's");

void history_clear(History *history)
{
    history->history_event_count = history->door_move_count = 0;
}

void history_free(History *history)
{
    free(history->history_events);
    ARRAY_FREE(&history->doors);
}

void history_take_doors(History *history, const WorldDef *world, const WorldSnapshot *snapshot)
{
    history->doors.count = 0;
    for (uint32_t door = 0; door < min_u32(snapshot->doors.count, world_own_count(world, PART_DOORS)); door++) {
        ARRAY_PUSH(&history->doors, (DoorMove){.door = (int32_t)door, .to = snapshot->doors.items[door].open});
    }
    for (const RecordedPlacement *each = snapshot->placements.items; each < END_OF(snapshot->placements); each++) {
        for (uint32_t i = 0; i < each->doors.count; i++) {
            int32_t name = placement_first_name(world, each->id, PART_DOORS) + (int32_t)i;
            ARRAY_PUSH(&history->doors,
                       (DoorMove){.door = name, .to = snapshot->doors.items[each->doors.first + i].open});
        }
    }
}

// One that has come with a part since the snapshot is taken to have been shut.
static DoorMove *latest_of(History *history, int32_t name)
{
    for (DoorMove *door = history->doors.items; door < END_OF(history->doors); door++) {
        if (door->door == name) {
            return door;
        }
    }
    ARRAY_PUSH(&history->doors, (DoorMove){.door = name});
    return END_OF(history->doors) - 1;
}

void history_add(History *history, const HistoryEvent *history_event)
{
    if (history_event->kind != EVENT_DOOR) {
        history->history_events =
            history->history_events ? history->history_events : NEW_ARRAY(HistoryEvent, HISTORY_MOST_HISTORY_EVENTS);
        history->history_events[history->history_event_count++ % HISTORY_MOST_HISTORY_EVENTS] = *history_event;
    } else {
        DoorMove *door = latest_of(history, history_event->door.name);
        *door = (DoorMove){history_event->tick, door->door, door->to, clamp_f(history_event->door.open, 0, 1)};
        history->door_moves[history->door_move_count++ % HISTORY_MOST_DOOR_MOVES] = *door;
    }
}

const HistoryEvent *history_back(const History *history, uint32_t age, uint64_t first_tick)
{
    if (age >= history->history_event_count || age >= HISTORY_MOST_HISTORY_EVENTS) {
        return NULL;
    }
    const HistoryEvent *history_event =
        &history->history_events[(history->history_event_count - 1 - age) % HISTORY_MOST_HISTORY_EVENTS];
    return history_event->tick >= first_tick ? history_event : NULL;
}

uint64_t history_first_tick(const History *history)
{
    bool has_wrapped = history->history_event_count > HISTORY_MOST_HISTORY_EVENTS;
    return has_wrapped ? history_back(history, HISTORY_MOST_HISTORY_EVENTS - 1, 0)->tick + 1 : 0;
}

static const DoorMove *move_back(const History *history, uint32_t age)
{
    return &history->door_moves[(history->door_move_count - 1 - age) % HISTORY_MOST_DOOR_MOVES];
}

static uint32_t moves_since(const History *history, uint64_t tick)
{
    uint32_t count = 0;
    while (count < history->door_move_count && count < HISTORY_MOST_DOOR_MOVES &&
           move_back(history, count)->tick > tick) {
        count++;
    }
    return count;
}

static void set_door(const StandingWorld *standing, Obstacles *obstacles, int32_t name, float open)
{
    int32_t door = standing_world_name(standing, PART_DOORS, name);
    if (door != NO_NAME) {
        obstacles_set_door(obstacles, (uint32_t)door, open);
    }
}

void history_undo_doors(const History *history, uint64_t tick, const StandingWorld *standing, Obstacles *obstacles)
{
    for (uint32_t age = 0, count = moves_since(history, tick); age < count; age++) {
        set_door(standing, obstacles, move_back(history, age)->door, move_back(history, age)->from);
    }
}

void history_redo_doors(const History *history, uint64_t tick, const StandingWorld *standing, Obstacles *obstacles)
{
    for (uint32_t age = moves_since(history, tick); age-- > 0;) {
        set_door(standing, obstacles, move_back(history, age)->door, move_back(history, age)->to);
    }
}
