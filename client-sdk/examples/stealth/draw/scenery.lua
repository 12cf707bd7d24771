-- What never moves. All drawing of the level is in metres.
local level = require("level")
local map = require("map")
local palette = require("draw.palette")

local scenery = {}

local gfx, use = love.graphics, palette.use
local random = love.math.newRandomGenerator()

local function vary(spread)
    return 1 + spread * (random:random() * 2 - 1)
end

local function speckle(x, z, hex, count, width_m, depth_m)
    for _ = 1, count do
        use(hex, 1, vary(0.25))
        gfx.rectangle("fill", x + random:random() * 0.9, z + random:random() * 0.85, width_m, depth_m)
    end
end

local function square(x, z, hex, spread)
    use(hex, 1, vary(spread))
    gfx.rectangle("fill", x, z, 1, 1)
end

---@type table<string, fun(x: number, z: number)>
local FLOORS = {
    grass = function(x, z)
        square(x, z, 0x3F7050, 0.03)
        speckle(x, z, 0x4A805A, 6, 0.04, 0.14)
    end,
    gravel = function(x, z)
        square(x, z, 0x968B78, 0.02)
        speckle(x, z, 0x968B78, 36, 0.09, 0.07)
    end,
    tile = function(x, z)
        square(x, z, (x + z) % 2 == 0 and 0x9A9C9F or 0x7E8389, 0.02)
    end,
    wood = function(x, z)
        for board = 0, 2 do
            use(0x94683F, 1, 0.85 + 0.25 * love.math.noise(math.floor((x + board) / 3) * 7.3, z * 3.1 + board * 1.7))
            gfx.rectangle("fill", x, z + board / 3, 1, 0.3)
        end
    end,
    carpet = function(x, z)
        square(x, z, 0x70415C, 0.01)
        use(0x7E4D66)
        gfx.polygon("fill", x + 0.5, z + 0.2, x + 0.8, z + 0.5, x + 0.5, z + 0.8, x + 0.2, z + 0.5)
    end,
    stone = function(x, z)
        square(x, z, 0x70747C, 0.04)
    end,
}

---@param block Block
---@param inset_m number
---@param round_m number?
local function fill(block, inset_m, round_m)
    gfx.rectangle("fill", block.left + inset_m, block.top + inset_m, block.right - block.left - 2 * inset_m,
                  block.bottom - block.top - 2 * inset_m, round_m or 0, round_m or 0, 6)
end

---@param block Block
---@param draw fun(x: number, z: number)
local function each_tile(block, draw)
    for z = block.top, block.bottom - 1 do
        for x = block.left, block.right - 1 do
            draw(x, z)
        end
    end
end

local function is_wall(x, z)
    return level.tile_at(x, z) == map.tiles["#"]
end

local function wall(x, z)
    square(x, z, 0x1B2030, 0)
    use(0x66739A)
    for _, side in ipairs {{-1, 0, 0, 0}, {1, 0, 0.93, 0}, {0, -1, 0, 0}, {0, 1, 0, 0.93}} do
        if level.tile_at(x + side[1], z + side[2]) and not is_wall(x + side[1], z + side[2]) then
            gfx.rectangle("fill", x + side[3], z + side[4], side[1] == 0 and 1 or 0.07, side[2] == 0 and 1 or 0.07)
        end
    end
end

local function crate(x, z)
    square(x, z, 0x3A2A1B, 0)
    use(0x8A6740, 1, vary(0.08))
    gfx.rectangle("fill", x + 0.06, z + 0.06, 0.88, 0.88)
    use(0x543D25)
    gfx.rectangle("line", x + 0.18, z + 0.18, 0.64, 0.64)
    gfx.line(x + 0.18, z + 0.82, x + 0.82, z + 0.18)
end

local function bush(x, z)
    for leaf = 1, 12 do
        use(0x2C7A4B, 1, (0.45 + leaf * 0.045) * vary(0.1))
        gfx.circle("fill", x + 0.5 * vary(0.65), z + 0.5 * vary(0.65), 0.42 - leaf * 0.02, 14)
    end
end

---@type table<string, fun(block: Block)>
local BLOCKS = {
    wall = function(block) each_tile(block, wall) end,
    crate = function(block) each_tile(block, crate) end,
    bush = function(block) each_tile(block, bush) end,
    door = function() end,
    window = function(block)
        use(0x9AD4FF, 0.25)
        fill(block, 0)
        use(0xBFE4FF, 0.9)
        fill(level.panel(block, 0.12), 0)
    end,
    pond = function(block)
        use(0x6C7691)
        fill(block, 0, 0.2)
        use(0x22558C)
        fill(block, 0.18, 0.2)
    end,
}

---The ground, which the lamps light.
function scenery.floors()
    random:setSeed(1)
    for _, block in ipairs(level.floors) do
        each_tile(block, FLOORS[block.tile.floor])
    end
    use(0x000000, 0.25)
    gfx.translate(0.18, 0.22) -- shadows
    for _, block in ipairs(level.blocks) do
        if block.tile.hides and block.tile.solid and block.tile.name ~= "door" then
            fill(block, 0)
        end
    end
    gfx.origin()
end

---What stands on it.
function scenery.blocks()
    gfx.setLineWidth(0.07)
    for _, block in ipairs(level.blocks) do
        BLOCKS[block.tile.name](block)
    end
    for _, lamp in ipairs(map.lamps) do
        for ring = 4, 1, -1 do
            use(palette.lamp, 1 / ring ^ 2)
            gfx.circle("fill", lamp[1], lamp[2], 0.11 * ring, 20)
        end
    end
end

return scenery
