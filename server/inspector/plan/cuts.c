#include "plan/cuts.h"

#define RUNG_M 0.125F
#define LEAST_GAIN 0.02 // of all floor, for another storey to be worth having

// The cuts that show one cell of floor, as rungs of a ladder: from `first` to before `end`.
typedef struct CutRange {
    uint32_t first, end;
} CutRange;

typedef struct Ladder {
    float foot_m;
    uint32_t rungs;
    ARRAY(CutRange) unshown;
} Ladder;

static uint32_t rung_over(const Ladder *ladder, float y_m)
{
    return (uint32_t)((y_m - ladder->foot_m) / RUNG_M) + 1;
}

static Ladder raise_ladder(const Survey *survey)
{
    float lowest_m = WORLD_LIMIT_M;
    float highest_m = -WORLD_LIMIT_M;
    for (const Top *top = survey->tops.items; top < END_OF(survey->tops); top++) {
        lowest_m = min_f(lowest_m, top->y_m);
        highest_m = max_f(highest_m, top->y_m);
    }
    // Off the round heights at which floors are built.
    Ladder ladder = {.foot_m = lowest_m - 0.3F * RUNG_M};
    ladder.rungs = rung_over(&ladder, max_f(highest_m, lowest_m)) + 1;
    for (uint32_t cell = 0; cell < grid_size(&survey->grid); cell++) {
        uint32_t end = ladder.rungs;
        for (uint32_t top = survey->first[cell]; top < survey->first[cell + 1]; top++) {
            if (survey->tops.items[top].kind == TOP_FLOOR) {
                uint32_t first = rung_over(&ladder, survey->tops.items[top].y_m);
                ARRAY_PUSH(&ladder.unshown, (CutRange){first, end});
                end = first;
            }
        }
    }
    return ladder;
}

// Of those that show the most, the highest.
static uint32_t best_rung(const Ladder *ladder, int32_t *gain)
{
    int32_t *changes = NEW_ARRAY(int32_t, ladder->rungs + 1);
    for (const CutRange *showing = ladder->unshown.items; showing < END_OF(ladder->unshown); showing++) {
        changes[showing->first]++;
        changes[showing->end]--;
    }
    uint32_t best = 0;
    int32_t shown = *gain = 0;
    for (uint32_t rung = 0; rung < ladder->rungs; rung++) {
        shown += changes[rung];
        if (shown >= *gain) {
            *gain = shown;
            best = rung;
        }
    }
    free(changes);
    return best;
}

static void strike_off(Ladder *ladder, uint32_t rung)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ladder->unshown.count; i++) {
        CutRange showing = ladder->unshown.items[i];
        if (rung < showing.first || rung >= showing.end) {
            ladder->unshown.items[kept++] = showing;
        }
    }
    ladder->unshown.count = kept;
}

static void insert_in_order(float *cuts_m, uint32_t count, float cut_m)
{
    for (; count > 0 && cuts_m[count - 1] > cut_m; count--) {
        cuts_m[count] = cuts_m[count - 1];
    }
    cuts_m[count] = cut_m;
}

uint32_t cuts_choose(const Survey *survey, float cuts_m[PLAN_MAX_STOREYS])
{
    Ladder ladder = raise_ladder(survey);
    double least_gain = LEAST_GAIN * ladder.unshown.count;
    uint32_t count = 1;
    cuts_m[0] = INFINITY;
    strike_off(&ladder, ladder.rungs - 1);
    for (int32_t gain; count < PLAN_MAX_STOREYS; count++) {
        uint32_t rung = best_rung(&ladder, &gain);
        if (gain <= least_gain) {
            break;
        }
        insert_in_order(cuts_m, count, ladder.foot_m + (float)rung * RUNG_M);
        strike_off(&ladder, rung);
    }
    ARRAY_FREE(&ladder.unshown);
    return count;
}
