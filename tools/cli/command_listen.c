#include "cli.h"

#include "audio/audition.h"
#include "audio/mixdown.h"
#include "audio/wav.h"
#include "content/text/files.h"
#include "os/files.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct ListenArguments {
    const char *scene, *listener, *out, *layout;
    bool no_hints, stems;
} ListenArguments;

static const Speakers *find_layout(const char *name)
{
    const Speakers *speakers = SPEAKER_LAYOUTS;
    while (speakers->name && strcmp(speakers->name, name) != 0) {
        speakers++;
    }
    return speakers->name ? speakers : NULL;
}

// fight.wav gives fight.ada.wav. Whatever in a name could mean something in a path is written as %XX.
static const char *stem_path(Arena *arena, const char *out, const char *emitter)
{
    size_t length = strlen(out) - (path_has_extension(out, ".wav") ? strlen(".wav") : 0);
    char *path = ARENA_NEW(arena, char, length + 3 * strlen(emitter) + sizeof ".@level.wav");
    char *end = path + sprintf(path, "%.*s.%s", (int)length, out, *emitter ? "" : "@level");
    for (const unsigned char *letter = (const unsigned char *)emitter; *letter; letter++) {
        bool plain = isalnum(*letter) || *letter == '_' || *letter == '-' || *letter >= 0x80;
        end += sprintf(end, plain ? "%c" : "%%%02X", *letter);
    }
    memcpy(end, ".wav", sizeof ".wav");
    return path;
}

static void report(const Audition *audition, const MixdownOutput *takes, uint32_t take_count, float trim_db)
{
    if (audition->performance.parts.count == 0) {
        fprintf(stderr, "earshot: the listener heard nothing, so the file is silent\n");
    }
    if (trim_db < 0) {
        fprintf(stderr, "earshot: turned down by %.1f dB, so that nothing clips\n", -trim_db);
    }
    for (uint32_t i = 0; i < take_count; i++) {
        fprintf(stderr, "earshot: wrote %s, peak %.1f dBFS\n", takes[i].path, takes[i].peak_db);
    }
}

static bool write_files(const Audition *audition, const ListenArguments *given, Error *error)
{
    Arena arena = {0};
    uint32_t take_count = 1 + (given->stems ? audition->stems.count : 0);
    MixdownOutput *takes = ARENA_NEW(&arena, MixdownOutput, take_count);
    takes[0] = (MixdownOutput){.path = given->out, .stem = ALL_STEMS};
    for (uint32_t stem = 0; stem + 1 < take_count; stem++) {
        takes[stem + 1] =
            (MixdownOutput){.path = stem_path(&arena, given->out, audition->stems.items[stem].emitter), .stem = stem};
    }
    float trim_db;
    bool written =
        mixdown_write(&audition->performance, find_layout(given->layout), takes, take_count, &trim_db, error);
    if (written) {
        report(audition, takes, take_count, trim_db);
    }
    arena_free(&arena);
    return written;
}

static bool is_same_file(const char *one, const char *other)
{
    uv_stat_t a = file_status(one);
    uv_stat_t b = file_status(other);
    return file_is_same(&a, &b);
}

static bool spares_the_inputs(const Scene *scene, const char *out, Error *error)
{
    bool is_input = is_same_file(out, scene->path);
    for (uint32_t i = 0; i < scene->world->files.count; i++) {
        is_input |= is_same_file(out, scene->world->files.items[i]);
    }
    return !is_input || FAIL(error, "%s: the scene is read from this file, so it will not be overwritten", out);
}

static bool listen_to_scene(const ListenArguments *given, Error *error)
{
    Scene *scene = wav_can_create(given->out, error) ? scene_load(given->scene, NULL, error) : NULL;
    Audition audition = {0};
    bool written = scene && spares_the_inputs(scene, given->out, error) &&
                   audition_run(&audition, scene, given->listener, !given->no_hints, error) &&
                   write_files(&audition, given, error);
    audition_free(&audition);
    scene_free(scene);
    return written;
}

static bool run(const Invocation *invocation, Error *error)
{
    ListenArguments given = {.layout = SPEAKER_LAYOUTS[0].name};
    const Argument arguments[] = {
        {.name = "SCENE", .required = true, .text = &given.scene, .about = "a scene file"},
        {.name = "--listener",
         .value = "NAME",
         .required = true,
         .text = &given.listener,
         .about = "one of its players"},
        {.name = "--out", .value = "FILE", .required = true, .text = &given.out, .about = "the WAV file to write"},
        {.name = "--no-hints", .on = &given.no_hints, .about = "the plain distance mix, for comparison"},
        {.name = "--stems", .on = &given.stems, .about = "also write FILE.EMITTER.wav for each emitter that is heard"},
        {.name = "--layout",
         .value = "NAME",
         .text = &given.layout,
         .about = "hrtf (for headphones), stereo, quad, 5.1 or 7.1"},
        {0},
    };
    cli_parse(invocation, arguments);
    if (!find_layout(given.layout)) {
        error_set(error, "--layout is hrtf, stereo, quad, 5.1 or 7.1, not \"%s\"", given.layout);
        cli_refuse_usage(error->message);
    }
    return listen_to_scene(&given, error);
}

const Subcommand COMMAND_LISTEN = {
    .name = "listen",
    .summary = "render a scene from one player's ears to a WAV file",
    .about = "Renders a scene as one of its players would hear it.",
    .examples = "earshot listen tests/scenes/firefight.json --listener ada --out fight.wav\n",
    .run = run,
};
