// Objects and groups: which key goes with which row, and where defaults come in.
#include "content/settings/reading.h"

#include "base/box.h"

#include <string.h>

const Json *settings_default_of(SettingsParse *reading, const Setting *row)
{
    ParsedDefault *cached = &reading->defaults[(uintptr_t)row / sizeof *row % COUNT_OF(reading->defaults)];
    if (cached->row != row || !cached->json) {
        const char *text = row->fallback ? row->fallback : "null";
        const Json *json = json_parse("(built-in default)", text, strlen(text), reading->reader->arena, reading->error);
        *cached = (ParsedDefault){row, json};
    }
    return cached->json;
}

static bool add_key(void *alternatives, const Setting *row, size_t offset)
{
    (void)offset;
    settings_add_alternative(alternatives, row->key);
    return false;
}

static bool check_keys(SettingsParse *reading, const SettingTable *table, SettingSlot slot,
                       const char *const *other_keys)
{
    const Json *member = json_first(slot.json);
    const char *const for_editors[] = {slot.key_path ? NULL : "$schema", NULL};
    while (member && (spelling_find(other_keys, member->key) != NO_NAME ||
                      spelling_find(for_editors, member->key) != NO_NAME || settings_find(table, member->key, NULL))) {
        member = member->next;
    }
    if (!member) {
        return true;
    }
    Alternatives alternatives = {.suggestion.typed = member->key};
    for (; other_keys && *other_keys; other_keys++) {
        settings_add_alternative(&alternatives, *other_keys);
    }
    settings_visit_keys(table, add_key, &alternatives);
    return settings_refuse_word(reading, (SettingSlot){.json = member, .key_path = slot.key_path}, "a key here",
                                &alternatives);
}

bool settings_read_value(SettingsParse *reading, const Setting *row, SettingSlot slot)
{
    if (row->type == SETTING_NAME) {
        return settings_read_name(reading, row, slot);
    }
    if (slot.json->type == JSON_NULL && row->key && setting_is_optional(row)) {
        memset(slot.field, 0, setting_size(row));
        return true;
    }
    switch (row->type) {
    case SETTING_JSON:
        *(const Json **)slot.field = slot.json;
        return true;
    case SETTING_GROUP:
        return settings_read_object(reading, row->table, slot, NULL);
    case SETTING_LIST:
        return settings_read_list(reading, row, slot);
    case SETTING_CATALOGUE:
        return settings_read_catalogue(reading, row, slot);
    default:
        return settings_read_scalar(reading, row, slot);
    }
}

static bool was_begun(SettingsParse *reading, const Setting *row, SettingSlot owner, const void *field)
{
    if (owner.key_path || (row->type != SETTING_LIST && row->type != SETTING_CATALOGUE)) {
        return false;
    }
    for (uint32_t i = 0; i < reading->begun_lists.count; i++) {
        if (reading->begun_lists.items[i] == field) {
            return true;
        }
    }
    ARRAY_PUSH(&reading->begun_lists, field);
    return false;
}

// The default of a group lies under the keys that are given. It is never blamed for an error in them.
static const Json *with_default(SettingsParse *reading, const Setting *row, const Json *given, const Json *owner)
{
    if (given && (row->type != SETTING_GROUP || setting_is_required(row))) {
        return given;
    }
    const Json *fallback = settings_default_of(reading, row);
    if (!fallback || given) {
        return fallback ? json_merged(reading->reader->arena, fallback, given) : NULL;
    }
    if (row->type != SETTING_GROUP || !owner) {
        return fallback;
    }
    Json *placed = json_new(reading->reader->arena, JSON_OBJECT);
    *placed = *fallback;
    placed->file = owner->file;
    placed->line = owner->line;
    return placed;
}

bool settings_read_member(SettingsParse *reading, const Setting *row, SettingSlot owner, void *field)
{
    const Json *json = json_member(owner.json, row->key);
    if ((!json && !owner.fresh) || was_begun(reading, row, owner, field)) {
        return true;
    }
    if (!json && setting_is_required(row)) {
        return settings_refuse(reading, owner, "the key \"%s\" is missing", row->key);
    }
    json = owner.fresh ? with_default(reading, row, json, owner.json) : json;
    KeyPath key_path = {owner.key_path, row->key, 0};
    return json && settings_read_value(reading, row, (SettingSlot){json, field, &key_path, owner.fresh});
}

// Where a struct of `wanted` lies in a struct of `table`.
static size_t offset_of_group(const SettingTable *table, const SettingTable *wanted)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        if (row->type == SETTING_GROUP && row->table == wanted) {
            return row->offset;
        }
    }
    return 0;
}

// Starts a group as a copy of the entry that another key names.
static bool inherit(SettingsParse *reading, const SettingTable *table, const Setting *group, SettingSlot *owner)
{
    size_t offset = 0;
    const Setting *naming = settings_find(table, group->inherits, &offset);
    int32_t *place = (int32_t *)((char *)owner->field + offset);
    Named entries;
    if (!owner->fresh && !json_member(owner->json, naming->key)) {
        return true;
    }
    if (!settings_read_member(reading, naming, *owner, place) ||
        !settings_find_named(reading, naming->among, &entries)) {
        return false;
    }
    if (*place != NO_NAME && entries.table) {
        const char *entry = entries.list.items + (size_t)*place * entries.table->struct_size;
        memcpy((char *)owner->field + group->offset, entry + offset_of_group(entries.table, group->table),
               group->table->struct_size);
        owner->fresh = false;
    }
    return true;
}

static bool read_row(SettingsParse *reading, const SettingTable *table, const Setting *row, SettingSlot owner)
{
    if (row->inherits && !inherit(reading, table, row, &owner)) {
        return false;
    }
    SettingSlot inner = {owner.json, (char *)owner.field + row->offset, owner.key_path, owner.fresh};
    if (row->type == SETTING_GIVEN) {
        const Json *given = json_member(owner.json, row->key);
        bool *flag = inner.field;
        *flag = given ? given->type != JSON_NULL : !owner.fresh && *flag;
        return true;
    }
    if (row->type == SETTING_BOX) {
        return settings_read_box(reading, inner);
    }
    return row->key ? settings_read_member(reading, row, owner, inner.field)
                    : settings_read_rows(reading, row->table, inner);
}

bool settings_read_rows(SettingsParse *reading, const SettingTable *table, SettingSlot slot)
{
    if (slot.json && slot.json->type != JSON_OBJECT) {
        return settings_refuse_kind(reading, slot, "an object in { }");
    }
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        if (!read_row(reading, table, row, slot)) {
            return false;
        }
    }
    const char *objection = table->objection ? table->objection(slot.field) : NULL;
    return !objection || settings_refuse(reading, slot, "%s", objection);
}

bool settings_read_object(SettingsParse *reading, const SettingTable *table, SettingSlot slot,
                          const char *const *other_keys)
{
    // Keys come first: a misspelt one explains a missing one.
    bool has_keys = slot.json && slot.json->type == JSON_OBJECT;
    SettingScope outer = reading->inner;
    reading->inner = table->is_scope ? (SettingScope){table, slot.field, NULL} : outer;
    bool read = (!has_keys || check_keys(reading, table, slot, other_keys)) && settings_read_rows(reading, table, slot);
    reading->inner = outer;
    return read;
}

bool settings_read(const SettingsReader *reader, const SettingTable *table, const Json *object, void *filled,
                   Error *error)
{
    SettingSlot root = {object, filled, NULL, true};
    SettingsParse reading = {.reader = reader, .error = error, .root_table = table, .root = root};
    bool read = reader->any_other_keys ? settings_read_rows(&reading, table, root)
                                       : settings_read_object(&reading, table, root, reader->other_keys);
    ARRAY_FREE(&reading.begun_lists);
    return read;
}

bool settings_check_version(const Json *file, int newest, Error *error)
{
    const Json *version = json_member(file, "version");
    if (file->type == JSON_OBJECT && !version) {
        return JSON_FAIL(file, error, "the key \"version\" is missing; start the file with \"version\": %d", newest);
    }
    return !version || version->number <= newest ||
           JSON_FAIL(version, error,
                     "this file is of version %.10g, and Earshot %s reads up to version %d; use a newer Earshot",
                     version->number, EARSHOT_VERSION_TEXT, newest);
}
