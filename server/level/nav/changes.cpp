// What differs between the navmeshes of two states of a level.
#include "nav/detour.hpp"

namespace
{

const Block *same_block_in(const Navmesh *other, const Block &block)
{
    const Block *found = other->block_at(block.header.column, block.header.row);
    return found && found->header.checksum == block.header.checksum ? found : nullptr;
}

// The last of them grows to hold all that there is no room for.
void note(NavChanges *changes, Bounds bounds)
{
    if (changes->count < COUNT_OF(changes->bounds)) {
        changes->bounds[changes->count++] = bounds;
    }
    Bounds &last = changes->bounds[changes->count - 1];
    last = bounds_joined(last, bounds);
}

void note_missing(NavChanges *changes, const Navmesh *from, const Navmesh *other)
{
    float cell_m = from->header.settings.cell_m;
    float block_m = NAV_BLOCK_CELLS * cell_m;
    for (const Block &block : from->blocks) {
        if (!same_block_in(other, block)) {
            Vec3 least = vec3(nav_cell_edge_m(block.header.column * NAV_BLOCK_CELLS, cell_m), 0,
                              nav_cell_edge_m(block.header.row * NAV_BLOCK_CELLS, cell_m));
            note(changes, {least, vec3_add(least, vec3(block_m, 0, block_m))});
        }
    }
}

bool is_same_link(const LinkDef &a, const LinkDef &b)
{
    return a.kind == b.kind && vec3_equal(a.from, b.from) && vec3_equal(a.to, b.to) && a.both_ways == b.both_ways &&
           a.takes_s == b.takes_s;
}

} // namespace

void navmesh_find_changes(const Navmesh *before, const Navmesh *after, NavChanges *changes)
{
    const auto &was = before->def->links;
    const auto &is = after->def->links;
    changes->count = 0;
    if (!std::equal(was.items, END_OF(was), is.items, END_OF(is), is_same_link)) {
        note(changes, bounds_grown({}, WORLD_LIMIT_M));
    }
    note_missing(changes, before, after);
    note_missing(changes, after, before);
}

bool nav_changes_touch_walk(const NavChanges *changes, Vec3 from, Vec3 to, float length_m)
{
    return std::any_of(changes->bounds, changes->bounds + changes->count, [&](const Bounds &bounds) {
        auto distance_m = [&bounds](Vec3 at) {
            return vec3_length(vec3_flat(vec3_sub(at, vec3_max(bounds.min, vec3_min(at, bounds.max)))));
        };
        return distance_m(from) + distance_m(to) <= length_m;
    });
}

uint32_t navmesh_same_polygon(const Navmesh *before, const Navmesh *after, uint32_t polygon)
{
    if (!before->is_ground(polygon)) {
        return 0;
    }
    const Block &block = before->blocks[before->tiles[before->polygons[before->number_of(polygon)].tile].block];
    const Block *same = same_block_in(after, block);
    dtPolyRef moved = same ? polygon - block.first_polygon + same->first_polygon : 0;
    return after->is_ground(moved) ? moved : 0;
}
