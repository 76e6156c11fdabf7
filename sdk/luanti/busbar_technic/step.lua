-- One step of a tier: run the machines, let the library share out, and tell each what it got.
--
-- technic's amounts are whole EU, and the library's are thousandths. What a machine has been given
-- but not yet told of is its `collected`.

local networks = ...
local call, map = busbar.internal.call, busbar.internal.map
local max, min = math.max, math.min

-- The most that the library takes as a rate, in EU.
local MAX_EU = 1e9

-- A node is read again after this many steps, even if nothing has told of a change.
local STEPS_BETWEEN_READS = 32

local function amount(device, key)
  return max(0, min(device.meta:get_int(key), MAX_EU))
end

-- Tells a machine what its flow brings it. That is done right after it has run, on the guess that
-- its flow stays the same, since its metadata is then in the processor's cache. It is done again
-- for the few whose flow does change.
local function deliver(device, keys)
  local collected, input = device.collected_before - device.flow, 0
  if device.part.stores then
    input = math.floor(collected / 1000)
  else
    -- technic's machines work only on their whole demand. So each collects its fair share, and is
    -- paid in the steps in which it has enough.
    collected = max(collected, device.collected_before)
    if collected >= 1000 * device.demand then
      input = device.demand
    end
  end
  device.collected = collected - 1000 * input
  device.meta:set_int(keys.input, input)
end

-- The map blocks that this step has loaded.
local loaded = {}

local function do_nothing() end

-- Calls a machine's `technic_run`, and tells whether its metadata can be believed.
local function run(grid, device, stage, network)
  if not loaded[device.block] then
    loaded[device.block] = true
    core.load_area(device.pos)
  end
  -- The machine before this one may have dug it, or blown it up.
  map.catch_up()
  -- To read each node in each step would cost as much as all the rest.
  if not device.node or (device.pos.x + device.pos.z + grid.steps) % STEPS_BETWEEN_READS == 0 then
    device.node = core.get_node(device.pos)
  end
  local node = device.node
  device.is_running = not device.removed and grid.parts[node.name] == device.part
  if not device.is_running then
    map.node_changed(device.pos)
    return false
  end
  local technic_run = core.registered_nodes[node.name].technic_run or do_nothing
  return call(device, technic_run, device.pos, node, stage, network)
end

local function run_producers(grid, network, keys)
  local total = 0
  for _, device in ipairs(network.producers) do
    local has_run = run(grid, device, technic.producer, network)
    device.supply = has_run and amount(device, keys.supply) or 0
    total = total + device.supply
    if not device.part.takes then
      grid:drive(device, "pace", 1000 * device.supply)
    end
  end
  return total
end

local function run_consumers(grid, network, keys)
  local total = 0
  for _, device in ipairs(network.consumers) do
    local demand = run(grid, device, technic.receiver, network) and amount(device, keys.demand) or 0
    total = total + demand
    local collected = device.collected or 0
    local pace = collected < 1000 * demand and 1000 * demand or 0
    if device.part.gives then
      -- A supply converter gives to one tier and takes from another. Any other machine that does
      -- both at once serves itself first.
      local own = min(pace, 1000 * device.supply)
      local spare = 1000 * device.supply - own
      collected = collected + own
      if spare > 0 or pace > own then
        grid:set_type(device, spare > 0 and grid.producer_type or grid.consumer_type)
      end
      pace = max(spare, pace - own)
    end
    grid:drive(device, "pace", pace)
    device.demand, device.collected_before = demand, collected
    if device.is_running then
      deliver(device, keys)
    end
  end
  return total
end

-- A box says how much it can give and take in this step, after its upgrades and its tools. To the
-- library it is a storage that holds the one amount and has room for the other.
local function run_batteries(grid, network, keys)
  network.battery_charge, network.battery_charge_max = 0, 0
  network.battery_supply, network.battery_demand = 0, 0
  for _, device in ipairs(network.batteries) do
    local has_run = run(grid, device, technic.battery, network)
    local supply = has_run and 1000 * amount(device, keys.supply) or 0
    local demand = has_run and 1000 * amount(device, keys.demand) or 0
    grid:drive(device, "capacity", supply + demand)
    grid:drive(device, "stored", supply)
    grid:drive(device, "charge_rate", demand)
    grid:drive(device, "discharge_rate", supply)
    -- A box that has not run has yet to book its last input.
    device.collected_before = has_run and (device.collected or 0)
    if has_run then
      deliver(device, keys)
    end
  end
end

local function run_network(grid, network, keys)
  local supply, demand = run_producers(grid, network, keys), run_consumers(grid, network, keys)
  run_batteries(grid, network, keys)
  if not network.infotext or supply ~= network.supply or demand ~= network.demand then
    local S = technic.getter
    network.infotext = S("@1. Supply: @2 Demand: @3",
      S("Switching Station"), technic.EU_string(supply), technic.EU_string(demand))
  end
  network.supply, network.demand = supply, demand
end

local function stop_network(grid, network)
  for _, devices in ipairs({ network.producers, network.consumers, network.batteries }) do
    for _, device in ipairs(devices) do
      networks.stop_machine(grid, device)
    end
  end
end

---@param grid Grid
local function step(grid)
  map.catch_up()
  networks.update(grid)
  loaded = {}
  local keys = {
    supply = grid.tier .. "_EU_supply",
    demand = grid.tier .. "_EU_demand",
    input = grid.tier .. "_EU_input",
  }
  for _, network in ipairs(grid.networks) do
    if technic.powerctrl_state and technic.active_networks[network.id] then
      network.is_stopped = false
      run_network(grid, network, keys)
    elseif not network.is_stopped then
      network.is_stopped = true
      stop_network(grid, network)
    end
  end
  -- A quarry may have dug a cable.
  map.catch_up()
  for _, device in ipairs(grid:tick()) do
    if device.is_running and device.collected_before then
      deliver(device, keys)
    end
  end
end

return step
