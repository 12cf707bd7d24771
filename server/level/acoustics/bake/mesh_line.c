#include "level/acoustics/bake/mesh_line.h"

#define SAMPLE_SPACING_M 0.25F // less than the narrowest opening that must carry sound
#define SHORTEST_EDGE_M (2 * EDGE_CLEARANCE_M)
#define RING_RADIUS_M 0.02F
#define RING_START_RADIANS 0.37F
#define GENTLEST_BEND_RADIANS 0.01F
#define SAME_SHAPE_RADIANS 0.02F

enum {
    RING_CHORDS = 6
};

// The widest angle between faces.
typedef struct Gap {
    float middle_radians, width_radians;
} Gap;

typedef struct Ring {
    Vec3 points[RING_CHORDS];
    Gap own_gap;     // between the line's own faces
    int first_chord; // in the middle of that
} Ring;

static Vec3 direction_at(const MeshLine *line, float radians)
{
    return vec3_add_scaled(vec3_scale(line->zero, cosf(radians)), line->quarter, sinf(radians));
}

static void add_face(FaceAngles *faces, const MeshLine *line, Vec3 direction)
{
    if (faces->count < MOST_FACES) {
        faces->radians[faces->count++] = atan2f(vec3_dot(direction, line->quarter), vec3_dot(direction, line->zero));
    }
}

static Gap widest_gap(const FaceAngles *faces)
{
    Gap widest = {0, 0};
    for (uint32_t i = 0; i < faces->count; i++) {
        float width = 2 * PI_F;
        for (uint32_t j = 0; j < faces->count; j++) {
            float turn = faces->radians[j] - faces->radians[i];
            if (turn != 0) {
                width = min_f(width, turn < 0 ? turn + 2 * PI_F : turn);
            }
        }
        if (width > widest.width_radians) {
            widest = (Gap){faces->radians[i] + width / 2, width};
        }
    }
    return widest;
}

static bool is_convex(Gap gap)
{
    return gap.width_radians > PI_F + GENTLEST_BEND_RADIANS;
}

MeshLine mesh_line_of(const Mesh *mesh, const TriangleSide *sides, uint32_t side_count)
{
    MeshLine line = {.start = mesh_corner(mesh, sides->triangle, (int)sides->corner)};
    Vec3 span = vec3_sub(mesh_corner(mesh, sides->triangle, (int)(sides->corner + 1) % 3), line.start);
    line.length_m = vec3_length(span);
    line.along = vec3_unit_or(span, vec3(1, 0, 0));
    line.zero = vec3_unit_or(vec3_cross(mesh_area_normal(mesh, sides->triangle), line.along), vec3(0, 1, 0));
    line.quarter = vec3_cross(line.along, line.zero);
    for (const TriangleSide *side = sides; side < sides + side_count; side++) {
        add_face(&line.faces, &line,
                 vec3_sub(mesh_corner(mesh, side->triangle, (int)(side->corner + 2) % 3), line.start));
    }
    return line;
}

static bool feel_chord(const EdgeTracer *tracer, const MeshLine *line, Vec3 centre, Vec3 from, Vec3 to,
                       FaceAngles *faces)
{
    RayHit hit;
    if (!rays_first_hit(tracer->rays, from, to, tracer->stops, &hit)) {
        return false;
    }
    Vec3 direction = vec3_sub(hit.at, centre);
    // Far from the origin a normal is much more exact than a step of 2 cm.
    if (fabsf(vec3_dot(direction, hit.normal)) < RING_RADIUS_M / 5) {
        direction = vec3_add_scaled(direction, hit.normal, -vec3_dot(direction, hit.normal));
    }
    add_face(faces, line, direction);
    return true;
}

// Most lines lie against another surface, so it stops as soon as the gap is too narrow to matter.
static Gap feel_gap(const EdgeTracer *tracer, const MeshLine *line, const Ring *ring, float along_m,
                    float narrowest_radians)
{
    Vec3 centre = vec3_add_scaled(line->start, line->along, along_m);
    FaceAngles faces = line->faces;
    Gap gap = ring->own_gap;
    for (int i = 0; i < RING_CHORDS && gap.width_radians > narrowest_radians; i++) {
        int chord = (ring->first_chord + RING_CHORDS + (i % 2 ? -(i + 1) / 2 : i / 2)) % RING_CHORDS;
        Vec3 from = vec3_add(centre, ring->points[chord]);
        Vec3 to = vec3_add(centre, ring->points[(chord + 1) % RING_CHORDS]);
        if (feel_chord(tracer, line, centre, from, to, &faces)) {
            feel_chord(tracer, line, centre, to, from, &faces);
            gap = widest_gap(&faces);
        }
    }
    return gap;
}

static bool has_shape(const EdgeTracer *tracer, const MeshLine *line, const Ring *ring, float along_m, Gap a)
{
    Gap b = feel_gap(tracer, line, ring, along_m, a.width_radians - 2 * SAME_SHAPE_RADIANS);
    return fabsf(a.width_radians - b.width_radians) < SAME_SHAPE_RADIANS &&
           fabsf(remainderf(a.middle_radians - b.middle_radians, 2 * PI_F)) < SAME_SHAPE_RADIANS;
}

// How far along the edge's line one gets from `from_m` towards `to_m`.
static float reach_m(const EdgeTracer *tracer, const DiffractionEdge *edge, float from_m, float to_m)
{
    float direction = to_m < from_m ? -1 : 1;
    RayHit hit;
    Vec3 beyond = edge_point(edge, to_m + direction * EDGE_CLEARANCE_M);
    if (!rays_first_hit(tracer->rays, edge_point(edge, from_m), beyond, tracer->stops, &hit)) {
        return to_m;
    }
    return from_m + direction * max_f(0, hit.distance_m - EDGE_CLEARANCE_M);
}

static DiffractionEdge whole_edge(const MeshLine *line, Gap gap)
{
    Vec3 outward = direction_at(line, gap.middle_radians);
    float half_solid = PI_F - gap.width_radians / 2;
    return (DiffractionEdge){
        .start = vec3_add_scaled(line->start, outward, EDGE_CLEARANCE_M),
        .along = line->along,
        .inward = vec3_scale(outward, -1),
        .half_cos = cosf(half_solid),
        .half_sin = sinf(half_solid),
    };
}

// Where between two places the edge stops having this shape, as it does where another wall takes over.
static float shape_ends_m(const EdgeTracer *tracer, const MeshLine *line, const Ring *ring, Gap gap, float like_m,
                          float other_m)
{
    if (has_shape(tracer, line, ring, lerp_f(like_m, other_m, 0.97F), gap)) {
        return other_m;
    }
    for (int halving = 0; halving < 6; halving++) {
        float middle_m = (like_m + other_m) / 2;
        *(has_shape(tracer, line, ring, middle_m, gap) ? &like_m : &other_m) = middle_m;
    }
    return other_m;
}

static Ring ring_round(const MeshLine *line)
{
    Ring ring = {.own_gap = widest_gap(&line->faces)};
    float chord_radians = 2 * PI_F / RING_CHORDS;
    for (int chord = 0; chord < RING_CHORDS; chord++) {
        ring.points[chord] =
            vec3_scale(direction_at(line, RING_START_RADIANS + 2 * PI_F * (float)chord / RING_CHORDS), RING_RADIUS_M);
    }
    ring.first_chord =
        (int)((ring.own_gap.middle_radians + 2 * PI_F - RING_START_RADIANS) / chord_radians) % RING_CHORDS;
    return ring;
}

void mesh_line_trace(const EdgeTracer *tracer, const MeshLine *line, EdgeArray *edges)
{
    Ring round = ring_round(line);
    const Ring *ring = &round;
    float step_m = line->length_m / ceilf(line->length_m / SAMPLE_SPACING_M);
    uint32_t sample_count = (uint32_t)lroundf(line->length_m / step_m);
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        float at_m = ((float)sample + 0.5F) * step_m;
        Gap gap = feel_gap(tracer, line, ring, at_m, PI_F + GENTLEST_BEND_RADIANS / 2);
        if (!is_convex(gap)) {
            continue;
        }
        DiffractionEdge edge = whole_edge(line, gap);
        float first_m = reach_m(tracer, &edge, at_m, max_f(0, at_m - step_m));
        float last_m = reach_m(tracer, &edge, at_m, line->length_m);
        first_m = shape_ends_m(tracer, line, ring, gap, at_m, first_m);
        while (sample + 1 < sample_count && at_m + step_m <= last_m &&
               has_shape(tracer, line, ring, at_m + step_m, gap)) {
            at_m = ((float)++sample + 0.5F) * step_m;
        }
        last_m = shape_ends_m(tracer, line, ring, gap, at_m, min_f(last_m, at_m + step_m));
        edge.start = edge_point(&edge, first_m);
        edge.length_m = last_m - first_m;
        ARRAY_PUSH(edges, edge);
    }
}

bool mesh_line_as_edge(const MeshLine *line, DiffractionEdge *edge)
{
    Gap gap = widest_gap(&line->faces);
    if (line->length_m < SHORTEST_EDGE_M || !is_convex(gap)) {
        return false;
    }
    *edge = whole_edge(line, gap);
    edge->start = edge_point(edge, EDGE_CLEARANCE_M);
    edge->length_m = line->length_m - 2 * EDGE_CLEARANCE_M;
    return true;
}

// An edge's ends were trimmed by its clearance.
MeshLine mesh_line_of_edge(const DiffractionEdge *edge)
{
    float half_solid = atan2f(edge->half_sin, edge->half_cos);
    return (MeshLine){vec3_add_scaled(edge_point(edge, -EDGE_CLEARANCE_M), edge->inward, EDGE_CLEARANCE_M),
                      edge->along,
                      edge->inward,
                      vec3_cross(edge->along, edge->inward),
                      edge->length_m + 2 * EDGE_CLEARANCE_M,
                      {{-half_solid, half_solid}, 2}};
}
