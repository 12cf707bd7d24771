#include "inspector/frame.h"

#include "inspector/writing.h"

#define SOUND_SHOWN_S 2.5
#define CONE_STEP_DEG 1.5F
#define VIEW_MARGIN_M 10.0F

enum {
    MOST_CONES = 40,
    MOST_SOUNDS = 40, // and as many footsteps
    MOST_PATHS = 40,
    MOST_ALERTS = 80,
};

const HistoryEvent *frame_back(const PageFrame *frame, uint32_t age, double seconds)
{
    uint64_t ticks = (uint64_t)(seconds * frame->tick_hz);
    return history_back(frame->history, age, frame->snapshot->tick > ticks ? frame->snapshot->tick - ticks : 0);
}

static bool is_in_view(const PageFrame *frame, Vec3 at)
{
    return bounds_overlap(bounds_grown(frame->query.view, VIEW_MARGIN_M), (Bounds){at, at});
}

// An array, since there may be thousands; api.js names the columns.
static void write_actor(FILE *out, const RecordedActor *actor)
{
    fprintf(out, "[%u,%d,%d,%d,%d", actor->id, actor->kind, actor->life, actor->level, actor->stance);
    writing_text(out, ",", actor->name);
    writing_point(out, ",", actor->at);
    writing_number(out, ",", atan2f(actor->gaze.z, actor->gaze.x));
    writing_number(out, ",", actor->sight_range_m > 0 ? actor->fov_deg : 0);
    writing_number(out, ",", actor->awareness);
    if (actor->level > EARSHOT_IDLE) {
        writing_point(out, ",", actor->focus_at);
        fprintf(out, ",%u", actor->focus);
    }
    fputc(']', out);
}

static void write_things(FILE *out, const WorldSnapshot *snapshot, const Stage *stage)
{
    fputs(",\"actors\":[", out);
    for (uint32_t i = 0; i < snapshot->actors.count; i++) {
        fputs(comma(i), out);
        write_actor(out, &snapshot->actors.items[i]);
    }
    fputs("],\"doors\":[", out);
    for (uint32_t i = 0; i < stage->doors.count; i++) {
        DoorState door = stage->doors.items[i];
        fprintf(out, "%s{\"locked\":%s,\"destroyed\":%s", comma(i), door.locked ? "true" : "false",
                door.destroyed ? "true" : "false");
        writing_number(out, ",\"open\":", door.open);
        fputc('}', out);
    }
    fputs("],\"boxes\":[", out);
    for (uint32_t i = 0; i < snapshot->boxes.count; i++) {
        writing_box(out, comma(i), &snapshot->boxes.items[i].box);
    }
    for (uint32_t i = 0; i < stage->moving.count; i++) {
        writing_box(out, comma(snapshot->boxes.count + i), &stage->moving.items[i]);
    }
    fputc(']', out);
}

// How far it sees at the height of its eyes, from one side of its field to the other.
static void write_cone(FILE *out, const PageFrame *frame, const RecordedActor *npc)
{
    float fov_deg = clamp_f(npc->fov_deg, 0, 360);
    uint32_t steps = (uint32_t)(fov_deg / CONE_STEP_DEG) + 1;
    Vec3 eye = vec3_raised(npc->at, clamp_f(npc->eye_m, -10, 100));
    float range_m = min_f(npc->sight_range_m, LEVEL_MAX_EXTENT_M);
    const Traits *traits = probe_traits_of(frame->world, npc->id, npc->archetype);
    bool has_x_ray = traits && traits->sight.x_ray;
    fprintf(out, "{\"npc\":%u", npc->id);
    writing_number(out, ",\"range_m\":", range_m);
    writing_number(out, ",\"focus_fov_deg\":", npc->focus_fov_deg);
    for (uint32_t step = 0; step <= steps; step++) {
        float angle = atan2f(npc->gaze.z, npc->gaze.x) + radians_from_degrees(fov_deg) * ((float)step / steps - 0.5F);
        writing_number(out, step == 0 ? ",\"lengths_m\":[" : ",",
                       has_x_ray ? range_m
                                 : sandbox_sight_m(frame->sandbox, eye, vec3(cosf(angle), 0, sinf(angle)), range_m));
    }
    fputs("]}", out);
}

static bool has_cone(const RecordedActor *actor)
{
    return actor->sight_range_m > 0 && vec3_in_world(actor->at) && isfinite(actor->gaze.x + actor->gaze.z);
}

// A crowd's cones would be a fog, so then only the selected NPC has one.
static void write_cones(FILE *out, const PageFrame *frame)
{
    const WorldSnapshot *snapshot = frame->snapshot;
    uint32_t in_view = 0;
    for (const RecordedActor *actor = snapshot->actors.items; actor < END_OF(snapshot->actors); actor++) {
        in_view += has_cone(actor) && is_in_view(frame, actor->at);
    }
    fputs(",\"cones\":[", out);
    uint32_t count = 0;
    for (const RecordedActor *actor = snapshot->actors.items; actor < END_OF(snapshot->actors); actor++) {
        if (has_cone(actor) &&
            (actor->id == frame->query.selected || (in_view <= MOST_CONES && is_in_view(frame, actor->at)))) {
            fputs(comma(count++), out);
            write_cone(out, frame, actor);
        }
    }
    fputc(']', out);
}

static void write_path(FILE *out, const PageFrame *frame, const HistoryEvent *hearing)
{
    const HearingReport *report = &hearing->hearing;
    fputs(",\"path\":[", out);
    if ((uint32_t)report->kind < frame->world->sounds.count && vec3_in_world(report->made_at) &&
        vec3_in_world(report->ear_at)) {
        history_undo_doors(frame->history, hearing->tick, frame->stage->standing, frame->sandbox->obstacles);
        const Path *path = sandbox_path(frame->sandbox, report);
        history_redo_doors(frame->history, hearing->tick, frame->stage->standing, frame->sandbox->obstacles);
        for (uint32_t i = 0; i < path->count; i++) {
            writing_point(out, comma(i), path->points[i]);
        }
    }
    fputc(']', out);
}

void frame_write_history_event(FILE *out, const PageFrame *frame, const HistoryEvent *history_event)
{
    writing_history_event(out, frame->world, history_event);
    if (history_event->kind == EVENT_WHY_HEARING) {
        write_path(out, frame, history_event);
    }
}

static void write_listed(FILE *out, const PageFrame *frame, const HistoryEvent *history_event, uint32_t place)
{
    fprintf(out, "%s{", comma(place));
    frame_write_history_event(out, frame, history_event);
    fputc('}', out);
}

bool frame_shows_sound(const PageFrame *frame, const SoundEvent *sound)
{
    const RecordedActor *emitter = world_snapshot_actor(frame->snapshot, sound->emitter);
    return sound->kind != SOUND_FOOTSTEP || !emitter || emitter->kind != EARSHOT_KIND_NPC;
}

// A crowd's steps do not push out the other sounds.
static void write_sounds(FILE *out, const PageFrame *frame)
{
    fputs(",\"sounds\":[", out);
    uint32_t steps = 0;
    uint32_t others = 0;
    const HistoryEvent *each;
    for (uint32_t age = 0; (each = frame_back(frame, age, SOUND_SHOWN_S)); age++) {
        if (each->kind != EVENT_SOUND) {
            continue;
        }
        uint32_t *count = each->sound.kind == SOUND_FOOTSTEP ? &steps : &others;
        if (*count < MOST_SOUNDS && is_in_view(frame, each->sound.at) && frame_shows_sound(frame, &each->sound)) {
            write_listed(out, frame, each, steps + others);
            ++*count;
        }
    }
    fputc(']', out);
}

static bool is_listed(const HearingReport *const *listed, uint32_t count, const HearingReport *report)
{
    for (uint32_t i = 0; i < count; i++) {
        if (listed[i]->npc == report->npc) {
            return true;
        }
    }
    return false;
}

// The latest sound that each NPC has heard and minded, the selected one's among them.
static void write_heard(FILE *out, const PageFrame *frame)
{
    fputs(",\"heard\":[", out);
    const HearingReport *listed[MOST_PATHS];
    const HistoryEvent *each;
    for (uint32_t age = 0, count = 0; count < MOST_PATHS && (each = frame_back(frame, age, SOUND_SHOWN_S)); age++) {
        bool has_room = count + 1 < MOST_PATHS || each->npc == frame->query.selected;
        if (was_heard(each) && each->hearing.degree > 0 && has_room && is_in_view(frame, each->hearing.ear_at) &&
            !is_listed(listed, count, &each->hearing)) {
            listed[count] = &each->hearing;
            write_listed(out, frame, each, count++);
        }
    }
    fputc(']', out);
}

static void write_alerts(FILE *out, const PageFrame *frame)
{
    fputs(",\"alerts\":[", out);
    uint32_t count = 0;
    const HistoryEvent *each;
    for (uint32_t age = 0; (each = frame_back(frame, age, HISTORY_S)); age++) {
        if (each->kind == EVENT_ALERT && count < MOST_ALERTS) {
            write_listed(out, frame, each, count);
        }
        count += each->kind == EVENT_ALERT;
    }
    fprintf(out, "],\"alert_count\":%u", count);
}

void frame_write(FILE *out, const PageFrame *frame)
{
    write_things(out, frame->snapshot, frame->stage);
    write_cones(out, frame);
    write_sounds(out, frame);
    write_heard(out, frame);
    write_alerts(out, frame);
    frame_write_selection(out, frame);
}
