-- The map as rectangles, and what they do to rays and to bodies. Earshot does neither for a player: that is the game's.
local map = require("map")

---@class Block
---@field tile Tile
---@field left number
---@field top number
---@field right number
---@field bottom number

---@class Door: Block
---@field name string
---@field open number 0 to 1

local level = {width = #map.rows[1], depth = #map.rows}
level.floors = {} ---@type Block[]
level.blocks = {} ---@type Block[] all that stands on the floor, doors included
level.doors = {} ---@type Door[]

local DOOR_DEPTH_M = 0.24

---@param x integer
---@param z integer
---@return Tile?
function level.tile_at(x, z)
    local row = map.rows[z + 1]
    return row and map.tiles[row:sub(x + 1, x + 1)]
end

---Joins each row's runs of one tile, and then equal runs that lie under one another.
local function find_floors()
    local above = {}
    for z = 0, level.depth - 1 do
        local left = 0
        for x = 1, level.width do
            local tile = assert(level.tile_at(left, z), ("map.rows has no known tile at %d, %d"):format(left, z))
            if level.tile_at(x, z) ~= tile then
                local block = above[left]
                if not (block and block.tile == tile and block.right == x and block.bottom == z) then
                    block = {tile = tile, left = left, top = z, right = x}
                    table.insert(level.floors, block)
                end
                block.bottom = z + 1
                above[left], left = block, x
            end
        end
    end
end

---A panel down the middle of a block, along the wall that it is set in.
---@param block Block
---@param thickness_m number
---@return Block
function level.panel(block, thickness_m)
    local panel = {tile = block.tile, left = block.left, top = block.top, right = block.right, bottom = block.bottom}
    local x, z = level.centre(block)
    if block.right - block.left > block.bottom - block.top then
        panel.top, panel.bottom = z - thickness_m / 2, z + thickness_m / 2
    else
        panel.left, panel.right = x - thickness_m / 2, x + thickness_m / 2
    end
    return panel
end

---@param block Block
---@return number x, number z
function level.centre(block)
    return (block.left + block.right) / 2, (block.top + block.bottom) / 2
end

---@param block Block|Door
local function is_open(block)
    return block.tile.name == "door" and block.open > 0.5
end

---@return number metres to where the ray enters the block; infinite if it misses
local function entry(block, x, z, dx, dz)
    local x1, x2 = (block.left - x) / dx, (block.right - x) / dx
    local z1, z2 = (block.top - z) / dz, (block.bottom - z) / dz
    local near = math.max(math.min(x1, x2), math.min(z1, z2), 0)
    return near < math.min(math.max(x1, x2), math.max(z1, z2)) and near or math.huge
end

---@param x number
---@param z number
---@param angle number
---@param limit_m number
---@param stops fun(tile: Tile): boolean?
---@return number metres
function level.cast(x, z, angle, limit_m, stops)
    local dx, dz = math.cos(angle), math.sin(angle)
    for _, block in ipairs(level.blocks) do
        if stops(block.tile) and not is_open(block) then
            limit_m = math.min(limit_m, entry(block, x, z, dx, dz))
        end
    end
    return limit_m
end

---Pushes a circle out of all that is solid.
---@param x number
---@param z number
---@param radius_m number
---@return number x, number z
function level.push_out(x, z, radius_m)
    for _, block in ipairs(level.blocks) do
        if block.tile.solid and not is_open(block) then
            local dx = x - math.min(math.max(x, block.left), block.right)
            local dz = z - math.min(math.max(z, block.top), block.bottom)
            local gap_m = math.sqrt(dx * dx + dz * dz)
            if gap_m > 0 and gap_m < radius_m then
                x, z = x + dx * (radius_m / gap_m - 1), z + dz * (radius_m / gap_m - 1)
            end
        end
    end
    return x, z
end

find_floors()
for _, block in ipairs(level.floors) do
    if block.tile.name == "door" then
        local door = level.panel(block, DOOR_DEPTH_M) --[[@as Door]]
        door.name, door.open = "door_" .. #level.doors + 1, 0
        table.insert(level.doors, door)
        table.insert(level.blocks, door)
    elseif block.tile.material then
        table.insert(level.blocks, block)
    end
end

return level
