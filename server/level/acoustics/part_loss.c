#include "level/acoustics/part_loss.h"

#include "level/acoustics/bands.h"
#include "level/acoustics/transmission.h"

void part_loss_add(const Obstacles *obstacles, const LivePiece *live, Vec3 from, Vec3 to, float loss_db[BAND_COUNT])
{
    const Piece *piece = &live->piece;
    transmission_add_mesh(&(Level){obstacles->level->def, .rays = piece->part->rays},
                          transform_point_back(&piece->transform, from), transform_point_back(&piece->transform, to),
                          STOPS_AIR | STOPS_PART_OF_SOUND, loss_db);
    for (uint32_t i = 0; i < piece_door_count(piece); i++) {
        const LiveDoor *door = obstacles->doors.items[(uint32_t)piece->first_door + i];
        if (box_clip_segment(&door->def.box, from, to, &(Span){0})) {
            bands_store(bands_load(loss_db) + bands_load(door->loss.loss_db), loss_db);
        }
    }
}
