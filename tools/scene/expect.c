#include "scene/expect.h"

#include "content/settings/tables.h"
#include "scene/condition.h"

#include <string.h>

enum {
    MAX_EXPECTATIONS = 4096
};

// Beside the fields of its event, an expectation has these keys.
static const char *const OWN_KEYS[] = {"event", "count", "label", "after", "about", NULL};
static const Setting COUNT_ROW = {.key = "count", .type = SETTING_INT};

// A record that is kept for the verdict.
typedef struct Example {
    const Json *record; // null for none
    Arena arena;
    uint32_t misses;
    const Json *missed; // the first condition that it did not meet
} Example;

typedef struct Expectation {
    const Json *json;
    const char *label;
    const struct Expectation *after;
    uint32_t kind;
    uint32_t count, of_its_kind;
    Example first, last, nearest;
} Expectation;

struct Expectations {
    Conditions conditions;
    LIST(Expectation) list;
    bool concerns[RECORD_KIND_COUNT];
    Arena arena;
};

static const Expectation *labelled(const Expectations *all, const char *label)
{
    for (const Expectation *one = all->list.items; one < END_OF(all->list); one++) {
        if (one->label && strcmp(one->label, label) == 0) {
            return one;
        }
    }
    return NULL;
}

static EarlierField earlier_field(const void *context, const char *label, const char *key)
{
    const Expectation *one = labelled(context, label);
    return one ? (EarlierField){scene_record_row(one->kind, key), json_member(one->first.record, key)}
               : (EarlierField){0};
}

static bool read_kind(Expectation *one, Error *error)
{
    const Json *event = json_member(one->json, "event");
    if (!event) {
        return JSON_FAIL(one->json, error, "an expectation is an object with the key \"event\"");
    }
    one->kind = (uint32_t)settings_choose(event, SCENE_RECORD_NAMES, error);
    return one->kind < RECORD_KIND_COUNT;
}

static bool add_key(void *keys, const Setting *row, size_t offset)
{
    (void)offset;
    ARRAY_PUSH((TextArray *)keys, row->key);
    return false;
}

static bool read_conditions(const Expectations *all, const Expectation *one, Error *error)
{
    TextArray keys = {0};
    ARRAY_PUSH(&keys, "t");
    settings_visit_keys(scene_record_table(one->kind), add_key, &keys);
    for (size_t i = 0; i < COUNT_OF(OWN_KEYS); i++) {
        ARRAY_PUSH(&keys, OWN_KEYS[i]);
    }
    bool is_read = true;
    for (const Json *member = one->json->first; member && is_read; member = member->next) {
        Json key = {
            .type = JSON_TEXT, .text = member->key, .key = "expect", .file = member->file, .line = member->line};
        const Setting *row =
            strcmp(member->key, COUNT_ROW.key) == 0 ? &COUNT_ROW : scene_record_row(one->kind, member->key);
        is_read = row ? condition_check(&all->conditions, member, row, error)
                      : settings_choose(&key, keys.items, error) != NO_NAME;
    }
    ARRAY_FREE(&keys);
    return is_read;
}

static bool read_labels(const Expectations *all, Expectation *one, Error *error)
{
    const Json *label = json_member(one->json, "label");
    const Json *after = json_member(one->json, "after");
    if (label && (label->type != JSON_TEXT || labelled(all, label->text))) {
        return JSON_FAIL(label, error, "label: must be a text that no other expectation has");
    }
    one->label = label ? label->text : NULL;
    one->after = after && after->type == JSON_TEXT ? labelled(all, after->text) : NULL;
    return !after || one->after || JSON_FAIL(after, error, "after: must be the label of an expectation above");
}

static bool read_all(Expectations *all, const Json *list, Error *error)
{
    if (list->type != JSON_ARRAY || list->count > MAX_EXPECTATIONS) {
        return JSON_FAIL(list, error, "expect: must be an array of at most %d expectations", MAX_EXPECTATIONS);
    }
    all->list.items = ARENA_NEW(&all->arena, Expectation, list->count);
    for (const Json *json = list->first; json; json = json->next, all->list.count++) {
        Expectation *one = &all->list.items[all->list.count];
        one->json = json;
        if (!read_kind(one, error) || !read_conditions(all, one, error) || !read_labels(all, one, error)) {
            return false;
        }
        all->concerns[one->kind] = true;
    }
    return true;
}

Expectations *expectations_create(const Scene *scene, Error *error)
{
    Expectations *all = NEW(Expectations);
    all->conditions = (Conditions){scene, earlier_field, all};
    if (!read_all(all, scene->file.expect, error)) {
        expectations_free(all);
        return NULL;
    }
    return all;
}

void expectations_free(Expectations *expectations)
{
    if (expectations) {
        for (Expectation *one = expectations->list.items; one < END_OF(expectations->list); one++) {
            arena_free(&one->first.arena);
            arena_free(&one->last.arena);
            arena_free(&one->nearest.arena);
        }
        arena_free(&expectations->arena);
        free(expectations);
    }
}

bool expectations_concern(const Expectations *expectations, uint32_t kind)
{
    return expectations->concerns[kind];
}

// Its texts stay where they are: a scene's actors keep their slots, and the world outlives the verdict.
static void keep(Example *example, const Json *record, uint32_t misses, const Json *missed)
{
    arena_free(&example->arena);
    example->record = json_copy(&example->arena, record, NULL);
    example->misses = misses;
    example->missed = missed;
}

static void observe(const Expectations *all, Expectation *one, const Json *record)
{
    bool too_soon = one->after && one->after->count == 0;
    const Json *missed = too_soon ? json_member(one->json, "after") : NULL;
    uint32_t misses = too_soon;
    for (const Json *field = record->first; field; field = field->next) {
        const Json *condition = json_member(one->json, field->key);
        if (condition && !condition_holds(&all->conditions, condition, field)) {
            // A record about somebody else is a poorer hint than one whose number is off.
            misses += field->type == JSON_TEXT || field->type == JSON_NULL ? 3 : 1 + (field == record->first);
            missed = missed ? missed : condition;
        }
    }
    one->of_its_kind++;
    if (misses == 0) {
        keep(one->count++ == 0 ? &one->first : &one->last, record, 0, NULL);
    } else if (!one->nearest.record || misses < one->nearest.misses) {
        keep(&one->nearest, record, misses, missed);
    }
}

// Backwards, so that a record never comes after itself.
void expectations_observe(Expectations *expectations, SceneRecord record)
{
    for (uint32_t i = expectations->list.count; i-- > 0;) {
        if (expectations->list.items[i].kind == record.kind) {
            observe(expectations, &expectations->list.items[i], record.json);
        }
    }
}

static bool is_met(const Expectations *all, const Expectation *one)
{
    const Json *wanted = json_member(one->json, "count");
    Json count = {JSON_NUMBER, .key = COUNT_ROW.key, .number = one->count};
    return wanted ? condition_holds(&all->conditions, wanted, &count) : one->count > 0;
}

static void write_example(FILE *out, const char *title, const Example *example)
{
    if (example->record) {
        fprintf(out, "  %s: ", title);
        json_write(out, example->record, false);
        fputc('\n', out);
    }
}

static void explain_failure(const Expectation *one, FILE *out)
{
    const char *name = SCENE_RECORD_NAMES[one->kind];
    Error place;
    json_error(one->json, &place, "expected");
    fprintf(out, "%s ", place.message);
    json_write(out, one->json, false);
    fprintf(out, "\n  but it matched %u of %u \"%s\" events\n", one->count, one->of_its_kind, name);
    write_example(out, "first match", &one->first);
    write_example(out, "last match", &one->last);
    if (one->count == 0 && one->nearest.record) {
        write_example(out, "nearest miss", &one->nearest);
        fprintf(out, "  which fails on \"%s\"\n", one->nearest.missed->key);
    }
}

uint32_t expectations_judge(const Expectations *expectations, FILE *out)
{
    uint32_t failures = 0;
    for (uint32_t i = 0; i < expectations->list.count; i++) {
        const Expectation *one = &expectations->list.items[i];
        if (!is_met(expectations, one)) {
            failures++;
            if (out) {
                explain_failure(one, out);
            }
        }
    }
    return failures;
}
