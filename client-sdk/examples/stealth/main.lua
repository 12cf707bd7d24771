-- A small stealth game whose guards and mix come from Earshot. ./play builds and starts it.
-- Usage: love FOLDER LIBRARY [PORT]
package.path = love.filesystem.getSource() .. "/../../bindings/lua/?.lua;" .. package.path
local Game = require("game")
local earshot = require("earshot")
local picture = require("draw.picture")

local LONGEST_FRAME_S = 0.25 -- after a longer stall the thief does not catch up

local game ---@type Game

---@param arguments string[]
function love.load(arguments)
    earshot.load(assert(arguments[1], "start the game with ./play, or give it the path of libearshot"))
    local port = arguments[2] and assert(tonumber(arguments[2]), "the port is no number")
    game = Game.new(port and math.floor(port))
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
    if scancode == "escape" then
        love.event.quit()
    elseif scancode == "p" then
        game:toggle_pause()
    elseif scancode == "e" and not game.paused then
        game:use_door()
    elseif scancode == "r" and not game.paused then
        game:restart()
    end
end

function love.mousepressed(x, y)
    if not game.paused then
        game:throw_at(picture.to_level(x, y))
    end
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
