-- The rules of one attempt: take every jewel, and get back to the start.
local earshot = require("earshot")
local map = require("map")

---@class Round
---@field outcome "escaped"|"caught"|nil
---@field time_s number since the first step
---@field jewels number[][] those still to take
---@field spare_bottles number[][] those still to pick up
---@field bottles integer in hand
---@field alarms integer
local Round = {}
Round.__index = Round

local REACH_M = 0.9
local BUMP_M, GRAB_M = 0.6, 0.95
local SAFE_S = 0.5 -- the guards' old places are still on the screen just after a reset

---@return Round
function Round.new()
    local round = {time_s = 0, jewels = {unpack(map.jewels)}, spare_bottles = {unpack(map.bottles)}}
    round.bottles, round.alarms = 2, 0
    return setmetatable(round, Round)
end

---@param things number[][]
---@param thief Thief
---@return number[]?
local function take(things, thief)
    for i, thing in ipairs(things) do
        if thief:distance_to(thing[1], thing[2]) < REACH_M then
            return table.remove(things, i)
        end
    end
end

---@param thief Thief
---@param guards table<integer, Guard>
---@param elapsed_s number
---@return "escaped"|"caught"|"jewel"|"bottle"|nil news
function Round:update(thief, guards, elapsed_s)
    if self.outcome or thief.walked_m == 0 then
        return nil
    end
    self.time_s = self.time_s + elapsed_s
    for _, guard in pairs(guards) do
        local arm_m = guard.alert == earshot.ALERT and GRAB_M or BUMP_M
        if self.time_s > SAFE_S and guard.in_view and thief:distance_to(guard.x, guard.z) < arm_m then
            self.outcome = "caught"
        end
    end
    if #self.jewels == 0 and thief:distance_to(map.start[1], map.start[2]) < REACH_M then
        self.outcome = "escaped"
    elseif take(self.jewels, thief) then
        return self.outcome or "jewel"
    elseif take(self.spare_bottles, thief) then
        self.bottles = self.bottles + 1
        return self.outcome or "bottle"
    end
    return self.outcome
end

return Round
