// The reflected field can fall by 10 dB within a step through a doorway, so each narrow opening gets an anchor in it
// and one on either side. An opening with a door in it has its doorways instead.
#include "level/acoustics/bake/draft.h"

#define NARROWEST_M 0.5F
#define WIDEST_M 2.5F
#define SHORTEST_JAMB_M 0.8F
#define TALLEST_M 4.0F
#define ABOVE_SILL_M 1.5F
#define ASIDE_M 0.8F
#define APART_M 0.7F

// A gap between two buildings has no top, and is no opening of this kind. Both jambs find the same one.
static void note_opening(Draft *draft, Vec3 middle, Vec3 across, float width_m)
{
    Vec3 through = vec3(across.z, 0, -across.x);
    float up_m = TALLEST_M;
    float down_m = TALLEST_M;
    for (int side = -1; side <= 1; side += 2) {
        Vec3 from = vec3_add_scaled(middle, through, 3 * EDGE_CLEARANCE_M * (float)side);
        up_m = min_f(up_m, draft_room_m(draft, from, vec3(0, 1, 0), TALLEST_M));
        down_m = min_f(down_m, draft_room_m(draft, from, vec3(0, -1, 0), TALLEST_M));
    }
    float height_m = up_m + down_m;
    bool is_new = height_m > NARROWEST_M && height_m < TALLEST_M;
    for (const Aperture *other = draft->openings.items; is_new && other < END_OF(draft->openings); other++) {
        is_new = vec3_distance_squared(other->centre, middle) > square_f(TALLEST_M + 2 * ASIDE_M) ||
                 !aperture_is_crossed(other, vec3_add_scaled(middle, through, -2 * ASIDE_M),
                                      vec3_add_scaled(middle, through, 2 * ASIDE_M));
    }
    if (is_new) {
        ARRAY_PUSH(&draft->openings, (Aperture){vec3_raised(middle, (up_m - down_m) / 2), through, across, width_m / 2,
                                                height_m / 2, width_m * height_m});
    }
}

// `across` is the normal of one of the jamb's faces.
static void look_across(Draft *draft, Vec3 jamb, Vec3 across, DraftNodeArray *middles, DraftNodeArray *sides)
{
    // The ray has to land on the other jamb, and not slip past its edge.
    Vec3 through = vec3(across.z, 0, -across.x);
    float width_m = WIDEST_M;
    for (int side = -1; side <= 1; side += 2) {
        Vec3 from = vec3_add_scaled(vec3_add_scaled(jamb, across, EDGE_STANDOFF_M), through,
                                    3 * EDGE_CLEARANCE_M * (float)side);
        width_m = min_f(width_m, EDGE_STANDOFF_M + draft_room_m(draft, from, across, WIDEST_M));
    }
    Vec3 middle = vec3_add_scaled(jamb, across, width_m / 2);
    if (width_m < NARROWEST_M || width_m >= WIDEST_M || !draft_in_view(draft, jamb, middle) ||
        !draft_in_view(draft, vec3_add_scaled(middle, through, -1.5F * ASIDE_M),
                       vec3_add_scaled(middle, through, 1.5F * ASIDE_M))) {
        return;
    }
    note_opening(draft, middle, across, width_m);
    ARRAY_PUSH(middles, (DraftNode){middle, .edge = NO_EDGE});
    ARRAY_PUSH(sides, (DraftNode){vec3_add_scaled(middle, through, ASIDE_M), .edge = NO_EDGE});
    ARRAY_PUSH(sides, (DraftNode){vec3_add_scaled(middle, through, -ASIDE_M), .edge = NO_EDGE});
}

void draft_place_in_openings(Draft *draft)
{
    DraftNodeArray middles = {0};
    DraftNodeArray sides = {0};
    for (const DiffractionEdge *edge = draft->edges.items; edge < END_OF(draft->edges); edge++) {
        if (!edge_is_plain(edge) || edge->length_m < SHORTEST_JAMB_M || fabsf(edge->along.y) < 0.9F) {
            continue;
        }
        float up_m = min_f(ABOVE_SILL_M, 0.7F * edge->length_m);
        Vec3 jamb = edge_point(edge, edge->along.y > 0 ? up_m : edge->length_m - up_m);
        Vec3 aside = vec3_cross(edge->along, edge->inward);
        for (int face = -1; face <= 1; face += 2) {
            Vec3 normal =
                vec3_add_scaled(vec3_scale(edge->inward, -edge->half_sin), aside, edge->half_cos * (float)face);
            // The rim of a sheet looks straight across its opening.
            normal = edge->half_cos > 0.95F ? vec3_scale(edge->inward, -1) : normal;
            look_across(draft, jamb, vec3_unit_or(vec3_flat(normal), vec3(1, 0, 0)), &middles, &sides);
        }
    }
    // No anchor nearby can stand for the one in the opening itself.
    draft_thin(draft, &middles, &draft->nodes, draft->nodes.count, APART_M, NULL);
    draft_thin(draft, &sides, &draft->nodes, draft->corner_count, APART_M, NULL);
    ARRAY_FREE(&middles);
    ARRAY_FREE(&sides);
}
