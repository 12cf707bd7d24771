#include "audio/renderer.h"

#include "audio/reverbs.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>
#include <string.h>
#include <uv.h>

// OpenAL stops a source's gain at 1, so everything is played this much lower and raised afterwards.
#define HEADROOM 16.0F
#define LOOP_FADE_S 0.02F
// Through an HRTF, OpenAL Soft plays a reverb 3.5 dB louder against a dry sound than it does through speakers.
#define HRTF_REVERB_GAIN 0.67F

enum {
    MAX_VOICES = 128,
    DIRECT = EARSHOT_TAPS, // a voice's sources are its taps, and then the sound itself
    SOURCES_PER_VOICE,
};

typedef struct RenderVoice {
    const Part *part; // null while it is free
    float priority;
    ALuint sources[SOURCES_PER_VOICE], buffers[SOURCES_PER_VOICE]; // 0 for a tap with no wall
} RenderVoice;

typedef struct Renderer {
    const Performance *performance;
    const Speakers *speakers;
    ALCdevice *device;
    ALCcontext *context;
    ALuint filter;
    Reverbs reverbs;
    RenderVoice voices[MAX_VOICES];
    PcmBuffer dry, delayed, output;
} Renderer;

static bool is_surround(const Speakers *speakers)
{
    return speakers->channels > 2;
}

static bool open_device(Renderer *renderer, Error *error)
{
    static const ALCint LAYOUTS[] = {
        [2] = ALC_STEREO_SOFT, [4] = ALC_QUAD_SOFT, [6] = ALC_5POINT1_SOFT, [8] = ALC_7POINT1_SOFT};
    // clang-format off
    const ALCint attributes[] = {
        ALC_FORMAT_CHANNELS_SOFT, LAYOUTS[renderer->speakers->channels],
        ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
        ALC_FREQUENCY, SAMPLE_RATE_HZ,
        ALC_HRTF_SOFT, renderer->speakers->hrtf,
        ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE,
        ALC_MONO_SOURCES, MAX_VOICES * SOURCES_PER_VOICE,
        0};
    // clang-format on
    uv_os_setenv("ALSOFT_DRIVERS", "null"); // or OpenAL would contact the desktop's sound server, to no purpose
    renderer->device = alcLoopbackOpenDeviceSOFT(NULL);
    renderer->context = renderer->device ? alcCreateContext(renderer->device, attributes) : NULL;
    if (!renderer->context || !alcMakeContextCurrent(renderer->context)) {
        return FAIL(error, "OpenAL Soft could not open a loopback device for the layout %s", renderer->speakers->name);
    }
    ALCint hrtf_on = ALC_FALSE;
    alcGetIntegerv(renderer->device, ALC_HRTF_SOFT, 1, &hrtf_on);
    if (renderer->speakers->hrtf && !hrtf_on) {
        return FAIL(error, "OpenAL Soft has no HRTF data, or alsoft.conf turns HRTF off; try --layout stereo");
    }
    alDistanceModel(AL_NONE); // a keyframe's level has the distance in it, for the taps' sake
    alGenFilters(1, &renderer->filter);
    alFilteri(renderer->filter, AL_FILTER_TYPE, AL_FILTER_BANDPASS);
    return true;
}

static void voice_stop(RenderVoice *voice)
{
    for (int i = 0; i < SOURCES_PER_VOICE; i++) {
        if (voice->sources[i]) {
            alDeleteSources(1, &voice->sources[i]);
            alDeleteBuffers(1, &voice->buffers[i]);
        }
    }
    *voice = (RenderVoice){0};
}

static void close_device(Renderer *renderer)
{
    if (renderer->context) {
        for (int i = 0; i < MAX_VOICES; i++) {
            voice_stop(&renderer->voices[i]);
        }
        reverbs_release(&renderer->reverbs, INFINITY);
        alDeleteFilters(renderer->filter != 0, &renderer->filter);
        alcMakeContextCurrent(NULL);
        alcDestroyContext(renderer->context);
    }
    if (renderer->device) {
        alcCloseDevice(renderer->device);
    }
}

static uint32_t samples_in(const Performance *performance, uint32_t frame)
{
    return (uint32_t)(samples_before(performance, frame + 1) - samples_before(performance, frame));
}

static void synthesise(const Performance *performance, const Part *part, PcmBuffer *dry)
{
    if (!(part->sound.flags & EARSHOT_SOUND_RUNNING)) {
        synth_one_shot(&part->sound, &part->variations.items[0], dry);
        return;
    }
    SynthLoop loop = {0};
    dry->count = 0;
    for (uint32_t i = 0; i < part->variations.count; i++) {
        synth_loop(&loop, &part->variations.items[i], samples_in(performance, part->first_frame + i), dry);
    }
    uint32_t fade = min_u32((uint32_t)(LOOP_FADE_S * SAMPLE_RATE_HZ), dry->count);
    for (uint32_t i = 0; i < fade; i++) {
        dry->items[dry->count - 1 - i] *= (float)i / (float)fade;
    }
}

static void add_source(RenderVoice *voice, int which, const PcmBuffer *samples, uint32_t channels)
{
    static const ALenum FORMATS[] = {
        [1] = AL_FORMAT_MONO_FLOAT32, [4] = AL_FORMAT_QUAD32, [6] = AL_FORMAT_51CHN32, [8] = AL_FORMAT_71CHN32};
    alGenBuffers(1, &voice->buffers[which]);
    alBufferData(voice->buffers[which], FORMATS[channels], samples->items, (ALsizei)(samples->count * sizeof(float)),
                 SAMPLE_RATE_HZ);
    alGenSources(1, &voice->sources[which]);
    alSourcei(voice->sources[which], AL_BUFFER, (ALint)voice->buffers[which]);
    alSourcei(voice->sources[which], AL_DIRECT_CHANNELS_SOFT, channels > 1);
    alSourcei(voice->sources[which], AL_SOURCE_RELATIVE, which != DIRECT);
}

// In a surround layout a tap is written to its own speaker's channel, since panning would spread it.
static void add_tap(Renderer *renderer, RenderVoice *voice, int tap, const EarshotOpenal *mix)
{
    uint32_t channels = is_surround(renderer->speakers) ? renderer->speakers->channels : 1;
    uint32_t delay = (uint32_t)lroundf(mix->tap_delay_s[tap] * SAMPLE_RATE_HZ);
    PcmBuffer *delayed = &renderer->delayed;
    ARRAY_RESERVE(delayed, (size_t)(delay + renderer->dry.count) * channels);
    delayed->count = (delay + renderer->dry.count) * channels;
    memset(delayed->items, 0, delayed->count * sizeof(float));
    for (uint32_t i = 0; i < renderer->dry.count; i++) {
        delayed->items[(delay + i) * channels + renderer->speakers->tap_channels[tap]] = renderer->dry.items[i];
    }
    add_source(voice, tap, delayed, channels);
    EarshotVec3 towards = mix->tap_direction[tap];
    alSource3f(voice->sources[tap], AL_POSITION, towards.x, towards.y, towards.z);
}

// A free voice, or else the one of lowest priority if that is lower than `priority`.
static RenderVoice *claim_voice(Renderer *renderer, float priority)
{
    RenderVoice *lowest = &renderer->voices[0];
    for (int i = 0; i < MAX_VOICES && lowest->part; i++) {
        RenderVoice *voice = &renderer->voices[i];
        lowest = !voice->part || voice->priority < lowest->priority ? voice : lowest;
    }
    if (lowest->part && lowest->priority >= priority) {
        return NULL;
    }
    voice_stop(lowest);
    return lowest;
}

// A part of another stem takes its voice in silence, so that a stem loses the same sounds as the whole does.
static void start_part(Renderer *renderer, const Part *part, bool audible)
{
    const Keyframe *first = &part->keyframes.items[0];
    RenderVoice *voice = claim_voice(renderer, first->priority);
    if (!voice) {
        return;
    }
    *voice = (RenderVoice){.part = part, .priority = first->priority};
    if (!audible) {
        return;
    }
    synthesise(renderer->performance, part, &renderer->dry);
    add_source(voice, DIRECT, &renderer->dry, 1);
    for (int tap = 0; tap < EARSHOT_TAPS; tap++) {
        if (first->mix.tap_gain[tap] > 0 && !(part->sound.flags & EARSHOT_SOUND_RUNNING)) {
            add_tap(renderer, voice, tap, &first->mix);
        }
    }
}

// A silent voice asks for its reverb too, so that a stem has the same ones as the whole.
static void update_voice(Renderer *renderer, RenderVoice *voice, uint32_t age, double now_s)
{
    const Keyframe *now = &voice->part->keyframes.items[age];
    ALuint reverb = reverbs_slot_for(&renderer->reverbs, &now->mix, now_s);
    voice->priority = now->priority;
    if (!voice->sources[DIRECT]) {
        return;
    }
    alFilterf(renderer->filter, AL_BANDPASS_GAINHF, now->mix.gain_hf);
    alFilterf(renderer->filter, AL_BANDPASS_GAINLF, now->mix.gain_lf);
    alFilterf(renderer->filter, AL_BANDPASS_GAIN, now->mix.reverb_send);
    alSource3i(voice->sources[DIRECT], AL_AUXILIARY_SEND_FILTER, (ALint)reverb, 0, (ALint)renderer->filter);
    alFilterf(renderer->filter, AL_BANDPASS_GAIN, now->mix.dry);
    alSource3f(voice->sources[DIRECT], AL_POSITION, now->offset.x, now->offset.y, now->offset.z);
    for (int i = 0; i < SOURCES_PER_VOICE; i++) {
        if (!voice->sources[i]) {
            continue;
        }
        float gain = now->level * now->mix.gain * (i == DIRECT ? 1 : now->mix.tap_gain[i]);
        alSourcef(voice->sources[i], AL_GAIN, gain / HEADROOM);
        alSourcei(voice->sources[i], AL_DIRECT_FILTER, (ALint)renderer->filter);
        if (age == 0) {
            alSourcePlay(voice->sources[i]);
        }
    }
}

static void render_frame(Renderer *renderer, uint32_t frame)
{
    double now_s = (double)frame / renderer->performance->frame_hz;
    Vec3 facing = vec3_unit_or(vec3_flat(renderer->performance->frames.items[frame].facing), vec3(0, 0, -1));
    alListenerfv(AL_ORIENTATION, (const ALfloat[]){facing.x, facing.y, facing.z, 0, 1, 0});
    for (RenderVoice *voice = renderer->voices; voice < renderer->voices + MAX_VOICES; voice++) {
        if (voice->part && frame - voice->part->first_frame >= voice->part->keyframes.count) {
            voice_stop(voice);
        } else if (voice->part) {
            update_voice(renderer, voice, frame - voice->part->first_frame, now_s);
        }
    }
    reverbs_release(&renderer->reverbs, now_s);
    PcmBuffer *output = &renderer->output;
    uint32_t count = samples_in(renderer->performance, frame);
    ARRAY_RESERVE(output, (size_t)count * renderer->speakers->channels);
    output->count = count * renderer->speakers->channels;
    alcRenderSamplesSOFT(renderer->device, output->items, (ALCsizei)count);
    for (uint32_t i = 0; i < output->count; i++) {
        output->items[i] *= HEADROOM;
    }
}

static bool play(Renderer *renderer, uint32_t stem, AudioSink *sink, void *context, Error *error)
{
    const Performance *performance = renderer->performance;
    uint32_t next = 0;
    for (uint32_t frame = 0; frame < performance->frames.count; frame++) {
        for (; next < performance->parts.count && performance->parts.items[next].first_frame == frame; next++) {
            const Part *part = &performance->parts.items[next];
            start_part(renderer, part, stem == ALL_STEMS || part->stem == stem);
        }
        render_frame(renderer, frame);
        ALenum problem = alGetError();
        if (problem != AL_NO_ERROR) {
            return FAIL(error, "OpenAL Soft failed: %s", alGetString(problem));
        }
        if (!sink(context, renderer->output.items, samples_in(performance, frame), error)) {
            return false;
        }
    }
    return true;
}

bool renderer_render(const Performance *performance, const Speakers *speakers, uint32_t stem, AudioSink *sink,
                     void *context, Error *error)
{
    Renderer *renderer = NEW(Renderer);
    renderer->performance = performance;
    renderer->speakers = speakers;
    renderer->reverbs.gain = speakers->hrtf ? HRTF_REVERB_GAIN : 1;
    bool played = open_device(renderer, error) && play(renderer, stem, sink, context, error);
    close_device(renderer);
    ARRAY_FREE(&renderer->dry);
    ARRAY_FREE(&renderer->delayed);
    ARRAY_FREE(&renderer->output);
    free(renderer);
    return played;
}
