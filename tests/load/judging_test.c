// The load tool's arithmetic: what it measures, whom it blames, and how it searches.
#include "report/report.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <math.h>
#include <string.h>

static void add_many(Samples *samples, int count, double ms)
{
    for (int i = 0; i < count; i++) {
        samples_add(samples, ms);
    }
}

TEST(quantiles_are_within_one_percent)
{
    static Samples samples;
    assert_true(isnan(samples_quantile(&samples, 0.5)));
    for (int ms = 1; ms <= 1000; ms++) {
        samples_add(&samples, ms);
    }
    assert_near(samples_quantile(&samples, 0.5), 500, 5);
    assert_near(samples_quantile(&samples, 0.99), 990, 10);
    samples_add(&samples, -1);
    samples_add(&samples, 1e12);
    assert_near(samples_quantile(&samples, 1), 1e12, 0);
}

TEST(a_late_sound_also_stands_for_those_that_fell_due_behind_it)
{
    CrowdTally *tally = NEW(CrowdTally);
    tally->first_sound_id = INT32_MAX - 1; // so that the ids wrap
    uint32_t late = tally_sound_made(tally, (DueSound){.due_s = 10, .interval_s = 0.5F, .missed = 4});
    uint32_t next = tally_sound_made(tally, (DueSound){.due_s = 12.5});
    assert_int_equal(next, 1);
    tally_sound_heard(tally, late, 0, 12.1);
    const Samples *samples = &tally->period.sound_to_hint;
    assert_int_equal(samples->count, 5);
    assert_near(samples_quantile(samples, 1), 2100, 1);
    assert_near(samples_quantile(samples, 0.5), 1100, 11);

    tally_sound_heard(tally, next, 12.6, 13); // by a newcomer
    tally_sound_heard(tally, 0, 0, 13);       // an NPC's
    tally_sound_heard(tally, 12345, 0, 13);   // another run's
    assert_int_equal(samples->count, 5);
    free(tally);
}

TEST(a_sound_too_old_to_remember_still_counts_as_late)
{
    CrowdTally *tally = NEW(CrowdTally);
    uint32_t first = tally_sound_made(tally, (DueSound){.due_s = 0});
    for (int i = 0; i < REMEMBERED_SOUNDS; i++) {
        tally_sound_made(tally, (DueSound){.due_s = 1 + i * 1e-4});
    }
    tally_sound_heard(tally, first, 0, 30);
    assert_between(samples_quantile(&tally->period.sound_to_hint, 1), 29000, 30000);
    free(tally);
}

TEST(ticks_that_the_server_gave_up_are_late)
{
    CrowdTally *tally = NEW(CrowdTally);
    tally->tick_hz = 30;
    tally_tick(tally, &(EarshotTick){.tick = 1, .time_ms = 0}, 0);
    tally_tick(tally, &(EarshotTick){.tick = 61, .time_ms = 2000}, 0); // nobody was listening in between
    assert_near(period_late_pct(&tally->period), 0, 0);
    tally_tick(tally, &(EarshotTick){.tick = 62, .time_ms = 4000, .late_ticks = 1}, 0);
    assert_near(period_late_pct(&tally->period), 50, 0.01);
    free(tally);
}

TEST(ticks_are_still_counted_after_a_reset)
{
    CrowdTally *tally = NEW(CrowdTally);
    tally_welcome(tally, &(EarshotConnected){.tick_hz = 30});
    tally_tick(tally, &(EarshotTick){.tick = 9000, .time_ms = 300000, .late_ticks = 7}, 0);
    tally_welcome(tally, &(EarshotConnected){.tick_hz = 30, .resets = 1});
    tally_tick(tally, &(EarshotTick){.tick = 30, .time_ms = 1000}, 0);
    tally_welcome(tally, &(EarshotConnected){.tick_hz = 30, .resets = 1}); // another bot's
    tally_tick(tally, &(EarshotTick){.tick = 60, .time_ms = 2000, .late_ticks = 3}, 0);
    assert_near(period_late_pct(&tally->period), 10, 0.01);
    free(tally);
}

static Trial *judged(double sound_to_hint_ms, double lag_ms, uint64_t late_ticks)
{
    static Trial trial;
    trial = (Trial){.bots = 10, .census.joined = 10, .period = {.ticks = 100, .late_ticks = late_ticks}};
    add_many(&trial.period.sound_to_hint, isnan(sound_to_hint_ms) ? 0 : 100, sound_to_hint_ms);
    add_many(&trial.period.bots_lag, 100, lag_ms);
    Limits limits = trial_default_limits();
    limits.most[MEASURE_SOUND_TO_HINT] = 100;
    limits.most[MEASURE_LATE_TICKS] = 1;
    trial_judge(&trial, &limits);
    return &trial;
}

TEST(the_blame_goes_where_it_belongs)
{
    assert_int_equal(judged(50, 2, 0)->broken, 0);
    assert_int_equal(judged(50, 2, 0)->bottleneck, BOTTLENECK_NONE);
    assert_int_equal(judged(150, 2, 0)->broken, 1U << MEASURE_SOUND_TO_HINT);
    assert_int_equal(judged(150, 2, 0)->bottleneck, BOTTLENECK_SERVER);
    assert_int_equal(judged(150, 60, 0)->bottleneck, BOTTLENECK_BOTS);
    assert_int_equal(judged(90, 40, 0)->bottleneck, BOTTLENECK_BOTS);
    assert_int_equal(judged(900, 60, 0)->bottleneck, BOTTLENECK_SERVER); // too much for the lag to explain
    assert_int_equal(judged(150, 60, 5)->bottleneck, BOTTLENECK_SERVER); // by its own clock
}

TEST(a_limit_on_what_was_not_measured_is_broken)
{
    assert_int_equal(judged(NAN, 2, 0)->broken, 1U << MEASURE_SOUND_TO_HINT);
}

TEST(the_search_ends_within_five_percent_of_any_capacity)
{
    for (uint32_t capacity = 0; capacity <= 2100; capacity++) {
        uint32_t held = 0, broke = 0, steps = 0;
        for (uint32_t load; (load = trial_next_load(held, broke, 2000)); steps++) {
            *(load <= capacity ? &held : &broke) = load;
        }
        assert_between(held, 0.95 * fmin(capacity, 2000), fmin(capacity, 2000));
        assert_in_range(steps, 1, 12);
    }
}

static void add_memory(Timeline *timeline, int second, double mb)
{
    TimelineInterval interval = {second, second + 1, .values[SERIES_MEMORY_MB] = mb};
    timeline_add(timeline, &interval);
}

TEST(a_long_timeline_keeps_its_peaks_and_tells_a_leak_from_warming_up)
{
    Timeline *flat = NEW(Timeline), *leaking = NEW(Timeline);
    for (int second = 0; second < 10000; second++) {
        add_memory(flat, second, second == 501 ? 900 : fmin(second, 100));
        add_memory(leaking, second, 100 + second / 100.0);
    }
    assert_in_range(flat->count, TIMELINE_INTERVALS / 2, TIMELINE_INTERVALS);
    assert_near(flat->intervals[flat->count - 1].to_s, 10000, 0);
    assert_near(timeline_memory_use(flat, 0).peak_mb, 900, 0);
    assert_near(timeline_memory_use(flat, 0).growth_mb, 0, 0);
    assert_near(timeline_memory_use(leaking, 0).growth_mb, 50, 1);
    free(flat);
    free(leaking);
}

TEST(the_page_keeps_a_users_text_as_text_and_plots_no_gap)
{
    Results *results = NEW(Results);
    results->host = "<script>";
    results->options = &(CrowdOptions){.profile.name = "mixed"};
    results->limits = trial_default_limits();
    ARRAY_PUSH(&results->trials, *judged(NAN, 2, 0));
    add_memory(&results->timeline, 0, NAN);
    add_memory(&results->timeline, 1, 50);
    char *page;
    FILE *out = open_memstream(&page, &(size_t){0});
    report_html(results, out);
    fclose(out);
    assert_contains(page, "&lt;script&gt;");
    assert_contains(page, "Server memory, MB");
    assert_null(strstr(page, "<script"));
    assert_null(strstr(page, "nan"));
    free(page);
    ARRAY_FREE(&results->trials);
    free(results);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_within_one_percent),
        cmocka_unit_test(a_late_sound_also_stands_for_those_that_fell_due_behind_it),
        cmocka_unit_test(a_sound_too_old_to_remember_still_counts_as_late),
        cmocka_unit_test(ticks_that_the_server_gave_up_are_late),
        cmocka_unit_test(ticks_are_still_counted_after_a_reset),
        cmocka_unit_test(the_blame_goes_where_it_belongs),
        cmocka_unit_test(a_limit_on_what_was_not_measured_is_broken),
        cmocka_unit_test(the_search_ends_within_five_percent_of_any_capacity),
        cmocka_unit_test(a_long_timeline_keeps_its_peaks_and_tells_a_leak_from_warming_up),
        cmocka_unit_test(the_page_keeps_a_users_text_as_text_and_plots_no_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
