-- Shows Busbar's networks to technic in the shape of its own, and stops it from building any.
--
-- So technic's switching stations keep them active, its globalstep lets them time out, and its
-- power monitor, multimeter and chat commands read them. As in technic, a network exists only if it
-- has a station, and its id is the position of the cable under one.

local S = core.get_translator("busbar_technic")
local map, hash = busbar.internal.map, core.hash_node_position

local networks = {}

local NO_STATION = S("No switching station runs its network.")
local SIDES = { { 0, -1, 0 }, { 0, 1, 0 }, { -1, 0, 0 }, { 1, 0, 0 }, { 0, 0, -1 }, { 0, 0, 1 } }

---@class Network technic's fields, and these.
---@field producers Device[]
---@field consumers Device[]
---@field batteries Device[]
---@field is_stopped boolean?

---@type table<string, Grid>
local grids = {}

---@param grid Grid
---@param tier string
function networks.add_tier(grid, tier)
  grid.tier, grid.networks, grid.network_by_root = tier, {}, {}
  grids[tier] = grid
end

-- A battery box calls this from its `technic_run`.
local function update_battery(network, charge, capacity, supply, demand)
  network.battery_charge = network.battery_charge + charge
  network.battery_charge_max = network.battery_charge_max + capacity
  network.battery_supply = network.battery_supply + supply
  network.battery_demand = network.battery_demand + demand
end

-- technic's globalstep stores what this gives as `lag`, and pauses a network that lags.
local function average_lag()
  return 0
end

local function new_network(grid, cable)
  local id = hash(cable)
  return {
    id = id, tier = grid.tier, all_nodes = { [id] = cable }, swpos = {},
    PR_nodes = {}, RE_nodes = {}, BA_nodes = {}, producers = {}, consumers = {}, batteries = {},
    supply = 0, demand = 0, battery_count = 0, battery_charge = 0, battery_charge_max = 0,
    battery_supply = 0, battery_demand = 0, update_battery = update_battery,
    timeout = 0, skip = 0, lag = 0, average_lag = average_lag,
  }
end

local root = {}

local function root_at(grid, x, y, z)
  root.x, root.y, root.z = grid.world.root(x, y, z)
  return root.x and hash(root)
end

-- A station carries the time for which its network is to stay active over to its new one.
local function add_station(grid, station)
  local cable = vector.offset(station.pos, 0, -1, 0)
  local key, old = root_at(grid, cable.x, cable.y, cable.z), station.network
  station.network = key and (grid.network_by_root[key] or new_network(grid, cable))
  local network = station.network
  if not network then
    return
  end
  if not grid.network_by_root[key] then
    grid.network_by_root[key], technic.networks[network.id] = network, network
    table.insert(grid.networks, network)
  end
  table.insert(network.swpos, station.pos)
  if old and old.was_active then
    network.timeout = math.max(network.timeout, old.timeout)
    technic.active_networks[network.id] = network
  end
end

local function network_beside(grid, device, side)
  local pos = device.pos
  return grid.network_by_root[root_at(grid, pos.x + side[1], pos.y + side[2], pos.z + side[3])]
end

local function find_network(grid, device)
  local network = device.side and network_beside(grid, device, device.side)
  for _, side in ipairs(SIDES) do
    if network then
      break
    end
    network, device.side = network_beside(grid, device, side), side
  end
  return network
end

local function enlist(devices, positions, device)
  devices[#devices + 1], positions[#positions + 1] = device, device.pos
end

local function add_machine(grid, device)
  local network, part = find_network(grid, device), device.part
  device.network = network
  if not network then
    networks.stop_machine(grid, device)
    return
  end
  network.all_nodes[device.hash] = device.pos
  if part.gives then
    enlist(network.producers, network.PR_nodes, device)
  end
  if part.takes then
    enlist(network.consumers, network.RE_nodes, device)
  end
  if part.stores then
    enlist(network.batteries, network.BA_nodes, device)
    network.battery_count = #network.batteries
  end
end

--- Makes a machine give and take nothing, until it is next run.
---@param grid Grid
---@param device Device
function networks.stop_machine(grid, device)
  device.is_running, device.problem = false, NO_STATION
  if device.part.stores then
    grid:drive(device, "charge_rate", 0)
    grid:drive(device, "discharge_rate", 0)
  else
    grid:drive(device, "pace", 0)
  end
end

local function is_current(grid)
  for _, network in ipairs(grid.networks) do
    -- An admin can clear technic's table with a chat command.
    if technic.networks[network.id] ~= network then
      return false
    end
  end
  return grid.grouped_version == grid:get_version()
end

--- Sorts a grid's machines into networks again, if any node has changed. That takes a question to
--- the library for each machine, and none for the cables.
---@param grid Grid
function networks.update(grid)
  if is_current(grid) then
    return
  end
  for _, network in ipairs(grid.networks) do
    if technic.networks[network.id] == network then
      network.was_active = technic.active_networks[network.id] ~= nil
      technic.networks[network.id], technic.active_networks[network.id] = nil, nil
    end
  end
  grid.networks, grid.network_by_root, grid.grouped_version = {}, {}, grid:get_version()
  for _, device in ipairs(grid:list()) do
    if device.part.is_station then
      add_station(grid, device)
    end
  end
  for _, device in ipairs(grid:list()) do
    if not device.part.is_station then
      add_machine(grid, device)
    end
  end
end

function technic.pos2network(pos)
  pos = vector.round(pos)
  for _, grid in pairs(grids) do
    local device = grid.devices[hash(pos)]
    local network = device and not device.part.is_station and device.network
      or grid.network_by_root[root_at(grid, pos.x, pos.y, pos.z)]
    if network then
      return network.id
    end
  end
end

function technic.sw_pos2network(pos)
  return technic.pos2network(vector.offset(pos, 0, -1, 0))
end

-- A station calls this while it has no network. That may be for want of being found.
function technic.create_network(pos)
  map.node_changed(vector.round(pos))
  return hash(vector.offset(pos, 0, -1, 0))
end

-- technic switches off a machine for which this is 0.
function technic.get_timeout(tier, pos)
  local device = grids[tier] and grids[tier].devices[hash(pos)]
  return device and device.is_running and 2 or 0
end

for _, name in ipairs({
  "network_run", "build_network", "remove_network", "add_network_node", "add_network_branch",
  "overload_network",
}) do
  technic[name] = function() end
end

return networks
