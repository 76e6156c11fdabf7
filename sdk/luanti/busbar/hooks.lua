-- Tells map.lua of each way in which a node can change.

local import = ...
local blocks, map = import("blocks"), import("map")

local hooks = {}

local watched, lbm_names = {}, {}

--- Follows a node through `set_node`, and so through digging, placing, falling and pistons.
---@param name string
function hooks.watch_node(name)
  if watched[name] then
    return
  end
  watched[name], lbm_names[#lbm_names + 1] = true, name
  local overrides = {}
  for _, key in ipairs({ "on_construct", "after_destruct", "on_flood" }) do
    local original = core.registered_nodes[name][key]
    overrides[key] = function(pos, ...)
      map.node_changed(vector.round(pos), true)
      if original then
        return original(pos, ...)
      end
    end
  end
  core.override_item(name, overrides)
end

-- Has `notice` called with the same arguments, once the function has returned.
local function after(owner, key, notice)
  local original = owner[key]
  owner[key] = function(...)
    local first, second = original(...)
    notice(...)
    return first, second
  end
end

local function swapped(pos, node)
  local is_whole = pos.x % 1 == 0 and pos.y % 1 == 0 and pos.z % 1 == 0
  map.node_swapped(is_whole and pos or vector.round(pos), node)
end

local schematic_sizes = {}

-- The size is in the header of the file format. `read_schematic` would be plainer, but in 5.6 it
-- crashes on a schematic that has been placed.
local function size_of(schematic)
  if type(schematic) == "table" then
    return schematic.size
  end
  local bytes = not schematic_sizes[schematic] and core.serialize_schematic(schematic, "mts", {})
  if bytes then
    local x1, x0, y1, y0, z1, z0 = bytes:byte(7, 12)
    schematic_sizes[schematic] = vector.new(256 * x1 + x0, 256 * y1 + y0, 256 * z1 + z0)
  end
  return schematic_sizes[schematic]
end

local function schematic_placed(pos, schematic)
  local size = size_of(schematic)
  if size then
    -- This holds it however it is turned and centred.
    local width = math.max(size.x, size.z)
    local extent = vector.new(width, size.y, width)
    map.area_changed(vector.subtract(pos, vector.divide(extent, 2)), vector.add(pos, extent))
  end
end

--- Follows the changes that call none of a node's own callbacks.
---@param voxel_manip_methods table
function hooks.watch_engine(voxel_manip_methods)
  -- Machines and wires swap all the time, so this one is spared the cost of `after`.
  local swap_node = core.swap_node
  function core.swap_node(pos, node)
    local result = swap_node(pos, node)
    swapped(pos, node)
    return result
  end
  if core.bulk_swap_node then
    after(core, "bulk_swap_node", function(positions, node)
      for _, pos in ipairs(positions) do
        swapped(pos, node)
      end
    end)
  end
  after(core, "place_schematic", schematic_placed)
  after(core, "delete_area", map.known_area_changed)
  after(core, "rollback_revert_actions_by", function()
    map.known_area_changed(vector.new(-32768, -32768, -32768), vector.new(32767, 32767, 32767))
  end)
  after(voxel_manip_methods, "write_to_map", function(manip)
    local low, high = manip:get_emerged_area()
    -- One that has read nothing has its corners the wrong way round.
    if low.x <= high.x then
      map.area_changed(low, high)
    end
  end)

  core.register_on_generated(function(low, high)
    map.area_changed(low, high)
    -- Caves and decorations reach into the blocks around a chunk.
    map.known_area_changed(vector.subtract(low, 16), vector.add(high, 16))
  end)

  -- This finds what was built while Busbar was not enabled, or after the last snapshot.
  core.register_lbm({
    label = "Find Busbar's nodes",
    name = "busbar:find_nodes",
    nodenames = lbm_names,
    run_at_every_load = true,
    action = function(pos)
      map.check(blocks.of(pos))
    end,
  })
end

return hooks
