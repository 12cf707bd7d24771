// What the files that call Detour share.
#pragma once

#include "nav/doorway.hpp"

extern "C" {
#include "nav/walking.h"
}

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <cassert>
#include <vector>

// Polygons are numbered through all the tiles, and the links follow them. Detour's reference to one is its number plus
// this: pages.cpp sees to that.
constexpr dtPolyRef FIRST_REFERENCE = NAV_MAX_POLYGONS;
constexpr unsigned char WHOLE_EDGE = 0xFF; // a dtLink's side
constexpr unsigned char NO_EDGE = 0xFF;

// A polygon has the flag of one Passage and of one OffLimits, and a link that of its kind too.
enum : unsigned short {
    FLAG_FIRST_OFF_LIMITS = 1 << 4,
    FLAG_FIRST_LINK_KIND = 1 << 7,
};

struct Polygon {
    const NavPolygon *baked;
    uint32_t tile;
    Bounds bounds;
    Doorway doorway; // by the level's numbers
};

struct Tile {
    NavTile baked;
    uint32_t block, first_polygon;
    Bounds bounds;
};

struct Block {
    NavBlockHeader header;
    uint32_t first_tile, end_tile, first_polygon;
};

// One direction of a link or a ledge.
struct Link {
    NavLink way;
    uint32_t from, to; // polygons
};

// One polygon leads to another.
struct Join {
    uint32_t from;
    dtLink link;
};

// Polygons that are joined without a door make a room; a doorway is a room of its own, and so is what is off limits.
// So who can get where is a question about a few rooms, and a search never floods the level to find that there is no
// way.
struct Rooms {
    struct Room {
        Doorway doorway;
        OffLimits off_limits;
    };
    struct Exit {
        uint32_t from, to;
        LinkKind kind;
    };

    std::vector<uint32_t> of_polygon;
    std::vector<Room> all;
    std::vector<std::pair<uint32_t, uint32_t>> joins;
    std::vector<Exit> exits; // by links
    OffLimits strictest = OFF_LIMITS_NEVER;
    // Of each room, for those who may enter and pass so much: equal where connected on foot.
    std::vector<uint32_t> region[OFF_LIMITS_ALWAYS + 1][PASSAGE_NONE];
    uint64_t revision = 0;

    const std::vector<uint32_t> &regions_for(NavRights rights) const
    {
        assert(rights.may_pass < PASSAGE_NONE);
        return region[std::min(rights.may_enter, strictest)][rights.may_pass];
    }
};

struct Navmesh {
    const LevelDef *def;
    ByteRange bytes;
    NavHeader header;

    std::vector<Block> blocks;
    int32_t first_column = 0, first_row = 0, columns = 0, rows = 0;
    std::vector<const Block *> grid; // null where there is none
    std::vector<Tile> tiles;
    std::vector<Polygon> polygons;
    std::vector<uint32_t> doorway_polygons;
    std::vector<Link> links;

    dtNavMesh detour;
    dtQueryFilter costs[NAV_NO_COSTS + 1];

    std::vector<Passage> passages; // of each door
    Rooms rooms;

    std::vector<dtPolyRef> main_polygons;
    std::vector<double> main_area_up_to_m2; // and including each of them

    bool is_ground(dtPolyRef polygon) const
    {
        return polygon - FIRST_REFERENCE < polygons.size();
    }

    uint32_t number_of(dtPolyRef polygon) const
    {
        assert(is_ground(polygon));
        return polygon - FIRST_REFERENCE;
    }

    const Block *block_at(int32_t column, int32_t row) const
    {
        column -= first_column;
        row -= first_row;
        return column >= 0 && column < columns && row >= 0 && row < rows ? grid[row * columns + column] : nullptr;
    }

    Passage passage_at(const Doorway &doorway) const
    {
        Passage hardest = PASSAGE_OPEN;
        for (uint16_t door : doorway) {
            hardest = std::max(hardest, passages[door]);
        }
        return hardest;
    }

    bool admits(const Doorway &doorway, OffLimits off_limits, NavRights rights) const
    {
        return off_limits <= rights.may_enter && passage_at(doorway) <= rights.may_pass;
    }

    bool admits(dtPolyRef polygon, NavRights rights) const
    {
        const Polygon &found = polygons[number_of(polygon)];
        return admits(found.doorway, found.baked->cost.off_limits, rights);
    }

    uint32_t region_of(dtPolyRef polygon, NavRights rights) const
    {
        return rooms.regions_for(rights)[rooms.of_polygon[number_of(polygon)]];
    }

    // Calls `visit` for each polygon whose bounds overlap `within`, which it may shrink.
    template <typename Visit> void for_each_polygon(const Bounds &within, Visit visit) const
    {
        auto block_of = [this](float coordinate_m) {
            return nav_square_at(coordinate_m, header.settings.cell_m, NAV_BLOCK_CELLS);
        };
        int32_t least_column = std::max(first_column, block_of(within.min.x));
        int32_t end_column = std::min(first_column + columns, block_of(within.max.x) + 1);
        int32_t end_row = std::min(first_row + rows, block_of(within.max.z) + 1);
        for (int32_t row = std::max(first_row, block_of(within.min.z)); row < end_row; row++) {
            for (int32_t column = least_column; column < end_column; column++) {
                const Block *block = block_at(column, row);
                for (uint32_t i = block ? block->first_tile : 0; block && i < block->end_tile; i++) {
                    visit_tile(tiles[i], within, visit);
                }
            }
        }
    }

  private:
    template <typename Visit> void visit_tile(const Tile &tile, const Bounds &within, Visit &visit) const
    {
        uint32_t count = bounds_overlap(tile.bounds, within) ? tile.baked.header.polygon_count : 0;
        for (uint32_t number = tile.first_polygon; number < tile.first_polygon + count; number++) {
            if (bounds_overlap(polygons[number].bounds, within)) {
                visit(FIRST_REFERENCE + number);
            }
        }
    }
};

// The regions that links lead to from one region.
struct Reach {
    uint32_t from;
    NavRights rights;
    uint64_t revision = 0; // of the rooms
    std::vector<bool> holds;
};

struct NavQuery {
    const Level *level;
    const Navmesh *navmesh;
    dtNavMeshQuery detour;
    std::vector<dtPolyRef> corridor;
    std::vector<Vec3> corners;
    std::vector<dtPolyRef> corner_polygons;
    Reach reach;

    dtQueryFilter search_filter;
    NavPoint search_from, search_to;
    bool search_starts_apart; // from one who first has to get off what is off limits
};

// One who is not alert enters what is off limits only to get home, and then by the shortest crossing.
inline float nav_cost_per_m(WalkCost cost, NavCosts costs)
{
    float walk_cost = max_f(cost.walk_cost, cost.off_limits == OFF_LIMITS_NEVER ? 1 : 50);
    return costs == NAV_WALK_COSTS ? walk_cost : costs == NAV_CHASE_COSTS ? cost.chase_cost : 1;
}

// joins.cpp
std::vector<Join> joins_find(const Navmesh *navmesh);
// links.cpp
void links_add(Navmesh *navmesh, const NavLedge *ledges);
// pages.cpp
bool pages_create(Navmesh *navmesh, const std::vector<Join> &joins);
unsigned short pages_flags(const Navmesh *navmesh, const Polygon &polygon);
dtQueryFilter pages_filter(const Navmesh *navmesh, NavRights rights);
// rooms.cpp
void rooms_find(Navmesh *navmesh, const std::vector<Join> &joins);
void rooms_connect(Navmesh *navmesh);
void rooms_choose_main_area(Navmesh *navmesh, const NavSample *samples);
bool rooms_lead_to(NavQuery *query, uint32_t from_region, uint32_t to_region, NavRights rights);

// A polygon as seen from above.
struct Outline {
    Vec3 corners[NAV_CORNERS + 1]; // the first fills those beyond `count`
    int count;

    Outline(const Navmesh *navmesh, dtPolyRef polygon);
    Vec3 middle() const;
    float area_m2() const;
    bool holds(Vec3 at) const;       // short of its edges
    float room_m(Vec3 inside) const; // to the nearest edge
    Vec3 closest(Vec3 at) const;
    Vec3 random_point(Random *random) const;

  private:
    float fan_area_m2(int corner) const;
    float inwards_m2(int edge, Vec3 at) const;
};

// At the polygon's height, for a point that it holds.
NavPoint nav_point_on(const Navmesh *navmesh, dtPolyRef polygon, Vec3 at);
NavPoint nav_closest_on(const Navmesh *navmesh, dtPolyRef polygon, Vec3 at);
// Whoever may go there. The polygon is 0 where none lies within the reach.
NavPoint nav_closest(const Navmesh *navmesh, Vec3 at, float reach_m);
// The polygon on which a straight walk ends, as seen from above. 0 where it meets a wall, or crosses too many. With
// `rights`, which may be null, it also keeps to ordinary ground that they admit to.
dtPolyRef nav_line_end(const Navmesh *navmesh, NavPoint from, Vec3 to, const NavRights *rights);
// Someone who stands where they may not go sets out from just beside it.
NavPoint nav_admitted_start(const Navmesh *navmesh, NavPoint point, NavRights rights);
// The same for the end of a link that was marked on a bank, and lies in the margin of what is off limits.
NavPoint nav_beside_margin(const Navmesh *navmesh, NavPoint point);

// As nav_floor_at(). False over a crack, and where the floor has been taken away.
bool nav_find_floor(const NavQuery *query, Vec3 at, Vec3 *floor);
