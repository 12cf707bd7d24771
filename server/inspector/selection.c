// The selected actor: an NPC's beliefs and stimuli, or a player's mix.
#include "inspector/frame.h"
#include "inspector/writing.h"
#include "recording/format/records.h"

static void write_member(FILE *out, const char *key, const PageFrame *frame, const HistoryEvent *history_event)
{
    fprintf(out, ",\"%s\":{", key);
    frame_write_history_event(out, frame, history_event);
    fputc('}', out);
}

static void write_alarm(FILE *out, const PageFrame *frame, ActorId npc)
{
    const Alarm *alarm = alarms_latest(frame->alarms, npc, frame->snapshot->tick);
    if (alarm) {
        write_member(out, "rise", frame, &(HistoryEvent){alarm->tick, EVENT_ALERT, .alert = alarm->rise});
    }
    if (alarm && alarm->cause.tick > 0) {
        write_member(out, "rise_cause", frame, &alarm->cause);
    }
}

// With the fields that it has in a recording.
static void write_record(FILE *out, const PageFrame *frame, RecordKind kind, const void *fields, uint32_t place)
{
    writing_fields(out, place > 0 ? ",{" : "{", frame->world, record_table(kind), fields);
    fputc('}', out);
}

static void write_mind(FILE *out, const PageFrame *frame, const RecordedActor *npc)
{
    writing_text(out, ",\"cause\":", CAUSE_NAMES[npc->cause]);
    writing_text(out, ",\"activity\":", ACTIVITY_NAMES[npc->activity]);
    fputs(",\"beliefs\":[", out);
    for (uint32_t i = 0; i < npc->beliefs.count; i++) {
        write_record(out, frame, STATE_BELIEF, &frame->snapshot->beliefs.items[npc->beliefs.first + i], i);
    }
    fputs("],\"sightings\":[", out);
    for (uint32_t i = 0; i < npc->sightings.count; i++) {
        write_record(out, frame, STATE_SIGHTING, &frame->snapshot->sightings.items[npc->sightings.first + i], i);
    }
    fputc(']', out);
    write_alarm(out, frame, npc->id);
    frame_write_list(out, frame);
}

static void write_mix(FILE *out, const PageFrame *frame, const RecordedActor *player)
{
    fputs(",\"hints\":[", out);
    for (uint32_t i = 0; i < player->hints.count; i++) {
        write_record(out, frame, STATE_HINT, &frame->snapshot->hints.items[player->hints.first + i], i);
    }
    fputc(']', out);
}

void frame_write_selection(FILE *out, const PageFrame *frame)
{
    const RecordedActor *actor = world_snapshot_actor(frame->snapshot, frame->query.selected);
    if (!actor) {
        fputs(",\"selection\":null", out);
        return;
    }
    fprintf(out, ",\"selection\":{\"id\":%u,\"team\":%d", actor->id, actor->team);
    writing_text(out, ",\"archetype\":", name_list_at(world_names(frame->world, "archetypes"), actor->archetype));
    writing_text(out, ",\"faction\":", name_list_at(world_names(frame->world, "factions"), actor->faction));
    if (actor->kind == EARSHOT_KIND_NPC) {
        write_mind(out, frame, actor);
    } else if (actor->kind == EARSHOT_KIND_PLAYER) {
        write_mix(out, frame, actor);
    }
    fputc('}', out);
}
