-- One world, run by technic alone and on Busbar in turn. Its box stands 100 nodes from its station.

local t = ...
local kit = assert(loadfile(t.folder .. "technic_kit.lua"))(t)
local v = vector.new

local station, source, box = v(0, 2, 0), v(1, 2, 0), v(100, 2, 0)
local storage = core.get_mod_storage()

local function set_supply(supply)
  core.load_area(source)
  core.get_meta(source):set_int("MV_EU_supply", supply)
end

-- Finds the charge that the last phase left, and adds to it.
local function go_on(bridged)
  t.equal(core.global_exists("busbar"), bridged)
  local before = storage:get_int("charge")
  set_supply(0)
  t.come_near(station)
  t.wait_until(function()
    t.step()
    return technic.get_timeout("MV", box) > 0
  end)
  t.step(2)
  t.equal(kit.get(box, "internal_EU_charge"), before)
  set_supply(5000)
  t.step(4)
  t.equal(kit.charge(box, "MV"), before + 20000)
  storage:set_int("charge", before + 20000)
end

t.phase("build", function()
  t.generate(v(0, 0, 0), v(111, 0, 0))
  t.fill(v(0, 1, 0), v(100, 1, 0), "technic:mv_cable")
  kit.source(source, "MV", 0)
  t.inventory(t.set(box, "technic:mv_battery_box0")):set_stack("upgrade1", 1, "technic:battery")
  core.get_meta(box):set_int("internal_EU_charge", 135000)
  storage:set_int("charge", 135000)
  t.set(station, "technic:switching_station")
  go_on(false)
end)

t.phase("on_busbar", function()
  go_on(true)
end)

t.phase("back", function()
  go_on(false)
  -- Busbar's snapshot does not know of this detour.
  t.fill(v(49, 1, 1), v(51, 1, 1), "technic:mv_cable")
  t.set(v(50, 1, 0), "air")
end)

t.phase("on_busbar_again", function()
  go_on(true)
  t.equal(t.size(v(0, 1, 0)), 101 + 2)
end)
