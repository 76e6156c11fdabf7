-- Questions about networks and machines, and the tool and the chat command that ask them.

local import = ...
local blocks, energy, map = import("blocks"), import("energy"), import("map")

local S = core.get_translator("busbar")
local hash = core.hash_node_position

local probe = {}

local function network_in(grid, pos)
  local network = grid.world.network(pos)
  if network then
    network.root = vector.copy(network.root)
    for _, key in ipairs({ "supply", "demand", "flow", "satisfaction" }) do
      network[key] = network[key] / 1000
    end
  end
  return network
end

--- The figures of a cable's or a pole's network in the last step, or nil for any other node.
---@param pos vector
---@return table?
function probe.get_network(pos)
  map.catch_up()
  for _, grid in ipairs(map.grids) do
    local network = network_in(grid, vector.round(pos))
    if network then
      return network
    end
  end
end

local function amount_text(grid, amount)
  return string.format("%.3f", amount):gsub("%.?0+$", "") .. " " .. grid.unit
end

local function sentence_for(cause, place, amount)
  if cause == "running" then
    return S("It runs.")
  elseif cause == "no_contact" then
    return S("It touches no cable, and no pole covers it.")
  elseif cause == "shortage" then
    return S("Its grid lacks @1 a second.", amount)
  elseif cause == "outranked" then
    return S("Machines of a higher priority go first, such as the one at @1.", place)
  elseif cause == "contact_full" then
    return S("The cable at @1 carries all that it can, which is @2 a second.", place, amount)
  elseif cause == "output_blocked" then
    return S("It offers more than is taken.")
  end
  return S("It asks for nothing, and offers nothing.")
end

local function why_in(grid, device)
  if device.problem then
    return device.problem, "off"
  end
  local cause, place, amount = grid.world.why(device.pos)
  return sentence_for(cause, core.pos_to_string(place), amount_text(grid, amount / 1000)), cause
end

-- Poles and technic's switching stations are devices too, but no machines.
local function machine_in(grid, pos)
  local device = grid.devices[hash(pos)]
  return device and device.type ~= 0 and not device.part.reach and device
end

--- Why a machine runs as it does: a sentence for a player, and a cause. Nil for any other node.
---@param pos vector
---@return string?, string?
function probe.why(pos)
  map.catch_up()
  for _, grid in ipairs(map.grids) do
    local device = machine_in(grid, vector.round(pos))
    if device then
      return why_in(grid, device)
    end
  end
end

local function describe(pos)
  -- A player who probes a node suspects it, so it is read again.
  if core.get_node_or_nil(pos) then
    map.area_changed(pos, pos)
  end
  map.catch_up()
  local lines = {}
  for _, grid in ipairs(map.grids) do
    local network, device = network_in(grid, pos), machine_in(grid, pos)
    if network then
      lines[#lines + 1] = S("Network of @1 nodes: supply @2, demand @3 a second. @4% is met.",
        network.size, amount_text(grid, network.supply), amount_text(grid, network.demand),
        math.floor(network.satisfaction * 100 + 1e-9))
    elseif device then
      local moved = amount_text(grid, math.abs(device.flow) / 1000)
      lines[#lines + 1] = device.flow > 0 and S("It gives @1 a second.", moved)
        or S("It takes @1 a second.", moved)
      if grid == energy.grid then
        lines[#lines + 1] = S("It holds @1.", amount_text(grid, energy.get(pos)))
      end
      lines[#lines + 1] = why_in(grid, device)
    end
  end
  if not lines[1] then
    return false, S("There is no cable or machine at @1.", core.pos_to_string(pos))
  end
  return true, table.concat(lines, " ")
end

core.register_tool("busbar:probe", {
  description = S("Probe") .. "\n" .. S("Punch a cable or a machine to see how it runs"),
  inventory_image = "busbar_probe.png",
  on_use = function(_, user, pointed)
    if pointed.type == "node" and core.is_player(user) then
      local _, text = describe(pointed.under)
      core.chat_send_player(user:get_player_name(), text)
    end
  end,
})

local function looked_at(player)
  local eye = vector.offset(player:get_pos(), 0, player:get_properties().eye_height, 0)
  local pointed = core.raycast(eye, vector.add(eye, vector.multiply(player:get_look_dir(), 10)),
    false, false):next()
  return pointed and pointed.under
end

core.register_chatcommand("busbar", {
  params = S("[<x> <y> <z>]"),
  description = S("Show how the cable or the machine that you look at runs"),
  func = function(name, param)
    local player = core.get_player_by_name(name)
    if param:trim() == "" then
      local pos = player and looked_at(player)
      if not pos then
        return false, S("Look at a cable or a machine.")
      end
      return describe(pos)
    end
    if not core.check_player_privs(name, "server") then
      return false, S("You need the server privilege to name a position.")
    end
    local x, y, z = param:match("^[%s(]*(%-?%d+)[%s,]+(%-?%d+)[%s,]+(%-?%d+)[%s)]*$")
    local pos = x and vector.new(tonumber(x), tonumber(y), tonumber(z))
    if not (pos and blocks.of(pos)) then
      return false, S("That is no position on the map. Write it like this: /busbar 10 2 -30")
    end
    return describe(pos)
  end,
})

return probe
