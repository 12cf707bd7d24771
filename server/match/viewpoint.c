#include "match/viewpoint.h"

#include "match/shade.h"

#include <string.h>

// A face whose plane passes nearer to the eye than this is edge-on, and rounding decides what it hides.
#define EDGE_ON_M 0.01F

enum {
    // For one billboard.
    MAX_SHADES = 48,
    MAX_RAYS = 12,
    MAX_STACKS = 16,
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

// Of its left edge, two places between, and its right edge.
static inline SideMask bearings_across(const Billboard *board)
{
    const PerSide ACROSS = {-1, -0.33F, 0.33F, 1};
    return bearings_of(board->centre.x + ACROSS * board->half_width.x, board->centre.z + ACROSS * board->half_width.z);
}

// Learns the first face on the way to a point that is measured from the eye. False where nothing solid is in the way.
static bool cast(Viewpoint *viewpoint, Vec3 point, uint32_t *place)
{
    RayFace face;
    Vec3 eye = viewpoint->eye;
    if (!obstacles_first_face(sim_obstacles(viewpoint->sim), eye, vec3_add(eye, point), STOPS_SIGHT, &face)) {
        return false;
    }
    *place = face.corner_count ? occluders_add(viewpoint->occluders, &face) : MAX_OCCLUDERS;
    if (*place < MAX_OCCLUDERS) {
        file_shadow(viewpoint, *place);
    } else {
        ShadowCaster caster = shadow_caster(&face);
        viewpoint->shadows[*place] = shadow_of(&caster, eye);
    }
    return true;
}

// ---- Shadows as tall as the billboard ----

// Takes the shadow from either end of `gap`, and returns whether it could.
static inline bool narrow(Span *gap, Span shaded)
{
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a span is written before it is counted
    bool at_start = (shaded.enter <= gap->enter) & (shaded.leave > gap->enter);
    bool at_end = (shaded.leave >= gap->leave) & (shaded.enter < gap->leave);
    *gap = (Span){at_start ? shaded.leave : gap->enter, at_end ? shaded.enter : gap->leave};
    return at_start | at_end;
}

// What the known shadows leave between them.
static Span find_gap(Viewpoint *viewpoint, const Billboard *board)
{
    SideMask bearings = bearings_across(board);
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
            Span span = shade_full_height(&viewpoint->shadows[place], board);
            if (max_f(span.enter + 1, 1 - span.leave) <= 0) {
                occluders[place].idle_looks = 0;
                return (Span){1, -1};
            }
            spans[count] = span;
            places[count] = (uint8_t)place;
            count += max_f(span.enter, -1) < min_f(span.leave, 1) ? 1 : 0;
        }
    }
    for (bool has_narrowed = count > 0; has_narrowed && !span_is_empty(gap);) {
        has_narrowed = false;
        for (uint32_t i = 0; i < count && !span_is_empty(gap); i++) {
            bool helps = narrow(&gap, spans[i]);
            occluders[places[i]].idle_looks *= !helps;
            has_narrowed |= helps;
        }
    }
    return gap;
}

// ---- Stacks of shadows ----

typedef struct Cover {
    Viewpoint *viewpoint;
    const Billboard *board;
    uint32_t count, rays;
    uint32_t places[MAX_SHADES];
    Shade shades[MAX_SHADES];
} Cover;

static bool add_shade(Cover *cover, uint32_t place)
{
    if (cover->count == MAX_SHADES ||
        !shade_of(&cover->viewpoint->shadows[place], cover->board, &cover->shades[cover->count])) {
        return false;
    }
    cover->places[cover->count++] = place;
    return true;
}

static void add_known_shades(Cover *cover)
{
    SideMask bearings = bearings_across(cover->board);
    uint32_t turns = (uint32_t)(bearings[3] - bearings[0]) % VIEWPOINT_BEARINGS;
    for (uint32_t word = 0; word < cover->viewpoint->word_count; word++) {
        uint64_t bits = 0;
        for (uint32_t turn = 0; turn <= turns; turn++) {
            bits |= cover->viewpoint->by_bearing[word][(bearings[0] + turn) % VIEWPOINT_BEARINGS];
        }
        for (; bits; bits &= bits - 1) {
            add_shade(cover, word * 64 + (uint32_t)__builtin_ctzll(bits));
        }
    }
}

static bool cast_for_shade(Cover *cover, float u, float v)
{
    const Billboard *board = cover->board;
    Vec3 point = vec3_raised(vec3_add_scaled(board->centre, board->half_width, u), board->half_height_m * v);
    uint32_t place;
    return cover->rays++ < MAX_RAYS && cast(cover->viewpoint, point, &place) && add_shade(cover, place);
}

// Of the shades that hold `v`, the one that reaches highest; or `count` where none reaches above it.
static uint32_t highest_from(const Span *columns, uint32_t count, float v)
{
    uint32_t best = count;
    float top = v;
    for (uint32_t i = 0; i < count; i++) {
        bool is_better = (columns[i].enter <= v) & (columns[i].leave > top);
        best = is_better ? i : best;
        top = is_better ? columns[i].leave : top;
    }
    return best;
}

// Stacks shades from the bottom to the top at `u`, and finds the span over which they stay stacked.
static bool stack_at(Cover *cover, float u, Span *span)
{
    Span columns[MAX_SHADES];
    for (uint32_t i = 0; i < cover->count; i++) {
        columns[i] = shade_column(&cover->shades[i], u);
    }
    const ShadeLines BOTTOM = {.at_middle = {-1, SHADE_FAR, SHADE_FAR, SHADE_FAR}}, TOP = {.at_middle = sides_all(1)};
    const ShadeLines *reached = &BOTTOM;
    *span = (Span){-1, 1};
    for (float v = -1; v < 1;) {
        uint32_t next = highest_from(columns, cover->count, v);
        if (next == cover->count) {
            if (!cast_for_shade(cover, u, v)) {
                return false;
            }
            columns[next] = shade_column(&cover->shades[next], u);
            continue;
        }
        if (cover->places[next] < MAX_OCCLUDERS) {
            cover->viewpoint->occluders->faces.items[cover->places[next]].idle_looks = 0;
        }
        *span = span_shared(*span, shade_overlap(reached, &cover->shades[next].lower));
        reached = &cover->shades[next].upper;
        v = columns[next].leave;
    }
    *span = span_shared(*span, shade_overlap(reached, &TOP));
    return true;
}

// False also where it gives up.
static bool stacks_cover(Viewpoint *viewpoint, const Billboard *board)
{
    Cover cover; // which is large, so its shades are left unset
    cover.viewpoint = viewpoint;
    cover.board = board;
    cover.count = cover.rays = 0;
    add_known_shades(&cover);
    Span gaps[MAX_STACKS + 2];
    gaps[0] = (Span){-1, 1};
    uint32_t count = 1;
    for (int stacks = 0; count > 0 && stacks < MAX_STACKS; stacks++) {
        Span gap = gaps[--count];
        Span covered;
        if (!stack_at(&cover, (gap.enter + gap.leave) / 2, &covered)) {
            return false;
        }
        gaps[count] = (Span){gap.enter, min_f(gap.leave, covered.enter)};
        count += gap.enter < covered.enter;
        gaps[count] = (Span){max_f(gap.enter, covered.leave), gap.leave};
        count += covered.leave < gap.leave;
    }
    return count == 0;
}

bool viewpoint_hides(Viewpoint *viewpoint, const Billboard *board)
{
    if (board->is_too_near) {
        return false;
    }
    Span gap = find_gap(viewpoint, board);
    if (span_is_empty(gap)) {
        return true;
    }
    Billboard rest = {vec3_add_scaled(board->centre, board->half_width, (gap.enter + gap.leave) / 2),
                      vec3_scale(board->half_width, (gap.leave - gap.enter) / 2),
                      .half_height_m = board->half_height_m};
    return stacks_cover(viewpoint, &rest);
}
