// Lets a bake take over the work of an earlier one, wherever the level has not changed, and still give the same bytes.
//
// A bake's bytes start with its notes. They are read in the order in which they were written:
//
//     reuse_compare(reuse, &marks);               // what the next jobs are made from, and where it has changed
//     reuse_begin_jobs(reuse, job_count);
//     for each job, on any worker:
//         if (!reuse_recall(reuse, key, &note))   // from `note.result`, if no change lies within `note.reach`
//             do it, and find its reach;
//         reuse_keep(reuse, job, key, reach, result);
//     reuse_end_jobs(reuse);
#pragma once

#include "level/bake.h"
#include "level/rays.h"

typedef struct Reuse Reuse;

// `earlier` may hold anything. It is of no use unless it was made with the same `settings_hash`.
Reuse *reuse_create(Baked earlier, uint64_t settings_hash);
// Frees it, and returns the bake's bytes: the notes, and then these parts.
Baked reuse_finish(Reuse *reuse, const Baked *parts, size_t part_count);
// What stands for the notes of a bake that is stored without them.
extern const uint64_t REUSE_NO_NOTES;
// The parts, in such bytes.
BakeReader reuse_skip_notes(const void *bytes, size_t size);

// A thing that jobs depend on: all that matters of it, and where it matters.
typedef struct Mark {
    uint64_t hash;
    Bounds bounds;
} Mark;

typedef ARRAY(Mark) Marks;

// The place of each earlier mark among the new ones, or NO_ID. It lasts as long as the Reuse.
typedef LIST(uint32_t) Renumbering;

// Marks that have come or gone are changes from here on. Frees `marks`.
Renumbering reuse_compare(Reuse *reuse, Marks *marks);
// The same for all that stops sound. `quality` is what matters of a material.
void reuse_compare_geometry(Reuse *reuse, const Level *level, uint64_t (*quality)(const Material *material));

// False where the thing has gone.
bool renumber(Renumbering places, uint32_t *index);

// Grows a job's reach by a ray, as far as that runs within the level.
void reuse_reach_along(const Reuse *reuse, Bounds *reach, Vec3 from, Vec3 direction, float length_m);

bool reuse_has_change_within(const Reuse *reuse, Bounds bounds);
bool reuse_has_change_along(const Reuse *reuse, Vec3 from, Vec3 to);

typedef struct JobNote {
    Bounds reach; // of all that it looked at
    BakeReader result;
} JobNote;

void reuse_begin_jobs(Reuse *reuse, uint32_t job_count);
// `key` stands for whatever the job is given. Any number of threads may call these two, each for its own jobs.
bool reuse_recall(const Reuse *reuse, uint64_t key, JobNote *note);
// The parts stay as they are until the jobs end. Each is read back by RECALL_ARRAY().
void reuse_keep(Reuse *reuse, uint32_t job, uint64_t key, Bounds reach, const Baked *parts, size_t part_count);
void reuse_end_jobs(Reuse *reuse);

// A copy of the result's next part, which the caller frees. It is empty once the result has run out.
void *reuse_copy_part(BakeReader *result, size_t item_size, uint32_t *count);
#define RECALL_ARRAY(result, array)                                                     \
    ((array)->items = reuse_copy_part(result, sizeof *(array)->items, &(array)->count), \
     (array)->capacity = (array)->count)

uint64_t hash_more(uint64_t hash, const void *bytes, size_t size);
