#include "mix/numbers.h"

#define NEUTRAL_PRIORITY 50.0F
#define DEFAULT_WALL_LOSS_SHARE 0.5F

// A bucket's filter counts for `share` of its octaves, so that it fades in and out with the bucket.
static void apply_buckets(const EarshotCategoryMix *mix, const float shares[EARSHOT_BUCKETS], EarshotVoice *voice)
{
    float low_pass_hz = EARSHOT_OPEN_LOW_PASS_HZ;
    float high_pass_hz = EARSHOT_OPEN_HIGH_PASS_HZ;
    for (int bucket = 0; bucket < EARSHOT_BUCKETS; bucket++) {
        float share = as_share(shares[bucket]);
        voice->make_up_db += share * as_gain_db(mix->gain_db[bucket]);
        voice->priority += share * (within(mix->priority[bucket], 0, 100, NEUTRAL_PRIORITY) - NEUTRAL_PRIORITY);
        low_pass_hz *= powf(as_low_pass_hz(mix->low_pass_hz[bucket]) / EARSHOT_OPEN_LOW_PASS_HZ, share);
        high_pass_hz *= powf(as_high_pass_hz(mix->high_pass_hz[bucket]) / EARSHOT_OPEN_HIGH_PASS_HZ, share);
    }
    voice->acoustics.low_pass_hz = fminf(voice->acoustics.low_pass_hz, low_pass_hz);
    voice->acoustics.high_pass_hz = fmaxf(voice->acoustics.high_pass_hz, high_pass_hz);
}

static void apply_table(const EarshotMixTable *table, const EarshotSmoother *smoother, uint32_t category,
                        uint32_t sound_flags, EarshotVoice *voice)
{
    static const float ALL_HIGH[EARSHOT_BUCKETS] = {[EARSHOT_BUCKET_HIGH] = 1};
    const EarshotCategoryMix *mix = &table->categories[category];
    if (sound_flags & EARSHOT_SOUND_ULTIMATE) {
        apply_buckets(mix, ALL_HIGH, voice);
        voice->make_up_db += sound_flags & EARSHOT_SOUND_ALLY_LINE ? as_gain_db(table->ally_ultimate_gain_db) : 0;
        voice->importance = EARSHOT_MAX_IMPORTANCE;
        return;
    }
    apply_buckets(mix, smoother->bucket_shares, voice);
    voice->make_up_db += as_share(smoother->enemy_share) * as_gain_db(mix->enemy_gain_db) +
                         as_share(smoother->ally_share) * as_gain_db(mix->ally_gain_db);
}

// The rows of categories that the server does not have are all zeroes.
static int has_category(const EarshotMixTable *table, uint32_t category)
{
    return table && category < EARSHOT_MAX_CATEGORIES &&
           table->categories[category].low_pass_hz[EARSHOT_BUCKET_HIGH] > 0;
}

EarshotStatus earshot_mix_voice(const EarshotMixTable *table, const EarshotSmoother *smoother, uint32_t category,
                                uint32_t sound_flags, EarshotVoice *voice)
{
    if (!smoother || !FITS(voice) || (table && !FITS(table))) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    *voice = (EarshotVoice){
        .size = voice->size,
        .importance = within(smoother->importance, 0, EARSHOT_MAX_IMPORTANCE, 0),
        .priority = NEUTRAL_PRIORITY,
        .acoustics = smoother->started ? as_acoustics(&smoother->acoustics) : neutral_acoustics(&smoother->acoustics),
    };
    if (has_category(table, category)) {
        apply_table(table, smoother, category, sound_flags, voice);
    }
    float wall_loss_share = table ? as_share(table->wall_loss_share) : DEFAULT_WALL_LOSS_SHARE;
    voice->gain_db = voice->make_up_db - wall_loss_share * voice->acoustics.loss_without_distance_db;
    return EARSHOT_OK;
}
