// What each node is for. From weakest to strongest: a rule in "markers", a name such as "earshot_door_gate", and the
// properties that were set on it in the editor.
#include "content/import/import.h"

#include "content/import/naming.h"
#include "content/settings/reader.h"

#include <glib.h>
#include <string.h>
#include <strings.h>

static const char PREFIX[] = "earshot";
static const char SEPARATORS[] = "_-.: ";

static int32_t material_called(const LevelDef *level, const char *name, size_t length)
{
    for (uint32_t i = 0; i < level->materials.count; i++) {
        const char *known = level->materials.items[i].name;
        if (strncasecmp(known, name, length) == 0 && !known[length]) {
            return (int32_t)i;
        }
    }
    return NO_NAME;
}

static int32_t material_or_its_original(const LevelDef *level, const char *name)
{
    int32_t material = material_called(level, name, strlen(name));
    return material != NO_NAME ? material : material_called(level, name, naming_length_without_copy_number(name));
}

static int32_t last_rule_matching(const MeshSettings *settings, const char *name, int32_t so_far)
{
    for (int32_t i = (int32_t)settings->materials.count - 1; i > so_far; i--) {
        if (text_matches(settings->materials.items[i].match, name)) {
            return i;
        }
    }
    return so_far;
}

static bool is_ignored(const MeshSettings *settings, const char *name)
{
    for (uint32_t i = 0; i < settings->ignore.count; i++) {
        if (text_matches(settings->ignore.items[i].match, name)) {
            return true;
        }
    }
    return false;
}

const char *import_node_label(const Import *import, const ModelNode *node)
{
    return text_format(import->model->arena, "%s: node \"%.80s\"", import->settings->file, node->name);
}

// A value from the mesh, placed so that an error in it names the node.
static Json *at_node(const Import *import, const ModelNode *node, const Json *value)
{
    return json_copy(import->model->arena, value, import_node_label(import, node));
}

static bool choose_role(const Import *import, const ModelNode *node, const Json *word, NodeUse *use, Error *error)
{
    int32_t role = settings_choose(at_node(import, node, word), ROLE_NAMES, error);
    use->role = role == NO_NAME ? ROLE_SCENERY : (Role)role;
    use->is_kept |= role == ROLE_SCENERY;
    return role != NO_NAME;
}

static bool read_name(const Import *import, const ModelNode *node, NodeUse *use, Error *error)
{
    const char *rest = node->name + strnlen(node->name, strlen(PREFIX));
    if (strncasecmp(node->name, PREFIX, strlen(PREFIX)) != 0 || *rest != '_') {
        return true;
    }
    size_t length = strcspn(++rest, SEPARATORS);
    g_autofree char *word = g_ascii_strdown(rest, (gssize)length);
    bool has_own_name = rest[length] == '_' && rest[length + 1];
    use->name = has_own_name ? rest + length + 1 : rest;
    return choose_role(import, node, &(Json){.type = JSON_TEXT, .text = word}, use, error);
}

static bool read_material(const Import *import, const Json *name, NodeUse *use, Error *error)
{
    const LevelDef *level = import->level;
    const char **names = NEW_ARRAY(const char *, level->materials.count + 1);
    for (uint32_t i = 0; i < level->materials.count; i++) {
        names[i] = level->materials.items[i].name;
    }
    use->material = settings_choose(name, names, error);
    free(names);
    return use->material != NO_NAME;
}

static bool read_properties(const Import *import, const ModelNode *node, NodeUse *use, Error *error)
{
    Arena *arena = import->model->arena;
    Json *keys = at_node(import, node, &(Json){.type = JSON_OBJECT});
    for (const Json *property = node->properties->first; property; property = property->next) {
        bool read = true;
        if (strcmp(property->key, "as") == 0) {
            read = choose_role(import, node, property, use, error);
        } else if (strcmp(property->key, "material") == 0) {
            read = read_material(import, at_node(import, node, property), use, error);
        } else {
            json_add(arena, keys, property->key, at_node(import, node, property));
        }
        if (!read) {
            return false;
        }
    }
    use->keys = json_merged(arena, use->keys, keys);
    return keys->count == 0 || use->role != ROLE_SCENERY ||
           JSON_FAIL(keys, error,
                     "it has the property \"%s\", but nothing says what it is; give it the property "
                     "\"earshot\" with a value such as \"door\"",
                     keys->first->key);
}

static bool apply_marker_rules(const MeshSettings *settings, const ModelNode *node, NodeUse *use, Error *error)
{
    for (uint32_t i = 0; i < settings->markers.count; i++) {
        const MarkerRule *rule = &settings->markers.items[i];
        if (rule->with && rule->with->type != JSON_OBJECT) {
            return JSON_FAIL(rule->with, error, "\"with\" must be an object in { }, not %s", json_kind(rule->with));
        }
        if (text_matches(rule->match, node->name)) {
            use->role = rule->as;
            use->keys = rule->with;
            use->is_kept |= rule->as == ROLE_SCENERY;
        }
    }
    return true;
}

static bool find_use(Import *import, int32_t place, Error *error)
{
    static const NodeUse PLAIN = {.marker = NO_NODE, .material = NO_NAME, .rule = NO_NAME};
    const ModelNode *node = &import->model->nodes.items[place];
    const NodeUse *above = node->parent == NO_NODE ? &PLAIN : &import->uses[node->parent];
    NodeUse *use = &import->uses[place];
    *use = (NodeUse){.marker = place,
                     .material = above->material,
                     .rule = last_rule_matching(import->settings, node->name, above->rule),
                     .name = node->name,
                     .is_kept = above->is_kept,
                     .shape = naming_shape(node->name, above->shape)};
    if (above->role == ROLE_IGNORE || is_ignored(import->settings, node->name)) {
        use->role = ROLE_IGNORE;
        return true;
    }
    if (!apply_marker_rules(import->settings, node, use, error) || !read_name(import, node, use, error) ||
        (node->properties && !read_properties(import, node, use, error))) {
        return false;
    }
    // Exporters name a node's pieces after it, as "Door" and "Door_Oak", and those are no further doors.
    const char *parent_name = node->parent == NO_NODE ? "" : import->model->nodes.items[node->parent].name;
    bool is_piece =
        use->role == above->role && !node->properties && strncmp(node->name, parent_name, strlen(parent_name)) == 0;
    if (use->role == ROLE_SCENERY || is_piece) {
        use->role = above->role;
        use->marker = above->marker;
    }
    return true;
}

bool import_find_uses(Import *import, Error *error)
{
    import->uses = ARENA_NEW(import->model->arena, NodeUse, import->model->nodes.count);
    for (uint32_t place = 0; place < import->model->nodes.count; place++) {
        if (!find_use(import, (int32_t)place, error)) {
            return false;
        }
    }
    return true;
}

bool import_ignores(const Import *import, const ModelPart *part)
{
    return (part->node != NO_NODE && import->uses[part->node].role == ROLE_IGNORE) ||
           (*part->material && is_ignored(import->settings, part->material));
}

bool import_maps_name(const Import *import, const char *name)
{
    const MeshSettings *settings = import->settings;
    for (const MaterialRule *rule = settings->materials.items; rule < END_OF(settings->materials); rule++) {
        if (rule->match[strspn(rule->match, "*?")] && text_matches(rule->match, name)) {
            return true;
        }
    }
    return material_or_its_original(import->level, name) != NO_NAME;
}

int32_t import_material(const Import *import, const ModelPart *part)
{
    const NodeUse *use = part->node == NO_NODE ? NULL : &import->uses[part->node];
    if (use && use->material != NO_NAME) {
        return use->material;
    }
    int32_t rule = last_rule_matching(import->settings, part->material, use ? use->rule : NO_NAME);
    return rule != NO_NAME ? import->settings->materials.items[rule].material
                           : material_or_its_original(import->level, part->material);
}
