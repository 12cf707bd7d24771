-- First a few known sounds, for listen.py to measure; then a short visit to the manor.
local Mixer = require("sound.mixer")
local Round = require("round")
local Thief = require("thief")
local earshot = require("earshot")
local hands = require("hands")
local hud = require("draw.hud")
local level = require("level")
local map = require("map")

local game = hands.game
local start = game.mixer.start

local function hush(seconds)
    local silence = love.audio.newSource(love.sound.newSoundData(seconds * 8000, 8000))
    silence:play()
    hands.wait_for("silence", function() return not silence:isPlaying() end)
end

-- The same bottle each time, through a mixer that no server can overrule.
local function audition(bucket, side_m, low_pass_hz, wall_db, reverb)
    local mixer = Mixer.new(game.client)
    mixer:read_table()
    local kind = game.client:find_name(earshot.SOUND_KINDS, "impact")
    local sound = {kind = kind, level_db = 76, category = earshot.CATEGORY_PROPS, flags = earshot.SOUND_DETACHED}
    mixer:start(earshot.Sound(sound), earshot.Hint {bucket = bucket, reverb = reverb, acoustics = {
        apparent_at = {game.thief.x + side_m, 1.6, game.thief.z}, low_pass_hz = low_pass_hz, high_pass_hz = 20,
        loss_without_distance_db = wall_db}})
    hands.wait_for("its end", function() return love.audio.getActiveSourceCount() == 0 end)
    hush(reverb and 2 or 0.3)
end

local function at_the_start()
    return not game.needs_reset and next(game.guards) and game.thief:distance_to(unpack(map.start)) < 0.1
end

local function a_door_opens_and_a_restart_shuts_it()
    hands.go(2.4, 13)
    hands.go(3.3, 11, "space")
    local door = assert(game:door_in_reach())
    hands.wait_for("the server to see the thief there", function()
        for actor in game.director.host:actors() do
            if actor.kind == earshot.KIND_PLAYER and actor.at.z < 12 and actor.stance == earshot.STANCE_CROUCHING then
                return true
            end
        end
    end)
    hands.press("e")
    hands.wait_for("the door to open", function() return door.open == 1 end)
    hands.press("r")
    hands.wait_for("a new round", function() return door.open == 0 and at_the_start() end)
end

local function a_bottle_draws_a_guard_who_is_heard()
    local function stirred()
        for id, guard in pairs(game.guards) do
            if guard.alert > earshot.IDLE then
                return id
            end
        end
    end
    hands.wait_for("calm", function() return not stirred() end)
    local thrown_s = -math.huge
    local npc = hands.wait_for("a guard to react", function()
        if love.timer.getTime() > thrown_s + 3 then -- he may have walked off
            game.round.bottles, thrown_s = 1, love.timer.getTime()
            hands.click(12, 16)
            assert(game.round.bottles == 0)
        end
        return stirred()
    end)
    hands.wait_for("his steps to be played with a hint", function()
        for _, playing in pairs(game.mixer.playing) do
            if playing.sound.emitter == npc and playing.hint.importance > 0 and playing.source:isPlaying() then
                return true
            end
        end
    end)
end

local function a_pause_stops_the_guards()
    local function tick() return game.venue.server:get_info().tick end
    local paused_at, until_s = tick(), love.timer.getTime() + 0.5
    hands.press("p")
    assert(love.audio.getActiveSourceCount() > 0 and not game.paused[1]:isPlaying())
    hands.wait_for("a while", function() return love.timer.getTime() > until_s end)
    assert(tick() == paused_at)
    hands.press("p")
    hands.wait_for("the match to go on", function() return tick() > paused_at + 3 end)
    assert(not game.trouble)
end

local function the_picture_shows_the_thief()
    local x, y = hud.LEVEL_X + game.thief.x * hud.PER_M, hud.LEVEL_Y + game.thief.z * hud.PER_M
    local red, green, blue = hands.screenshot():getPixel(x, y)
    assert(blue > 0.3 and green > 0.3 and red < 0.2, "no thief's hood where the thief is")
end

local function a_round_can_be_won_and_lost()
    local function visit(round, place, guards)
        local thief = Thief.new(unpack(place))
        thief.walked_m = 1
        return round:update(thief, guards or {}, 1)
    end
    local round = Round.new()
    for _, jewel in ipairs(map.jewels) do
        assert(visit(round, map.start) == nil and visit(round, jewel) == "jewel")
    end
    assert(visit(round, map.start) == "escaped")
    assert(visit(Round.new(), {20, 14}, {{x = 20.8, z = 14, alert = earshot.ALERT, in_view = true}}) == "caught")

    local thief, door = Thief.new(11.5, 2), level.doors[1]
    thief:move({x = 0, z = 1, gait = earshot.GAIT_RUN}, 2)
    assert(thief.z > 2.5 and thief.z < door.top, "a shut door has to stop a run, however long the frame")
end

game.mixer.start = function() end
hands.wait_for("the manor", at_the_start)
hush(0.3)
audition(earshot.BUCKET_MEDIUM, -5, 20000, 0)
audition(earshot.BUCKET_MEDIUM, 5, 20000, 0)
audition(earshot.BUCKET_MEDIUM, 10, 20000, 0)
audition(earshot.BUCKET_HIGH, 5, 20000, 0)
audition(earshot.BUCKET_MEDIUM, 5, 20000, 20)
audition(earshot.BUCKET_MEDIUM, 5, 1500, 0)
audition(earshot.BUCKET_MEDIUM, 5, 20000, 0, {reflections_gain_db = 10, listener_decay_s = 1.5})
game.mixer.start = start

a_door_opens_and_a_restart_shuts_it()
a_bottle_draws_a_guard_who_is_heard()
a_pause_stops_the_guards()
the_picture_shows_the_thief()
a_round_can_be_won_and_lost()
