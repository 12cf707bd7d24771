// Which parts of a navmesh are connected.
#include "nav/detour.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <tuple>

namespace
{

// Union-find: each item leads to the least one of its set.
using Sets = std::vector<uint32_t>;

void sets_reset(Sets &sets, size_t count)
{
    sets.resize(count);
    std::iota(sets.begin(), sets.end(), 0);
}

uint32_t sets_root(Sets &sets, uint32_t item)
{
    while (sets[item] != item) {
        assert(sets[item] < item);
        sets[item] = sets[sets[item]];
        item = sets[item];
    }
    return item;
}

void sets_join(Sets &sets, uint32_t a, uint32_t b)
{
    a = sets_root(sets, a);
    b = sets_root(sets, b);
    sets[max_u32(a, b)] = min_u32(a, b);
}

bool are_alike(const Polygon &a, const Polygon &b)
{
    return a.doorway == b.doorway && a.baked->cost.off_limits == b.baked->cost.off_limits;
}

template <typename Visit>
void for_each_join_on_foot(const Navmesh *navmesh, const std::vector<Join> &joins, Visit visit)
{
    for (const Join &join : joins) {
        if (join.from < navmesh->polygons.size() && navmesh->is_ground(join.link.ref)) {
            visit(join.from, navmesh->number_of(join.link.ref));
        }
    }
}

bool admits(const Navmesh *navmesh, uint32_t room, NavRights rights)
{
    return navmesh->admits(navmesh->rooms.all[room].doorway, navmesh->rooms.all[room].off_limits, rights);
}

// Only rooms that have a join can change their region.
void connect_for(Navmesh *navmesh, NavRights rights)
{
    const Rooms &rooms = navmesh->rooms;
    Sets &regions = navmesh->rooms.region[rights.may_enter][rights.may_pass];
    for (auto [a, b] : rooms.joins) {
        regions[a] = a;
        regions[b] = b;
    }
    for (auto [a, b] : rooms.joins) {
        if (admits(navmesh, a, rights) && admits(navmesh, b, rights)) {
            sets_join(regions, a, b);
        }
    }
    for (auto [a, b] : rooms.joins) {
        regions[a] = sets_root(regions, a);
        regions[b] = sets_root(regions, b);
    }
}

void find_exits(Navmesh *navmesh)
{
    Rooms &rooms = navmesh->rooms;
    for (const Link &link : navmesh->links) {
        if (rooms.of_polygon[link.from] != rooms.of_polygon[link.to]) {
            rooms.exits.push_back({rooms.of_polygon[link.from], rooms.of_polygon[link.to], link.way.kind});
        }
    }
    auto fields = [](const Rooms::Exit &exit) { return std::tie(exit.from, exit.to, exit.kind); };
    std::sort(rooms.exits.begin(), rooms.exits.end(), [&](auto &a, auto &b) { return fields(a) < fields(b); });
    auto end =
        std::unique(rooms.exits.begin(), rooms.exits.end(), [&](auto &a, auto &b) { return fields(a) == fields(b); });
    rooms.exits.erase(end, rooms.exits.end());
}

void find_reach(const Navmesh *navmesh, Reach *reach)
{
    const Sets &regions = navmesh->rooms.regions_for(reach->rights);
    reach->holds.assign(regions.size(), false);
    reach->holds[reach->from] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (const Rooms::Exit &exit : navmesh->rooms.exits) {
            if (reach->rights.links >> exit.kind & 1 && reach->holds[regions[exit.from]] &&
                !reach->holds[regions[exit.to]] && admits(navmesh, exit.to, reach->rights)) {
                reach->holds[regions[exit.to]] = true;
                grew = true;
            }
        }
    }
}

// One connected area. It is a roof, eaves and all, if much of it lies over rooms that it does not lead into.
struct Tally {
    double samples[SURROUNDINGS_COUNT] = {};

    double score() const
    {
        double likely =
            samples[SURROUNDINGS_INDOORS] + samples[SURROUNDINGS_OUTDOORS] + samples[SURROUNDINGS_OVER_A_ROOM];
        bool is_roof = samples[SURROUNDINGS_OVER_A_ROOM] > likely / 8 &&
                       samples[SURROUNDINGS_INDOORS] < samples[SURROUNDINGS_OVER_A_ROOM] / 3;
        return (is_roof ? likely / 16 : likely) + samples[SURROUNDINGS_UNLIKELY] / 32;
    }
};

} // namespace

void rooms_find(Navmesh *navmesh, const std::vector<Join> &joins)
{
    Rooms &rooms = navmesh->rooms;
    Sets polygons;
    sets_reset(polygons, navmesh->polygons.size());
    for_each_join_on_foot(navmesh, joins, [&](uint32_t a, uint32_t b) {
        if (are_alike(navmesh->polygons[a], navmesh->polygons[b])) {
            sets_join(polygons, a, b);
        }
    });
    for (uint32_t number = 0; number < polygons.size(); number++) {
        uint32_t root = sets_root(polygons, number);
        rooms.of_polygon.push_back(root == number ? (uint32_t)rooms.all.size() : rooms.of_polygon[root]);
        if (root == number) {
            rooms.all.push_back({navmesh->polygons[number].doorway, navmesh->polygons[number].baked->cost.off_limits});
            rooms.strictest = std::max(rooms.strictest, rooms.all.back().off_limits);
        }
    }
    for_each_join_on_foot(navmesh, joins, [&](uint32_t a, uint32_t b) {
        if (rooms.of_polygon[a] < rooms.of_polygon[b]) {
            rooms.joins.emplace_back(rooms.of_polygon[a], rooms.of_polygon[b]);
        }
    });
    for (int may_enter = 0; may_enter <= rooms.strictest; may_enter++) {
        for (Sets &regions : rooms.region[may_enter]) {
            sets_reset(regions, rooms.all.size());
        }
    }
    find_exits(navmesh);
}

void rooms_connect(Navmesh *navmesh)
{
    for (int may_enter = 0; may_enter <= navmesh->rooms.strictest; may_enter++) {
        for (Passage may_pass : {PASSAGE_OPEN, PASSAGE_SHUT, PASSAGE_LOCKED}) {
            connect_for(navmesh, {may_pass, (OffLimits)may_enter, NAV_NO_COSTS, 0});
        }
    }
    navmesh->rooms.revision++;
}

bool rooms_lead_to(NavQuery *query, uint32_t from_region, uint32_t to_region, NavRights rights)
{
    const Rooms &rooms = query->navmesh->rooms;
    if (from_region == to_region || rights.links == 0 || rooms.exits.empty()) {
        return from_region == to_region;
    }
    Reach &reach = query->reach;
    if (reach.revision != rooms.revision || reach.from != from_region || reach.rights.may_pass != rights.may_pass ||
        reach.rights.may_enter != rights.may_enter || reach.rights.links != rights.links) {
        reach.from = from_region;
        reach.rights = rights;
        reach.revision = rooms.revision;
        find_reach(query->navmesh, &reach);
    }
    return reach.holds[to_region];
}

void rooms_choose_main_area(Navmesh *navmesh, const NavSample *samples)
{
    NavRights rights = nav_on_foot(PASSAGE_SHUT);
    std::vector<Tally> tallies(navmesh->rooms.all.size());
    for (const NavSample *sample = samples; sample < samples + navmesh->header.sample_count; sample++) {
        dtPolyRef polygon = FIRST_REFERENCE + sample->polygon;
        tallies[navmesh->region_of(polygon, rights)].samples[sample->surroundings] += navmesh->admits(polygon, rights);
    }
    auto is_worse = [](const Tally &a, const Tally &b) { return a.score() < b.score(); };
    auto main_region = (uint32_t)(std::max_element(tallies.begin(), tallies.end(), is_worse) - tallies.begin());
    double area_m2 = 0;
    for (uint32_t number = 0; number < navmesh->polygons.size(); number++) {
        dtPolyRef polygon = FIRST_REFERENCE + number;
        if (navmesh->region_of(polygon, rights) == main_region && navmesh->polygons[number].doorway.empty()) {
            area_m2 += Outline(navmesh, polygon).area_m2();
            navmesh->main_polygons.push_back(polygon);
            navmesh->main_area_up_to_m2.push_back(area_m2);
        }
    }
}
