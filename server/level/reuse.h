// Lets a bake take over the work of an earlier one, wherever the level has not changed, and still give the same bytes.
//
// A bake is a series of steps, and a step is many small jobs. A job's result depends on its key, and on what lies
// within its reach, which its rays mark out by themselves. The results are kept as notes at the start of the bake's
// bytes, and read in the order in which they were written:
//
//     reuse_compare(reuse, &marks);  // what the next jobs are made from, and where it has changed
//     JobResult *const *results = reuse_run(reuse, &STEP, context, job_count);
#pragma once

#include "base/id_map.h"
#include "level/bake.h"
#include "level/rays.h"

typedef struct Reuse Reuse;

// The context's `earlier` may be damaged. It is of no use unless it was made with the same `settings_hash`. `quality`
// is what matters of a material.
Reuse *reuse_create(const Level *level, const BakeContext *context, uint64_t settings_hash,
                    uint64_t (*quality)(const Material *material));
// The same level, with rays whose hits no distant edit can change (rays_for_baking()).
const Level *reuse_level(const Reuse *reuse);
// Frees it, and returns the bake's bytes: the notes, and then these parts.
Baked reuse_finish(Reuse *reuse, const Baked *parts, size_t part_count);
// In place of that, for a bake that no other will start from.
void reuse_destroy(Reuse *reuse);
// What stands for the notes of a bake that is stored without them.
extern const uint64_t REUSE_NO_NOTES;
// The parts, in such bytes.
BakeReader reuse_skip_notes(const void *bytes, size_t size);

// ---- Changes ----

// A thing that jobs depend on: all that matters of it, and where it matters.
typedef struct Mark {
    uint64_t hash;
    Bounds bounds;
} Mark;

typedef ARRAY(Mark) Marks;

// The place of each earlier mark among the new ones, or NO_ID. It lasts as long as the Reuse.
typedef LIST(uint32_t) Renumbering;

// Marks that have come or gone are changes from here on, as the geometry's are from the start. Frees `marks`.
Renumbering reuse_compare(Reuse *reuse, Marks *marks);
// False where the thing has gone.
static inline bool renumber(Renumbering places, uint32_t *index)
{
    *index = *index < places.count ? places.items[*index] : NO_ID;
    return *index != NO_ID;
}

bool reuse_has_change_within(const Reuse *reuse, Bounds bounds);
bool reuse_has_change_along(const Reuse *reuse, Vec3 from, Vec3 to);

// ---- Jobs ----

enum {
    JOB_MOST_PARTS = 8
};

// Some arrays, which follow it. It lasts as long as the Reuse.
typedef struct JobResult {
    uint64_t key;
    Bounds reach;
    uint32_t sizes[JOB_MOST_PARTS];
} JobResult;

void *job_part(const JobResult *result, uint32_t part);
#define JOB_LIST(result, part, list) \
    ((list)->items = job_part(result, part), (list)->count = (uint32_t)((result)->sizes[part] / sizeof *(list)->items))

typedef struct Job {
    Reuse *reuse;
    uint32_t index, worker;
    uint64_t key;
    const Level *level; // whose rays add to the reach
    Bounds *reach;      // the job adds whatever else it looks at
} Job;

// Copies the parts, which have no padding, as the job's result.
JobResult *job_finish(const Job *job, const Baked *parts, size_t part_count);
#define JOB_FINISH(job, ...) job_finish(job, (const Baked[]){__VA_ARGS__}, COUNT_OF(((const Baked[]){__VA_ARGS__})))

typedef struct BakeStep {
    // Stands for whatever the job is given. The other two follow it on the same worker.
    uint64_t (*key)(void *context, const Job *job);
    // Ends with job_finish().
    void (*run)(void *context, const Job *job);
    // Optional. Renumbers a copy of an earlier result, and says whether that still holds.
    bool (*renew)(void *context, const Job *job, JobResult *result);

    // Optional, for the progress bar.
    const char *name;
    float done_before, done_after;
} BakeStep;

// Runs each job on the bake's workers, unless an earlier one had the same key and no change within its reach.
JobResult *const *reuse_run(Reuse *reuse, const BakeStep *step, void *context, uint32_t job_count);

// In place of that, for a step that judges the earlier results by itself. It finishes each job that it takes.
typedef struct StepResults {
    LIST(const JobResult *const) earlier;
    JobResult *const *results;
} StepResults;

StepResults reuse_begin_step(Reuse *reuse, uint32_t job_count);
Job reuse_take_job(Reuse *reuse, uint32_t index, uint32_t worker);

// Walls are built on round numbers, and would lie on the faces of a grid that was too.
#define GRID_SHIFT_M 0.37F

// Of the cubes that a step's jobs work on, the one that holds the point: its number along each axis.
Vec3 job_cube_of(Vec3 at, float side_m);
Bounds job_cube_bounds(Vec3 cube, float side_m);
// Its bin. Neighbours mostly have keys that are close.
uint64_t job_cube_key(Vec3 at, float side_m);
// The same for a square, of any height.
uint64_t job_square_key(Vec3 at, float side_m);

uint64_t hash_more(uint64_t hash, const void *bytes, size_t size);
