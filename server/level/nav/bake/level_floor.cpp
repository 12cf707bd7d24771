#include "nav/bake/level_floor.hpp"

#include <RecastAlloc.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace
{

// As rcErodeWalkableArea() measures it: 2 for a straight step and 3 for a diagonal one, from the cells beside a wall.
bool is_too_close(int dx, int dz, int radius)
{
    int longer = std::max(dx, dz);
    int shorter = std::min(dx, dz);
    return 2 * std::max(longer - 1, shorter) + std::min(longer - 1, shorter) < 2 * radius;
}

class Grid
{
  public:
    Grid(int cells_across, int erode_cells)
        : across(cells_across), radius(erode_cells), is_open((size_t)across * across, 1)
    {
        for (int dz = 0; dz <= radius; dz++) {
            half_widths.push_back(0);
            while (is_too_close(half_widths.back() + 1, dz, radius)) {
                half_widths.back()++;
            }
        }
    }

    void add_wall(int x, int z)
    {
        for (int row = std::max(z - radius, 0); row <= std::min(z + radius, across - 1); row++) {
            int half_width = half_widths[abs(row - z)];
            unsigned char *cells = &is_open[(size_t)row * across];
            std::fill(cells + std::max(x - half_width, 0), cells + std::min(x + half_width + 1, across), 0);
        }
    }

    // Every cell has one span, at its own place.
    void write(int top, rcCompactHeightfield &floor) const
    {
        for (int z = 0, i = 0; z < across; z++) {
            for (int x = 0; x < across; x++, i++) {
                unsigned connections = 0; // 6 bits for each of Recast's directions
                connections |= x > 0 && is_open[i - 1] ? 0 : RC_NOT_CONNECTED;
                connections |= z + 1 < across && is_open[i + across] ? 0 : RC_NOT_CONNECTED << 6;
                connections |= x + 1 < across && is_open[i + 1] ? 0 : RC_NOT_CONNECTED << 12;
                connections |= z > 0 && is_open[i - across] ? 0 : RC_NOT_CONNECTED << 18;
                floor.cells[i] = {(unsigned)i & 0xFFFFFF, is_open[i]};
                floor.spans[i] = {(unsigned short)top, 0, connections & 0xFFFFFF, 0xFF};
                floor.areas[i] = is_open[i] ? RC_WALKABLE_AREA : RC_NULL_AREA;
            }
        }
    }

  private:
    int across, radius;
    std::vector<unsigned char> is_open;
    std::vector<int> half_widths; // of what a wall's cell closes, by the distance of the row
};

template <typename Item> Item *allocate(int count)
{
    return static_cast<Item *>(rcAlloc(sizeof(Item) * count, RC_ALLOC_PERM));
}

} // namespace

bool LevelFloor::find(const rcHeightfield &walls, rcCompactHeightfield &floor) const
{
    Grid grid(walls.width, radius);
    int count = walls.width * walls.height;
    for (int i = 0; i < count; i++) {
        for (const rcSpan *span = walls.spans[i]; span && (int)span->smin <= top + height; span = span->next) {
            if ((int)span->smax > top + step) {
                grid.add_wall(i % walls.width, i / walls.width);
            } else if ((int)span->smax > top) {
                return false;
            }
        }
    }
    floor.width = walls.width;
    floor.height = walls.height;
    floor.spanCount = count;
    floor.walkableHeight = height;
    floor.walkableClimb = step;
    floor.cs = walls.cs;
    floor.ch = walls.ch;
    rcVcopy(floor.bmin, walls.bmin);
    rcVcopy(floor.bmax, walls.bmax);
    floor.cells = allocate<rcCompactCell>(count);
    floor.spans = allocate<rcCompactSpan>(count);
    floor.areas = allocate<unsigned char>(count);
    grid.write(top, floor);
    return true;
}
