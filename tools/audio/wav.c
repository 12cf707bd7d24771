#include "audio/wav.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BYTES_PER_SAMPLE = 2,
    FORMAT_PCM = 1,
    FORMAT_EXTENSIBLE = 0xFFFE,
};

struct WavFile {
    FILE *stream;
    char path[PATH_MAX];
    char target[PATH_MAX];     // where `path` leads, if it is a link
    char draft[PATH_MAX + 32]; // empty where there is nothing to rename or remove
};

static bool cannot_write(const char *path, Error *error)
{
    return FAIL(error, "%s: cannot be written: %s", path, strerror(errno));
}

static FILE *open_draft(WavFile *wav, bool exists)
{
    if (exists && access(wav->path, W_OK) != 0) {
        return NULL;
    }
    if (!exists || !realpath(wav->path, wav->target)) {
        memcpy(wav->target, wav->path, sizeof wav->target);
    }
    snprintf(wav->draft, sizeof wav->draft, "%s.%ld.part", wav->target, (long)getpid());
    return fopen(wav->draft, "wbx");
}

WavFile *wav_create(const char *path, Error *error)
{
    WavFile *wav = NEW(WavFile);
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (!*path || snprintf(wav->path, sizeof wav->path, "%s", path) >= PATH_MAX) {
        errno = *path ? ENAMETOOLONG : ENOENT;
    } else {
        wav->stream = exists && !S_ISREG(existing.st_mode) ? fopen(path, "wb") : open_draft(wav, exists);
    }
    if (!wav->stream) {
        cannot_write(path, error);
        free(wav);
        return NULL;
    }
    return wav;
}

bool wav_can_create(const char *path, Error *error)
{
    struct stat existing;
    if (stat(path, &existing) == 0 && S_ISFIFO(existing.st_mode)) {
        return true; // its reader would take a trial for the whole file
    }
    WavFile *trial = wav_create(path, error);
    bool created = trial != NULL;
    wav_destroy(trial);
    return created;
}

static void put(WavFile *wav, uint32_t value, int bytes)
{
    for (int i = 0; i < bytes; i++) {
        putc_unlocked((int)(value >> 8 * i & 0xFF), wav->stream);
    }
}

bool wav_begin(WavFile *wav, const Speakers *speakers, uint32_t rate_hz, uint64_t frame_count, Error *error)
{
    static const uint8_t PCM_GUID[] = {1, 0, 0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xAA, 0, 0x38, 0x9B, 0x71};
    bool extensible = speakers->channels > 2; // only that form says which speakers are meant
    uint32_t format_size = extensible ? 40 : 16;
    uint32_t frame_size = speakers->channels * BYTES_PER_SAMPLE;
    uint64_t file_size = 20 + format_size + frame_count * frame_size;
    if (file_size > UINT32_MAX) {
        return FAIL(error, "%s: a WAV file holds at most 4 GB", wav->path);
    }
    fputs("RIFF", wav->stream);
    put(wav, (uint32_t)file_size, 4);
    fputs("WAVEfmt ", wav->stream);
    put(wav, format_size, 4);
    put(wav, extensible ? FORMAT_EXTENSIBLE : FORMAT_PCM, 2);
    put(wav, speakers->channels, 2);
    put(wav, rate_hz, 4);
    put(wav, rate_hz * frame_size, 4);
    put(wav, frame_size, 2);
    put(wav, 8 * BYTES_PER_SAMPLE, 2);
    if (extensible) {
        put(wav, 22, 2);
        put(wav, 8 * BYTES_PER_SAMPLE, 2);
        put(wav, speakers->wav_mask, 4);
        fwrite(PCM_GUID, sizeof PCM_GUID, 1, wav->stream);
    }
    fputs("data", wav->stream);
    put(wav, (uint32_t)(frame_count * frame_size), 4);
    return true;
}

bool wav_write(WavFile *wav, const float *samples, uint32_t count, float gain, Error *error)
{
    for (uint32_t i = 0; i < count; i++) {
        put(wav, (uint32_t)lrintf(clamp_f(samples[i] * gain, -1, 1) * INT16_MAX), BYTES_PER_SAMPLE);
    }
    return !ferror(wav->stream) || cannot_write(wav->path, error);
}

bool wav_finish(WavFile *wav, Error *error)
{
    bool closed = fclose(wav->stream) == 0;
    wav->stream = NULL;
    return closed || cannot_write(wav->path, error);
}

bool wav_keep(WavFile *wav, Error *error)
{
    if (*wav->draft && rename(wav->draft, wav->target) != 0) {
        return cannot_write(wav->path, error);
    }
    *wav->draft = '\0';
    return true;
}

void wav_destroy(WavFile *wav)
{
    if (!wav) {
        return;
    }
    if (wav->stream) {
        fclose(wav->stream);
    }
    if (*wav->draft) {
        unlink(wav->draft);
    }
    free(wav);
}
