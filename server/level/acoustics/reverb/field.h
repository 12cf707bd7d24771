// One source's reflected field, with the doors as they stand.
//
// The bake has every door shut. Here the power that falls on each door is passed through it, as far as it is open,
// and on from door to door. An open door also stops reflecting, which makes its room a little deader.
#pragma once

#include "level/acoustics/endpoint.h"
#include "level/acoustics/reverb/lookup.h"

// A source or a listener on one side of any door.
typedef struct FieldSide {
    ProbeBlend blend;
    Bands kept; // of the shut-door field, now that doors near it may be open
} FieldSide;

typedef struct FieldEnd {
    Vec3 at;
    uint32_t side_count; // 2 in a door, and 0 in a place too small for a probe
    FieldSide sides[2];
    Bands decay_m;
} FieldEnd;

// Scratch space for one thread. All zeroes but `obstacles` is ready for use.
typedef struct ReverbField {
    const Obstacles *obstacles;
    const Level *level;
    uint64_t revision_plus_one; // of the obstacles
    FieldEnd source;            // which the caller sets, after reverb_field_begin()
    float faintest;             // power that is not worth passing on

    bool is_spread; // through the doors, which the first listener with a door near it sets off
    struct DoorwayFlow *flows;
    IdArray reached, queue;
} ReverbField;

void reverb_field_free(ReverbField *field);
// The probes for one of its ties, or only the floor if it has none.
ProbeBlend reverb_blend_side(const Level *level, const Endpoint *endpoint, uint32_t tie);
// Call it before the next two, and again after the doors change.
void reverb_field_begin(ReverbField *field);
void reverb_field_end(const ReverbField *field, Vec3 at, const ProbeBlend *sides, uint32_t side_count, FieldEnd *end);
// As a share of the direct sound's power at 1 m. See reverb_between() for what it leaves out.
Bands reverb_field_at(ReverbField *field, const FieldEnd *listener);
