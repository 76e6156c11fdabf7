-- Registers nodes whose definitions have a `busbar` table, and checks that table.

local import = ...
local clock, energy, poles = import("clock"), import("energy"), import("poles")

local grid, to_thousandths = energy.grid, energy.to_thousandths

local register = {}

local function number(low, high, whole)
  return {
    text = string.format("a %snumber from %.14g to %.14g", whole and "whole " or "", low, high),
    fits = function(value)
      return type(value) == "number" and value >= low and value <= high
        and not (whole and value % 1 ~= 0)
    end,
  }
end

local function of_type(name)
  return {
    text = "a " .. name,
    fits = function(value)
      return type(value) == name
    end,
  }
end

local RATE = number(0.001, 1e9)
local FIELDS = {
  rate = RATE,
  consumes = RATE,
  produces = RATE,
  capacity = number(0.001, energy.MAX),
  priority = number(-1000, 1000, true),
  reach = number(1, 1024, true),
  covers = number(0, 32, true),
  radius = number(0.01, 0.5),
  wire_height = number(-16, 16),
  keep_loaded = of_type("boolean"),
  on_step = of_type("function"),
}

local function refuse(name, problem)
  error(string.format("Busbar cannot register %s: %s.", tostring(name), problem), 0)
end

-- Gives the definition's `busbar` table. In `keys`, those that it must have are true.
local function fields_of(name, def, keys)
  local fields = type(def) == "table" and def.busbar
  if type(fields) ~= "table" then
    refuse(name, "its definition needs a table `busbar`")
  end
  for key in pairs(fields) do
    if keys[key] == nil then
      refuse(name, "this kind of node has no `busbar." .. tostring(key) .. "`")
    end
  end
  for key, required in pairs(keys) do
    if (required or fields[key] ~= nil) and not FIELDS[key].fits(fields[key]) then
      refuse(name, "`busbar." .. key .. "` must be " .. FIELDS[key].text)
    end
  end
  return fields
end

local function register_node(name, def, group, part, defaults)
  local node = defaults or {}
  node.is_ground_content = false
  for key, value in pairs(def) do
    node[key] = value
  end
  node.groups = table.copy(def.groups or {})
  node.groups.busbar, node.groups[group] = 1, 1
  core.register_node(name, node)
  part.type = grid:type_of({
    role = part.role,
    rate = part.role == "conduit" and part.rate or nil,
    reach = part.reach,
    covers = part.covers,
    priority = part.priority,
  })
  grid.parts[node.name] = part
end

local function cable_box(r)
  return {
    type = "connected",
    fixed = { -r, -r, -r, r, r, r },
    connect_left = { -0.5, -r, -r, -r, r, r },
    connect_right = { r, -r, -r, 0.5, r, r },
    connect_bottom = { -r, -0.5, -r, r, -r, r },
    connect_top = { -r, r, -r, r, 0.5, r },
    connect_front = { -r, -r, -0.5, r, r, -r },
    connect_back = { -r, -r, r, r, r, 0.5 },
  }
end

---@param name string
---@param def table
function register.cable(name, def)
  local fields = fields_of(name, def, { rate = true, radius = false })
  local part = { role = "conduit", is_cable = true, rate = to_thousandths(fields.rate) }
  register_node(name, def, "busbar_cable", part, {
    drawtype = "nodebox",
    node_box = cable_box(fields.radius or 1 / 8),
    connects_to = { "group:busbar" },
    paramtype = "light",
    sunlight_propagates = true,
  })
end

---@param name string
---@param def table
function register.machine(name, def)
  local fields = fields_of(name, def,
    { consumes = false, produces = false, priority = false, keep_loaded = false, on_step = false })
  if (fields.consumes == nil) == (fields.produces == nil) then
    refuse(name, "it needs either `busbar.consumes` or `busbar.produces`")
  end
  register_node(name, def, "busbar_machine", {
    role = fields.consumes and "consumer" or "producer",
    rate = to_thousandths(fields.consumes or fields.produces),
    priority = fields.priority,
    keep_loaded = fields.keep_loaded,
    on_step = fields.on_step,
  })
end

---@param name string
---@param def table
function register.battery(name, def)
  local fields = fields_of(name, def,
    { capacity = true, rate = true, priority = false, on_step = false })
  register_node(name, def, "busbar_battery", {
    role = "storage",
    capacity = to_thousandths(fields.capacity),
    rate = to_thousandths(fields.rate),
    priority = fields.priority,
    on_step = fields.on_step,
  })
end

---@param name string
---@param def table
function register.pole(name, def)
  local fields = fields_of(name, def,
    { rate = true, reach = true, covers = false, wire_height = false })
  register_node(name, def, "busbar_pole", {
    role = "conduit",
    rate = to_thousandths(fields.rate),
    reach = fields.reach,
    covers = fields.covers,
    wire_height = fields.wire_height or 0,
    on_seen = poles.on_seen,
  })
  local registered = core.registered_nodes[name:gsub("^:", "")]
  local original = registered.after_place_node
  core.override_item(registered.name, {
    after_place_node = function(pos, placer, ...)
      local is_player = core.is_player(placer)
      if not (is_player and placer:get_player_control().sneak) then
        poles.link_to_nearest(pos, is_player and placer:get_player_name() or "")
      end
      return original and original(pos, placer, ...)
    end,
  })
end

core.register_on_mods_loaded(function()
  for name in pairs(grid.parts) do
    -- Another mod may have unregistered it.
    if not rawget(core.registered_nodes, name) then
      grid.parts[name] = nil
    end
  end
  clock.start(grid)
end)

return register
