// A match that is more than its server can keep up with. The governor is given a cost that is counted, not timed.
#include "match/governor.h"
#include "os/worker_pool.h"
#include "rig.h"
#include "support/test_tool.h"
#include "workload/workload.h"

#include <string.h>

#define HALL JSON({"boxes": [{"min": [-12, -1, -12], "max": [12, 0, 12]}]})

typedef struct Brawl {
    LoadedWorld *world;
    Sim *sim;
    Workload *workload;
} Brawl;

static Brawl brawl_open(uint32_t players, uint32_t npcs, Workers *workers)
{
    Error error;
    Brawl brawl = {.world = test_world(HALL, WORLD_ALL)};
    brawl.sim = sim_create(brawl.world->def, &brawl.world->level, &(SimConfig){30, 1, .workers = workers}, &error);
    brawl.workload = workload_create(brawl.sim, &(WorkloadDef){players, npcs, .one_gunner_in = 1}, &error);
    assert_non_null(brawl.workload);
    return brawl;
}

static void brawl_close(Brawl *brawl)
{
    workload_destroy(brawl->workload);
    sim_destroy(brawl->sim);
    world_free(brawl->world);
}

static void brawl_tick(Brawl *brawl)
{
    workload_play(brawl->workload);
    local_match_ingest(workload_match(brawl->workload));
    sim_step(brawl->sim);
    local_match_send(workload_match(brawl->workload));
}

static void set_strain(Sim *sim, int32_t level)
{
    assert_true(sim_apply(sim, &(Command){COMMAND_STRAIN, .strain = {level}}, &(Error){0}));
}

static bool was_judged(EventList events, const SoundEvent *shot, ActorId npc)
{
    for (const Event *event = events.items; event < END_OF(events); event++) {
        if (event->kind == EVENT_WHY_HEARING && event->why_hearing.npc == npc &&
            event->why_hearing.emitter == shot->emitter && event->why_hearing.kind == SOUND_GUNSHOT) {
            return true;
        }
    }
    return false;
}

TEST(at_the_greatest_strain_every_shot_reaches_the_guards_beside_it_and_not_all_the_others)
{
    Brawl brawl = brawl_open(20, 150, NULL);
    set_strain(brawl.sim, STRAIN_MOST);
    sim_give_reasons_until(brawl.sim, INFINITY);
    uint32_t beside = 0, passed_over = 0;
    for (int tick = 0; tick < 30; tick++) {
        brawl_tick(&brawl);
        EventList events = sim_events(brawl.sim);
        for (const Event *event = events.items; event < END_OF(events); event++) {
            bool is_shot = event->kind == EVENT_SOUND && event->sound.kind == SOUND_GUNSHOT;
            for (const Actor *npc = NULL; is_shot && (npc = sim_next_actor(brawl.sim, npc));) {
                // It has taken a step since it heard.
                bool is_beside = vec3_distance(actor_eye(npc), event->sound.at) < BESIDE_M - 0.3F;
                bool heard = npc->kind != EARSHOT_KIND_NPC || was_judged(events, &event->sound, npc->id);
                assert_true(heard || !is_beside);
                beside += is_beside;
                passed_over += !heard;
            }
        }
    }
    assert_true(beside > 500 && passed_over > 2000);
    assert_true(sim_counts(brawl.sim).ears_shed >= passed_over);
    brawl_close(&brawl);
}

TEST(each_step_of_strain_does_less_work_and_counts_it_as_shed)
{
    uint64_t paths = UINT64_MAX;
    for (int32_t level = 0; level <= STRAIN_MOST; level++) {
        Brawl brawl = brawl_open(60, 80, NULL);
        set_strain(brawl.sim, level);
        for (int tick = 0; tick < 15; tick++) {
            brawl_tick(&brawl);
        }
        SimCounts counts = sim_counts(brawl.sim);
        const MatchCounts *told = match_counts(local_match_server(workload_match(brawl.workload)));
        assert_true(counts.paths < paths);
        assert_int_equal(counts.ears_shed > 0, level > 0);
        assert_int_equal(counts.glances_shed > 0, level >= 2);
        assert_true(level < 2 ? told->poses_shed == 0 : level < STRAIN_MOST || told->poses_shed > 0);
        assert_int_equal(told->corrections, 0);
        paths = counts.paths;
        brawl_close(&brawl);
    }
}

TEST(only_culled_sounds_are_shed_until_a_client_stalls)
{
    Brawl brawl = brawl_open(80, 20, NULL);
    for (int tick = 0; tick < 30; tick++) {
        brawl_tick(&brawl);
    }
    LocalMatch *match = workload_match(brawl.workload);
    const MatchCounts *told = match_counts(local_match_server(match));
    assert_true(told->sounds_expired > 0 && told->ranked_sounds_expired == 0);
    for (int tick = 0; tick < 60; tick++) {
        sim_step(brawl.sim);
        local_match_send(match);
    }
    assert_true(told->ranked_sounds_expired > 0);
    brawl_close(&brawl);
}

static uint64_t digest_under_strain(uint32_t threads)
{
    Workers *workers = workers_create(threads);
    Brawl brawl = brawl_open(30, 60, workers);
    for (int tick = 0; tick < 36; tick++) {
        set_strain(brawl.sim, tick / 6);
        brawl_tick(&brawl);
    }
    uint64_t digest = sim_digest(brawl.sim);
    brawl_close(&brawl);
    workers_destroy(workers);
    return digest;
}

TEST(what_is_shed_does_not_depend_on_the_threads)
{
    assert_int_equal(digest_under_strain(1), digest_under_strain(3));
}

// `cost` is in periods, by strain. Returns how many ticks were late.
static uint32_t govern(Governor *governor, Sim *sim, const float cost[STRAIN_MOST + 1], int seconds)
{
    uint32_t late = 0;
    for (int tick = 0; tick < 30 * seconds; tick++) {
        sim_step(sim);
        late += cost[sim_strain(sim)] > 1;
        governor_note(governor, sim, cost[sim_strain(sim)] / 30);
    }
    return late;
}

TEST(the_governor_sheds_no_more_than_it_must_and_recovers)
{
    static const float CALM[] = {0.2F, 0.2F, 0.2F, 0.1F, 0.1F, 0.1F};
    static const float FLOOD[] = {4, 3, 1.5F, 0.5F, 0.3F, 0.2F};
    Brawl empty = brawl_open(0, 0, NULL);
    Governor governor = {0};
    govern(&governor, empty.sim, CALM, 1);
    governor_note(&governor, empty.sim, 20); // a breakpoint
    govern(&governor, empty.sim, CALM, 1);
    assert_int_equal(sim_strain(empty.sim), 0);

    assert_between(govern(&governor, empty.sim, FLOOD, 1), 3, 20);
    assert_int_equal(sim_strain(empty.sim), 3);
    govern(&governor, empty.sim, FLOOD, 30);
    assert_between(govern(&governor, empty.sim, FLOOD, 100), 1, 30); // it still tries a step down now and then

    govern(&governor, empty.sim, CALM, 5);
    assert_int_equal(sim_strain(empty.sim), 0);
    brawl_close(&empty);
}

TEST(bench_tick_reports_the_work_of_a_match_in_rooms)
{
    Run run = earshot("bench tick --players 4 --npcs 20 --seconds 2 --warm-up 1 --json");
    const Json *report = json_parse("out", run.out, strlen(run.out), scratch_arena(), &(Error){0});
    assert_true(run.status == 0 && report);
    assert_true(json_member(json_member(report, "tick_ms"), "p99")->number > 0);
    assert_true(json_member(json_member(report, "per_tick"), "paths")->number > 0);
    assert_true(json_member(json_member(report, "per_tick"), "sounds_sent")->number > 0);
    assert_true(json_member(report, "shed")->number == 0 && json_member(report, "corrections")->number == 0);
    assert_true(json_member(report, "rss_mb")->number > 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_the_greatest_strain_every_shot_reaches_the_guards_beside_it_and_not_all_the_others),
        cmocka_unit_test(each_step_of_strain_does_less_work_and_counts_it_as_shed),
        cmocka_unit_test(only_culled_sounds_are_shed_until_a_client_stalls),
        cmocka_unit_test(what_is_shed_does_not_depend_on_the_threads),
        cmocka_unit_test(the_governor_sheds_no_more_than_it_must_and_recovers),
        cmocka_unit_test(bench_tick_reports_the_work_of_a_match_in_rooms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
