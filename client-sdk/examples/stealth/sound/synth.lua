-- Every sound in the game, as a function of time.
local synth = {}

local RATE_HZ = 32000
local VARIANTS = 3

local function noise()
    return love.math.random() * 2 - 1
end

local function sine(hz, t)
    return math.sin(2 * math.pi * hz * t)
end

---A sharp start at t = 0, and then a decay.
local function strike(t, decay_s)
    return t < 0 and 0 or math.min(t / 0.002, 1) * math.exp(-t / decay_s)
end

---@return fun(input: number): number resonator
local function band(hz, width_hz)
    local radius = math.exp(-math.pi * width_hz / RATE_HZ)
    local feedback, y1, y2 = 2 * radius * math.cos(2 * math.pi * hz / RATE_HZ), 0, 0
    local gain = (1 - radius) * math.sin(2 * math.pi * hz / RATE_HZ)
    return function(input)
        y1, y2 = gain * input + feedback * y1 - radius * radius * y2, y1
        return y1
    end
end

---@alias Timbre fun(): number, fun(t: number): number gives a length in seconds, and a wave

---@return Timbre
local function step(thud_hz, scuff_hz, scuff_s, grit)
    return function()
        local scuff = band(scuff_hz, scuff_hz)
        return 0.3, function(t)
            local grains = noise() * (love.math.random() < 0.03 and 1 + grit or 1)
            local heel_and_toe = strike(t, scuff_s) + 0.5 * strike(t - 0.07, scuff_s)
            return 0.3 * sine(thud_hz, t) * strike(t, 0.025) + 2 * scuff(grains) * heel_and_toe
        end
    end
end

---A vowel, with a pitch that slides.
---@return Timbre
local function voice(seconds, from_hz, to_hz, formant_hz)
    return function()
        local low, high, air = band(formant_hz, 110), band(formant_hz * 2.6, 160), band(3200, 500)
        local phase, throat = 0, 1 + 0.12 * noise()
        return seconds, function(t)
            phase = (phase + throat * (from_hz + (to_hz - from_hz) * (t / seconds) ^ 2) / RATE_HZ) % 1
            local buzz = phase - 0.5 + noise() * (0.05 + strike(t, 0.04))
            return (low(buzz) + high(buzz) + air(buzz)) * math.sin(math.pi * t / seconds) ^ 0.6
        end
    end
end

---Plucked notes, in semitones from A. What rings on past the end of a loop is heard at its start.
---@return Timbre
local function tune(beat_s, notes, loops)
    return function()
        return #notes * beat_s + (loops and 0 or 0.9), function(t)
            local sum, beat = 0, math.floor(t / beat_s)
            for i = beat - (loops and 5 or beat), beat do
                local note, age_s = notes[(loops and i % #notes or i) + 1], t - i * beat_s
                if note then
                    local hz = 440 * 2 ^ (note / 12)
                    sum = sum + sine(hz, age_s) * strike(age_s, 0.25) + 0.4 * sine(hz * 3, age_s) * strike(age_s, 0.1)
                        + 0.3 * sine(hz * 8.2, age_s) * strike(age_s, 0.05)
                end
            end
            return sum
        end
    end
end

---@type Timbre
local function glass()
    local shards = {}
    for i = 1, 14 do
        shards[i] = {hz = 2200 + 6000 * love.math.random(), at_s = 0.35 * love.math.random() ^ 2}
    end
    return 0.7, function(t)
        local sum = 1.5 * noise() * strike(t, 0.04) + sine(620, t) * strike(t, 0.03)
        for _, shard in ipairs(shards) do
            sum = sum + 0.3 * sine(shard.hz, t) * strike(t - shard.at_s, 0.06)
        end
        return sum
    end
end

---@type Timbre
local function creak()
    local hinge, latch = band(950, 120), band(3000, 1500)
    return 0.45, function(t)
        local slip = (70 * t + 160 * t * t) % 1 < 0.03 and 3 or 0
        return hinge(slip) * math.sin(math.pi * t / 0.45) + (latch(noise()) + 0.4 * sine(110, t)) * strike(t, 0.03)
    end
end

---@type Timbre
local function water()
    local spray, drop_hz, drop_s = band(3500, 5000), 0, 0
    return 3, function(t)
        if t > drop_s + 0.05 and t < 2.9 then
            drop_hz, drop_s = 600 + 1400 * love.math.random(), t + 0.04 * love.math.random()
        end
        local age_s = t - drop_s
        return spray(noise()) + 0.25 * sine(drop_hz * (1 + 8 * age_s), age_s) * strike(age_s, 0.012)
    end
end

---@type table<string, Timbre>
local TIMBRES = {
    step_on_grass = step(70, 3000, 0.04, 1),
    step_on_gravel = step(80, 2600, 0.06, 9),
    step_on_tile = step(210, 3400, 0.008, 0),
    step_on_wood = step(130, 700, 0.015, 0),
    step_on_carpet = step(65, 350, 0.03, 0),
    other = step(120, 1800, 0.012, 1),
    impact = glass,
    door = creak,
    water = water,
    speech = voice(0.35, 105, 165, 520),
    shout = voice(0.5, 235, 170, 720),
    music = tune(0.3, {-12, 3, 7, 12, 7, 3, -16, 3, 8, 12, 8, 3, -19, 5, 8, 14, 12, 8, -17, 2, 7, 11, 14, 11}, true),
    bottle = tune(0.06, {10, 15}),
    jewel = tune(0.07, {7, 12, 16, 19}),
    spotted = tune(0.02, {12, 13, 18}),
    caught = tune(0.2, {-9, -10, -11, -18}),
    escaped = tune(0.12, {0, 4, 7, 12, 7, 12, 16}),
}

---@param timbre Timbre
---@return love.Source
local function render(timbre)
    local seconds, wave = timbre()
    local samples, peak = {}, 0
    for i = 1, seconds * RATE_HZ do
        samples[i] = wave((i - 1) / RATE_HZ)
        peak = math.max(peak, math.abs(samples[i]))
    end
    local data = love.sound.newSoundData(#samples, RATE_HZ, 16, 1) -- only mono is positioned
    for i, sample in ipairs(samples) do
        data:setSample(i - 1, sample / peak)
    end
    return love.audio.newSource(data)
end

local takes = {} ---@type table<string, love.Source[]>
for name, timbre in pairs(TIMBRES) do
    takes[name] = {render(timbre)}
    for i = 2, takes[name][1]:getDuration() < 0.8 and VARIANTS or 1 do
        takes[name][i] = render(timbre)
    end
end

---@param name string?
---@param variant integer from 0
---@return love.Source
function synth.source(name, variant)
    local choices = takes[name] or takes.other
    return choices[variant % #choices + 1]:clone()
end

return synth
