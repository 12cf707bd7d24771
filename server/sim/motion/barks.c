// A bark marks a change in the mind. The game chooses the words.
#include "motion/walker.h"

static bool has_lost_sight(const Mind *mind)
{
    const Belief *belief = mind_belief(mind, mind->focus.source);
    return !belief || belief->by[EARSHOT_SIGHT].tracking != EARSHOT_TRACKING_DETECTED;
}

static int reason_to_bark(Barking *barking, const Mind *mind)
{
    const Focus *focus = &mind->focus;
    if (mind->level == EARSHOT_IDLE) {
        barking->saw = false;
        return EARSHOT_BARK_ALL_CLEAR;
    }
    if (focus->in_view && mind->level == EARSHOT_ALERT && !barking->saw) {
        barking->saw = true;
        return EARSHOT_BARK_SAW_SOMEONE;
    }
    barking->saw &= mind->cause != EARSHOT_CAUSE_ALL_CLEAR; // it has not lost an enemy whom it saw fall
    if (barking->saw) {
        barking->saw = focus->in_view || !has_lost_sight(mind);
        return barking->saw ? -1 : EARSHOT_BARK_LOST_THEM;
    }
    if (mind->level > barking->level || focus->changed_s != barking->focus_changed_s) {
        bool heard = focus->cause == EARSHOT_CAUSE_SOUND || focus->cause == EARSHOT_CAUSE_DISTRACTION ||
                     focus->cause == EARSHOT_CAUSE_WARNING;
        return heard ? EARSHOT_BARK_HEARD_SOMETHING : EARSHOT_BARK_NOTICED_SOMETHING;
    }
    return -1;
}

bool barks_choose(Walker *walker, double now_s, BarkReason *bark)
{
    Barking *barking = &walker->barking;
    const Mind *mind = walker->profile.mind;
    if (mind->level == EARSHOT_IDLE && barking->level == EARSHOT_IDLE) {
        return false;
    }
    const MotionSettings *settings = walker->profile.settings;
    int reason = reason_to_bark(barking, mind);
    barking->level = mind->level;
    barking->focus_changed_s = mind->focus.changed_s;
    if (reason < 0 || !settings->barks || now_s < barking->allowed_s[reason]) {
        return false;
    }
    barking->allowed_s[reason] = now_s + settings->bark_cooldown_s;
    *bark = (BarkReason)reason;
    return true;
}
