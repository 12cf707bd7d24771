// Floor that needs polygons of its own: in reach of a door, or with a cost. Recast keeps such pieces apart by "area".
#pragma once

#include "nav/doorway.hpp"

extern "C" {
#include "nav/bake/baking.h"
}

#include <Recast.h>

#include <vector>

struct Mark {
    Doorway doorway; // by the block's numbers
    WalkCost cost = {1, 1, OFF_LIMITS_NEVER};

    bool operator==(const Mark &other) const
    {
        return doorway == other.doorway && walk_cost_equal(cost, other.cost);
    }
};

class Marks
{
  public:
    // The floor's own origin lies at `origin` in the world.
    Marks(const TileSite &baked_site, Vec3 floor_origin, rcCompactHeightfield &marked_floor);
    // Of a polygon, from its area and a point on it.
    Mark find(unsigned area, Vec3 at) const;
    bool has_costs() const;

  private:
    struct Place {
        int x, z, span;
    };

    const TileSite &site;
    const NavSettings &body;
    Vec3 origin;
    rcCompactHeightfield &floor;
    std::vector<Mark> of_span;
    std::vector<Mark> distinct;
    std::vector<Bounds> bounds; // of each of those

    template <typename Visit> void for_each_span(Bounds within, Visit visit);
    void mark_door(uint16_t number);
    void mark_materials();
    void mark_areas();
    Place beside(Place place, int direction) const;
    bool has_room(Place from, int direction, int cells) const;
    WalkCost cost_with_margin(Place from, int axis) const;
    void add_margins(int axis);
    void number_marks();
};
