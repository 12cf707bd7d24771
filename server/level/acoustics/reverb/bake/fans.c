#include "level/acoustics/reverb/bake/fans.h"

FanRay fan_cast_ray(const ReverbDraft *draft, Vec3 from, Vec3 direction)
{
    RayHit hit;
    if (!rays_first_hit(draft->level->rays, from, reverb_ray_end(from, direction), STOPS_WITH_DOORS_SHUT, &hit)) {
        return (FanRay){PATCH_OF_SKY, 2 * LEVEL_MAX_EXTENT_M};
    }
    Spot spot = patches_spot(&draft->patches, &hit, from);
    return (FanRay){patches_find(&draft->patches, &spot), hit.from_behind ? -hit.distance_m : hit.distance_m};
}
