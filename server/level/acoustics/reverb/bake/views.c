// Finds which patches each probe and each door's face sees, and what lies right round a probe.
#include "level/acoustics/reverb/bake/aiming.h"
#include "level/acoustics/reverb/bake/patch_rays.h"
#include "level/scatter.h"

#include <string.h>

#define GOLDEN_ANGLE_RADIANS 2.39996323F
// What is far off is small, and near the horizon, so the rays there are this much closer together than on average.
#define HORIZON_SPACING 0.25F

enum {
    VIEW_RAYS = 192,
    VIEW_RAYS_IF_SMALL = 384,
    FEWEST_RAYS_ON_AN_OPENING = 2,
    // The parts of a probe's result.
    PROBE_REACHES = 0,
    PROBE_VIEW = 1,
};

typedef struct ViewRay {
    Vec3 direction;
    float weight; // how much of the sphere it stands for
} ViewRay;

typedef struct Viewing {
    ReverbDraft *draft;
    uint32_t ray_count;
    ViewRay rays[VIEW_RAYS_IF_SMALL];
    SpatialHash *openings;
    JobResult *const *results;
    Aims aims[WORKERS_MAX]; // of the probe in hand
    TransferSum sums[WORKERS_MAX];
} Viewing;

static void find_floor(const ReverbDraft *draft, Vec3 at, Probe *probe)
{
    RayHit hit;
    probe->floor_y_m = at.y;
    if (rays_first_hit(draft->level->rays, at, reverb_ray_end(at, vec3(0, -1, 0)), STOPS_WITH_DOORS_SHUT, &hit)) {
        probe->floor_y_m = hit.at.y;
        bands_store(reverb_reflectance(draft, hit.material, hit.at, hit.normal), probe->floor_reflectance);
    }
}

static void find_reaches(const ReverbDraft *draft, ProbePlace *place)
{
    float farthest_m = square_f(UINT8_MAX / REACH_STEPS_AT_1_M);
    float reaches_m[2 * PROBE_BEARINGS];
    for (size_t i = 0; i < COUNT_OF(reaches_m); i++) {
        float quarters = 2 * (float)i / PROBE_BEARINGS; // round a diamond, as a lookup reckons them
        float x = fabsf(quarters - 2) - 1;
        Vec3 direction = vec3_unit_or(vec3(x, 0, (quarters < 2 ? 1 : -1) * (1 - fabsf(x))), vec3(1, 0, 0));
        Vec3 end = vec3_add_scaled(place->at, direction, farthest_m);
        reaches_m[i] =
            farthest_m * min_f(rays_clear_share(draft->level->rays, place->at, end, STOPS_WITH_DOORS_SHUT), 1);
    }
    for (size_t bearing = 0; bearing < PROBE_BEARINGS; bearing++) {
        float least_m = farthest_m;
        for (size_t i = 0; i <= 4; i++) {
            least_m = min_f(least_m, reaches_m[(2 * bearing + i + COUNT_OF(reaches_m) - 2) % COUNT_OF(reaches_m)]);
        }
        place->reaches[bearing] = (uint8_t)(UINT8_MAX * sqrtf(least_m / farthest_m));
    }
}

// Returns as much of the ray's weight as tells anything.
static float look(const ReverbDraft *draft, Vec3 from, ViewRay ray, const Aims *left_out, TransferSum *sum)
{
    if (left_out && aiming_covers(left_out, from, reverb_ray_end(from, ray.direction))) {
        return 0;
    }
    PatchHits hits;
    patch_ray_cast(draft, from, ray.direction, &hits);
    float counted = 0;
    for (const PatchHit *hit = hits.items; hit < END_OF(hits); hit++) {
        counted += hit->patch == NO_PATCH ? 0 : ray.weight * hit->share;
        if (hit->patch != NO_PATCH && hit->patch != PATCH_OF_SKY) {
            transfer_sum_add(sum, draft->patches.found.items[hit->patch].merged, ray.weight * hit->share * hit->passed);
        }
    }
    return counted;
}

static void view_from(const Viewing *viewing, const ReverbDraft *draft, Vec3 at, const Aims *aims, TransferSum *sum)
{
    // Each probe turns the rays its own way, so that their errors average out in a blend.
    Vec3 turn = vec3_turned_about_y(vec3(1, 0, 0), (float)(scatter_seed_at(at) % 1024));
    float counted = 0;
    for (const ViewRay *ray = viewing->rays; ray < viewing->rays + viewing->ray_count; ray++) {
        Vec3 along = ray->direction;
        Vec3 direction = vec3(along.x * turn.x - along.z * turn.z, along.y, along.x * turn.z + along.z * turn.x);
        counted += look(draft, at, (ViewRay){direction, ray->weight}, aims, sum);
    }
    for (uint32_t i = 0; i < aims->count * AIMED_RAYS_EACH; i++) {
        uint32_t aim = i / AIMED_RAYS_EACH;
        ViewRay ray = {aiming_direction(aims->openings[aim], at, i % AIMED_RAYS_EACH),
                       aims->shares[aim] * (float)viewing->ray_count / AIMED_RAYS_EACH};
        counted += look(draft, at, ray, NULL, sum);
    }
    for (Transfer *seen = sum->row.items; seen < END_OF(sum->row); seen++) {
        *seen = transfer_to(seen->patch, transfer_weights(*seen) / max_f(counted, 1));
    }
}

static void view_from_probe(void *context, const Job *job)
{
    Viewing *viewing = context;
    ReverbDraft draft = reverb_draft_for_job(viewing->draft, job);
    TransferSum *sum = &viewing->sums[job->worker];
    ProbePlace place = draft.places[job->index];
    view_from(viewing, &draft, place.at, &viewing->aims[job->worker], sum);
    find_reaches(&draft, &place);
    JOB_FINISH(job, {place.reaches, PROBE_BEARINGS}, BYTES_OF(sum->row));
    sum->row.count = 0;
}

static uint64_t probe_key(void *context, const Job *job)
{
    Viewing *viewing = context;
    Vec3 at = viewing->draft->places[job->index].at;
    Aims *aims = &viewing->aims[job->worker];
    *aims = aiming_find(viewing->draft, viewing->openings, at, FEWEST_RAYS_ON_AN_OPENING / (float)viewing->ray_count);
    uint64_t key = place_hash(at);
    for (uint32_t i = 0; i < aims->count; i++) {
        key = hash_more(key, aims->openings[i], sizeof(Aperture));
    }
    return key;
}

static bool renew_view(void *context, const Job *job, JobResult *result)
{
    (void)job;
    return patch_rays_renumber(((const Viewing *)context)->draft, result, PROBE_VIEW);
}

static void view_from_cluster(void *context, uint32_t cluster, uint32_t worker)
{
    Viewing *viewing = context;
    ReverbDraft *draft = viewing->draft;
    TransferSum *sum = &viewing->sums[worker];
    uint32_t first = draft->clusters.items[cluster].first_probe;
    uint32_t end = draft->clusters.items[cluster + 1].first_probe;
    for (uint32_t probe = first; probe < end; probe++) {
        find_floor(draft, draft->places[probe].at, &draft->probes[probe]);
        memcpy(draft->places[probe].reaches, job_part(viewing->results[probe], PROBE_REACHES), PROBE_BEARINGS);
        JOB_LIST(viewing->results[probe], PROBE_VIEW, &draft->probe_views[probe]);
        transfer_sum_add_row(sum, &draft->probe_views[probe], 1);
    }
    draft->cluster_views[cluster] = transfer_sum_take(sum, 1 / (float)(end - first));
}

// The nearest of its door's doorways on its side, or NO_ID.
static uint32_t doorway_of(const ReverbDraft *draft, const Spot *spot)
{
    const AcousticGraph *graph = draft->level->acoustic_graph;
    uint32_t nearest = NO_ID;
    float least_m = INFINITY;
    for (uint32_t i = 0; i < graph->counts.doorway_count; i++) {
        Vec3 at = graph->nodes[graph->doorways[i].node].at;
        if (graph->doorways[i].door == spot->door && vec3_distance(at, spot->at) < least_m &&
            reverb_in_view(draft, at, spot->lifted)) {
            least_m = vec3_distance(at, spot->at);
            nearest = i;
        }
    }
    return nearest;
}

static Aperture face_of(const Level *level, uint32_t doorway, float area_m2)
{
    const AcousticGraph *graph = level->acoustic_graph;
    if (graph->doorways[doorway].door == NO_DOOR) {
        return (Aperture){0};
    }
    const DoorDef *door = &level->def->doors.items[graph->doorways[doorway].door];
    Box box = door_sealed_box(door);
    int thin = door_thin_axis(door);
    Vec3 front = graph->nodes[graph->doorways[doorway].node].at;
    Vec3 back = graph->nodes[graph->doorways[doorway ^ 1].node].at;
    float aspect = min_f(box.half_m[(thin + 1) % 3], DOORWAY_SPACING_M / 2) /
                   min_f(box.half_m[(thin + 2) % 3], DOORWAY_SPACING_M / 2);
    return (Aperture){vec3_lerp(front, back, 0.5F), vec3_unit_or(vec3_sub(front, back), box.axes[thin]),
                      box.axes[(thin + 1) % 3],     sqrtf(area_m2 * aspect) / 2,
                      sqrtf(area_m2 / aspect) / 2,  area_m2};
}

// A door's face sees what its patches do.
static void view_from_doorways(ReverbDraft *draft, TransferSum *sum)
{
    uint32_t count = draft->level->acoustic_graph->counts.doorway_count;
    Aperture *faces = draft->door_faces = NEW_ARRAY(Aperture, count);
    Transfers *views = draft->doorway_views = NEW_ARRAY(Transfers, count);
    for (const Patch *patch = draft->patches.found.items; patch < END_OF(draft->patches.found); patch++) {
        uint32_t doorway = patch->seed.door == NO_DOOR ? NO_ID : doorway_of(draft, &patch->seed);
        if (doorway != NO_ID) {
            transfer_sum_add_row(sum, &views[doorway], faces[doorway].area_m2);
            const Surface *surface = &draft->surfaces[patch->merged];
            transfer_sum_add_row(sum, &surface->form_factors, surface->area_m2);
            faces[doorway].area_m2 += surface->area_m2;
            ARRAY_FREE(&views[doorway]);
            views[doorway] = transfer_sum_take(sum, 1 / faces[doorway].area_m2);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        faces[i] = face_of(draft->level, i, min_f(faces[i].area_m2, faces[i ^ 1].area_m2));
    }
}

void reverb_find_views(ReverbDraft *draft)
{
    static const BakeStep STEP = {probe_key, view_from_probe, renew_view, "probes", VIEWS_START, SOLVING_START};
    Viewing *viewing = NEW(Viewing);
    viewing->draft = draft;
    viewing->openings = aiming_index_openings(draft);
    viewing->ray_count = draft->patches.is_small ? VIEW_RAYS_IF_SMALL : VIEW_RAYS;
    for (uint32_t i = 0; i < viewing->ray_count; i++) {
        float even = 1 - (2 * (float)i + 1) / (float)viewing->ray_count;
        float y = even * lerp_f(square_f(even), 1, HORIZON_SPACING);
        viewing->rays[i] = (ViewRay){vec3_turned_about_y(vec3(sqrtf(1 - y * y), y, 0), GOLDEN_ANGLE_RADIANS * (float)i),
                                     lerp_f(3 * square_f(even), 1, HORIZON_SPACING)};
    }
    viewing->results = reuse_run(draft->reuse, &STEP, viewing, draft->probe_count);
    draft->probe_views = NEW_ARRAY(Transfers, draft->probe_count);
    draft->cluster_views = NEW_ARRAY(Transfers, draft->cluster_count);
    workers_run(draft->context->workers, draft->cluster_count, view_from_cluster, viewing);
    view_from_doorways(draft, viewing->sums);
    for (int worker = 0; worker < WORKERS_MAX; worker++) {
        transfer_sum_free(&viewing->sums[worker]);
    }
    spatial_hash_destroy(viewing->openings);
    free(viewing);
}
