#include "match/placed_parts.h"

#include "match/connection.h"
#include "match/event_index.h"
#include "match/known_doors.h"
#include "match/relevancy.h"
#include "match/replicate.h"
#include "sim/environment/placements.h"

static const struct {
    PartList list;
    uint32_t table;
} TABLES[] = {{PART_DOORS, EARSHOT_DOORS},
              {PART_LIGHTS, EARSHOT_LIGHTS},
              {PART_ZONES, EARSHOT_ZONES},
              {PART_NPCS, EARSHOT_NPCS},
              {PART_PROPS, EARSHOT_PROPS}};

static void queue_names(const Match *match, Session *session, int32_t id, const PartContents *contents, bool are_gone)
{
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        NameList names = part_names(contents, TABLES[i].list);
        int32_t first = placement_first_name(sim_world(match->sim), id, TABLES[i].list);
        for (int32_t place = 0; place < (int32_t)names.count; place++) {
            const char *text = name_list_at(names, place);
            session_queue_name(session->connection, TABLES[i].table, name_to_wire(first + place),
                               text && are_gone ? "" : text);
        }
    }
}

static void announce(const Match *match, Session *session, const Placement *placement)
{
    queue_names(match, session, placement->id, &placement->contents, false);
    int32_t first = placement_first_name(sim_world(match->sim), placement->id, PART_DOORS);
    for (int32_t i = 0; i < (int32_t)placement->contents.doors.count; i++) {
        known_doors_introduce(match, session, (uint32_t)sim_door_number(match->sim, first + i));
    }
}

// The names in the world file stay, though nothing has them now.
static void withdraw(const Match *match, Session *session, const PlacementEvent *gone)
{
    const PartContents *contents = &sim_world(match->sim)->parts.items[gone->part].contents;
    int32_t first = placement_first_name(sim_world(match->sim), gone->id, PART_DOORS);
    for (int32_t i = 0; i < (int32_t)contents->doors.count; i++) {
        connection_queue(session->connection, RECORD_DOOR_REMOVED, &(EarshotDoor){.door = name_to_wire(first + i)});
    }
    if (gone->id < FIRST_WORLD_PLACEMENT) {
        queue_names(match, session, gone->id, contents, true);
    }
}

void placed_parts_welcome(const Match *match, Session *session)
{
    for (uint32_t place = 0; place < sim_placement_count(match->sim); place++) {
        const Placement *placement = sim_placement_at(match->sim, place);
        if (placement->id >= FIRST_WORLD_PLACEMENT) {
            return;
        }
        announce(match, session, placement);
        if (!is_player(session)) {
            replicate_event(match, session, &(Event){EVENT_PLACED, .placed = placement_event(placement)});
        }
    }
}

// An id may have changed hands more than once in the tick. What it names now is announced after all that has gone.
void placed_parts_replicate(const Match *match, Session *session)
{
    const EventIndex *index = match->event_index;
    for (uint32_t i = 0; i < index->unplaced.count; i++) {
        withdraw(match, session, index->unplaced.items[i]);
    }
    for (uint32_t i = 0; i < index->placed.count; i++) {
        const Placement *placement = sim_placement(match->sim, (int32_t)index->placed.items[i]);
        if (placement && placement->id < FIRST_WORLD_PLACEMENT) { // a damaged save may say otherwise
            announce(match, session, placement);
        }
    }
}

void placed_parts_forget_doors(const Match *match)
{
    const WorldDef *world = sim_world(match->sim);
    for (uint32_t i = 0; i < match->event_index->unplaced.count; i++) {
        const PlacementEvent *gone = match->event_index->unplaced.items[i];
        int32_t first = placement_first_name(world, gone->id, PART_DOORS);
        for (uint32_t door = 0; door < world->parts.items[gone->part].contents.doors.count; door++) {
            known_doors_forget(match, first + (int32_t)door);
        }
    }
}
