local t = ...
local kit = assert(loadfile(t.folder .. "technic_kit.lua"))(t)
local v = vector.new

local ORE = "default:iron_lump 99"

core.register_node("busbar_test:broken", { technic_run = function() error("a mistake") end })
technic.register_machine("LV", "busbar_test:broken", technic.receiver)

core.register_node("busbar_test:digger", {
  technic_run = function(pos)
    core.remove_node(vector.offset(pos, 1, 0, 0))
  end,
})
technic.register_machine("LV", "busbar_test:digger", technic.receiver)

local function is_active(pos)
  return core.get_node(pos).name:find("_active$") ~= nil
end

t.test("each tier runs technic's furnace from technic's generators", function()
  t.generate(v(0, 0, 0), v(31, 15, 79))
  for i, tier in ipairs({ "LV", "MV", "HV" }) do
    local z, prefix = 4 * i, tier:lower()
    local station = kit.line(z, tier)
    for x = 1, 4 do
      kit.machine(v(x, 2, z), prefix .. "_generator", "default:coal_lump 9")
    end
    local furnace = kit.machine(v(20, 2, z), prefix .. "_electric_furnace", ORE)
    kit.start(station)
    t.step(10)
    assert(is_active(furnace) and t.count(furnace, "dst") >= 3, tier)
  end
end)

t.test("tiers do not mix, and machines pass nothing on", function()
  local station = kit.line(16, "LV")
  kit.source(v(1, 2, 16), "LV", 10000)
  local wrong_tier = kit.machine(v(5, 2, 16), "mv_grinder", ORE)
  local stacked = kit.machine(v(1, 3, 16), "lv_grinder", ORE)
  kit.start(station)
  t.step(3)
  assert(not is_active(wrong_tier) and not is_active(stacked))
end)

t.test("a dig stops only what it cuts off, and a network needs a station", function()
  local station = kit.line(20, "LV")
  kit.source(v(1, 2, 20), "LV", 400)
  kit.source(v(19, 2, 20), "LV", 400)
  local near = kit.machine(v(3, 2, 20), "lv_grinder", ORE)
  local far = kit.machine(v(20, 2, 20), "lv_grinder", ORE)
  kit.start(station)
  t.step(2)
  core.dig_node(v(10, 1, 20))
  for _ = 1, 3 do
    local before = kit.get(near, "src_time") + 100 * t.count(near, "dst")
    t.step()
    assert(kit.get(near, "src_time") + 100 * t.count(near, "dst") > before)
    t.equal(technic.get_timeout("LV", far), 0)
  end
  t.contains(busbar.why(far), "No switching station")
  t.set(v(10, 1, 20), "technic:lv_cable")
  t.step()
  assert(technic.get_timeout("LV", far) > 0)
  core.dig_node(station)
  t.step()
  t.equal(technic.get_timeout("LV", near), 0)
end)

t.test("at 65% each machine runs in 13 of 20 steps", function()
  local station = kit.line(24, "LV")
  local source = kit.source(v(1, 2, 24), "LV", 0)
  local grinder = kit.machine(v(3, 2, 24), "lv_grinder", ORE)
  local furnace = kit.machine(v(5, 2, 24), "lv_electric_furnace", ORE)
  kit.start(station)
  core.get_meta(source):set_int("LV_EU_supply", 0.65 * (200 + 300))
  t.step()
  local runs = 0
  for _ = 1, 20 do
    t.step()
    runs = runs + (is_active(grinder) and 1 or 0) + (is_active(furnace) and 1 or 0)
  end
  t.equal(runs, 2 * 13)
end)

t.test("a battery box keeps its two rates, and an upgrade raises its capacity", function()
  local station = kit.line(28, "MV")
  local source = kit.source(v(1, 2, 28), "MV", 0)
  local box = t.set(v(3, 2, 28), "technic:mv_battery_box0")
  kit.start(station)
  core.get_meta(source):set_int("MV_EU_supply", 1000000)
  t.step(3)
  t.equal(kit.charge(box, "MV"), 3 * 20000)
  t.step(10)
  t.equal(kit.charge(box, "MV"), 200000)
  t.inventory(box):set_stack("upgrade1", 1, "technic:battery")
  t.step(3)
  t.equal(kit.charge(box, "MV"), 220000)

  -- 45 furnaces ask for 90,000, and the box gives at most 80,000.
  core.get_meta(source):set_int("MV_EU_supply", 0)
  for _, pos in ipairs(t.box(v(5, 0, 28), v(19, 0, 28))) do
    for _, side in ipairs({ v(0, 0, 0), v(0, 1, 1), v(0, 1, -1) }) do
      kit.machine(vector.add(pos, side), "mv_electric_furnace", ORE)
    end
  end
  t.step()
  t.equal(kit.charge(box, "MV"), 140000)
end)

t.test("boxes share to the EU, and charge tools", function()
  local station = kit.line(32, "LV")
  local source, boxes = kit.source(v(1, 2, 32), "LV", 0), {}
  for i = 1, 3 do
    boxes[i] = t.set(v(2 + i, 2, 32), "technic:lv_battery_box0")
  end
  kit.start(station)
  core.get_meta(source):set_int("LV_EU_supply", 1000)
  t.step(9)
  core.get_meta(source):set_int("LV_EU_supply", 0)
  local sum = kit.charge(boxes[1], "LV") + kit.charge(boxes[2], "LV") + kit.charge(boxes[3], "LV")
  assert(sum <= 9000 and sum >= 9000 - 2, sum)
  local before = kit.charge(boxes[1], "LV")
  t.inventory(boxes[1]):set_stack("src", 1, "technic:battery")
  t.step(2)
  t.equal(kit.charge(boxes[1], "LV"), before - 1000)
  t.equal(technic.get_charge(t.inventory(boxes[1]):get_stack("src", 1)), 1000)
end)

t.test("a supply converter passes on nine tenths, and nothing once it is cut off", function()
  local station = kit.line(36, "LV")
  local box = t.set(v(3, 2, 36), "technic:lv_battery_box0")
  local converter = t.set(v(10, 2, 36), "technic:supply_converter")
  core.get_meta(converter):set_int("power", 1000)
  t.fill(v(10, 3, 36), v(14, 3, 36), "technic:hv_cable")
  kit.source(v(13, 4, 36), "HV", 5000)
  kit.start(station)
  kit.start(t.set(v(14, 4, 36), "technic:switching_station"))
  t.step(2)
  local before = kit.charge(box, "LV")
  t.step(5)
  t.equal(kit.charge(box, "LV"), before + 5 * 900)
  core.dig_node(v(11, 3, 36))
  t.step(5)
  t.equal(kit.charge(box, "LV"), before + 5 * 900)
end)

t.test("an error in one machine stops no other", function()
  local station = kit.line(40, "LV")
  kit.source(v(1, 2, 40), "LV", 1000)
  t.set(v(2, 2, 40), "busbar_test:broken")
  local grinder = kit.machine(v(3, 2, 40), "lv_grinder", ORE)
  kit.start(station)
  t.step(2)
  assert(is_active(grinder))
end)

t.test("a machine that another has just dug is not run, which would bring it back", function()
  local station = kit.line(48, "LV")
  local grinder = kit.machine(v(3, 2, 48), "lv_grinder", ORE)
  kit.start(station)
  t.step()
  t.set(v(2, 2, 48), "busbar_test:digger")
  t.step()
  t.equal(core.get_node(grinder).name, "air")
end)

t.test("the probe and the multimeter read technic's nodes", function()
  local station = kit.line(52, "LV")
  kit.source(v(1, 2, 52), "LV", 150)
  local grinder = kit.machine(v(3, 2, 52), "lv_grinder", ORE)
  kit.start(station)
  t.step(2)
  t.contains(busbar.why(grinder), "lacks 50 EU")
  t.equal(busbar.get_network(v(9, 1, 52)).satisfaction, 0.75)

  local show, shown = core.show_formspec, nil
  core.show_formspec = function(_, _, formspec) shown = formspec end
  local meter = ItemStack("technic:multimeter")
  technic.set_charge(meter, 10000)
  meter:get_definition().on_use(meter, { get_player_name = function() return "tester" end },
    { type = "node", under = v(9, 1, 52) })
  core.show_formspec = show
  t.contains(shown, "Supply,150,EU,1,Demand,200,EU")
end)

t.test("technic's timeout and its admins' commands stop a network", function()
  local station = kit.line(44, "LV")
  local grinder = kit.machine(v(3, 2, 44), "lv_grinder", ORE)
  local commands = core.registered_chatcommands
  for _, stop in ipairs({
    function() technic.activate_network(technic.sw_pos2network(station), -1) end,
    function() commands.technic_flush_switch_cache.func("admin") end,
    function() commands.technic_clear_network_data.func("admin") end,
    function() commands.powerctrl.func("admin", "off") end,
  }) do
    kit.start(station)
    t.step()
    commands.technic_get_active_networks.func("admin", "")
    assert(technic.get_timeout("LV", grinder) > 0)
    stop()
    t.step(2)
    t.equal(technic.get_timeout("LV", grinder), 0)
  end
  commands.powerctrl.func("admin", "on")
end)

t.test("near a player, the station and the monitor show the figures by themselves", function()
  t.come_near(v(0, 1, 64), v(20, 1, 64))
  t.real_time = true
  local station = kit.line(64, "LV")
  kit.source(v(1, 2, 64), "LV", 700)
  local grinder = kit.machine(v(20, 2, 64), "lv_grinder", ORE)
  local monitor = t.set(v(5, 2, 64), "technic:power_monitor")
  t.wait_until(function()
    return t.count(grinder, "dst") > 0
  end)
  local figures = "Supply: " .. technic.EU_string(700) .. " Demand: " .. technic.EU_string(200)
  t.contains(kit.infotext(station), figures)
  t.contains(kit.infotext(monitor), figures)
  core.dig_node(v(10, 1, 64))
  t.wait_until(function()
    return kit.infotext(grinder):find("Has No Network") and not is_active(grinder)
  end)
end)
