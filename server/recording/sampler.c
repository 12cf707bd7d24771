#include "recording/sampler.h"

enum {
    MOST_HINTS = 16,       // of one player; the rest are culled, or nearly so
    SMOOTH_ACTORS = 64,    // so many have their poses kept at every tick, and more take turns
    LEAST_POSES_PER_S = 5, // for each actor that moves
};

typedef struct SampledSlot {
    uint32_t pose_hash; // when its pose was last kept
    bool has_news;
} SampledSlot;

struct Sampler {
    const Sim *sim;
    SampledSlot *slots; // by actor_index()
    uint32_t actor_count;
    uint32_t event_sizes[EVENT_KIND_COUNT]; // 0 for those that are not recorded
    WorldSnapshot scratch;
};

Sampler *sampler_create(const Sim *sim)
{
    Sampler *sampler = NEW(Sampler);
    sampler->sim = sim;
    sampler->slots = NEW_ARRAY(SampledSlot, sim_config(sim)->max_actors);
    for (EventKind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        sampler->event_sizes[kind] = is_event_recorded(kind) ? (uint32_t)event_table(kind)->struct_size : 0;
    }
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor));) { // no event tells of those in a save
        sampler->slots[actor_index(actor->id)].has_news = true;
    }
    return sampler;
}

void sampler_destroy(Sampler *sampler)
{
    if (sampler) {
        world_snapshot_free(&sampler->scratch);
        free(sampler->slots);
        free(sampler);
    }
}

uint32_t sampler_keyframe_ticks(const Sim *sim)
{
    return sim_config(sim)->tick_hz;
}

// Whose state should be shown together with the event.
static ActorId subject_of(const Event *event)
{
    switch (event->kind) {
    case EVENT_SPAWNED:
        return event->spawned.actor;
    case EVENT_LIFE:
        return event->life.actor;
    case EVENT_ALERT:
        return event->alert.npc;
    case EVENT_SEEN:
    case EVENT_LOST:
    case EVENT_FORGOT:
    case EVENT_HEARING_DETECTED:
        return event->seen.again ? NO_ACTOR : event->seen.npc;
    default:
        return NO_ACTOR;
    }
}

static void take_events(Sampler *sampler, Batch *batch)
{
    EventList events = sim_events(sampler->sim);
    for (uint32_t i = 0; i < events.count; i++) {
        const Event *event = &events.items[i];
        if (sampler->event_sizes[event->kind] > 0) {
            batch_add(batch, FIRST_EVENT_RECORD + event->kind, &event->fields, sampler->event_sizes[event->kind]);
        }
        ActorId subject = subject_of(event);
        if (event->kind == EVENT_AWARENESS && sampler->actor_count <= SMOOTH_ACTORS) {
            subject = event->awareness.npc;
        }
        sampler->slots[actor_index(subject)].has_news |= subject != NO_ACTOR;
    }
}

#define ADD_ALL(batch, kind, array)                                        \
    for (uint32_t i = 0; i < (array).count; i++) {                         \
        batch_add(batch, kind, &(array).items[i], sizeof(array).items[0]); \
    }

static void take_actor(Sampler *sampler, const Actor *actor, Batch *batch)
{
    WorldSnapshot *snapshot = &sampler->scratch;
    world_snapshot_clear(snapshot);
    world_snapshot_add_actor(snapshot, sampler->sim, actor);
    world_snapshot_add_detail(snapshot, sampler->sim, MOST_HINTS);
    ADD_ALL(batch, STATE_ACTOR, snapshot->actors)
    ADD_ALL(batch, STATE_BELIEF, snapshot->beliefs)
    ADD_ALL(batch, STATE_SIGHTING, snapshot->sightings)
    ADD_ALL(batch, STATE_HINT, snapshot->hints)
}

static void take_pose(const Actor *actor, Batch *batch)
{
    PoseRecord pose = {actor->id,   actor->at,    actor_gaze(actor), actor_eye(actor).y - actor->at.y,
                       actor->gait, actor->stance};
    batch_add(batch, STATE_POSE, &pose, sizeof pose);
}

static void take_scenery(Sampler *sampler, Batch *batch)
{
    WorldSnapshot *snapshot = &sampler->scratch;
    world_snapshot_clear(snapshot);
    world_snapshot_add_doors_and_boxes(snapshot, sampler->sim);
    batch_add(batch, STATE_SCENERY, &(TickRecord){0}, sizeof(TickRecord));
    for (uint32_t door = 0; door < snapshot->doors.count; door++) {
        batch_add(batch, STATE_DOOR, &(DoorRecord){(int32_t)door, snapshot->doors.items[door]}, sizeof(DoorRecord));
    }
    ADD_ALL(batch, STATE_BOX, snapshot->boxes)
}

static void take_placement(const Sim *sim, const Placement *placement, Batch *batch)
{
    RecordedPlacement shown = world_snapshot_placement_of(sim, placement);
    batch_add(batch, STATE_PLACEMENT, &shown, sizeof shown);
    int32_t first = placement_first_name(sim_world(sim), placement->id, PART_DOORS);
    for (int32_t name = first; placement_of_name(first) && name < first + (int32_t)placement->contents.doors.count;
         name++) {
        DoorRecord door = {name, sim_door(sim, (uint32_t)sim_door_number(sim, name))};
        batch_add(batch, STATE_DOOR, &door, sizeof door);
    }
}

// This runs for every actor in every tick, so it is a few products that need not wait for each other.
static uint64_t hash_of_pose(const Actor *actor)
{
    const Vec3 pose[] = {actor->at, actor->facing};
    uint64_t words[3];
    memcpy(words, pose, sizeof words);
    uint64_t hash = (words[0] + actor->id) * 0x9E3779B97F4A7C15U;
    hash += (words[1] + actor->stance) * 0xC2B2AE3D27D4EB4FU + (hash >> 29);
    hash += words[2] * 0xD6E8FEB86659FD93U + (hash >> 31);
    return hash ^ hash >> 32;
}

// Counts round as the slots go by, which spares a division for each.
typedef struct RoundRobin {
    uint32_t period, next_index;
} RoundRobin;

static bool is_turn_of(RoundRobin *turns, uint32_t index)
{
    while (turns->next_index < index) {
        turns->next_index += turns->period;
    }
    return turns->next_index == index;
}

// Returns the digest of all their poses.
static uint64_t take_actors(Sampler *sampler, Batch *batch)
{
    const Sim *sim = sampler->sim;
    uint32_t longest = sim_config(sim)->tick_hz / LEAST_POSES_PER_S;
    uint32_t pose_ticks = min_u32(1 + sampler->actor_count / (SMOOTH_ACTORS + 1), longest);
    RoundRobin poses = {pose_ticks, (uint32_t)(sim_tick(sim) % pose_ticks)};
    RoundRobin keyframe = {sampler_keyframe_ticks(sim), (uint32_t)(sim_tick(sim) % sampler_keyframe_ticks(sim))};
    uint64_t digest = 0;
    sampler->actor_count = 0;
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor)); sampler->actor_count++) {
        uint32_t index = actor_index(actor->id);
        SampledSlot *slot = &sampler->slots[index];
        uint64_t hash = hash_of_pose(actor);
        digest += hash;
        if (slot->has_news || is_turn_of(&keyframe, index)) {
            take_actor(sampler, actor, batch);
            *slot = (SampledSlot){.pose_hash = (uint32_t)hash};
        } else if (is_turn_of(&poses, index) && slot->pose_hash != (uint32_t)hash) {
            take_pose(actor, batch);
            slot->pose_hash = (uint32_t)hash;
        }
    }
    return digest;
}

void sampler_take(Sampler *sampler, Batch *batch)
{
    batch_add(batch, STATE_STEP, &(TickRecord){0}, sizeof(TickRecord));
    take_events(sampler, batch);
    DigestRecord poses = digest_record(take_actors(sampler, batch));
    bool is_keyframe = (sim_steps(sampler->sim) - 1) % sampler_keyframe_ticks(sampler->sim) == 0;
    if (is_keyframe) {
        take_scenery(sampler, batch);
    }
    for (uint32_t place = 0; place < sim_placement_count(sampler->sim); place++) {
        const Placement *placement = sim_placement_at(sampler->sim, place);
        if (is_keyframe || placement->moved_tick == sim_tick(sampler->sim)) {
            take_placement(sampler->sim, placement, batch);
        }
    }
    batch_add(batch, STATE_TICK_END, &poses, sizeof poses);
}
