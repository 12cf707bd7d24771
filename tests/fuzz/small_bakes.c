// A few bytes can ask for a box of 4 km, whose bake would take a fuzzer minutes. Here such a bake fails, as any may.
#include "level/live/snapshot.h"

enum {
    MOST_SURFACE_M2 = 20000,
    MOST_SIDES_M = 10000,
};

// The linker sends level_job_run()'s call here. NOLINTBEGIN(bugprone-reserved-identifier)
bool __real_snapshot_build(LevelSnapshot *snapshot, Error *error);
bool __wrap_snapshot_build(LevelSnapshot *snapshot, Error *error);

bool __wrap_snapshot_build(LevelSnapshot *snapshot, Error *error)
{
    if (!__real_snapshot_build(snapshot, error)) {
        return false;
    }
    LevelSurface surface = level_surface(&snapshot->def.mesh);
    return (surface.all_m2 <= MOST_SURFACE_M2 && surface.sides_m <= MOST_SIDES_M) ||
           FAIL(error, "it is too large for a fuzzer");
}
// NOLINTEND(bugprone-reserved-identifier)
