-- Runs the file that the setting test.script names. Its tests run in turn, and may wait for the
-- server. The mods' clocks stand still unless a test steps them.

local folder = core.get_modpath("busbar_test") .. "/"

local t = { folder = folder }
local tests = {}

function t.test(name, body)
  tests[#tests + 1] = { name = name, body = body }
end

--- A test that runs only when the setting test.phase names it.
function t.phase(name, body)
  if core.settings:get("test.phase") == name then
    t.test(name, body)
  end
end

function t.log(text)
  core.log("action", "test: " .. text)
end

function t.equal(actual, expected)
  if actual ~= expected then
    error("expected " .. dump(expected) .. ", got " .. dump(actual), 2)
  end
end

function t.contains(text, part)
  text = core.get_translated_string("en", tostring(text))
  if not text:find(part, 1, true) then
    error("expected " .. dump(part) .. " in " .. dump(text), 2)
  end
end

function t.wait_until(condition)
  local deadline = core.get_us_time() + 20e6
  while not condition() do
    assert(core.get_us_time() < deadline, "waited in vain")
    coroutine.yield()
  end
end

function t.generate(a, b)
  local done
  core.emerge_area(a, b, function(_, _, remaining)
    done = remaining == 0
  end)
  t.wait_until(function()
    return done
  end)
end

--- Makes the blocks at these positions active, as a player would.
function t.come_near(...)
  for _, pos in ipairs({ ... }) do
    assert(core.forceload_block(pos, true))
  end
  for _, pos in ipairs({ ... }) do
    t.wait_until(function()
      return core.compare_block_status(pos, "active")
    end)
  end
end

function t.box(a, b)
  local positions = {}
  a, b = vector.sort(a, b)
  for x = a.x, b.x do
    for y = a.y, b.y do
      for z = a.z, b.z do
        positions[#positions + 1] = vector.new(x, y, z)
      end
    end
  end
  return positions
end

function t.set(pos, name)
  core.load_area(pos)
  core.set_node(pos, { name = name })
  return pos
end

--- Places an item as a player would.
function t.place(pos, item)
  core.item_place_node(ItemStack(item), nil, { type = "node", under = pos, above = pos })
end

function t.fill(a, b, name)
  core.load_area(a, b)
  core.bulk_set_node(t.box(a, b), { name = name })
end

function t.inventory(pos)
  core.load_area(pos)
  return core.get_meta(pos):get_inventory()
end

function t.count(pos, list)
  local count = 0
  for _, stack in ipairs(t.inventory(pos):get_list(list)) do
    count = count + stack:get_count()
  end
  return count
end

function t.size(pos)
  local network = busbar.get_network(pos)
  return network and network.size or 0
end

local clocks = {}

core.register_on_mods_loaded(function()
  for i, globalstep in ipairs(core.registered_globalsteps) do
    local origin = core.callback_origins[globalstep]
    local source = debug.getinfo(globalstep, "S").source
    if origin.mod == "busbar" or source:find("switching_station_globalstep") then
      clocks[#clocks + 1] = globalstep
      local function held(dtime)
        globalstep(t.real_time and dtime or 0)
      end
      core.registered_globalsteps[i], core.callback_origins[held] = held, origin
    end
  end
end)

function t.step(seconds)
  for _ = 1, seconds or 1 do
    for _, globalstep in ipairs(clocks) do
      -- The server steps about ten times a second, and work may be left for the next one.
      for i = 1, 10 do
        globalstep(i == 1 and 1 or 0)
      end
    end
  end
end

function t.await_kill()
  t.log("passed")
  t.log("kill me")
  t.wait_until(function() end)
end

assert(loadfile(folder .. core.settings:get("test.script") .. ".lua"))(t)

local runner = coroutine.wrap(function()
  for _, test in ipairs(tests) do
    local ok, failure = xpcall(test.body, debug.traceback)
    t.log(ok and "passed: " .. test.name or "FAILED: " .. test.name .. ": " .. failure)
  end
  t.log("finished")
  core.request_shutdown()
  while true do
    coroutine.yield()
  end
end)

core.register_globalstep(function()
  runner()
end)
