dofile(assert(package.searchpath("main", package.path)))

local Game = require("game")
local hands = require("hands")

local new_game = Game.new
function Game.new(...)
    hands.game = new_game(...)
    return hands.game
end

-- With no graphics card a frame is slow, so only those of a screenshot are drawn.
local draw, present = love.draw, love.graphics.present
function love.draw()
    if hands.looking then
        draw()
    end
end
function love.graphics.present()
    if hands.looking then
        present()
    end
    love.timer.sleep(0.01)
end

local script = coroutine.create(assert(loadfile(os.getenv("STEALTH_SCRIPT"))))
local update = love.update
function love.update(elapsed_s)
    update(elapsed_s)
    if coroutine.status(script) == "dead" then
        return love.event.quit(0)
    end
    local fine, message = coroutine.resume(script)
    assert(fine, debug.traceback(script, message))
end
