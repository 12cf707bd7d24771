// Attaching the level's links, and the ledges that the bake found, to the polygons at their ends.
#include "nav/detour.hpp"

namespace
{

constexpr float LINK_REACH_M = 1; // from a marked end to the navmesh

float usual_s(LinkKind kind, Vec3 from, Vec3 to)
{
    struct Pace {
        float least_s, m_per_s;
    };
    const Pace paces[LINK_KIND_COUNT] = {{0.5F, 1}, {0.3F, 5}, {0.6F, 3}, {0.3F, 3}, {0.6F, 1.5F}};
    return paces[kind].least_s + vec3_distance(from, to) / paces[kind].m_per_s;
}

void add(Navmesh *navmesh, LinkKind kind, NavPoint from, NavPoint to, float takes_s)
{
    NavLink way = {kind, from.at, to.at, takes_s > 0 ? takes_s : usual_s(kind, from.at, to.at)};
    navmesh->links.push_back({way, navmesh->number_of(from.polygon), navmesh->number_of(to.polygon)});
}

void add_ledge(Navmesh *navmesh, const NavLedge &ledge)
{
    // Any farther, and a foot could be taken through a wall.
    float reach_m = navmesh->header.settings.radius_m;
    NavPoint top = nav_closest(navmesh, ledge.top, reach_m);
    NavPoint foot = nav_closest(navmesh, ledge.foot, reach_m);
    auto is_clear = [navmesh](NavPoint end) {
        return end.polygon && navmesh->polygons[navmesh->number_of(end.polygon)].doorway.empty();
    };
    if (is_clear(top) && is_clear(foot) && top.polygon != foot.polygon) {
        top.at.y = ledge.top.y;
        foot.at.y = ledge.foot.y;
        add(navmesh, LINK_STEP_DOWN, top, foot, 0);
        add(navmesh, LINK_CLIMB_UP, foot, top, 0);
    }
}

} // namespace

void links_add(Navmesh *navmesh, const NavLedge *ledges)
{
    for (const LinkDef *link = navmesh->def->links.items; link < END_OF(navmesh->def->links); link++) {
        NavPoint from = nav_beside_margin(navmesh, nav_closest(navmesh, link->from, LINK_REACH_M));
        NavPoint to = nav_beside_margin(navmesh, nav_closest(navmesh, link->to, LINK_REACH_M));
        if (from.polygon && to.polygon && from.polygon != to.polygon) {
            add(navmesh, link->kind, from, to, link->takes_s);
            if (link->both_ways) {
                add(navmesh, link->kind, to, from, link->takes_s);
            }
        }
    }
    for (uint32_t i = 0; i < navmesh->header.ledge_count; i++) {
        add_ledge(navmesh, ledges[i]);
    }
}

bool navmesh_takes_link_end(const Navmesh *navmesh, Vec3 end)
{
    return nav_closest(navmesh, end, LINK_REACH_M).polygon;
}
