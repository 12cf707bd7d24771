#include "event_printer.h"

#include "content/text/sanitize.h"
#include "match/rate_limiter.h"
#include "os/async_writer.h"
#include "os/files.h"

#include <stdio.h>
#include <string.h>

static const Rate LINES = {.per_s = 4, .burst = 12};
#define SAME_TOPIC_S 6.0     // before more of what one actor hears
#define CHATTER_RESERVE 6.0F // lines that are kept back for alerts and sightings

static const char *const CAUSE_PHRASES[] = {
    [EARSHOT_CAUSE_SCRIPT] = "on the game's orders",     [EARSHOT_CAUSE_DAMAGE] = "after being hurt",
    [EARSHOT_CAUSE_TOUCH] = "after being touched",       [EARSHOT_CAUSE_SOUND] = "after a sound",
    [EARSHOT_CAUSE_GLIMPSE] = "after a glimpse",         [EARSHOT_CAUSE_SIGHT] = "with an enemy in sight",
    [EARSHOT_CAUSE_DISTRACTION] = "after a distraction", [EARSHOT_CAUSE_BODY] = "after finding a body",
    [EARSHOT_CAUSE_WARNING] = "after an ally's shout",   [EARSHOT_CAUSE_DECAY] = "with nothing new",
    [EARSHOT_CAUSE_ALL_CLEAR] = "having found nothing",  [EARSHOT_CAUSE_HARMLESS] = "having seen what made the noise",
};

struct EventPrinter {
    const Sim *sim;
    RateLimiter lines;
    uint32_t left_out;
    double *quiet_until_s; // by actor_index()
};

static void write_to_stdout(const char *text, size_t size)
{
    file_write(FILE_STDOUT, text, size);
}

// A pager or a paused terminal must not hold up the match.
static AsyncWriter writer = {.write = write_to_stdout};

void event_printers_drain(void)
{
    async_writer_stop(&writer);
}

EventPrinter *event_printer_create(const Sim *sim)
{
    if (!writer.is_running) {
        async_writer_start(&writer);
    }
    EventPrinter *event_printer = NEW(EventPrinter);
    *event_printer = (EventPrinter){.sim = sim, .quiet_until_s = NEW_ARRAY(double, SIM_MAX_ACTORS)};
    return event_printer;
}

void event_printer_destroy(EventPrinter *event_printer)
{
    if (event_printer) {
        free(event_printer->quiet_until_s);
        free(event_printer);
    }
}

static const char *name_of(const EventPrinter *event_printer, ActorId actor)
{
    const char *name = sim_actor_name(event_printer->sim, actor);
    return name ? name : "somebody";
}

static const char *phrase_for(Cause cause)
{
    return cause < COUNT_OF(CAUSE_PHRASES) ? CAUSE_PHRASES[cause] : CAUSE_NAMES[cause];
}

static bool is_player(const EventPrinter *event_printer, ActorId id)
{
    const Actor *actor = sim_actor(event_printer->sim, id);
    return actor && actor->kind == EARSHOT_KIND_PLAYER;
}

static bool has_room_for_chatter(EventPrinter *event_printer, ActorId hearer)
{
    double now_s = sim_time_s(event_printer->sim);
    double *quiet_until_s = &event_printer->quiet_until_s[actor_index(hearer)];
    if (now_s < *quiet_until_s || rate_limiter_left(&event_printer->lines, LINES, now_s) < CHATTER_RESERVE) {
        return false;
    }
    *quiet_until_s = now_s + SAME_TOPIC_S;
    return true;
}

static bool word_hearing(EventPrinter *event_printer, const HeardEvent *heard, Error *line)
{
    if (!is_player(event_printer, heard->emitter) || !has_room_for_chatter(event_printer, heard->npc)) {
        return false;
    }
    const Actor *npc = sim_actor(event_printer->sim, heard->npc);
    error_set(line, "%s hears %s's %s at %.0f dB, and places it %.0f m away", name_of(event_printer, heard->npc),
              name_of(event_printer, heard->emitter), sim_world(event_printer->sim)->sounds.items[heard->kind].name,
              heard->level_db, npc ? vec3_distance(npc->at, heard->believed_at) : 0);
    return true;
}

static bool word_mix(EventPrinter *event_printer, const MixEvent *mix, Error *line)
{
    if (mix->bucket != EARSHOT_BUCKET_HIGH || !has_room_for_chatter(event_printer, mix->listener)) {
        return false;
    }
    error_set(line, "%s's mix now favours %s (importance %.0f)", name_of(event_printer, mix->listener),
              name_of(event_printer, mix->emitter), mix->importance);
    return true;
}

// Only the sounds that explain what everybody does next.
static bool word_sound(const EventPrinter *event_printer, const SoundEvent *sound, Error *line)
{
    if (sound->kind != SOUND_SHOUT && sound->kind != SOUND_GUNSHOT) {
        return false;
    }
    error_set(line, "%s %s", name_of(event_printer, sound->emitter), sound->kind == SOUND_SHOUT ? "shouts" : "fires");
    return true;
}

static bool word(EventPrinter *event_printer, const Event *event, Error *line)
{
    switch (event->kind) {
    case EVENT_SPAWNED:
    case EVENT_REMOVED:
        error_set(line, "%s %s", name_of(event_printer, event->spawned.actor),
                  event->kind == EVENT_SPAWNED ? "joins" : "leaves");
        return event->spawned.type == EARSHOT_KIND_PLAYER;
    case EVENT_SEEN:
    case EVENT_LOST:
        error_set(line, "%s %s %s", name_of(event_printer, event->seen.npc),
                  event->kind == EVENT_SEEN ? "sees" : "loses sight of", name_of(event_printer, event->seen.target));
        return !event->seen.again;
    case EVENT_ALERT:
        error_set(line, "%s is now %s, %s", name_of(event_printer, event->alert.npc),
                  ALERT_LEVEL_NAMES[event->alert.level], phrase_for(event->alert.cause));
        return true;
    case EVENT_SOUND:
        return word_sound(event_printer, &event->sound, line);
    case EVENT_HEARD:
        return word_hearing(event_printer, &event->heard, line);
    case EVENT_MIX:
        return word_mix(event_printer, &event->mix, line);
    default:
        return false;
    }
}

static bool print_line(double now_s, const char *text)
{
    Error line = sanitize_line(text);
    char timed[sizeof line.message + 32];
    snprintf(timed, sizeof timed, "%7.1f s  %s\n", now_s, line.message);
    return async_writer_push(&writer, timed, strlen(timed));
}

void event_printer_print(EventPrinter *event_printer)
{
    EventList events = sim_events(event_printer->sim);
    double now_s = sim_time_s(event_printer->sim);
    for (uint32_t i = 0; i < events.count; i++) {
        Error line;
        if (word(event_printer, &events.items[i], &line)) {
            bool is_told = rate_limiter_take(&event_printer->lines, LINES, now_s, 1) && print_line(now_s, line.message);
            event_printer->left_out += !is_told;
        }
    }
    if (event_printer->left_out && sim_tick(event_printer->sim) % (5 * sim_config(event_printer->sim)->tick_hz) == 0) {
        Error line;
        error_set(&line, "(and %u more that went untold)", event_printer->left_out);
        event_printer->left_out = print_line(now_s, line.message) ? 0 : event_printer->left_out;
    }
}
