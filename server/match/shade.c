#include "match/shade.h"

// An upright edge is leant by this much over the billboard's height, so that it is a line like the others.
#define LEAST_LEAN_M 1e-5F

// One that cuts nothing off the billboard, or that a triangle has twice; or else SHADOW_SIDES.
static int spare_side(const Shadow *shadow, SideMask is_idle)
{
    is_idle[3] |= shadow->x[3] == shadow->x[0] && shadow->y[3] == shadow->y[0] && shadow->z[3] == shadow->z[0];
    int side = 0;
    while (side < SHADOW_SIDES && !is_idle[side]) {
        side++;
    }
    return side;
}

bool shade_of(const Shadow *shadow, const Billboard *board, Shade *shade)
{
    // Each side's depth is `middle_m + across_m * u + up_m * v`.
    PerSide middle_m = shadow_side_depths_m(shadow, board->centre);
    PerSide across_m = shadow->x * board->half_width.x + shadow->z * board->half_width.z;
    PerSide up_m = shadow->y * board->half_height_m;
    PerSide spread_m = sides_magnitude(across_m) + sides_magnitude(up_m);
    if (sides_least(middle_m + spread_m) < 0) {
        return false;
    }
    if (shade_clearance_m(shadow, board) < 0) { // the face's own plane counts too
        int side = spare_side(shadow, middle_m >= spread_m);
        if (side == SHADOW_SIDES) {
            return false;
        }
        spread_m[side] = INFINITY;
        middle_m[side] = shadow_face_depth_m(shadow, board->centre);
        across_m[side] = vec3_dot(shadow->face_normal, board->half_width);
        up_m[side] = shadow->face_normal.y * board->half_height_m;
    }
    SideMask cuts = middle_m < spread_m, is_lower = cuts & (up_m > 0), is_upper = cuts & ~is_lower;
    PerSide lean_m = sides_magnitude(up_m) + LEAST_LEAN_M;
    PerSide at_middle = middle_m / lean_m, slope = across_m / lean_m;
    shade->lower = (ShadeLines){sides_choose(is_lower, -at_middle, sides_all(-SHADE_FAR)),
                                sides_choose(is_lower, -slope, sides_all(0))};
    shade->upper = (ShadeLines){sides_choose(is_upper, at_middle, sides_all(SHADE_FAR)),
                                sides_choose(is_upper, slope, sides_all(0))};
    return true;
}

Span shade_column(const Shade *shade, float u)
{
    return (Span){-sides_least(-shade->lower.at_middle - shade->lower.slope * u),
                  sides_least(shade->upper.at_middle + shade->upper.slope * u)};
}

Span shade_overlap(const ShadeLines *upper, const ShadeLines *lower)
{
    Span span = {-SHADE_FAR, SHADE_FAR};
    for (int side = 0; side < SHADOW_SIDES; side++) {
        if (upper->at_middle[side] < SHADE_FAR) {
            span = span_shared(
                span, span_above_zero(upper->at_middle[side] - lower->at_middle, upper->slope[side] - lower->slope));
        }
    }
    return span;
}
