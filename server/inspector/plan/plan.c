#include "plan/plan.h"

#include "plan/cuts.h"
#include "plan/outline.h"

#define LEAST_SHADED_M 5.0F // so that a kerb does not take the whole range of inks
#define DOORWAY_M 1.8F
#define BRINK_M 1.2F
#define FEET_SLACK_M 0.02F

static void settle_cell(const Survey *survey, Storey *storey, uint32_t cell)
{
    uint32_t first = survey->first[cell];
    uint32_t end = survey->first[cell + 1];
    Ink ink = first < end ? INK_SOLID : INK_NOTHING;
    storey->floor_m[cell] = NAN;
    for (uint32_t i = first; i < end; i++) {
        const Top *top = &survey->tops.items[i];
        if (top->y_m >= storey->cut_m) {
            continue;
        }
        // A lower storey's floor, with one of this storey's walls standing over it.
        bool is_walled_over = top->y_m < storey->under_m && top->ceiling_m < storey->under_m + DOORWAY_M && i > first &&
                              top[-1].y_m >= storey->under_m;
        if (top->kind == TOP_FLOOR && !is_walled_over) {
            ink = top->y_m < storey->under_m ? INK_FLOOR_BELOW : INK_FLOOR;
            storey->floor_m[cell] = top->y_m;
        } else if (top->kind == TOP_LOW && !is_walled_over) {
            ink = INK_LOW;
        }
        if (top->kind == TOP_FLOOR) {
            break;
        }
    }
    storey->inks[cell] = (uint8_t)ink;
}

static int lowest_first(const void *left, const void *right)
{
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a > b) - (a < b);
}

// Spreads the inks from `first_ink` over the heights of the cells that have it, and returns the median height.
static float shade(const Grid *grid, Storey *storey, Ink first_ink)
{
    ARRAY(float) heights_m = {0};
    for (uint32_t cell = 0, seen = 0; cell < grid_size(grid); cell++) {
        if (storey->inks[cell] == first_ink && seen++ % 16 == 0) {
            ARRAY_PUSH(&heights_m, storey->floor_m[cell]);
        }
    }
    if (heights_m.count == 0) {
        return 0;
    }
    qsort(heights_m.items, heights_m.count, sizeof(float), lowest_first);
    float median_m = heights_m.items[heights_m.count / 2];
    float lowest_m = min_f(heights_m.items[heights_m.count / 50], median_m - LEAST_SHADED_M / 2);
    float highest_m = max_f(heights_m.items[heights_m.count - 1 - heights_m.count / 50], median_m + LEAST_SHADED_M / 2);
    ARRAY_FREE(&heights_m);
    for (uint32_t cell = 0; cell < grid_size(grid); cell++) {
        if (storey->inks[cell] == first_ink) {
            float share = (storey->floor_m[cell] - lowest_m) / (highest_m - lowest_m);
            storey->inks[cell] += (uint8_t)clamp_f(share * FLOOR_INKS, 0, FLOOR_INKS - 1);
        }
    }
    return median_m;
}

static void fill_storey(const Survey *survey, Storey *storey)
{
    const Grid *grid = &survey->grid;
    storey->inks = NEW_ARRAY(uint8_t, grid_size(grid));
    storey->floor_m = NEW_ARRAY(float, grid_size(grid));
    storey->bounds = bounds_empty();
    for (uint32_t cell = 0; cell < grid_size(grid); cell++) {
        settle_cell(survey, storey, cell);
        if (storey->inks[cell] == INK_FLOOR) {
            storey->bounds = bounds_including(storey->bounds, grid_centre(grid, cell, storey->floor_m[cell]));
        }
    }
    if (isinf(storey->bounds.min.x)) {
        storey->bounds = (Bounds){grid_centre(grid, 0, 0), grid_centre(grid, grid_size(grid) - 1, 0)};
    }
    storey->usual_m = shade(grid, storey, INK_FLOOR);
    shade(grid, storey, INK_FLOOR_BELOW);
}

// Where one floor passes over another there may be no face to outline, so the foot of the drop is darkened.
static void mark_brinks(const Grid *grid, Storey *storey)
{
    const float *floor_m = storey->floor_m;
    float brink_m = BRINK_M + grid->cell_m;
    for (uint32_t cell = 0; cell + grid->columns < grid_size(grid); cell++) {
        for (int side = 0; side < 2; side++) {
            uint32_t beside = cell + (side ? grid->columns : 1);
            if (fabsf(floor_m[cell] - floor_m[beside]) > brink_m) {
                storey->inks[floor_m[cell] < floor_m[beside] ? cell : beside] = INK_BRINK;
            }
        }
    }
}

Plan *plan_create(const Mesh *mesh)
{
    Survey survey = survey_mesh(mesh);
    float cuts_m[PLAN_MAX_STOREYS];
    Plan *plan = NEW(Plan);
    plan->grid = survey.grid;
    plan->storey_count = cuts_choose(&survey, cuts_m);
    for (uint32_t i = 0; i < plan->storey_count; i++) {
        plan->storeys[i] = (Storey){.under_m = i > 0 ? cuts_m[i - 1] : -INFINITY, .cut_m = cuts_m[i]};
        fill_storey(&survey, &plan->storeys[i]);
        mark_brinks(&plan->grid, &plan->storeys[i]);
    }
    survey_free(&survey);
    outline_plan(plan, mesh);
    return plan;
}

void plan_destroy(Plan *plan)
{
    for (uint32_t i = 0; plan && i < plan->storey_count; i++) {
        free(plan->storeys[i].inks);
        free(plan->storeys[i].floor_m);
        ARRAY_FREE(&plan->storeys[i].walls);
        ARRAY_FREE(&plan->storeys[i].edges);
    }
    free(plan);
}

uint32_t plan_storey_at(const Plan *plan, Vec3 at)
{
    uint32_t storey = 0;
    while (storey + 1 < plan->storey_count && at.y + FEET_SLACK_M >= plan->storeys[storey].cut_m) {
        storey++;
    }
    return storey;
}
