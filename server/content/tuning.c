// Walks the tables of settings over two worlds at once. Items of the world's lists keep their places, since actors,
// clients and recordings know them by those.
#include "content/tuning.h"

#include "content/settings/spell.h"
#include "content/settings/tables.h"

#include <string.h>

#define RESTART_HEADING "needs a restart:"

enum {
    MOST_LINES = 60 // of each kind
};

typedef struct Lines {
    const char *items[MOST_LINES];
    uint32_t count; // may pass the limit
} Lines;

typedef struct Merger {
    const WorldDef *running, *changed;
    Arena *kept, *scratch;
    Lines applied, waiting;
    uint32_t change_count; // also of those that get no line
    bool lacks_name;       // a value has named something that the running world does not have
} Merger;

// One value in both worlds.
typedef struct SettingPair {
    char *running; // in the copy that becomes the result
    const char *changed;
    const char *key;
    const char *inherited_key; // of the same value in the archetype that it starts from, or null
    bool fixed, quiet;
} SettingPair;

static void add_line(Lines *lines, const char *line)
{
    if (lines->count++ < MOST_LINES) {
        lines->items[lines->count - 1] = line;
    }
}

static bool has_line(const Lines *lines, const char *line)
{
    for (uint32_t i = 0; i < min_u32(lines->count, MOST_LINES); i++) {
        if (strcmp(lines->items[i], line) == 0) {
            return true;
        }
    }
    return false;
}

// What an NPC merely inherits has been said of its archetype.
static void remark(Merger *merger, Lines *lines, const SettingPair *pair, const char *what)
{
    if (!pair->quiet &&
        !(pair->inherited_key && has_line(lines, text_format(merger->scratch, "%s: %s", pair->inherited_key, what)))) {
        add_line(lines, text_format(merger->scratch, "%s: %s", pair->key, what));
    }
}

static const char *key_below(Merger *merger, const char *outer, const char *key)
{
    return outer && key ? text_format(merger->scratch, "%s%s%s", outer, *outer ? "." : "", key) : outer;
}

static SettingPair pair_below(Merger *merger, const SettingPair *outer, const Setting *row)
{
    return (SettingPair){outer->running + row->offset,
                         outer->changed + row->offset,
                         key_below(merger, outer->key, row->key),
                         key_below(merger, outer->inherited_key, row->key),
                         outer->fixed || row->needs_restart,
                         outer->quiet};
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

// The first item without a name that has no partner yet.
static int32_t place_of_unnamed(NameList list, const bool *is_matched, uint32_t *next)
{
    while (*next < list.count && (is_matched[*next] || name_list_at(list, (int32_t)*next))) {
        ++*next;
    }
    return *next < list.count ? (int32_t)*next : NO_NAME;
}

// Takes `value`, which is in the running world's terms; null where it cannot be put in them.
static void take(Merger *merger, const Setting *row, const SettingPair *pair, const void *value)
{
    const char *what =
        text_format(merger->scratch, "%s -> %s", setting_spelt(row, pair->running, merger->running, merger->scratch),
                    setting_spelt(row, pair->changed, merger->changed, merger->scratch));
    bool applies = value && !pair->fixed;
    remark(merger, applies ? &merger->applied : &merger->waiting, pair, what);
    merger->lacks_name |= !value;
    if (applies) {
        memcpy(pair->running, value, setting_size(row));
        merger->change_count++;
    }
}

static void merge_name(Merger *merger, const Setting *row, const SettingPair *pair)
{
    NameList names = world_names(merger->running, row->among);
    int32_t place = *(const int32_t *)pair->changed;
    const char *name = name_list_at(world_names(merger->changed, row->among), place);
    place = name_list_find(names, name, &(uint32_t){(uint32_t)place});
    if (name && place == NO_NAME) {
        take(merger, row, pair, NULL);
    } else if (place != *(int32_t *)pair->running) {
        take(merger, row, pair, &place);
    }
}

static void merge_text(Merger *merger, const Setting *row, const SettingPair *pair)
{
    const char *text = *(const char *const *)pair->changed;
    if (!same_text(*(const char **)pair->running, text)) {
        text = text ? arena_copy_text(merger->kept, text, strlen(text)) : NULL;
        take(merger, row, pair, (const void *)&text);
    }
}

static void merge_rows(Merger *merger, const SettingTable *table, const SettingPair *pair);

// The result gets items of its own, and goes back to sharing the old ones unless one of them has changed.
static AnyList copy_of(Arena *arena, AnyList list, uint32_t count, size_t item_size)
{
    AnyList copy = {arena_alloc(arena, count, item_size), count};
    if (min_u32(list.count, count) > 0) {
        memcpy(copy.items, list.items, min_u32(list.count, count) * item_size);
    }
    return copy;
}

static void keep_list(Merger *merger, const SettingPair *pair, AnyList list, size_t item_size)
{
    *(AnyList *)pair->running = copy_of(merger->kept, list, list.count, item_size);
}

static SettingPair item_pair(Merger *merger, const SettingPair *list, const char *name, uint32_t index)
{
    SettingPair item = *list;
    item.key = name ? key_below(merger, list->key, name) : text_format(merger->scratch, "%s[%u]", list->key, index);
    item.inherited_key =
        list->inherited_key ? text_format(merger->scratch, "%s[%u]", list->inherited_key, index) : NULL;
    return item;
}

// What follows in the list came with its placements, and comes and goes with those.
static uint32_t own_count(const WorldDef *world, const char *key)
{
    LevelDef own = level_without_pieces(&world->level);
    return part_list_of(key) < PART_LIST_COUNT ? world_own_count(world, part_list_of(key))
           : strcmp(key, "links") == 0         ? own.links.count
           : strcmp(key, "areas") == 0         ? own.areas.count
                                               : UINT32_MAX;
}

// One of the world's own lists. Its items are matched by name, and none can come or go.
static void merge_named_list(Merger *merger, const Setting *row, const SettingPair *pair)
{
    size_t size = row->table->struct_size;
    AnyList changed = *(const AnyList *)pair->changed;
    AnyList merged = copy_of(merger->scratch, *(AnyList *)pair->running, ((AnyList *)pair->running)->count, size);
    NameList names = {merged.items, merged.count, size};
    bool *is_matched = ARENA_NEW(merger->scratch, bool, merged.count);
    uint32_t changes_before = merger->change_count;
    for (uint32_t i = 0, guess = 0, unnamed = 0; i < changed.count; i++) {
        const char *name = name_list_at((NameList){changed.items, changed.count, size}, (int32_t)i);
        int32_t place = name ? name_list_find(names, name, &guess) : place_of_unnamed(names, is_matched, &unnamed);
        SettingPair item = item_pair(merger, pair, name, i);
        item.quiet |= i >= own_count(merger->changed, row->key);
        if (place == NO_NAME) {
            remark(merger, &merger->waiting, &item, "added");
            continue;
        }
        is_matched[place] = true;
        item.running = merged.items + (size_t)place * size;
        item.changed = changed.items + i * size;
        merge_rows(merger, row->table, &item);
    }
    for (uint32_t place = 0; place < min_u32(merged.count, own_count(merger->running, row->key)); place++) {
        if (!is_matched[place]) {
            SettingPair item = item_pair(merger, pair, name_list_at(names, (int32_t)place), place);
            remark(merger, &merger->waiting, &item, "removed");
        }
    }
    if (merger->change_count > changes_before) {
        keep_list(merger, pair, merged, size);
    }
}

// A list that is one value, such as a patrol. It is taken whole or not at all.
static void merge_plain_list(Merger *merger, const Setting *row, const SettingPair *pair)
{
    size_t size = row->table->struct_size;
    AnyList running = *(AnyList *)pair->running;
    AnyList changed = *(const AnyList *)pair->changed;
    AnyList merged = copy_of(merger->scratch, running, changed.count, size);
    bool resized = running.count != changed.count;
    uint32_t changes_before = merger->change_count;
    uint32_t lines_before = merger->applied.count;
    merger->lacks_name = false;
    for (uint32_t i = 0; i < changed.count; i++) {
        SettingPair item = item_pair(merger, pair, NULL, i);
        item.running = merged.items + i * size;
        item.changed = changed.items + i * size;
        item.quiet |= resized;
        merge_rows(merger, row->table, &item);
    }
    bool applies = !pair->fixed && !merger->lacks_name;
    if (resized) {
        remark(merger, applies ? &merger->applied : &merger->waiting, pair,
               text_format(merger->scratch, "%u -> %u items", running.count, changed.count));
    }
    if (!applies) {
        merger->applied.count = lines_before;
        merger->change_count = changes_before;
    } else if (resized || merger->change_count > changes_before) {
        keep_list(merger, pair, merged, size);
        merger->change_count++;
    }
}

static void merge_group(Merger *merger, const SettingTable *owner, const Setting *row, const SettingPair *outer,
                        SettingPair *pair)
{
    if (row->inherits) {
        size_t offset = 0;
        const char *among = settings_find(owner, row->inherits, &offset)->among;
        const char *name = name_list_at(world_names(merger->running, among), *(int32_t *)(outer->running + offset));
        pair->inherited_key = key_below(merger, among, name);
    }
    merge_rows(merger, row->table, pair);
}

static void merge_row(Merger *merger, const SettingTable *table, const Setting *row, const SettingPair *outer)
{
    bool is_plain = row->type <= SETTING_BOX || row->type == SETTING_CHOICE;
    if (is_plain && memcmp(outer->running + row->offset, outer->changed + row->offset, setting_size(row)) == 0) {
        return;
    }
    SettingPair pair = pair_below(merger, outer, row);
    if (is_plain) {
        take(merger, row, &pair, pair.changed);
    } else if (row->type == SETTING_NAME) {
        merge_name(merger, row, &pair);
    } else if (row->type == SETTING_TEXT) {
        merge_text(merger, row, &pair);
    } else if (row->type == SETTING_GROUP) {
        merge_group(merger, table, row, outer, &pair);
    } else if (row->table && !*outer->key && setting_has_names(row)) {
        merge_named_list(merger, row, &pair);
    } else if (row->table) {
        merge_plain_list(merger, row, &pair);
    }
}

// Taking some changes and not others could leave values that contradict each other.
static void merge_rows(Merger *merger, const SettingTable *table, const SettingPair *pair)
{
    char *before = table->objection
                       ? memcpy(arena_alloc(merger->scratch, 1, table->struct_size), pair->running, table->struct_size)
                       : NULL;
    uint32_t lines_before = merger->applied.count;
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        if (!world_file_is_geometry(table, row) && row->table != &WORLD_INCLUDE_SETTINGS) {
            merge_row(merger, table, row, pair);
        }
    }
    if (before && table->objection(pair->running)) {
        memcpy(pair->running, before, table->struct_size);
        merger->applied.count = lines_before;
    }
}

static const char *with_lines(Merger *merger, const char *text, const char *heading, const Lines *lines)
{
    for (uint32_t i = 0; i < min_u32(lines->count, MOST_LINES); i++) {
        text = text_format(merger->scratch, "%s%s%s %s", text, *text ? "\n" : "", heading, lines->items[i]);
    }
    return lines->count > MOST_LINES
               ? text_format(merger->scratch, "%s\n%s %u more", text, heading, lines->count - MOST_LINES)
               : text;
}

static const WorldFile *running_file(const LoadedWorld *world, const Tuning *previous)
{
    return previous ? &previous->file : world->names.filled;
}

static void add_lines(Lines *lines, const TextArray *more)
{
    for (uint32_t i = 0; i < more->count; i++) {
        add_line(lines, more->items[i]);
    }
}

static Tuning *fill(Tuning *tuning, const LoadedWorld *world, const WorldFile *running, const LoadedWorld *changed,
                    const Mesh *meshes)
{
    tuning->file = *running;
    Arena scratch = {0};
    Merger merger = {&running->def, changed->def, .kept = &tuning->arena, .scratch = &scratch};
    merge_rows(&merger, &WORLD_FILE_SETTINGS, &(SettingPair){(char *)&tuning->file, changed->names.filled, .key = ""});
    level_edits_apply(&tuning->edits, &tuning->file.def, changed->def, meshes);
    add_lines(&merger.applied, &tuning->edits.applied);
    add_lines(&merger.waiting, &tuning->edits.waiting);

    bakes_retune(world, &running->def, &tuning->file.def, &tuning->reverb);
    tuning->file.def.retuned_reverb = tuning->reverb.reverb ? tuning->reverb.reverb : running->def.retuned_reverb;

    const char *account = with_lines(&merger, "", "changed", &merger.applied);
    account = with_lines(&merger, account, RESTART_HEADING, &merger.waiting);
    tuning->account = arena_copy_text(&tuning->arena, account, strlen(account));
    tuning->applied_count = merger.applied.count;
    tuning->waiting_count = merger.waiting.count;
    arena_free(&scratch);
    return tuning;
}

Tuning *tuning_create(const LoadedWorld *world, const Tuning *previous, const LoadedWorld *changed)
{
    const WorldFile *running = running_file(world, previous);
    Tuning *tuning = NEW(Tuning);
    Mesh *meshes = level_edits_read_meshes(&tuning->edits, &running->def, changed->def);
    fill(tuning, world, running, changed, meshes);
    level_edits_free_meshes(meshes, &running->def);
    return tuning;
}

Tuning *tuning_create_recorded(const LoadedWorld *world, const Tuning *previous, const LoadedWorld *changed,
                               const Mesh *meshes)
{
    return fill(NEW(Tuning), world, running_file(world, previous), changed, meshes);
}

const char *tuning_restart_lines(const char *account)
{
    if (strncmp(account, RESTART_HEADING, strlen(RESTART_HEADING)) == 0) {
        return account;
    }
    const char *first = strstr(account, "\n" RESTART_HEADING);
    return first ? first + 1 : account + strlen(account);
}

void tuning_free(Tuning *tuning)
{
    if (tuning) {
        bakes_free_retuned_reverb(&tuning->reverb);
        level_edits_free(&tuning->edits);
        arena_free(&tuning->arena);
        free(tuning);
    }
}

const Tuning *tunings_latest(const Tunings *tunings)
{
    return tunings->count > 0 ? tunings->items[tunings->count - 1] : NULL;
}

void tunings_free(Tunings *tunings)
{
    for (uint32_t i = 0; i < tunings->count; i++) {
        tuning_free(tunings->items[i]);
    }
    ARRAY_FREE(tunings);
}
