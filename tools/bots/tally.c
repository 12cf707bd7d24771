#include "tally.h"

#include <inttypes.h>
#include <stdio.h>

#define TOLERABLE_LAG_MS 20.0

static const char *const BUCKET_NAMES[EARSHOT_BUCKETS] = {"high", "medium", "low", "cull"};

static uint32_t sound_id(const Tally *tally, uint64_t number)
{
    return (uint32_t)(tally->first_sound_id + number) & INT32_MAX;
}

uint32_t tally_sound_made(Tally *tally, double due_s)
{
    uint32_t id = sound_id(tally, tally->sounds_made++);
    tally->sound_due_s[id % REMEMBERED_SOUNDS] = due_s;
    return id;
}

void tally_sound_heard(Tally *tally, const EarshotSoundEvent *event, double now_s)
{
    tally->sounds_heard++;
    uint32_t id = event->sound.game_id;
    uint32_t sounds_since = (sound_id(tally, tally->sounds_made) - id) & INT32_MAX;
    if (id && sounds_since && sounds_since <= REMEMBERED_SOUNDS && sounds_since <= tally->sounds_made) {
        samples_add(&tally->sound_to_hint, (now_s - tally->sound_due_s[id % REMEMBERED_SOUNDS]) * 1000);
    }
}

// Every bot hears of the same ticks, and the first to do so counts.
void tally_tick(Tally *tally, const EarshotTick *tick)
{
    if (tick->tick > tally->last_tick.tick) {
        tally->first_tick = tally->first_tick.tick ? tally->first_tick : *tick;
        tally->last_tick = *tick;
        samples_add(&tally->server_tick, tick->work_us / 1000.0);
    }
}

bool tally_blames_the_bots(const Tally *tally)
{
    return tally->own_lag.count && samples_quantile(&tally->own_lag, 0.99) > TOLERABLE_LAG_MS;
}

static double bytes_per_client_per_s(const Tally *tally)
{
    return tally->connected_s > 0 ? tally->bytes_received / tally->connected_s : 0;
}

static double late_ticks_pct(const Tally *tally)
{
    uint32_t ticks = tally->last_tick.tick - tally->first_tick.tick;
    return ticks ? 100.0 * (tally->last_tick.late_ticks - tally->first_tick.late_ticks) / ticks : 0;
}

static void print_json_samples(const char *key, const Samples *samples)
{
    if (samples->count) {
        printf(", \"%s\": {\"p50\": %.3f, \"p99\": %.3f}", key, samples_quantile(samples, 0.5),
               samples_quantile(samples, 0.99));
    } else {
        printf(", \"%s\": {\"p50\": null, \"p99\": null}", key);
    }
}

static void print_json(const Tally *tally)
{
    printf("{\"joined\": %u, \"dropped\": %u, \"hints\": {", tally->joined, tally->dropped);
    for (int bucket = 0; bucket < EARSHOT_BUCKETS; bucket++) {
        printf("%s\"%s\": %" PRIu64, bucket ? ", " : "", BUCKET_NAMES[bucket], tally->hints[bucket]);
    }
    printf("}, \"alerts_seen\": %" PRIu64 ", \"bytes_per_client_per_s\": %.0f", tally->alerts_seen,
           bytes_per_client_per_s(tally));
    print_json_samples("sound_to_hint_ms", &tally->sound_to_hint);
    print_json_samples("server_tick_ms", &tally->server_tick);
    printf(", \"late_ticks_pct\": %.2f, \"sounds_made\": %" PRIu64 ", \"sounds_heard\": %" PRIu64
           ", \"walked_m\": %.0f, \"corrections\": %" PRIu64 ", \"rejections\": %" PRIu64,
           late_ticks_pct(tally), tally->sounds_made, tally->sounds_heard, tally->walked_m, tally->corrections,
           tally->rejections);
    print_json_samples("bots_lag_ms", &tally->own_lag);
    printf(", \"bots_were_the_bottleneck\": %s}\n", tally_blames_the_bots(tally) ? "true" : "false");
}

static void print_row_of_samples(const char *label, const Samples *samples)
{
    if (samples->count) {
        printf("%-16s%.1f ms, and %.1f ms at p99\n", label, samples_quantile(samples, 0.5),
               samples_quantile(samples, 0.99));
    }
}

static void print_table(const Tally *tally)
{
    printf("%-16s%u of %u joined, %u dropped\n", "Bots", tally->joined, tally->bots, tally->dropped);
    printf("%-16s%.0f m, with %" PRIu64 " corrections\n", "Walked", tally->walked_m, tally->corrections);
    printf("%-16s%" PRIu64 " made, %" PRIu64 " heard\n", "Sounds", tally->sounds_made, tally->sounds_heard);
    printf("%-16s", "Hints");
    for (int bucket = 0; bucket < EARSHOT_BUCKETS; bucket++) {
        printf("%s%" PRIu64 " %s", bucket ? ", " : "", tally->hints[bucket], BUCKET_NAMES[bucket]);
    }
    printf("\n%-16s%" PRIu64 "\n", "Alerts seen", tally->alerts_seen);
    printf("%-16s%.1f kB/s for each bot\n", "Received", bytes_per_client_per_s(tally) / 1000);
    print_row_of_samples("Sound to hint", &tally->sound_to_hint);
    print_row_of_samples("Server tick", &tally->server_tick);
    printf("%-16s%.2f%%\n", "Late ticks", late_ticks_pct(tally));
    print_row_of_samples("Bots' own lag", &tally->own_lag);
}

void tally_print(const Tally *tally, bool as_json)
{
    if (as_json) {
        print_json(tally);
    } else {
        print_table(tally);
    }
}
