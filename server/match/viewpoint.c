#include "match/viewpoint.h"

#include "level/obstacles.h"

#include <string.h>

// A face whose plane passes nearer to the eye than this is edge-on, and rounding decides what it hides.
#define EDGE_ON_M 0.01F

enum {
    MAX_IDLE_LOOKS = 5,
    MAX_CUTS = 24, // of one rectangle
};

// ---- Occluders ----

void occluders_age(Occluders *occluders)
{
    for (uint32_t i = occluders->faces.count; i-- > 0;) {
        if (occluders->faces.items[i].idle_looks++ >= MAX_IDLE_LOOKS) {
            occluders->faces.items[i] = occluders->faces.items[--occluders->faces.count];
        }
    }
}

void viewpoint_begin(Viewpoint *viewpoint, const Sim *sim, Occluders *occluders, Vec3 eye)
{
    if (occluders->revision != obstacles_revision(sim_obstacles(sim))) {
        occluders->revision = obstacles_revision(sim_obstacles(sim));
        occluders->faces.count = 0;
    }
    viewpoint->sim = sim;
    viewpoint->occluders = occluders;
    viewpoint->eye = eye;
    viewpoint->shadow_count = 0;
    memset(viewpoint->by_bearing, 0, sizeof viewpoint->by_bearing);
}

// ---- Shadows by bearing ----

// Rises with the angle round the vertical, with no trigonometry.
static uint32_t bearing_of(Vec3 offset)
{
    float share = (1 + offset.x / (fabsf(offset.x) + fabsf(offset.z) + 1e-6F)) / 4;
    return (uint32_t)((offset.z < 0 ? 1 - share : share) * VIEWPOINT_BEARINGS) % VIEWPOINT_BEARINGS;
}

static void file_shadow(Viewpoint *viewpoint, uint32_t place)
{
    const RayFace *face = &viewpoint->occluders->faces.items[place].face;
    viewpoint->shadows[place] = shadow_of(face, viewpoint->eye);
    if (viewpoint->shadows[place].face_m < EDGE_ON_M) {
        return;
    }
    // Counted from the bearing opposite the first corner.
    uint32_t start = bearing_of(vec3_sub(face->corners[0], viewpoint->eye)) + VIEWPOINT_BEARINGS / 2;
    uint32_t first = VIEWPOINT_BEARINGS / 2;
    uint32_t last = first;
    for (uint32_t i = 1; i < face->corner_count; i++) {
        uint32_t turn = (bearing_of(vec3_sub(face->corners[i], viewpoint->eye)) - start) % VIEWPOINT_BEARINGS;
        first = min_u32(first, turn);
        last = max_u32(last, turn);
    }
    if (last - first >= VIEWPOINT_BEARINGS / 2) { // it is overhead or underfoot
        first = 0;
        last = VIEWPOINT_BEARINGS - 1;
    }
    for (uint32_t turn = first; turn <= last; turn++) {
        viewpoint->by_bearing[(start + turn) % VIEWPOINT_BEARINGS][place / 64] |= (uint64_t)1 << place % 64;
    }
}

static inline float least_of(PerSide sides_m, float face_m)
{
    return min_f(min_f(min_f(sides_m[0], sides_m[1]), min_f(sides_m[2], sides_m[3])), face_m);
}

static inline float depth_in(const Shadow *shadow, Vec3 offset)
{
    return least_of(shadow_side_depths_m(shadow, offset), shadow_face_depth_m(shadow, offset));
}

// The one that holds the point farthest from its edges, or null.
static const Shadow *known_shadow(Viewpoint *viewpoint, Vec3 point)
{
    while (viewpoint->shadow_count < viewpoint->occluders->faces.count) {
        file_shadow(viewpoint, viewpoint->shadow_count++);
    }
    Vec3 offset = vec3_sub(point, viewpoint->eye);
    const uint64_t *words = viewpoint->by_bearing[bearing_of(offset)];
    uint32_t best = MAX_OCCLUDERS;
    float best_m = 0;
    for (uint32_t word = 0; word * 64 < viewpoint->shadow_count; word++) {
        for (uint64_t bits = words[word]; bits; bits &= bits - 1) {
            uint32_t place = word * 64 + (uint32_t)__builtin_ctzll(bits);
            float depth_m = depth_in(&viewpoint->shadows[place], offset);
            best = depth_m > best_m ? place : best;
            best_m = max_f(depth_m, best_m);
        }
    }
    if (best == MAX_OCCLUDERS) {
        return NULL;
    }
    viewpoint->occluders->faces.items[best].idle_looks = 0;
    return &viewpoint->shadows[best];
}

// False where nothing solid is in the way.
static bool cast(Viewpoint *viewpoint, Vec3 point, RayFace *face)
{
    if (!obstacles_first_face(sim_obstacles(viewpoint->sim), viewpoint->eye, point, STOPS_SIGHT, face)) {
        return false;
    }
    if (face->corner_count && viewpoint->occluders->faces.count < MAX_OCCLUDERS) {
        ARRAY_PUSH(&viewpoint->occluders->faces, (Occluder){.face = *face});
    }
    return true;
}

// ---- Covering a shape ----

// Upright, and facing the eye.
typedef struct Billboard {
    Vec3 centre, half_width;
    float half_height_m;
} Billboard;

typedef struct Stretch {
    float middle_m, half_m;
} Stretch;

// What a box's front and back cover together, along one axis. The back looks smaller by `back_scale`.
static Stretch seen_stretch(float middle_m, float half_m, float back_scale)
{
    float low_m = min_f(middle_m - half_m, (middle_m - half_m) * back_scale);
    float high_m = max_f(middle_m + half_m, (middle_m + half_m) * back_scale);
    return (Stretch){(low_m + high_m) / 2, (high_m - low_m) / 2};
}

// One that has all of the shape behind it. False where the shape is too near for that.
static bool find_billboard(Vec3 eye, Upright bounds, Vec3 travel, Billboard *board)
{
    Vec3 line = vec3_sub(bounds.centre, eye);
    float range_m = vec3_length(vec3_flat(line));
    Vec3 ahead = vec3_scale(vec3_flat(line), 1 / max_f(range_m, 1e-6F));
    Vec3 across = vec3(ahead.z, 0, -ahead.x);
    float front_m = range_m - bounds.half_width_m + min_f(vec3_dot(travel, ahead), 0);
    float back_scale = front_m / (range_m + bounds.half_width_m + max_f(vec3_dot(travel, ahead), 0));
    float aside_m = vec3_dot(travel, across) / 2;
    Stretch width = seen_stretch(aside_m, bounds.half_width_m + fabsf(aside_m), back_scale);
    Stretch height = seen_stretch(line.y + travel.y / 2, bounds.half_height_m + fabsf(travel.y) / 2, back_scale);
    Vec3 centre = vec3_add_scaled(vec3_add_scaled(eye, ahead, front_m), across, width.middle_m);
    *board = (Billboard){vec3_raised(centre, height.middle_m), vec3_scale(across, width.half_m), height.half_m};
    return back_scale > 0.5F; // which also bounds how much wider the shadows' overlap is at the back
}

static Polygon polygon_of(const Billboard *board)
{
    Vec3 left = vec3_sub(board->centre, board->half_width);
    Vec3 right = vec3_add(board->centre, board->half_width);
    return (Polygon){4,
                     {vec3_raised(left, -board->half_height_m), vec3_raised(right, -board->half_height_m),
                      vec3_raised(right, board->half_height_m), vec3_raised(left, board->half_height_m)}};
}

static PerSide magnitudes(PerSide values)
{
    return (PerSide){fabsf(values[0]), fabsf(values[1]), fabsf(values[2]), fabsf(values[3])};
}

static bool holds_billboard(const Shadow *shadow, const Billboard *board)
{
    Vec3 offset = vec3_sub(board->centre, shadow->apex);
    PerSide sides_m = shadow_side_depths_m(shadow, offset) - magnitudes(shadow->y) * board->half_height_m -
                      magnitudes(shadow->x * board->half_width.x + shadow->z * board->half_width.z);
    float face_m = shadow_face_depth_m(shadow, offset) - fabsf(shadow->face_normal.y) * board->half_height_m -
                   fabsf(vec3_dot(shadow->face_normal, board->half_width));
    return least_of(sides_m, face_m) >= 0;
}

static Vec3 middle_of(const Polygon *polygon)
{
    Vec3 sum = {0};
    for (uint32_t i = 1; i < polygon->count; i++) {
        sum = vec3_add(sum, vec3_sub(polygon->corners[i], polygon->corners[0]));
    }
    return vec3_add_scaled(polygon->corners[0], sum, 1 / (float)polygon->count);
}

// Cuts out the shadow over the polygon's middle. False where there is none.
static bool cut_middle(Viewpoint *viewpoint, const Polygon *polygon, LitPieces *lit)
{
    Vec3 middle = middle_of(polygon);
    const Shadow *known = known_shadow(viewpoint, middle);
    if (known) {
        return shadow_cut(known, polygon, lit);
    }
    RayFace face;
    if (!cast(viewpoint, middle, &face)) {
        return false;
    }
    Shadow found = shadow_of(&face, viewpoint->eye);
    return shadow_cut(&found, polygon, lit);
}

// `first` is the known shadow over its centre, or null. False also where it gives up.
static bool shadows_cover(Viewpoint *viewpoint, const Billboard *board, const Shadow *first)
{
    Polygon uncovered[MAX_CUTS * SHADOW_PLANES];
    uncovered[0] = polygon_of(board);
    uint32_t count = 1;
    for (int cuts = 0; count > 0 && cuts < MAX_CUTS; cuts++) {
        const Polygon *piece = &uncovered[--count];
        LitPieces lit;
        if (piece->count + SHADOW_PLANES > POLYGON_MAX_CORNERS ||
            !(first && cuts == 0 ? shadow_cut(first, piece, &lit) : cut_middle(viewpoint, piece, &lit))) {
            return false;
        }
        for (uint32_t i = 0; i < lit.count; i++) {
            uncovered[count++] = lit.items[i];
        }
    }
    return count == 0;
}

// `likely` is a shadow to try first, or null.
static bool sees_point(Viewpoint *viewpoint, Vec3 point, const Shadow *likely)
{
    RayFace face;
    bool is_shaded =
        (likely && depth_in(likely, vec3_sub(point, viewpoint->eye)) > 0) || known_shadow(viewpoint, point);
    return !is_shaded && !cast(viewpoint, point, &face) && !sim_is_obscured(viewpoint->sim, viewpoint->eye, point);
}

Glance viewpoint_glance(Viewpoint *viewpoint, Upright bounds, Vec3 travel, const Vec3 *sample)
{
    Billboard board;
    bool has_board = find_billboard(viewpoint->eye, bounds, travel, &board);
    const Shadow *shadow = has_board ? known_shadow(viewpoint, board.centre) : NULL;
    if (shadow && holds_billboard(shadow, &board)) {
        return GLANCE_HIDDEN;
    }
    if (sample && sees_point(viewpoint, *sample, shadow)) {
        return GLANCE_SEEN;
    }
    return has_board && shadows_cover(viewpoint, &board, shadow) ? GLANCE_HIDDEN : GLANCE_IN_DOUBT;
}
