// Open ground needs no voxels. A grid is laid over the highest floors of a site. Where gentle faces follow it closely
// and leave no hole, and nothing stands on them, the whole square is one polygon.
#include "nav/bake/baking.h"

#include <assert.h>
#include <string.h>

#define WIDEST_BAND_M 0.2F // to either side of the grid
#define LEVEL_WITHIN_M 0.01F
#define HEIGHT_ERROR_M 0.2F
#define SLACK_M 0.004F

enum {
    NODES = SHEET_STEPS + 1,
    MOST_CLIPPED_CORNERS = 16, // 7 but for rounding
    MOST_ROWS = 384,           // a block with the widest border
    ROW_WORDS = MOST_ROWS / 64,
};

// Of heights above the grid.
typedef struct Range {
    float low, high;
} Range;

typedef struct Polygon {
    Vec3 corners[MOST_CLIPPED_CORNERS];
    int count;
} Polygon;

// A bit for each cell of a site.
typedef struct Coverage {
    uint64_t rows[MOST_ROWS][ROW_WORDS];
    int cells;
    float cell_m;
} Coverage;

static float step_m(const Sheet *sheet)
{
    return (sheet->bounds.max.x - sheet->bounds.min.x) / SHEET_STEPS;
}

static bool is_flat(const Sheet *sheet)
{
    return sheet->bounds.max.y - sheet->bounds.min.y < LEVEL_WITHIN_M;
}

float sheet_height(const Sheet *sheet, Vec3 at)
{
    Vec3 offset = vec3_scale(vec3_sub(at, sheet->bounds.min), 1 / (sheet->bounds.max.x - sheet->bounds.min.x));
    return nav_grid_height(sheet->grid, SHEET_STEPS, offset.x, offset.z);
}

// The first and the last of `count` marks, `step_m` apart, that lie between two offsets from the first mark.
static void marks_between(float from_m, float to_m, float step_m, int count, int *first, int *last)
{
    *first = -floor_to_int(-clamp_f(from_m / step_m, 0, (float)count));
    *last = floor_to_int(clamp_f(to_m / step_m, -1, (float)count - 1));
}

typedef void NodeVisitor(void *context, float *node, float face_y);

static void visit_nodes_under(Sheet *sheet, const Face *face, NodeVisitor *visit, void *context)
{
    Vec3 origin = sheet->bounds.min;
    Bounds bounds = face_bounds(face);
    float step = step_m(sheet);
    int row, last_row;
    marks_between(bounds.min.z - origin.z - SLACK_M, bounds.max.z - origin.z + SLACK_M, step, NODES, &row, &last_row);
    for (Vec3 left, right; row <= last_row; row++) {
        if (!face_cut_at(face, clamp_f(origin.z + (float)row * step, bounds.min.z, bounds.max.z), &left, &right)) {
            continue;
        }
        int column, last_column;
        marks_between(left.x - origin.x - SLACK_M, right.x - origin.x + SLACK_M, step, NODES, &column, &last_column);
        for (; column <= last_column; column++) {
            float share = (origin.x + (float)column * step - left.x) / max_f(right.x - left.x, SLACK_M);
            visit(context, &sheet->grid[row * NODES + column], lerp_f(left.y, right.y, clamp_f(share, 0, 1)));
        }
    }
}

static void raise_node(void *context, float *node, float face_y)
{
    (void)context;
    *node = max_f(*node, face_y);
}

// False where a node has no floor.
static bool lay_grid(const TileSite *site, Sheet *sheet)
{
    sheet->bounds = site->bounds;
    for (int i = 0; i < NODES * NODES; i++) {
        sheet->grid[i] = -INFINITY;
    }
    for (const Face *face = site->faces.items; face < END_OF(site->faces); face++) {
        if (face->may_be_floor) {
            visit_nodes_under(sheet, face, raise_node, NULL);
        }
    }
    sheet->bounds.min.y = sheet->bounds.max.y = sheet->grid[0];
    for (int i = 0; i < NODES * NODES; i++) {
        sheet->bounds.min.y = min_f(sheet->bounds.min.y, sheet->grid[i]);
        sheet->bounds.max.y = max_f(sheet->bounds.max.y, sheet->grid[i]);
    }
    return isfinite(sheet->bounds.min.y);
}

// Keeps what lies on the side of `origin` that `inwards` points to.
static void clip(Polygon *polygon, Vec3 origin, Vec3 inwards)
{
    const Polygon whole = *polygon;
    polygon->count = 0;
    for (int i = 0, before = whole.count - 1; i < whole.count && polygon->count + 2 <= MOST_CLIPPED_CORNERS;
         before = i++) {
        float from_m = vec3_dot(vec3_sub(whole.corners[before], origin), inwards);
        float to_m = vec3_dot(vec3_sub(whole.corners[i], origin), inwards);
        if ((from_m < 0) != (to_m < 0)) {
            polygon->corners[polygon->count++] =
                vec3_lerp(whole.corners[before], whole.corners[i], from_m / (from_m - to_m));
        }
        if (to_m >= 0) {
            polygon->corners[polygon->count++] = whole.corners[i];
        }
    }
}

static void widen(Range *range, float height_m)
{
    *range = (Range){min_f(range->low, height_m), max_f(range->high, height_m)};
}

// NOLINTNEXTLINE(readability-non-const-parameter): a NodeVisitor
static void widen_by_node(void *range, float *node, float face_y)
{
    widen(range, face_y - *node);
}

// Its edges are followed, since a dam's corners are all in the hillsides. Empty where it misses the sheet.
static Range range_of(Sheet *sheet, const Face *face)
{
    Polygon polygon = {{face->corners[0], face->corners[1], face->corners[2]}, 3};
    clip(&polygon, sheet->bounds.min, vec3(1, 0, 0));
    clip(&polygon, sheet->bounds.min, vec3(0, 0, 1));
    clip(&polygon, sheet->bounds.max, vec3(-1, 0, 0));
    clip(&polygon, sheet->bounds.max, vec3(0, 0, -1));
    Range range = {INFINITY, -INFINITY};
    for (int i = 0, before = polygon.count - 1; i < polygon.count; before = i++) {
        Vec3 along = vec3_sub(polygon.corners[i], polygon.corners[before]);
        int parts = is_flat(sheet) ? 1 : 1 + (int)(vec3_length(vec3_flat(along)) / step_m(sheet));
        for (int part = 0; part < parts; part++) {
            Vec3 at = vec3_add_scaled(polygon.corners[before], along, (float)part / (float)parts);
            widen(&range, at.y - sheet_height(sheet, at));
        }
    }
    if (!is_flat(sheet)) {
        visit_nodes_under(sheet, face, widen_by_node, &range);
    }
    return range;
}

static void cover(Coverage *coverage, const Face *face, Vec3 origin)
{
    // Rows keep off the middles of cells, along which edges at round coordinates run.
    float cell_m = coverage->cell_m;
    float first_z = origin.z + 0.37F * cell_m;
    Bounds bounds = face_bounds(face);
    int row, last_row;
    marks_between(bounds.min.z - first_z, bounds.max.z - first_z, cell_m, coverage->cells, &row, &last_row);
    for (Vec3 left, right; row <= last_row; row++) {
        if (!face_cut_at(face, clamp_f(first_z + (float)row * cell_m, bounds.min.z, bounds.max.z), &left, &right)) {
            continue;
        }
        int first, last;
        marks_between(left.x - origin.x - cell_m, right.x - origin.x, cell_m, coverage->cells, &first, &last);
        for (int word = first / 64; first <= last; first = 64 * ++word) {
            int end = last < 64 * word + 63 ? last % 64 : 63;
            coverage->rows[row][word] |= (UINT64_MAX << first % 64) & (UINT64_MAX >> (63 - end));
        }
    }
}

static bool is_covered(const Coverage *coverage)
{
    uint64_t missing = 0;
    for (int row = 0; row < coverage->cells; row++) {
        for (int word = 0; 64 * word < coverage->cells; word++) {
            int spare = 64 * (word + 1) - coverage->cells;
            missing |= ~coverage->rows[row][word] & (UINT64_MAX >> (spare > 0 ? spare : 0));
        }
    }
    return missing == 0;
}

// No two heights in the band are more than a step apart.
static float band_m(const NavSettings *body)
{
    return min_f(WIDEST_BAND_M, 0.45F * body->step_m);
}

static bool is_member(const Face *face, Range range, const NavSettings *body)
{
    return face->may_be_floor && range.low >= -band_m(body) && range.high <= band_m(body);
}

static bool members_cover(const TileSite *site, const Range *ranges)
{
    const NavSettings *body = site->block->body;
    Coverage coverage;
    coverage.cells = site->square.cells + 2 * nav_border_cells(body);
    coverage.cell_m = body->cell_m;
    assert(coverage.cells <= MOST_ROWS);
    memset(coverage.rows, 0, (size_t)coverage.cells * sizeof coverage.rows[0]);
    for (uint32_t i = 0; i < site->faces.count; i++) {
        if (is_member(&site->faces.items[i], ranges[i], body)) {
            cover(&coverage, &site->faces.items[i], site->bounds.min);
        }
    }
    return is_covered(&coverage);
}

static bool faces_leave_it_open(const TileSite *site, const Range *ranges, Sheet *sheet)
{
    const NavSettings *body = site->block->body;
    bool has_cost = false;
    sheet->is_level = is_flat(sheet);
    for (uint32_t i = 0; i < site->faces.count; i++) {
        const Face *face = &site->faces.items[i];
        Range range = ranges[i];
        if (range.low >= body->height_m + band_m(body) || range.high < -band_m(body)) {
            continue;
        }
        bool member = is_member(face, range, body);
        if (range.high > band_m(body) || !face->is_solid ||
            (member && has_cost && !walk_cost_equal(face->cost, sheet->cost))) {
            return false;
        }
        sheet->cost = member ? face->cost : sheet->cost;
        has_cost |= member;
        sheet->is_level &= range.high < LEVEL_WITHIN_M && (!member || range.low > -LEVEL_WITHIN_M);
    }
    return true;
}

static bool box_holds_bounds(const Box *box, Bounds bounds)
{
    Box inner = box_from_bounds(bounds);
    bool holds = true;
    for (unsigned corner = 0; corner < 8; corner++) {
        holds &= box_contains(box, box_corner(&inner, corner));
    }
    return holds;
}

// One area that holds all of it gives it that area's cost.
static bool marks_leave_it_open(const TileSite *site, Sheet *sheet)
{
    const BlockInput *block = site->block;
    Bounds headroom = sheet->bounds;
    headroom.min.y += band_m(block->body);
    headroom.max.y += block->body->height_m;
    for (const uint32_t *door = block->doors.items; door < END_OF(block->doors); door++) {
        if (bounds_overlap(box_bounds(&block->def->doors.items[*door].box), headroom)) {
            return false;
        }
    }
    uint32_t touching = 0;
    for (const uint32_t *number = block->areas.items; number < END_OF(block->areas); number++) {
        const AreaDef *area = &block->def->areas.items[*number];
        Box reach = nav_area_reach(area, block->body);
        if (bounds_overlap(box_bounds(&reach), sheet->bounds)) {
            if (++touching > 1 || !box_holds_bounds(&reach, sheet->bounds)) {
                return false;
            }
            sheet->cost = walk_cost_normalised(area->walking);
        }
    }
    return true;
}

static void rule_out_floor(TileSite *site, const Range *ranges, bool members_too)
{
    const NavSettings *body = site->block->body;
    for (uint32_t i = 0; i < site->faces.count; i++) {
        Face *face = &site->faces.items[i];
        bool is_cramped = ranges[i].low > 2 * band_m(body) - body->height_m && ranges[i].high < -band_m(body);
        bool is_sunk = ranges[i].low > 2 * band_m(body) - body->height_m && ranges[i].high <= band_m(body);
        face->may_be_floor &= !(members_too ? is_sunk || is_member(face, ranges[i], body) : is_cramped);
    }
}

bool sheet_take(TileSite *site, Sheet *sheet)
{
    site->is_covered = false;
    if (!lay_grid(site, sheet)) {
        return false;
    }
    Range *ranges = NEW_ARRAY(Range, site->faces.count);
    for (uint32_t i = 0; i < site->faces.count; i++) {
        ranges[i] = range_of(sheet, &site->faces.items[i]);
    }
    sheet->cost = walk_cost_normalised((WalkCost){0});
    site->is_covered = members_cover(site, ranges);
    bool is_open = site->is_covered && faces_leave_it_open(site, ranges, sheet) && marks_leave_it_open(site, sheet);
    if (site->is_covered) {
        rule_out_floor(site, ranges, is_open);
    }
    free(ranges);
    return is_open;
}

// Over the square alone. False where that loses too much.
static bool resample(const Sheet *sheet, Vec3 least, float side_m, uint32_t steps, float *grid)
{
    for (uint32_t i = 0; i < (steps + 1) * (steps + 1); i++) {
        uint32_t row = i / (steps + 1);
        Vec3 node = vec3((float)(i % (steps + 1)), 0, (float)row);
        grid[i] = sheet_height(sheet, vec3_add_scaled(least, node, side_m / (float)steps));
    }
    for (int i = 0; i < NODES * NODES && !is_flat(sheet); i++) {
        int row = i / NODES;
        Vec3 share = vec3_scale(vec3((float)(i % NODES), 0, (float)row), 1.0F / SHEET_STEPS);
        float height = sheet_height(sheet, vec3_add_scaled(least, share, side_m));
        if (fabsf(nav_grid_height(grid, steps, share.x, share.z) - height) > HEIGHT_ERROR_M) {
            return false;
        }
    }
    return true;
}

void sheet_pack(const Sheet *sheet, const TileSite *site, NavBytes *tiles)
{
    NavSquare square = site->square;
    float cell_m = site->block->body->cell_m;
    Vec3 corners[4];
    NavPolygon polygon = {.cost = sheet->cost, .is_level = sheet->is_level};
    memset(polygon.corners, 0xFF, sizeof polygon.corners);
    memset(polygon.doors, 0xFF, sizeof polygon.doors);
    for (int side = 0; side < 4; side++) {
        corners[side] = vec3(nav_cell_edge_m(square.x + (side >= 2) * square.cells, cell_m), 0,
                             nav_cell_edge_m(square.z + (side == 1 || side == 2) * square.cells, cell_m));
        corners[side].y = sheet_height(sheet, corners[side]);
        polygon.corners[side] = (uint16_t)side;
        polygon.neighbours[side] = (uint16_t)(NAV_TILE_EDGE | side);
    }
    float grid[NODES * NODES];
    uint32_t steps = 1;
    while (!resample(sheet, corners[0], corners[2].x - corners[0].x, steps, grid) && steps < SHEET_STEPS) {
        steps *= 2;
    }
    NavTileHeader header = {.square = square, .vertex_count = 4, .polygon_count = 1, .grid_steps = steps};
    nav_tile_pack(&(NavTile){header, corners, &polygon, .grid = grid}, tiles);
}
