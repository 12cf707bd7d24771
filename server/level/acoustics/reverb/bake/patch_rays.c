#include "level/acoustics/reverb/bake/patch_rays.h"

PatchRay patch_ray_cast(const ReverbDraft *draft, Vec3 from, Vec3 direction, Bounds *reach)
{
    RayHit hit;
    if (!rays_first_hit(draft->level->rays, from, reverb_ray_end(from, direction), STOPS_WITH_DOORS_SHUT, &hit)) {
        reuse_reach_along(draft->reuse, reach, from, direction, INFINITY);
        return (PatchRay){PATCH_OF_SKY, 2 * LEVEL_MAX_EXTENT_M};
    }
    Spot spot = patches_spot(&draft->patches, &hit, from);
    *reach = bounds_joined(bounds_including(*reach, from), patches_reach_of_search(&spot));
    if (draft->level->acoustic_graph->has_porous_mesh &&
        rays_blocked(draft->level->rays, from, hit.at, STOPS_PART_OF_SOUND)) {
        *reach = bounds_joined(
            *reach, bounds_grown((Bounds){from, from}, LEVEL_MAX_EXTENT_M)); // its loss hangs on the order of the faces
    }
    return (PatchRay){patches_find(&draft->patches, &spot), hit.distance_m};
}

bool patch_rays_recall(const ReverbDraft *draft, BakeReader *result, Transfers *row)
{
    RECALL_ARRAY(result, row);
    bool are_there = true;
    for (Transfer *transfer = row->items; transfer < END_OF(*row); transfer++) {
        are_there &= renumber(draft->surface_renumbering, &transfer->patch);
    }
    return are_there;
}
