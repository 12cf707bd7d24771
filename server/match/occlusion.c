#include "match/occlusion.h"

#include "level/obstacles.h"

#define NARROWEST_PIECE_M 0.005F
#define SMOKE_STEP_M 0.15F

enum {
    // Only a cover of many small faces takes more. By then the rays have been spread over the whole shape.
    MAX_PROBES = 48,
    MAX_PIECES = 96,
};

typedef struct Fragment {
    Polygon polygon;
    Vec3 centre;
    float area_m2; // as the eye sees it
} Fragment;

// What is still in doubt.
typedef struct Fragments {
    const Sim *sim;
    Vec3 eye;
    uint32_t count;
    Fragment items[MAX_PIECES];
} Fragments;

static void add_piece(Fragments *pieces, const Polygon *polygon)
{
    if (polygon->count < 3 || pieces->count == MAX_PIECES) {
        return;
    }
    Vec3 first = polygon->corners[0];
    Vec3 twice_area = {0};
    Vec3 sum = {0};
    float length_m2 = 0;
    for (uint32_t i = 1; i < polygon->count; i++) {
        Vec3 spoke = vec3_sub(polygon->corners[i], first);
        twice_area = vec3_add(twice_area, vec3_cross(vec3_sub(polygon->corners[i - 1], first), spoke));
        sum = vec3_add(sum, spoke);
        length_m2 = max_f(length_m2, vec3_length_squared(spoke));
    }
    Vec3 centre = vec3_add_scaled(first, sum, 1 / (float)polygon->count);
    float area_m2 = fabsf(vec3_dot(twice_area, vec3_unit_or(vec3_sub(centre, pieces->eye), vec3(0, 1, 0)))) / 2;
    if (area_m2 > NARROWEST_PIECE_M * sqrtf(length_m2)) {
        pieces->items[pieces->count++] = (Fragment){*polygon, centre, area_m2};
    }
}

static void cut_out(Fragments *pieces, const RayFace *face, Vec3 apex)
{
    ShadowCaster caster = shadow_caster(face);
    Shadow shadow = shadow_of(&caster, apex);
    for (uint32_t place = pieces->count; place-- > 0;) {
        LitPieces lit;
        if (shadow_cut(&shadow, apex, &pieces->items[place].polygon, &lit)) {
            pieces->items[place] = pieces->items[--pieces->count];
            for (uint32_t i = 0; i < lit.count; i++) {
                add_piece(pieces, &lit.items[i]);
            }
        }
    }
}

static Fragment *largest(Fragments *pieces)
{
    Fragment *found = pieces->items;
    for (Fragment *piece = found + 1; piece < pieces->items + pieces->count; piece++) {
        found = piece->area_m2 > found->area_m2 ? piece : found;
    }
    return found;
}

// Smoke casts no sharp shadow. Where it hides the middle of a piece, any gap in it has to cross the rim.
static bool find_gap_in_smoke(const Sim *sim, Vec3 eye, const Fragment *piece, Vec3 *point)
{
    *point = piece->centre;
    const Polygon *rim = &piece->polygon;
    bool is_hidden = sim_is_obscured(sim, eye, *point);
    if (is_hidden && sim_one_cloud_obscures(sim, eye, rim->corners, rim->count)) {
        return false;
    }
    for (uint32_t i = 0; i < rim->count && is_hidden; i++) {
        Vec3 next = rim->corners[(i + 1) % rim->count];
        uint32_t steps = (uint32_t)min_f(vec3_distance(rim->corners[i], next) / SMOKE_STEP_M, 16) + 1;
        for (uint32_t step = 0; step < steps && is_hidden; step++) {
            *point = vec3_lerp(vec3_lerp(rim->corners[i], next, (float)step / (float)steps), piece->centre, 0.02F);
            is_hidden = sim_is_obscured(sim, eye, *point);
        }
    }
    return !is_hidden;
}

// An anchor inside a box, as in a prop's own or a vehicle's, is cut off from nothing.
static bool is_cut_off(const Obstacles *obstacles, const Silhouette *silhouette, Vec3 point, RayFace *by)
{
    return silhouette->has_anchor && obstacles_first_face(obstacles, silhouette->anchor, point, STOPS_BODIES, by) &&
           by->corner_count;
}

// True where the probe arrives. Otherwise less is left in doubt.
static bool probe(const Silhouette *silhouette, Fragments *pieces)
{
    const Obstacles *obstacles = sim_obstacles(pieces->sim);
    Fragment *piece = largest(pieces);
    Vec3 point;
    RayFace face;
    if (!find_gap_in_smoke(pieces->sim, pieces->eye, piece, &point)) {
        *piece = pieces->items[--pieces->count];
    } else if (obstacles_first_face(obstacles, pieces->eye, point, STOPS_SIGHT, &face)) {
        cut_out(pieces, &face, pieces->eye);
    } else if (is_cut_off(obstacles, silhouette, point, &face)) {
        cut_out(pieces, &face, silhouette->anchor);
    } else {
        return true;
    }
    return false;
}

bool occlusion_sees(const Sim *sim, Vec3 eye, const Silhouette *silhouette)
{
    Fragments pieces; // which is large, so its items are left unset
    pieces.sim = sim;
    pieces.eye = eye;
    pieces.count = 0;
    for (uint32_t i = 0; i < silhouette->count; i++) {
        add_piece(&pieces, &silhouette->polygons[i]);
    }
    for (int probes = 0; pieces.count && probes < MAX_PROBES; probes++) {
        if (probe(silhouette, &pieces)) {
            return true;
        }
    }
    return false;
}
