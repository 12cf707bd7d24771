// The solver's inner loops with all lanes in one register, which is half as fast again.
#include "level/acoustics/reverb/bake/shooting.h"

// On Windows, GCC does not align the stack for these registers.
#if defined(__x86_64__) && !defined(_WIN32)
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f")))

_Static_assert(sizeof(Lanes) == sizeof(__m512) && BAND_MID == 1, "spread() names every lane");

// As lanes_add() applies them.
AVX512 static inline __m512 spread(Bands weights)
{
    __m512i bands = _mm512_setr_epi32(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 2, 3);
    return _mm512_maskz_permutexvar_ps(0x7FFF, bands, _mm512_castps128_ps512(weights));
}

AVX512 static inline void shoot(Lanes *targets, uint8_t *is_due, __m512 power, const Transfers *row)
{
    for (const Transfer *transfer = row->items, *end = END_OF(*row); transfer < end; transfer++) {
        uint32_t patch = transfer->patch;
        _mm512_store_ps(&targets[patch], _mm512_load_ps(&targets[patch]) + power * spread(transfer->packed));
        is_due[patch] = true;
    }
}

AVX512 static inline bool is_worth_shooting(const Surface *surface, __m512 held, __m512 shot)
{
    __m512 least = shot * (TOLERANCE * surface->lost_share) + FAINTEST_PER_M2 * surface->area_m2;
    __m512 if_faint = _mm512_min_ps(_mm512_set1_ps(FAINT_PER_M2 * surface->area_m2), shot * FAINT_TOLERANCE);
    return _mm512_cmp_ps_mask(_mm512_abs_ps(held), _mm512_max_ps(least, if_faint), _CMP_GT_OQ) != 0;
}

AVX512 static void visit(Solver *solver, uint32_t patch)
{
    const Surface *surface = &solver->draft->surfaces[patch];
    __m512 incident = _mm512_load_ps(&solver->incident[patch]);
    __m512 unshot = _mm512_load_ps(&solver->unshot[patch]);
    __m512 shot = _mm512_load_ps(&solver->exitance[patch]);
    if (is_worth_shooting(surface, unshot + incident, shot)) {
        __m512 reflectance = spread(surface->reflectance);
        __m512 owed = incident * -shooting_ahead(surface);
        unshot = unshot + incident * reflectance - owed * reflectance;
        _mm512_store_ps(&solver->incident[patch], owed);
        _mm512_store_ps(&solver->unshot[patch], _mm512_setzero_ps());
        _mm512_store_ps(&solver->exitance[patch], shot + unshot);
        shoot(solver->incident, solver->is_due, unshot, &surface->form_factors);
        shoot(solver->unshot, solver->is_due, incident - owed, &surface->through_wall);
    }
}

AVX512 static Lanes gather(const Solver *solver, const Transfers *view)
{
    __m512 sum = _mm512_setzero_ps();
    for (const Transfer *transfer = view->items; transfer < END_OF(*view); transfer++) {
        sum += _mm512_load_ps(&solver->exitance[transfer->patch]) * spread(transfer->packed);
    }
    Lanes lanes;
    _mm512_storeu_ps(&lanes, sum);
    return lanes;
}

const SolverLoops *solver_choose_loops(void)
{
    static const SolverLoops LOOPS = {visit, gather};
    return __builtin_cpu_supports("avx512f") ? &LOOPS : &SOLVER_PORTABLE_LOOPS;
}
#else
const SolverLoops *solver_choose_loops(void)
{
    return &SOLVER_PORTABLE_LOOPS;
}
#endif
