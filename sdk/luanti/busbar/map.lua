-- Keeps the grids in line with the map, which is always right.
--
-- A node or an area that is known to have changed is read before the next step or question. A block
-- that only might differ, such as one from the snapshot, is checked as time allows. Nothing here
-- follows a cable: it goes by node and by map block.

local import = ...
local blocks = import("blocks")

local hash, unhash = core.hash_node_position, core.get_position_from_hash

local map = {}

---@type Grid[]
map.grids = {}

-- Which grid has nodes in which block. With this, a lost snapshot can be rebuilt.
local index = core.get_mod_storage()
local indexed = index:to_table().fields

local is_part, name_of_content = {}, {}
local changed_nodes, changed_blocks, is_behind = {}, {}, false
local queue, queue_first, queue_last, is_queued, was_queued = {}, 1, 0, {}, {}

local function is_known(block)
  for _, grid in ipairs(map.grids) do
    if grid.blocks[block] then
      return true
    end
  end
  return false
end

local function known_blocks()
  local known = {}
  for _, grid in ipairs(map.grids) do
    for block in pairs(grid.blocks) do
      known[block] = true
    end
  end
  return known
end

--- Has a block compared with the grids soon.
---@param block integer?
function map.check(block)
  if block and not is_queued[block] then
    is_queued[block], was_queued[block] = true, true
    queue_last = queue_last + 1
    queue[queue_last] = block
  end
end

local function check_once(block)
  if not was_queued[block] then
    map.check(block)
  end
end

--- Makes a grid follow the map. Whether the index knew of any of its blocks.
---@param grid Grid
---@return boolean
function map.add(grid)
  map.grids[#map.grids + 1] = grid
  for name in pairs(grid.parts) do
    is_part[name], name_of_content[core.get_content_id(name)] = true, name
  end
  local had_blocks = false
  for key in pairs(indexed) do
    local grid_name, text = key:match("^(%S+) (%S+)$")
    if grid_name == grid.name then
      map.check(blocks.from_text(text))
      had_blocks = true
    end
  end
  return had_blocks
end

---@param pos vector
---@param replaced boolean? Whether it lost its metadata, as by `set_node`.
function map.node_changed(pos, replaced)
  if blocks.of(pos) then
    local hashed = hash(pos)
    changed_nodes[hashed], is_behind = replaced or changed_nodes[hashed] or false, true
  end
end

--- Like `node_changed`, but cheap for the many swaps that change no network.
---@param pos vector
---@param node node
function map.node_swapped(pos, node)
  local hashed, name, is_same_part = hash(pos), node.name, nil
  for _, grid in ipairs(map.grids) do
    local device = grid.devices[hashed]
    if device then
      device.node = { name = name, param1 = node.param1 or 0, param2 = node.param2 or 0 }
      is_same_part = is_same_part ~= false and grid.parts[name] == device.part
    end
  end
  if is_same_part then
    return
  elseif is_part[core.registered_aliases[name] or name] or is_known(blocks.of(pos)) then
    map.node_changed(pos)
  end
end

---@param a vector
---@param b vector
function map.area_changed(a, b)
  local low, high = blocks.span(a, b)
  for z = low.z, high.z do
    for y = low.y, high.y do
      for x = low.x, high.x do
        local block = blocks.at(x, y, z)
        if block then
          changed_blocks[block], is_behind = true, true
        end
      end
    end
  end
end

--- Like `area_changed`, for an area of any size, but only where there are parts already.
---@param a vector
---@param b vector
function map.known_area_changed(a, b)
  local low, high = blocks.span(a, b)
  for block in pairs(known_blocks()) do
    local at = unhash(block)
    if at.x >= low.x and at.y >= low.y and at.z >= low.z
      and at.x <= high.x and at.y <= high.y and at.z <= high.z then
      changed_blocks[block], is_behind = true, true
    end
  end
end

local function update_index(grid, block)
  local key, present = grid.name .. " " .. blocks.to_text(block), grid.blocks[block] and "1"
  if indexed[key] ~= present then
    indexed[key] = present
    index:set_string(key, present or "")
  end
end

-- A part on a block's face may touch one in the next block, which may be new to us.
local function check_neighbours(block, names)
  local faces = {}
  for i in pairs(names) do
    local x, y, z = (i - 1) % 16, math.floor((i - 1) / 16) % 16, math.floor((i - 1) / 256)
    faces[x], faces[16 + y], faces[32 + z] = true, true, true
  end
  local at = unhash(block)
  for layer, step in pairs({ [0] = -1, [15] = 1 }) do
    if faces[layer] then
      check_once(blocks.at(at.x + step, at.y, at.z))
    end
    if faces[16 + layer] then
      check_once(blocks.at(at.x, at.y + step, at.z))
    end
    if faces[32 + layer] then
      check_once(blocks.at(at.x, at.y, at.z + step))
    end
  end
end

local contents = {}

local function read_block(block, seen)
  local corner = blocks.corner(block)
  VoxelManip(corner, corner):get_data(contents)
  local names = {}
  for i = 1, 4096 do
    local name = name_of_content[contents[i]]
    if name then
      names[i] = name
    end
  end
  if next(names) or was_queued[block] or is_known(block) then
    for _, grid in ipairs(map.grids) do
      grid:set_block(block, names, seen)
      update_index(grid, block)
    end
    check_neighbours(block, names)
  end
end

local reads = 0

-- The collector must be told of the 20 KiB that each VoxelManip holds, or many would pile up.
local function read_one_of_many(block, seen)
  read_block(block, seen)
  reads = reads + 1
  if reads % 64 == 0 then
    collectgarbage("step", 64 * 20)
  end
end

local function read_nodes(nodes, seen)
  local touched = {}
  for hashed, replaced in pairs(nodes) do
    local pos = unhash(hashed)
    local name = blocks.get_node(pos).name
    for _, grid in ipairs(map.grids) do
      grid:set_node(pos, name, replaced, seen)
    end
    touched[blocks.of(pos)] = true
  end
  for _, grid in ipairs(map.grids) do
    grid:commit()
    for block in pairs(touched) do
      update_index(grid, block)
    end
  end
  for block in pairs(touched) do
    check_once(block)
  end
end

local function tell_seen(seen)
  for _, device in ipairs(seen) do
    if not device.removed then
      device.part.on_seen(device)
    end
  end
end

--- Reads all that is known to have changed.
function map.catch_up()
  -- There is no map while mods load, and no game time either.
  if is_behind and core.get_gametime() then
    local nodes, areas, seen = changed_nodes, changed_blocks, {}
    changed_nodes, changed_blocks, is_behind = {}, {}, false
    read_nodes(nodes, seen)
    for block in pairs(areas) do
      read_one_of_many(block, seen)
    end
    tell_seen(seen)
  end
end

--- Works on the blocks that wait for a check.
---@param budget_us integer
function map.run_checks(budget_us)
  local deadline = core.get_us_time() + budget_us
  while queue_first <= queue_last and core.get_us_time() < deadline do
    local block, seen = queue[queue_first], {}
    queue[queue_first], is_queued[block] = nil, nil
    queue_first = queue_first + 1
    read_one_of_many(block, seen)
    tell_seen(seen)
  end
end

local sweep = {}

--- Reads the next loaded block in turn. That finds changes of which the engine tells nobody.
function map.sweep()
  map.catch_up()
  if not next(sweep) then
    for block in pairs(known_blocks()) do
      sweep[#sweep + 1] = block
    end
  end
  for _ = 1, math.min(#sweep, 64) do
    local block = table.remove(sweep)
    if core.get_node_or_nil(blocks.corner(block)) then
      local seen = {}
      read_block(block, seen)
      tell_seen(seen)
      return
    end
  end
end

return map
