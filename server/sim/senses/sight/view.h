// How well one pair of eyes can make out one target, in one look.
#pragma once

#include "sim/senses/senses.h"

// How far and how wide it sees.
typedef struct SightField {
    float range_m;
    float cosine, sine; // of half the angle
} SightField;

typedef struct SightView {
    const Sim *sim;
    const SightSettings *settings;
    SimScratch *scratch;
    RayBlocker *blockers; // as in Eyes; or null
    bool is_explained, measures_angle;
    EyeFrame frame;
    Vec3 feet;
    float height_m;
    float alertness_gain;
    SightField fields[2];              // for a target that it is not sure of, and for one that it is
    float focus_cosine, vertical_sine; // of half the angle
} SightView;

SightView view_of(const Sim *sim, const Actor *npc, SimScratch *scratch);

// False only where view_assess() would find the target too far away or out of view.
static inline bool view_may_hold(const SightView *view, const Actor *target, bool may_be_sure)
{
    const SightField *field = &view->fields[may_be_sure];
    const EyeFrame *frame = &view->frame;
    // The parts that count are straight above the feet of one who is upright, but a tilted gaze shifts them.
    float reach_m = actor_reach_m(target);
    float spread_m = 0.01F + (target->has_posture || actor_is_lying(target) ? reach_m : 0);
    Vec3 line = vec3_sub(target->at, frame->origin);
    float outside_m = fabsf(vec3_dot(line, frame->left)) * field->cosine - vec3_dot(line, frame->ahead) * field->sine;
    return (outside_m <= spread_m + reach_m * fabsf(frame->ahead.y)) &
           (vec3_length_squared(vec3_flat(line)) <= square_f(field->range_m + spread_m));
}

// SIGHT_NOTICING with a rate, or the reason why not. A target that the NPC is `sure` of is kept in a wider field, and
// may get no rate, since its meter is full.
void view_assess(const SightView *view, const Actor *target, bool sure, SightReport *report);
// Whether something bright at that point would be seen.
bool view_takes_in(const SightView *view, Vec3 point);
