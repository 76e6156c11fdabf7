-- A grid is one world of the library, with the nodes that take part in it. The nodes of this mod's
-- API are all in one grid, and each of technic's tiers has its own.

local import = ...
local blocks, library = import("blocks"), import("library")

local hash = core.hash_node_position

local AIR = 0

---@class Kind What the library is told of a type. Amounts are thousandths.
---@field role "conduit"|"consumer"|"producer"|"storage"
---@field rate integer? Of a conduit. A machine moves nothing until it is driven.
---@field reach integer?
---@field covers integer?
---@field priority integer?

---@class Part What a node's name means to a grid. The grid's owner may add fields.
---@field type integer From `Grid:type_of`, or 0 for a node that the library need not know.
---@field role string? A device is new if its type or its role changes.
---@field is_cable boolean? A cable is kept by the library alone. Any other node is a device.
---@field on_seen fun(device: Device)? Called when a device has been read from the map.

---@class Device
---@field pos vector
---@field hash integer
---@field block integer
---@field node node? A copy that the grid's owner keeps. It is cleared or replaced when it is stale.
---@field part Part
---@field type integer
---@field meta NodeMetaRef
---@field flow integer What it gave in the last step, less what it took.
---@field driven table<string, integer> The figures that the library has for it.
---@field removed boolean?
---@field problem string? Why it stands still, if the reason is not the library's.

---@class Grid
---@field name string
---@field unit string
---@field step fun(grid: Grid) Called once a second.
---@field on_removed fun(device: Device)?
---@field world World
---@field parts table<string, Part> By node name.
---@field devices table<integer, Device> By the hash of the position.
---@field blocks table<integer, table<integer, Device>> The map blocks in which it may have nodes.
---@field steps integer
---@field version integer Grows whenever a node or a link changes.
local Grid = {}
Grid.__index = Grid

---@param def {name: string, unit: string, direct_contacts: boolean, step: fun(grid: Grid)}
---@return Grid
function Grid.new(def)
  return setmetatable({
    name = def.name,
    unit = def.unit,
    step = def.step,
    world = library.new_world(def.direct_contacts),
    parts = {},
    devices = {},
    blocks = {},
    version = 0,
    steps = 0,
    types = {},
    removals = {},
    placements = {},
    inputs = {},
  }, Grid)
end

--- Nodes with the same figures share a type. So a cable's colours form one network, and a furnace
--- that swaps to its lit node is no edit.
---@param kind Kind
---@return integer
function Grid:type_of(kind)
  local name = string.format("%s:%.0f:%d:%d:%d",
    kind.role, kind.rate or 0, kind.reach or 0, kind.covers or 0, kind.priority or 0)
  self.types[name] = self.types[name] or self.world.define(name, kind)
  return self.types[name]
end

local function push(list, pos, value)
  local n = #list
  list[n + 1], list[n + 2], list[n + 3], list[n + 4] = pos.x, pos.y, pos.z, value
end

local function remove_device(grid, block, device)
  grid.devices[device.hash], grid.blocks[block][device.hash] = nil, nil
  grid.sorted, grid.version = nil, grid.version + 1
  device.removed = true
  -- Whatever comes in its place must not inherit its figures or its links.
  push(grid.removals, device.pos, AIR)
  if grid.on_removed then
    grid.on_removed(device)
  end
end

local function add_device(grid, block, pos, part)
  local device = {
    pos = pos,
    hash = hash(pos),
    block = block,
    part = part,
    type = part.type,
    meta = core.get_meta(pos),
    flow = 0,
    driven = {},
  }
  grid.devices[device.hash], grid.blocks[block][device.hash] = device, device
  grid.sorted, grid.version = nil, grid.version + 1
  return device
end

--- Whether a device goes on as it is when its node is swapped for one of that name.
---@param device Device
---@param name string
---@return boolean
function Grid:continues(device, name)
  local part = self.parts[name]
  return part ~= nil and not part.is_cable
    and part.type == device.part.type and part.role == device.part.role
end

-- Brings the devices into line with one node, and gives the type that the library should have.
local function take_node(grid, block, pos, name, seen)
  local part, device = grid.parts[name], grid.devices[hash(pos)]
  if device and not grid:continues(device, name) then
    remove_device(grid, block, device)
    device = nil
  end
  if not part or part.is_cable then
    return part and part.type or AIR
  end
  device = device or add_device(grid, block, pos, part)
  device.part, device.node = part, nil
  if part.on_seen then
    seen[#seen + 1] = device
  end
  return device.type
end

--- Takes in one node. The library has it after `commit`.
---@param pos vector
---@param name string
---@param replaced boolean Whether it is a new node, even if its name is that of the old one.
---@param seen Device[] Gains the devices that have an `on_seen`.
function Grid:set_node(pos, name, replaced, seen)
  local block = blocks.of(pos)
  if self.parts[name] or self.blocks[block] then
    self.blocks[block] = self.blocks[block] or {}
    local device = self.devices[hash(pos)]
    if device and replaced then
      remove_device(self, block, device)
    end
    push(self.placements, pos, take_node(self, block, pos, name, seen))
  end
end

--- Takes in a whole map block.
---@param block integer
---@param names table<integer, string> By their index in a VoxelManip. Others are no parts.
---@param seen Device[]
function Grid:set_block(block, names, seen)
  local corner, types = blocks.corner(block), {}
  for _, device in pairs(self.blocks[block] or {}) do
    local at = vector.subtract(device.pos, corner)
    if not self:continues(device, names[256 * at.z + 16 * at.y + at.x + 1]) then
      remove_device(self, block, device)
    end
  end
  local has_parts = false
  for index, name in pairs(names) do
    local part = self.parts[name]
    if part then
      has_parts = true
      self.blocks[block] = self.blocks[block] or {}
      if part.is_cable then
        types[index] = part.type
      else
        local i = index - 1
        local pos = vector.offset(corner, i % 16, math.floor(i / 16) % 16, math.floor(i / 256))
        types[index] = take_node(self, block, pos, name, seen)
      end
    end
  end
  if self.blocks[block] then
    self:commit()
    self.world.set_section(corner, types)
    self.blocks[block] = has_parts and self.blocks[block] or nil
  end
end

--- Hands the library the nodes that have been taken in.
function Grid:commit()
  if self.removals[1] or self.placements[1] then
    -- Figures that wait for a device must not reach its successor.
    self.world.drive(self.inputs)
    self.world.place(self.removals)
    self.world.place(self.placements)
    self.inputs, self.removals, self.placements = {}, {}, {}
  end
end

--- Brings `version` up to date, and gives it.
---@return integer
function Grid:get_version()
  if self.world.was_edited() then
    self.version = self.version + 1
  end
  return self.version
end

--- Gives the devices by position. The list is not changed by later edits.
---@return Device[]
function Grid:list()
  if not self.sorted then
    local hashes = {}
    for hashed in pairs(self.devices) do
      hashes[#hashes + 1] = hashed
    end
    table.sort(hashes)
    self.sorted = {}
    for i, hashed in ipairs(hashes) do
      self.sorted[i] = self.devices[hashed]
    end
  end
  return self.sorted
end

--- Gives a device another type than its part's, as for one that has turned from taking to giving.
---@param device Device
---@param type integer
function Grid:set_type(device, type)
  if device.type ~= type and not device.removed then
    device.type, device.flow, device.driven = type, 0, {}
    push(self.placements, device.pos, type)
    self:commit()
  end
end

--- Sets one of a device's figures for the coming steps.
---@param device Device
---@param figure "pace"|"capacity"|"charge_rate"|"discharge_rate"|"stored"
---@param value integer
function Grid:drive(device, figure, value)
  -- The library changes what is stored, so that figure is always sent.
  if (device.driven[figure] ~= value or figure == "stored") and not device.removed then
    device.driven[figure] = value
    push(self.inputs, device.pos, figure)
    self.inputs[#self.inputs + 1] = value
  end
end

--- Runs the library for one step. Gives the devices whose `flow` has changed.
---@return Device[]
function Grid:tick()
  self.world.drive(self.inputs)
  self.inputs, self.steps = {}, self.steps + 1
  self.world.step()
  local flows, pos, changed = self.world.flows(), {}, {}
  for i = 1, #flows, 4 do
    pos.x, pos.y, pos.z = flows[i], flows[i + 1], flows[i + 2]
    local device = self.devices[hash(pos)]
    if device.flow ~= flows[i + 3] then
      device.flow, changed[#changed + 1] = flows[i + 3], device
    end
  end
  return changed
end

return Grid
