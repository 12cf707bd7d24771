-- Lamps and guards' cones. Both follow the server's formulas, so a cone reaches as far as its guard can see: farther
-- into the light than into the dark.
local level = require("level")
local map = require("map")
local palette = require("draw.palette")

local light = {}

local gfx = love.graphics
local RAYS = 160
local TEXELS_PER_M = 12

local fan = gfx.newMesh(2 * (RAYS + 1), "strip", "stream")
local lamplight = gfx.newCanvas(level.width * TEXELS_PER_M, level.depth * TEXELS_PER_M)
local lit_with_doors ---@type string?

---@param pixel string the body of a function that gives the colour at `place`, which is `range` metres from `origin`
local function shader(pixel)
    return gfx.newShader(([[
        varying vec2 place;
        #ifdef VERTEX
        vec4 position(mat4 transform, vec4 vertex) { place = vertex.xy; return transform * vertex; }
        #else
        uniform vec2 origin;
        uniform float reach;
        uniform float hatched;
        vec4 effect(vec4 colour, Image lamplight, vec2 uv, vec2 pixel) {
            float range = distance(place, origin);
            float light = min(%f + Texel(lamplight, uv).r, 1.0);
            %s
        }
        #endif
    ]]):format(map.ambient_light, pixel))
end

local lamp_shader = shader("return vec4(vec3(1.0 - pow(range / reach, 2.0)), 1.0);")
local tint_shader = shader(
    "return vec4(mix(vec3(0.27, 0.33, 0.52), vec3(1.0, 0.94, 0.76), light * (0.4 + 0.6 * light)), 1.0);")
local cone_shader = shader(([[
    float spare = max(reach * mix(%f, 1.0, light), %f) - range;
    float stripes = mix(1.0, step(0.5, fract((place.x + place.y) * 2.5)), hatched);
    float alpha = 0.14 + 0.16 * (1.0 - range / reach) + 0.3 * (1.0 - smoothstep(0.05, 0.2, spare));
    return vec4(colour.rgb, colour.a * alpha * stripes * smoothstep(0.0, 0.05, spare));
]]):format(map.sight.dark_gain, map.sight.dark_close_m))

local function set_vertex(index, x, z, angle, length_m)
    x, z = x + math.cos(angle) * length_m, z + math.sin(angle) * length_m
    fan:setVertex(index, x, z, x / level.width, z / level.depth, 1, 1, 1, 1)
end

---Draws what lies between two angles from a place, up to where rays stop.
---@param stops fun(tile: Tile): boolean?
---@param starts (fun(tile: Tile): boolean?)? leaves out all before such a tile
local function draw_fan(x, z, from, to, range_m, stops, starts)
    for i = 0, RAYS do
        local angle = from + (to - from) * i / RAYS
        set_vertex(2 * i + 1, x, z, angle, starts and level.cast(x, z, angle, range_m, starts) or 0)
        set_vertex(2 * i + 2, x, z, angle, level.cast(x, z, angle, range_m, stops))
    end
    gfx.getShader():send("origin", {x, z})
    gfx.getShader():send("reach", range_m)
    gfx.draw(fan)
end

local function hides_all(tile)
    return tile.hides == "all"
end

local function hides_sneakers(tile)
    return tile.hides ~= nil
end

local function shine()
    gfx.push("all")
    gfx.setCanvas(lamplight)
    gfx.clear(0, 0, 0, 1)
    gfx.origin()
    gfx.scale(TEXELS_PER_M)
    gfx.setBlendMode("add")
    gfx.setShader(lamp_shader)
    fan:setTexture()
    for _, lamp in ipairs(map.lamps) do
        draw_fan(lamp[1], lamp[2], 0, 2 * math.pi, lamp[3], hides_all)
    end
    gfx.pop()
    fan:setTexture(lamplight)
end

---Works the lamps out again if a door has moved. Call it before setting a scissor.
function light.update()
    local doors = ""
    for _, door in ipairs(level.doors) do
        doors = doors .. (door.open > 0.5 and "o" or "-")
    end
    if doors ~= lit_with_doors then
        lit_with_doors = doors
        shine()
    end
end

---Darkens what has been drawn, but for where the lamps reach.
function light.fall()
    gfx.push("all")
    gfx.setBlendMode("multiply", "premultiplied")
    gfx.setShader(tint_shader)
    gfx.draw(lamplight, 0, 0, 0, 1 / TEXELS_PER_M)
    gfx.pop()
end

---Beyond low cover the cone is hatched: there, only one who stands is seen.
---@param guard Guard
function light.cone(guard)
    local half = math.rad(map.sight.fov_deg) / 2
    local from, to = guard.heading - half, guard.heading + half
    palette.use(palette.alert[guard.alert])
    gfx.setShader(cone_shader)
    cone_shader:send("hatched", 0)
    draw_fan(guard.x, guard.z, from, to, map.sight.range_m, hides_sneakers)
    cone_shader:send("hatched", 1)
    draw_fan(guard.x, guard.z, from, to, map.sight.range_m, hides_all, hides_sneakers)
    gfx.setShader()
end

return light
