#include "match/viewpoint.h"

#include <string.h>

// A face whose plane passes nearer to the eye than this is edge-on, and rounding decides what it hides.
#define EDGE_ON_M 0.01F

enum {
    MAX_CUTS = 24, // of one billboard
};

// ---- Shadows by bearing ----

// They rise with the angle round the vertical, with no trigonometry.
static inline SideMask bearings_of(PerSide x, PerSide z)
{
    PerSide turns = (1 + x / (sides_magnitude(x) + sides_magnitude(z) + 1e-6F)) * (VIEWPOINT_BEARINGS / 4.0F);
    return (__builtin_convertvector(turns, SideMask) ^ (z < 0)) & (VIEWPOINT_BEARINGS - 1);
}

static inline void file_shadow(Viewpoint *viewpoint, uint32_t place)
{
    uint64_t *by_bearing = viewpoint->by_bearing[place / 64];
    if (place / 64 == viewpoint->word_count) {
        memset(by_bearing, 0, sizeof *viewpoint->by_bearing);
        viewpoint->word_count++;
    }
    const ShadowCaster *face = &viewpoint->occluders->faces.items[place].face;
    viewpoint->shadows[place] = shadow_of(face, viewpoint->eye);
    if (viewpoint->shadows[place].face_m < EDGE_ON_M) {
        return;
    }
    // Counted from the bearing opposite the first corner.
    SideMask turns = bearings_of(face->x - viewpoint->eye.x, face->z - viewpoint->eye.z);
    int32_t start = turns[0] + VIEWPOINT_BEARINGS / 2;
    turns = (turns - start) & (VIEWPOINT_BEARINGS - 1);
    uint32_t first = min_u32(min_u32(turns[0], turns[1]), min_u32(turns[2], turns[3]));
    uint32_t last = max_u32(max_u32(turns[0], turns[1]), max_u32(turns[2], turns[3]));
    if (last - first >= VIEWPOINT_BEARINGS / 2) { // it is overhead or underfoot
        first = 0;
        last = VIEWPOINT_BEARINGS - 1;
    }
    for (uint32_t turn = first; turn <= last; turn++) {
        by_bearing[(start + turn) % VIEWPOINT_BEARINGS] |= (uint64_t)1 << place % 64;
    }
}

void viewpoint_begin(Viewpoint *viewpoint, const Sim *sim, Occluders *occluders, Vec3 eye)
{
    occluders_follow(occluders, sim_obstacles(sim));
    viewpoint->sim = sim;
    viewpoint->occluders = occluders;
    viewpoint->eye = eye;
    viewpoint->word_count = 0;
    for (uint32_t place = 0; place < occluders->faces.count; place++) {
        file_shadow(viewpoint, place);
    }
}

static inline float least_of(PerSide values)
{
    return min_f(min_f(values[0], values[1]), min_f(values[2], values[3]));
}

// The one that holds the point farthest from its edges, or null. From here on, points are measured from the eye.
static const Shadow *known_shadow(Viewpoint *viewpoint, Vec3 point)
{
    int32_t bearing = bearings_of((PerSide){point.x}, (PerSide){point.z})[0];
    uint32_t best = MAX_OCCLUDERS;
    float best_m = 0;
    for (uint32_t word = 0; word < viewpoint->word_count; word++) {
        for (uint64_t bits = viewpoint->by_bearing[word][bearing]; bits; bits &= bits - 1) {
            uint32_t place = word * 64 + (uint32_t)__builtin_ctzll(bits);
            const Shadow *shadow = &viewpoint->shadows[place];
            float depth_m = min_f(least_of(shadow_side_depths_m(shadow, point)), shadow_face_depth_m(shadow, point));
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

// That of the first face on the way, or null where nothing solid is.
static const Shadow *cast(Viewpoint *viewpoint, Vec3 point)
{
    RayFace face;
    Vec3 eye = viewpoint->eye;
    if (!obstacles_first_face(sim_obstacles(viewpoint->sim), eye, vec3_add(eye, point), STOPS_SIGHT, &face)) {
        return NULL;
    }
    uint32_t place = face.corner_count ? occluders_add(viewpoint->occluders, &face) : MAX_OCCLUDERS;
    if (place < MAX_OCCLUDERS) {
        file_shadow(viewpoint, place);
    } else {
        ShadowCaster caster = shadow_caster(&face);
        viewpoint->shadows[place] = shadow_of(&caster, eye);
    }
    return &viewpoint->shadows[place];
}

static const Shadow *shadow_over(Viewpoint *viewpoint, Vec3 point)
{
    const Shadow *known = known_shadow(viewpoint, point);
    return known ? known : cast(viewpoint, point);
}

// ---- Shadows as tall as the billboard ----
// Most are those of walls. Each covers a span of its width, which runs from -1 to 1, and no polygon is needed.

// It is empty where `enter` is above `leave`.
static inline Span span_in_shadow(const Shadow *shadow, const Billboard *board)
{
    PerSide middle_m = shadow_side_depths_m(shadow, board->centre) - sides_magnitude(shadow->y) * board->half_height_m;
    PerSide rise_m = shadow->x * board->half_width.x + shadow->z * board->half_width.z;
    PerSide reach = middle_m / (sides_magnitude(rise_m) + 1e-20F);
    SideMask rises = rise_m > 0, unlimited = (SideMask)(PerSide){2, 2, 2, 2};
    float left = least_of((PerSide)(((SideMask)reach & rises) | (unlimited & ~rises)));
    float right = least_of((PerSide)(((SideMask)reach & ~rises) | (unlimited & rises)));
    float behind_m = shadow_face_depth_m(shadow, board->centre) - fabsf(shadow->face_normal.y) * board->half_height_m -
                     fabsf(shadow->face_normal.x * board->half_width.x + shadow->face_normal.z * board->half_width.z);
    return (Span){-left, min_f(right, behind_m * 1e20F)};
}

static inline bool is_empty(Span span)
{
    return span.enter > span.leave;
}

// Takes the shadow from either end of `gap`, and returns whether it could.
static inline bool narrow(Span *gap, Span shaded)
{
    bool at_start = (shaded.enter <= gap->enter) & (shaded.leave > gap->enter);
    bool at_end = (shaded.leave >= gap->leave) & (shaded.enter < gap->leave);
    *gap = (Span){at_start ? shaded.leave : gap->enter, at_end ? shaded.enter : gap->leave};
    return at_start | at_end;
}

// What the known shadows leave between them.
static Span find_gap(Viewpoint *viewpoint, const Billboard *board)
{
    const PerSide ACROSS = {-1, -0.33F, 0.33F, 1};
    SideMask bearings =
        bearings_of(board->centre.x + ACROSS * board->half_width.x, board->centre.z + ACROSS * board->half_width.z);
    Occluder *occluders = viewpoint->occluders->faces.items;
    Span gap = {-1, 1};
    Span spans[MAX_OCCLUDERS];
    uint8_t places[MAX_OCCLUDERS];
    uint32_t count = 0;
    for (uint32_t word = 0; word < viewpoint->word_count; word++) {
        const uint64_t *row = viewpoint->by_bearing[word];
        uint64_t bits = row[bearings[0]] | row[bearings[1]] | row[bearings[2]] | row[bearings[3]];
        for (; bits; bits &= bits - 1) {
            uint32_t place = word * 64 + (uint32_t)__builtin_ctzll(bits);
            Span span = span_in_shadow(&viewpoint->shadows[place], board);
            if (max_f(span.enter + 1, 1 - span.leave) <= 0) {
                occluders[place].idle_looks = 0;
                return (Span){1, -1};
            }
            spans[count] = span;
            places[count] = (uint8_t)place;
            count += max_f(span.enter, -1) < min_f(span.leave, 1);
        }
    }
    for (bool has_narrowed = count > 0; has_narrowed && !is_empty(gap);) {
        has_narrowed = false;
        for (uint32_t i = 0; i < count && !is_empty(gap); i++) {
            bool helps = narrow(&gap, spans[i]);
            occluders[places[i]].idle_looks *= !helps;
            has_narrowed |= helps;
        }
    }
    return gap;
}

// ---- Shadows of any shape ----

static Polygon polygon_of(const Billboard *board, Span span)
{
    Vec3 left = vec3_add_scaled(board->centre, board->half_width, span.enter);
    Vec3 right = vec3_add_scaled(board->centre, board->half_width, span.leave);
    return (Polygon){4,
                     {vec3_raised(left, -board->half_height_m), vec3_raised(right, -board->half_height_m),
                      vec3_raised(right, board->half_height_m), vec3_raised(left, board->half_height_m)}};
}

static Vec3 middle_of(const Polygon *polygon)
{
    Vec3 sum = {0};
    for (uint32_t i = 1; i < polygon->count; i++) {
        sum = vec3_add(sum, vec3_sub(polygon->corners[i], polygon->corners[0]));
    }
    return vec3_add_scaled(polygon->corners[0], sum, 1 / (float)polygon->count);
}

// False also where it gives up.
static bool shadows_cover(Viewpoint *viewpoint, const Billboard *board, Span gap)
{
    Polygon uncovered[MAX_CUTS * SHADOW_PLANES];
    uncovered[0] = polygon_of(board, gap);
    uint32_t count = 1;
    for (int cuts = 0; count > 0 && cuts < MAX_CUTS; cuts++) {
        const Polygon *piece = &uncovered[--count];
        const Shadow *shadow = shadow_over(viewpoint, middle_of(piece));
        LitPieces lit;
        if (!shadow || piece->count + SHADOW_PLANES > POLYGON_MAX_CORNERS ||
            !shadow_cut(shadow, vec3(0, 0, 0), piece, &lit)) {
            return false;
        }
        for (uint32_t i = 0; i < lit.count; i++) {
            uncovered[count++] = lit.items[i];
        }
    }
    return count == 0;
}

Glance viewpoint_glance(Viewpoint *viewpoint, const Billboard *board, const Vec3 *sample)
{
    Span gap = board->is_too_near ? (Span){-1, 1} : find_gap(viewpoint, board);
    if (is_empty(gap)) {
        return GLANCE_HIDDEN;
    }
    if (sample && !shadow_over(viewpoint, vec3_sub(*sample, viewpoint->eye)) &&
        !sim_is_obscured(viewpoint->sim, viewpoint->eye, *sample)) {
        return GLANCE_SEEN;
    }
    return !board->is_too_near && shadows_cover(viewpoint, board, gap) ? GLANCE_HIDDEN : GLANCE_IN_DOUBT;
}
