// A game that calls every function of the SDK, as a host, a player and a relayed client, in world.json. It expects
// only what the headers promise, and nothing of how guards behave. Usage: game PORT KEYS PLAYER_TOKEN
#include <earshot/earshot.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

enum { GUARD = 1, BOB = 2, EVE = 3, CRATE = 4, NOBODY = 99, THING = 7, SHEET = 8, SHOT = 41, EVENT_TYPES = 64 };

#define SIZED(Type, ...) (&(Type){.size = sizeof(Type), __VA_ARGS__})
#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == EARSHOT_OK)
#define UNTIL(condition) for (double end_s = earshot_clock_s() + 60; !(condition); frame()) check(earshot_clock_s() < end_s, #condition, __LINE__)
#define NEAR(a, b) ((a) - (b) < 0.02F && (b) - (a) < 0.02F)

typedef struct Seat {
    EarshotClient *client;
    int counts[EVENT_TYPES];
    EarshotEvent latest[EVENT_TYPES];
    EarshotSoundEvent shot;
} Seat;

static Seat host, player, relayed;
static int is_relaying, lines_logged;

static void check(int holds, const char *what, int line)
{
    if (!holds) {
        fprintf(stderr, "game.c:%d: %s\n", line, what);
        _Exit(1);
    }
}

static void *resize(void *user, void *block, size_t size)
{
    CHECK(user == &host);
    if (!size) {
        free(block);
        return NULL;
    }
    return realloc(block, size);
}

static void log_line(void *user, uint32_t level, const char *text)
{
    lines_logged += user == &host;
    fprintf(stderr, "%u: %s\n", level, text);
}

static void serve(Seat *seat)
{
    OK(earshot_update(seat->client, earshot_clock_s()));
    EarshotEvent event;
    while (earshot_poll(seat->client, &event) == EARSHOT_OK) {
        if (event.type < EVENT_TYPES) {
            seat->counts[event.type]++;
            seat->latest[event.type] = event;
        }
        if (event.type == EARSHOT_EVENT_SOUND && event.as.sound.sound.game_id == SHOT) {
            seat->shot = event.as.sound;
        }
    }
}

static void frame(void)
{
    earshot_flush(host.client);
    earshot_flush(player.client);
    thrd_sleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    serve(&host);
    serve(&player);
    uint8_t pack[1000];
    uint32_t length = 0;
    if (is_relaying && earshot_pack(host.client, BOB, pack, sizeof pack, &length) == EARSHOT_OK && length) {
        CHECK(pack[0] == 0x45 && pack[1] == 1); // all that this release's clients can unpack
        OK(earshot_unpack(relayed.client, pack, length, earshot_clock_s()));
    }
    serve(&relayed);
}

static EarshotName name(uint32_t table, const char *text)
{
    EarshotName found = earshot_find_name(host.client, table, text);
    CHECK(found && strcmp(earshot_name_text(host.client, table, found), text) == 0);
    return found;
}

static EarshotActor actor(EarshotId id)
{
    EarshotActor found = {.size = sizeof found};
    earshot_get_actor(host.client, id, &found);
    return found;
}

static EarshotDoor gate(void)
{
    EarshotDoor door = {.size = sizeof door};
    OK(earshot_get_door(host.client, name(EARSHOT_DOORS, "gate"), &door));
    return door;
}

static void join(uint16_t port, const char *keys, const char *player_token)
{
    char token[EARSHOT_TOKEN_SIZE];
    OK(earshot_make_token(keys, SIZED(EarshotGrant, .role = EARSHOT_ROLE_HOST, .valid_s = 600, .player = "host", .match = "finals"), token));
    OK(earshot_create(SIZED(EarshotOptions, .wants = EARSHOT_WANT_TICKS | EARSHOT_WANT_ALL_SOUNDS, .patience_s = 60, .resize = resize, .log = log_line, .user = &host), &host.client));
    OK(earshot_create(SIZED(EarshotOptions, .patience_s = 60), &player.client));
    OK(earshot_create(NULL, &relayed.client));
    OK(earshot_connect(host.client, "127.0.0.1", port, token));
    UNTIL(host.counts[EARSHOT_EVENT_CONNECTED] && host.counts[EARSHOT_EVENT_TICK]);
    OK(earshot_connect(player.client, "127.0.0.1", port, player_token));
    UNTIL(player.counts[EARSHOT_EVENT_CONNECTED]);
    const EarshotConnected *granted = &player.latest[EARSHOT_EVENT_CONNECTED].as.connected;
    CHECK(granted->role == EARSHOT_ROLE_PLAYER && granted->team == 3 && granted->tick_hz == 30 && lines_logged);
    CHECK(earshot_reconnect(player.client, "127.0.0.1", port, player_token) == EARSHOT_WRONG_STATE);

    EarshotConnection connection = {.size = sizeof connection};
    OK(earshot_get_connection(player.client, &connection));
    CHECK(connection.state == EARSHOT_CONNECTED && connection.bytes_received > 0);

    OK(earshot_set_pose(player.client, SIZED(EarshotPose, .at = granted->at, .facing = {1, 0, 0})));
    const EarshotPresence *arrival = &host.latest[EARSHOT_EVENT_SPAWNED].as.presence;
    UNTIL(strcmp(arrival->name, "ada") == 0);
    OK(earshot_teleport(host.client, SIZED(EarshotTeleport, .actor = arrival->actor, .to = {-6, 0, -5})));
    UNTIL(player.counts[EARSHOT_EVENT_CORRECTED]);
    const EarshotCorrected *corrected = &player.latest[EARSHOT_EVENT_CORRECTED].as.corrected;
    CHECK(corrected->why == EARSHOT_MOVED_BY_HOST && NEAR(corrected->at.z, -5));
    CHECK(earshot_remove(player.client, GUARD) == EARSHOT_BEYOND_ROLE);
}

static void cast(void)
{
    EarshotClient *client = host.client;
    OK(earshot_spawn(client, SIZED(EarshotSpawn, .actor = GUARD, .kind = EARSHOT_KIND_NPC, .flags = EARSHOT_SPAWN_HOSTED, .at = {-4, 0, 4}, .facing = {0, 0, -1}, .name = "relief")));
    OK(earshot_spawn(client, SIZED(EarshotSpawn, .actor = BOB, .flags = EARSHOT_SPAWN_LISTENS, .team = 1, .at = {-4, 0, 2}, .name = "bob")));
    OK(earshot_spawn(client, SIZED(EarshotSpawn, .actor = EVE, .team = 2, .at = {-6, 0, 2}, .name = "eve")));
    OK(earshot_spawn(client, SIZED(EarshotSpawn, .actor = CRATE, .kind = EARSHOT_KIND_PROP, .archetype = name(EARSHOT_PROP_KINDS, "crate"), .at = {-7, 0, 4})));
    OK(earshot_set_pose(client, SIZED(EarshotPose, .actor = EVE, .at = {-6, 0, 1}, .gait = EARSHOT_GAIT_CROUCH, .teleports = 1, .posture.eye = {0.3F, 1, 0})));
    OK(earshot_set_team(client, EVE, 5));
    OK(earshot_set_archetype(client, EVE, name(EARSHOT_ARCHETYPES, "thief")));
    OK(earshot_set_faction(client, EVE, name(EARSHOT_FACTIONS, "smugglers")));
    OK(earshot_set_character(client, BOB, name(EARSHOT_CHARACTERS, "captain")));
    UNTIL(actor(EVE).team == 5 && NEAR(actor(EVE).at.z, 1) && actor(EVE).faction == name(EARSHOT_FACTIONS, "smugglers"));
    CHECK(actor(EVE).archetype == name(EARSHOT_ARCHETYPES, "thief") && actor(CRATE).kind == EARSHOT_KIND_PROP);
    EarshotActor found = {.size = sizeof found};
    OK(earshot_actor_at(client, 0, &found));
    OK(earshot_get_actor_between(client, BOB, 0.1F, &found));
    CHECK(NEAR(found.at.x, -4));
}

static void mix(const EarshotSoundEvent *shot)
{
    EarshotHint hint = {.size = sizeof hint};
    EarshotMixTable table = {.size = sizeof table};
    EarshotRecipe recipe = {.size = sizeof recipe};
    OK(earshot_hint_at(relayed.client, 0, &hint));
    OK(earshot_get_hint(relayed.client, EARSHOT_SELF, EVE, &hint));
    OK(earshot_get_mix_table(relayed.client, &table));
    OK(earshot_get_recipe(relayed.client, shot->sound.recipe, &recipe));
    CHECK(shot->sound.emitter == EVE && shot->hint.emitter == EVE && shot->sound.category == EARSHOT_CATEGORY_WEAPONS);
    CHECK(NEAR(table.wall_loss_share, 0.5F) && NEAR(table.room_gain_share, 0.25F) && recipe.layer_count == 2);

    EarshotVariation variation = {.size = sizeof variation};
    EarshotSmoother smoother = {0};
    EarshotVoice voice = {.size = sizeof voice};
    EarshotWwise wwise = {.size = sizeof wwise};
    EarshotFmod fmod = {.size = sizeof fmod};
    EarshotOpenal openal = {.size = sizeof openal};
    OK(earshot_vary(&recipe, &shot->sound, &variation));
    OK(earshot_smooth(&smoother, &shot->hint, 0.016F));
    OK(earshot_mix_voice(&table, &smoother, shot->sound.category, shot->sound.flags, &voice));
    OK(earshot_to_wwise(&voice, &wwise));
    OK(earshot_to_fmod(&voice, &fmod));
    OK(earshot_to_openal(&voice, &openal));
    CHECK(variation.layer_count == 2 && NEAR(wwise.importance, shot->hint.importance) && fmod.volume > 0 && openal.gain > 0);
}

static void relay_a_shot(void)
{
    static uint8_t tables[1 << 16];
    uint32_t length;
    OK(earshot_pack_tables(host.client, tables, sizeof tables, &length));
    OK(earshot_unpack(relayed.client, tables, length, earshot_clock_s()));
    is_relaying = 1;
    int frames = 0;
    UNTIL(relayed.shot.sound.game_id == SHOT || (frames++ % 40 == 0 && earshot_shot(host.client, SIZED(EarshotShot, .actor = EVE, .game_id = SHOT, .target = BOB)) != EARSHOT_OK));
    mix(&relayed.shot);
    UNTIL(host.counts[EARSHOT_EVENT_SOUND_MADE] && host.counts[EARSHOT_EVENT_HEARD]);
}

static void read_minds(void)
{
    EarshotClient *client = host.client;
    EarshotBelief belief = {.size = sizeof belief};
    EarshotMeter meter = {.size = sizeof meter};
    EarshotIntent intent = {.size = sizeof intent};
    EarshotKnown known = {.size = sizeof known};
    OK(earshot_explain(client, GUARD, 1));
    OK(earshot_set_light_level(client, BOB, 1));
    OK(earshot_stimulus(client, SIZED(EarshotStimulus, .npc = GUARD, .source = BOB, .at = {-4, 0, 2}, .level = EARSHOT_ALERT, .importance = 150)));
    UNTIL(earshot_get_belief(client, GUARD, BOB, &belief) == EARSHOT_OK && earshot_belief_at(client, 0, &belief) == EARSHOT_OK);
    UNTIL(earshot_get_meter(client, GUARD, BOB, &meter) == EARSHOT_OK && earshot_meter_at(client, 0, &meter) == EARSHOT_OK);
    UNTIL(earshot_get_intent(client, GUARD, &intent) == EARSHOT_OK && earshot_intent_at(client, 0, &intent) == EARSHOT_OK);
    UNTIL(earshot_get_known(client, BOB, GUARD, &known) == EARSHOT_OK && earshot_known_at(client, 0, &known) == EARSHOT_OK);
    UNTIL(actor(GUARD).alert == EARSHOT_ALERT && host.counts[EARSHOT_EVENT_ALERT]);
    OK(earshot_forget(client, GUARD, BOB));
    OK(earshot_set_alert(client, GUARD, EARSHOT_SEARCHING));
    OK(earshot_set_post(client, SIZED(EarshotPost, .npc = GUARD, .at = {-4, 0, 5}, .wander_m = 1)));
    OK(earshot_set_routine(client, GUARD, name(EARSHOT_NPCS, "sentry")));
    OK(earshot_hold_alert(client, GUARD, EARSHOT_SUSPICIOUS));
    OK(earshot_set_patrol(client, GUARD, 1, (EarshotWaypoint[]){{.at = {-4, 0, 5}}, {{-4, 0, 7}, {1, 0, 0}, 1, 1}}, 2));
    OK(earshot_impair(client, GUARD, EARSHOT_HEARING, 2));
    OK(earshot_set_detectable(client, EVE, EARSHOT_SIGHT, 0));
}

static void make_noise(void)
{
    EarshotClient *client = host.client;
    OK(earshot_set_footwork(client, BOB, 0, name(EARSHOT_MATERIALS, "gravel")));
    OK(earshot_footstep(client, SIZED(EarshotFootstep, .actor = BOB, .game_id = 1)));
    OK(earshot_impact(client, SIZED(EarshotImpact, .actor = BOB, .game_id = 2, .at = {-3, 0, 0}, .loudness = EARSHOT_LOUD)));
    OK(earshot_noise(client, SIZED(EarshotNoise, .actor = BOB, .game_id = 3, .kind = name(EARSHOT_SOUND_KINDS, "whistle"))));
    OK(earshot_noise(client, SIZED(EarshotNoise, .kind = name(EARSHOT_SOUND_KINDS, "debris"), .placed = 1, .at = {-2, 1, 2})));
    OK(earshot_start_sound(client, SIZED(EarshotNoise, .actor = EVE, .game_id = 4, .kind = name(EARSHOT_SOUND_KINDS, "engine"))));
    OK(earshot_drive(client, SIZED(EarshotDrive, .actor = EVE, .speed_m_per_s = 5, .force = 0.5F)));
    OK(earshot_stop_sound(client, EVE, 4));
    OK(earshot_ability(client, SIZED(EarshotAbility, .actor = EVE, .ultimate = 1, .seconds = 1)));
    OK(earshot_cue(client, SIZED(EarshotCue, .actor = BOB, .cue = name(EARSHOT_CUES, "alarm"))));
    OK(earshot_importance(client, SIZED(EarshotImportance, .actor = EVE, .listener = BOB, .importance = 60, .seconds = 1)));
    OK(earshot_damage(client, EVE, BOB));
    OK(earshot_wake_prop(client, CRATE));
    OK(earshot_touch(client, BOB, CRATE));
    OK(earshot_contact(client, SIZED(EarshotContact, .prop = CRATE, .force_n = 100, .speed_m_per_s = 4, .relative_speed_m_per_s = -1)));
}

static void place_parts(void)
{
    EarshotClient *client = host.client;
    const EarshotPlacement *placed = &host.latest[EARSHOT_EVENT_PLACED].as.placement;
    OK(earshot_place(client, SIZED(EarshotPlacement, .id = THING, .part = name(EARSHOT_PARTS, "stall"), .at = {4, 0, 8}, .rotation = {45})));
    UNTIL(placed->id == THING);
    CHECK(NEAR(placed->at.z, 8) && NEAR(placed->rotation.yaw_deg, 45) && name(EARSHOT_DOORS, "#7/hatch") >= EARSHOT_FIRST_PLACED_NAME);
    OK(earshot_set_mesh(client, THING, &(EarshotTriangle){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, name(EARSHOT_MATERIALS, "oak")}, 1));
    OK(earshot_place(client, SIZED(EarshotPlacement, .id = SHEET, .mesh = THING, .at = {2, 0, -2})));
    UNTIL(placed->id == SHEET && placed->mesh == THING);
    OK(earshot_place(client, SIZED(EarshotPlacement, .id = name(EARSHOT_PLACEMENTS, "kiosk"), .at = {8, 0, 2}, .rotation = {90})));
}

static void remove_parts(void)
{
    OK(earshot_unplace(host.client, THING));
    OK(earshot_unplace(host.client, SHEET));
    OK(earshot_remove_mesh(host.client, THING));
    UNTIL(host.counts[EARSHOT_EVENT_UNPLACED] == 2 && host.counts[EARSHOT_EVENT_DOOR_REMOVED]);
}

static void change_the_level(void)
{
    EarshotClient *client = host.client;
    EarshotVolume volume = {{6, 1, 6}, {0.5F, 1, 0.5F}, 30};
    OK(earshot_set_box(client, SIZED(EarshotBox, .id = THING, .volume = volume, .material = name(EARSHOT_MATERIALS, "oak"))));
    OK(earshot_set_zone(client, SIZED(EarshotZone, .id = THING, .volume = volume, .darkness = 0.5F)));
    OK(earshot_set_light(client, SIZED(EarshotLight, .id = THING, .follows = GUARD, .facing = {0, 0, 1}, .range_m = 8, .brightness = 1, .cone_deg = 60)));
    OK(earshot_switch_zone(client, name(EARSHOT_ZONES, "smoke"), 0));
    OK(earshot_switch_light(client, name(EARSHOT_LIGHTS, "torch"), 0));
    OK(earshot_move_door(client, SIZED(EarshotDoorMove, .door = name(EARSHOT_DOORS, "pane"), .flags = EARSHOT_DOOR_DESTROY)));
    OK(earshot_move_door(client, SIZED(EarshotDoorMove, .actor = BOB, .door = name(EARSHOT_DOORS, "gate"), .open = 1)));
    OK(earshot_lock_door(client, name(EARSHOT_DOORS, "gate"), 1));
    UNTIL(gate().locked && NEAR(gate().open, 1));
    EarshotKnownDoor known = {.size = sizeof known};
    UNTIL(earshot_get_known_door(client, BOB, name(EARSHOT_DOORS, "gate"), &known) == EARSHOT_OK && NEAR(known.open, 1));
    OK(earshot_known_door_at(client, 0, &known));
    int ticks = host.counts[EARSHOT_EVENT_TICK];
    UNTIL(host.counts[EARSHOT_EVENT_TICK] > ticks + 35); // for a recording to sample it all
    OK(earshot_remove_box(client, THING));
    OK(earshot_remove_zone(client, THING));
    OK(earshot_remove_light(client, THING));
}

static void ask(void)
{
    OK(earshot_ask(host.client, SIZED(EarshotQuestion, .id = 12, .listener_at = {-8, 1.6F, -8}, .source_at = {-7, 1.6F, -8}, .kind = name(EARSHOT_SOUND_KINDS, "gunshot"))));
    OK(earshot_ask_route(host.client, SIZED(EarshotRouteRequest, .actor = BOB, .to = {-4, 0, -2})));
    UNTIL(host.counts[EARSHOT_EVENT_ANSWER] && host.counts[EARSHOT_EVENT_ROUTE]);
    const EarshotAnswer *answer = &host.latest[EARSHOT_EVENT_ANSWER].as.answer;
    const EarshotRoute *route = &host.latest[EARSHOT_EVENT_ROUTE].as.route;
    CHECK(answer->id == 12 && answer->heard && answer->clear_view > 0);
    CHECK(route->actor == BOB && route->reachable && route->point_count > 0);
}

// The one rejection that is expected comes last, and so shows that there was no other.
static void end_the_round(void)
{
    OK(earshot_set_life(host.client, EVE, EARSHOT_LIFE_DEAD, 0));
    OK(earshot_remove(host.client, CRATE));
    UNTIL(actor(EVE).life == EARSHOT_LIFE_DEAD && host.counts[EARSHOT_EVENT_LIFE] && host.counts[EARSHOT_EVENT_REMOVED]);
    OK(earshot_set_team(host.client, NOBODY, 1));
    const EarshotRejected *rejected = &host.latest[EARSHOT_EVENT_REJECTED].as.rejected;
    UNTIL(rejected->subject == NOBODY);
    CHECK(host.counts[EARSHOT_EVENT_REJECTED] == 1 && rejected->reason == EARSHOT_UNKNOWN_ACTOR && strcmp(rejected->command, "set_team") == 0);
    OK(earshot_disconnect(player.client));
    OK(earshot_reset_match(host.client));
    UNTIL(host.counts[EARSHOT_EVENT_CONNECTED] == 2);
    CHECK(host.latest[EARSHOT_EVENT_RECONNECTING].as.ended.reason == EARSHOT_MATCH_RESET);
    CHECK(host.latest[EARSHOT_EVENT_CONNECTED].as.connected.resets == 1);
}

static void convert_axes(void)
{
    EarshotVec3 point = {100, 200, 300};
    OK(earshot_point_from_engine(EARSHOT_ENGINE_UNREAL, &point, &point));
    CHECK(NEAR(point.x, 1) && NEAR(point.y, 3) && NEAR(point.z, 2) && NEAR(100 * earshot_metres_per_unit(EARSHOT_ENGINE_UNREAL), 1));
    OK(earshot_point_to_engine(EARSHOT_ENGINE_UNITY, &point, &point));
    OK(earshot_direction_from_engine(EARSHOT_ENGINE_BLENDER, &point, &point));
    OK(earshot_direction_to_engine(EARSHOT_ENGINE_GODOT, &point, &point));
    CHECK(NEAR(point.x, -1) && NEAR(point.y, 2) && NEAR(point.z, -3));
    EarshotVolume volume = {{1, 2, 3}, {1, 1, 1}, 30};
    OK(earshot_volume_from_engine(EARSHOT_ENGINE_UNITY, &volume, &volume));
    CHECK(NEAR(volume.centre.x, -1) && NEAR(volume.yaw_deg, -30));
    OK(earshot_volume_to_engine(EARSHOT_ENGINE_UNITY, &volume, &volume));
    CHECK(NEAR(volume.yaw_deg, 30));
    EarshotRotation rotation;
    OK(earshot_rotation_from_engine(EARSHOT_ENGINE_GODOT, &(EarshotQuaternion){0, 1, 0, 1}, &rotation));
    CHECK(NEAR(rotation.yaw_deg, 90) && NEAR(rotation.pitch_deg, 0));
}

static void keep_packet(void *user, const EarshotPacket *packet)
{
    *(EarshotPacket *)user = *packet;
}

static EarshotStatus receive_nothing(void *user, EarshotPacket *packet)
{
    return EARSHOT_NOT_FOUND;
}

// It stands in for a server of this release, as far as the hello. embedded.c plays over a carried connection.
static void open_carried(void)
{
    enum { CONTROL = 0, OPEN = 2, HELLO = 1 };
    EarshotClient *client;
    EarshotPacket packet;
    OK(earshot_create(NULL, &client));
    OK(earshot_connect_carried(client, NULL));
    OK(earshot_update(client, 1));
    OK(earshot_take_packet(client, &packet));
    CHECK(packet.reliable && packet.bytes[0] == OPEN);
    uint32_t head = packet.length; // the kind and the attempt
    OK(earshot_give_packet(client, packet.bytes, packet.length));
    OK(earshot_update(client, 1.01));
    OK(earshot_take_packet(client, &packet));
    CHECK(packet.bytes[0] == CONTROL && packet.bytes[head] == HELLO);
    earshot_destroy(client);

    OK(earshot_create(NULL, &client));
    OK(earshot_connect_link(client, SIZED(EarshotLink, .send = keep_packet, .receive = receive_nothing, .user = &packet), NULL));
    OK(earshot_update(client, 1));
    CHECK(packet.bytes[0] == OPEN);
    earshot_destroy(client);
}

int main(int argc, char **argv)
{
    CHECK(argc == 4 && *earshot_version() && *earshot_status_text(EARSHOT_OK));
    convert_axes();
    open_carried();
    join((uint16_t)strtoul(argv[1], NULL, 10), argv[2], argv[3]);
    cast();
    relay_a_shot();
    read_minds();
    make_noise();
    place_parts();
    change_the_level();
    remove_parts();
    ask();
    end_the_round();
    earshot_destroy(relayed.client);
    earshot_destroy(player.client);
    earshot_destroy(host.client);
    puts("played");
    return 0;
}
