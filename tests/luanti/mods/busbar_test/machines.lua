local t = ...
local v = vector.new

local M = "busbar_machines:"
local COAL = 40 * 200

local function generator(pos, fuel)
  t.inventory(t.set(pos, M .. "generator")):set_stack("fuel", 1, fuel)
  return pos
end

local function furnace(pos, ore)
  t.inventory(t.set(pos, M .. "furnace")):set_stack("src", 1, ore)
  return pos
end

local function is_on(pos)
  return core.get_node(pos).name:sub(-3) == "_on"
end

local far_generator, far_furnace, middle = v(0, 1, 1), v(201, 1, 1), v(100, 1, 1)

t.test("ore is smelted from fuel that burns 200 nodes away", function()
  t.generate(v(0, 0, 0), v(207, 15, 63))
  generator(far_generator, "default:coal_lump 2")
  t.fill(v(1, 1, 1), v(200, 1, 1), M .. "copper_cable")
  furnace(far_furnace, "default:iron_lump 99")
  -- The first step lights the fuel. Then each cooks for 2 of an ingot's 3 seconds.
  t.step(1 + 15)
  t.equal(t.inventory(far_furnace):get_stack("dst", 1):to_string(), "default:steel_ingot 10")
  t.equal(t.count(far_generator, "fuel"), 1)
  t.equal(busbar.get_energy(far_generator), COAL - 15 * 100)
end)

t.test("a cut stops it in the next step, and a mend starts it", function()
  assert(is_on(far_furnace) and core.dig_node(middle))
  t.step()
  assert(not is_on(far_furnace) and not is_on(far_generator))
  t.step(5)
  t.equal(t.count(far_furnace, "dst"), 10)
  t.place(middle, M .. "copper_cable")
  t.step()
  assert(is_on(far_furnace) and is_on(far_generator))
end)

t.test("it goes on while nothing is loaded, and loads only the machines that work", function()
  local idle = furnace(v(50, 1, 2), "")
  t.step(2)
  t.wait_until(function()
    for x = 0, 201, 16 do
      if core.get_node_or_nil(v(x, 1, 1)) then
        return false
      end
    end
    return true
  end)
  t.step(3)
  t.equal(core.get_node_or_nil(middle), nil)
  t.equal(core.get_node_or_nil(idle), nil)
  t.equal(t.count(far_furnace, "dst"), 14)
end)

t.test("poles link when they are placed, power what they cover, and hang a wire", function()
  local a, b = v(1, 1, 20), v(21, 1, 24)
  t.come_near(a, b)
  t.place(a, M .. "pole")
  t.place(b, M .. "pole")
  generator(vector.offset(a, 0, 0, 4), "default:coal_lump")
  local covered = t.set(vector.offset(b, 4, 0, 0), M .. "lamp")
  local beyond = t.set(vector.offset(b, 0, 0, 5), M .. "lamp")
  t.step(2)
  assert(is_on(covered) and not is_on(beyond))

  local function wires()
    return #core.get_objects_inside_radius(vector.offset(a, 0, 3, 0), 1)
  end
  t.wait_until(function()
    return wires() == 1
  end)
  core.dig_node(b)
  t.step()
  assert(not is_on(covered))
  t.wait_until(function()
    return wires() == 0
  end)
end)

t.test("the spool hangs a wire and takes it down, but not at a protected pole", function()
  local a, b = t.set(v(60, 1, 20), M .. "pole"), t.set(v(70, 1, 20), M .. "pole")
  local player = {
    is_player = function() return true end,
    get_player_name = function() return "tester" end,
  }
  local function punch_both()
    for _, pos in ipairs({ a, b }) do
      core.registered_tools[M .. "spool"].on_use(nil, player, { type = "node", under = pos })
    end
    return t.size(a)
  end
  t.equal(punch_both(), 2)
  t.equal(punch_both(), 1)
  local is_protected = core.is_protected
  core.is_protected = function(pos) return pos == b end
  t.equal(punch_both(), 1)
  core.is_protected = is_protected
end)

t.test("a solar panel charges a battery by day, which lights a lamp by night", function()
  local panel, battery, lamp = v(1, 1, 40), v(2, 1, 40), v(3, 1, 40)
  t.set(panel, M .. "solar_panel")
  t.set(battery, M .. "battery")
  core.set_timeofday(0.5)
  t.step(1 + 4)
  t.equal(busbar.get_energy(battery), 4 * 25)
  core.set_timeofday(0)
  t.set(lamp, M .. "lamp")
  t.step(25)
  assert(is_on(lamp))
  t.step()
  assert(not is_on(lamp))
end)

t.test("lamps stay on while furnaces share what is left, and all of it is used", function()
  local source = generator(v(40, 1, 40), "default:coal_lump")
  t.fill(v(41, 1, 40), v(50, 1, 40), M .. "gold_cable")
  local lamp, furnaces = t.set(v(41, 1, 41), M .. "lamp"), {}
  for i = 1, 3 do
    furnaces[i] = furnace(v(42 + 2 * i, 1, 41), "default:iron_lump 99")
  end
  t.step()
  for _ = 1, 20 do
    t.step()
    assert(is_on(lamp))
  end
  t.equal(busbar.get_energy(source), COAL - 20 * 200)
  for _, pos in ipairs(furnaces) do
    -- 20 steps of 65 J pay for 13 steps of work.
    t.equal(t.count(pos, "dst"), math.floor(13 * 2 / 3))
  end
end)

t.test("a copper cable holds back a battery that a gold one does not", function()
  for cable, rate in pairs({ copper_cable = 200, gold_cable = 400 }) do
    t.fill(v(60, 1, 40), v(63, 1, 42), "air")
    t.fill(v(60, 1, 40), v(63, 1, 40), M .. cable)
    generator(v(60, 1, 41), "default:coal_lump")
    generator(v(61, 1, 41), "default:coal_lump")
    local battery = t.set(v(63, 1, 41), M .. "battery")
    t.step(2)
    t.equal(busbar.get_energy(battery), rate)
  end
end)

t.test("a bucket of lava leaves its bucket", function()
  local pos = generator(v(80, 1, 40), "bucket:bucket_lava")
  t.step()
  t.equal(t.inventory(pos):get_stack("fuel", 1):get_name(), "bucket:bucket_empty")
  t.equal(busbar.get_energy(pos), 60 * 200)
end)

t.test("a battery that is dug keeps its charge", function()
  local pos = t.set(v(90, 1, 40), M .. "battery")
  t.come_near(pos)
  busbar.add_energy(pos, 25000)
  t.step()
  t.equal(core.get_node(pos).name, M .. "battery_3")
  core.dig_node(pos)
  t.place(pos, core.get_objects_inside_radius(pos, 2)[1]:get_luaentity().itemstring)
  t.equal(busbar.get_energy(pos), 25000)
end)

t.test("every item can be crafted from things that exist", function()
  for name, def in pairs(core.registered_items) do
    local is_ours = def.mod_origin == "busbar" or def.mod_origin == "busbar_machines"
    if is_ours and not def.groups.not_in_creative_inventory then
      for _, item in pairs(assert(core.get_craft_recipe(name).items, name)) do
        assert(core.registered_items[item] or item:find("^group:"), item)
      end
    end
  end
end)
