#include "plan/palette.h"

const Scale REACH_SCALE = {{0xd4f0e3, 0xa5e0d0, 0x6fc8c6, 0x45a6c0, 0x377fb4, 0x3b5699}, {1, 30, 40, 50, 65, 80}};
const Scale COVER_SCALE = {{0xfdeec2, 0xfbd58c, 0xf7b267, 0xec8a52, 0xd25f4a, 0xa23b4c}, {1, 10, 25, 50, 75, 95}};

static uint32_t blend(uint32_t low, uint32_t high, uint32_t step)
{
    uint32_t colour = 0;
    for (uint32_t shift = 0; shift < 24; shift += 8) {
        uint32_t sum = (low >> shift & 0xff) * (FLOOR_INKS - 1 - step) + (high >> shift & 0xff) * step;
        colour |= sum / (FLOOR_INKS - 1) << shift;
    }
    return colour;
}

uint32_t ink_colour(Ink ink)
{
    if (ink >= INK_FLOOR_BELOW) {
        return blend(0x9fa9b6, 0xc3cad3, ink - INK_FLOOR_BELOW);
    }
    if (ink >= INK_FLOOR) {
        return blend(0xe0dacb, 0xffffff, ink - INK_FLOOR);
    }
    static const uint32_t OTHERS[] = {
        [INK_NOTHING] = 0x59626f, [INK_SOLID] = 0x434b57, [INK_LOW] = 0xb3ac9d, [INK_BRINK] = EDGE_COLOUR};
    return OTHERS[ink];
}
