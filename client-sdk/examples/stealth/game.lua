-- The frame loop, and all that passes between the player and the server. Read this file first.
local Director = require("director")
local Mixer = require("sound.mixer")
local Round = require("round")
local Thief = require("thief")
local Venue = require("venue")
local earshot = require("earshot")
local level = require("level")
local map = require("map")

---@class Guard
---@field x number
---@field z number
---@field heading number
---@field alert integer
---@field awareness number 0 to 1
---@field in_view boolean false for one that is only heard, whose place is then a guess

---Something to show for a while.
---@class Effect
---@field kind "ring"|"arrival"|"bark"|"bottle"|"shards"
---@field age_s number
---@field life_s number
---@field [string] any

---@class Game
---@field venue Venue
---@field client earshot.Client
---@field director Director
---@field mixer Mixer
---@field thief Thief
---@field round Round
---@field guards table<integer, Guard>
---@field effects Effect[]
---@field trouble string? why the game cannot be played just now
---@field paused love.Source[]? while the game is: the sounds that were playing
---@field private needs_reset boolean
local Game = {}
Game.__index = Game

local RENDER_DELAY_S = 0.1
local DOOR_REACH_M, DOOR_SWING_PER_S = 1.8, 6
local THROW_M, THROW_M_PER_S = 11, 13
local SMASH_HEIGHT_M = 1.7 -- over the crates, so that a guard goes to the place and not to the corner that hides it

---@param port integer? of a dedicated server; without one the game plays solo
---@return Game
function Game.new(port)
    local venue = Venue.new(port)
    local client = venue:join {name = "thief"}
    local game = {venue = venue, client = client, director = Director.new(venue), mixer = Mixer.new(client)}
    setmetatable(game, Game)
    game:restart()
    return game
end

function Game:restart()
    self.thief, self.round = self.thief or Thief.new(map.start[1], map.start[2]), Round.new()
    self.guards, self.effects, self.needs_reset = {}, {}, true
    self.thief.walked_m = 0
end

function Game:quit()
    self.client:destroy()
    self.director.host:destroy()
    self.venue:close()
end

---Only a match of one's own can be paused.
function Game:toggle_pause()
    if self.paused then
        love.audio.play(self.paused)
        self.paused = nil
    elseif self.venue.server then
        self.paused = love.audio.pause()
    end
end

---@private
---@param effect table
function Game:show(effect)
    effect.age_s = 0
    table.insert(self.effects, effect)
end

---@private
---@param heard earshot.SoundEvent
function Game:hear(heard)
    local sound, acoustics = heard.sound, heard.hint.acoustics
    local x, z = acoustics.apparent_at.x, acoustics.apparent_at.z
    self.mixer:start(sound, heard.hint)
    if sound.emitter ~= earshot.SELF then
        local level_db = sound.level_db - acoustics.loss_db
        self:show {kind = "arrival", life_s = 0.6, x = x, z = z, level_db = level_db, category = sound.category}
    elseif bit.band(sound.flags, earshot.SOUND_DETACHED) == 0 then
        local carries_m = math.min(10 ^ ((sound.level_db - map.hearing.threshold_db) / 20), map.hearing.range_m)
        self:show {kind = "ring", life_s = 0.55, x = self.thief.x, z = self.thief.z, radius_m = carries_m}
    end
end

---@private
---@param event earshot.Event
function Game:handle(event)
    if event.type == earshot.EVENT_CONNECTED then
        self.mixer:read_table()
    elseif event.type == earshot.EVENT_SOUND then
        self:hear(event.as.sound)
    elseif event.type == earshot.EVENT_CORRECTED then
        self.thief.x, self.thief.z = event.as.corrected.at.x, event.as.corrected.at.z
    elseif event.type == earshot.EVENT_BARK then
        self:show {kind = "bark", life_s = 2.2, npc = event.as.bark.npc, reason = event.as.bark.reason}
    elseif event.type == earshot.EVENT_PERCEPT and event.as.percept.what == earshot.SEEN and not self.round.outcome then
        self.round.alarms = self.round.alarms + 1
        self.mixer:cue("spotted")
    end
end

---@private
function Game:read_guards()
    self.guards = {}
    for actor in self.client:actors() do
        if actor.kind == earshot.KIND_NPC then
            local smooth = self.client:get_actor_between(actor.id, RENDER_DELAY_S) or actor
            local meter = self.client:get_meter(actor.id, earshot.SELF)
            self.guards[actor.id] = {
                x = smooth.at.x, z = smooth.at.z, heading = math.atan2(smooth.facing.z, smooth.facing.x),
                alert = actor.alert, awareness = meter and meter.awareness or 0,
                in_view = actor.knowledge == earshot.IN_VIEW,
            }
        end
    end
end

---@private
---@param elapsed_s number
function Game:swing_doors(elapsed_s)
    local step = DOOR_SWING_PER_S * elapsed_s
    for _, door in ipairs(level.doors) do
        local state = self.client:get_door(self.client:find_name(earshot.DOORS, door.name))
        door.open = math.min(math.max(state and state.open or 0, door.open - step), door.open + step)
    end
end

---@private
---@param elapsed_s number
function Game:age_effects(elapsed_s)
    for i = #self.effects, 1, -1 do
        local effect = self.effects[i]
        effect.age_s = effect.age_s + elapsed_s
        if effect.age_s >= effect.life_s and table.remove(self.effects, i).kind == "bottle" then
            self.client:impact {at = {effect.x, SMASH_HEIGHT_M, effect.z}, loudness = earshot.LOUD}
            self:show {kind = "shards", life_s = 6, x = effect.x, z = effect.z}
            self:show {kind = "ring", life_s = 0.9, x = effect.x, z = effect.z, radius_m = map.hearing.range_m}
        end
    end
end

---@param controls Controls
---@param elapsed_s number
function Game:update(controls, elapsed_s)
    if self.paused then
        return -- nothing happens in the server between its steps
    end
    local venue_trouble = self.venue:step(elapsed_s)
    self.director:update()
    self.client:update(earshot.clock_s())
    for event in self.client:events() do
        self:handle(event)
    end
    self.mixer:update(self.thief.x, self.thief.z, elapsed_s)

    local connection = assert(self.client:get_connection())
    if connection.state ~= earshot.CONNECTED then
        self.trouble = venue_trouble
            or connection.reason == earshot.OK and "connecting" or earshot.text(connection.explanation)
        return
    end
    self.trouble = nil
    self.needs_reset = self.needs_reset and not self.director:reset()
    self:read_guards()
    self:swing_doors(elapsed_s)
    self:age_effects(elapsed_s)

    if not self.round.outcome and not self.needs_reset then
        self.thief:move(controls, elapsed_s)
        self.mixer:cue(self.round:update(self.thief, self.guards, elapsed_s))
    end
    self.client:set_pose(self.thief:pose())
    self.client:flush()
end

---@return Door?
function Game:door_in_reach()
    for _, door in ipairs(level.doors) do
        if self.thief:distance_to(level.centre(door)) < DOOR_REACH_M then
            return door
        end
    end
end

function Game:use_door()
    local door = self:door_in_reach()
    if door and not self.round.outcome then
        local name = self.client:find_name(earshot.DOORS, door.name)
        self.client:move_door {door = name, open = door.open < 0.5 and 1 or 0}
    end
end

---@param tile Tile
local function stops_a_bottle(tile)
    return tile.height_m > 2
end

---Where a bottle that is aimed at a place would land.
---@param x number
---@param z number
---@return number x, number z
function Game:landing(x, z)
    local thief = self.thief
    local angle, aimed_m = math.atan2(z - thief.z, x - thief.x), math.min(thief:distance_to(x, z), THROW_M)
    local flown_m = level.cast(thief.x, thief.z, angle, aimed_m + 0.2, stops_a_bottle) - 0.2
    return thief.x + math.cos(angle) * flown_m, thief.z + math.sin(angle) * flown_m
end

---@param x number
---@param z number
function Game:throw_at(x, z)
    if self.round.bottles > 0 and not self.round.outcome and not self.trouble then
        x, z = self:landing(x, z)
        local flight_s = 0.2 + self.thief:distance_to(x, z) / THROW_M_PER_S
        self.round.bottles = self.round.bottles - 1
        self:show {kind = "bottle", life_s = flight_s, x = x, z = z, from_x = self.thief.x, from_z = self.thief.z}
    end
end

return Game
