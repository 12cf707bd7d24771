#include "sim/sound/seeds.h"

#include "base/random.h"
#include "sim/saving/hooks.h"

#include <string.h>

// A row has a count for sounds without a recipe, and then one for each recipe.
static size_t row_length(const Sim *sim)
{
    return sim->world->mix.recipes.count + 1;
}

// The last row is for sounds that nobody made.
static uint16_t *counts_of(const Sim *sim, const Actor *emitter)
{
    return &sim->seed_counts[(emitter ? actor_index(emitter->id) : sim->config.max_actors) * row_length(sim)];
}

uint16_t seeds_signature_of_name(const char *name)
{
    uint64_t hash = 0;
    for (; *name; name++) {
        hash = hash_u64(hash + (unsigned char)*name);
    }
    return (uint16_t)hash;
}

static uint32_t signature_of(const Sim *sim, const Actor *emitter)
{
    if (emitter->character == NO_NAME) {
        return seeds_signature_of_name(emitter->name);
    }
    const Character *character = &sim->world->mix.characters.items[emitter->character];
    return character->signature ? (uint32_t)character->signature : seeds_signature_of_name(character->name);
}

uint32_t seeds_next(Sim *sim, const Sound *sound)
{
    const SoundKindMix *kind = &sim->world->sounds.items[sound->kind].mix;
    if (seeds_are_fixed(kind)) {
        return 0;
    }
    const Actor *emitter = actor_find(sim, sound->emitter);
    return (emitter ? signature_of(sim, emitter) << 16 : 0) | counts_of(sim, emitter)[kind->recipe + 1]++;
}

static void create(Sim *sim)
{
    sim->seed_counts = NEW_ARRAY(uint16_t, (sim->config.max_actors + 1) * row_length(sim));
}

static void destroy(Sim *sim)
{
    free(sim->seed_counts);
}

static void spawned(Sim *sim, Actor *actor)
{
    memset(counts_of(sim, actor), 0, row_length(sim) * sizeof(uint16_t));
}

static void archive_counts(Sim *sim, Actor *emitter, Archive *archive)
{
    uint16_t *counts = counts_of(sim, emitter);
    if (archive_is_loading(archive)) {
        spawned(sim, emitter); // a prop has sounded as it spawned
    }
    ARCHIVE_CHANGED(archive, "count", counts[0], 0, AS_BITS);
    uint32_t count = sim->world->mix.recipes.count;
    for (ArchiveList recipes = archive_by_name(archive, "recipes", "recipes", count); archive_next(&recipes);) {
        ARCHIVE_CHANGED(archive, "count", counts[recipes.index + 1], 0, AS_BITS);
    }
}

// They decide only how a sound is varied, which is no reason for two matches' digests to differ.
static void archive_seeds(Sim *sim, Archive *archive)
{
    if (archive_is_digesting(archive)) {
        return;
    }
    archive_counts(sim, NULL, archive);
    saving_actors(sim, archive, "emitters", KIND_ANY, archive_counts);
}

const SimModule SEEDS_MODULE = {
    .create = create, .destroy = destroy, .spawned = spawned, .saved_as = "seeds", .archive = archive_seeds};
