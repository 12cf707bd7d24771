// A shadow as it falls on a billboard. There `u` runs across from -1 to 1, and `v` up from -1 to 1.
//
// Covering a billboard needs no polygons. A wall's shadow is as tall as it over some span of `u`, and so is a stack of
// lower shadows for as long as each overlaps the next.
#pragma once

#include "base/box.h"
#include "match/billboard.h"
#include "match/shadow.h"

#define SHADE_FAR 1e15F // beyond any billboard

// Lines `v = at_middle + slope * u`, one for each side of a shadow.
typedef struct ShadeLines {
    PerSide at_middle, slope;
} ShadeLines;

// It lies above all of its lower lines and below all of its upper ones. Those that it lacks are far off.
typedef struct Shade {
    ShadeLines lower, upper;
} Shade;

// False where it misses the billboard, and for the rare one that would need a fifth line.
bool shade_of(const Shadow *shadow, const Billboard *board, Shade *shade);
// The values of `v` that it covers at `u`.
Span shade_column(const Shade *shade, float u);
// The values of `u` at which no line of `lower` is above any of `upper`.
Span shade_overlap(const ShadeLines *upper, const ShadeLines *lower);

static inline bool span_is_empty(Span span)
{
    return span.enter > span.leave;
}

static inline Span span_shared(Span a, Span b)
{
    return (Span){max_f(a.enter, b.enter), min_f(a.leave, b.leave)};
}

// The values of `u` at which all of `at_middle + slope * u` are at least 0.
static inline Span span_above_zero(PerSide at_middle, PerSide slope)
{
    PerSide reach = at_middle / (sides_magnitude(slope) + 1e-20F);
    PerSide left = sides_choose(slope > 0, reach, sides_all(SHADE_FAR));
    PerSide right = sides_choose(slope > 0, sides_all(SHADE_FAR), reach);
    return (Span){-sides_least(left), sides_least(right)};
}

// How far behind the face the billboard's nearest corner is.
static inline float shade_clearance_m(const Shadow *shadow, const Billboard *board)
{
    return shadow_face_depth_m(shadow, board->centre) - fabsf(shadow->face_normal.y) * board->half_height_m -
           fabsf(shadow->face_normal.x * board->half_width.x + shadow->face_normal.z * board->half_width.z);
}

// The values of `u` at which the shadow alone covers the whole height.
static inline Span shade_full_height(const Shadow *shadow, const Billboard *board)
{
    Span span =
        span_above_zero(shadow_side_depths_m(shadow, board->centre) - sides_magnitude(shadow->y) * board->half_height_m,
                        shadow->x * board->half_width.x + shadow->z * board->half_width.z);
    return (Span){span.enter, min_f(span.leave, copysignf(SHADE_FAR, shade_clearance_m(shadow, board)))};
}
