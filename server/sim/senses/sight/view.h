// How well one pair of eyes can make out one target, in one look.
#pragma once

#include "sim/senses/senses.h"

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
    float field_cosine, kept_field_cosine, kept_field_sine, focus_cosine, vertical_sine; // of half the angle
} SightView;

SightView view_of(const Sim *sim, const Actor *npc, SimScratch *scratch);

// False only where no part of the target can be in the field of view.
static inline bool view_may_hold(const SightView *view, const Actor *target)
{
    Vec3 line = vec3_sub(target->at, view->frame.origin);
    float outside_m = fabsf(vec3_dot(line, view->frame.left)) * view->kept_field_cosine -
                      vec3_dot(line, view->frame.ahead) * view->kept_field_sine;
    return outside_m <= actor_reach_m(target) + 0.01F;
}

// SIGHT_NOTICING with a rate, or the reason why not. A target that the NPC is `sure` of is kept in a wider field.
void view_assess(const SightView *view, const Actor *target, bool sure, SightReport *report);
// Whether something bright at that point would be seen.
bool view_takes_in(const SightView *view, Vec3 point);
