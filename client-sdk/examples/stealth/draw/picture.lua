-- Fits the picture to the window, and draws its layers in order.
local figures = require("draw.figures")
local hud = require("draw.hud")
local level = require("level")
local light = require("draw.light")
local palette = require("draw.palette")
local scenery = require("draw.scenery")

local picture = {}

local gfx = love.graphics
local page, metres ---@type love.Transform, love.Transform
local floors, blocks ---@type love.Canvas, love.Canvas

---@param draw function
---@param pixels_per_m number
---@return love.Canvas
local function painted(draw, pixels_per_m)
    local canvas = gfx.newCanvas(level.width, level.depth, {dpiscale = pixels_per_m})
    canvas:renderTo(draw)
    return canvas
end

---@param width number
---@param height number
function picture.fit(width, height)
    local scale = math.min(width / hud.WIDTH, height / hud.HEIGHT)
    page = love.math.newTransform(width / 2, height / 2, 0, scale, scale, hud.WIDTH / 2, hud.HEIGHT / 2)
    metres = page:clone():translate(hud.LEVEL_X, hud.LEVEL_Y):scale(hud.PER_M, hud.PER_M)
    hud.fit(scale)
    local pixels_per_m = 2 * math.ceil(hud.PER_M * scale) -- twice over, for smooth edges
    gfx.setLineStyle("rough")
    floors, blocks = painted(scenery.floors, pixels_per_m), painted(scenery.blocks, pixels_per_m)
    gfx.setLineStyle("smooth")
end

---@param x number in the window
---@param y number
---@return number x, number z
function picture.to_level(x, y)
    return metres:inverseTransformPoint(x, y)
end

---@param game Game
local function draw_aim(game)
    local x, z = game:landing(picture.to_level(love.mouse.getPosition()))
    gfx.setLineWidth(0.05)
    palette.use(palette.bottle, 0.7)
    gfx.circle("line", x, z, 0.3, 24)
    gfx.circle("fill", x, z, 0.06, 8)
end

---@param game Game
local function draw_level(game)
    palette.use(0xFFFFFF)
    gfx.draw(floors)
    light.fall()
    for _, guard in pairs(game.guards) do
        if guard.in_view then
            light.cone(guard)
        end
    end
    palette.use(0xFFFFFF)
    gfx.setBlendMode("alpha", "premultiplied")
    gfx.draw(blocks)
    gfx.setBlendMode("alpha")
    for _, door in ipairs(level.doors) do
        figures.door(door)
    end
    figures.things(game.round, love.timer.getTime())
    for _, effect in ipairs(game.effects) do
        figures.effects[effect.kind](effect, effect.age_s / effect.life_s, game.thief)
    end
    for _, guard in pairs(game.guards) do
        figures.guard(guard)
    end
    figures.thief(game.thief)
    if game.round.bottles > 0 then
        draw_aim(game)
    end
end

---@param game Game
function picture.draw(game)
    light.update()
    palette.use(palette.night)
    gfx.clear(gfx.getColor())
    gfx.push()
    gfx.applyTransform(metres)
    local left, top = metres:transformPoint(0, 0)
    local right, bottom = metres:transformPoint(level.width, level.depth)
    gfx.setScissor(left, top, right - left, bottom - top)
    draw_level(game)
    gfx.setScissor()
    gfx.origin()
    gfx.applyTransform(page)
    hud.draw(game)
    gfx.pop()
end

return picture
