local folder = core.get_modpath("busbar_machines") .. "/"

local machine = dofile(folder .. "machine.lua")
for _, name in ipairs({ "cables", "generator", "solar_panel", "battery", "furnace", "lamp" }) do
  assert(loadfile(folder .. name .. ".lua"))(machine)
end
dofile(folder .. "recipes.lua")
