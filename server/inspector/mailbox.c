#include "inspector/mailbox.h"

#include "os/clock.h"
#include "os/monitor.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

// A page that asks for nothing for this long has gone, or stalled, and costs nothing more.
#define ATTENTION_S 3.0
#define EXPLAIN_AHEAD_S 1.5
#define SNAPSHOTS_PER_S 15.0
#define LONGEST_GAP_S 1.0
#define ACTORS_PER_S 20000.0 // that are captured: a crowd is shown less often

enum {
    PATIENCE_S = 5,
    MOST_WATCHED = 8,
    MOST_PENDING = HISTORY_MOST_HISTORY_EVENTS / 4,
    MOST_PAIRS_EXPLAINED = 128, // NPCs times players, up to which every NPC explains everything
};

// The tick's thread's own.
typedef struct TickSide {
    uint64_t tick, watched_from_tick;
    double attended_until_s, next_capture_s;
    double next_capture_wall_s; // for when the simulation's time stands still
    Drivers drivers;
    IdArray watched;
    IdArray everybody; // the NPCs of a small match
    HistoryEventArray pending;
    const WorldDef *world;
    Note notes[NOTE_TOPIC_COUNT];
} TickSide;

typedef struct ActorWatch {
    ActorId actor;
    bool is_new;
    double until_s;
} ActorWatch;

struct Mailbox {
    TickSide ticker;
    atomic_bool is_asked; // since the tick's thread last looked

    Monitor monitor; // for all that follows
    bool is_closed;
    uint32_t resets;
    ActorWatch watches[MOST_WATCHED];
    bool wants_delivery, has_delivery;
    uint64_t delivery_count;
    Delivery delivery;
    struct Asking {
        const PageRequest *page_request;
        Error *error;
        bool is_done, is_granted;
    } * asking; // on the stack of a thread that waits
};

void mailbox_note_set(Note *note, uint64_t tick, bool is_error, const char *text)
{
    note->tick = tick;
    note->is_error = is_error;
    snprintf(note->text, sizeof note->text, "%s", text);
}

void mailbox_delivery_free(Delivery *delivery)
{
    world_snapshot_free(&delivery->snapshot);
    ARRAY_FREE(&delivery->history_events);
    ARRAY_FREE(&delivery->zone_changes);
}

Mailbox *mailbox_create(void)
{
    Mailbox *mailbox = NEW(Mailbox);
    monitor_init(&mailbox->monitor);
    return mailbox;
}

static void ticker_clear(TickSide *ticker)
{
    ARRAY_FREE(&ticker->watched);
    ARRAY_FREE(&ticker->everybody);
    ARRAY_FREE(&ticker->pending);
    *ticker = (TickSide){.world = ticker->world};
}

void mailbox_destroy(Mailbox *mailbox)
{
    mailbox_delivery_free(&mailbox->delivery);
    ticker_clear(&mailbox->ticker);
    monitor_destroy(&mailbox->monitor);
    free(mailbox);
}

static bool carry_out(Drivers *drivers, Sim *sim, const PageRequest *page_request, Error *error)
{
    switch (page_request->kind) {
    case REQUEST_COMMAND:
        return sim_apply(sim, &page_request->command, error);
    case REQUEST_PLACE:
        return drivers_place(drivers, sim, page_request->page, page_request->vector, error);
    case REQUEST_STEER:
        drivers_steer(drivers, sim, page_request->page, page_request->vector, page_request->gait);
        return true;
    case REQUEST_DRIVEN_SOUND:
        return drivers_make_sound(drivers, sim, page_request->page, page_request->command.sound.kind, error);
    case REQUEST_LEAVE:
        drivers_leave(drivers, sim, page_request->page);
        return true;
    }
    return false;
}

static void unlock_and_tell(Mailbox *mailbox, bool has_news)
{
    monitor_leave(&mailbox->monitor);
    if (has_news) {
        monitor_wake(&mailbox->monitor);
    }
}

static void ask_for_reasons(const TickSide *ticker, Sim *sim)
{
    double until_s = sim_time_s(sim) + EXPLAIN_AHEAD_S;
    sim_give_reasons_until(sim, ticker->attended_until_s);
    for (uint32_t i = 0; i < ticker->watched.count; i++) {
        sim_explain_until(sim, ticker->watched.items[i], until_s);
    }
    for (uint32_t i = 0; i < ticker->everybody.count; i++) {
        sim_explain_until(sim, ticker->everybody.items[i], until_s);
    }
}

static bool enter_if_asked(Mailbox *mailbox)
{
    return atomic_load_explicit(&mailbox->is_asked, memory_order_relaxed) && monitor_try_enter(&mailbox->monitor);
}

// With the lock. Gives whether a request was carried out.
static bool attend(Mailbox *mailbox, Sim *sim)
{
    TickSide *ticker = &mailbox->ticker;
    double now_s = sim_time_s(sim);
    mailbox->is_asked =
        mailbox->wants_delivery; // a page that is waiting will not ask again, and a pause may come first
    ticker->watched_from_tick = now_s < ticker->attended_until_s ? ticker->watched_from_tick : sim_tick(sim) + 1;
    ticker->attended_until_s = now_s + ATTENTION_S;
    struct Asking *asking = mailbox->asking;
    bool has_request = asking && !asking->is_done;
    if (has_request) {
        asking->is_granted = carry_out(&ticker->drivers, sim, asking->page_request, asking->error);
        asking->is_done = true;
    }
    return has_request;
}

void mailbox_before_tick(Mailbox *mailbox, Sim *sim)
{
    TickSide *ticker = &mailbox->ticker;
    double now_s = sim_time_s(sim);
    if (enter_if_asked(mailbox)) {
        unlock_and_tell(mailbox, attend(mailbox, sim));
    }
    if (now_s < ticker->attended_until_s) {
        ask_for_reasons(ticker, sim);
    }
    drivers_step(&ticker->drivers, sim);
}

static bool is_watched(const TickSide *ticker, ActorId npc)
{
    bool is_among = false;
    for (uint32_t i = 0; i < ticker->watched.count; i++) {
        is_among |= ticker->watched.items[i] == npc;
    }
    return is_among;
}

// Guards' own footsteps are most of a large match's events, and say nothing.
static bool is_worth_keeping(const TickSide *ticker, const Sim *sim, const Event *event)
{
    if (event->kind == EVENT_SOUND && event->sound.kind == SOUND_FOOTSTEP) {
        const Actor *walker = sim_actor(sim, event->sound.emitter);
        return walker && walker->kind != EARSHOT_KIND_NPC;
    }
    bool is_friendly = event->kind == EVENT_WHY_HEARING && event->why_hearing.verdict == HEARING_FRIENDLY;
    return !is_friendly || is_watched(ticker, event->why_hearing.npc);
}

static void keep_events(TickSide *ticker, const Sim *sim)
{
    EventList events = sim_events(sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        if (is_shown(event->kind) && ticker->pending.count < MOST_PENDING && is_worth_keeping(ticker, sim, event)) {
            ARRAY_PUSH(&ticker->pending, history_event_of(ticker->tick, event));
        }
    }
    ticker->watched_from_tick = ticker->pending.count < MOST_PENDING ? ticker->watched_from_tick : ticker->tick + 1;
}

static void list_watched(Mailbox *mailbox, double now_s)
{
    mailbox->ticker.watched.count = 0;
    for (ActorWatch *watch = mailbox->watches; watch < mailbox->watches + MOST_WATCHED; watch++) {
        watch->until_s = watch->is_new ? now_s + EXPLAIN_AHEAD_S : watch->until_s;
        watch->is_new = false;
        if (now_s < watch->until_s) {
            ARRAY_PUSH(&mailbox->ticker.watched, watch->actor);
        }
    }
}

static void list_everybody(IdArray *npcs, const WorldSnapshot *snapshot)
{
    npcs->count = 0;
    uint32_t players = 0;
    for (uint32_t i = 0; i < snapshot->actors.count && npcs->count <= MOST_PAIRS_EXPLAINED; i++) {
        players += snapshot->actors.items[i].kind == EARSHOT_KIND_PLAYER;
        if (snapshot->actors.items[i].kind == EARSHOT_KIND_NPC) {
            ARRAY_PUSH(npcs, snapshot->actors.items[i].id);
        }
    }
    npcs->count = npcs->count * max_u32(players, 4) <= MOST_PAIRS_EXPLAINED ? npcs->count : 0;
}

static void deliver(Mailbox *mailbox, const Sim *sim)
{
    TickSide *ticker = &mailbox->ticker;
    Delivery *delivery = &mailbox->delivery;
    double now_s = sim_time_s(sim);
    list_watched(mailbox, now_s);
    world_snapshot_capture(&delivery->snapshot, sim, &ticker->watched);
    list_everybody(&ticker->everybody, &delivery->snapshot);
    if (!mailbox->has_delivery) {
        HistoryEventArray spent = delivery->history_events;
        delivery->history_events = ticker->pending;
        ticker->pending = spent;
        ticker->pending.count = 0;
    }
    sim_zone_changes(sim, &delivery->zone_changes);
    delivery->zone_revision = sim_zone_revision(sim);
    delivery->world = ticker->world;
    delivery->resets = mailbox->resets;
    delivery->watched_from_tick = ticker->watched_from_tick;
    delivery->drivers = ticker->drivers;
    memcpy(delivery->notes, ticker->notes, sizeof delivery->notes);
    mailbox->wants_delivery = false;
    mailbox->has_delivery = true;
    mailbox->delivery_count++;
    double crowd_s = fmin(delivery->snapshot.actors.count / ACTORS_PER_S, LONGEST_GAP_S);
    double gap_s = fmax(1 / SNAPSHOTS_PER_S, crowd_s) - 1e-6;
    ticker->next_capture_s = now_s + gap_s;
    ticker->next_capture_wall_s = clock_steady_s() + gap_s;
}

void mailbox_after_tick(Mailbox *mailbox, const Sim *sim)
{
    TickSide *ticker = &mailbox->ticker;
    ticker->tick = sim_tick(sim);
    if (sim_time_s(sim) >= ticker->attended_until_s) {
        return;
    }
    keep_events(ticker, sim);
    if (sim_time_s(sim) >= ticker->next_capture_s && monitor_try_enter(&mailbox->monitor)) {
        bool is_wanted = mailbox->wants_delivery;
        if (is_wanted) {
            deliver(mailbox, sim);
        }
        unlock_and_tell(mailbox, is_wanted);
    }
}

void mailbox_between_ticks(Mailbox *mailbox, Sim *sim)
{
    if (!enter_if_asked(mailbox)) {
        return;
    }
    mailbox->ticker.tick = sim_tick(sim);
    bool has_news = attend(mailbox, sim);
    if (mailbox->wants_delivery && clock_steady_s() >= mailbox->ticker.next_capture_wall_s) {
        deliver(mailbox, sim);
        has_news = true;
    }
    unlock_and_tell(mailbox, has_news);
}

void mailbox_set_world(Mailbox *mailbox, const WorldDef *world)
{
    mailbox->ticker.world = world;
}

void mailbox_note(Mailbox *mailbox, NoteTopic topic, bool is_error, const char *text)
{
    mailbox_note_set(&mailbox->ticker.notes[topic], mailbox->ticker.tick, is_error, text);
}

void mailbox_reset(Mailbox *mailbox)
{
    ticker_clear(&mailbox->ticker);
    monitor_enter(&mailbox->monitor);
    mailbox->resets++;
    mailbox->has_delivery = false;
    mailbox->is_asked = mailbox->is_asked || mailbox->wants_delivery; // a page that is waiting will not ask again
    memset(mailbox->watches, 0, sizeof mailbox->watches);
    monitor_leave(&mailbox->monitor);
}

void mailbox_close(Mailbox *mailbox)
{
    monitor_enter(&mailbox->monitor);
    mailbox->is_closed = true;
    unlock_and_tell(mailbox, true);
}

// Takes the lock, and gives the time at which to stop waiting.
static double begin_asking(Mailbox *mailbox)
{
    double until_s = clock_steady_s() + PATIENCE_S;
    monitor_enter(&mailbox->monitor);
    return until_s;
}

static bool wait_for_news(Mailbox *mailbox, double until_s)
{
    mailbox->is_asked = true;
    return !mailbox->is_closed && monitor_wait(&mailbox->monitor, until_s);
}

// In place of the same actor, or else of the one that was asked for longest ago.
static void watch_actor(Mailbox *mailbox, ActorId actor)
{
    ActorWatch *place = mailbox->watches;
    for (ActorWatch *watch = mailbox->watches; watch < mailbox->watches + MOST_WATCHED && place->actor != actor;
         watch++) {
        if (watch->actor == actor || (!watch->is_new && (place->is_new || watch->until_s < place->until_s))) {
            place = watch;
        }
    }
    *place = (ActorWatch){actor, .is_new = true};
}

bool mailbox_await_delivery(Mailbox *mailbox, ActorId watched)
{
    double until_s = begin_asking(mailbox);
    if (watched != NO_ACTOR) {
        watch_actor(mailbox, watched);
    }
    mailbox->wants_delivery = true;
    uint64_t count = mailbox->delivery_count;
    while (mailbox->delivery_count == count && wait_for_news(mailbox, until_s)) {
    }
    bool came = mailbox->delivery_count != count;
    monitor_leave(&mailbox->monitor);
    return came;
}

bool mailbox_take_delivery(Mailbox *mailbox, Delivery *delivery)
{
    monitor_enter(&mailbox->monitor);
    bool is_new = mailbox->has_delivery;
    if (is_new) {
        Delivery spent = *delivery;
        *delivery = mailbox->delivery;
        mailbox->delivery = spent;
        mailbox->has_delivery = false;
    }
    monitor_leave(&mailbox->monitor);
    return is_new;
}

bool mailbox_submit(Mailbox *mailbox, const PageRequest *page_request, Error *error)
{
    double until_s = begin_asking(mailbox);
    struct Asking asking = {.page_request = page_request, .error = error};
    do {
        mailbox->asking = mailbox->asking ? mailbox->asking : &asking;
    } while (!asking.is_done && wait_for_news(mailbox, until_s));
    mailbox->asking = mailbox->asking == &asking ? NULL : mailbox->asking;
    unlock_and_tell(mailbox, true);
    return asking.is_done ? asking.is_granted : FAIL(error, "the match is not running");
}
