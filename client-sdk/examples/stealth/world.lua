-- The map as the text of a world file.
local level = require("level")
local map = require("map")

---@param value any
---@return string
local function json(value)
    if type(value) ~= "table" then
        return type(value) == "string" and ("%q"):format(value) or tostring(value)
    end
    local parts, is_list = {}, value[1] ~= nil
    for key, item in (is_list and ipairs or pairs)(value) do
        table.insert(parts, is_list and json(item) or json(key) .. ": " .. json(item))
    end
    if is_list then
        return "[" .. table.concat(parts, type(value[1]) == "table" and ",\n  " or ", ") .. "]"
    end
    table.sort(parts) -- the same text each time, so that the server finds its bake again
    return "{" .. table.concat(parts, ", ") .. "}"
end

local function point(place, y)
    return {place[1], y or 0, place[2]}
end

local function box(block, low, high, material)
    return {min = {block.left, low, block.top}, max = {block.right, high, block.bottom}, material = material}
end

local function standing(block)
    local tile = block.tile
    return box(tile.thickness_m and level.panel(block, tile.thickness_m) or block, 0, tile.height_m, tile.material)
end

local world = {
    version = 1,
    ambient_light = map.ambient_light,
    boxes = {}, doors = {}, lights = {}, npcs = {},
    spawns = {{at = point(map.start)}},
    mix = {preset = "stealth"},
    noise = {crouching_db = -18},
    navigation = {radius_m = 0.35},
    sounds = {
        music = {level_db = 78, range_m = 40, max_degree = 0},
        water = {level_db = 60, range_m = 25, max_degree = 0},
        shout = {range_m = 16},
    },
    props = {
        {name = "gramophone", at = point(map.gramophone, 1), running_sound = "music"},
        {name = "fountain", at = point(map.fountain, 1), running_sound = "water"},
    },
    archetypes = {
        player = {body = map.speeds},
        guard = {
            body = {footwear = "boots"},
            sight = map.sight,
            hearing = {zones = {map.hearing}, error_share = 0.05},
            mind = {searching_s = 10, alert_s = 4},
            patrol_m_per_s = 1.8, search_m_per_s = 2.6, chase_m_per_s = 4.2,
            search_radius_m = 7, chase_gap_m = 0.5, look_s = 4, shuts_doors = true,
        },
    },
}

for _, block in ipairs(level.floors) do
    table.insert(world.boxes, box(block, -0.5, 0, block.tile.floor))
    if block.tile.material and block.tile.name ~= "door" then
        table.insert(world.boxes, standing(block))
    end
end
for _, roof in ipairs(map.roofs) do
    table.insert(world.boxes, {min = {roof[1], 3, roof[2]}, max = {roof[3], 3.3, roof[4]}})
end
for i, door in ipairs(level.doors) do
    world.doors[i] = standing(door)
    world.doors[i].name = door.name
end
for i, lamp in ipairs(map.lamps) do
    world.lights[i] = {at = point(lamp, 1.7), range_m = lamp[3]}
end
for i, guard in ipairs(map.guards) do
    local patrol = {}
    for k, stop in ipairs(guard.stops) do
        patrol[k] = {at = point(stop), wait_s = stop[3], looks_around = stop[3] ~= nil}
    end
    world.npcs[i] = {name = guard.name, at = point(guard.stops[1]), facing = point(guard.facing)}
    world.npcs[i].patrol = #patrol > 1 and patrol or nil
end

return json(world)
