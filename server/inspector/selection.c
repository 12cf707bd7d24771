// The selected actor: an NPC's beliefs and stimuli, or a player's mix.
#include "inspector/frame.h"
#include "inspector/writing.h"
#include "recording/format/records.h"

#include <inttypes.h>

#define RUN_GAP_S 2

enum {
    MOST_ROWS = 50
};

// A run of like stimuli with one verdict, such as footsteps or looks.
typedef struct Row {
    const Happening *newest;
    uint64_t first_tick;
    uint32_t count;
} Row;

typedef struct Rows {
    Row items[MOST_ROWS]; // the newest first
    uint32_t count;
    bool has_friendly;  // one such row says it all
    uint32_t open_from; // a change of alert level ends the runs before this, so that its cause gets its own row
} Rows;

static bool is_of(const Happening *happening, ActorId npc)
{
    return happening->kind != EVENT_SOUND && happening->npc == npc;
}

static bool is_friendly(const Happening *happening)
{
    return happening->kind == EVENT_WHY_HEARING && happening->hearing.verdict == HEARING_FRIENDLY;
}

static bool has_same_subject(const Happening *a, const Happening *b)
{
    if (a->kind != b->kind) {
        return false;
    }
    if (a->kind == EVENT_WHY_HEARING) {
        return a->hearing.emitter == b->hearing.emitter && a->hearing.kind == b->hearing.kind;
    }
    return a->kind == EVENT_WHY_SIGHT && a->sight.target == b->sight.target;
}

// A sound that nobody made is seldom one of a series, unless it comes from the same place.
static bool is_alike(const Happening *a, const Happening *b)
{
    if (a->kind == EVENT_WHY_SIGHT) {
        return a->sight.verdict == b->sight.verdict;
    }
    return a->hearing.verdict == b->hearing.verdict &&
           (a->hearing.emitter != NO_ACTOR || vec3_distance(a->hearing.made_at, b->hearing.made_at) < 0.1F);
}

static void add_to_rows(Rows *rows, const Happening *happening, uint32_t tick_hz)
{
    Row *row = NULL;
    for (uint32_t i = rows->open_from; i < rows->count; i++) {
        row = has_same_subject(rows->items[i].newest, happening) ? &rows->items[i] : row;
    }
    if (row && is_alike(row->newest, happening) && row->first_tick - happening->tick <= RUN_GAP_S * tick_hz) {
        row->first_tick = happening->tick;
        row->count++;
    } else if (!is_friendly(happening) || !rows->has_friendly) {
        rows->has_friendly |= is_friendly(happening);
        rows->items[rows->count++] = (Row){happening, happening->tick, 1};
        rows->open_from = happening->kind == EVENT_ALERT ? rows->count : rows->open_from;
    }
}

static void write_row(FILE *out, const char *before, const PageFrame *frame, Row row)
{
    fprintf(out, "%s{\"first_tick\":%" PRIu64 ",\"count\":%u,", before, row.first_tick, row.count);
    write_happening(out, frame->world, row.newest);
    if (row.newest->kind == EVENT_WHY_HEARING) {
        frame_write_path(out, frame, row.newest);
    }
    fputc('}', out);
}

static void write_stimuli(FILE *out, const PageFrame *frame)
{
    Rows rows = {0};
    const Happening *each;
    for (uint32_t age = 0; rows.count < MOST_ROWS && (each = frame_back(frame, age, HISTORY_S)); age++) {
        bool is_repeat = each->kind == EVENT_SEEN && each->tracking.again;
        if (is_of(each, frame->selected) && !is_repeat) {
            add_to_rows(&rows, each, frame->tick_hz);
        }
    }
    fputs(",\"stimuli\":[", out);
    for (uint32_t i = 0; i < rows.count; i++) {
        write_row(out, comma(i), frame, rows.items[i]);
    }
    fputc(']', out);
}

// How well a stimulus accounts for a rise of the alert level; 0 for not at all.
static float weight_as_cause(const Happening *stimulus, Cause cause)
{
    bool by_ear = cause == CAUSE_SOUND || cause == CAUSE_WARNING || cause == CAUSE_DISTRACTION;
    bool by_eye = cause == CAUSE_SIGHT || cause == CAUSE_GLIMPSE || cause == CAUSE_BODY || cause == CAUSE_DISTRACTION;
    if (by_ear && was_heard(stimulus)) {
        return (float)stimulus->hearing.degree;
    }
    bool is_in_view = stimulus->kind == EVENT_WHY_SIGHT && stimulus->sight.verdict <= SIGHT_NOTICING;
    return by_eye && is_in_view ? stimulus->sight.awareness : 0;
}

// The latest rise of its alert level, and the stimulus of that tick that is behind it.
static void write_cause(FILE *out, const PageFrame *frame)
{
    const Happening *rise = NULL;
    const Happening *cause = NULL;
    const Happening *each;
    float most = 0;
    for (uint32_t age = 0; (each = frame_back(frame, age, HISTORY_S)) && (!rise || each->tick == rise->tick); age++) {
        if (!is_of(each, frame->selected)) {
            continue;
        }
        if (!rise && each->kind == EVENT_ALERT && each->alert.level > each->alert.previous) {
            rise = each;
        } else if (rise && weight_as_cause(each, rise->alert.cause) > most) {
            cause = each;
            most = weight_as_cause(each, rise->alert.cause);
        }
    }
    if (rise) {
        write_row(out, ",\"rise\":", frame, (Row){rise, rise->tick, 1});
    }
    if (cause) {
        write_row(out, ",\"rise_cause\":", frame, (Row){cause, cause->tick, 1});
    }
}

static void write_belief(FILE *out, const MomentBelief *belief)
{
    fprintf(out, "{\"source\":%u", belief->source);
    write_point(out, ",\"at\":", belief->at);
    write_number(out, ",\"certainty\":", belief->certainty);
    write_number(out, ",\"age_s\":", belief->age_s);
    fprintf(out, ",\"sight\":\"%s\",\"hearing\":\"%s\"}", TRACKING_NAMES[belief->sight],
            TRACKING_NAMES[belief->hearing]);
}

static void write_mind(FILE *out, const PageFrame *frame, const MomentActor *npc)
{
    write_text(out, ",\"cause\":", CAUSE_NAMES[npc->cause]);
    write_text(out, ",\"activity\":", ACTIVITY_NAMES[npc->activity]);
    fputs(",\"beliefs\":[", out);
    for (uint32_t i = 0; i < npc->beliefs.count; i++) {
        fputs(comma(i), out);
        write_belief(out, &frame->moment->beliefs.items[npc->beliefs.first + i]);
    }
    fputs("],\"sightings\":[", out);
    for (uint32_t i = 0; i < npc->sightings.count; i++) {
        Sighting sighting = frame->moment->sightings.items[npc->sightings.first + i];
        fprintf(out, "%s{\"target\":%u,\"in_view\":%s", comma(i), sighting.target, sighting.in_view ? "true" : "false");
        write_number(out, ",\"awareness\":", sighting.awareness);
        fputc('}', out);
    }
    fputc(']', out);
    write_stimuli(out, frame);
    write_cause(out, frame);
}

static void write_hint(FILE *out, const MomentHint *hint)
{
    fprintf(out, "{\"emitter\":%u", hint->emitter);
    write_text(out, ",\"bucket\":", BUCKET_NAMES[hint->bucket]);
    write_number(out, ",\"importance\":", hint->importance);
    write_number(out, ",\"loss_db\":", hint->loss_db);
    fputs(",\"factors\":{", out);
    for (uint32_t factor = 0, count = 0; factor < FACTOR_COUNT; factor++) {
        if (hint->points[factor] > 0) {
            write_text(out, comma(count++), FACTOR_NAMES[factor]);
            write_number(out, ":", hint->points[factor]);
        }
    }
    fputs("}}", out);
}

static void write_mix(FILE *out, const PageFrame *frame, const MomentActor *player)
{
    fputs(",\"hints\":[", out);
    for (uint32_t i = 0; i < player->hints.count; i++) {
        fputs(comma(i), out);
        write_hint(out, &frame->moment->hints.items[player->hints.first + i]);
    }
    fputc(']', out);
}

void frame_write_selection(FILE *out, const PageFrame *frame)
{
    const MomentActor *actor = moment_actor(frame->moment, frame->selected);
    if (!actor) {
        fputs(",\"selection\":null", out);
        return;
    }
    fprintf(out, ",\"selection\":{\"id\":%u,\"team\":%d", actor->id, actor->team);
    write_text(out, ",\"archetype\":", name_list_at(world_names(frame->world, "archetypes"), actor->archetype));
    write_text(out, ",\"faction\":", name_list_at(world_names(frame->world, "factions"), actor->faction));
    if (actor->kind == ACTOR_NPC) {
        write_mind(out, frame, actor);
    } else if (actor->kind == ACTOR_PLAYER) {
        write_mix(out, frame, actor);
    }
    fputc('}', out);
}
