// Lists, catalogues, and the names that point into them. All the names of a list are set before any item is read, so
// items may name each other in any order.
#include "content/settings/reading.h"

#include <string.h>

enum {
    LONGEST_NAME = 63
};

static void *item_at(Named named, uint32_t place)
{
    return named.list.items + (size_t)place * named.table->struct_size;
}

static const char **name_at(Named named, uint32_t place)
{
    return item_at(named, place);
}

static int32_t place_of(Named named, const char *name)
{
    for (uint32_t place = 0; place < named.list.count; place++) {
        if (*name_at(named, place) && strcmp(*name_at(named, place), name) == 0) {
            return (int32_t)place;
        }
    }
    return NO_NAME;
}

// One of the root's lists, which knows nothing of the object that has named it.
static bool read_ahead(SettingsParse *reading, const Setting *row, size_t offset)
{
    SettingScope inner = reading->inner;
    reading->inner = (SettingScope){0};
    bool read = settings_read_member(reading, row, reading->root, (char *)reading->root.field + offset);
    reading->inner = inner;
    return read;
}

bool settings_find_named(SettingsParse *reading, const char *key, Named *named)
{
    SettingScope own = {reading->root_table, reading->root.field, reading->reader->scope};
    SettingScope inner = {reading->inner.table, reading->inner.filled, &own};
    *named = (Named){0};
    for (const SettingScope *scope = inner.table ? &inner : &own; scope; scope = scope->outer) {
        size_t offset = 0;
        const Setting *row = settings_find(scope->table, key, &offset);
        if (!row || !setting_has_names(row)) {
            continue;
        }
        if (scope == &own && !read_ahead(reading, row, offset)) {
            return false;
        }
        memcpy(&named->list, (const char *)scope->filled + offset, sizeof named->list);
        named->table = row->table;
        break;
    }
    return true;
}

static bool look_up(SettingsParse *reading, Named named, const char *among, SettingSlot slot)
{
    if (slot.json->type != JSON_TEXT) {
        return settings_refuse_kind(reading, slot, "a name in quotes");
    }
    *(int32_t *)slot.field = place_of(named, slot.json->text);
    if (*(int32_t *)slot.field != NO_NAME) {
        return true;
    }
    Alternatives alternatives = {.suggestion.typed = slot.json->text};
    for (uint32_t place = 0; place < named.list.count; place++) {
        if (*name_at(named, place)) {
            settings_add_alternative(&alternatives, *name_at(named, place));
        }
    }
    return settings_refuse_word(reading, slot, text_format(reading->reader->arena, "among the %s", among),
                                &alternatives);
}

bool settings_read_name(SettingsParse *reading, const Setting *row, SettingSlot slot)
{
    if (slot.json->type == JSON_NULL && row->key && setting_is_optional(row)) {
        *(int32_t *)slot.field = NO_NAME;
        return true;
    }
    Named named;
    return settings_find_named(reading, row->among, &named) && look_up(reading, named, row->among, slot);
}

// Names are printed in logs and sent to clients.
static bool check_name(SettingsParse *reading, SettingSlot slot, const char *name)
{
    if (!*name || strlen(name) > LONGEST_NAME) {
        return settings_refuse(reading, slot, "a name takes 1 to %d bytes", LONGEST_NAME);
    }
    for (const char *letter = name; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == 0x7F) {
            return settings_refuse(reading, slot, "the name \"%s\" holds a control character", name);
        }
    }
    return true;
}

static bool check_count(SettingsParse *reading, const Setting *row, SettingSlot slot, uint32_t count)
{
    if (count < row->min) {
        return settings_refuse(reading, slot, "must have at least %.0f items, not %u", row->min, count);
    }
    return count <= row->max || settings_refuse(reading, slot, "has %u items; the limit is %.0f", count, row->max);
}

static Named start_list(SettingsParse *reading, const Setting *row, SettingSlot slot, uint32_t capacity)
{
    Named named = {{arena_alloc(reading->reader->arena, capacity, row->table->struct_size), capacity}, row->table};
    memcpy(slot.field, &named.list, sizeof named.list);
    return named;
}

static const char *name_of(const Json *item)
{
    const Json *name = json_member(item, "name");
    return name ? name->text : NULL;
}

bool settings_check_names_differ(const Json *items, Error *error)
{
    const Json *earlier = NULL;
    const Json *repeat = json_find_repeat(items, name_of, &earlier);
    if (!repeat) {
        return true;
    }
    json_error(earlier, error, "names must differ");
    return JSON_FAIL(repeat, error, "the name \"%s\" is already used at %s", name_of(repeat), error->message);
}

static bool declare_items(SettingsParse *reading, Named named, SettingSlot slot)
{
    KeyPath key_path = {slot.key_path, NULL, 0};
    for (const Json *item = slot.json->first; item; item = item->next, key_path.index++) {
        const char *name = name_of(item);
        *name_at(named, key_path.index) = name;
        if (name && !check_name(reading, (SettingSlot){.json = item, .key_path = &key_path}, name)) {
            return false;
        }
    }
    return settings_check_names_differ(slot.json, reading->error);
}

static const Json *spelt_out(SettingsParse *reading, const SettingTable *table, const Json *item)
{
    const Setting *row = settings_shorthand(table);
    if (!row || item->type != JSON_ARRAY) {
        return item;
    }
    Json *object = json_new(reading->reader->arena, JSON_OBJECT);
    object->file = item->file;
    object->line = item->line;
    json_add(reading->reader->arena, object, row->key, item);
    return object;
}

bool settings_read_list(SettingsParse *reading, const Setting *row, SettingSlot slot)
{
    if (slot.json->type != JSON_ARRAY) {
        return settings_refuse_kind(reading, slot, "an array in [ ]");
    }
    if (!check_count(reading, row, slot, slot.json->count)) {
        return false;
    }
    Named named = start_list(reading, row, slot, slot.json->count);
    bool read = !setting_has_names(row) || declare_items(reading, named, slot);
    const Setting *bare = settings_are_bare(row->table) ? row->table->rows : NULL;
    KeyPath key_path = {slot.key_path, NULL, 0};
    for (const Json *item = slot.json->first; item && read; item = item->next, key_path.index++) {
        char *field = (char *)item_at(named, key_path.index) + (bare ? bare->offset : 0);
        SettingSlot inner = {spelt_out(reading, row->table, item), field, &key_path, true};
        read =
            bare ? settings_read_value(reading, bare, inner) : settings_read_object(reading, row->table, inner, NULL);
    }
    return read;
}

typedef struct CatalogueEntry {
    const Json *json; // null where an inherited entry stands as it is
    bool inherited, done;
} CatalogueEntry;

typedef struct Catalogue {
    SettingsParse *reading;
    const Setting *row;
    const KeyPath *key_path;
    Named named;
    CatalogueEntry *entries;
} Catalogue;

static bool read_entry(Catalogue *catalogue, uint32_t place, int depth);

static bool copy_like(Catalogue *catalogue, uint32_t place, SettingSlot like, int depth)
{
    int32_t model = NO_NAME;
    like.field = &model;
    if (depth == LONGEST_LIKE_CHAIN) {
        return settings_refuse(catalogue->reading, like, "these entries are like each other in a circle");
    }
    if (!look_up(catalogue->reading, catalogue->named, catalogue->row->key, like) ||
        !read_entry(catalogue, (uint32_t)model, depth + 1)) {
        return false;
    }
    const char *name = *name_at(catalogue->named, place);
    memcpy(item_at(catalogue->named, place), item_at(catalogue->named, (uint32_t)model),
           catalogue->named.table->struct_size);
    *name_at(catalogue->named, place) = name;
    return true;
}

static bool read_entry(Catalogue *catalogue, uint32_t place, int depth)
{
    static const char *const LIKE[] = {"like", NULL};
    CatalogueEntry *entry = &catalogue->entries[place];
    if (entry->done || !entry->json) {
        return true;
    }
    KeyPath key_path = {catalogue->key_path, *name_at(catalogue->named, place), 0};
    const Json *like = json_member(entry->json, "like");
    if (like && !copy_like(catalogue, place, (SettingSlot){.json = like, .key_path = &(KeyPath){&key_path, "like", 0}},
                           depth)) {
        return false;
    }
    entry->done = true;
    SettingSlot slot = {entry->json, item_at(catalogue->named, place), &key_path, !like && !entry->inherited};
    return settings_read_object(catalogue->reading, catalogue->named.table, slot, LIKE);
}

static bool declare_entries(Catalogue *catalogue, const Json *object)
{
    SettingsParse *reading = catalogue->reading;
    for (const Json *member = json_first(object); member; member = member->next) {
        SettingSlot slot = {.json = member, .key_path = catalogue->key_path};
        int32_t found = place_of(catalogue->named, member->key);
        uint32_t place = found != NO_NAME ? (uint32_t)found : catalogue->named.list.count++;
        if (!check_name(reading, slot, member->key)) {
            return false;
        }
        *name_at(catalogue->named, place) = member->key;
        CatalogueEntry *entry = &catalogue->entries[place];
        entry->json = json_member(member, "like") ? member : json_merged(reading->reader->arena, entry->json, member);
    }
    return true;
}

bool settings_read_catalogue(SettingsParse *reading, const Setting *row, SettingSlot slot)
{
    if (slot.json->type != JSON_OBJECT) {
        return settings_refuse_kind(reading, slot, "an object of names in { }");
    }
    const Json *built_in = slot.fresh && !setting_is_required(row) ? settings_default_of(reading, row) : &(Json){0};
    if (!built_in || (slot.json->count > row->max && !check_count(reading, row, slot, slot.json->count))) {
        return false;
    }
    AnyList inherited = {0};
    memcpy(&inherited, slot.field, slot.fresh ? 0 : sizeof inherited);
    uint32_t capacity = inherited.count + built_in->count + slot.json->count;
    Catalogue catalogue = {reading, row, slot.key_path, start_list(reading, row, slot, capacity),
                           NEW_ARRAY(CatalogueEntry, capacity + 1)};
    catalogue.named.list.count = inherited.count;
    for (uint32_t place = 0; place < inherited.count; place++) {
        memcpy(item_at(catalogue.named, place), item_at((Named){inherited, row->table}, place),
               row->table->struct_size);
        catalogue.entries[place].inherited = true;
    }
    bool read = declare_entries(&catalogue, built_in) && declare_entries(&catalogue, slot.json) &&
                check_count(reading, row, slot, catalogue.named.list.count);
    memcpy(slot.field, &catalogue.named.list, sizeof(AnyList));
    for (uint32_t place = 0; read && place < catalogue.named.list.count; place++) {
        read = read_entry(&catalogue, place, 0);
    }
    free(catalogue.entries);
    return read;
}
