-- Sets the stage for another round. A player may not, so this is a second client, in the host's role: in a multiplayer
-- game it would be part of the game's own server.
local earshot = require("earshot")
local level = require("level")
local map = require("map")

---@class Director
---@field host earshot.Client
local Director = {}
Director.__index = Director

---@param venue Venue
---@return Director
function Director.new(venue)
    return setmetatable({host = venue:join {role = earshot.ROLE_HOST, name = "director"}}, Director)
end

function Director:update()
    self.host:update(earshot.clock_s())
    for event in self.host:events() do
        if event.type == earshot.EVENT_REJECTED then
            local rejected = event.as.rejected
            io.stderr:write(earshot.text(rejected.command), ": ", earshot.status_text(rejected.reason), "\n")
        end
    end
end

---@param host earshot.Client
---@param npc earshot.Actor
local function send_back(host, npc)
    for _, guard in ipairs(map.guards) do
        if host:find_name(earshot.NPCS, guard.name) == npc.name then
            local post, facing = guard.stops[1], guard.facing
            host:teleport {actor = npc.id, to = {post[1], 0, post[2]}, facing = {facing[1], 0, facing[2]}}
            host:forget(npc.id, 0)
            host:set_alert(npc.id, earshot.IDLE)
            host:set_routine(npc.id, npc.name)
        end
    end
end

---@return boolean done false while the host has yet to learn of the player
function Director:reset()
    local found = false
    for actor in self.host:actors() do
        if actor.kind == earshot.KIND_PLAYER then
            found = true
            self.host:teleport {actor = actor.id, to = {map.start[1], 0, map.start[2]}}
        elseif actor.kind == earshot.KIND_NPC then
            send_back(self.host, actor)
        end
    end
    for _, door in ipairs(level.doors) do
        self.host:move_door {door = self.host:find_name(earshot.DOORS, door.name), flags = earshot.DOOR_SILENT}
    end
    return found
end

return Director
