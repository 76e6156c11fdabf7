local t = ...
local v = vector.new

local M = "busbar_machines:"
local CABLE = M .. "copper_cable"

local function write_by_manip(pos, name)
  local manip = VoxelManip(pos, pos)
  manip:set_node_at(pos, { name = name })
  manip:write_to_map()
end

local function schematic_of(name)
  return { size = v(1, 1, 1), data = { { name = name } } }
end

local WAYS = {
  function(pos, name) core.set_node(pos, { name = name }) end,
  function(pos, name) core.swap_node(pos, { name = name }) end,
  function(pos, name) core.swap_node(vector.add(pos, 0.3), { name = name }) end,
  function(pos, name) core.bulk_set_node({ pos }, { name = name }) end,
  function(pos, name) core.place_schematic(pos, schematic_of(name), "0", nil, true) end,
  write_by_manip,
}

-- The size of a cable's network, by a search of the map.
local function searched_size(start)
  local name, found, open, size = core.get_node(start).name, {}, { start }, 0
  while open[1] and core.get_item_group(name, "busbar_cable") > 0 do
    local pos = table.remove(open)
    if not found[core.hash_node_position(pos)] and core.get_node(pos).name == name then
      found[core.hash_node_position(pos)], size = true, size + 1
      for side = 0, 5 do
        open[#open + 1] = vector.add(pos, core.wallmounted_to_dir(side))
      end
    end
  end
  return size
end

t.test("random edits in every way give the networks of a search, and keep all energy", function()
  t.generate(v(-16, -16, -16), v(127, 15, 47))
  local random, cells = PcgRandom(1), t.box(v(-2, -2, -2), v(1, 1, 1))
  local names = { "air", CABLE, CABLE, CABLE, M .. "gold_cable", M .. "battery", M .. "generator" }
  local function total()
    local sum = 0
    for _, pos in ipairs(cells) do
      sum = sum + math.round(1000 * busbar.get_energy(pos))
    end
    return sum
  end
  local moved = 0
  for _ = 1, 150 do
    for _ = 1, random:next(1, 4) do
      local pos = cells[random:next(1, #cells)]
      WAYS[random:next(1, #WAYS)](pos, names[random:next(1, #names)])
      busbar.add_energy(pos, random:next(0, 1000))
    end
    for _, pos in ipairs(cells) do
      t.equal(t.size(pos), searched_size(pos))
    end
    local before = total()
    t.step()
    t.equal(total(), before)
    moved = moved + (busbar.get_network(cells[22]) or { flow = 0 }).flow
  end
  assert(moved > 0)
end)

t.test("a WorldEdit copy has its own networks, wires and charge", function()
  t.fill(v(20, 1, 1), v(24, 1, 1), CABLE)
  busbar.add_energy(t.set(v(25, 1, 1), M .. "battery"), 1000)
  assert(busbar.link(t.set(v(26, 1, 1), M .. "pole"), t.set(v(40, 1, 1), M .. "pole")))
  t.set(v(42, 1, 1), M .. "lamp")
  worldedit.copy(v(20, 1, 1), v(42, 1, 1), "z", 20)
  t.step()
  t.equal(t.size(v(20, 1, 21)), 5)
  t.equal(busbar.get_links(v(26, 1, 21))[1], v(40, 1, 21))
  t.equal(core.get_node(v(42, 1, 21)).name, M .. "lamp_on")
  t.equal(busbar.get_energy(v(25, 1, 21)), 995)

  -- A copy beside the original joins it, and a copy of one pole has no wire.
  worldedit.copy(v(20, 1, 1), v(26, 1, 1), "y", 1)
  t.equal(t.size(v(20, 1, 1)), 10)
  t.equal(#busbar.get_links(v(26, 2, 1)), 0)
end)

t.test("a piston pushes a cable into a gap, and batteries with their charges", function()
  t.fill(v(50, 1, 5), v(54, 1, 5), CABLE)
  core.remove_node(v(52, 1, 5))
  t.set(v(52, 1, 4), CABLE)
  busbar.add_energy(t.set(v(60, 1, 4), M .. "battery"), 700)
  t.set(v(60, 1, 5), M .. "battery")
  t.step()
  t.equal(t.size(v(50, 1, 5)), 2)
  for _, x in ipairs({ 52, 60 }) do
    core.set_node(v(x, 1, 3), { name = "mesecons_pistons:piston_normal_off", param2 = 2 })
    mesecon.receptor_on(v(x, 1, 2), mesecon.rules.default)
    t.wait_until(function()
      return core.get_node(v(x, 1, 3)).name == "mesecons_pistons:piston_normal_on"
    end)
  end
  t.step()
  t.equal(t.size(v(50, 1, 5)), 5)
  t.equal(busbar.get_energy(v(60, 1, 5)), 700)
  t.equal(busbar.get_energy(v(60, 1, 6)), 0)
end)

t.test("an explosion cuts a line", function()
  t.fill(v(70, 1, 5), v(90, 1, 5), CABLE)
  t.equal(t.size(v(70, 1, 5)), 21)
  tnt.boom(v(80, 2, 5), { radius = 3, damage_radius = 1 })
  assert(t.size(v(70, 1, 5)) < 10)
  t.equal(t.size(v(70, 1, 5)), searched_size(v(70, 1, 5)))
end)

t.test("a schematic from a file is found when it is turned and centred", function()
  local path = core.get_worldpath() .. "/line.mts"
  t.fill(v(70, 1, 20), v(109, 1, 20), CABLE)
  core.create_schematic(v(70, 1, 20), v(109, 1, 20), nil, path)
  core.place_schematic(v(120, 1, 16), path, "90", nil, true, "place_center_x, place_center_z")
  t.equal(t.size(v(120, 1, 16)), 40)
end)

core.register_ore({
  ore_type = "stratum", ore = CABLE, wherein = "air", clust_scarcity = 1,
  y_min = 1000, y_max = 1000,
})
core.register_on_generated(function(low)
  if low.y == 992 then
    local manip = core.get_mapgen_object("voxelmanip")
    core.generate_ores(manip, low, vector.add(low, 15))
    manip:write_to_map()
  end
end)

t.test("the map generator builds a network, and delete_area removes it", function()
  t.generate(v(0, 1000, 0), v(31, 1000, 0))
  t.equal(t.size(v(0, 1000, 0)), 2 * 256)
  core.delete_area(v(16, 1000, 0), v(16, 1000, 0))
  t.equal(t.size(v(0, 1000, 0)), 256)
end)

busbar.register_cable("busbar_test:loose_cable", {
  floodable = true,
  groups = { falling_node = 1 },
  busbar = { rate = 1 },
})

t.test("a cable falls, and is washed away", function()
  local floor, landed = v(100, 0, 40), v(100, 1, 40)
  t.come_near(floor)
  t.set(floor, "default:stone")
  core.check_for_falling(t.set(v(100, 2, 40), "busbar_test:loose_cable"))
  t.equal(t.size(v(100, 2, 40)), 0)
  t.wait_until(function()
    return t.size(landed) == 1
  end)
  t.set(v(100, 2, 40), "default:water_source")
  t.wait_until(function()
    return core.get_node(landed).name == "default:water_flowing"
  end)
  t.equal(t.size(landed), 0)
end)

t.test("a change of which the engine tells nobody is found in time", function()
  t.fill(v(10, 1, 40), v(14, 1, 40), CABLE)
  t.step()
  core.spawn_tree(v(12, 2, 40), {
    axiom = "TT", trunk = CABLE, leaves = "air", iterations = 1, trunk_type = "single",
  })
  t.equal(t.size(v(10, 1, 40)), 5)
  t.step(1000)
  t.equal(t.size(v(10, 1, 40)), 7)
end)

t.test("the corners of the map work", function()
  for _, pos in ipairs({ v(30900, 30900, 30900), v(-30900, -30900, -30900) }) do
    t.generate(pos, pos)
    t.equal(t.size(t.set(pos, CABLE)), 1)
  end
  core.swap_node(v(40000, 0, 0), { name = CABLE })
  VoxelManip():write_to_map(false)
  t.step()
  t.equal(busbar.get_network(v(40000, 0, 0)), nil)
end)
