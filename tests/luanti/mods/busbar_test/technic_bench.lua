-- One network of LV cables and machines, run with or without the bridge. See bench.py.

local t = ...
local kit = assert(loadfile(t.folder .. "technic_kit.lua"))(t)
local v = vector.new

local CABLES = tonumber(core.settings:get("test.cables"))
local ROW, STEPS = 100, 60
local DEMANDS = { lv_grinder = 200, lv_electric_furnace = 300 }

local station, source = v(0, 2, 0), v(0, 0, 0)
local machines, boxes, cables, full_demand = {}, {}, 0, 0

-- Gives CPU time in seconds. That clock is too slow to read for each machine. So the wall clock
-- stands in for it, except after a gap in which another process may have run.
local last_us, offset = 0, 0
local function now()
  local us = core.get_us_time()
  if us - last_us > 200 then
    offset = os.clock() - us / 1e6
  end
  last_us = us
  return us / 1e6 + offset
end

-- Times the machines' own callbacks. This runs before technic takes note of them.
local inside, runs = 0, 0
for name in pairs(technic.machine_tiers) do
  local run = core.registered_nodes[name].technic_run
  core.override_item(name, {
    technic_run = run and function(pos, node, stage, network)
      local start = now()
      runs = runs + 1
      run(pos, node, stage, network)
      inside = inside + now() - start
    end,
  })
end

-- Rows of cable that are joined at both ends, with a machine for every ten nodes. One machine in
-- ten is a battery box, without which technic would make nothing in a shortage.
local function build()
  local rows = math.round(CABLES / (ROW + 2))
  t.generate(v(-1, 0, -1), v(ROW, 2, 2 * rows))
  for z = 0, 2 * rows - 2, 2 do
    t.fill(v(0, 1, z), v(ROW - 1, 1, z), "technic:lv_cable")
    t.set(v(0, 1, z + 1), "technic:lv_cable")
    t.set(v(ROW - 1, 1, z + 1), "technic:lv_cable")
    cables = cables + ROW + 2
  end
  for i = 0, CABLES / 10 - 1 do
    local pos = v(4 + 8 * math.floor(i / rows), 2, 2 * (i % rows))
    if i % 10 == 0 then
      boxes[#boxes + 1] = t.set(pos, "technic:lv_battery_box0")
    else
      local name = i % 2 == 0 and "lv_grinder" or "lv_electric_furnace"
      machines[#machines + 1] = kit.machine(pos, name, "")
      full_demand = full_demand + DEMANDS[name]
    end
  end
  kit.source(source, "LV", 0)
  t.set(station, "technic:switching_station")
  kit.start(station)
end

-- Gives the time of a second's globalsteps, and the part of it outside the callbacks, in ms.
local function step()
  coroutine.yield()
  kit.ring(station)
  -- technic pauses a network whose steps are slow. That is undone, in its favour.
  for _, network in pairs(technic.networks) do
    network.skip = 0
  end
  inside, runs = 0, 0
  local start = now()
  t.step()
  local total = now() - start
  return 1000 * total, 1000 * (total - inside)
end

-- Starts from empty machines and boxes, and runs on that share of the demand.
local function measure(share)
  core.get_meta(source):set_int("LV_EU_supply", 0)
  for _, pos in ipairs(machines) do
    kit.machine(pos, core.get_node(pos).name:match(":(.*)"):gsub("_active", ""), "")
    t.inventory(pos):set_stack("src", 1, "default:iron_lump 99")
  end
  for _, pos in ipairs(boxes) do
    t.set(pos, "technic:lv_battery_box0")
  end
  step()
  core.get_meta(source):set_int("LV_EU_supply", math.round(share * full_demand))
  local result = { step_ms = 0, outside_ms = 0, items = 0 }
  for _ = 1, STEPS do
    local total, outside = step()
    result.step_ms = result.step_ms + total / STEPS
    result.outside_ms = result.outside_ms + outside / STEPS
  end
  for _, pos in ipairs(machines) do
    result.items = result.items + t.count(pos, "dst")
  end
  return result
end

-- Digs a cable that leaves every machine connected.
local function dig()
  local start = now()
  core.dig_node(v(ROW / 2, 1, 2))
  local result = { dig_ms = 1000 * (now() - start), missed_steps = 0 }
  result.step_ms, result.outside_ms = step()
  while runs < #machines do
    result.missed_steps = result.missed_steps + 1
    step()
  end
  return result
end

t.test("benchmark", function()
  build()
  -- The first round only lets LuaJIT compile.
  measure(0.65)
  local result = { short = measure(0.65), enough = measure(1), dig = dig() }
  result.machines = #machines + #boxes
  result.cables = cables
  t.log("result " .. core.write_json(result))
end)
