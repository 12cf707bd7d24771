#include "nav/walking.h"

// Wide enough for a body to get by a leaf that slides aside.
#define OPEN_ENOUGH 0.9F

Passage door_passage(const DoorDef *door, float open, bool locked)
{
    if (door->kind == DOOR_KIND_WINDOW) {
        return PASSAGE_NONE;
    }
    if (open >= OPEN_ENOUGH) {
        return PASSAGE_OPEN;
    }
    if (door->kind == DOOR_KIND_WALL) {
        return PASSAGE_NONE;
    }
    return locked ? PASSAGE_LOCKED : PASSAGE_SHUT;
}

Passage *doors_as_they_start(const LevelDef *def)
{
    Passage *passages = NEW_ARRAY(Passage, def->doors.count);
    for (uint32_t i = 0; i < def->doors.count; i++) {
        passages[i] = door_passage(&def->doors.items[i], def->doors.items[i].open, def->doors.items[i].locked);
    }
    return passages;
}
