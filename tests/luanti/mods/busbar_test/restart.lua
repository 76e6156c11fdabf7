-- A generator feeds a battery and a furnace through 60 nodes of cable and a wire.

local t = ...
local v = vector.new

local M = "busbar_machines:"
local generator, battery, furnace = v(0, 1, 1), v(82, 1, 1), v(80, 1, 4)
local first_pole, second_pole, line = v(61, 1, 1), v(80, 1, 1), v(1, 1, 1)
local island = v(200, 1, 1)

local COAL, LUMPS = 40 * 200, 10
local TOTAL = LUMPS * COAL

-- The energy in the fuel, in the nodes and in the work that has been done.
local function total()
  local cooked = 3 * t.count(furnace, "dst") + core.get_meta(furnace):get_float("cooked_seconds")
  return t.count(generator, "fuel") * COAL + cooked * 50
    + busbar.get_energy(generator) + busbar.get_energy(battery) + busbar.get_energy(furnace)
end

-- Gives the check of the map its time, without a step.
local function await_size(pos, size)
  t.wait_until(function()
    return t.size(pos) == size
  end)
end

local function works()
  local ingots, charge = t.count(furnace, "dst"), busbar.get_energy(battery)
  t.step(3)
  t.equal(t.count(furnace, "dst"), ingots + 2)
  t.equal(busbar.get_energy(battery), charge + 300)
end

local function recover()
  await_size(line, 60)
  await_size(first_pole, 2)
  await_size(island, 0)
  t.wait_until(function()
    return busbar.why(furnace) and busbar.why(battery) and busbar.why(generator)
  end)
  works()
  assert(total() <= TOTAL and total() >= TOTAL - 8 * 200, total())
end

t.phase("build", function()
  t.generate(v(0, 0, 0), v(207, 0, 0))
  t.set(generator, M .. "generator")
  t.inventory(generator):set_stack("fuel", 1, "default:coal_lump " .. LUMPS)
  t.fill(line, v(60, 1, 1), M .. "copper_cable")
  assert(busbar.link(t.set(first_pole, M .. "pole"), t.set(second_pole, M .. "pole")))
  t.set(battery, M .. "battery")
  t.inventory(t.set(furnace, M .. "furnace")):set_stack("src", 1, "default:iron_lump 99")
  t.step()
  works()
  t.equal(total(), TOTAL)
end)

t.phase("resume", function()
  t.equal(t.size(line), 60)
  t.equal(busbar.get_energy(battery), 300)
  works()
  t.equal(total(), TOTAL)
end)

t.phase("run_until_killed", function()
  t.real_time = true
  t.wait_until(function()
    return busbar.get_energy(battery) >= 800
  end)
  t.await_kill()
end)

t.phase("recover", recover)

t.phase("save_only_the_battery", function()
  t.come_near(generator)
  t.step(5)
  t.wait_until(function()
    return not core.get_node_or_nil(battery)
  end)
  t.await_kill()
end)

t.phase("pay_the_debt", function()
  t.equal(total(), TOTAL + 5 * 200)
  works()
  t.equal(total(), TOTAL)
end)

t.phase("rebuild", function()
  t.set(v(30, 1, 1), "air")
  assert(busbar.unlink(first_pole, second_pole))
  t.fill(v(61, 2, 1), v(130, 2, 1), M .. "gold_cable")
  t.set(island, M .. "copper_cable")
end)

t.phase("find_rebuilt", function()
  await_size(line, 29)
  await_size(first_pole, 1)
  await_size(v(130, 2, 1), 70)
  t.come_near(island)
  await_size(island, 1)
end)

t.phase("come_near", function()
  t.equal(t.size(line), 0)
  t.come_near(generator)
  recover()
end)
