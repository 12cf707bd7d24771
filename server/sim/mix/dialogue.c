// Chooses the line for a trigger, and tells its audience.
#include "sim/mix/mix_state.h"
#include "sim/sound/seeds.h"

#define ANSWER_GAP_S 0.3
#define ANSWER_WAITS_S 1.0

enum {
    MAX_PROMPTS = 4096
};

static Speaker *speaker_of(const Sim *sim, ActorId id)
{
    return &voice_of(sim, id)->speaker;
}

void dialogue_list_speaker(Sim *sim, const Actor *actor)
{
    Speaker *speaker = speaker_of(sim, actor->id);
    if (speaker->cooldowns_s) {
        return;
    }
    speaker->cooldowns_s = NEW_ARRAY(double, sim->world->mix.lines.count + 1);
    speaker->disturbed_s = sim->now_s;
    speaker->random = random_stream(actor->luck, seeds_signature_of_name("dialogue"));
    ARRAY_PUSH(&sim->mix->speakers, actor->id);
}

void dialogue_add_speaker(Sim *sim, const Actor *actor)
{
    if (actor->kind == EARSHOT_KIND_PLAYER || actor->character != NO_NAME) {
        dialogue_list_speaker(sim, actor);
    }
}

static bool is_character(const Sim *sim, ActorId id, int32_t wanted)
{
    return wanted == NO_NAME || (actor_find(sim, id) && actor_get(sim, id)->character == wanted);
}

static bool has_had_enough(const Sim *sim, ActorId id, uint32_t line)
{
    const double *cooldowns_s = actor_find(sim, id) ? speaker_of(sim, id)->cooldowns_s : NULL;
    return cooldowns_s && sim->now_s < cooldowns_s[line];
}

// A warning for one player rests only with that player, so the speaker can go on to warn another.
static bool is_resting(const Sim *sim, const PendingLine *prompt, uint32_t place)
{
    bool for_one = sim->world->mix.lines.items[place].audience == EARSHOT_AUDIENCE_PLAYER;
    return has_had_enough(sim, prompt->addressee, place) || (!for_one && has_had_enough(sim, prompt->speaker, place));
}

static bool fits(const Sim *sim, const PendingLine *prompt, uint32_t place)
{
    const DialogueLine *line = &sim->world->mix.lines.items[place];
    const Speaker *speaker = speaker_of(sim, prompt->speaker);
    int32_t key = line->when == TRIGGER_CUE ? line->cue : line->answers;
    return line->when == prompt->trigger && key == prompt->key && line->chance > 0 &&
           is_character(sim, prompt->speaker, line->speaker) && is_character(sim, prompt->subject, line->subject) &&
           (sim->now_s >= speaker->busy_until_s || line->priority > speaker->saying.priority) &&
           !is_resting(sim, prompt, place);
}

// The highest priority that fits and has the luck; among equals, any.
static int32_t choose_line(const Sim *sim, const PendingLine *prompt)
{
    const DialogueLine *lines = sim->world->mix.lines.items;
    Random *random = &speaker_of(sim, prompt->speaker)->random;
    int32_t chosen = NO_NAME;
    uint32_t equals = 0;
    for (uint32_t place = 0; place < sim->world->mix.lines.count; place++) {
        bool outranked = chosen != NO_NAME && lines[place].priority < lines[chosen].priority;
        if (outranked || !fits(sim, prompt, place) || random_unit(random) >= lines[place].chance) {
            continue;
        }
        equals = chosen != NO_NAME && lines[place].priority == lines[chosen].priority ? equals + 1 : 1;
        chosen = random_below(random, equals) == 0 ? (int32_t)place : chosen;
    }
    return chosen;
}

static int32_t next_variant(Sim *sim, Speaker *speaker, int32_t place)
{
    int32_t variants = sim->world->mix.lines.items[place].variants;
    int32_t *last = &sim->mix->last_variants[place];
    if (variants > 1) {
        *last = (*last + 1 + (int32_t)random_below(&speaker->random, (uint32_t)variants - 1)) % variants;
    }
    return *last;
}

static void note_heard(Sim *sim, ActorId id, const LineEvent *said)
{
    const DialogueLine *line = &sim->world->mix.lines.items[said->line];
    Speaker *hearer = actor_find(sim, id) ? speaker_of(sim, id) : NULL;
    if (hearer && hearer->cooldowns_s) {
        hearer->cooldowns_s[said->line] = sim->now_s + line->cooldown_s;
        hearer->disturbed_s = sim->now_s + line->length_s;
    }
}

static void tell_by_radio(Sim *sim, const Actor *hearer, const LineEvent *said)
{
    note_heard(sim, hearer->id, said);
    if (hearer->kind == EARSHOT_KIND_PLAYER) {
        Event event = {EVENT_LINE, .line = *said};
        event.line.listener = hearer->id;
        sim_emit(sim, &event);
    }
}

static void tell_team(Sim *sim, const Actor *speaker, const LineEvent *said)
{
    for (uint32_t i = 0; i < sim->mix->speakers.count; i++) {
        const Actor *other = actor_find(sim, sim->mix->speakers.items[i]);
        if (other && (other == speaker || sim_relation(sim, speaker, other) == RELATION_ALLY)) {
            tell_by_radio(sim, other, said);
        }
    }
}

// Whoever the sound reaches, in the next tick, is told the line with it. One that cuts off another takes its sound.
static void say_aloud(Sim *sim, const Actor *speaker, const LineEvent *said)
{
    uint64_t *speech_tick = &speaker_of(sim, speaker->id)->speech_tick;
    if (*speech_tick <= sim->tick) {
        Sound speech = sound_from(sim, speaker, SOUND_SPEECH);
        sound_make(sim, &speech);
        *speech_tick = sim->tick + 1;
    }
    IdArray *near = &sim->scratch->more_near;
    sim_actors_near(sim, speaker->at, mix_settings(sim)->line_range_m, near);
    for (uint32_t i = 0; i < near->count; i++) {
        note_heard(sim, near->items[i], said);
    }
}

static void invite_answer(Sim *sim, const PendingLine *prompt, int32_t line)
{
    double from_s = speaker_of(sim, prompt->speaker)->busy_until_s + ANSWER_GAP_S;
    if (prompt->addressee != prompt->speaker) {
        dialogue_queue(sim,
                       &(PendingLine){TRIGGER_ANSWER, line, .speaker = prompt->addressee, .subject = prompt->speaker,
                                      .addressee = prompt->speaker, from_s, from_s + ANSWER_WAITS_S});
    }
}

static bool can_speak(const Actor *actor)
{
    return actor && actor->life == EARSHOT_LIFE_AWAKE && actor->character != NO_NAME;
}

bool dialogue_say(Sim *sim, const PendingLine *prompt)
{
    const Actor *actor = actor_find(sim, prompt->speaker);
    const Actor *addressee = actor_find(sim, prompt->addressee);
    int32_t place = can_speak(actor) && addressee ? choose_line(sim, prompt) : NO_NAME;
    if (place == NO_NAME) {
        return false;
    }
    const DialogueLine *line = &sim->world->mix.lines.items[place];
    Speaker *speaker = speaker_of(sim, actor->id);
    speaker->saying = (LineEvent){.speaker = actor->id,
                                  .line = place,
                                  .character = actor->character,
                                  .variant = next_variant(sim, speaker, place),
                                  .audience = line->audience,
                                  .priority = line->priority};
    speaker->busy_until_s = speaker->disturbed_s = sim->now_s + line->length_s;
    if (line->audience == EARSHOT_AUDIENCE_PLAYER) {
        tell_by_radio(sim, addressee, &speaker->saying);
    } else if (line->audience == EARSHOT_AUDIENCE_TEAM) {
        tell_team(sim, actor, &speaker->saying);
    } else {
        say_aloud(sim, actor, &speaker->saying);
    }
    invite_answer(sim, prompt, place);
    return true;
}

void dialogue_queue(Sim *sim, const PendingLine *prompt)
{
    if (sim->mix->prompts.count < MAX_PROMPTS && can_speak(actor_find(sim, prompt->speaker))) {
        ARRAY_PUSH(&sim->mix->prompts, *prompt);
    }
}

// A prompt waits only for its speaker to finish, so its lines' chances are tried once.
static bool is_settled(Sim *sim, const PendingLine *prompt)
{
    if (sim->now_s < prompt->from_s) {
        return false;
    }
    bool was_free = sim->now_s >= speaker_of(sim, prompt->speaker)->busy_until_s;
    return dialogue_say(sim, prompt) || was_free || sim->now_s >= prompt->until_s;
}

static void settle_prompts(Sim *sim)
{
    Mix *mix = sim->mix;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < mix->prompts.count; i++) {
        PendingLine prompt = mix->prompts.items[i]; // saying it may move the array
        if (!is_settled(sim, &prompt)) {
            mix->prompts.items[kept++] = prompt;
        }
    }
    mix->prompts.count = kept;
}

static void drop_the_departed(Sim *sim)
{
    IdArray *speakers = &sim->mix->speakers;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < speakers->count; i++) {
        speakers->items[kept] = speakers->items[i];
        kept += actor_find(sim, speakers->items[i]) != NULL;
    }
    speakers->count = kept;
}

void dialogue_step(Sim *sim)
{
    drop_the_departed(sim);
    for (uint32_t i = 0; i < sim->mix->speakers.count; i++) {
        const Actor *actor = actor_get(sim, sim->mix->speakers.items[i]);
        if (can_speak(actor) && is_turn_of(sim, actor, SURVEY_S)) {
            triggers_find(sim, actor);
        }
    }
    settle_prompts(sim);
}
