#include "inspector/url_query.h"

#include "base/spelling.h"
#include "content/text/text.h"

bool url_query_has(const UrlQuery *query, const char *name)
{
    return http_value(query->parameters, name);
}

const char *url_query_text(const UrlQuery *query, const char *name)
{
    const char *text = http_value(query->parameters, name);
    return text ? text : "";
}

// Whether this is the first fault.
static bool fail(UrlQuery *query)
{
    bool is_first = !query->has_failed;
    query->has_failed = true;
    return is_first;
}

double url_query_number(UrlQuery *query, const char *name, double min, double max)
{
    double number;
    if (text_to_number(url_query_text(query, name), &number) && number >= min && number <= max) {
        return number;
    }
    if (fail(query)) {
        error_set(&query->error, "\"%s\" has to be a number from %.15g to %.15g", name, min, max);
    }
    return min;
}

uint32_t url_query_id(UrlQuery *query, const char *name)
{
    return url_query_has(query, name) ? (uint32_t)url_query_number(query, name, 0, UINT32_MAX) : 0;
}

Vec3 url_query_point(UrlQuery *query)
{
    float x = (float)url_query_number(query, "x", -WORLD_LIMIT_M, WORLD_LIMIT_M);
    float y = (float)url_query_number(query, "y", -WORLD_LIMIT_M, WORLD_LIMIT_M);
    return vec3(x, y, (float)url_query_number(query, "z", -WORLD_LIMIT_M, WORLD_LIMIT_M));
}

int32_t url_query_name(UrlQuery *query, const char *name, const WorldDef *world, const char *list)
{
    int32_t place = name_list_find(world_names(world, list), url_query_text(query, name), &(uint32_t){0});
    if (place != NO_NAME && *url_query_text(query, name)) { // an empty one would find what has no name
        return place;
    }
    if (fail(query)) {
        error_set(&query->error, "\"%s\" has to name one of the world's %s", name, list);
    }
    return 0;
}

int32_t url_query_choice(UrlQuery *query, const char *name, const char *const *choices)
{
    int32_t place = spelling_find(choices, url_query_text(query, name));
    if (place == NO_NAME && fail(query)) {
        error_set(&query->error, "\"%s\" has to be a word such as \"%s\"", name, choices[0]);
    }
    return place == NO_NAME ? 0 : place;
}
