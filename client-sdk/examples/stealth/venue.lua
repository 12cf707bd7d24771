-- Where the match runs: inside this game, or on a dedicated server. Nothing else in the game knows which.
local earshot = require("earshot")

---@class Venue
---@field port integer? of a dedicated server on this machine
---@field server earshot.Server? otherwise
---@field private level earshot.Level?
local Venue = {}
Venue.__index = Venue

---@param port integer?
---@return Venue
function Venue.new(port)
    local venue = setmetatable({port = port}, Venue)
    if not port then
        venue.level = assert(earshot.level_create {settings = require("world")})
        -- The game shows the whole manor, so its player is told of every guard.
        venue.server = assert(earshot.server_create(venue.level, {no_withholding = true}))
    end
    return venue
end

---@param options table
---@return earshot.Client
function Venue:join(options)
    local client = assert(earshot.create(options))
    if self.server then
        assert(client:connect_local(self.server))
    else
        assert(client:connect("127.0.0.1", self.port))
    end
    return client
end

---@param elapsed_s number
---@return string? trouble why there is no match to join just now
function Venue:step(elapsed_s)
    if not self.server then
        return nil
    elseif not self.server:step(elapsed_s) then
        return earshot.text(assert(self.server:get_info()).failure.text)
    end
    local progress = assert(self.level:get_progress())
    return progress.state == earshot.LEVEL_BAKING and ("baking the manor: %d%%"):format(progress.done * 100) or nil
end

function Venue:close()
    if self.server then
        self.server:destroy()
        self.level:destroy()
    end
end

return Venue
