-- A small stealth game whose guards and mix come from an Earshot server. ./play starts both.
-- Usage: love FOLDER LIBRARY PORT
package.path = love.filesystem.getSource() .. "/../../bindings/lua/?.lua;" .. package.path
local Game = require("game")
local earshot = require("earshot")
local picture = require("draw.picture")

local LONGEST_FRAME_S = 0.25 -- after a longer stall the thief does not catch up

local game ---@type Game

---@param arguments string[]
function love.load(arguments)
    local port = assert(tonumber(arguments[2]), "start the game with ./play, or give it a library and a port")
    earshot.load(arguments[1])
    game = Game.new(math.floor(port))
    picture.fit(love.graphics.getDimensions())
end

---@return Controls
local function read_controls()
    local function held(...)
        return love.keyboard.isScancodeDown(...) and 1 or 0
    end
    local gait = earshot.GAIT_WALK
    if held("lshift", "rshift") == 1 then
        gait = earshot.GAIT_RUN
    elseif held("lctrl", "rctrl", "c", "space") == 1 then
        gait = earshot.GAIT_CROUCH
    end
    return {x = held("d", "right") - held("a", "left"), z = held("s", "down") - held("w", "up"), gait = gait}
end

function love.update(elapsed_s)
    game:update(read_controls(), math.min(elapsed_s, LONGEST_FRAME_S))
end

function love.draw()
    picture.draw(game)
end

function love.keypressed(_, scancode)
    if scancode == "e" then
        game:use_door()
    elseif scancode == "r" then
        game:restart()
    elseif scancode == "escape" then
        love.event.quit()
    end
end

function love.mousepressed(x, y)
    game:throw_at(picture.to_level(x, y))
end

function love.resize(width, height)
    picture.fit(width, height)
end

function love.quit()
    if game then
        game:quit()
    end
    return false
end
