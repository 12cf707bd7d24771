#include "level/reuse.h"

#include "base/bounds_tree.h"
#include "base/id_map.h"
#include "base/random.h"
#include "level/part.h"

#include <assert.h>
#include <string.h>

// Triangles are marked in groups: those of about one size that start in one cell of that size.
#define SMALLEST_GROUP_M 2.0F
// Rays that leave the level are followed this far beyond it.
#define MARGIN_M 1.0F

enum {
    MOST_CHANGES = 1 << 16 // beyond which there is little to reuse, and it takes long to find out
};

typedef struct NotesHeader {
    uint64_t word_count; // of the notes, with this
    uint64_t settings_hash;
} NotesHeader;

// Sections follow: a count, and then marks or jobs. A job's result follows it.
typedef struct JobRecord {
    uint64_t key;
    Bounds reach;
    uint64_t result_size;
} JobRecord;

typedef struct KeptJob {
    JobRecord record;
    LIST(Baked) parts;
} KeptJob;

typedef ARRAY(uint64_t) Words;

struct Reuse {
    BakeReader earlier;
    Words notes;
    BoundsTree changes;
    uint32_t change_count;
    Bounds level; // with the margin
    ARRAY(uint32_t *) renumberings;

    // The jobs in hand.
    ARRAY(const JobRecord *) earlier_jobs;
    IdMap job_of_key;
    ARRAY(KeptJob) jobs;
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

static size_t words_in(size_t size)
{
    return (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

static void append(Words *words, const void *bytes, size_t size)
{
    if (size > 0) {
        ARRAY_RESERVE(words, words->count + words_in(size));
        words->items[words->count + words_in(size) - 1] = 0;
        memcpy(&words->items[words->count], bytes, size);
        words->count += (uint32_t)words_in(size);
    }
}

static uint32_t take_count(BakeReader *reader)
{
    const uint64_t *count = BAKE_TAKE(reader, uint64_t, 1);
    return count ? (uint32_t)*count : 0;
}

Reuse *reuse_create(Baked earlier, uint64_t settings_hash)
{
    Reuse *reuse = NEW(Reuse);
    reuse->earlier = (BakeReader){earlier.bytes, earlier.size};
    const NotesHeader *header = BAKE_TAKE(&reuse->earlier, NotesHeader, 1);
    if (!header || header->settings_hash != settings_hash) {
        reuse->earlier.next = NULL;
    }
    append(&reuse->notes, &(NotesHeader){0, settings_hash}, sizeof(NotesHeader));
    return reuse;
}

BakeReader reuse_skip_notes(const void *bytes, size_t size)
{
    BakeReader reader = {bytes, size};
    BAKE_TAKE(&reader, uint64_t, take_count(&(BakeReader){bytes, size}));
    return reader;
}

Baked reuse_finish(Reuse *reuse, const Baked *parts, size_t part_count)
{
    Words *notes = &reuse->notes;
    notes->items[0] = notes->count;
    Baked baked = BYTES_OF(*notes);
    size_t size = baked.size;
    for (size_t i = 0; i < part_count; i++) {
        size += parts[i].size;
    }
    ARRAY_RESERVE(notes, words_in(size));
    for (baked.bytes = notes->items; part_count-- > 0; baked.size += parts++->size) {
        if (parts->size > 0) {
            memcpy((char *)baked.bytes + baked.size, parts->bytes, parts->size);
        }
    }
    for (uint32_t i = 0; i < reuse->renumberings.count; i++) {
        free(reuse->renumberings.items[i]);
    }
    ARRAY_FREE(&reuse->renumberings);
    bounds_tree_free(&reuse->changes);
    free(reuse);
    return baked;
}

static void add_change(Reuse *reuse, Bounds bounds)
{
    if (++reuse->change_count > MOST_CHANGES || !vec3_in_world(vec3_scale(bounds.min, 0.5F)) ||
        !vec3_in_world(vec3_scale(bounds.max, 0.5F))) {
        reuse->earlier.next = NULL;
    } else {
        bounds_tree_add(&reuse->changes, bounds, NULL);
    }
}

Renumbering reuse_compare(Reuse *reuse, Marks *marks)
{
    uint32_t count = take_count(&reuse->earlier);
    const Mark *earlier = BAKE_TAKE(&reuse->earlier, Mark, count);
    Renumbering places = {NEW_ARRAY(uint32_t, earlier ? count : 0), earlier ? count : 0};
    ARRAY_PUSH(&reuse->renumberings, places.items);
    IdMap place_of_hash = {0};
    bool *was_there = NEW_ARRAY(bool, marks->count);
    for (uint32_t i = 0; earlier && i < marks->count; i++) {
        id_map_set(&place_of_hash, marks->items[i].hash, i);
    }
    for (uint32_t i = 0; i < places.count; i++) {
        uint32_t place = places.items[i] = id_map_get(&place_of_hash, earlier[i].hash);
        if (place == NO_ID || was_there[place]) {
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
    ARRAY_PUSH(&reuse->notes, marks->count);
    append(&reuse->notes, marks->items, marks->count * sizeof(Mark));
    id_map_free(&place_of_hash);
    free(was_there);
    ARRAY_FREE(marks);
    return places;
}

bool renumber(Renumbering places, uint32_t *index)
{
    *index = *index < places.count ? places.items[*index] : NO_ID;
    return *index != NO_ID;
}

typedef struct Grouping {
    Marks marks;
    IdMap mark_of_group;
} Grouping;

static void mark_triangle(Grouping *grouping, const Mesh *mesh, uint32_t triangle, uint64_t quality)
{
    Bounds bounds = mesh_triangle_bounds(mesh, triangle);
    float size_m = SMALLEST_GROUP_M;
    while (size_m < vec3_distance(bounds.min, bounds.max)) {
        size_m *= 2;
    }
    Vec3 cell = vec3_scale(bounds.min, 1 / size_m);
    int32_t group[] = {floor_to_int(cell.x), floor_to_int(cell.y), floor_to_int(cell.z), (int32_t)size_m};
    // Large ones stand alone, since a floor that shared a mark with a wall would change with it.
    uint64_t hash = hash_u64(mesh_triangle_hash(mesh, triangle) + quality);
    uint64_t key = size_m > 8 * SMALLEST_GROUP_M ? hash : hash_more(0, group, sizeof group);
    uint32_t place = id_map_get(&grouping->mark_of_group, key);
    if (place >= grouping->marks.count) {
        id_map_set(&grouping->mark_of_group, key, place = grouping->marks.count);
        ARRAY_PUSH(&grouping->marks, (Mark){0, bounds});
    }
    assert(place < grouping->marks.count);
    Mark *mark = &grouping->marks.items[place];
    *mark = (Mark){hash_u64(mark->hash + hash), bounds_joined(mark->bounds, bounds)};
}

// So that a ray which left the level is cast again if the level grows on that side.
static void mark_sides(Marks *marks, Bounds level)
{
    for (int side = 0; side < 6; side++) {
        float ends[2][3] = {{-WORLD_LIMIT_M, -WORLD_LIMIT_M, -WORLD_LIMIT_M},
                            {WORLD_LIMIT_M, WORLD_LIMIT_M, WORLD_LIMIT_M}};
        Vec3 corner = side % 2 ? level.max : level.min;
        float at_m = (const float[]){corner.x, corner.y, corner.z}[side / 2];
        ends[0][side / 2] = at_m - MARGIN_M / 4;
        ends[1][side / 2] = at_m + MARGIN_M / 4;
        ARRAY_PUSH(marks, (Mark){hash_more((uint64_t)side, &at_m, sizeof at_m),
                                 {{ends[0][0], ends[0][1], ends[0][2]}, {ends[1][0], ends[1][1], ends[1][2]}}});
    }
}

void reuse_compare_geometry(Reuse *reuse, const Level *level, uint64_t (*quality)(const Material *material))
{
    const LevelDef *def = level->def;
    uint64_t *qualities = NEW_ARRAY(uint64_t, def->materials.count);
    for (uint32_t i = 0; i < def->materials.count; i++) {
        qualities[i] = quality(&def->materials.items[i]);
    }
    Grouping grouping = {0};
    for (uint32_t i = 0; i < def->mesh.triangles.count; i++) {
        mark_triangle(&grouping, &def->mesh, i,
                      hash_u64(qualities[def->mesh.triangles.items[i].material]) + rays_stops_air(level->rays, i));
    }
    const Mesh *seams = rays_seam_patches(level->rays);
    for (uint32_t i = 0; i < seams->triangles.count; i++) {
        mark_triangle(&grouping, seams, i, qualities[seams->triangles.items[i].material]);
    }
    Mesh doors = level_door_mesh(def);
    for (uint32_t i = 0; i < doors.triangles.count; i++) {
        mark_triangle(&grouping, &doors, i, STOPS_AS_SHUT_DOOR);
    }
    reuse->level = grouping.marks.count > 0 ? bounds_grown(level_bounds(def), MARGIN_M) : (Bounds){0};
    mark_sides(&grouping.marks, reuse->level);
    reuse_compare(reuse, &grouping.marks);
    mesh_free(&doors);
    id_map_free(&grouping.mark_of_group);
    free(qualities);
}

static float within_m(float from_m, float direction, float low_m, float high_m)
{
    return direction == 0 ? INFINITY : max_f(((direction > 0 ? high_m : low_m) - from_m) / direction, 0);
}

void reuse_reach_along(const Reuse *reuse, Bounds *reach, Vec3 from, Vec3 direction, float length_m)
{
    const Bounds *level = &reuse->level;
    length_m = min_f(length_m, within_m(from.x, direction.x, level->min.x, level->max.x));
    length_m = min_f(length_m, within_m(from.y, direction.y, level->min.y, level->max.y));
    length_m = min_f(length_m, within_m(from.z, direction.z, level->min.z, level->max.z));
    *reach = bounds_including(bounds_including(*reach, from), vec3_add_scaled(from, direction, length_m));
}

void reuse_begin_jobs(Reuse *reuse, uint32_t job_count)
{
    for (uint32_t left = take_count(&reuse->earlier); left > 0 && reuse->earlier.next; left--) {
        const JobRecord *record = BAKE_TAKE(&reuse->earlier, JobRecord, 1);
        if (record && BAKE_TAKE(&reuse->earlier, uint64_t, record->result_size / sizeof(uint64_t))) {
            id_map_set(&reuse->job_of_key, record->key, reuse->earlier_jobs.count);
            ARRAY_PUSH(&reuse->earlier_jobs, record);
        }
    }
    reuse->jobs.items = NEW_ARRAY(KeptJob, job_count);
    reuse->jobs.count = job_count;
}

static bool note_change(void *is_changed, void *item)
{
    (void)item;
    *(bool *)is_changed = true;
    return false;
}

bool reuse_has_change_within(const Reuse *reuse, Bounds bounds)
{
    bool is_changed = false;
    bounds_tree_within(&reuse->changes, bounds, note_change, &is_changed);
    return is_changed;
}

bool reuse_has_change_along(const Reuse *reuse, Vec3 from, Vec3 to)
{
    bool is_changed = false;
    bounds_tree_along(&reuse->changes, from, to, note_change, &is_changed);
    return is_changed;
}

bool reuse_recall(const Reuse *reuse, uint64_t key, JobNote *note)
{
    uint32_t place = id_map_get(&reuse->job_of_key, key);
    if (place == NO_ID) {
        return false;
    }
    const JobRecord *record = reuse->earlier_jobs.items[place];
    *note = (JobNote){record->reach, {(const char *)(record + 1), record->result_size & -sizeof(uint64_t)}};
    return !reuse_has_change_within(reuse, note->reach);
}

void reuse_keep(Reuse *reuse, uint32_t job, uint64_t key, Bounds reach, const Baked *parts, size_t part_count)
{
    reuse->jobs.items[job] =
        (KeptJob){{key, reach, 0}, {memory_copy(parts, part_count * sizeof *parts), (uint32_t)part_count}};
}

void *reuse_copy_part(BakeReader *result, size_t item_size, uint32_t *count)
{
    uint32_t size = take_count(result);
    const void *bytes = BAKE_TAKE(result, uint64_t, words_in(size));
    *count = bytes ? (uint32_t)(size / item_size) : 0;
    return *count > 0 ? memcpy(memory_alloc(*count, item_size), bytes, *count * item_size) : NULL;
}

static void append_job(Words *notes, KeptJob job)
{
    for (const Baked *part = job.parts.items; part < END_OF(job.parts); part++) {
        job.record.result_size += (1 + words_in(part->size)) * sizeof(uint64_t);
    }
    append(notes, &job.record, sizeof job.record);
    for (const Baked *part = job.parts.items; part < END_OF(job.parts); part++) {
        ARRAY_PUSH(notes, part->size);
        append(notes, part->bytes, part->size);
    }
}

void reuse_end_jobs(Reuse *reuse)
{
    ARRAY_PUSH(&reuse->notes, reuse->jobs.count);
    for (const KeptJob *job = reuse->jobs.items; job < END_OF(reuse->jobs); job++) {
        append_job(&reuse->notes, *job);
        free(job->parts.items);
    }
    ARRAY_FREE(&reuse->jobs);
    ARRAY_FREE(&reuse->earlier_jobs);
    id_map_free(&reuse->job_of_key);
}
