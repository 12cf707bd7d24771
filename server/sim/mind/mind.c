// Alert levels and attention.
#include "mind/memory.h"

#include <assert.h>

// How long after its last word the NPC still counts as being on its way.
#define RECENT_S 0.5
// A lesser sign belongs to the focus if somebody could have got there: this far, and then at this speed.
#define TRAIL_SLACK_M 3.0F
#define TRAIL_M_PER_S 6.0F
// An enemy in view gives way to another at this share of its distance.
#define NEARER_SHARE 0.5F
// A focus that is still being sensed is kept for this many times `attention_s`.
#define SENSED_SPANS 3

static float duration_s(const MindSettings *settings, AlertLevel level)
{
    assert(level < ALERT_LEVEL_COUNT);
    return (const float[]){0, settings->suspicious_s, settings->searching_s, settings->alert_s}[level];
}

static void enter_level(Mind *mind, const MindSettings *settings, AlertLevel level, Cause cause, double now_s)
{
    if (level != mind->level) {
        mind->level = level;
        mind->cause = cause;
    }
    mind->calms_s = now_s + duration_s(settings, level);
    mind->is_only_held = false;
}

static void calm_to(Mind *mind, const MindSettings *settings, AlertLevel level, Cause cause, double now_s)
{
    enter_level(mind, settings, level > mind->held_level ? level : mind->held_level, cause, now_s);
    mind->is_only_held = level < mind->held_level;
}

// The focus has a clock of its own. Lesser things can keep the level up for ever, and must get their turn in the end.
static void fade_focus(Mind *mind, const MindSettings *settings, double now_s)
{
    mind->focus.importance = max_f(mind->focus.importance - settings->importance_fade, 0);
    mind->focus.fades_s = now_s + duration_s(settings, mind->level);
}

static void calm_one_step(Mind *mind, const MindSettings *settings, Cause cause, double now_s)
{
    if (mind->level > EARSHOT_IDLE) {
        calm_to(mind, settings, mind->level - 1, cause, now_s);
        fade_focus(mind, settings, now_s);
    }
}

static bool continues_focus(const Focus *focus, const Percept *percept, double now_s)
{
    if (percept->source == UNKNOWN_SOURCE || percept->source != focus->source) {
        return false;
    }
    float reach_m = TRAIL_SLACK_M + TRAIL_M_PER_S * (float)(now_s - focus->updated_s);
    return percept->importance >= focus->importance || focus->certainty <= BEARING_CERTAINTY ||
           vec3_distance(percept->at, focus->at) <= reach_m;
}

// Among equals, an enemy in view comes before one who is not, and what is still sensed before what has ceased.
// Otherwise it takes a while, and then a far nearer enemy or something new.
static bool outranks_focus(const Focus *focus, const MindSettings *settings, const Percept *percept, double now_s)
{
    if (percept->importance != focus->importance || percept->insists) {
        return percept->importance >= focus->importance;
    }
    double lately_s = now_s - settings->attention_s + 1e-6;
    if (focus->changed_s > lately_s) {
        return false;
    }
    bool has_had_its_turn = now_s - focus->changed_s >= SENSED_SPANS * settings->attention_s;
    if (focus->first_hand_s > lately_s && isfinite(focus->distance_m)) {
        return has_had_its_turn && percept->has_distance && percept->distance_m < NEARER_SHARE * focus->distance_m;
    }
    return percept->has_distance || focus->updated_s <= lately_s || (has_had_its_turn && !percept->yields);
}

static bool is_first_hand(Cause cause)
{
    return cause == EARSHOT_CAUSE_SIGHT || cause == EARSHOT_CAUSE_BODY || cause == EARSHOT_CAUSE_DAMAGE ||
           cause == EARSHOT_CAUSE_TOUCH;
}

static void follow(Focus *focus, const Percept *percept, double now_s)
{
    focus->importance = max_f(focus->importance, percept->importance);
    focus->urge = percept->urge > focus->urge ? percept->urge : focus->urge;
    if (focus->in_view && percept->sense != EARSHOT_SIGHT) {
        return;
    }
    focus->cause = percept->cause;
    focus->at = percept->at;
    focus->velocity = percept->velocity;
    focus->certainty = percept->certainty;
    focus->in_view = percept->cause == EARSHOT_CAUSE_SIGHT;
    focus->updated_s = now_s;
    focus->revision++;
    if (is_first_hand(percept->cause)) {
        focus->first_hand_s = now_s;
        focus->distance_m = percept->has_distance ? percept->distance_m : INFINITY;
    }
}

static void turn_to(Mind *mind, const Percept *percept, double now_s)
{
    mind->focus = (Focus){
        .source = percept->source, .changed_s = now_s, .first_hand_s = -INFINITY, .revision = mind->focus.revision};
    mind->rival_until_s = 0;
    mind->redirected = true;
    follow(&mind->focus, percept, now_s);
}

static PerceptResponse attend(Mind *mind, const MindSettings *settings, const Percept *percept, double now_s)
{
    if (mind->level > EARSHOT_IDLE && continues_focus(&mind->focus, percept, now_s)) {
        follow(&mind->focus, percept, now_s);
    } else if (mind->level == EARSHOT_IDLE || outranks_focus(&mind->focus, settings, percept, now_s)) {
        turn_to(mind, percept, now_s);
    } else {
        return RESPONSE_OCCUPIED;
    }
    return RESPONSE_REDIRECTED;
}

// An equal that came too soon gets its turn after all. What is seen or touched needs none: the next look brings it
// again.
static void keep_rival(Mind *mind, const MindSettings *settings, const Percept *percept, double now_s)
{
    if (percept->importance == mind->focus.importance && !percept->has_distance) {
        mind->rival = *percept;
        mind->rival_until_s = now_s + settings->attention_s;
    }
}

static void reconsider_rival(Mind *mind, const MindSettings *settings, double now_s)
{
    if (now_s < mind->rival_until_s && mind->level > EARSHOT_IDLE &&
        outranks_focus(&mind->focus, settings, &mind->rival, now_s)) {
        turn_to(mind, &mind->rival, now_s);
        mind->focus.fades_s = now_s + duration_s(settings, mind->level);
    }
}

PerceptResponse mind_perceive(Mind *mind, const MindSettings *settings, const Percept *percept, double now_s)
{
    assert(percept->sense <= SENSE_NONE && percept->urge < ALERT_LEVEL_COUNT);
    bool is_new_target = memory_note(mind, settings, percept, now_s);
    if (percept->urge == EARSHOT_IDLE) {
        return RESPONSE_NOTED;
    }
    // One more step of somebody who has been heard all along is no news.
    Percept weighed = *percept;
    weighed.yields |= percept->detects && percept->source != UNKNOWN_SOURCE && !is_new_target;
    PerceptResponse response = attend(mind, settings, &weighed, now_s);
    if (response == RESPONSE_OCCUPIED && !percept->yields) {
        keep_rival(mind, settings, &weighed, now_s);
    }
    if (percept->urge >= mind->level) {
        enter_level(mind, settings, percept->urge, percept->cause, now_s);
    }
    if (response == RESPONSE_REDIRECTED && percept->importance >= mind->focus.importance) {
        mind->focus.fades_s = now_s + duration_s(settings, mind->level);
    }
    return response;
}

void mind_think(Mind *mind, const MindSettings *settings, double now_s, MindUpdate *update)
{
    update->change_count = 0;
    if (now_s >= mind->ages_s) {
        memory_age(mind, settings, now_s, update);
    }
    reconsider_rival(mind, settings, now_s);
    mind->focus.in_view &= now_s - mind->focus.updated_s <= IN_VIEW_S;
    float grace_s = now_s < mind->busy_s ? settings->persist_s : 0;
    if (now_s >= mind->calms_s + grace_s) {
        calm_one_step(mind, settings, EARSHOT_CAUSE_DECAY, now_s);
    } else if (now_s >= mind->focus.fades_s + grace_s) {
        fade_focus(mind, settings, now_s);
    }
    update->previous_level = mind->reported_level;
    update->redirected = mind->redirected && mind->level > EARSHOT_IDLE;
    mind->reported_level = mind->level;
    mind->redirected = false;
}

void mind_persist(Mind *mind, double now_s)
{
    mind->busy_s = now_s + RECENT_S;
}

void mind_finish_search(Mind *mind, const MindSettings *settings, double now_s)
{
    calm_one_step(mind, settings, EARSHOT_CAUSE_ALL_CLEAR, now_s);
}

void mind_stand_down(Mind *mind)
{
    mind->focus.importance = 0;
    if (mind->level <= mind->focus.urge) {
        mind->level = mind->held_level;
        mind->is_only_held = mind->held_level > EARSHOT_IDLE;
        mind->cause = EARSHOT_CAUSE_HARMLESS;
    }
}

static void recall(Mind *mind, const Belief *belief, double now_s)
{
    Percept percept = {SENSE_NONE,       belief->cause,     belief->source, belief->at,
                       belief->velocity, belief->certainty, belief->urge,   .importance = belief->importance};
    turn_to(mind, &percept, belief->updated_s);
    mind->focus.changed_s = now_s;
}

void mind_rule_out(Mind *mind, const MindSettings *settings, uint32_t source, double now_s)
{
    bool was_focus = mind->level > EARSHOT_IDLE && mind->focus.source == source;
    mind_forget(mind, source);
    if (!was_focus) {
        return;
    }
    const Belief *next = memory_most_pressing(mind, now_s);
    AlertLevel level = mind->level > EARSHOT_SUSPICIOUS ? EARSHOT_SUSPICIOUS : EARSHOT_IDLE;
    if (next) {
        recall(mind, next, now_s);
        level = next->urge < mind->level ? next->urge : mind->level;
    }
    calm_to(mind, settings, level, EARSHOT_CAUSE_ALL_CLEAR, now_s);
    mind->focus.fades_s = mind->calms_s;
}

void mind_set_level(Mind *mind, const MindSettings *settings, AlertLevel level, Cause cause, Vec3 at, double now_s)
{
    if (level == EARSHOT_IDLE) {
        mind->focus.in_view = false;
    } else if (mind->level == EARSHOT_IDLE) {
        turn_to(mind, &(Percept){.sense = SENSE_NONE, .cause = cause, .at = at, .urge = level}, now_s);
    }
    enter_level(mind, settings, level, cause, now_s);
    mind->focus.fades_s = mind->calms_s;
}

void mind_hold_level(Mind *mind, AlertLevel level)
{
    mind->held_level = level;
}

void mind_rise_to_held_level(Mind *mind, const MindSettings *settings, Vec3 at, double now_s)
{
    if (mind->level < mind->held_level) {
        mind_set_level(mind, settings, mind->held_level, EARSHOT_CAUSE_SCRIPT, at, now_s);
        mind->is_only_held = true;
    }
}
