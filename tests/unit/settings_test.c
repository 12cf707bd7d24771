#include "content/settings/describe.h"
#include "content/settings/reader.h"
#include "content/settings/tables.h"
#include "content/world_file.h"
#include "support/scratch_files.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <string.h>

typedef struct Coat {
    float length_m;
    int32_t colour;
} Coat;

typedef struct Breed {
    const char *name;
    Coat coat;
    int32_t rival;
} Breed;

typedef struct Dog {
    const char *name;
    int32_t breed, tricks;
    Coat coat;
    Vec3 facing;
    bool has_facing, barks;
} Dog;

typedef struct Kennel {
    LIST(Dog) dogs;
    LIST(Breed) breeds;
} Kennel;

static const char *const COLOURS[] = {"black", "golden", NULL};
static const Setting COAT_ROWS[] = {
    FLOAT_SETTING(Coat, length_m, 0.05, 0, 0.3, "."),
    CHOICE_SETTING(Coat, colour, "black", COLOURS, "."),
};
static const SettingTable COAT = SETTING_TABLE(Coat, COAT_ROWS);

static const Setting BREED_ROWS[] = {
    GROUP_SETTING(Breed, coat, COAT, "."),
    NAME_SETTING(Breed, rival, null, "breeds", "."),
};
static const SettingTable BREED = SETTING_TABLE(Breed, BREED_ROWS);

static const Setting DOG_ROWS[] = {
    TEXT_SETTING(Dog, name, REQUIRED, "."),
    NAME_SETTING(Dog, breed, "mutt", "breeds", "."),
    INT_SETTING(Dog, tricks, 1, 0, 9, "."),
    SETTING_ROW(Dog, coat, SETTING_GROUP, "{}", ".", .table = &COAT, .inherits = "breed"),
    DIRECTION_SETTING(Dog, facing, "null", "."),
    GIVEN_SETTING(Dog, has_facing, "facing"),
    BOOL_SETTING(Dog, barks, true, "."),
};

static const char *dog_objection(const void *filled)
{
    return ((const Dog *)filled)->tricks == 9 && !((const Dog *)filled)->barks ? "the ninth trick is barking" : NULL;
}

static const SettingTable DOG = {SETTING_ROWS(Dog, DOG_ROWS), .objection = dog_objection};

static const Setting KENNEL_ROWS[] = {
    LIST_SETTING(Kennel, dogs, "[]", DOG, 3, "."),
    CATALOGUE_SETTING(Kennel, breeds,
                      JSON({"mutt": {}, "setter": {"coat": {"colour": "golden"}}}), BREED, 5, "."),
};
static const SettingTable KENNEL = SETTING_TABLE(Kennel, KENNEL_ROWS);

static Error error;

static bool read_with(SettingsReader reader, const SettingTable *table, const char *text, void *filled)
{
    reader.arena = scratch_arena();
    const Json *json = json_parse("k.json", text, strlen(text), reader.arena, &error);
    assert_non_null(json);
    return settings_read(&reader, table, json, filled, &error);
}

static Kennel kennel_of(const char *text)
{
    Kennel kennel;
    if (!read_with((SettingsReader){0}, &KENNEL, text, &kennel)) {
        fail_msg("%s", error.message);
    }
    return kennel;
}

TEST(what_is_left_out_takes_its_default)
{
    Kennel kennel = kennel_of(JSON({"dogs": [{"name": "rex"}, {"name": "fly", "facing": [0, 0, -4], "barks": false}]}));
    const Dog *dogs = kennel.dogs.items;
    assert_true(dogs[0].barks && !dogs[0].has_facing && dogs[0].tricks == 1 && dogs[0].coat.length_m == 0.05F);
    assert_true(!dogs[1].barks && dogs[1].has_facing && dogs[1].facing.z == -1);
    assert_int_equal(kennel.breeds.items[0].rival, NO_NAME);
}

TEST(a_catalogue_is_changed_extended_and_inherited_from_in_any_order)
{
    Kennel kennel = kennel_of(JSON({"dogs": [{"name": "rex", "breed": "afghan", "coat": {"colour": "black"}},
                                    {"name": "fly", "breed": "afghan"}],
                                    "breeds": {"afghan": {"like": "collie", "rival": "collie"},
                                    "collie": {"like": "setter"}, "setter": {"coat": {"length_m": 0.3}}}}));
    assert_int_equal(kennel.breeds.count, 4);
    assert_string_equal(kennel.breeds.items[1].name, "setter");
    assert_string_equal(kennel.breeds.items[2].name, "afghan");
    assert_int_equal(kennel.breeds.items[2].rival, 3);
    const Dog *dogs = kennel.dogs.items;
    assert_true(dogs[0].coat.length_m == 0.3F && dogs[0].coat.colour == 0);
    assert_true(dogs[1].coat.length_m == 0.3F && dogs[1].coat.colour == 1);
}

TEST(names_resolve_in_an_outer_scope_and_other_keys_pass)
{
    Kennel kennel = kennel_of("{}");
    SettingsReader reader = {.scope = &(SettingScope){&KENNEL, &kennel, NULL},
                             .other_keys = (const char *[]){"when", NULL}};
    Dog dog;
    assert_true(read_with(reader, &DOG, JSON({"when": 3, "name": "rex", "breed": "setter"}), &dog));
    assert_true(dog.breed == 1 && dog.coat.colour == 1);
    assert_false(read_with(reader, &DOG, JSON({"wehn": 3, "name": "rex"}), &dog));
    assert_contains(error.message, "did you mean \"when\"?");
}

TEST(an_error_gives_the_line_the_key_and_what_is_allowed)
{
    static const char *const CASES[][2] = {
        {"{\n\"dgos\": []}",
         "k.json:2: \"dgos\" is not a key here; did you mean \"dogs\"? Allowed: \"dogs\", \"breeds\""},
        {"{\"dogs\": [\n{}]}", "k.json:2: dogs[0]: the key \"name\" is missing"},
        {"{\"dogs\": [{\"name\": \"a\"},\n{\"name\": \"a\"}]}", "k.json:2: the name \"a\" is already used at k.json:1"},
        {"{\"breeds\": {\"mutt\": {\"coat\": {\n\"length_m\": 2}}}}",
         "k.json:2: breeds.mutt.coat.length_m: must be from 0 to 0.3, not 2"},
        {JSON({"dogs": [{"name": "a", "coat": {"length": 1}}]}), "did you mean \"length_m\"?"},
         {JSON({"dogs": [{"name": "a", "breed": "seter"}]}),
                "not among the breeds; did you mean \"setter\"? Allowed: \"mutt\""},
          {JSON({"dogs": [{"name": "a", "coat": {"colour": "blue"}}]}), "Allowed: \"black\", \"golden\""},
           {JSON({"dogs": [{"name": "a", "tricks": 1.5}]}), "must be a whole number"},
            {JSON({"dogs": [{"name": "a", "tricks": 1e300}]}), "must be from 0 to 9"},
             {JSON({"dogs": [{"name": "a", "tricks": "2"}]}), "must be a number, not the text \"2\""},
              {JSON({"dogs": [{"name": "a", "barks": null}]}), "must be true or false, not null"},
               {JSON({"dogs": [{"name": "a", "facing": [0, 0, 0]}]}), "a direction cannot be zero"},
                {JSON({"dogs": [{"name": "a", "facing": [1, 5, 0, 0]}]}), "must have 3 numbers, not 4"},
                 {JSON({"dogs": [{"name": "a", "facing": [1e30, 0, 0]}]}), "facing[0]: must be from -20000 to 20000"},
                  {JSON({"dogs": [{"name": "a", "tricks": 9, "barks": false}]}), "dogs[0]: the ninth trick is barking"},
                   {JSON({"dogs": [{"name": "a\nb"}]}), "the name \"a?b\" holds a control character"},
                    {JSON({"dogs": [1, 2, 3, 4]}), "has 4 items; the limit is 3"},
                     {JSON({"dogs": ["rex"]}), "dogs[0]: must be an object"},
                      {JSON({"dogs": {}}), "must be an array"},
                       {JSON({"breeds": {"a": {}, "b": {}, "c": {}, "d": {}}}), "has 6 items; the limit is 5"},
                              {JSON({"breeds": {"a": {"like": "b"}, "b": {"like": "a"}}}),
                                     "like each other in a circle"},
                               {"[]", "k.json:1: must be an object"},
                       };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_false(read_with((SettingsReader){0}, &KENNEL, CASES[i][0], &(Kennel){0}));
        assert_contains(error.message, CASES[i][1]);
    }
}

TEST(the_schema_has_the_ranges_defaults_and_required_keys)
{
    const Json *schema = settings_schema(&DOG, "dog", scratch_arena());
    const Json *tricks = json_member(json_member(schema, "properties"), "tricks");
    assert_string_equal(json_member(tricks, "type")->text, "integer");
    assert_true(json_member(tricks, "maximum")->number == 9 && json_member(tricks, "default")->number == 1);
    assert_int_equal(json_member(schema, "required")->count, 1);
    assert_string_equal(json_member(schema, "required")->first->text, "name");
}

// Holds one row of the real tables, and all below it, to what the reader and the reference rely on.
static bool check_row(void *table, const Setting *row, size_t offset)
{
    size_t first_offset = 0;
    if (settings_find(table, row->key, &first_offset) != row || first_offset != offset) {
        fail_msg("two rows have the key \"%s\"", row->key);
    }
    const Json *fallback = setting_default(row, scratch_arena());
    bool in_range =
        !fallback || fallback->type != JSON_NUMBER || (fallback->number >= row->min && fallback->number <= row->max);
    if (!row->about || !in_range || (!fallback && !setting_is_required(row) && !setting_is_optional(row))) {
        fail_msg("\"%s\" lacks its sentence, or its default is wrong", row->key);
    }
    if (row->among && !settings_find(&WORLD_FILE_SETTINGS, row->among, NULL)) {
        fail_msg("\"%s\" names a list that no world has", row->key);
    }
    return row->table && settings_visit_keys(row->table, check_row, (void *)row->table);
}

TEST(every_row_of_a_world_is_well_formed)
{
    settings_visit_keys(&WORLD_FILE_SETTINGS, check_row, (void *)&WORLD_FILE_SETTINGS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_left_out_takes_its_default),
        cmocka_unit_test(a_catalogue_is_changed_extended_and_inherited_from_in_any_order),
        cmocka_unit_test(names_resolve_in_an_outer_scope_and_other_keys_pass),
        cmocka_unit_test(an_error_gives_the_line_the_key_and_what_is_allowed),
        cmocka_unit_test(the_schema_has_the_ranges_defaults_and_required_keys),
        cmocka_unit_test(every_row_of_a_world_is_well_formed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
