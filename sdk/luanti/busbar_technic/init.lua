-- Runs technic's networks on Busbar, with one grid for each tier.
--
-- The machines stay technic's own. They are run through `technic_run`, and speak through the same
-- metadata as ever. This mod writes only their `_EU_input`, so it can be disabled at any time.

if not core.get_modpath("technic") then
  return
end
if not (technic.network_run and technic.active_networks and technic.machine_tiers) then
  error("busbar_technic needs the technic of mt-mods: install that one, or disable this mod.", 0)
end

local folder = core.get_modpath("busbar_technic") .. "/"
local networks = dofile(folder .. "networks.lua")
local step = assert(loadfile(folder .. "step.lua"))(networks)

-- technic's cables have no limit, and this is the most that the library knows.
local CABLE_RATE = 1e12

---@class TechnicPart: Part
---@field gives boolean?
---@field takes boolean?
---@field stores boolean?
---@field is_station boolean?

local function add_parts(grid, tier)
  grid.producer_type = grid:type_of({ role = "producer" })
  grid.consumer_type = grid:type_of({ role = "consumer" })
  local by_role = {
    [technic.producer] = { type = grid.producer_type, gives = true },
    [technic.receiver] = { type = grid.consumer_type, takes = true },
    [technic.producer_receiver] = { type = grid.consumer_type, gives = true, takes = true },
    [technic.battery] = { type = grid:type_of({ role = "storage" }), stores = true },
  }
  for role, part in pairs(by_role) do
    part.role = role
  end
  local cable = { type = grid:type_of({ role = "conduit", rate = CABLE_RATE }), is_cable = true }
  for name in pairs(core.registered_nodes) do
    local is_cable = technic.get_cable_tier(name) == tier
    grid.parts[name] = is_cable and cable or by_role[technic.machines[tier][name]]
  end
  grid.parts["technic:switching_station"] = { type = 0, is_station = true }
end

core.register_on_mods_loaded(function()
  local tiers = {}
  for tier in pairs(technic.machines) do
    tiers[#tiers + 1] = tier
  end
  table.sort(tiers)
  for _, tier in ipairs(tiers) do
    local grid = busbar.internal.Grid.new({
      name = "technic_" .. tier:gsub("%W", "_"),
      unit = "EU",
      direct_contacts = false,
      step = step,
    })
    add_parts(grid, tier)
    networks.add_tier(grid, tier)
    busbar.internal.start(grid)
  end
end)
