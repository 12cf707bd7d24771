#include "inspector/why.h"

#include "sim/sound/pacing.h"

#define CLICK_SLACK_M 0.5F
#define SAME_PLACE_M 0.02F

const HistoryEvent *why_find_sound(const Viewer *viewer, uint64_t tick, const SoundEvent *like)
{
    const HistoryEvent *first = NULL;
    const HistoryEvent *each;
    for (uint32_t age = 0; (each = history_back(&viewer->history, age, tick)); age++) {
        if (each->kind == EVENT_SOUND && each->sound.emitter == like->emitter && each->sound.kind == like->kind &&
            vec3_length(vec3_flat(vec3_sub(each->sound.at, like->at))) < CLICK_SLACK_M) {
            first = each;
        }
    }
    return first;
}

// The last report on it, up to the next sound that is just the same. A running sound moves with its emitter.
static const HistoryEvent *find_report(const Viewer *viewer, ActorId npc, const HistoryEvent *made)
{
    const SoundEvent *sound = &made->sound;
    double lasts_s = viewer->world->sounds.items[sound->kind].lifetime_s + PACING_LONGEST_DELAY_S;
    uint64_t last_tick = made->tick + (uint64_t)(lasts_s * viewer->tick_hz);
    const HistoryEvent *last = NULL;
    const HistoryEvent *each;
    for (uint32_t age = 0; (each = history_back(&viewer->history, age, made->tick)) != made && each; age++) {
        const HearingReport *report = &each->hearing;
        if (each->kind == EVENT_SOUND && each->tick > made->tick && each->sound.emitter == sound->emitter &&
            each->sound.kind == sound->kind && vec3_distance(each->sound.at, sound->at) < SAME_PLACE_M) {
            last = NULL;
        } else if (!last && each->kind == EVENT_WHY_HEARING && each->tick <= last_tick && report->npc == npc &&
                   report->emitter == sound->emitter && report->kind == sound->kind &&
                   (sound->running || vec3_distance(report->made_at, sound->at) < SAME_PLACE_M)) {
            last = each;
        }
    }
    return last;
}

static ProbeActor probe_actor_of(const WorldDef *world, const LoggedPose *entry)
{
    return (ProbeActor){probe_traits_of(world, entry->id, entry->archetype), entry->faction, entry->team, entry->level};
}

static bool try_again(Viewer *viewer, const PageFrame *frame, ActorId npc, const HistoryEvent *made,
                      HearingReport *report, Error *error)
{
    LoggedPose hearer = viewer_recall(viewer, npc, made->tick);
    LoggedPose emitter = viewer_recall(viewer, made->sound.emitter, made->tick);
    ProbeActor listener = probe_actor_of(viewer->world, &hearer);
    ProbeActor maker = probe_actor_of(viewer->world, &emitter);
    if (hearer.id == NO_ACTOR || !listener.traits || !vec3_in_world(hearer.at) || !vec3_in_world(made->sound.at)) {
        return FAIL(error, "that NPC was not there when the sound was made");
    }
    bool has_maker = emitter.id != NO_ACTOR && maker.traits;
    viewer_set_zones(viewer, made->tick, frame->sandbox);
    history_undo_doors(frame->history, made->tick, frame->stage->standing, frame->sandbox->obstacles);
    *report = probe_repeat(frame->sandbox, &made->sound, has_maker ? &maker : NULL, &listener, hearer.at);
    history_redo_doors(frame->history, made->tick, frame->stage->standing, frame->sandbox->obstacles);
    report->npc = npc;
    report->emitter = made->sound.emitter;
    report->verdict = hearer.life == EARSHOT_LIFE_AWAKE ? report->verdict : HEARING_DEAF;
    return true;
}

bool why_write(Viewer *viewer, FILE *out, ActorId npc, const HistoryEvent *sound, Error *error)
{
    PageFrame frame = viewer_frame(viewer, &(FrameQuery){0});
    const HistoryEvent *report = find_report(viewer, npc, sound);
    HistoryEvent tried = {sound->tick, .kind = EVENT_WHY_HEARING};
    if (!report && !try_again(viewer, &frame, npc, sound, &tried.hearing, error)) {
        return false;
    }
    fprintf(out, "{\"is_worked_out\":%s,", report ? "false" : "true");
    frame_write_history_event(out, &frame, report ? report : &tried);
    fputs("}\n", out);
    return true;
}
