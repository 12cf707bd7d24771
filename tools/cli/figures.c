#include "figures.h"

#include <stdio.h>

void figures_print(const Json *report, bool as_json)
{
    if (as_json) {
        json_write(stdout, report, false);
        putchar('\n');
        return;
    }
    for (const Json *member = json_first(report); member; member = member->next) {
        printf(member->type == JSON_NUMBER ? "%-16s%10.0f\n" : "%s\n", member->key, member->number);
        for (const Json *row = json_first(member); row; row = row->next) {
            printf("  %-14s%14.3f\n", row->key, row->number);
        }
    }
}
