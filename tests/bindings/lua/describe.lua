-- Prints what the binding holds, in the form that drift.py reads. Usage: luajit describe.lua LIBRARY
local path = arg[0]:gsub("[^/]*$", "../../../client-sdk/bindings/lua/earshot.lua", 1)
local earshot = dofile(path).load(arg[1])
local ffi = require("ffi")
local client = assert(earshot.create())
local level = assert(earshot.level_create {settings = "{}", no_cache = true})
assert(level:wait())
local owners = {level = level, server = earshot.server_create(level), probe = earshot.probe_create(level)}

for name, value in pairs(earshot) do
    if type(value) == "number" then
        print(("constant %s = %d"):format(name, value))
    end
end

-- The FFI cannot list what it knows, so the names come from the declarations, and the numbers from the FFI.
local declarations = assert(io.open(path)):read("*a"):match("declare %[%[(.-)%]%]")
for fields, name in declarations:gmatch("(%b{})%s+(%w+);") do
    print(("size %s = %d"):format(name, ffi.sizeof(earshot[name:gsub("^Earshot", "")]())))
    for field in fields:gmatch("[^;]+;") do
        field = field:match("%(%*([%w_]+)%)") or field:match("([%a_][%w_]*)[][%d]*;")
        print(("offset %s.%s = %d"):format(name, field, ffi.offsetof(name, field)))
    end
end
for name in declarations:gmatch("earshot_([%w_]+)%(") do
    local wrapper = name:gsub("_%d+_%d+$", "") -- create() calls earshot_create_0_2
    local owner, method = wrapper:match("^(%a+)_(.*)")
    local wrapped = earshot[wrapper] or client[wrapper] or owners[owner] and owners[owner][method]
    print(("function earshot_%s = %s"):format(name, wrapped and "callable" or "not wrapped"))
end
