#include "nav/bake/marks.hpp"

#include <tuple>

namespace
{

constexpr unsigned MARKED_AREAS = RC_WALKABLE_AREA - 1; // numbered from 1
constexpr int NO_SPAN = -1;

float volume_m3(const Box &box)
{
    return 8 * box.half_m[0] * box.half_m[1] * box.half_m[2];
}

bool is_costlier(WalkCost a, WalkCost b)
{
    return std::tie(a.off_limits, a.walk_cost, a.chase_cost) > std::tie(b.off_limits, b.walk_cost, b.chase_cost);
}

} // namespace

Marks::Marks(const TileSite &baked_site, Vec3 floor_origin, rcCompactHeightfield &marked_floor)
    : site(baked_site), body(*baked_site.block->body), origin(floor_origin), floor(marked_floor)
{
    const BlockInput &block = *site.block;
    for (uint32_t i = 0; i < block.doors.count; i++) {
        const DoorDef &door = block.def->doors.items[block.doors.items[i]];
        if (door.kind != DOOR_KIND_WINDOW && site_has_door(&site, &door)) {
            mark_door((uint16_t)i);
        }
    }
    auto has_cost = [](const Face &face) { return !walk_cost_is_ordinary(face.cost); };
    if (std::any_of(site.faces.items, END_OF(site.faces), has_cost)) {
        mark_materials();
    }
    mark_areas();
    if (has_costs()) {
        add_margins(0);
        add_margins(1);
    }
    if (!of_span.empty()) {
        number_marks();
    }
}

bool Marks::has_costs() const
{
    return std::any_of(of_span.begin(), of_span.end(),
                       [](const Mark &mark) { return !walk_cost_is_ordinary(mark.cost); });
}

// `visit` gets the number of each span in the columns under `within`, and its middle in the world.
template <typename Visit> void Marks::for_each_span(Bounds within, Visit visit)
{
    of_span.resize(floor.spanCount);
    auto cell_at = [this](float offset_m) { return (int)clamp_f(offset_m / floor.cs, 0, (float)floor.width - 1); };
    for (int z = cell_at(within.min.z - origin.z); z <= cell_at(within.max.z - origin.z); z++) {
        for (int x = cell_at(within.min.x - origin.x); x <= cell_at(within.max.x - origin.x); x++) {
            const rcCompactCell &column = floor.cells[x + z * floor.width];
            for (int i = column.index; i < column.index + column.count; i++) {
                Vec3 offset = vec3(((float)x + 0.5F) * floor.cs, ((float)floor.spans[i].y - 0.5F) * floor.ch,
                                   ((float)z + 0.5F) * floor.cs);
                visit(i, vec3_add(origin, offset));
            }
        }
    }
}

// Adds the door to each span on which a body would touch it.
void Marks::mark_door(uint16_t number)
{
    const DoorDef &door = site.block->def->doors.items[site.block->doors.items[number]];
    Box reach = door.box;
    for (float &half_m : reach.half_m) {
        half_m += max_f(body.radius_m, 2 * body.cell_m);
    }
    Bounds leaf = box_bounds(&door.box);
    for_each_span(box_bounds(&reach), [&](int span, Vec3 at) {
        Span inside;
        if (at.y >= leaf.min.y - body.height_m + body.step_m && at.y <= leaf.max.y - body.step_m &&
            box_clip_segment(&reach, vec3(at.x, leaf.min.y, at.z), vec3(at.x, leaf.max.y, at.z), &inside)) {
            of_span[span].doorway.add(number);
        }
    });
}

// A span has the cost of the highest floor in it, or of the water or the crop that a body there stands in. Of two at
// one height the costlier counts, since that is a patch laid on the ground.
void Marks::mark_materials()
{
    std::vector<float> highest_y(floor.spanCount, -INFINITY);
    for (const Face *face = site.faces.items; face < END_OF(site.faces); face++) {
        float above_m = face->is_solid ? 2 * floor.ch : body.height_m;
        for_each_span(face_bounds(face), [&](int span, Vec3 at) {
            Vec3 left;
            Vec3 right;
            if ((face->is_solid && !face->may_be_floor) || !face_cut_at(face, at.z, &left, &right) || at.x < left.x ||
                at.x > right.x) {
                return;
            }
            float y = lerp_f(left.y, right.y, (at.x - left.x) / max_f(right.x - left.x, 1e-4F));
            bool is_higher =
                fabsf(y - highest_y[span]) < 1e-3F ? is_costlier(face->cost, of_span[span].cost) : y > highest_y[span];
            if (is_higher && y <= at.y + above_m && y >= at.y - body.step_m) {
                highest_y[span] = y;
                of_span[span].cost = face->cost;
            }
        });
    }
}

// Where areas overlap, the smallest counts: a ford in a river.
void Marks::mark_areas()
{
    std::vector<const AreaDef *> areas;
    for (const uint32_t *number = site.block->areas.items; number < END_OF(site.block->areas); number++) {
        areas.push_back(&site.block->def->areas.items[*number]);
    }
    std::stable_sort(areas.begin(), areas.end(),
                     [](const AreaDef *a, const AreaDef *b) { return volume_m3(a->box) > volume_m3(b->box); });
    for (const AreaDef *area : areas) {
        Box reach = nav_area_reach(area, &body);
        for_each_span(box_bounds(&reach), [&](int span, Vec3 at) {
            of_span[span].cost = box_contains(&reach, at) ? walk_cost_normalised(area->walking) : of_span[span].cost;
        });
    }
}

// `direction` is one of Recast's four.
Marks::Place Marks::beside(Place place, int direction) const
{
    int layer = rcGetCon(floor.spans[place.span], direction);
    // rcGetDirOffsetX() has a static table, which would become a global symbol of the library.
    int x = place.x + (direction == 2) - (direction == 0);
    int z = place.z + (direction == 1) - (direction == 3);
    return {x, z, layer == RC_NOT_CONNECTED ? NO_SPAN : (int)floor.cells[x + z * floor.width].index + layer};
}

// Whether the floor goes on for that many cells, at no higher cost. The rim of the site is eroded like a real edge, and
// so says nothing about walls.
bool Marks::has_room(Place from, int direction, int cells) const
{
    Place place = from;
    for (int i = 0; i < cells; i++) {
        place = beside(place, direction);
        int to_rim = std::min({place.x, place.z, floor.width - 1 - place.x, floor.width - 1 - place.z});
        if (place.span == NO_SPAN) {
            return to_rim <= 0;
        }
        if ((floor.areas[place.span] == RC_NULL_AREA && to_rim > nav_erode_cells(&body)) ||
            is_costlier(of_span[place.span].cost, of_span[from.span].cost)) {
            return false;
        }
    }
    return true;
}

WalkCost Marks::cost_with_margin(Place from, int axis) const
{
    WalkCost cost = of_span[from.span].cost;
    for (int direction : {axis, axis + 2}) {
        Place place = beside(from, direction);
        for (int cells = 1; cells <= nav_margin_cells(&body) && place.span != NO_SPAN; cells++) {
            if (is_costlier(of_span[place.span].cost, cost) &&
                has_room(from, direction ^ 2, cells + NARROWEST_WAY_CELLS)) {
                cost = of_span[place.span].cost;
            }
            place = beside(place, direction);
        }
    }
    return cost;
}

// A taut route runs along the very edge of what it avoids, so costs spread over the cheaper floor beside them. They
// leave the middle of a narrow way, such as a plank.
void Marks::add_margins(int axis)
{
    std::vector<Mark> grown = of_span;
    for (int i = 0; i < floor.width * floor.height; i++) {
        const rcCompactCell &column = floor.cells[i];
        for (int span = column.index; span < column.index + column.count; span++) {
            grown[span].cost = cost_with_margin({i % floor.width, i / floor.width, span}, axis);
        }
    }
    of_span.swap(grown);
}

void Marks::number_marks()
{
    for_each_span(site.bounds, [this](int span, Vec3 at) {
        if (floor.areas[span] == RC_NULL_AREA || of_span[span] == Mark()) {
            return;
        }
        size_t place = std::find(distinct.begin(), distinct.end(), of_span[span]) - distinct.begin();
        if (place == distinct.size()) {
            distinct.push_back(of_span[span]);
            bounds.push_back(bounds_empty());
        }
        bounds[place] = bounds_including(bounds[place], at);
        floor.areas[span] = (unsigned char)(1 + place % MARKED_AREAS);
    });
}

// A tile with more marks than Recast has areas gives one area to several, so the nearest is taken.
Mark Marks::find(unsigned area, Vec3 at) const
{
    Mark nearest;
    float nearest_m = INFINITY;
    for (size_t i = area - 1; area != RC_WALKABLE_AREA && i < distinct.size(); i += MARKED_AREAS) {
        float distance_m = vec3_distance(at, vec3_max(bounds[i].min, vec3_min(at, bounds[i].max)));
        if (distance_m < nearest_m) {
            nearest_m = distance_m;
            nearest = distinct[i];
        }
    }
    return nearest;
}
