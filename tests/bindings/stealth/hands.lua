-- Plays through the keyboard and the mouse, as a person would.
local hud = require("draw.hud")

local hands = {held = {}}

function love.keyboard.isScancodeDown(scancode, ...)
    return scancode ~= nil and (hands.held[scancode] or love.keyboard.isScancodeDown(...))
end

function hands.wait_for(what, condition)
    local deadline_s = love.timer.getTime() + 120
    while true do
        local result = condition()
        if result then
            return result
        end
        assert(love.timer.getTime() < deadline_s, "gave up waiting for " .. what)
        coroutine.yield()
    end
end

function hands.press(scancode)
    love.keypressed(scancode, scancode)
end

function hands.click(x, z)
    love.mousepressed(hud.LEVEL_X + x * hud.PER_M, hud.LEVEL_Y + z * hud.PER_M, 1)
end

function hands.go(x, z, gait_key)
    local thief = hands.game.thief
    hands.wait_for(("the thief to reach %g, %g"):format(x, z), function()
        local dx, dz = x - thief.x, z - thief.z
        hands.held = {d = dx > 0.15, a = dx < -0.15, s = dz > 0.15, w = dz < -0.15, [gait_key or "none"] = true}
        return thief:distance_to(x, z) < 0.35 or hands.game.round.outcome
    end)
    hands.held = {[gait_key or "none"] = true}
end

function hands.screenshot()
    local image
    hands.looking = true
    love.graphics.captureScreenshot(function(taken) image, hands.looking = taken, false end)
    return hands.wait_for("a screenshot", function() return image end)
end

return hands
