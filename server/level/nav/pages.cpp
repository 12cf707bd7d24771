// Giving the polygons to Detour. Its own tiles have to be of one size, and each takes as many numbers as the fullest,
// which does not stretch from a village to the hills round it. So they are only pages here, filled to the brim in the
// order of the polygons, and are given their joins.
#include "nav/detour.hpp"

#include <cstring>

namespace
{

constexpr uint32_t PAGE_POLYGONS = 4096;
constexpr float COST_OF_A_SECOND_M = 1.4F;
constexpr float LEAST_LINK_COST = 2;
constexpr float CALM_RELUCTANCE = 4; // a patrol does not leap to save a few steps

// Detour keeps a polygon's costs by its "area", of which there are 64. Beyond that, the closest has to do.
class Areas
{
  public:
    explicit Areas(Navmesh *navmesh) : filters(navmesh->costs)
    {
    }

    unsigned char of(WalkCost cost)
    {
        float walk_cost = nav_cost_per_m(cost, NAV_WALK_COSTS);
        int closest = 0;
        float least = INFINITY;
        for (int area = 0; area < count && least > 0; area++) {
            float off = fabsf(1 - filters[NAV_WALK_COSTS].getAreaCost(area) / walk_cost) +
                        fabsf(1 - filters[NAV_CHASE_COSTS].getAreaCost(area) / cost.chase_cost);
            closest = off < least ? area : closest;
            least = min_f(least, off);
        }
        if (least > 0 && count < DT_MAX_AREAS) {
            filters[NAV_WALK_COSTS].setAreaCost(count, walk_cost);
            filters[NAV_CHASE_COSTS].setAreaCost(count, cost.chase_cost);
            closest = count++;
        }
        return (unsigned char)closest;
    }

  private:
    dtQueryFilter *filters;
    int count = 1; // the first is ordinary ground
};

// The arrays of a Detour tile, in the order in which it expects them.
struct Page {
    dtMeshHeader *header;
    Vec3 *vertices;
    dtPoly *polygons;
    dtLink *links;
    int links_used;
};

bool add_page(Navmesh *navmesh, uint32_t number, uint32_t polygon_count, uint32_t link_count, Page *page)
{
    link_count = max_u32(link_count, 1);
    size_t vertex_count = (size_t)NAV_CORNERS * polygon_count;
    size_t size = sizeof(dtMeshHeader) + sizeof(Vec3) * vertex_count + sizeof(dtPoly) * polygon_count +
                  sizeof(dtLink) * link_count;
    auto *data = static_cast<unsigned char *>(dtAlloc(size, DT_ALLOC_PERM));
    if (!data) {
        return false;
    }
    memset(data, 0, size);
    page->header = reinterpret_cast<dtMeshHeader *>(data);
    page->vertices = reinterpret_cast<Vec3 *>(page->header + 1);
    page->polygons = reinterpret_cast<dtPoly *>(page->vertices + vertex_count);
    page->links = reinterpret_cast<dtLink *>(page->polygons + polygon_count);
    page->header->magic = DT_NAVMESH_MAGIC;
    page->header->version = DT_NAVMESH_VERSION;
    page->header->x = 2 * (int)number; // nobody's neighbour
    page->header->polyCount = (int)polygon_count;
    page->header->vertCount = (int)vertex_count;
    page->header->maxLinkCount = (int)link_count;
    dtTileRef first = 0;
    if (dtStatusFailed(navmesh->detour.addTile(data, (int)size, DT_TILE_FREE_DATA, 0, &first))) {
        dtFree(data);
        return false;
    }
    assert(first == FIRST_REFERENCE + number * PAGE_POLYGONS);
    return true;
}

dtPoly *write_corners(const Page &page, uint32_t place, const Vec3 *corners, int count)
{
    dtPoly *polygon = &page.polygons[place];
    polygon->vertCount = (unsigned char)count;
    for (int i = 0; i < count; i++) {
        polygon->verts[i] = (unsigned short)(NAV_CORNERS * place + i);
        page.vertices[polygon->verts[i]] = corners[i];
    }
    return polygon;
}

// Detour charges by the metre. Whole powers of two keep links from using up the areas.
WalkCost cost_of(const NavLink &link)
{
    float per_m = link.takes_s * COST_OF_A_SECOND_M / max_f(vec3_distance(link.from, link.to), 0.1F);
    float cost = LEAST_LINK_COST;
    while (cost < 2 * per_m) {
        cost *= 2;
    }
    return {link.kind == LINK_LADDER ? cost : CALM_RELUCTANCE * cost, cost, OFF_LIMITS_NEVER};
}

void write_polygons(Navmesh *navmesh, const std::vector<Page> &pages)
{
    Areas areas(navmesh);
    uint32_t number = 0;
    for (const Polygon &polygon : navmesh->polygons) {
        Outline outline(navmesh, FIRST_REFERENCE + number);
        dtPoly *written =
            write_corners(pages[number / PAGE_POLYGONS], number % PAGE_POLYGONS, outline.corners, outline.count);
        written->flags = pages_flags(navmesh, polygon);
        written->setArea(areas.of(polygon.baked->cost));
        number++;
    }
    for (const Link &link : navmesh->links) {
        const Vec3 ends[2] = {link.way.from, link.way.to};
        dtPoly *written = write_corners(pages[number / PAGE_POLYGONS], number % PAGE_POLYGONS, ends, 2);
        written->flags = (unsigned short)(1 << PASSAGE_OPEN | FLAG_FIRST_LINK_KIND << link.way.kind);
        written->setArea(areas.of(cost_of(link.way)));
        written->setType(DT_POLYTYPE_OFFMESH_CONNECTION);
        number++;
    }
}

void write_join(Page &page, const Join &join)
{
    dtPoly &polygon = page.polygons[join.from % PAGE_POLYGONS];
    page.links[page.links_used] = join.link;
    page.links[page.links_used].next = polygon.firstLink;
    polygon.firstLink = page.links_used++;
    if (join.link.edge != NO_EDGE) {
        polygon.neis[join.link.edge] = DT_EXT_LINK;
    }
}

} // namespace

bool pages_create(Navmesh *navmesh, const std::vector<Join> &joins)
{
    size_t count = navmesh->polygons.size() + navmesh->links.size();
    dtNavMeshParams numbering = {{0, 0, 0}, 1, 1, NAV_MAX_POLYGONS / PAGE_POLYGONS, PAGE_POLYGONS};
    if (count > NAV_MAX_POLYGONS || dtStatusFailed(navmesh->detour.init(&numbering))) {
        return false;
    }
    std::vector<Page> pages((count + PAGE_POLYGONS - 1) / PAGE_POLYGONS);
    std::vector<uint32_t> link_counts(pages.size());
    for (const Join &join : joins) {
        link_counts[join.from / PAGE_POLYGONS]++;
    }
    for (uint32_t i = 0; i < pages.size(); i++) {
        if (!add_page(navmesh, i, min_u32(PAGE_POLYGONS, (uint32_t)count - i * PAGE_POLYGONS), link_counts[i],
                      &pages[i])) {
            return false;
        }
    }
    write_polygons(navmesh, pages);
    for (const Join &join : joins) {
        write_join(pages[join.from / PAGE_POLYGONS], join);
    }
    return true;
}

unsigned short pages_flags(const Navmesh *navmesh, const Polygon &polygon)
{
    return (unsigned short)(1 << navmesh->passage_at(polygon.doorway) | FLAG_FIRST_OFF_LIMITS
                                                                            << polygon.baked->cost.off_limits);
}

dtQueryFilter pages_filter(const Navmesh *navmesh, NavRights rights)
{
    unsigned barred_links = ((1U << LINK_KIND_COUNT) - 1) & ~rights.links;
    unsigned barred_ground = (2U << OFF_LIMITS_ALWAYS) - (2U << rights.may_enter);
    dtQueryFilter filter = navmesh->costs[rights.costs];
    filter.setIncludeFlags((unsigned short)((2U << rights.may_pass) - 1));
    filter.setExcludeFlags(
        (unsigned short)(barred_ground * FLAG_FIRST_OFF_LIMITS | barred_links * FLAG_FIRST_LINK_KIND));
    return filter;
}
