-- The player's body.
local earshot = require("earshot")
local level = require("level")
local map = require("map")

---@class Controls
---@field x number -1 to 1
---@field z number
---@field gait integer

---@class Thief
---@field x number
---@field z number
---@field heading number
---@field gait integer
---@field walked_m number
---@field private vx number
---@field private vz number
local Thief = {}
Thief.__index = Thief

local RADIUS_M = 0.35
local GRIP_PER_S = 16
local LONGEST_STEP_S = 0.04 -- a longer one could carry the thief through a door
local SPEEDS = {
    [earshot.GAIT_CROUCH] = map.speeds.crouch_m_per_s,
    [earshot.GAIT_WALK] = map.speeds.walk_m_per_s,
    [earshot.GAIT_RUN] = map.speeds.run_m_per_s,
}

---@param x number
---@param z number
---@return Thief
function Thief.new(x, z)
    return setmetatable({x = x, z = z, vx = 0, vz = 0, heading = -math.pi / 2, gait = earshot.GAIT_WALK, walked_m = 0},
                        Thief)
end

---@param controls Controls
---@param elapsed_s number
function Thief:move(controls, elapsed_s)
    local steps = math.ceil(elapsed_s / LONGEST_STEP_S)
    for _ = 1, steps do
        self:step(controls, elapsed_s / steps)
    end
end

---@private
---@param controls Controls
---@param elapsed_s number
function Thief:step(controls, elapsed_s)
    local push = SPEEDS[controls.gait] / math.max(math.sqrt(controls.x ^ 2 + controls.z ^ 2), 1)
    local grip = 1 - math.exp(-GRIP_PER_S * elapsed_s)
    self.vx = self.vx + (controls.x * push - self.vx) * grip
    self.vz = self.vz + (controls.z * push - self.vz) * grip
    local x, z = level.push_out(self.x + self.vx * elapsed_s, self.z + self.vz * elapsed_s, RADIUS_M)
    self.walked_m = self.walked_m + self:distance_to(x, z)
    self.x, self.z, self.gait = x, z, controls.gait
    if controls.x ~= 0 or controls.z ~= 0 then
        self.heading = math.atan2(self.vz, self.vx)
    end
end

---@param x number
---@param z number
---@return number
function Thief:distance_to(x, z)
    return math.sqrt((x - self.x) ^ 2 + (z - self.z) ^ 2)
end

---All that the server needs in order to make footsteps, and to work out who can see this body.
---@return earshot.Pose
function Thief:pose()
    return earshot.Pose {
        at = {self.x, 0, self.z},
        facing = {math.cos(self.heading), 0, math.sin(self.heading)},
        gait = self.gait,
        stance = self.gait == earshot.GAIT_CROUCH and earshot.STANCE_CROUCHING or earshot.STANCE_STANDING,
    }
end

return Thief
