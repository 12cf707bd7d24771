#include "level/acoustics/reverb/bake/shooting.h"

#include <assert.h>
#include <string.h>

enum {
    MOST_SWEEPS = 300
};

Solver solver_create(const ReverbDraft *draft)
{
    size_t count = draft->surface_count;
    Solver solver = {draft, solver_choose_loops(), .is_due = NEW_ARRAY(uint8_t, count),
                     .is_lit = NEW_ARRAY(uint8_t, count), .memory = NEW_ARRAY(Lanes, 3 * count + 1)};
    solver.exitance = (Lanes *)((char *)solver.memory + -(uintptr_t)solver.memory % CACHE_LINE_BYTES);
    solver.incident = solver.exitance + count;
    solver.unshot = solver.incident + count;
    return solver;
}

void solver_free(Solver *solver)
{
    free(solver->memory);
    free(solver->is_due);
    free(solver->is_lit);
    ARRAY_FREE(&solver->lit);
}

static inline void shoot(Lanes *restrict targets, uint8_t *restrict is_due, Lanes power, const Transfers *row)
{
    for (const Transfer *transfer = row->items, *end = END_OF(*row); transfer < end; transfer++) {
        lanes_add(&targets[transfer->patch], &power, transfer_weights(*transfer));
        is_due[transfer->patch] = true;
    }
}

static LaneMask is_much(Bands held, Bands shot, const Surface *surface)
{
    held = (Bands)((LaneMask)held & INT32_MAX); // a debt counts too
    Bands least = shot * (TOLERANCE * surface->lost_share) + FAINTEST_PER_M2 * surface->area_m2;
    return (held > least) & ((held > FAINT_PER_M2 * surface->area_m2) | (held > shot * FAINT_TOLERANCE));
}

static bool is_worth_shooting(const Surface *surface, const Lanes *held, const Lanes *shot)
{
    LaneMask is_worth = is_much(held->mean, shot->mean, surface);
    for (size_t i = 0; i < COUNT_OF(shot->probes); i++) {
        is_worth |= is_much(held->probes[i], shot->probes[i], surface);
    }
    return is_worth[0] | is_worth[1] | is_worth[2] | is_worth[3];
}

static void visit(Solver *solver, uint32_t patch)
{
    const Surface *surface = &solver->draft->surfaces[patch];
    Lanes incident = solver->incident[patch];
    Lanes unshot = solver->unshot[patch];
    lanes_add(&unshot, &incident, surface->reflectance);
    // A wall that reflects nothing may still pass sound.
    Lanes held = solver->unshot[patch];
    lanes_add(&held, &incident, bands_all(1));
    if (is_worth_shooting(surface, &held, &solver->exitance[patch])) {
        Lanes owed = {0};
        lanes_add(&owed, &incident, bands_all(-shooting_ahead(surface)));
        lanes_add(&unshot, &owed, -surface->reflectance);
        lanes_add(&incident, &owed, bands_all(-1));
        solver->incident[patch] = owed;
        solver->unshot[patch] = (Lanes){0};
        lanes_add(&solver->exitance[patch], &unshot, bands_all(1));
        shoot(solver->incident, solver->is_due, unshot, &surface->form_factors);
        shoot(solver->unshot, solver->is_due, incident, &surface->through_wall);
    }
}

static void light_from(Solver *solver, uint32_t cluster)
{
    const ReverbDraft *draft = solver->draft;
    uint32_t first = draft->clusters.items[cluster].first_probe;
    assert(draft->clusters.items[cluster + 1].first_probe - first <= CLUSTER_MAX_PROBES);
    for (uint32_t place = 0; first + place < draft->clusters.items[cluster + 1].first_probe; place++) {
        Lanes power = {0};
        power.probes[place / 4][place % 4] = 1;
        shoot(solver->incident, solver->is_due, power, &draft->probe_views[first + place]);
    }
    shoot(solver->incident, solver->is_due, (Lanes){.mean = bands_all(1)}, &draft->cluster_views[cluster]);
}

// Returns whether any patch was due.
static bool sweep(Solver *solver)
{
    const uint8_t *end = solver->is_due + solver->draft->surface_count;
    bool any = false;
    for (uint8_t *due = solver->is_due; (due = memchr(due, true, (size_t)(end - due))); due++) {
        uint32_t patch = (uint32_t)(due - solver->is_due);
        if (!solver->is_lit[patch]) {
            solver->is_lit[patch] = true;
            ARRAY_PUSH(&solver->lit, patch);
        }
        *due = false;
        solver->loops->visit(solver, patch);
        any = true;
    }
    return any;
}

static void finish(Solver *solver)
{
    uint8_t *end = solver->is_due + solver->draft->surface_count;
    for (uint8_t *due = solver->is_due; (due = memchr(due, true, (size_t)(end - due))); *due = false) {
        ptrdiff_t patch = due - solver->is_due;
        if (!solver->is_lit[patch]) {
            solver->incident[patch] = solver->unshot[patch] = (Lanes){0};
        }
    }
    for (const uint32_t *patch = solver->lit.items; patch < END_OF(solver->lit); patch++) {
        const Surface *surface = &solver->draft->surfaces[*patch];
        Lanes power = solver->exitance[*patch];
        lanes_add(&power, &solver->unshot[*patch], bands_all(1));
        lanes_add(&power, &solver->incident[*patch], surface->reflectance);
        solver->exitance[*patch] = solver->incident[*patch] = solver->unshot[*patch] = (Lanes){0};
        lanes_add(&solver->exitance[*patch], &power, bands_all(1 / surface->area_m2));
        lanes_drop_negative(&solver->exitance[*patch]);
    }
}

void solver_run(Solver *solver, uint32_t cluster)
{
    for (; solver->lit.count > 0; solver->lit.count--) {
        uint32_t patch = solver->lit.items[solver->lit.count - 1];
        solver->exitance[patch] = (Lanes){0};
        solver->is_lit[patch] = false;
    }
    light_from(solver, cluster);
    int sweeps = 0;
    while (sweeps < MOST_SWEEPS && sweep(solver)) {
        sweeps++;
    }
    finish(solver);
}

static Lanes gather(const Solver *solver, const Transfers *view)
{
    Lanes sum = {0};
    for (const Transfer *transfer = view->items; transfer < END_OF(*view); transfer++) {
        lanes_add(&sum, &solver->exitance[transfer->patch], transfer_weights(*transfer));
    }
    return sum;
}

const SolverLoops SOLVER_PORTABLE_LOOPS = {visit, gather};
