#include "level/acoustics/box_detour.h"

// A way is tried at this distance from the box, and at halves of it, down to about the widest crack that a bake seals.
#define WIDEST_GAP_M 1.6F
// What the baked field loses where a box leaves so much of a doorway open, after each halving.
static const float GAPS_DB[] = {0, 2, 4, 7.5F, 11, 15, 19};

enum {
    ALL_FACES = 63,
    // The stops of a way, after one for each edge.
    ENTRY = BOX_EDGE_COUNT,
    EXIT,
    STOP_COUNT,
};

typedef struct Stop {
    Vec3 touch;     // on the edge, or the route's next point outside the box: lengths go by these
    Vec3 at;        // rays go by these
    unsigned faces; // a bit for each that it lies on
    bool catches;   // the route would, if it were pulled round the edge
} Stop;

typedef struct Link {
    uint32_t from, to;
    float length_m, least_total_m; // from the entry, and on to the exit
} Link;

typedef struct Search {
    const Rays *rays;
    const Box *box;
    const Encounter *encounter;
    DiffractionEdge edges[BOX_EDGE_COUNT];
    Stop stops[STOP_COUNT];
    uint32_t before[STOP_COUNT]; // on the way found
} Search;

Departure box_detour_departure(const Box *box, const Encounter *encounter, int step)
{
    const Waypoint *points = encounter->route->points;
    uint32_t end = step > 0 ? encounter->route->count - 1 : 0;
    uint32_t point = step > 0 ? encounter->leg : encounter->leg - 1;
    Vec3 inside = encounter->inside;
    for (; point != end && box_contains(box, points[point].at); point += (uint32_t)step) {
        inside = points[point].at;
    }
    Span span;
    bool is_clipped = box_clip_segment(box, inside, points[point].at, &span);
    return (Departure){vec3_lerp(inside, points[point].at, is_clipped ? span.leave : 0), point};
}

static unsigned face_bit(unsigned axis, bool is_positive)
{
    return 1U << (2 * axis + is_positive);
}

// The face that the point is farthest in front of. From inside a part's bounds, any may be in view.
static unsigned faces_at(const Box *box, Vec3 at)
{
    unsigned faces = ALL_FACES;
    float farthest_m = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        float offset_m = vec3_dot(vec3_sub(at, box->centre), box->axes[axis]);
        if (fabsf(offset_m) - box->half_m[axis] > farthest_m) {
            farthest_m = fabsf(offset_m) - box->half_m[axis];
            faces = face_bit(axis, offset_m > 0);
        }
    }
    return faces;
}

static void put_stops_on_edges(Search *search)
{
    for (unsigned index = 0; index < BOX_EDGE_COUNT; index++) {
        DiffractionEdge edge = search->edges[index] = edge_of_box(search->box, index);
        EdgeView a = edge_view(&edge, search->stops[ENTRY].touch);
        EdgeView b = edge_view(&edge, search->stops[EXIT].touch);
        search->stops[index] =
            (Stop){edge_touch(&edge, a, b),
                   .faces = face_bit((index / 4 + 1) % 3, index & 1) | face_bit((index / 4 + 2) % 3, index & 2),
                   .catches = edge_catches(&edge, a, b)};
    }
}

// Where the route bends at the box, as in a doorway, a way has to pass the same corners.
static Vec3 place_on_edge(const DiffractionEdge *edge, Vec3 touch, const Waypoint *corners, const Waypoint *end)
{
    float nearest_m = INFINITY;
    for (const Waypoint *corner = corners; corner < end; corner++) {
        EdgeView view = edge_view(edge, corner->at);
        if (view.away_m < nearest_m) {
            nearest_m = view.away_m;
            touch = edge_point(edge, clamp_f(view.along_m, 0, edge->length_m));
        }
    }
    return touch;
}

static void keep_gap(Search *search, float gap_m)
{
    Box wider = *search->box;
    for (int axis = 0; axis < 3; axis++) {
        wider.half_m[axis] += gap_m;
    }
    Departure entry = box_detour_departure(&wider, search->encounter, -1);
    Departure exit = box_detour_departure(&wider, search->encounter, 1);
    Stop *stops = search->stops;
    stops[ENTRY] = (Stop){stops[ENTRY].touch, entry.at, .faces = faces_at(search->box, entry.at)};
    stops[EXIT] = (Stop){stops[EXIT].touch, exit.at, .faces = faces_at(search->box, exit.at)};
    const Waypoint *points = search->encounter->route->points;
    for (int index = 0; index < BOX_EDGE_COUNT; index++) {
        const DiffractionEdge *edge = &search->edges[index];
        Vec3 on_edge = place_on_edge(edge, stops[index].touch, &points[entry.point + 1], &points[exit.point]);
        stops[index].at = vec3_add_scaled(on_edge, edge->inward, (float)-M_SQRT2 * gap_m);
    }
}

// From inside, the straight line would be no way round.
static bool are_linked(const Stop *stops, uint32_t from, uint32_t to)
{
    return from == ENTRY && to == EXIT ? stops[from].faces == stops[to].faces && stops[to].faces != ALL_FACES
                                       : (stops[from].faces & stops[to].faces) != 0;
}

static Link take_shortest(Link *links, uint32_t *count)
{
    Link *shortest = links;
    for (Link *link = links + 1; link < links + *count; link++) {
        shortest = link->least_total_m < shortest->least_total_m ? link : shortest;
    }
    Link taken = *shortest;
    *shortest = links[--*count];
    return taken;
}

// A*, over the box's faces. A link costs its ray only when it is taken.
static bool find_way(Search *search, int halvings)
{
    keep_gap(search, WIDEST_GAP_M / (float)(1 << halvings));
    const Stop *stops = search->stops;
    Link links[STOP_COUNT * STOP_COUNT / 2] = {{ENTRY, ENTRY, 0, 0}};
    unsigned reached = 0;
    for (uint32_t count = 1; count > 0 && !(reached >> EXIT);) {
        Link link = take_shortest(links, &count);
        const Stop *here = &stops[link.to];
        if (reached >> link.to & 1 ||
            (link.to != ENTRY && rays_blocked(search->rays, stops[link.from].at, here->at, STOPS_AIR))) {
            continue;
        }
        reached |= 1U << link.to;
        search->before[link.to] = link.from;
        for (uint32_t next = 0; next < STOP_COUNT; next++) {
            if (!(reached >> next & 1) && are_linked(stops, link.to, next)) {
                float length_m = link.length_m + vec3_distance(here->touch, stops[next].touch);
                links[count++] =
                    (Link){link.to, next, length_m, length_m + vec3_distance(stops[next].touch, stops[EXIT].touch)};
            }
        }
    }
    return reached >> EXIT;
}

// By the one edge of the way that is deepest in it.
static BoxDetour measure_way(const Search *search, float route_m, int halvings)
{
    BoxDetour way = {.gap_db = GAPS_DB[halvings]};
    for (uint32_t index = search->before[EXIT]; index != ENTRY; index = search->before[index]) {
        const Stop *stop = &search->stops[index];
        float in_m = vec3_distance(search->stops[ENTRY].touch, stop->touch);
        float out_m = vec3_distance(stop->touch, search->stops[EXIT].touch);
        if (stop->catches && in_m + out_m - route_m > way.detour_m) {
            way.detour_m = in_m + out_m - route_m;
            way.bending = (Bending){0, min_f(in_m, out_m), in_m + out_m};
        }
    }
    return way;
}

BoxDetour box_detour_find(const Rays *rays, const Box *box, const Encounter *encounter, bool is_rough)
{
    const Waypoint *first = &encounter->route->points[box_detour_departure(box, encounter, -1).point];
    const Waypoint *last = &encounter->route->points[box_detour_departure(box, encounter, 1).point];
    float route_m = 0;
    for (const Waypoint *point = first; point < last; point++) {
        route_m += vec3_distance(point[0].at, point[1].at);
    }
    Search search = {rays, box, encounter, .stops = {[ENTRY].touch = first->at, [EXIT].touch = last->at}};
    put_stops_on_edges(&search);
    BoxDetour way = {.gap_db = INFINITY};
    // A bisection. Starting with the widest would take a way by some other doorway for one round the box.
    for (int wide = 0, narrow = COUNT_OF(GAPS_DB); wide < narrow;) {
        int halvings = (wide + narrow) / 2;
        if (find_way(&search, halvings)) {
            way = measure_way(&search, route_m, is_rough ? 0 : halvings);
            narrow = halvings;
        } else {
            wide = halvings + 1;
        }
        if (is_rough) {
            break;
        }
    }
    return way;
}
