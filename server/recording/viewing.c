// From records to a moment: playing a keyframe's worth of ticks shows everybody, wherever it starts.
#include "recording/state.h"

// What the records so far say of one actor.
typedef struct Figure {
    MomentActor actor; // its id is NO_ACTOR in an empty slot
    ARRAY(MomentBelief) beliefs;
    ARRAY(Sighting) sightings;
    ARRAY(MomentHint) hints;
} Figure;

struct Viewing {
    Tape tape;
    bool is_playing;
    ARRAY(Figure) figures; // by actor_index()
    ActorId latest;        // whom beliefs, sightings and hints are about
    ARRAY(DoorState) doors;
    ARRAY(MomentBox) boxes;
};

static Figure *figure_of(const Viewing *viewing, ActorId id)
{
    uint32_t index = actor_index(id);
    bool is_there = id != NO_ACTOR && index < viewing->figures.count && viewing->figures.items[index].actor.id == id;
    return is_there ? &viewing->figures.items[index] : NULL;
}

static Vec3 unit_gaze(Vec3 rounded)
{
    return vec3_unit_or(rounded, vec3(0, 0, 1));
}

static void show_actor(Viewing *viewing, const MomentActor *actor)
{
    while (viewing->figures.count <= actor_index(actor->id)) {
        ARRAY_PUSH(&viewing->figures, (Figure){0});
    }
    Figure *figure = &viewing->figures.items[actor_index(actor->id)];
    figure->actor = *actor;
    figure->actor.gaze = unit_gaze(actor->gaze);
    figure->actor.detail_tick = viewing->tape.tick;
    figure->beliefs.count = figure->sightings.count = figure->hints.count = 0;
    viewing->latest = actor->id;
}

static void show_detail(Figure *figure, const Record *record)
{
    if (record->kind == STATE_BELIEF && figure->beliefs.count < MIND_MAX_BELIEFS) {
        ARRAY_PUSH(&figure->beliefs, record->belief);
    } else if (record->kind == STATE_SIGHTING && figure->sightings.count < MIND_MAX_BELIEFS) {
        ARRAY_PUSH(&figure->sightings, record->sighting);
    } else if (record->kind == STATE_HINT && figure->hints.count < MIX_MAX_HINTS) {
        ARRAY_PUSH(&figure->hints, record->hint);
    }
}

static void show_pose(const Viewing *viewing, const PoseRecord *pose)
{
    Figure *figure = figure_of(viewing, pose->id);
    if (figure) {
        figure->actor.at = pose->at;
        figure->actor.gaze = unit_gaze(pose->gaze);
        figure->actor.eye_m = pose->eye_m;
        figure->actor.gait = pose->gait;
        figure->actor.stance = pose->stance;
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

static void add_box(Viewing *viewing, MomentBox box)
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

static void show_command(Viewing *viewing, const Command *command)
{
    if (command->kind == COMMAND_BOX) {
        remove_box(viewing, command->box.id);
        add_box(viewing, (MomentBox){command->box.id, command->box.box, command->box.material});
    } else if (command->kind == COMMAND_REMOVE_BOX) {
        remove_box(viewing, command->remove_box.id);
    }
}

static void show_event(Viewing *viewing, const Event *event)
{
    Figure *figure = NULL;
    if (event->kind == EVENT_DOOR) {
        viewing->doors.items[event->door.name] =
            (DoorState){event->door.open, event->door.locked, event->door.destroyed};
    } else if (event->kind == EVENT_REMOVED) {
        figure = figure_of(viewing, event->removed.actor);
        if (figure) {
            figure->actor.id = NO_ACTOR;
        }
    } else if (event->kind == EVENT_FOCUS) {
        figure = figure_of(viewing, event->focus.npc);
        if (figure) {
            figure->actor.focus = event->focus.target;
            figure->actor.focus_at = event->focus.believed_at;
        }
    } else if (event->kind == EVENT_INTENT) {
        figure = figure_of(viewing, event->intent.npc);
        if (figure) {
            figure->actor.activity = event->intent.activity;
            figure->actor.goal = event->intent.to;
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
        break;
    case STATE_DOOR:
        viewing->doors.items[record->door.name] = record->door.state;
        break;
    case STATE_BOX:
        add_box(viewing, record->box);
        break;
    default:
        if (is_command_record(record->kind)) {
            show_command(viewing, &record->command);
        } else if (is_event_record(record->kind)) {
            show_event(viewing, &record->event);
        } else if (figure_of(viewing, viewing->latest)) {
            show_detail(figure_of(viewing, viewing->latest), record);
        }
    }
}

static void start_over(Viewing *viewing, const Recording *recording, uint64_t tick)
{
    tape_seek(&viewing->tape, tick > recording->keyframe_ticks ? tick - recording->keyframe_ticks + 1 : 0);
    for (uint32_t i = 0; i < viewing->figures.count; i++) {
        viewing->figures.items[i].actor.id = NO_ACTOR;
    }
    viewing->doors.count = viewing->boxes.count = 0;
    const LevelDef *level = &recording->world->def->level;
    for (const DoorDef *door = level->doors.items; door < END_OF(level->doors); door++) {
        ARRAY_PUSH(&viewing->doors, (DoorState){door->open, door->locked, false});
    }
}

static bool play_to(Viewing *viewing, uint64_t tick, Error *error)
{
    for (bool is_between_ticks = true; !is_between_ticks || viewing->tape.tick < tick;) {
        Record record;
        Played played = tape_next(&viewing->tape, &record, error);
        if (played >= PLAYED_ALL) {
            return played == PLAYED_ALL;
        }
        if (played == PLAYED_RECORD) {
            show_record(viewing, &record);
            is_between_ticks = record.kind == STATE_TICK_END;
        } else if (played == PLAYED_STRANGER && record.kind == STATE_ACTOR) {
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

static void copy_figure(const Figure *figure, Moment *moment)
{
    MomentActor actor = figure->actor;
    COPY_SLICE(actor.beliefs, moment->beliefs, figure->beliefs)
    COPY_SLICE(actor.sightings, moment->sightings, figure->sightings)
    COPY_SLICE(actor.hints, moment->hints, figure->hints)
    ARRAY_PUSH(&moment->actors, actor);
}

static void copy_out(const Viewing *viewing, Moment *moment)
{
    moment_clear(moment);
    for (const Figure *figure = viewing->figures.items; figure < END_OF(viewing->figures); figure++) {
        if (figure->actor.id != NO_ACTOR) {
            copy_figure(figure, moment);
        }
    }
    for (uint32_t i = 0; i < viewing->doors.count; i++) {
        ARRAY_PUSH(&moment->doors, viewing->doors.items[i]);
    }
    for (uint32_t i = 0; i < viewing->boxes.count; i++) {
        ARRAY_PUSH(&moment->boxes, viewing->boxes.items[i]);
    }
}

bool recording_moment(Recording *recording, uint64_t tick, Moment *moment, Error *error)
{
    if (!recording->viewing) {
        recording->viewing = NEW(Viewing);
        recording->viewing->tape = (Tape){recording, .decoder = recording->decoder};
    }
    Viewing *viewing = recording->viewing;
    tick = tick < 1 ? 1 : tick;
    tick = tick > recording->info.last_tick ? recording->info.last_tick : tick;
    if (!viewing->is_playing || tick - viewing->tape.tick > recording->keyframe_ticks) {
        start_over(viewing, recording, tick);
    }
    viewing->is_playing = play_to(viewing, tick, error);
    copy_out(viewing, moment);
    moment->tick = tick;
    return viewing->is_playing;
}

void viewing_destroy(Viewing *viewing)
{
    if (!viewing) {
        return;
    }
    for (Figure *figure = viewing->figures.items; figure < END_OF(viewing->figures); figure++) {
        ARRAY_FREE(&figure->beliefs);
        ARRAY_FREE(&figure->sightings);
        ARRAY_FREE(&figure->hints);
    }
    ARRAY_FREE(&viewing->figures);
    ARRAY_FREE(&viewing->doors);
    ARRAY_FREE(&viewing->boxes);
    ARRAY_FREE(&viewing->tape.plain);
    free(viewing);
}
