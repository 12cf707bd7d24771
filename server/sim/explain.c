#include "sim/explain.h"

#include "sim/mix/mix.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const HEARING_OUTCOMES[] = {
    [HEARING_HEARD] = "heard",
    [HEARING_OCCUPIED] = "heard, but something greater keeps its attention",
    [HEARING_DEAF] = "not heard, it is deaf",
    [HEARING_TOO_FAR] = "not heard, beyond every hearing zone",
    [HEARING_TOO_QUIET] = "not heard",
    [HEARING_DROWNED] = "not heard over the ambient noise",
    [HEARING_MASKED] = "not heard, masked by a louder sound",
    [HEARING_UNDETECTABLE] = "ignored, the source is not detectable",
    [HEARING_SETTLING] = "ignored, the prop is still settling",
    [HEARING_FRIENDLY] = "ignored, no enemy made it",
    [HEARING_BLAMED] = "ignored, blamed on a guard's touch",
    [HEARING_TAKEN_FOR_ALLY] = "ignored, taken for the steps of an ally there",
    [HEARING_HABITUAL] = "ignored, it is used to that",
    [HEARING_MERGED] = "merged with a sound just before",
    [HEARING_FLOODED] = "dropped, too many sounds in this second",
    [HEARING_SHED] = "not heard, the overloaded server served only nearer ears",
};

static const char *const SIGHT_OUTCOMES[] = {
    [SIGHT_SURE] = "seen",
    [SIGHT_NOTICING] = "not yet sure",
    [SIGHT_BLIND] = "not seen, it is blind",
    [SIGHT_INVISIBLE] = "not seen, invisible",
    [SIGHT_TOO_FAR] = "not seen, too far",
    [SIGHT_OUT_OF_VIEW] = "not seen, outside the field of view",
    [SIGHT_HIDDEN] = "not seen, behind cover",
    [SIGHT_OBSCURED] = "not seen through smoke or foliage",
    [SIGHT_TOO_DARK] = "not seen, too dark at that distance",
    [SIGHT_SETTLING] = "ignored, the prop is still settling",
    [SIGHT_BLAMED] = "ignored, blamed on a guard's touch",
    [SIGHT_SHED] = "not seen, the overloaded server looked only at nearer targets",
};

const char *explain_hearing_verdict(HearingVerdict verdict)
{
    return HEARING_OUTCOMES[verdict];
}

const char *explain_sight_verdict(SightVerdict verdict)
{
    return SIGHT_OUTCOMES[verdict];
}

__attribute__((format(printf, 2, 3))) static void say(Explanation *explanation, const char *format, ...)
{
    size_t used = strlen(explanation->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(explanation->text + used, sizeof explanation->text - used, format, arguments);
    va_end(arguments);
}

// Whole decibels, unless that would show a miss as a tie.
static int decimals_for(const HearingReport *report)
{
    float bar_db = max_f(report->threshold_db, report->noise_db);
    return report->level_db < bar_db && bar_db - report->level_db < 1;
}

static void explain_hearing(const Sim *sim, const HearingReport *report, Explanation *out)
{
    int decimals = decimals_for(report);
    say(out, "%s %.0f dB, %.1f m", sim_world(sim)->sounds.items[report->kind].name, report->source_db, report->route_m);
    if (report->corners > 0) {
        say(out, " round %d corner%s", report->corners, report->corners > 1 ? "s" : "");
    }
    if (report->walls_db > 0.5F) {
        say(out, " through %.0f dB of walls", report->walls_db);
    }
    say(out, ", %.*f dB at the ear", decimals, report->level_db);
    if (report->reflected_share >= 0.005F) {
        say(out, " (%.0f%% reflected)", 100 * report->reflected_share);
    }
    if (report->verdict != HEARING_TOO_FAR) {
        say(out, ", threshold %.*f", decimals, report->threshold_db);
    }
    if (report->noise_db > report->threshold_db) {
        say(out, ", noise %.*f", decimals, report->noise_db);
    }
    say(out, ": %s", HEARING_OUTCOMES[report->verdict]);
    if (report->verdict == HEARING_HEARD) {
        say(out, ", degree %d", report->degree);
    }
}

static void explain_sight(const Sim *sim, const SightReport *report, Explanation *out)
{
    SightVerdict verdict = report->verdict;
    bool in_view = verdict_is_in_view(verdict);
    const char *name = sim_actor_name(sim, report->target);
    say(out, "%s", name ? name : "somebody");
    if (report->distance_m > 0 || in_view) {
        say(out, " %.1f m away, range %.1f", report->distance_m, report->range_m);
    }
    if (report->distance_m > 0 && verdict != SIGHT_TOO_FAR) {
        say(out, ", %.0f degrees off axis", report->off_axis_deg);
    }
    if (in_view || verdict == SIGHT_TOO_DARK) {
        say(out, ", light %.2f", report->light);
    }
    if (in_view || verdict == SIGHT_OBSCURED) {
        say(out, ", %.0f%% exposed, %.0f%% clear", 100 * report->exposure, 100 * report->clarity);
    }
    if (in_view) {
        say(out, ", moving %.1f m/s, awareness %.2f rising %.2f a second", report->speed_m_per_s, report->awareness,
            report->rate_per_s);
    }
    say(out, ": %s", SIGHT_OUTCOMES[verdict]);
}

static void explain_importance(const Sim *sim, const MixEvent *change, Explanation *out)
{
    float points[FACTOR_COUNT] = {0};
    mix_explain(sim, change->listener, change->emitter, points);
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        if (points[factor] > 0) {
            say(out, "%s%s %.0f", out->text[0] ? ", " : "", FACTOR_NAMES[factor], points[factor]);
        }
    }
}

bool explain_event(const Sim *sim, const Event *event, Explanation *explanation)
{
    explanation->text[0] = '\0';
    if (event->kind == EVENT_WHY_HEARING) {
        explain_hearing(sim, &event->why_hearing, explanation);
    } else if (event->kind == EVENT_WHY_SIGHT) {
        explain_sight(sim, &event->why_sight, explanation);
    } else if (event->kind == EVENT_MIX) {
        explain_importance(sim, &event->mix, explanation);
    }
    return explanation->text[0] != '\0';
}
