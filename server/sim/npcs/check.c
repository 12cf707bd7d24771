#include "sim/npcs/check.h"

#include "motion/check.h"

typedef struct Report {
    const WorldDef *def;
    NpcProblemVisitor *visit;
    void *context;
    uint32_t npc, problem_count;
} Report;

static void name_the_npc(void *context, const char *problem)
{
    Report *report = context;
    Error named;
    error_set(&named, "NPC \"%s\": %s", report->def->npcs.items[report->npc].name, problem);
    report->visit(report->context, report->npc, named.message);
    report->problem_count++;
}

static void check_link_end(Report *report, const Level *level, const LinkDef *link, Vec3 end)
{
    if (!navmesh_takes_link_end(level->navmesh, end)) {
        Error problem;
        error_set(
            &problem,
            "the %s%s%s%s with an end at [%g, %g, %g] cannot be used: there is no floor to walk on within 1 m of that",
            LINK_KIND_NAMES[link->kind], link->name ? " \"" : "", link->name ? link->name : "", link->name ? "\"" : "",
            end.x, end.y, end.z);
        report->visit(report->context, report->def->npcs.count, problem.message);
        report->problem_count++;
    }
}

uint32_t npcs_check(const WorldDef *def, const Level *level, NpcProblemVisitor *visit, void *context)
{
    RoutineChecker *checker = routine_checker_create(level, &def->navigation);
    Report report = {def, visit, context, 0, 0};
    for (; report.npc < def->npcs.count; report.npc++) {
        const NpcDef *npc = &def->npcs.items[report.npc];
        routine_check(checker, &npc->traits.motion, npc->at, &npc->routine, name_the_npc, &report);
    }
    routine_checker_destroy(checker);
    for (const LinkDef *link = level->def->links.items; link < END_OF(level->def->links); link++) {
        check_link_end(&report, level, link, link->from);
        check_link_end(&report, level, link, link->to);
    }
    return report.problem_count;
}
