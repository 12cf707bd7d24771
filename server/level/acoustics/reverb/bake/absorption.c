// What a sound loses on one ray, and at the surface where that ends.
#include "level/acoustics/reverb/bake/draft.h"

#include "level/acoustics/transmission.h"

// A room that absorbed nothing would ring for ever, and take as long to solve.
#define LEAST_ABSORPTION 0.01F
#define ZONE_MARGIN_M 0.5F
#define NEPERS_PER_DB 0.2302585F

Bands reverb_transmittance(const ReverbDraft *draft, Vec3 from, Vec3 direction, float length_m)
{
    const Level *level = draft->level;
    // The fourth power of a short series is as good as the exponential here, and far cheaper.
    Bands nepers = bands_load(level->def->acoustics.air_db_per_km) * (length_m * NEPERS_PER_DB / 1000 / 4);
    Bands passed = bands_all(1) / (1 + nepers * (1 + nepers * (0.5F + nepers / 6)));
    passed *= passed;
    passed *= passed;
    if (level->acoustic_graph->has_porous_mesh) {
        float loss_db[BAND_COUNT] = {0};
        transmission_add_mesh(level, from, vec3_add_scaled(from, direction, length_m), STOPS_PART_OF_SOUND, loss_db);
        passed *= bands_from_loss(loss_db);
    }
    return passed;
}

Bands reverb_reflectance(const ReverbDraft *draft, uint32_t material_id, Vec3 at, Vec3 normal)
{
    const Material *material = &draft->level->def->materials.items[material_id];
    // A zone that is drawn round a room, exactly or a little short, has its walls and not their other sides.
    Vec3 near = vec3_add_scaled(at, normal, EDGE_CLEARANCE_M);
    Vec3 far = vec3_add_scaled(at, normal, ZONE_MARGIN_M);
    float scale = 1;
    for (const AbsorptionZone *zone = draft->zones->items; zone < END_OF(*draft->zones); zone++) {
        scale *= box_clip_segment(&zone->box, near, far, &(Span){0}) ? zone->scale : 1;
    }
    Bands reflectance = bands_all(0);
    for (int band = 0; band < BAND_COUNT; band++) {
        float kept = 1 - material->absorption[band];
        reflectance[band] = min_f(scale == 1 ? kept : powf(kept, scale), 1 - LEAST_ABSORPTION);
    }
    return reflectance;
}
