#include "content/import/markers.h"

#include "content/import/box_fit.h"
#include "content/settings/tables.h"
#include "content/world_file.h"

#include <string.h>

enum {
    MAX_MARKERS = 16384
};

static const char *const LIST_KEYS[] = {
    [ROLE_DOOR] = "doors", [ROLE_WINDOW] = "doors", [ROLE_WALL] = "doors",
    [ROLE_ZONE] = "zones", [ROLE_LIGHT] = "lights", [ROLE_SPAWN] = "spawns",
    [ROLE_NPC] = "npcs",   [ROLE_PROP] = "props",   [ROLE_PATROL] = "patrol",
};

typedef struct Marker {
    const ModelNode *node;
    const NodeUse *use;
    const char *list; // the key of the list that it goes in
    const char *name; // for a patrol point, its NPC's
    double order;     // among those of one name
    IdArray triangles;
    const Json *item;
    bool placed;
} Marker;

typedef struct Markers {
    const Import *import;
    Arena *arena;
    ARRAY(Marker) all; // by list, name and order
    Error *error;
} Markers;

static void add_number(Arena *arena, Json *parent, const char *key, float number)
{
    json_add(arena, parent, key, json_new_number(arena, number));
}

static void add_point(Arena *arena, Json *object, const char *key, Vec3 point)
{
    Json *array = json_add(arena, object, key, json_new(arena, JSON_ARRAY));
    add_number(arena, array, NULL, point.x);
    add_number(arena, array, NULL, point.y);
    add_number(arena, array, NULL, point.z);
}

static Json *new_item(const Markers *markers, const ModelNode *node)
{
    Json *item = json_new(markers->arena, JSON_OBJECT);
    item->file = import_node_label(markers->import, node);
    return item;
}

// "sentry_2" is the second point of sentry's patrol, and so is "sentry.002".
static void split_patrol_name(Arena *arena, Marker *marker)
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

static Marker marker_at(const Markers *markers, uint32_t place)
{
    const NodeUse *use = &markers->import->uses[place];
    const Json *name = json_member(use->keys, "name");
    Marker marker = {.node = &markers->import->model->nodes.items[place],
                     .use = use,
                     .list = LIST_KEYS[use->role],
                     .name = name && name->text ? name->text : use->name};
    if (use->role == ROLE_PATROL) {
        split_patrol_name(markers->arena, &marker);
    }
    return marker;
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
    return order ? order : (a->node > b->node) - (a->node < b->node);
}

static void gather(Markers *markers)
{
    const Import *import = markers->import;
    const Model *model = import->model;
    uint32_t *places = NEW_ARRAY(uint32_t, model->nodes.count);
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        if (import->uses[node].marker == (int32_t)node && import->uses[node].role > ROLE_IGNORE) {
            places[node] = markers->all.count;
            ARRAY_PUSH(&markers->all, marker_at(markers, node));
        }
    }
    for (uint32_t i = 0; markers->all.count > 0 && i < model->mesh.triangles.count; i++) {
        const ModelPart *part = &model->parts.items[model->mesh.triangles.items[i].material];
        if (part->node != NO_NODE && import->uses[part->node].role > ROLE_IGNORE) {
            ARRAY_PUSH(&markers->all.items[places[import->uses[part->node].marker]].triangles, i);
        }
    }
    free(places);
}

// That of its largest triangle: the leaf, not the handle.
static const char *material_of(const Import *import, const Marker *marker)
{
    const Mesh *mesh = &import->model->mesh;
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
    Box box = box_fit(&markers->import->model->mesh, marker->triangles.items, marker->triangles.count);
    Vec3 half = vec3(box.half_m[0], box.half_m[1], box.half_m[2]);
    Vec3 turns_deg = box_turns_deg(&box);
    add_point(arena, item, "min", vec3_sub(box.centre, half));
    add_point(arena, item, "max", vec3_add(box.centre, half));
    add_number(arena, item, "pitch_deg", turns_deg.x);
    add_number(arena, item, "yaw_deg", turns_deg.y);
    add_number(arena, item, "roll_deg", turns_deg.z);
    if (marker->use->role != ROLE_ZONE) {
        json_add(arena, item, "kind", json_new_text(arena, ROLE_NAMES[marker->use->role]));
        json_add(arena, item, "material", json_new_text(arena, material_of(markers->import, marker)));
    }
}

// An empty node is where its origin is. A stand-in mesh stands on its lowest point, unless it is a lamp.
static Vec3 position_of(const Markers *markers, const Marker *marker)
{
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < 3 * marker->triangles.count; i++) {
        Vec3 corner = mesh_corner(&markers->import->model->mesh, marker->triangles.items[i / 3], (int)(i % 3));
        bounds = bounds_including(bounds, corner);
    }
    Vec3 middle = vec3_lerp(bounds.min, bounds.max, 0.5F);
    return marker->triangles.count == 0      ? marker->node->frame.origin
           : marker->use->role == ROLE_LIGHT ? middle
                                             : vec3(middle.x, bounds.min.y, middle.z);
}

static void describe_point(const Markers *markers, const Marker *marker, Json *item)
{
    Role role = marker->use->role;
    add_point(markers->arena, item, "at", position_of(markers, marker));
    if (!markers->import->model->states_its_axes) {
        return; // an OBJ keeps no rotations
    }
    const Vec3 *axes = marker->node->frame.axes;
    Vec3 forward = vec3_unit_or(axes[2], vec3(0, 0, 1));
    if (role == ROLE_LIGHT) {
        add_point(markers->arena, item, "facing", forward);
    } else if (role == ROLE_SPAWN || role == ROLE_NPC) {
        // Nobody is meant to face straight up or down: the export has swapped the node's up and front.
        Vec3 swapped = vec3_unit_or(vec3_scale(axes[1], -forward.y), forward);
        add_point(markers->arena, item, "facing", fabsf(forward.y) > 0.999F ? swapped : forward);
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
    Json *item = new_item(markers, marker->node);
    if (role > ROLE_ZONE) {
        describe_point(markers, marker, item);
    } else if (marker->triangles.count > 0) {
        describe_box(markers, marker, item);
    } else {
        return JSON_FAIL(item, markers->error, "a %s needs a mesh, such as a cube, to give it its size",
                         ROLE_NAMES[role]);
    }
    Json *named = new_item(markers, marker->node);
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
        } else if (all[i].use->role != ROLE_PATROL) {
            all[i].name = text_format(markers->arena, "%s#%u", all[i].name, i - first + 1);
        }
    }
    qsort(all, markers->all.count, sizeof *all, in_full_order);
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
    Json *route = new_item(markers, first->node);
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
    static const char *const LISTS[] = {"doors", "zones", "lights", "spawns", "npcs", "props"};
    qsort(markers->all.items, markers->all.count, sizeof(Marker), in_full_order);
    number_namesakes(markers);
    for (uint32_t i = 0; i < markers->all.count; i++) {
        if (!describe(markers, &markers->all.items[i])) {
            return NULL;
        }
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

const Json *import_add_markers(const Import *import, const Json *world, ImportReport *report, Error *error)
{
    Markers markers = {.import = import, .arena = import->model->arena, .error = error};
    gather(&markers);
    report->marker_count = markers.all.count;
    if (markers.all.count > MAX_MARKERS) {
        error_set(error, "%s: %u nodes are markers; the limit is %d", import->settings->file, markers.all.count,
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
