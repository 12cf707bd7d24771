#include "level/acoustics/propagation.h"

#include "level/acoustics/transmission.h"

struct Propagator {
    const Level *level;
    const Obstacles *obstacles;
    Vec3 source;
    float range_m;
    Path air_path;
};

Propagator *propagator_create(const Level *level, const Obstacles *obstacles)
{
    Propagator *propagator = NEW(Propagator);
    propagator->level = level;
    propagator->obstacles = obstacles;
    return propagator;
}

void propagator_destroy(Propagator *propagator)
{
    free(propagator);
}

void propagator_set_source(Propagator *propagator, Vec3 source, float range_m)
{
    propagator->source = source;
    propagator->range_m = range_m;
}

static void add_obstacle(void *context, const Obstacle *obstacle, Span inside)
{
    (void)inside;
    transmission_add_door(&(DoorDef){.box = obstacle->box}, obstacle->material, obstacle->open, context);
}

bool propagator_reach(Propagator *propagator, Vec3 listener, Propagation *result)
{
    const AcousticSettings *settings = &propagator->level->def->acoustics;
    Vec3 source = propagator->source;
    float direct_m = vec3_distance(source, listener);
    *result = (Propagation){
        .direct_m = direct_m,
        .route_m = direct_m,
        .delay_s = direct_m / settings->speed_of_sound_m_per_s,
        .arrives_from = vec3_unit_or(vec3_sub(source, listener), vec3(0, 1, 0)),
        .apparent_at = source,
        .last_corner = source,
    };
    Losses *loss = &result->loss_db;
    transmission_add_mesh(propagator->level, source, listener, STOPS_AIR | STOPS_PART_OF_SOUND, loss->transmission);
    obstacles_along(propagator->obstacles, source, listener, add_obstacle, loss->transmission);
    for (int band = 0; band < BAND_COUNT; band++) {
        loss->spreading[band] = db_from_amplitude(max_f(direct_m, 1));
        loss->air[band] = settings->air_db_per_km[band] * direct_m / 1000;
        loss->total[band] = loss->spreading[band] + loss->air[band] + loss->transmission[band];
    }
    bool clear = !obstacles_blocked(propagator->obstacles, source, listener, STOPS_AIR);
    result->path_m = clear ? direct_m : INFINITY;
    propagator->air_path = (Path){{source, listener}, clear ? 2 : 0};
    return direct_m <= propagator->range_m;
}

const Path *propagator_air_path(const Propagator *propagator)
{
    return &propagator->air_path;
}
