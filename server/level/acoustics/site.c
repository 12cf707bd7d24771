#include "level/acoustics/site.h"

#include "base/random.h"
#include "level/acoustics/surfaces.h"

#include <assert.h>
#include <string.h>

// The ray between an end and its cell's middle starts this far back, to find any surface that the end is on.
#define BEHIND_M 0.01F

#define SMALL_CELL_M 1.0F
#define LARGE_CELL_M 2.0F
#define LAYER_M 0.5F
// Of a cell. Walls are built at whole and half metres, and would otherwise pass through its middle.
#define MIDDLE_SHARE 0.47F

enum {
    SPARSE_PROBES_M = 3, // where they are so far apart, the field is even enough for a large cell
};

// The site of exactly this point.
typedef struct KeptSite {
    Vec3 asked_at;
    bool is_used;
    Endpoint tied;
    ProbeBlend blend; // on the first side of a door
} KeptSite;

void site_cache_reset(SiteCache *cache, uint32_t slot_count)
{
    assert((slot_count & (slot_count - 1)) == 0);
    free(cache->slots);
    *cache = (SiteCache){slot_count > 0 ? NEW_ARRAY(KeptSite, slot_count) : NULL, slot_count};
}

// Returns `spare`, filled, where the cache has no slots.
static const KeptSite *locate(const Level *level, Air *air, SiteCache *cache, Vec3 at, KeptSite *spare)
{
    uint32_t bits[3];
    memcpy(bits, &at, sizeof bits);
    uint64_t hash = hash_u64(((uint64_t)bits[0] << 32 | bits[2]) ^ (uint64_t)bits[1] << 13);
    KeptSite *slot = cache->slot_count > 0 ? &cache->slots[hash & (cache->slot_count - 1)] : spare;
    prefetch(slot, sizeof *slot);
    if (slot == spare || !slot->is_used || !vec3_equal(slot->asked_at, at)) {
        slot->asked_at = at;
        slot->is_used = true;
        slot->tied = endpoint_tie(level, air, surfaces_stand_off(air->rays, at));
        slot->blend = reverb_blend_side(level, &slot->tied, 0);
    }
    return slot;
}

static float middle(float place_m, float size_m)
{
    return ((float)floor_to_int(place_m / size_m) + MIDDLE_SHARE) * size_m;
}

// Null where its middle is beyond a wall or in a door, and so has another room's field.
static const KeptSite *locate_cell(const Level *level, Air *air, SiteCache *cache, PathEnd end, float size_m,
                                   KeptSite *spare)
{
    Vec3 at = {middle(end.at.x, size_m), middle(end.at.y + end.raised_m, LAYER_M), middle(end.at.z, size_m)};
    const KeptSite *cell = locate(level, air, cache, at, spare);
    if ((size_m == LARGE_CELL_M && cell->blend.spacing_m < SPARSE_PROBES_M) || cell->tied.tie_count == 0 ||
        cell->tied.door != NO_DOOR || !vec3_equal(cell->tied.at, at)) {
        return NULL;
    }
    Vec3 behind = vec3_add_scaled(end.at, vec3_unit_or(vec3_sub(end.at, at), vec3(0, 0, 0)), BEHIND_M);
    return rays_blocked(air->rays, behind, at, STOPS_WITH_DOORS_SHUT) ? NULL : cell;
}

void site_find(const Level *level, Air *air, SiteCache *cache, PathEnd end, Site *site)
{
    KeptSite spare;
    const KeptSite *kept = end.is_rough ? locate_cell(level, air, cache, end, LARGE_CELL_M, &spare) : NULL;
    kept = kept || !end.is_rough ? kept : locate_cell(level, air, cache, end, SMALL_CELL_M, &spare);
    site->is_tied = !kept;
    site->at = end.at;
    if (site->is_tied) {
        kept = locate(level, air, cache, end.at, &spare);
        site->tied = kept->tied;
        site->at = kept->tied.at;
    }
    site->side_count = kept->tied.tie_count;
    site->sides[0] = kept->blend;
    if (site->side_count > 1) {
        site->sides[1] = reverb_blend_side(level, &kept->tied, 1);
    }
}

void site_tie(const Level *level, Air *air, Site *site)
{
    if (!site->is_tied) {
        site->tied = endpoint_tie(level, air, site->at);
        site->is_tied = true;
    }
}
