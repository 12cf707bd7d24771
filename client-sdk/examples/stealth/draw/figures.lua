-- What moves, or can be picked up.
local earshot = require("earshot")
local level = require("level")
local map = require("map")
local palette = require("draw.palette")

local figures = {}

local gfx, use = love.graphics, palette.use

local function circle(mode, x, z, radius_m)
    gfx.circle(mode, x, z, radius_m, 48)
end

---Draws with the origin at a place, and +x along a heading.
local function placed(x, z, heading, scale, draw)
    gfx.push()
    gfx.translate(x, z)
    gfx.rotate(heading)
    gfx.scale(scale)
    draw()
    gfx.pop()
end

local function person(x, z, heading, scale, coat, hat, swing)
    use(0x000000, 0.35)
    circle("fill", x + 0.07, z + 0.1, 0.46 * scale)
    placed(x, z, heading, scale, function()
        use(0xF0C9A0)
        circle("fill", 0.16 + swing, 0.36, 0.11)
        circle("fill", 0.16 - swing, -0.36, 0.11)
        use(palette.night)
        gfx.ellipse("fill", 0, 0, 0.31, 0.51, 24)
        use(coat)
        gfx.ellipse("fill", 0, 0, 0.25, 0.45, 24)
        use(palette.night)
        gfx.ellipse("fill", 0.15, 0, 0.28, 0.22, 24)
        use(hat)
        circle("fill", 0.03, 0, 0.22)
    end)
end

---@param thief Thief
function figures.thief(thief)
    local scale = thief.gait == earshot.GAIT_CROUCH and 0.8 or 1
    use(palette.thief, 0.16)
    circle("fill", thief.x, thief.z, 0.75 * scale)
    person(thief.x, thief.z, thief.heading, scale, palette.thief, 0x15606E, 0.18 * math.sin(thief.walked_m * 4))
end

---@param guard Guard
function figures.guard(guard)
    if guard.in_view then
        person(guard.x, guard.z, guard.heading, 1.05, 0xD8473F, 0x39405A, 0.15 * math.sin((guard.x + guard.z) * 4))
    else
        use(palette.alert[guard.alert], 0.3)
        circle("fill", guard.x, guard.z, 0.5)
    end
    if guard.awareness > 0 then
        gfx.setLineWidth(0.2)
        use(palette.night, 0.75)
        circle("line", guard.x, guard.z, 0.78)
        gfx.setLineWidth(0.14)
        use(palette.alert[guard.awareness < 1 and earshot.SUSPICIOUS or earshot.ALERT])
        gfx.arc("line", "open", guard.x, guard.z, 0.78, -math.pi / 2, (guard.awareness * 2 - 0.5) * math.pi, 32)
    end
end

---@param x number
---@param z number
---@param scale number
---@param alpha number?
function figures.jewel(x, z, scale, alpha)
    placed(x, z, 0, scale, function()
        use(palette.jewel, alpha)
        gfx.polygon("fill", -0.4, -0.1, -0.22, -0.32, 0.22, -0.32, 0.4, -0.1, 0, 0.38)
        use(0xFFFFFF, 0.55 * (alpha or 1))
        gfx.polygon("fill", -0.4, -0.1, -0.22, -0.32, 0.22, -0.32, 0.4, -0.1)
        gfx.polygon("fill", -0.14, -0.1, 0.14, -0.1, 0, 0.38)
    end)
end

---@param x number
---@param z number
---@param turn number
---@param scale number
function figures.bottle(x, z, turn, scale)
    placed(x, z, turn, scale, function()
        use(palette.bottle)
        gfx.rectangle("fill", -0.12, -0.12, 0.24, 0.44, 0.06, 0.06, 4)
        gfx.rectangle("fill", -0.05, -0.34, 0.1, 0.26)
        use(0xF5F0DC)
        gfx.rectangle("fill", -0.12, 0.02, 0.24, 0.14)
    end)
end

---Two leaves, which slide apart.
---@param door Door
function figures.door(door)
    local x, z = level.centre(door)
    local width_m, depth_m = door.right - door.left, door.bottom - door.top
    local half_m = math.max(width_m, depth_m) / 2
    local leaf_m = (half_m - 0.02) * (1 - 0.85 * door.open)
    placed(x, z, width_m > depth_m and 0 or math.pi / 2, 1, function()
        use(0xD99A4E)
        gfx.rectangle("fill", -half_m, -0.13, leaf_m, 0.26)
        gfx.rectangle("fill", half_m - leaf_m, -0.13, leaf_m, 0.26)
    end)
end

---@param round Round
---@param time_s number
function figures.things(round, time_s)
    gfx.setLineWidth(0.06)
    for i = 0, 2 do
        local phase = (time_s * 0.5 + i / 3) % 1
        use(0xBFE4FF, 0.7 * (1 - phase))
        gfx.ellipse("line", map.fountain[1], map.fountain[2], 0.1 + 1.3 * phase, 0.1 + 0.7 * phase, 32)
    end
    local x, z = unpack(map.gramophone)
    use(0x4A2F1C)
    gfx.rectangle("fill", x - 0.4, z - 0.4, 0.8, 0.8)
    use(palette.night)
    circle("fill", x, z, 0.32)
    use(palette.lamp)
    circle("fill", x + 0.06 * math.cos(time_s * 5), z + 0.06 * math.sin(time_s * 5), 0.1)

    use(#round.jewels == 0 and palette.jewel or palette.thief, 0.6 + 0.25 * math.sin(time_s * 4))
    circle("line", map.start[1], map.start[2], 0.95)
    for _, jewel in ipairs(round.jewels) do
        use(palette.night, 0.7)
        circle("fill", jewel[1], jewel[2], 0.6)
        figures.jewel(jewel[1], jewel[2], 1.1 + 0.08 * math.sin(time_s * 3))
    end
    for _, bottle in ipairs(round.spare_bottles) do
        figures.bottle(bottle[1], bottle[2], 0.5, 1.1)
    end
end

---Each takes the share of its life that has passed.
---@type table<string, fun(effect: Effect, share: number, thief: Thief)>
figures.effects = {
    bark = function() end, -- it is text, so hud.lua draws it
    ring = function(ring, share)
        gfx.setLineWidth(0.07)
        use(palette.thief, 0.7 * (1 - share))
        circle("line", ring.x, ring.z, ring.radius_m * (1 - (1 - share) ^ 3))
    end,
    -- The way that a sound seems to come from, which may be a doorway.
    arrival = function(sound, share, thief)
        local angle = math.atan2(sound.z - thief.z, sound.x - thief.x)
        local strength = math.min(math.max((sound.level_db - 22) / 25, 0), 1)
        gfx.setLineWidth(0.05 + 0.1 * strength)
        use(sound.category == earshot.CATEGORY_PROPS and palette.faint or 0xFF8A7A, strength * (1 - share))
        gfx.arc("line", "open", thief.x, thief.z, 1.35 - 0.3 * share, angle - 0.3, angle + 0.3, 8)
    end,
    bottle = function(flight, share)
        local x = flight.from_x + (flight.x - flight.from_x) * share
        local z = flight.from_z + (flight.z - flight.from_z) * share
        local height = math.sin(math.pi * share)
        use(0x000000, 0.3)
        circle("fill", x, z, 0.18)
        figures.bottle(x, z - height * 0.8, flight.age_s * 14, 1 + height * 0.5)
    end,
    shards = function(shards, share)
        use(palette.bottle, 1 - share ^ 3)
        for i = 1, 12 do
            local out_m = math.min(shards.age_s * 8, 1) * (0.15 + i * 0.05)
            gfx.circle("fill", shards.x + math.cos(i * 2.4) * out_m, shards.z + math.sin(i * 2.4) * out_m, 0.09, 3)
        end
    end,
}

return figures
