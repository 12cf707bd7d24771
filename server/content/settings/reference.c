#include "content/settings/describe.h"

#include "content/settings/tables.h"

typedef struct Page {
    FILE *out;
    Arena arena;
    const SettingTable *root; // or null
    const char *prefix;       // of the keys being listed: "sight.", "patrol[]."
} Page;

static bool holds_keys(const Setting *row)
{
    return row->table && !(row->type == SETTING_LIST && settings_are_bare(row->table));
}

static void write_code(Page *page, const Json *value)
{
    fputc('`', page->out);
    json_write(page->out, value, false);
    fputc('`', page->out);
}

static void write_allowed(FILE *out, const Setting *row)
{
    static const char *const PLAIN[SETTING_CATALOGUE + 1] = {
        [SETTING_BOOL] = "true or false", [SETTING_POINT] = "a point", [SETTING_DIRECTION] = "a direction",
        [SETTING_TEXT] = "text",          [SETTING_PATH] = "a path",   [SETTING_JSON] = "JSON",
        [SETTING_GROUP] = "an object",
    };
    switch (row->type) {
    case SETTING_FLOATS:
        fprintf(out, "%u numbers, %.10g to %.10g", row->length, row->min, row->max);
        break;
    case SETTING_INT:
    case SETTING_FLOAT:
        fprintf(out, "%s%.10g to %.10g", row->type == SETTING_INT ? "whole, " : "", row->min, row->max);
        break;
    case SETTING_CHOICE:
        for (const char *const *choice = row->choices; *choice; choice++) {
            fprintf(out, "`%s`%s", *choice, choice[1] ? ", " : "");
        }
        break;
    case SETTING_NAME:
        fprintf(out, "a name from `%s`", row->among);
        break;
    case SETTING_LIST:
    case SETTING_CATALOGUE:
        fprintf(out, "%s of up to %.0f", row->type == SETTING_LIST ? "a list" : "a catalogue", row->max);
        if (!holds_keys(row)) {
            fputs(", each ", out);
            write_allowed(out, row->table->rows);
        }
        break;
    default:
        fputs(PLAIN[row->type], out);
    }
}

static const char *restart_remark(const Setting *row)
{
    return row->needs_restart ? " *Needs a restart.*" : "";
}

static void write_row(Page *page, const Setting *row)
{
    fprintf(page->out, "| `%s%s` | ", page->prefix, row->key);
    write_allowed(page->out, row);
    fprintf(page->out, " | %s", setting_is_required(row) ? "required" : "");
    const Json *fallback = setting_default(row, &page->arena);
    if (fallback && (fallback->count > 0 || !row->table)) {
        write_code(page, fallback);
    }
    fprintf(page->out, " | %s%s |\n", row->about ? row->about : "", restart_remark(row));
}

static bool has_own_section(const Page *page, const Setting *row)
{
    const Setting *namesake = page->root ? settings_find(page->root, row->key, NULL) : NULL;
    return namesake && namesake->table == row->table;
}

static void write_rows(Page *page, const SettingTable *table, bool descend);

static void write_row_and_inner(Page *page, const Setting *row)
{
    static const char *const JOINTS[] = {[SETTING_GROUP] = ".", [SETTING_LIST] = "[].", [SETTING_CATALOGUE] = ".NAME."};
    write_row(page, row);
    if (has_own_section(page, row)) {
        fprintf(page->out, "| `%s%s%s...` | as under [%s](#%s) | | |\n", page->prefix, row->key, JOINTS[row->type],
                row->key, row->key);
        return;
    }
    const char *outer = page->prefix;
    page->prefix = text_format(&page->arena, "%s%s%s", outer, row->key, JOINTS[row->type]);
    write_rows(page, row->table, true);
    page->prefix = outer;
}

static void write_rows(Page *page, const SettingTable *table, bool descend)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        if (row->inherits && !row->key) {
            fprintf(page->out, "| ... | any key of an entry of `%s` | that of its `%s` | For this one alone. |\n",
                    settings_find(table, row->inherits, NULL)->among, row->inherits);
        } else if (setting_inline_table(row)) {
            write_rows(page, setting_inline_table(row), descend);
        } else if (holds_keys(row) && descend) {
            write_row_and_inner(page, row);
        } else if (!holds_keys(row) && row->type != SETTING_GIVEN) {
            write_row(page, row);
        }
    }
}

static void write_table(Page *page, const SettingTable *table, bool descend)
{
    fputs("\n| Key | Allowed | Default | Meaning |\n|---|---|---|---|\n", page->out);
    write_rows(page, table, descend);
}

static void write_built_in(Page *page, const Setting *row)
{
    const Json *entry = json_first(setting_default(row, &page->arena));
    fputs(entry ? "\n| Built in | Where it differs from the defaults |\n|---|---|\n" : "", page->out);
    for (; entry; entry = entry->next) {
        fprintf(page->out, "| `%s` | ", entry->key ? entry->key : "-");
        write_code(page, entry);
        fputs(" |\n", page->out);
    }
}

static bool write_section(void *context, const Setting *row, size_t offset)
{
    (void)offset;
    Page *page = context;
    if (holds_keys(row)) {
        fprintf(page->out, "\n## %s\n\n%s%s It is ", row->key, row->about, restart_remark(row));
        write_allowed(page->out, row);
        fputs(".\n", page->out);
        write_table(page, row->table, true);
        write_built_in(page, row);
    }
    return false;
}

void settings_write_reference(FILE *out, const SettingTable *table)
{
    Page page = {.out = out, .root = table, .prefix = ""};
    write_table(&page, table, false);
    settings_visit_keys(table, write_section, &page);
    arena_free(&page.arena);
}

static bool write_output_field(void *out, const Setting *row, size_t offset)
{
    (void)offset;
    fprintf(out, "| `%s` | %s", row->key, row->about);
    if (row->type == SETTING_CHOICE) {
        fputs(" One of ", out);
        write_allowed(out, row);
        fputc('.', out);
    }
    fputs(" |\n", out);
    return false;
}

void settings_write_variants(FILE *out, const Variants *variants, void (*introduce)(FILE *out, uint32_t place))
{
    Page page = {.out = out, .prefix = ""};
    if (variants->common) {
        write_table(&page, variants->common, true);
    }
    for (uint32_t place = 0; variants->names[place]; place++) {
        fprintf(out, "\n### `\"%s\": \"%s\"`\n", variants->key, variants->names[place]);
        if (introduce) {
            introduce(out, place);
        }
        if (variants->common) {
            write_table(&page, variants->table_of(place), true);
        } else {
            fputs("\n| Field | Meaning |\n|---|---|\n", out);
            settings_visit_keys(variants->table_of(place), write_output_field, out);
        }
    }
    arena_free(&page.arena);
}
