// A straight convex edge of the level: the only kind of place where a shortest path through the air can bend.
#pragma once

#include "base/vec3.h"

// An edge's line runs this far out from the real one, so that rays along a path graze nothing.
#define EDGE_CLEARANCE_M 0.01F

typedef struct Edge {
    Vec3 start;
    float length_m;
    Vec3 along;     // unit length
    float half_cos; // of half the angle that the solid fills: 1 at the rim of a sheet, near 0 on a gentle ridge
    Vec3 inward;    // unit length, into the middle of the solid
    float half_sin;
} Edge;

// A point as an edge sees it.
typedef struct EdgeView {
    float along_m, inward_m, aside_m;
    float away_m; // from the edge's line
} EdgeView;

static inline Vec3 edge_point(const Edge *edge, float along_m)
{
    return vec3_add_scaled(edge->start, edge->along, along_m);
}

static inline EdgeView edge_view(const Edge *edge, Vec3 point)
{
    Vec3 offset = vec3_sub(point, edge->start);
    EdgeView view = {vec3_dot(offset, edge->along), vec3_dot(offset, edge->inward),
                     vec3_dot(offset, vec3_cross(edge->along, edge->inward)), 0};
    view.away_m = sqrtf(square_f(view.inward_m) + square_f(view.aside_m));
    return view;
}

// Whether the edge's own faces hide it from the point.
static inline bool edge_faces_away(const Edge *edge, EdgeView point)
{
    return point.inward_m * edge->half_sin - fabsf(point.aside_m) * edge->half_cos > 0;
}

// Whether a string from `a` to `b` would catch on the edge, if that had no ends.
static inline bool edge_catches(const Edge *edge, EdgeView a, EdgeView b)
{
    float a_aside_m = fabsf(a.aside_m);
    float b_aside_m = fabsf(b.aside_m);
    bool crosses_middle = (a.aside_m * b.aside_m < 0) & (a.inward_m * b_aside_m + b.inward_m * a_aside_m > 0);
    bool a_behind = edge_faces_away(edge, a);
    bool b_behind = edge_faces_away(edge, b);
    return crosses_middle | a_behind | b_behind;
}

// Unfolded about the edge, the shortest path from `a` to `b` by way of it is straight, and meets it at this share of
// the way between them.
static inline float edge_unfolded_share(EdgeView a, EdgeView b)
{
    return a.away_m / (a.away_m + b.away_m + 1e-9F);
}

// Where on the edge that path touches.
static inline float edge_touch_m(const Edge *edge, EdgeView a, EdgeView b)
{
    return clamp_f(lerp_f(a.along_m, b.along_m, edge_unfolded_share(a, b)), 0, edge->length_m);
}
