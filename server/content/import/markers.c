#include "content/import/markers.h"

#include "content/import/box_fit.h"
#include "content/settings/tables.h"
#include "content/world_file.h"

#include <string.h>

enum {
    MAX_MARKERS = 16384
};

static const char *const LIST_KEYS[] = {
    [ROLE_DOOR] = "doors",    [ROLE_WINDOW] = "doors", [ROLE_WALL] = "doors",   [ROLE_ZONE] = "zones",
    [ROLE_LIGHT] = "lights",  [ROLE_SPAWN] = "spawns", [ROLE_NPC] = "npcs",     [ROLE_PROP] = "props",
    [ROLE_PATROL] = "patrol", [ROLE_AREA] = "areas",   [ROLE_LADDER] = "links", [ROLE_JUMP] = "links",
    [ROLE_VAULT] = "links",
};

// What gives a marker its shape. It takes the last of these that it has.
typedef enum Outline {
    OUTLINE_NONE,
    OUTLINE_TRIGGERS,
    OUTLINE_COLLIDERS,
    OUTLINE_MESHES,
} Outline;

typedef struct Marker {
    const Import *import;
    const ModelNode *node;
    const NodeUse *use;
    const Frame *frame;    // its node's, or its instance's
    const ModelNode *lamp; // the first exported lamp at or below its node, or null
    const char *list;      // the key of the list that it goes in
    const char *name;      // for a patrol point, its NPC's
    double order;          // among those of one name
    uint32_t serial;       // as it was found
    IdArray triangles;     // in the import's mesh
    Outline outline;       // which they come from
    const Json *item;
    bool placed;
} Marker;

typedef struct Markers {
    Arena *arena;
    ARRAY(Marker) all; // by list, name and order
    Error *error;
} Markers;

static void add_point(Arena *arena, Json *object, const char *key, Vec3 point)
{
    Json *array = json_add(arena, object, key, json_new(arena, JSON_ARRAY));
    json_add_number(arena, array, NULL, point.x);
    json_add_number(arena, array, NULL, point.y);
    json_add_number(arena, array, NULL, point.z);
}

static Json *new_item(const Markers *markers, const Marker *marker)
{
    Json *item = json_new(markers->arena, JSON_OBJECT);
    item->file = import_node_label(marker->import, marker->node);
    return item;
}

// "sentry_2" is the second point of sentry's patrol, and so is "sentry.002".
static void split_point_name(Arena *arena, Marker *marker)
{
    size_t digits_at = strlen(marker->name);
    while (digits_at > 0 && strchr("0123456789", marker->name[digits_at - 1])) {
        digits_at--;
    }
    if (digits_at > 1 && strchr("_.- ", marker->name[digits_at - 1]) &&
        text_to_number(marker->name + digits_at, &marker->order)) {
        marker->name = arena_copy_text(arena, marker->name, digits_at - 1);
    }
}

// Returns its place.
static uint32_t add_marker(Markers *markers, const Import *import, int32_t node)
{
    const NodeUse *use = &import->uses[node];
    const Json *name = json_member(use->keys, "name");
    Marker marker = {.import = import,
                     .node = &import->model->nodes.items[node],
                     .use = use,
                     .frame = &import->model->nodes.items[node].frame,
                     .list = LIST_KEYS[use->role],
                     .name = name && name->text ? name->text : use->name,
                     .serial = markers->all.count};
    if (use->role >= ROLE_PATROL) {
        split_point_name(markers->arena, &marker);
    }
    ARRAY_PUSH(&markers->all, marker);
    return marker.serial;
}

static int by_list_and_name(const void *left, const void *right)
{
    const Marker *a = left;
    const Marker *b = right;
    int order = strcmp(a->list, b->list);
    return order ? order : strcmp(a->name, b->name);
}

static int in_full_order(const void *left, const void *right)
{
    const Marker *a = left;
    const Marker *b = right;
    int order = by_list_and_name(a, b);
    order = order ? order : (a->order > b->order) - (a->order < b->order);
    return order ? order : (a->serial > b->serial) - (a->serial < b->serial);
}

// A trigger says how far an NPC or a prop reaches, and not where it stands.
static Outline outline_of(const PartUse *part)
{
    if (part->kind == PART_TRIGGER) {
        return part->role > ROLE_ZONE ? OUTLINE_NONE : OUTLINE_TRIGGERS;
    }
    return part->kind == PART_VISIBLE ? OUTLINE_MESHES : OUTLINE_COLLIDERS;
}

static void add_part(Marker *marker, const PartUse *part)
{
    Outline outline = part->placed.count > 0 ? outline_of(part) : OUTLINE_NONE;
    if (outline == OUTLINE_NONE || outline < marker->outline) {
        return;
    }
    marker->triangles.count = outline > marker->outline ? 0 : marker->triangles.count;
    marker->outline = outline;
    for (uint32_t i = 0; i < part->placed.count; i++) {
        ARRAY_PUSH(&marker->triangles, part->placed.first + i);
    }
}

// `places` holds the marker of each node that has a role. Each GPU instance of such a node is a marker of its own.
static void gather_parts(Markers *markers, const Import *import, uint32_t *places)
{
    const Model *model = import->model;
    for (uint32_t i = 0; i < model->parts.count; i++) {
        const ModelPart *part = &model->parts.items[i];
        if (import->parts[i].role <= ROLE_IGNORE) {
            continue;
        }
        int32_t node = import->uses[part->node].marker;
        bool starts_instance = node == part->node && part->instance > 0 &&
                               (i == 0 || part[-1].instance != part->instance || part[-1].node != node);
        if (starts_instance) {
            places[node] = part->instance == 1 ? places[node] : add_marker(markers, import, node);
            markers->all.items[places[node]].frame = &part->frame;
        }
        add_part(&markers->all.items[places[node]], &import->parts[i]);
    }
}

static void gather_lamps(Markers *markers, const Import *import, const uint32_t *places)
{
    for (uint32_t i = 0; i < import->model->nodes.count; i++) {
        const ModelNode *node = &import->model->nodes.items[i];
        if (import->uses[i].role == ROLE_LIGHT && node->lamp.cone_deg > 0) {
            Marker *marker = &markers->all.items[places[import->uses[i].marker]];
            marker->lamp = marker->lamp ? marker->lamp : node;
        }
    }
}

static void gather(Markers *markers, const Import *import)
{
    uint32_t *places = NEW_ARRAY(uint32_t, import->model->nodes.count);
    for (int32_t node = 0; node < (int32_t)import->model->nodes.count; node++) {
        if (import->uses[node].marker == node && import->uses[node].role > ROLE_IGNORE) {
            places[node] = add_marker(markers, import, node);
        }
    }
    if (markers->all.count > 0) {
        gather_lamps(markers, import, places);
        gather_parts(markers, import, places);
    }
    free(places);
}

// That of its largest triangle: the leaf, not the handle.
static const char *material_of(const Marker *marker)
{
    const Import *import = marker->import;
    const Mesh *mesh = &import->mesh;
    uint32_t largest = marker->triangles.items[0];
    for (uint32_t i = 1; i < marker->triangles.count; i++) {
        uint32_t other = marker->triangles.items[i];
        largest =
            vec3_length(mesh_area_normal(mesh, other)) > vec3_length(mesh_area_normal(mesh, largest)) ? other : largest;
    }
    int32_t material = import_material(import, &import->model->parts.items[mesh->triangles.items[largest].material]);
    material = material == NO_NAME && marker->use->role == ROLE_WALL ? import->settings->material : material;
    return material != NO_NAME                ? import->level->materials.items[material].name
           : marker->use->role == ROLE_WINDOW ? "glass"
                                              : "wood";
}

static void describe_box(const Markers *markers, const Marker *marker, Json *item)
{
    Arena *arena = markers->arena;
    Box box = box_fit(&marker->import->mesh, marker->triangles.items, marker->triangles.count);
    Vec3 half = vec3(box.half_m[0], box.half_m[1], box.half_m[2]);
    Vec3 turns_deg = box_turns_deg(&box);
    add_point(arena, item, "min", vec3_sub(box.centre, half));
    add_point(arena, item, "max", vec3_add(box.centre, half));
    json_add_number(arena, item, "pitch_deg", turns_deg.x);
    json_add_number(arena, item, "yaw_deg", turns_deg.y);
    json_add_number(arena, item, "roll_deg", turns_deg.z);
    if (marker->use->role < ROLE_AREA) {
        json_add(arena, item, "kind", json_new_text(arena, ROLE_NAMES[marker->use->role]));
        json_add(arena, item, "material", json_new_text(arena, material_of(marker)));
    }
}

// An empty node is where its origin is. A stand-in mesh stands on its lowest point, unless it is a lamp.
static Vec3 position_of(const Marker *marker)
{
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < 3 * marker->triangles.count; i++) {
        Vec3 corner = mesh_corner(&marker->import->mesh, marker->triangles.items[i / 3], (int)(i % 3));
        bounds = bounds_including(bounds, corner);
    }
    Vec3 middle = vec3_lerp(bounds.min, bounds.max, 0.5F);
    return marker->triangles.count == 0      ? marker->frame->origin
           : marker->use->role == ROLE_LIGHT ? middle
                                             : vec3(middle.x, bounds.min.y, middle.z);
}

static Vec3 facing_of(const Marker *marker)
{
    static const Vec3 FRONTS[] = {[FRONT_PLUS_Z] = {0, 0, 1},
                                  [FRONT_MINUS_Z] = {0, 0, -1},
                                  [FRONT_PLUS_X] = {1, 0, 0},
                                  [FRONT_MINUS_X] = {-1, 0, 0}};
    Vec3 forward = vec3_unit_or(frame_direction(marker->frame, FRONTS[marker->import->model->front]), vec3(0, 0, 1));
    // Nobody is meant to face straight up or down: the export has swapped the node's up and front.
    bool is_swapped = marker->use->role != ROLE_LIGHT && fabsf(forward.y) > 0.999F;
    return is_swapped ? vec3_unit_or(vec3_scale(marker->frame->axes[1], -forward.y), forward) : forward;
}

static void describe_lamp(Arena *arena, const ModelNode *node, Json *item)
{
    add_point(arena, item, "at", node->frame.origin);
    add_point(arena, item, "facing", vec3_unit_or(vec3_scale(node->frame.axes[2], -1), vec3(0, 0, 1)));
    json_add_number(arena, item, "cone_deg", min_f(node->lamp.cone_deg, 360));
    if (node->lamp.range_m > 0) {
        double longest_m = settings_find(&LAMP_SETTINGS, "range_m", NULL)->max;
        json_add_number(arena, item, "range_m", min_f(node->lamp.range_m, (float)longest_m));
    }
}

static void describe_point(const Markers *markers, const Marker *marker, Json *item)
{
    Role role = marker->use->role;
    if (role > ROLE_PATROL) {
        bool is_second = marker > markers->all.items && by_list_and_name(marker - 1, marker) == 0;
        json_add(markers->arena, item, "kind", json_new_text(markers->arena, ROLE_NAMES[role]));
        add_point(markers->arena, item, is_second ? "to" : "from", position_of(marker));
        return;
    }
    add_point(markers->arena, item, "at", position_of(marker));
    // An OBJ keeps no rotations.
    if (marker->import->model->states_its_axes && (role == ROLE_LIGHT || role == ROLE_SPAWN || role == ROLE_NPC)) {
        add_point(markers->arena, item, "facing", facing_of(marker));
    }
}

// Some editors have only 0 and 1 for false and true.
static bool is_switch_as_number(const Marker *marker, const Json *value)
{
    const Setting *list = settings_find(&WORLD_FILE_SETTINGS, "npcs", NULL);
    list = settings_find(marker->use->role == ROLE_PATROL ? list->table : &WORLD_FILE_SETTINGS, marker->list, NULL);
    const Setting *row = settings_find(list->table, value->key, NULL);
    return row && row->type == SETTING_BOOL && value->type == JSON_NUMBER && (value->number == 0 || value->number == 1);
}

static bool describe(const Markers *markers, Marker *marker)
{
    Arena *arena = markers->arena;
    Role role = marker->use->role;
    Json *item = new_item(markers, marker);
    if (marker->lamp) {
        describe_lamp(arena, marker->lamp, item);
    } else if (role > ROLE_ZONE) {
        describe_point(markers, marker, item);
    } else if (marker->triangles.count > 0) {
        describe_box(markers, marker, item);
    } else {
        return JSON_FAIL(item, markers->error, "a %s needs a mesh, such as a cube, to give it its size",
                         ROLE_NAMES[role]);
    }
    Json *named = new_item(markers, marker);
    for (const Json *key = json_merged(arena, item, marker->use->keys)->first; key; key = key->next) {
        if (strcmp(key->key, "name") != 0) {
            json_add(arena, named, key->key, key)->type = is_switch_as_number(marker, key) ? JSON_BOOL : key->type;
        }
    }
    if (role != ROLE_PATROL) {
        json_add(arena, named, "name", json_new_text(arena, marker->name));
    }
    marker->item = named;
    return true;
}

// Editors let copies share a name.
static void number_namesakes(Markers *markers)
{
    Marker *all = markers->all.items;
    for (uint32_t first = 0, i = 1; i < markers->all.count; i++) {
        if (by_list_and_name(&all[first], &all[i]) != 0) {
            first = i;
        } else if (all[i].use->role < ROLE_PATROL) {
            all[i].name = text_format(markers->arena, "%s#%u", all[i].name, i - first + 1);
        }
    }
    qsort(all, markers->all.count, sizeof *all, in_full_order);
}

// The first of a link's two markers gets the keys of both.
static bool pair_link_ends(const Markers *markers)
{
    const Marker *end = END_OF(markers->all);
    for (Marker *first = markers->all.items, *next; first < end; first = next) {
        for (next = first + 1; next < end && by_list_and_name(first, next) == 0;) {
            next++;
        }
        if (first->use->role > ROLE_PATROL) {
            if (next - first != 2) {
                return JSON_FAIL(first->item, markers->error,
                                 "the link \"%s\" needs two markers, \"%s_1\" and \"%s_2\", but has %d", first->name,
                                 first->name, first->name, (int)(next - first));
            }
            first->item = json_merged(markers->arena, first[1].item, first->item);
            first[1].placed = true;
        }
    }
    return true;
}

// The first marker of that list and the item's name, or null.
static Marker *namesake(const Markers *markers, const char *list, const Json *item)
{
    const Json *name = json_member(item, "name");
    Marker key = {.list = list, .name = name ? name->text : NULL};
    Marker *found =
        key.name ? bsearch(&key, markers->all.items, markers->all.count, sizeof key, by_list_and_name) : NULL;
    while (found && found > markers->all.items && by_list_and_name(found - 1, &key) == 0) {
        found--;
    }
    return found;
}

static const Json *with_patrol(const Markers *markers, const Json *npc)
{
    Marker *first = namesake(markers, "patrol", npc);
    if (!first) {
        return npc;
    }
    Json *route = new_item(markers, first);
    Json *points = json_add(markers->arena, route, "patrol", json_new(markers->arena, JSON_ARRAY));
    const Marker *end = END_OF(markers->all);
    for (Marker *point = first; point < end && by_list_and_name(point, first) == 0; point++) {
        json_add(markers->arena, points, NULL, point->item);
        point->placed = true;
    }
    return json_merged(markers->arena, route, npc);
}

static void add_item(const Markers *markers, Json *list, const Json *item)
{
    json_add(markers->arena, list, NULL, strcmp(list->key, "npcs") == 0 ? with_patrol(markers, item) : item);
}

static void fill_list(const Markers *markers, const Json *written, Json *list)
{
    for (const Json *item = json_first(written); item; item = item->next) {
        Marker *marker = namesake(markers, list->key, item);
        add_item(markers, list, json_merged(markers->arena, marker ? marker->item : NULL, item));
        if (marker) {
            marker->placed = true;
        }
    }
    for (Marker *marker = markers->all.items; marker < END_OF(markers->all); marker++) {
        if (!marker->placed && strcmp(marker->list, list->key) == 0) {
            add_item(markers, list, marker->item);
            marker->placed = true;
        }
    }
}

static const Json *add_to_world(Markers *markers, const Json *world)
{
    static const char *const LISTS[] = {"doors", "zones", "lights", "spawns", "npcs", "props", "links", "areas"};
    qsort(markers->all.items, markers->all.count, sizeof(Marker), in_full_order);
    number_namesakes(markers);
    for (uint32_t i = 0; i < markers->all.count; i++) {
        if (!describe(markers, &markers->all.items[i])) {
            return NULL;
        }
    }
    if (!pair_link_ends(markers)) {
        return NULL;
    }
    Json *lists = json_new(markers->arena, JSON_OBJECT);
    lists->file = world->file;
    lists->line = world->line;
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        const Json *written = json_member(world, LISTS[i]);
        if (!written || written->type == JSON_ARRAY) { // anything else is refused later
            fill_list(markers, written, json_add(markers->arena, lists, LISTS[i], &(Json){.type = JSON_ARRAY}));
        }
    }
    for (Marker *marker = markers->all.items; marker < END_OF(markers->all); marker++) {
        if (!marker->placed && marker->use->role == ROLE_PATROL) {
            json_error(marker->item, markers->error, "this is a patrol point for \"%s\", but no NPC has that name",
                       marker->name);
            return NULL;
        }
    }
    return json_merged(markers->arena, world, lists);
}

const Json *import_add_markers(const Import *imports, uint32_t count, const Json *world, ImportReport *report,
                               Error *error)
{
    Markers markers = {.arena = imports->model->arena, .error = error};
    const Import *import = imports;
    for (; import < imports + count && markers.all.count <= MAX_MARKERS; import++) {
        gather(&markers, import);
    }
    report->marker_count += markers.all.count;
    if (markers.all.count > MAX_MARKERS) {
        error_set(error, "%s: %u nodes are markers; the limit is %d", import[-1].settings->file, markers.all.count,
                  MAX_MARKERS);
        world = NULL;
    } else if (markers.all.count > 0) {
        world = add_to_world(&markers, world);
    }
    for (uint32_t i = 0; i < markers.all.count; i++) {
        ARRAY_FREE(&markers.all.items[i].triangles);
    }
    ARRAY_FREE(&markers.all);
    return world;
}
