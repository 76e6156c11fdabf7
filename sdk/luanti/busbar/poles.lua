-- The long links between poles.
--
-- Each pole lists the offsets of its far ends in its metadata, and a link holds while both ends
-- list each other. So links are saved with the map, and a copy of two linked poles is linked too.

local import = ...
local blocks, energy, map = import("blocks"), import("energy"), import("map")

local S = core.get_translator("busbar")
local grid, hash = energy.grid, core.hash_node_position

local poles = {}

local KEY = "busbar_links"
local MAX_LINKS = 16

local function pole_at(pos)
  local part = blocks.of(pos) and grid.parts[blocks.get_node(pos).name]
  return part and part.reach and part
end

local function listed_ends(pos)
  local ends = {}
  for x, y, z in core.get_meta(pos):get_string(KEY):gmatch("(%-?%d+),(%-?%d+),(%-?%d+)") do
    if #ends < MAX_LINKS then
      ends[#ends + 1] = vector.offset(pos, tonumber(x), tonumber(y), tonumber(z))
    end
  end
  return ends
end

local function contains(ends, pos)
  for _, other in ipairs(ends) do
    if vector.equals(other, pos) then
      return true
    end
  end
  return false
end

-- The ends that a pole lists and that list it back, but for `except`.
local function live_ends(pos, except)
  local ends = {}
  for _, other in ipairs(listed_ends(pos)) do
    local left_out = except and vector.equals(other, except)
    if not left_out and pole_at(other) and contains(listed_ends(other), pos) then
      ends[#ends + 1] = other
    end
  end
  return ends
end

local function write_ends(pos, ends)
  local offsets = {}
  for i, other in ipairs(ends) do
    offsets[i] = string.format("%d,%d,%d", other.x - pos.x, other.y - pos.y, other.z - pos.z)
  end
  core.get_meta(pos):set_string(KEY, table.concat(offsets, " "))
  map.node_changed(pos)
end

--- Gives the library the links that the map has for a pole.
---@param device Device
function poles.on_seen(device)
  local ends = live_ends(device.pos)
  for _, other in ipairs(grid.world.links(device.pos)) do
    if not contains(ends, other) then
      grid.world.set_link(device.pos, other, false)
    end
  end
  for _, other in ipairs(ends) do
    if grid.devices[hash(other)] then
      grid.world.set_link(device.pos, other, true)
    else
      -- The link is made when that end is seen.
      map.check(blocks.of(other))
    end
  end
end

--- Hangs a wire between two poles. If it cannot, it also gives the reason, for a player.
---@param a vector
---@param b vector
---@return boolean, string?
function poles.link(a, b)
  a, b = vector.round(a), vector.round(b)
  local pole_a, pole_b = pole_at(a), pole_at(b)
  if not pole_a or not pole_b or vector.equals(a, b) then
    return false, S("A wire needs a pole at each end.")
  end
  local reach = math.min(pole_a.reach, pole_b.reach)
  if vector.distance(a, b) > reach then
    return false, S("The poles may be at most @1 nodes apart.", reach)
  end
  local ends_a, ends_b = live_ends(a, b), live_ends(b, a)
  if math.max(#ends_a, #ends_b) >= MAX_LINKS then
    return false, S("A pole can hold @1 wires.", MAX_LINKS)
  end
  table.insert(ends_a, b)
  table.insert(ends_b, a)
  write_ends(a, ends_a)
  write_ends(b, ends_b)
  return true
end

--- Takes down the wire between two poles, and tells whether there was one.
---@param a vector
---@param b vector
---@return boolean
function poles.unlink(a, b)
  a, b = vector.round(a), vector.round(b)
  if not (pole_at(a) and contains(live_ends(a), b)) then
    return false
  end
  write_ends(a, live_ends(a, b))
  write_ends(b, live_ends(b, a))
  return true
end

--- Gives the far ends of a pole's wires.
---@param pos vector
---@return vector[]
function poles.get_links(pos)
  map.catch_up()
  local ends = grid.world.links(vector.round(pos))
  for i, other in ipairs(ends) do
    ends[i] = vector.copy(other)
  end
  return ends
end

--- Links a pole to the nearest pole of each network in reach, as far as protection allows.
---@param pos vector
---@param player_name string
function poles.link_to_nearest(pos, player_name)
  map.catch_up()
  local own, near = pole_at(pos), {}
  for _, device in ipairs(own and grid:list() or {}) do
    local distance = device.part.reach and vector.distance(pos, device.pos)
    if distance and distance <= own.reach then
      local root = hash(grid.world.network(device.pos).root)
      near[#near + 1] = { pos = device.pos, root = root, distance = distance }
    end
  end
  table.sort(near, function(a, b)
    return a.distance < b.distance
  end)
  local joined = {}
  for _, pole in ipairs(near) do
    if pole.distance == 0 then
      joined[pole.root] = true
    elseif not joined[pole.root] and not core.is_protected(pole.pos, player_name) then
      joined[pole.root] = poles.link(pos, pole.pos)
    end
  end
end

return poles
