local earshot = require("earshot")

local palette = {}

---@param hex integer such as 0xFF8000
---@param alpha number?
---@param shade number? multiplies the colour
function palette.use(hex, alpha, shade)
    local scale = (shade or 1) / 255
    love.graphics.setColor(bit.rshift(hex, 16) * scale, bit.band(bit.rshift(hex, 8), 255) * scale,
                           bit.band(hex, 255) * scale, alpha or 1)
end

palette.night = 0x0B0E17
palette.text = 0xE9EDF5
palette.faint = 0x8D97AD
palette.thief = 0x4FE3F0
palette.jewel = 0xFF6AD5
palette.bottle = 0x7BE08A
palette.lamp = 0xFFE2A3

---@type table<integer, integer>
palette.alert = {
    [earshot.IDLE] = 0xDCE9FF,
    [earshot.SUSPICIOUS] = 0xFFDC3D,
    [earshot.SEARCHING] = 0xFF9430,
    [earshot.ALERT] = 0xFF4040,
}

return palette
