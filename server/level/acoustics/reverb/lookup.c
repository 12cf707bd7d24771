#include "level/acoustics/reverb/lookup.h"

#include "level/acoustics/layout.h"
#include "level/rays.h"

#include <string.h>

// A probe's weight fades over this share of the square of its reach, and has gone where a wall would hide it.
#define FADING_SHARE 0.55F
// Its weight is down to a quarter at this many times its spacing.
#define QUARTER_WEIGHT_SPACINGS 1.0F
// A probe with less than this share of the greatest weight is not worth looking up.
#define LEAST_WEIGHT 0.02F
// A reach is cautious, and in a duct it hides every probe. So one that a ray finds in view counts for this at least.
#define LEAST_VISIBILITY 0.12F
// A probe's reach says nothing of points this far above or below it, so those take a ray.
#define LEVEL_WITH_M 0.6F
// A point farther than this from every probe is out in the open, and the field fades away towards it. A place that
// rings for long is enclosed, and its field is even much farther.
#define PROBE_REACH_M 16.0F
#define REACH_PER_DECAY 0.05F

enum {
    LANES = 4,
    PLACE_BITS = 4,
    RANKED = 7,
    NEAR_BLOCKS = 16, // a cluster's first, among which its neighbours' usually are
};
_Static_assert(PROBE_NEIGHBOURS <= 1 << PLACE_BITS && PROBE_NEIGHBOURS % LANES == 0, "a neighbour's place has to fit");

// Four probes at a time. No branch depends on a probe, since none could be predicted.
typedef float Floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t Ints __attribute__((vector_size(LANES * sizeof(int32_t))));

static Floats choose(Ints condition, Floats yes, Floats no)
{
    return (Floats)((condition & (Ints)yes) | (~condition & (Ints)no));
}

static Floats magnitude(Floats values)
{
    return (Floats)((Ints)values & INT32_MAX);
}

// From 0 up to PROBE_BEARINGS. The steps are even round a diamond, which is cheaper than a circle.
static Floats bearings_of(Floats x, Floats z)
{
    Floats along = x / (magnitude(x) + magnitude(z) + 1e-9F);
    return (PROBE_BEARINGS / 4.0F) * choose(z < 0, 3 + along, 1 - along);
}

// From 1 well within the reach to 0 at it.
static Floats within_reach(Floats distance_m2, Ints reach)
{
    Floats reach_m = __builtin_convertvector(reach * reach, Floats) / (REACH_STEPS_AT_1_M * REACH_STEPS_AT_1_M);
    Floats share = (1 - distance_m2 / (reach_m * reach_m + 1e-9F)) / FADING_SHARE;
    return choose(share > 1, (Floats){1, 1, 1, 1}, choose(share > 0, share, (Floats){0}));
}

// Unlike a ray, a probe's reach hides a point gradually, so nothing jumps as that passes a doorway.
static Floats weights_of(const ProbePlace *const places[LANES], Vec3 at, Ints *needs_ray)
{
    Floats x, y, z, spacing_m;
    for (int i = 0; i < LANES; i++) {
        x[i] = places[i]->at.x, y[i] = places[i]->at.y, z[i] = places[i]->at.z, spacing_m[i] = places[i]->spacing_m;
    }
    x = at.x - x, y = at.y - y, z = at.z - z;
    Floats bearing = bearings_of(x, z);
    Ints step = __builtin_convertvector(bearing, Ints);
    Ints before, after;
    for (int i = 0; i < LANES; i++) {
        before[i] = places[i]->reaches[(uint32_t)step[i] % PROBE_BEARINGS];
        after[i] = places[i]->reaches[(uint32_t)(step[i] + 1) % PROBE_BEARINGS];
    }
    Floats level_m2 = x * x + z * z;
    Floats seen = within_reach(level_m2, before);
    seen += (within_reach(level_m2, after) - seen) * (bearing - __builtin_convertvector(step, Floats));
    *needs_ray = (seen <= 0) | (magnitude(y) > LEVEL_WITH_M);
    seen += LEAST_VISIBILITY * (1 - seen);
    Floats near = seen / (1 + (level_m2 + y * y) / (spacing_m * spacing_m * square_f(QUARTER_WEIGHT_SPACINGS)));
    return near * near;
}

static float weight_of_key(uint32_t key)
{
    float weight;
    key = key >> PLACE_BITS << PLACE_BITS;
    memcpy(&weight, &key, sizeof key);
    return weight;
}

typedef struct Ranking {
    uint32_t heaviest[RANKED]; // weights whose lowest bits are a neighbour's place, which sort as integers
    Ints needs_ray[PROBE_NEIGHBOURS / LANES];
} Ranking;

static Ranking rank_neighbours(const Reverb *reverb, const Probe *probe, Vec3 at)
{
    Ranking ranking = {0};
    for (uint32_t i = 0; i < PROBE_NEIGHBOURS && probe->neighbours[i] != NO_PROBE; i++) {
        prefetch(&reverb->places[probe->neighbours[i]], sizeof(ProbePlace));
    }
    for (uint32_t first = 0; first < PROBE_NEIGHBOURS; first += LANES) {
        const ProbePlace *places[LANES];
        for (uint32_t i = 0; i < LANES; i++) {
            uint32_t other = probe->neighbours[first + i];
            places[i] = &reverb->places[other == NO_PROBE ? 0 : other];
        }
        Ints bits = (Ints)weights_of(places, at, &ranking.needs_ray[first / LANES]);
        for (uint32_t i = 0; i < LANES; i++) {
            uint32_t key = probe->neighbours[first + i] == NO_PROBE ? 0 : (uint32_t)bits[i];
            key = key >> PLACE_BITS << PLACE_BITS | (first + i);
            for (uint32_t rank = 0; rank < RANKED; rank++) {
                uint32_t held = ranking.heaviest[rank];
                ranking.heaviest[rank] = max_u32(held, key);
                key = min_u32(held, key);
            }
        }
    }
    return ranking;
}

// A probe in the gap under a floor or a stair reaches far, and is about level with the feet of whoever stands on that.
static bool may_be_under_floor(const Reverb *reverb, uint32_t probe, uint32_t in_view, Vec3 at)
{
    return reverb->places[probe].at.y - reverb->probes[probe].floor_y_m < LEVEL_WITH_M ||
           fabsf(at.y - reverb->places[in_view].at.y) > LEVEL_WITH_M;
}

static void choose_probes(const Level *level, Vec3 at, uint32_t first, ProbeBlend *blend)
{
    const Probe *probe = &level->reverb->probes[first];
    Ranking ranking = rank_neighbours(level->reverb, probe, at);
    for (uint32_t rank = 0; rank < BLEND_MAX_PROBES && weight_of_key(ranking.heaviest[rank]) > 0; rank++) {
        prefetch(&level->reverb->probes[probe->neighbours[ranking.heaviest[rank] % (1 << PLACE_BITS)]],
                 offsetof(Probe, neighbours));
    }
    uint32_t rank = 0;
    float least = 0;
    for (; rank + 1 < RANKED && blend->count < BLEND_MAX_PROBES && weight_of_key(ranking.heaviest[rank]) > least;
         rank++) {
        uint32_t place = ranking.heaviest[rank] % (1 << PLACE_BITS);
        uint32_t other = probe->neighbours[place];
        bool needs_ray =
            ranking.needs_ray[place / LANES][place % LANES] || may_be_under_floor(level->reverb, other, first, at);
        if (other == first || !needs_ray ||
            !rays_blocked(level->rays, at, level->reverb->places[other].at, STOPS_WITH_DOORS_SHUT)) {
            blend->probes[blend->count] = other;
            blend->weights[blend->count++] = weight_of_key(ranking.heaviest[rank]);
            least = LEAST_WEIGHT * blend->weights[0];
        }
    }
    // Weights start from that of the first probe left out, so nothing jumps when two change places.
    for (uint32_t i = 0; i < blend->count; i++) {
        blend->weights[i] -= max_f(0.999F * weight_of_key(ranking.heaviest[rank]), least);
    }
    if (blend->count == 0) {
        *blend = (ProbeBlend){1, .probes = {first}, .weights = {1}};
    }
}

ProbeBlend reverb_blend(const Level *level, Vec3 at, uint32_t anchor)
{
    const Reverb *reverb = level->reverb;
    ProbeBlend blend = {0};
    uint32_t first = reverb->probe_of_node[anchor];
    if (first >= reverb->counts.probe_count) {
        return blend;
    }
    float first_m = vec3_distance(reverb->places[first].at, at);
    choose_probes(level, at, first, &blend);

    float sum = 1e-30F;
    for (uint32_t i = 0; i < blend.count; i++) {
        sum += blend.weights[i];
    }
    float reach_m = max_f(max_f(PROBE_REACH_M, reverb->places[first].spacing_m),
                          REACH_PER_DECAY * reverb->probes[first].decay_m[BAND_MID]);
    blend.spacing_m = (uint8_t)min_f(reverb->places[first].spacing_m, UINT8_MAX);
    blend.fade = square_f(reach_m / max_f(first_m, reach_m));
    for (uint32_t i = 0; i < blend.count; i++) {
        const Probe *probe = &reverb->probes[blend.probes[i]];
        float weight = blend.weights[i] / sum;
        blend.clusters[i] = probe->cluster;
        blend.places[i] = (uint8_t)(blend.probes[i] - reverb->clusters[probe->cluster].first_probe);
        blend.is_near_doors |= probe[1].first_coupling > probe->first_coupling;
        blend.floor_y_m += weight * probe->floor_y_m;
        blend.floor_reflectance += weight * bands_load(probe->floor_reflectance);
        blend.decay_m += weight * bands_load(probe->decay_m);
        blend.weights[i] = weight;
    }
    return blend;
}

// Null where the two do not hear each other.
static const Block *find_block(const Reverb *reverb, uint32_t cluster, uint32_t partner)
{
    uint32_t place = reverb->clusters[cluster].first_block;
    uint32_t count = reverb->clusters[cluster + 1].first_block - place;
    count = count > NEAR_BLOCKS && reverb->block_partners[place + NEAR_BLOCKS] > partner ? NEAR_BLOCKS : count;
    for (; count > 1; count -= count / 2) {
        place += reverb->block_partners[place + count / 2] <= partner ? count / 2 : 0;
    }
    return count > 0 && reverb->block_partners[place] == partner ? &reverb->blocks[place] : NULL;
}

// The probes of a blend that are in one cluster, by their places in it.
typedef struct ClusterBlend {
    uint32_t cluster, count;
    uint32_t places[BLEND_MAX_PROBES];
    float weights[BLEND_MAX_PROBES];
    float weight;
} ClusterBlend;

static uint32_t split_by_cluster(const ProbeBlend *blend, ClusterBlend parts[BLEND_MAX_PROBES])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < blend->count; i++) {
        uint32_t cluster = blend->clusters[i];
        ClusterBlend *part = parts;
        while (part < parts + count && part->cluster != cluster) {
            part++;
        }
        if (part == parts + count) {
            parts[count++] = (ClusterBlend){.cluster = cluster};
        }
        part->places[part->count] = blend->places[i];
        part->weights[part->count++] = blend->weights[i];
        part->weight += blend->weights[i];
    }
    return count;
}

// Two clusters, of which `a` comes no later.
typedef struct ClusterPair {
    const ClusterBlend *a, *b;
    const Block *block;
    const uint8_t *rows[BLEND_MAX_PROBES]; // for each of `b`'s probes; null where the block's mean will do
} ClusterPair;

static void find_rows(const Reverb *reverb, ClusterPair *pair)
{
    const Block *block = pair->block;
    const Cluster *cluster = &reverb->clusters[pair->a->cluster];
    pair->rows[0] = NULL;
    if (block && block->first_level != NO_LEVELS && block->mean_levels[BAND_MID] != SILENT_LEVEL) {
        for (uint32_t j = 0; j < pair->b->count; j++) {
            pair->rows[j] = &reverb->levels[block->first_level +
                                            pair->b->places[j] * (cluster[1].first_probe - cluster->first_probe)];
            __builtin_prefetch(pair->rows[j]);
        }
    }
}

static Bands roots_between(const Reverb *reverb, const ClusterPair *pair)
{
    const ClusterBlend *a = pair->a, *b = pair->b;
    const float *roots = reverb->level_roots;
    const uint8_t *means = pair->block->mean_levels;
    Bands mean = {roots[means[BAND_LOW]], roots[means[BAND_MID]], roots[means[BAND_HIGH]], 0};
    if (!pair->rows[0]) {
        return mean * (a->weight * b->weight);
    }
    float sum = 0;
    for (uint32_t j = 0; j < b->count; j++) {
        for (uint32_t i = 0; i < a->count; i++) {
            sum += a->weights[i] * b->weights[j] * roots[pair->rows[j][a->places[i]]];
        }
    }
    return mean * (sum / mean[BAND_MID]);
}

// A large level's table is never in the cache, so all pairs take each step together and wait for memory together.
Bands reverb_between(const Reverb *reverb, const ProbeBlend *a, const ProbeBlend *b)
{
    ClusterBlend a_parts[BLEND_MAX_PROBES];
    ClusterBlend b_parts[BLEND_MAX_PROBES];
    ClusterPair pairs[BLEND_MAX_PROBES * BLEND_MAX_PROBES];
    uint32_t a_count = split_by_cluster(a, a_parts);
    uint32_t b_count = split_by_cluster(b, b_parts);
    ClusterPair *end = pairs;
    for (const ClusterBlend *from = a_parts; from < a_parts + a_count; from++) {
        for (const ClusterBlend *to = b_parts; to < b_parts + b_count; to++, end++) {
            end->a = from->cluster <= to->cluster ? from : to;
            end->b = from->cluster <= to->cluster ? to : from;
            uint32_t first = reverb->clusters[end->a->cluster].first_block;
            prefetch(&reverb->block_partners[first], NEAR_BLOCKS * sizeof *reverb->block_partners);
            prefetch(&reverb->blocks[first], NEAR_BLOCKS * sizeof *reverb->blocks);
        }
    }
    for (ClusterPair *pair = pairs; pair < end; pair++) {
        pair->block = find_block(reverb, pair->a->cluster, pair->b->cluster);
        __builtin_prefetch(pair->block);
    }
    for (ClusterPair *pair = pairs; pair < end; pair++) {
        find_rows(reverb, pair);
    }
    Bands root = bands_all(0);
    for (const ClusterPair *pair = pairs; pair < end; pair++) {
        root += pair->block ? roots_between(reverb, pair) : bands_all(0);
    }
    root *= root;
    return root * root * (a->fade * b->fade);
}

// A plane that scatters by Lambert's law gives 2 H / R^3 of the level at 1 m, where H is the sum of the two heights
// and R the distance to the source's mirror image: the two ends' Poisson kernels, convolved.
Bands reverb_floor_gain(const ProbeBlend *a, float a_y_m, const ProbeBlend *b, float b_y_m, float route_m)
{
    float floor_y_m = min_f(min_f(a->floor_y_m, b->floor_y_m), min_f(a_y_m, b_y_m));
    float a_height_m = a_y_m - floor_y_m;
    float b_height_m = b_y_m - floor_y_m;
    float route_m2 = max_f(square_f(route_m), 1);
    float image_m2 = route_m2 + 4 * a_height_m * b_height_m;
    float gain = min_f(2 * (a_height_m + b_height_m) * route_m2 / (image_m2 * sqrtf(image_m2)), 1);
    return (a->floor_reflectance + b->floor_reflectance) * (gain / 2);
}
