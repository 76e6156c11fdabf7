-- The grid of the API's nodes, and its step.
--
-- What a machine or a battery holds is in its node's metadata and nowhere else. So it is saved with
-- the node's items, and goes wherever a piston takes the node. A step tells the library what each
-- holds or lacks, and books the flows that come back.

local import = ...
local blocks, callbacks, Grid = import("blocks"), import("callbacks"), import("grid")
local ledger, map = import("ledger"), import("map")

local min, max = math.min, math.max

local energy = {}

local KEY = "busbar_energy"

--- The most that a node can hold, which is exact in a double even as thousandths.
energy.MAX = 1e12

---@class EnergyPart: Part
---@field role "conduit"|"consumer"|"producer"|"storage"
---@field rate integer
---@field capacity integer?
---@field keep_loaded boolean?
---@field on_step fun(pos: vector, node: node, flow: number)?

---@param amount number
---@return integer
function energy.to_thousandths(amount)
  return math.floor(amount * 1000 + 0.5)
end

-- It is below 0 while the node owes energy to the ledger.
local function read(meta)
  local held = tonumber(meta:get_string(KEY):match("^%-?%d+$") or 0)
  return max(-1000 * energy.MAX, min(held, 1000 * energy.MAX))
end

local function write(meta, held)
  meta:set_string(KEY, string.format("%.0f", held))
end

local function drive(grid, device)
  local part, held = device.part, read(device.meta)
  local owed = ledger.settle(device, part.rate)
  if owed > 0 then
    held = held - owed
    write(device.meta, held)
  end
  if part.role == "consumer" then
    -- It asks for all of its rate or nothing, so that no share is lost while it collects.
    grid:drive(device, "pace", held < part.rate and part.rate or 0)
  elseif part.role == "producer" then
    grid:drive(device, "pace", max(0, min(held, part.rate)))
  else
    grid:drive(device, "capacity", part.capacity)
    grid:drive(device, "charge_rate", part.rate)
    grid:drive(device, "discharge_rate", part.rate)
    grid:drive(device, "stored", max(0, min(held, part.capacity)))
  end
end

-- A machine at rest in an unloaded block is left there: nothing can change its figures.
local function is_awake(device)
  return not device.at_rest or device.part.keep_loaded or core.get_node_or_nil(device.pos) ~= nil
end

local function machines_of(grid)
  local machines = {}
  for _, device in ipairs(grid:list()) do
    if device.part.role ~= "conduit" then
      machines[#machines + 1] = device
    end
  end
  return machines
end

local function step(grid)
  for _, device in ipairs(machines_of(grid)) do
    device.awake = is_awake(device)
    if device.awake and grid.parts[blocks.get_node(device.pos).name] ~= device.part then
      map.node_changed(device.pos)
    end
  end
  map.catch_up()
  local machines = machines_of(grid)
  for _, device in ipairs(machines) do
    if device.awake ~= false then
      drive(grid, device)
    end
  end
  grid:tick()

  -- All flows are booked before any callback runs, since a callback may move or dig a node.
  for _, device in ipairs(machines) do
    device.at_rest = device.flow == 0
    if device.flow ~= 0 then
      write(device.meta, read(device.meta) - device.flow)
    end
    if device.flow > 0 then
      ledger.record(device, device.flow)
    end
  end
  ledger.write()

  for _, device in ipairs(machines) do
    if device.awake ~= false or device.flow ~= 0 then
      local node = blocks.get_node(device.pos)
      local on_step = grid:continues(device, node.name) and grid.parts[node.name].on_step
      if on_step and not device.removed then
        callbacks.call(device, on_step, vector.copy(device.pos), node, device.flow / 1000)
      end
    end
  end
end

local grid = Grid.new({ name = "energy", unit = "J", direct_contacts = true, step = step })
grid.on_removed = ledger.forget
energy.grid = grid

-- Gives the part and the metadata of a node that can hold energy.
local function holder_at(pos)
  local part = grid.parts[blocks.get_node(pos).name]
  if part and part.role ~= "conduit" then
    return part, core.get_meta(pos)
  end
end

local function change(pos, meta, held)
  write(meta, held)
  local device = grid.devices[core.hash_node_position(vector.round(pos))]
  if device then
    device.at_rest = false
  end
end

local function checked(amount)
  if type(amount) ~= "number" or not (amount >= 0 and amount <= energy.MAX) then
    error("Busbar: an amount must be a number from 0 to 10^12, and not " .. dump(amount), 3)
  end
  return energy.to_thousandths(amount)
end

--- What a machine or a battery holds. Any other node holds 0.
---@param pos vector
---@return number
function energy.get(pos)
  local part, meta = holder_at(pos)
  return part and max(0, read(meta)) / 1000 or 0
end

--- Adds as much as fits, and gives that amount.
---@param pos vector
---@param amount number
---@return number
function energy.add(pos, amount)
  local wanted = checked(amount)
  local part, meta = holder_at(pos)
  local held = part and read(meta)
  local added = part and max(0, min(wanted, (part.capacity or 1000 * energy.MAX) - held)) or 0
  if added > 0 then
    change(pos, meta, held + added)
  end
  return added / 1000
end

--- Takes all of the amount or nothing, and tells which.
---@param pos vector
---@param amount number
---@return boolean
function energy.take(pos, amount)
  local wanted = checked(amount)
  local part, meta = holder_at(pos)
  local held = part and max(0, read(meta)) or 0
  if wanted > 0 and wanted <= held then
    change(pos, meta, held - wanted)
  end
  return wanted <= held
end

return energy
