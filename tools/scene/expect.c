#include "scene/expect.h"

#include "scene/condition.h"

#include <string.h>

enum {
    MAX_EXPECTATIONS = 4096
};

// Beside the fields of its event, an expectation has these keys.
static const char *const OWN_KEYS[] = {"event", "count", "label", "after", "about"};
static const Setting COUNT_ROW = {.key = "count", .type = SETTING_INT};

// A record that is kept for the verdict.
typedef struct Example {
    SceneRecord *record; // null for none
    uint32_t misses;
    const Json *missed; // the first condition that it did not meet
} Example;

typedef struct Expectation {
    const Json *json;
    const char *label;
    const struct Expectation *after;
    SceneRecord outline;
    const Json *conditions[RECORD_MAX_FIELDS]; // by field; null for any
    uint32_t count, of_its_kind;
    Example first, last, nearest;
} Expectation;

struct Expectations {
    Conditions conditions;
    LIST(Expectation) list;
    bool is_checked;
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

static const SceneField *earlier_field(const void *context, const char *label, const char *key)
{
    const Expectations *all = context;
    const Expectation *one = labelled(all, label);
    const SceneRecord *record = !one ? NULL : all->is_checked ? one->first.record : &one->outline;
    for (uint32_t i = 0; record && i < record->field_count; i++) {
        if (strcmp(record->fields[i].row->key, key) == 0) {
            return &record->fields[i];
        }
    }
    return NULL;
}

static bool read_kind(Expectation *one, Error *error)
{
    const Json *event = json_member(one->json, "event");
    if (!event) {
        return JSON_FAIL(one->json, error, "an expectation is an object with the key \"event\"");
    }
    int32_t kind = settings_choose(event, SCENE_RECORD_NAMES, error);
    if (kind != NO_NAME) {
        scene_record_outline(&one->outline, (uint32_t)kind);
    }
    return kind != NO_NAME;
}

static bool read_conditions(const Expectations *all, Expectation *one, Error *error)
{
    const char *keys[RECORD_MAX_FIELDS + COUNT_OF(OWN_KEYS) + 1] = {0};
    uint32_t field_count = one->outline.field_count;
    for (uint32_t i = 0; i < field_count; i++) {
        keys[i] = one->outline.fields[i].row->key;
    }
    memcpy(keys + field_count, OWN_KEYS, sizeof OWN_KEYS);
    for (const Json *member = one->json->first; member; member = member->next) {
        Json key = {
            .type = JSON_TEXT, .text = member->key, .key = "expect", .file = member->file, .line = member->line};
        int32_t place = settings_choose(&key, keys, error);
        if (place == NO_NAME) {
            return false;
        }
        if ((uint32_t)place < field_count) {
            one->conditions[place] = member;
            if (!condition_check(&all->conditions, member, &one->outline.fields[place], error)) {
                return false;
            }
        }
    }
    const Json *count = json_member(one->json, "count");
    return !count || condition_check(&all->conditions, count, &(SceneField){&COUNT_ROW, .number_count = 1}, error);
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
        all->concerns[one->outline.kind] = true;
    }
    return true;
}

Expectations *expectations_create(const Scene *scene, Error *error)
{
    Expectations *all = NEW(Expectations);
    all->conditions = (Conditions){scene, earlier_field, all};
    all->is_checked = read_all(all, scene->file.expect, error);
    if (!all->is_checked) {
        expectations_free(all);
        return NULL;
    }
    return all;
}

void expectations_free(Expectations *expectations)
{
    if (expectations) {
        arena_free(&expectations->arena);
        free(expectations);
    }
}

bool expectations_concern(const Expectations *expectations, uint32_t kind)
{
    return expectations->concerns[kind];
}

// Its texts stay where they are: a scene's actors keep their slots, and the world outlives the verdict.
static void keep(Expectations *all, Example *example, const SceneRecord *record, uint32_t misses, const Json *missed)
{
    *example = (Example){example->record ? example->record : ARENA_NEW(&all->arena, SceneRecord, 1), misses, missed};
    *example->record = *record;
    example->record->why = NULL;
}

static void observe(Expectations *all, Expectation *one, const SceneRecord *record)
{
    bool too_soon = one->after && one->after->count == 0;
    const Json *missed = too_soon ? json_member(one->json, "after") : NULL;
    uint32_t misses = too_soon;
    for (uint32_t i = 0; i < record->field_count; i++) {
        if (one->conditions[i] && !condition_holds(&all->conditions, one->conditions[i], &record->fields[i])) {
            // A record about somebody else is a poorer hint than one whose number is off.
            misses += scene_record_field_is_text(record->fields[i].row) ? 3 : 1 + (i == 0);
            missed = missed ? missed : one->conditions[i];
        }
    }
    one->of_its_kind++;
    if (misses == 0) {
        keep(all, one->count++ == 0 ? &one->first : &one->last, record, 0, NULL);
    } else if (!one->nearest.record || misses < one->nearest.misses) {
        keep(all, &one->nearest, record, misses, missed);
    }
}

// Backwards, so that a record never comes after itself.
void expectations_observe(Expectations *expectations, const SceneRecord *record)
{
    for (uint32_t i = expectations->list.count; i-- > 0;) {
        if (expectations->list.items[i].outline.kind == record->kind) {
            observe(expectations, &expectations->list.items[i], record);
        }
    }
}

static bool is_met(const Expectations *all, const Expectation *one)
{
    const Json *wanted = json_member(one->json, "count");
    SceneField count = {&COUNT_ROW, .number_count = 1, .numbers = {one->count}};
    return wanted ? condition_holds(&all->conditions, wanted, &count) : one->count > 0;
}

static void write_example(FILE *out, const char *title, const Example *example)
{
    if (example->record) {
        fprintf(out, "  %s: ", title);
        scene_record_print(out, example->record);
        fputc('\n', out);
    }
}

static void explain_failure(const Expectation *one, FILE *out)
{
    const char *name = SCENE_RECORD_NAMES[one->outline.kind];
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
