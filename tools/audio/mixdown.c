#include "audio/mixdown.h"

#include "audio/wav.h"
#include "base/decibels.h"
#include "os/process.h"

#include <signal.h>

#define CEILING_DB (-1.0F)
#define SILENCE 1e-6F

typedef struct MixdownPass {
    const Performance *performance;
    const Speakers *speakers;
    float peak;
    float gain;
    WavFile *wav; // null while measuring
} MixdownPass;

static volatile sig_atomic_t interrupted;

static void note_interruption(int signal_number)
{
    interrupted = signal_number;
}

static bool take_samples(void *context, const float *samples, uint32_t frame_count, Error *error)
{
    MixdownPass *pass = context;
    uint32_t count = frame_count * pass->speakers->channels;
    for (uint32_t i = 0; i < count; i++) {
        pass->peak = max_f(pass->peak, fabsf(samples[i]));
    }
    if (interrupted) {
        return FAIL(error, "interrupted; nothing was written");
    }
    return !pass->wav || wav_write(pass->wav, samples, count, pass->gain, error);
}

static bool render_take(MixdownPass *pass, const MixdownOutput *take, Error *error)
{
    return renderer_render(pass->performance, pass->speakers, take->stem, take_samples, pass, error);
}

static bool write_take(MixdownPass *pass, MixdownOutput *take, WavFile **wav, Error *error)
{
    uint64_t length = samples_before(pass->performance, pass->performance->frames.count);
    pass->peak = SILENCE;
    pass->wav = *wav = wav_create(take->path, error);
    bool written = *wav && wav_begin(*wav, pass->speakers, SAMPLE_RATE_HZ, length, error) &&
                   render_take(pass, take, error) && wav_finish(*wav, error);
    take->peak_db = db_from_amplitude(pass->peak * pass->gain);
    return written;
}

static bool write_takes(MixdownPass *pass, MixdownOutput *takes, uint32_t take_count, Error *error)
{
    WavFile **wavs = NEW_ARRAY(WavFile *, take_count);
    bool well = true;
    for (uint32_t i = 0; well && i < take_count; i++) {
        well = write_take(pass, &takes[i], &wavs[i], error);
    }
    for (uint32_t i = 0; i < take_count; i++) {
        well = well && wav_keep(wavs[i], error);
        wav_destroy(wavs[i]);
    }
    free(wavs);
    return well;
}

bool mixdown_write(const Performance *performance, const Speakers *speakers, MixdownOutput *takes, uint32_t take_count,
                   float *trim_db, Error *error)
{
    MixdownPass pass = {.performance = performance, .speakers = speakers, .peak = SILENCE};
    for (uint32_t i = 0; i < take_count; i++) {
        if (!render_take(&pass, &takes[i], error)) {
            return false;
        }
    }
    *trim_db = min_f(CEILING_DB - db_from_amplitude(pass.peak), 0);
    pass.gain = amplitude_from_db(*trim_db);

    // Left to themselves, these would end the process with the drafts still on disk.
    void (*on_interrupt)(int) = signal(SIGINT, note_interruption);
    void (*on_terminate)(int) = signal(SIGTERM, note_interruption);
    process_survive_failed_writes();
    bool written = write_takes(&pass, takes, take_count, error);
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_terminate);
    return written;
}
