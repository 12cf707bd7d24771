#include "recording/world_snapshot.h"

#include "sim/mix/mix.h"

#include <string.h>

static void describe_npc(RecordedActor *shown, const Sim *sim, const Actor *npc)
{
    const Mind *mind = sim_mind(sim, npc->id);
    shown->level = mind->level;
    shown->cause = mind->cause;
    shown->focus = mind->focus.source;
    shown->focus_at = mind->focus.at;

    const Intent *intent = sim_intent(sim, npc->id);
    shown->activity = intent->activity;
    shown->goal = intent->to;

    SightingList sightings = sim_sightings(sim, npc->id);
    for (uint32_t i = 0; i < sightings.count; i++) {
        shown->awareness = max_f(shown->awareness, sightings.items[i].awareness);
    }
    const SightSettings *sight = &npc->traits->sight;
    shown->sight_range_m = actor_can_sense(npc, EARSHOT_SIGHT, sim_time_s(sim)) ? sight->range_m : 0;
    shown->fov_deg = sight->fov_deg;
    shown->focus_fov_deg = sight->focus_fov_deg;
}

void world_snapshot_add_actor(WorldSnapshot *snapshot, const Sim *sim, const Actor *actor)
{
    ARRAY_PUSH(&snapshot->actors, (RecordedActor){.id = actor->id,
                                                  .kind = actor->kind,
                                                  .life = actor->life,
                                                  .team = actor->team,
                                                  .faction = actor->faction,
                                                  .archetype = actor->traits ? actor->archetype : NO_NAME,
                                                  .at = actor->at,
                                                  .gaze = actor_gaze(actor),
                                                  .eye_m = actor_eye(actor).y - actor->at.y,
                                                  .gait = actor->gait,
                                                  .stance = actor->stance});
    RecordedActor *shown = &snapshot->actors.items[snapshot->actors.count - 1];
    memcpy(shown->name, actor->name, sizeof shown->name);
    if (actor->kind == EARSHOT_KIND_NPC) {
        describe_npc(shown, sim, actor);
    }
}

static Slice add_beliefs(WorldSnapshot *snapshot, const Sim *sim, const Actor *npc)
{
    const Mind *mind = sim_mind(sim, npc->id);
    double now_s = sim_time_s(sim);
    Slice slice = {snapshot->beliefs.count, mind->belief_count};
    for (const Belief *belief = mind->beliefs; belief < mind->beliefs + mind->belief_count; belief++) {
        ARRAY_PUSH(&snapshot->beliefs,
                   (RecordedBelief){belief->source, belief->at,
                                    memory_belief_certainty(belief, &npc->traits->mind, now_s), belief->importance,
                                    (float)(now_s - belief->updated_s), belief->by[EARSHOT_SIGHT].tracking,
                                    belief->by[EARSHOT_HEARING].tracking});
    }
    return slice;
}

static Slice add_sightings(WorldSnapshot *snapshot, SightingList sightings)
{
    Slice slice = {snapshot->sightings.count, sightings.count};
    for (uint32_t i = 0; i < sightings.count; i++) {
        ARRAY_PUSH(&snapshot->sightings, sightings.items[i]);
    }
    return slice;
}

static Slice add_hints(WorldSnapshot *snapshot, const Sim *sim, ActorId player, uint32_t most)
{
    Slice slice = {snapshot->hints.count,
                   min_u32(mix_hint_count(sim, player) - 1, most)}; // the last is the player's own
    for (uint32_t place = 0; place < slice.count; place++) {
        const Hint *hint = mix_hint(sim, player, place);
        RecordedHint shown = {hint->emitter, hint->bucket, hint->importance, hint->acoustics.loss_db,
                              .apparent_at = hint->acoustics.apparent_at};
        mix_explain(sim, player, hint->emitter, shown.points);
        ARRAY_PUSH(&snapshot->hints, shown);
    }
    return slice;
}

void world_snapshot_add_detail(WorldSnapshot *snapshot, const Sim *sim, uint32_t most_hints)
{
    RecordedActor *shown = &snapshot->actors.items[snapshot->actors.count - 1];
    shown->detail_tick = sim_tick(sim);
    if (shown->kind == EARSHOT_KIND_NPC) {
        shown->beliefs = add_beliefs(snapshot, sim, sim_actor(sim, shown->id));
        shown->sightings = add_sightings(snapshot, sim_sightings(sim, shown->id));
    } else if (shown->kind == EARSHOT_KIND_PLAYER) {
        shown->hints = add_hints(snapshot, sim, shown->id, most_hints);
    }
}

void world_snapshot_add_doors_and_boxes(WorldSnapshot *snapshot, const Sim *sim)
{
    for (uint32_t door = 0; door < sim_world(sim)->level.doors.count; door++) {
        bool is_there = sim_door_name(sim, door) == (int32_t)door;
        ARRAY_PUSH(&snapshot->doors, is_there ? sim_door(sim, door) : (DoorState){1, false, true});
    }
    for (uint32_t place = 0; place < obstacles_box_count(sim_obstacles(sim)); place++) {
        AddedBox added = obstacles_box(sim_obstacles(sim), place);
        ARRAY_PUSH(&snapshot->boxes, (RecordedBox){(int32_t)added.id, added.box, (int32_t)added.material});
    }
}

RecordedPlacement world_snapshot_placement_of(const Sim *sim, const Placement *placement)
{
    const Piece *piece = obstacles_part(sim_obstacles(sim), (uint32_t)placement->id);
    RecordedPlacement shown = {placement->id, placement->part, placement->mesh, placement->pose,
                               .shape = piece ? piece->part : NULL};
    memcpy(shown.name, placement->name, sizeof shown.name);
    return shown;
}

void world_snapshot_add_placement(WorldSnapshot *snapshot, const WorldDef *world, RecordedPlacement placement,
                                  const DoorState *doors)
{
    placement.doors = (Slice){snapshot->doors.count, placement.shape ? placement.shape->def.doors.count : 0};
    if (placement.id >= FIRST_WORLD_PLACEMENT) {
        placement.doors.first = (uint32_t)placement_first_name(world, placement.id, PART_DOORS);
    }
    for (uint32_t i = 0; placement.id < FIRST_WORLD_PLACEMENT && i < placement.doors.count; i++) {
        ARRAY_PUSH(&snapshot->doors, doors[i]);
    }
    part_retain(placement.shape);
    ARRAY_PUSH(&snapshot->placements, placement);
}

static void add_placements(WorldSnapshot *snapshot, const Sim *sim)
{
    for (uint32_t place = 0; place < sim_placement_count(sim); place++) {
        const Placement *placement = sim_placement_at(sim, place);
        int32_t first = placement_first_name(sim_world(sim), placement->id, PART_DOORS);
        DoorState doors[EARSHOT_MAX_PART_NAMES];
        for (int32_t i = 0; placement_of_name(first) && i < (int32_t)placement->contents.doors.count; i++) {
            doors[i] = sim_door(sim, (uint32_t)sim_door_number(sim, first + i));
        }
        world_snapshot_add_placement(snapshot, sim_world(sim), world_snapshot_placement_of(sim, placement), doors);
    }
}

static bool is_among(const IdArray *ids, ActorId id)
{
    uint32_t place = 0;
    while (place < ids->count && ids->items[place] != id) {
        place++;
    }
    return place < ids->count;
}

void world_snapshot_capture(WorldSnapshot *snapshot, const Sim *sim, const IdArray *detailed)
{
    world_snapshot_clear(snapshot);
    snapshot->tick = sim_tick(sim);
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor));) {
        world_snapshot_add_actor(snapshot, sim, actor);
        if (!detailed || is_among(detailed, actor->id)) {
            world_snapshot_add_detail(snapshot, sim, MIX_MAX_HINTS);
        }
    }
    world_snapshot_add_doors_and_boxes(snapshot, sim);
    add_placements(snapshot, sim);
}

const RecordedActor *world_snapshot_actor(const WorldSnapshot *snapshot, ActorId id)
{
    uint32_t low = 0;
    for (uint32_t high = snapshot->actors.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (actor_index(snapshot->actors.items[middle].id) < actor_index(id)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < snapshot->actors.count && snapshot->actors.items[low].id == id ? &snapshot->actors.items[low] : NULL;
}

void world_snapshot_clear(WorldSnapshot *snapshot)
{
    snapshot->actors.count = snapshot->beliefs.count = snapshot->sightings.count = 0;
    snapshot->hints.count = snapshot->doors.count = snapshot->boxes.count = 0;
    while (snapshot->placements.count > 0) {
        part_release(snapshot->placements.items[--snapshot->placements.count].shape);
    }
}

void world_snapshot_free(WorldSnapshot *snapshot)
{
    world_snapshot_clear(snapshot);
    ARRAY_FREE(&snapshot->placements);
    ARRAY_FREE(&snapshot->actors);
    ARRAY_FREE(&snapshot->beliefs);
    ARRAY_FREE(&snapshot->sightings);
    ARRAY_FREE(&snapshot->hints);
    ARRAY_FREE(&snapshot->doors);
    ARRAY_FREE(&snapshot->boxes);
}
