#include "level/acoustics/losses.h"

#include "level/acoustics/transmission.h"

Losses losses_of_length(const AcousticSettings *settings, float direct_m, float route_m, Bending bending)
{
    Losses losses = {0};
    float spreading_db = db_from_amplitude(max_f(route_m, 1));
    for (int band = 0; band < BAND_COUNT; band++) {
        losses.spreading[band] = spreading_db;
        losses.air[band] = settings->air_db_per_km[band] * (route_m / 1000);
    }
    if (route_m > direct_m) {
        diffraction_add(settings, route_m - direct_m, bending, losses.diffraction);
    }
    return losses;
}

void losses_sum(Losses *losses)
{
    for (int band = 0; band < BAND_COUNT; band++) {
        losses->transmission[band] = min_f(losses->transmission[band], TRANSMISSION_LIMIT_DB);
        losses->total[band] =
            losses->spreading[band] + losses->air[band] + losses->diffraction[band] + losses->transmission[band];
    }
}

bool losses_add_door(const Obstacles *obstacles, int32_t door, Vec3 source, Vec3 listener, Losses *losses)
{
    const DoorDef *def = &obstacles_level(obstacles)->def->doors.items[door];
    const DoorLoss *loss = obstacles_door_loss(obstacles, (uint32_t)door);
    if (loss->passed[BAND_MID] == 1 || door_holds(def, source) || door_holds(def, listener)) {
        return true;
    }
    for (int band = 0; band < BAND_COUNT; band++) {
        losses->transmission[band] += loss->loss_db[band];
    }
    return loss->passes_air;
}
