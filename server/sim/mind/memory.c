#include "mind/memory.h"

#include <assert.h>

#define ROUNDING_S 1e-3

static bool is_erased(const Belief *belief)
{
    return belief->updated_s == -INFINITY;
}

// It keeps its place until the next thought has reported the loss.
static void erase(Belief *belief)
{
    belief->updated_s = -INFINITY;
    for (int sense = 0; sense < SENSE_COUNT; sense++) {
        belief->by[sense].sensed_s = -INFINITY;
        belief->by[sense].fresh = false;
    }
}

static uint32_t place_of(const Mind *mind, uint32_t source)
{
    uint32_t place = 0;
    while (place < mind->belief_count && mind->beliefs[place].source != source) {
        place++;
    }
    return place;
}

const Belief *mind_belief(const Mind *mind, uint32_t source)
{
    uint32_t place = place_of(mind, source);
    return place < mind->belief_count && !is_erased(&mind->beliefs[place]) ? &mind->beliefs[place] : NULL;
}

bool mind_is_after(const Mind *mind, uint32_t source)
{
    const Belief *belief = mind_belief(mind, source);
    return (belief && belief->urge > EARSHOT_IDLE) || (mind->level > EARSHOT_IDLE && mind->focus.source == source);
}

bool mind_detects(const Mind *mind, uint32_t source, Sense sense)
{
    const Belief *belief = mind_belief(mind, source);
    return belief && belief->by[sense].tracking == EARSHOT_TRACKING_DETECTED;
}

float memory_belief_certainty(const Belief *belief, const MindSettings *settings, double now_s)
{
    return belief->certainty * clamp_f(1 - (float)(now_s - belief->updated_s) / settings->forget_s, 0, 1);
}

void mind_review(Mind *mind)
{
    mind->ages_s = 0;
}

void mind_forget(Mind *mind, uint32_t source)
{
    mind_review(mind);
    for (uint32_t i = 0; i < mind->belief_count; i++) {
        if (source == UNKNOWN_SOURCE || mind->beliefs[i].source == source) {
            erase(&mind->beliefs[i]);
        }
    }
    if (source == UNKNOWN_SOURCE || mind->rival.source == source) {
        mind->rival_until_s = 0;
    }
    if (source == UNKNOWN_SOURCE || mind->focus.source == source) {
        mind->focus.source = UNKNOWN_SOURCE;
        mind->focus.importance = 0;
        mind->focus.in_view = false;
    }
}

// Each second of age costs a belief five points of importance.
static double worth(const Belief *belief, double now_s)
{
    return belief->importance - 5 * (now_s - belief->updated_s);
}

const Belief *memory_most_pressing(const Mind *mind, double now_s)
{
    const Belief *most = NULL;
    for (const Belief *belief = mind->beliefs; belief < mind->beliefs + mind->belief_count; belief++) {
        if (belief->urge > EARSHOT_IDLE && worth(belief, now_s) > (most ? worth(most, now_s) : 0)) {
            most = belief;
        }
    }
    return most;
}

// Null where all that it remembers is worth more.
static Belief *make_room(Mind *mind, float importance, double now_s)
{
    if (mind->belief_count < MIND_MAX_BELIEFS) {
        return &mind->beliefs[mind->belief_count++];
    }
    Belief *least = mind->beliefs;
    for (Belief *belief = least + 1; belief < mind->beliefs + MIND_MAX_BELIEFS; belief++) {
        least = worth(belief, now_s) < worth(least, now_s) ? belief : least;
    }
    // The margin stops equals from pushing each other out in turn.
    if (mind->crowded_out.source != UNKNOWN_SOURCE || worth(least, now_s) + 10 > importance) {
        return NULL;
    }
    mind->crowded_out = *least;
    erase(&mind->crowded_out);
    return least;
}

static Belief *belief_for(Mind *mind, const Percept *percept, double now_s)
{
    uint32_t place = place_of(mind, percept->source);
    if (place < mind->belief_count) {
        return &mind->beliefs[place];
    }
    Belief *belief = make_room(mind, percept->importance, now_s);
    if (belief) {
        *belief = (Belief){.source = percept->source};
        erase(belief);
    }
    return belief;
}

static bool is_tracked(const Belief *belief, Sense sense)
{
    return belief->by[sense].fresh || belief->by[sense].tracking == EARSHOT_TRACKING_DETECTED;
}

static bool reports_continuously(const MindSettings *settings, Sense sense)
{
    return sense == EARSHOT_SIGHT ? settings->reports_sight_continuously : settings->reports_hearing_continuously;
}

bool memory_note(Mind *mind, const MindSettings *settings, const Percept *percept, double now_s)
{
    Belief *belief = percept->detects && percept->source != UNKNOWN_SOURCE ? belief_for(mind, percept, now_s) : NULL;
    if (!belief) {
        return false;
    }
    bool is_new = percept->sense == SENSE_NONE ? is_erased(belief) : !is_tracked(belief, percept->sense);
    // Ears do not correct eyes.
    if (percept->sense == EARSHOT_SIGHT || now_s - belief->by[EARSHOT_SIGHT].sensed_s > IN_VIEW_S) {
        belief->at = percept->at;
        belief->velocity = percept->velocity;
        belief->certainty = percept->certainty;
        belief->importance = percept->importance;
        belief->cause = percept->cause;
        belief->urge = percept->urge;
        belief->updated_s = now_s;
    }
    bool is_reported = is_new;
    if (percept->sense != SENSE_NONE) {
        is_reported |= reports_continuously(settings, percept->sense);
        belief->by[percept->sense].fresh |= is_reported;
        belief->by[percept->sense].sensed_s = now_s;
    }
    if (is_reported) {
        mind_review(mind);
    }
    return is_new;
}

static void track(Belief *belief, Sense sense, Tracking tracking, MindUpdate *update)
{
    assert(update->change_count < COUNT_OF(update->changes));
    bool again = belief->by[sense].tracking == tracking;
    belief->by[sense].tracking = tracking;
    update->changes[update->change_count++] = (TrackingChange){belief->source, sense, tracking, again, belief->at};
}

// Returns when it next changes, unless it is sensed again.
static double age_sense(Belief *belief, Sense sense, const MindSettings *settings, double now_s, MindUpdate *update)
{
    SenseTrace *trace = &belief->by[sense];
    double lost_s = trace->sensed_s + (sense == EARSHOT_SIGHT ? settings->lose_sight_s : settings->lose_hearing_s);
    double forgotten_s = lost_s + settings->forget_s;
    if (trace->fresh) {
        trace->fresh = false;
        if (reports_continuously(settings, sense) || trace->tracking != EARSHOT_TRACKING_DETECTED) {
            track(belief, sense, EARSHOT_TRACKING_DETECTED, update);
        }
        return lost_s;
    }
    if (trace->tracking == EARSHOT_TRACKING_DETECTED && now_s >= lost_s) {
        track(belief, sense, EARSHOT_TRACKING_LOST, update);
    }
    if (trace->tracking == EARSHOT_TRACKING_LOST && now_s >= forgotten_s) {
        track(belief, sense, EARSHOT_TRACKING_NONE, update);
    }
    return trace->tracking == EARSHOT_TRACKING_DETECTED ? lost_s
           : trace->tracking == EARSHOT_TRACKING_LOST   ? forgotten_s
                                                        : INFINITY;
}

// False once nothing is left of it.
static bool age_belief(Mind *mind, Belief *belief, const MindSettings *settings, double now_s, MindUpdate *update)
{
    double next_s = INFINITY;
    for (Sense sense = 0; sense < SENSE_COUNT; sense++) {
        double sense_s = age_sense(belief, sense, settings, now_s, update);
        next_s = sense_s < next_s ? sense_s : next_s;
    }
    if (next_s == INFINITY) {
        if (now_s - belief->updated_s >= settings->forget_s) {
            return false;
        }
        next_s = belief->updated_s + settings->forget_s - ROUNDING_S;
    }
    mind->ages_s = next_s < mind->ages_s ? next_s : mind->ages_s;
    return true;
}

void memory_age(Mind *mind, const MindSettings *settings, double now_s, MindUpdate *update)
{
    mind->ages_s = INFINITY;
    if (mind->crowded_out.source != UNKNOWN_SOURCE) {
        age_belief(mind, &mind->crowded_out, settings, now_s, update);
        mind->crowded_out.source = UNKNOWN_SOURCE;
    }
    for (uint32_t i = 0; i < mind->belief_count;) {
        if (age_belief(mind, &mind->beliefs[i], settings, now_s, update)) {
            i++;
        } else {
            mind->beliefs[i] = mind->beliefs[--mind->belief_count];
        }
    }
}
