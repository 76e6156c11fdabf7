-- Draws each link between poles as a hanging wire. The entities are never saved: one appears while
-- its first pole is near a player, and goes with its link.

local import = ...
local energy, poles = import("energy"), import("poles")

local hash = core.hash_node_position

---@type table<string, ObjectRef>
local shown = {}

-- Where the wires meet a pole, or nil if there is none.
local function top_of(pos)
  local device = energy.grid.devices[hash(pos)]
  return device and device.part.reach and vector.offset(pos, 0, device.part.wire_height, 0)
end

local function is_linked(a, b)
  for _, other in ipairs(poles.get_links(a)) do
    if vector.equals(other, b) then
      return true
    end
  end
  return false
end

core.register_entity("busbar:wire", {
  initial_properties = {
    visual = "mesh",
    mesh = "busbar_wire.obj",
    textures = { "busbar_wire.png" },
    backface_culling = false,
    pointable = false,
    static_save = false,
  },
  on_activate = function(self)
    self.object:set_armor_groups({ immortal = 1 })
  end,
  on_blast = function()
    return false, false, {}
  end,
  on_step = function(self)
    if not (self.from and is_linked(self.from, self.to)) then
      self.object:remove()
    end
  end,
  on_deactivate = function(self)
    shown[self.key or ""] = nil
  end,
})

local function show(from, to)
  local key = core.pos_to_string(from) .. core.pos_to_string(to)
  local start, finish = top_of(from), top_of(to)
  if (shown[key] and shown[key]:get_pos()) or not (start and finish) then
    return
  end
  local object = core.add_entity(start, "busbar:wire")
  if object then
    local entity = object:get_luaentity()
    entity.key, entity.from, entity.to = key, from, to
    -- The mesh has a length of 1 along z, which the engine takes as a tenth of a node.
    object:set_properties({ visual_size = vector.new(10, 10, 10 * vector.distance(start, finish)) })
    object:set_rotation(vector.dir_to_rotation(vector.direction(start, finish)))
    shown[key] = object
  end
end

core.register_abm({
  label = "Hang Busbar's wires",
  nodenames = { "group:busbar_pole" },
  interval = 1,
  chance = 1,
  catch_up = false,
  action = function(pos)
    for _, other in ipairs(poles.get_links(pos)) do
      if hash(pos) < hash(other) then
        show(pos, other)
      end
    end
  end,
})
