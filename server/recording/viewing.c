// From records to a snapshot: playing a keyframe's worth of ticks shows everybody, wherever it starts.
#include "recording/sent_meshes.h"
#include "recording/state.h"

// What the records so far say of one actor.
typedef struct ActorTrack {
    RecordedActor actor; // its id is NO_ACTOR in an empty slot
    ARRAY(RecordedBelief) beliefs;
    ARRAY(Sighting) sightings;
    ARRAY(RecordedHint) hints;
} ActorTrack;

typedef struct PlacementTrack {
    RecordedPlacement placement; // its id is 0 where there is none
    ARRAY(DoorState) doors;
} PlacementTrack;

struct Viewing {
    RecordCursor records;
    bool is_playing;
    ARRAY(ActorTrack) tracks; // by actor_index()
    ActorId latest;           // whom beliefs, sightings and hints are about
    ARRAY(DoorState) doors;
    ARRAY(RecordedBox) boxes;
    ARRAY(PlacementTrack) placements; // by id
    RecordedMeshes *meshes;           // null until one is placed
};

static ActorTrack *track_of(const Viewing *viewing, ActorId id)
{
    uint32_t index = actor_index(id);
    bool is_there = id != NO_ACTOR && index < viewing->tracks.count && viewing->tracks.items[index].actor.id == id;
    return is_there ? &viewing->tracks.items[index] : NULL;
}

static Vec3 unit_gaze(Vec3 rounded)
{
    return vec3_unit_or(rounded, vec3(0, 0, 1));
}

static void show_actor(Viewing *viewing, const RecordedActor *actor)
{
    while (viewing->tracks.count <= actor_index(actor->id)) {
        ARRAY_PUSH(&viewing->tracks, (ActorTrack){0});
    }
    ActorTrack *track = &viewing->tracks.items[actor_index(actor->id)];
    track->actor = *actor;
    track->actor.gaze = unit_gaze(actor->gaze);
    track->actor.detail_tick = viewing->records.tick;
    track->beliefs.count = track->sightings.count = track->hints.count = 0;
    viewing->latest = actor->id;
}

static void show_detail(ActorTrack *track, const Record *record)
{
    if (record->kind == STATE_BELIEF && track->beliefs.count < MIND_MAX_BELIEFS) {
        ARRAY_PUSH(&track->beliefs, record->belief);
    } else if (record->kind == STATE_SIGHTING && track->sightings.count < MIND_MAX_BELIEFS) {
        ARRAY_PUSH(&track->sightings, record->sighting);
    } else if (record->kind == STATE_HINT && track->hints.count < MIX_MAX_HINTS) {
        ARRAY_PUSH(&track->hints, record->hint);
    }
}

static void show_pose(const Viewing *viewing, const PoseRecord *pose)
{
    ActorTrack *track = track_of(viewing, pose->id);
    if (track) {
        track->actor.at = pose->at;
        track->actor.gaze = unit_gaze(pose->gaze);
        track->actor.eye_m = pose->eye_m;
        track->actor.gait = pose->gait;
        track->actor.stance = pose->stance;
    }
}

static void remove_box(Viewing *viewing, int32_t id)
{
    for (uint32_t i = viewing->boxes.count; i-- > 0;) {
        if (viewing->boxes.items[i].id == id) {
            viewing->boxes.items[i] = viewing->boxes.items[--viewing->boxes.count];
        }
    }
}

static void add_box(Viewing *viewing, RecordedBox box)
{
    bool is_sane = vec3_in_world(box.box.centre);
    for (int axis = 0; axis < 3; axis++) {
        is_sane &=
            fabsf(vec3_length(box.box.axes[axis]) - 1) < 0.1F && fabsf(box.box.half_m[axis]) <= LEVEL_MAX_EXTENT_M;
    }
    if (is_sane && viewing->boxes.count < OBSTACLES_MAX_BOXES) {
        ARRAY_PUSH(&viewing->boxes, box);
    }
}

static void show_placement(Viewing *viewing, const RecordedPlacement *placement)
{
    const WorldDef *world = viewing->records.recording->world->def;
    const PartDef *part = placement->part == NO_NAME ? NULL : &world->parts.items[placement->part];
    uint32_t listed = (uint32_t)(placement->id - FIRST_WORLD_PLACEMENT);
    if (placement->id >= FIRST_WORLD_PLACEMENT &&
        (listed >= world->placed.count || world->placed.items[listed].part != placement->part || placement->mesh)) {
        return;
    }
    while (viewing->placements.count <= (uint32_t)placement->id) {
        ARRAY_PUSH(&viewing->placements, (PlacementTrack){0});
    }
    PlacementTrack *track = &viewing->placements.items[placement->id];
    track->placement = *placement;
    track->doors.count = 0;
    for (uint32_t i = 0; part && i < part->contents.doors.count; i++) {
        ARRAY_PUSH(&track->doors, (DoorState){0});
    }
}

static void remove_placements(Viewing *viewing, uint32_t first_id, uint32_t count)
{
    for (uint32_t id = first_id; id < viewing->placements.count && id - first_id < count; id++) {
        viewing->placements.items[id].placement.id = 0;
    }
}

static void show_door(Viewing *viewing, int32_t name, DoorState state)
{
    uint32_t id = (uint32_t)placement_of_name(name);
    uint32_t index = (uint32_t)(name - FIRST_PLACED_NAME) % EARSHOT_MAX_PART_NAMES;
    if ((uint32_t)name < viewing->doors.count) {
        viewing->doors.items[name] = state;
    } else if (id && id < viewing->placements.count && index < viewing->placements.items[id].doors.count) {
        viewing->placements.items[id].doors.items[index] = state;
    }
}

static void show_command(Viewing *viewing, const Command *command)
{
    if (command->kind == COMMAND_BOX) {
        remove_box(viewing, command->box.id);
        add_box(viewing, (RecordedBox){command->box.id, command->box.box, command->box.material});
    } else if (command->kind == COMMAND_REMOVE_BOX) {
        remove_box(viewing, command->remove_box.id);
    }
}

static void show_event(Viewing *viewing, const Event *event)
{
    ActorTrack *track = NULL;
    if (event->kind == EVENT_DOOR) {
        show_door(viewing, event->door.name, (DoorState){event->door.open, event->door.locked, event->door.destroyed});
    } else if (event->kind == EVENT_UNPLACED) {
        remove_placements(viewing, (uint32_t)event->unplaced.id, 1);
    } else if (event->kind == EVENT_REMOVED) {
        track = track_of(viewing, event->removed.actor);
        if (track) {
            track->actor.id = NO_ACTOR;
        }
    } else if (event->kind == EVENT_FOCUS) {
        track = track_of(viewing, event->focus.npc);
        if (track) {
            track->actor.focus = event->focus.target;
            track->actor.focus_at = event->focus.believed_at;
        }
    } else if (event->kind == EVENT_INTENT) {
        track = track_of(viewing, event->intent.npc);
        if (track) {
            track->actor.activity = event->intent.activity;
            track->actor.goal = event->intent.to;
        }
    }
}

static void show_record(Viewing *viewing, const Record *record)
{
    switch (record->kind) {
    case STATE_ACTOR:
        show_actor(viewing, &record->actor);
        break;
    case STATE_POSE:
        show_pose(viewing, &record->pose);
        break;
    case STATE_SCENERY:
        viewing->boxes.count = 0;
        remove_placements(viewing, 0, UINT32_MAX);
        break;
    case STATE_PLACEMENT:
        show_placement(viewing, &record->placement);
        break;
    case STATE_DOOR:
        show_door(viewing, record->door.name, record->door.state);
        break;
    case STATE_BOX:
        add_box(viewing, record->box);
        break;
    default:
        if (is_command_record(record->kind)) {
            show_command(viewing, &record->command);
        } else if (is_event_record(record->kind)) {
            show_event(viewing, &record->event);
        } else if (track_of(viewing, viewing->latest)) {
            show_detail(track_of(viewing, viewing->latest), record);
        }
    }
}

static void start_over(Viewing *viewing, const Recording *recording, uint64_t tick)
{
    record_cursor_seek(&viewing->records, tick > recording->keyframe_ticks ? tick - recording->keyframe_ticks + 1 : 0);
    for (uint32_t i = 0; i < viewing->tracks.count; i++) {
        viewing->tracks.items[i].actor.id = NO_ACTOR;
    }
    viewing->doors.count = viewing->boxes.count = 0;
    const LevelDef *level = &recording->world->def->level;
    for (const DoorDef *door = level->doors.items; door < END_OF(level->doors); door++) {
        ARRAY_PUSH(&viewing->doors, (DoorState){door->open, door->locked, false});
    }
}

static bool play_to(Viewing *viewing, uint64_t tick, Error *error)
{
    for (bool is_between_ticks = true; !is_between_ticks || viewing->records.tick < tick;) {
        Record record;
        CursorResult played = record_cursor_next(&viewing->records, &record, error);
        if (played >= CURSOR_END) {
            return played == CURSOR_END;
        }
        if (played == CURSOR_RECORD) {
            show_record(viewing, &record);
            is_between_ticks = record.kind == STATE_TICK_END;
        } else if (played == CURSOR_UNKNOWN_RECORD && record.kind == STATE_ACTOR) {
            viewing->latest = NO_ACTOR;
        }
    }
    return true;
}

#define COPY_SLICE(slice, to, from)               \
    (slice) = (Slice){(to).count, (from).count};  \
    for (uint32_t i = 0; i < (from).count; i++) { \
        ARRAY_PUSH(&(to), (from).items[i]);       \
    }

static void copy_track(const ActorTrack *track, WorldSnapshot *snapshot)
{
    RecordedActor actor = track->actor;
    COPY_SLICE(actor.beliefs, snapshot->beliefs, track->beliefs)
    COPY_SLICE(actor.sightings, snapshot->sightings, track->sightings)
    COPY_SLICE(actor.hints, snapshot->hints, track->hints)
    ARRAY_PUSH(&snapshot->actors, actor);
}

static void copy_placement(Viewing *viewing, const WorldDef *world, const PlacementTrack *track,
                           WorldSnapshot *snapshot)
{
    Recording *recording = viewing->records.recording;
    RecordedPlacement placement = track->placement;
    if (placement.part == NO_NAME) {
        viewing->meshes = viewing->meshes ? viewing->meshes : recorded_meshes_create(recording);
        placement.shape = recorded_meshes_find(viewing->meshes, placement.mesh, viewing->records.tick);
    } else {
        placement.shape = world->parts.items[placement.part].shape;
    }
    world_snapshot_add_placement(snapshot, world, placement, track->doors.items);
}

static void copy_out(Viewing *viewing, WorldSnapshot *snapshot)
{
    world_snapshot_clear(snapshot);
    for (const ActorTrack *track = viewing->tracks.items; track < END_OF(viewing->tracks); track++) {
        if (track->actor.id != NO_ACTOR) {
            copy_track(track, snapshot);
        }
    }
    for (uint32_t i = 0; i < viewing->doors.count; i++) {
        ARRAY_PUSH(&snapshot->doors, viewing->doors.items[i]);
    }
    for (uint32_t i = 0; i < viewing->boxes.count; i++) {
        ARRAY_PUSH(&snapshot->boxes, viewing->boxes.items[i]);
    }
    const WorldDef *world = recording_settings(viewing->records.recording, viewing->records.tick);
    for (const PlacementTrack *track = viewing->placements.items; track < END_OF(viewing->placements); track++) {
        if (track->placement.id) {
            copy_placement(viewing, world, track, snapshot);
        }
    }
}

bool recording_snapshot(Recording *recording, uint64_t tick, WorldSnapshot *snapshot, Error *error)
{
    if (!recording->viewing) {
        recording->viewing = NEW(Viewing);
        recording->viewing->records = (RecordCursor){recording, .decoder = recording->decoder};
    }
    Viewing *viewing = recording->viewing;
    tick = tick < 1 ? 1 : tick;
    tick = tick > recording->info.last_tick ? recording->info.last_tick : tick;
    if (!viewing->is_playing || tick - viewing->records.tick > recording->keyframe_ticks) {
        start_over(viewing, recording, tick);
    }
    viewing->is_playing = play_to(viewing, tick, error);
    copy_out(viewing, snapshot);
    snapshot->tick = tick;
    return viewing->is_playing;
}

void viewing_destroy(Viewing *viewing)
{
    if (!viewing) {
        return;
    }
    for (ActorTrack *track = viewing->tracks.items; track < END_OF(viewing->tracks); track++) {
        ARRAY_FREE(&track->beliefs);
        ARRAY_FREE(&track->sightings);
        ARRAY_FREE(&track->hints);
    }
    for (PlacementTrack *track = viewing->placements.items; track < END_OF(viewing->placements); track++) {
        ARRAY_FREE(&track->doors);
    }
    ARRAY_FREE(&viewing->placements);
    recorded_meshes_destroy(viewing->meshes);
    ARRAY_FREE(&viewing->tracks);
    ARRAY_FREE(&viewing->doors);
    ARRAY_FREE(&viewing->boxes);
    ARRAY_FREE(&viewing->records.plain);
    free(viewing);
}
