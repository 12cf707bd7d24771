#include "level/reuse.h"

#include "base/arena.h"
#include "base/bounds_tree.h"
#include "base/random.h"
#include "base/spatial_hash.h"
#include "level/geometry_marks.h"
#include "level/part.h"

#include <assert.h>
#include <string.h>

// Rays that leave the level are followed to a multiple of this beyond it, which a small edit seldom changes.
#define LIMITS_STEP_M 2.0F

enum {
    MOST_CHANGES = 1 << 16, // beyond which there is little to reuse, and it takes long to find out
    ALIGNMENT = 16,
    BYTES_WORTH_TRIMMING = 16 << 20,
    REPORTS_IN_A_STEP = 16,
    FEWEST_JOBS_BETWEEN_REPORTS = 64, // for each worker
};

typedef struct NotesHeader {
    uint64_t word_count; // of the notes, with this
    uint64_t settings_hash;
    uint64_t checksum; // of what follows
    uint64_t unused;
} NotesHeader;

// So many marks or results follow.
typedef struct SectionHeader {
    uint64_t count;
    uint64_t is_of_jobs;
} SectionHeader;

_Static_assert((sizeof(NotesHeader) | sizeof(SectionHeader) | sizeof(Mark) | sizeof(JobResult)) % ALIGNMENT == 0,
               "a result's parts are read in place");

// It has one of the two.
typedef struct Section {
    Marks marks;
    LIST(JobResult *) results;
    Arena arenas[WORKERS_MAX]; // of those
} Section;

typedef struct JobWorker {
    Level level;
    RayReach reach;
} JobWorker;

struct Reuse {
    const BakeContext *context;
    Level level;
    uint64_t settings_hash;
    BakeReader earlier;
    BoundsTree changes;
    uint32_t change_count;

    Arena arena;
    ARRAY(Section) sections;
    JobWorker workers[WORKERS_MAX];
};

const uint64_t REUSE_NO_NOTES = 1; // a `word_count`, and no more

uint64_t hash_more(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done, size - done < sizeof word ? size - done : sizeof word);
        hash = hash_u64(hash ^ word) + 1;
    }
    return hash;
}

// Fletcher's, in two lanes, which is as fast as memory.
static uint64_t checksum_of(const NotesHeader *header)
{
    const uint64_t *words = (const uint64_t *)header;
    uint64_t sums[2][2] = {0};
    for (size_t i = sizeof *header / sizeof *words; i + 1 < header->word_count; i += 2) {
        for (size_t lane = 0; lane < 2; lane++) {
            sums[1][lane] += sums[0][lane] += words[i + lane];
        }
    }
    return hash_more(header->word_count, sums, sizeof sums);
}

static BakeReader open_notes(Baked earlier, uint64_t settings_hash)
{
    BakeReader reader = {earlier.bytes, earlier.size};
    const NotesHeader *header = BAKE_TAKE(&reader, NotesHeader, 1);
    bool is_of_use = header && header->settings_hash == settings_hash &&
                     header->word_count <= earlier.size / sizeof(uint64_t) && header->checksum == checksum_of(header);
    return is_of_use ? reader : (BakeReader){0};
}

static Bounds limits_of(const LevelDef *def)
{
    Bounds bounds = def->mesh.triangles.count + def->doors.count > 0 ? level_bounds(def) : (Bounds){0};
    bounds = bounds_grown(bounds, LIMITS_STEP_M / 2);
    return (Bounds){job_cube_bounds(job_cube_of(bounds.min, LIMITS_STEP_M), LIMITS_STEP_M).min,
                    job_cube_bounds(job_cube_of(bounds.max, LIMITS_STEP_M), LIMITS_STEP_M).max};
}

Reuse *reuse_create(const Level *level, const BakeContext *context, uint64_t settings_hash,
                    uint64_t (*quality)(const Material *material))
{
    KernelName kernels = rays_kernels(); // another processor's rays round differently
    settings_hash = hash_more(settings_hash, kernels.text, strlen(kernels.text));
    Reuse *reuse = NEW(Reuse);
    *reuse = (Reuse){context, *level, settings_hash, .earlier = open_notes(context->earlier, settings_hash)};
    reuse->level.rays = rays_for_baking(level->rays, NULL);
    Bounds limits = limits_of(level->def);
    for (JobWorker *worker = reuse->workers; worker < reuse->workers + workers_count(context->workers); worker++) {
        *worker = (JobWorker){*level, .reach.limits = limits};
        worker->level.rays = rays_for_baking(level->rays, &worker->reach);
    }
    Marks marks = geometry_marks(level, limits, quality);
    reuse_compare(reuse, &marks);
    return reuse;
}

const Level *reuse_level(const Reuse *reuse)
{
    return &reuse->level;
}

static void section_free(Section *section)
{
    ARRAY_FREE(&section->marks);
    for (Arena *arena = section->arenas; arena < section->arenas + WORKERS_MAX; arena++) {
        arena_free(arena);
    }
}

void reuse_destroy(Reuse *reuse)
{
    for (JobWorker *worker = reuse->workers; worker < reuse->workers + WORKERS_MAX; worker++) {
        rays_destroy(worker->level.rays);
    }
    for (Section *section = reuse->sections.items; section < END_OF(reuse->sections); section++) {
        section_free(section);
    }
    ARRAY_FREE(&reuse->sections);
    rays_destroy(reuse->level.rays);
    bounds_tree_free(&reuse->changes);
    arena_free(&reuse->arena);
    free(reuse);
}

// ---- The notes ----

// From the start of the result.
static size_t offset_of_part(const JobResult *result, uint32_t part)
{
    size_t offset = sizeof *result;
    for (uint32_t i = 0; i < part; i++) {
        offset += ((size_t)result->sizes[i] + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
    }
    return offset;
}

static size_t size_of_result(const JobResult *result)
{
    return offset_of_part(result, JOB_MOST_PARTS);
}

// Returns where the next goes. Without `to` it only measures.
static size_t put(char *to, size_t offset, const void *bytes, size_t size)
{
    if (to && size > 0) {
        memcpy(to + offset, bytes, size);
    }
    return offset + size;
}

static size_t put_section(char *to, size_t offset, const Section *section)
{
    SectionHeader header = {section->marks.count + section->results.count, section->results.items != NULL};
    offset = put(to, offset, &header, sizeof header);
    offset = put(to, offset, section->marks.items, section->marks.count * sizeof(Mark));
    for (JobResult *const *result = section->results.items; result < END_OF(section->results); result++) {
        offset = put(to, offset, *result, size_of_result(*result));
    }
    return offset;
}

static size_t put_parts(char *to, size_t offset, const Baked *parts, size_t part_count)
{
    for (size_t i = 0; i < part_count; i++) {
        offset = put(to, offset, parts[i].bytes, parts[i].size);
    }
    return offset;
}

// This would be a bake's peak of memory, so each section goes once it is copied. The parts may lie in them.
Baked reuse_finish(Reuse *reuse, const Baked *parts, size_t part_count)
{
    size_t notes_size = sizeof(NotesHeader);
    for (const Section *section = reuse->sections.items; section < END_OF(reuse->sections); section++) {
        notes_size = put_section(NULL, notes_size, section);
    }
    char *bytes = memory_alloc(put_parts(NULL, notes_size, parts, part_count), 1);
    size_t size = put_parts(bytes, notes_size, parts, part_count);
    size_t offset = sizeof(NotesHeader), trimmed_at = 0;
    for (Section *section = reuse->sections.items; section < END_OF(reuse->sections); section++) {
        offset = put_section(bytes, offset, section);
        section_free(section);
        if (offset - trimmed_at > BYTES_WORTH_TRIMMING) {
            memory_trim();
            trimmed_at = offset;
        }
    }
    NotesHeader *header = (NotesHeader *)bytes;
    *header = (NotesHeader){notes_size / sizeof(uint64_t), .settings_hash = reuse->settings_hash};
    header->checksum = checksum_of(header);
    reuse_destroy(reuse);
    return (Baked){bytes, size};
}

BakeReader reuse_skip_notes(const void *bytes, size_t size)
{
    BakeReader reader = {bytes, size};
    BakeReader start = reader;
    const uint64_t *word_count = BAKE_TAKE(&start, uint64_t, 1);
    BAKE_TAKE(&reader, uint64_t, word_count ? (uint32_t)*word_count : 1);
    return reader;
}

// Of the next section. If it is not of the kind expected, none is of use from here on.
static uint32_t take_count(Reuse *reuse, bool is_of_jobs)
{
    const SectionHeader *header = BAKE_TAKE(&reuse->earlier, SectionHeader, 1);
    if (!header || header->is_of_jobs != is_of_jobs) {
        reuse->earlier.next = NULL;
        return 0;
    }
    return (uint32_t)header->count;
}

// ---- Changes ----

static void add_change(Reuse *reuse, Bounds bounds)
{
    if (++reuse->change_count > MOST_CHANGES) {
        reuse->earlier.next = NULL;
    } else {
        bounds_tree_add(&reuse->changes, bounds, NULL);
    }
}

Renumbering reuse_compare(Reuse *reuse, Marks *marks)
{
    uint32_t count = take_count(reuse, false);
    const Mark *earlier = BAKE_TAKE(&reuse->earlier, Mark, count);
    Renumbering places = {ARENA_NEW(&reuse->arena, uint32_t, earlier ? count : 0), earlier ? count : 0};
    IdMap place_of_hash = {0};
    bool *was_there = NEW_ARRAY(bool, marks->count);
    for (uint32_t i = 0; earlier && i < marks->count; i++) {
        id_map_set(&place_of_hash, marks->items[i].hash, i);
    }
    for (uint32_t i = 0; i < places.count; i++) {
        uint32_t place = places.items[i] = id_map_get(&place_of_hash, earlier[i].hash);
        if (place == NO_ID || was_there[place]) {
            places.items[i] = NO_ID;
            add_change(reuse, earlier[i].bounds);
        } else {
            was_there[place] = true;
        }
    }
    for (uint32_t i = 0; reuse->earlier.next && i < marks->count; i++) {
        if (!was_there[i]) {
            add_change(reuse, marks->items[i].bounds);
        }
    }
    ARRAY_PUSH(&reuse->sections, (Section){.marks = *marks});
    *marks = (Marks){0};
    id_map_free(&place_of_hash);
    free(was_there);
    return places;
}

bool reuse_has_change_within(const Reuse *reuse, Bounds bounds)
{
    return bounds.min.x <= bounds.max.x && bounds_tree_has_any_within(&reuse->changes, bounds);
}

bool reuse_has_change_along(const Reuse *reuse, Vec3 from, Vec3 to)
{
    return bounds_tree_has_any_along(&reuse->changes, from, to);
}

// ---- Jobs ----

void *job_part(const JobResult *result, uint32_t part)
{
    return (char *)result + offset_of_part(result, part);
}

static JobResult *make_room(const Job *job, const JobResult *header)
{
    Section *section = END_OF(job->reuse->sections) - 1;
    // An arena gives a byte more than is asked, which here would cost sixteen.
    JobResult *result = arena_alloc(&section->arenas[job->worker], size_of_result(header) - 1, 1);
    *result = *header;
    return section->results.items[job->index] = result;
}

JobResult *job_finish(const Job *job, const Baked *parts, size_t part_count)
{
    assert(part_count <= JOB_MOST_PARTS);
    JobResult header = {job->key, .reach = *job->reach};
    for (size_t i = 0; i < part_count; i++) {
        header.sizes[i] = (uint32_t)parts[i].size;
    }
    JobResult *result = make_room(job, &header);
    for (uint32_t i = 0; i < part_count; i++) {
        put(job_part(result, i), 0, parts[i].bytes, parts[i].size);
    }
    return result;
}

StepResults reuse_begin_step(Reuse *reuse, uint32_t job_count)
{
    uint32_t count = take_count(reuse, true);
    const JobResult **earlier = ARENA_NEW(&reuse->arena, const JobResult *, count);
    for (uint32_t i = 0; i < count && (earlier[i] = BAKE_TAKE(&reuse->earlier, JobResult, 1)); i++) {
        BAKE_TAKE(&reuse->earlier, char, size_of_result(earlier[i]) - sizeof(JobResult));
    }
    JobResult **results = ARENA_NEW(&reuse->arena, JobResult *, job_count);
    ARRAY_PUSH(&reuse->sections, (Section){.results = {results, job_count}});
    return (StepResults){{earlier, reuse->earlier.next ? count : 0}, results};
}

Job reuse_take_job(Reuse *reuse, uint32_t index, uint32_t worker)
{
    JobWorker *own = &reuse->workers[worker];
    own->reach.bounds = bounds_empty();
    return (Job){reuse, index, worker, 0, &own->level, &own->reach.bounds};
}

typedef struct StepRun {
    Reuse *reuse;
    const BakeStep *step;
    void *context;
    StepResults step_results;
    IdMap earlier_of_key;
    uint32_t first_job; // of the batch in hand
} StepRun;

static bool recall(const StepRun *run, const Job *job)
{
    uint32_t place = id_map_get(&run->earlier_of_key, job->key);
    const JobResult *earlier = place == NO_ID ? NULL : run->step_results.earlier.items[place];
    if (!earlier || reuse_has_change_within(run->reuse, earlier->reach)) {
        return false;
    }
    JobResult *copy = memcpy(make_room(job, earlier), earlier, size_of_result(earlier));
    return !run->step->renew || run->step->renew(run->context, job, copy);
}

static void run_job(void *context, uint32_t item, uint32_t worker)
{
    const StepRun *run = context;
    Job job = reuse_take_job(run->reuse, run->first_job + item, worker);
    job.key = run->step->key(run->context, &job);
    if (!recall(run, &job)) {
        *job.reach = bounds_empty();
        run->step->run(run->context, &job);
    }
}

JobResult *const *reuse_run(Reuse *reuse, const BakeStep *step, void *context, uint32_t job_count)
{
    StepRun run = {reuse, step, context, .step_results = reuse_begin_step(reuse, job_count)};
    for (uint32_t i = 0; i < run.step_results.earlier.count; i++) {
        id_map_set(&run.earlier_of_key, run.step_results.earlier.items[i]->key, i);
    }
    Workers *workers = reuse->context->workers;
    uint32_t batch =
        !step->name ? job_count
                    : max_u32(job_count / REPORTS_IN_A_STEP + 1, FEWEST_JOBS_BETWEEN_REPORTS * workers_count(workers));
    for (; run.first_job < job_count; run.first_job += batch) {
        if (step->name) {
            bake_report(reuse->context, step->name,
                        lerp_f(step->done_before, step->done_after, (float)run.first_job / (float)job_count));
        }
        workers_run(workers, min_u32(batch, job_count - run.first_job), run_job, &run);
    }
    id_map_free(&run.earlier_of_key);
    return run.step_results.results;
}

Vec3 job_cube_of(Vec3 at, float side_m)
{
    return vec3((float)floor_to_int((at.x + GRID_SHIFT_M) / side_m),
                (float)floor_to_int((at.y + GRID_SHIFT_M) / side_m),
                (float)floor_to_int((at.z + GRID_SHIFT_M) / side_m));
}

Bounds job_cube_bounds(Vec3 cube, float side_m)
{
    Vec3 low = vec3_add_scaled(vec3(-GRID_SHIFT_M, -GRID_SHIFT_M, -GRID_SHIFT_M), cube, side_m);
    return (Bounds){low, vec3_add(low, vec3(side_m, side_m, side_m))};
}

uint64_t job_cube_key(Vec3 at, float side_m)
{
    Vec3 cube = job_cube_of(at, side_m);
    uint32_t name = (uint32_t)hash_more(place_hash(cube), &side_m, sizeof side_m);
    return (uint64_t)spatial_hash_place_key(vec3_scale(cube, side_m)) << 32 | name;
}

uint64_t job_square_key(Vec3 at, float side_m)
{
    return job_cube_key(vec3_flat(at), side_m);
}
