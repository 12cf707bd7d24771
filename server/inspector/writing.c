#include "inspector/writing.h"

#include "content/settings/as_json.h"
#include "sim/explain.h"

#include <inttypes.h>

// A crowd is tens of thousands of numbers, and integers print several times faster than fractions.
void writing_number(FILE *out, const char *before, double number)
{
    if (!(fabs(number) < 1e15)) {
        fprintf(out, "%snull", before);
        return;
    }
    long long hundredths = llround(fabs(number) * 100);
    fprintf(out, "%s%s%lld", before, number < 0 && hundredths > 0 ? "-" : "", hundredths / 100);
    if (hundredths % 100 != 0) {
        fprintf(out, ".%02lld", hundredths % 100);
    }
}

void writing_point(FILE *out, const char *before, Vec3 point)
{
    fputs(before, out);
    writing_number(out, "[", point.x);
    writing_number(out, ",", point.y);
    writing_number(out, ",", point.z);
    fputc(']', out);
}

void writing_text(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    if (text) {
        json_write_text(out, text);
    } else {
        fputs("null", out);
    }
}

void writing_box(FILE *out, const char *before, const Box *box)
{
    fputs(before, out);
    writing_point(out, "{\"centre\":", box->centre);
    for (int axis = 0; axis < 3; axis++) {
        writing_point(out, axis == 0 ? ",\"halves\":[" : ",", vec3_scale(box->axes[axis], box->half_m[axis]));
    }
    fputs("]}", out);
}

void writing_fields(FILE *out, const char *before, const WorldDef *world, const SettingTable *table, const void *filled)
{
    Arena arena = {0};
    Json object = {.type = JSON_OBJECT};
    settings_as_json(table, filled, (JsonStyle){world, .steps_per_unit = 100}, &object, &arena);
    for (const Json *member = object.first; member; member = member->next) {
        fprintf(out, "%s\"%s\":", member == object.first ? before : ",", member->key);
        json_write(out, member, false);
    }
    arena_free(&arena);
}

const char *writing_outcome(const HistoryEvent *history_event)
{
    return history_event->kind == EVENT_WHY_HEARING ? explain_hearing_verdict(history_event->hearing.verdict)
           : history_event->kind == EVENT_WHY_SIGHT ? explain_sight_verdict(history_event->sight.verdict)
                                                    : NULL;
}

void writing_history_event(FILE *out, const WorldDef *world, const HistoryEvent *history_event)
{
    fprintf(out, "\"tick\":%" PRIu64 ",\"event\":\"%s\"", history_event->tick, EVENT_NAMES[history_event->kind]);
    writing_fields(out, ",", world, event_table(history_event->kind),
                   (const char *)history_event + offsetof(HistoryEvent, fields));
    if (writing_outcome(history_event)) {
        writing_text(out, ",\"outcome\":", writing_outcome(history_event));
        fprintf(out, ",\"is_noticed\":%s", was_heard(history_event) || was_seen(history_event) ? "true" : "false");
    }
}
