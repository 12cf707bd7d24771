// Alert levels and attention.
#include "mind/memory.h"

// How long after its last word a focus still counts as being sensed, and the NPC as being on its way.
#define RECENT_S 0.5
// A lesser sign belongs to the focus if somebody could have got there: this far, and then at this speed.
#define TRAIL_SLACK_M 3.0F
#define TRAIL_M_PER_S 6.0F

static float hold_s(const MindSettings *settings, AlertLevel level)
{
    return (const float[]){0, settings->suspicious_s, settings->searching_s, settings->alert_s}[level];
}

static void enter_level(Mind *mind, const MindSettings *settings, AlertLevel level, Cause cause, double now_s)
{
    if (level != mind->level) {
        mind->level = level;
        mind->cause = cause;
    }
    mind->calms_s = now_s + hold_s(settings, level);
}

// The focus has a clock of its own. Lesser things can keep the level up for ever, and must get their turn in the end.
static void fade_focus(Mind *mind, const MindSettings *settings, double now_s)
{
    mind->focus.importance = max_f(mind->focus.importance - settings->importance_fade, 0);
    mind->focus.fades_s = now_s + hold_s(settings, mind->level);
}

static void calm_one_step(Mind *mind, const MindSettings *settings, Cause cause, double now_s)
{
    if (mind->level > ALERT_IDLE) {
        enter_level(mind, settings, mind->level - 1, cause, now_s);
        fade_focus(mind, settings, now_s);
    }
}

static bool continues_focus(const Focus *focus, const Percept *percept, double now_s)
{
    if (percept->source == UNKNOWN_SOURCE || percept->source != focus->source) {
        return false;
    }
    float reach_m = TRAIL_SLACK_M + TRAIL_M_PER_S * (float)(now_s - focus->updated_s);
    return percept->importance >= focus->importance || vec3_distance(percept->at, focus->at) <= reach_m;
}

static bool outranks_focus(const Focus *focus, const Percept *percept, double now_s)
{
    bool must_be_greater = percept->yields && now_s - focus->updated_s < RECENT_S;
    return must_be_greater ? percept->importance > focus->importance : percept->importance >= focus->importance;
}

static void follow(Focus *focus, const Percept *percept, double now_s)
{
    focus->importance = max_f(focus->importance, percept->importance);
    focus->urge = percept->urge > focus->urge ? percept->urge : focus->urge;
    if (focus->in_view && percept->sense != SENSE_SIGHT) {
        return;
    }
    focus->cause = percept->cause;
    focus->at = percept->at;
    focus->velocity = percept->velocity;
    focus->certainty = percept->certainty;
    focus->in_view = percept->cause == CAUSE_SIGHT;
    focus->updated_s = now_s;
    focus->revision++;
}

static void turn_to(Mind *mind, const Percept *percept, double now_s)
{
    mind->focus = (Focus){.source = percept->source, .changed_s = now_s, .revision = mind->focus.revision};
    mind->redirected = true;
    follow(&mind->focus, percept, now_s);
}

static Uptake attend(Mind *mind, const Percept *percept, double now_s)
{
    if (mind->level > ALERT_IDLE && continues_focus(&mind->focus, percept, now_s)) {
        follow(&mind->focus, percept, now_s);
    } else if (mind->level == ALERT_IDLE || outranks_focus(&mind->focus, percept, now_s)) {
        turn_to(mind, percept, now_s);
    } else {
        return UPTAKE_OCCUPIED;
    }
    return UPTAKE_REDIRECTED;
}

Uptake mind_perceive(Mind *mind, const MindSettings *settings, const Percept *percept, double now_s)
{
    memory_note(mind, percept, now_s);
    if (percept->urge == ALERT_IDLE) {
        return UPTAKE_NOTED;
    }
    Uptake uptake = attend(mind, percept, now_s);
    if (percept->urge >= mind->level) {
        enter_level(mind, settings, percept->urge, percept->cause, now_s);
    }
    if (uptake == UPTAKE_REDIRECTED && percept->importance >= mind->focus.importance) {
        mind->focus.fades_s = now_s + hold_s(settings, mind->level);
    }
    return uptake;
}

void mind_think(Mind *mind, const MindSettings *settings, double now_s, MindNews *news)
{
    news->change_count = 0;
    memory_age(mind, settings, now_s, news);
    mind->focus.in_view &= now_s - mind->focus.updated_s <= IN_VIEW_S;
    float grace_s = now_s < mind->busy_s ? settings->persist_s : 0;
    if (now_s >= mind->calms_s + grace_s) {
        calm_one_step(mind, settings, CAUSE_DECAY, now_s);
    } else if (now_s >= mind->focus.fades_s + grace_s) {
        fade_focus(mind, settings, now_s);
    }
    news->previous_level = mind->reported_level;
    news->redirected = mind->redirected && mind->level > ALERT_IDLE;
    mind->reported_level = mind->level;
    mind->redirected = false;
}

void mind_persist(Mind *mind, double now_s)
{
    mind->busy_s = now_s + RECENT_S;
}

void mind_finish_search(Mind *mind, const MindSettings *settings, double now_s)
{
    calm_one_step(mind, settings, CAUSE_ALL_CLEAR, now_s);
}

void mind_stand_down(Mind *mind)
{
    mind->focus.importance = 0;
    if (mind->level <= mind->focus.urge) {
        mind->level = ALERT_IDLE;
        mind->cause = CAUSE_HARMLESS;
    }
}

void mind_set_level(Mind *mind, const MindSettings *settings, AlertLevel level, Cause cause, Vec3 at, double now_s)
{
    if (level == ALERT_IDLE) {
        mind->focus.in_view = false;
    } else if (mind->level == ALERT_IDLE) {
        turn_to(mind, &(Percept){.sense = SENSE_NONE, .cause = cause, .at = at, .urge = level}, now_s);
    }
    enter_level(mind, settings, level, cause, now_s);
    mind->focus.fades_s = mind->calms_s;
}
