-- Steps each grid once a second, and saves it once a minute.

local import = ...
local hooks, map, snapshots = import("hooks"), import("map"), import("snapshots")

local clock = {}

local CHECK_BUDGET_US = 20000
local STEPS_BETWEEN_SWEEPS = 10
local STEPS_BETWEEN_SAVES = 60

--- Starts a grid that has all its parts. It must be called from `register_on_mods_loaded`.
---@param grid Grid
function clock.start(grid)
  for name in pairs(grid.parts) do
    hooks.watch_node(name)
  end
  snapshots.load(grid, map.add(grid))
end

local function save()
  map.catch_up()
  for _, grid in ipairs(map.grids) do
    snapshots.save(grid)
  end
end

local elapsed, steps, had_devices = 0, 0, {}

core.register_globalstep(function(dtime)
  map.catch_up()
  map.run_checks(CHECK_BUDGET_US)
  elapsed = elapsed + dtime
  if elapsed < 1 then
    return
  end
  -- Steps that were lost to lag are not made up for.
  elapsed = elapsed % 1
  for _, grid in ipairs(map.grids) do
    -- A grid that has lost its last device gets one more step, in which to tidy up.
    local has_devices = next(grid.devices) ~= nil
    if has_devices or had_devices[grid] then
      grid:step()
    end
    had_devices[grid] = has_devices
  end
  if steps % STEPS_BETWEEN_SWEEPS == 0 then
    map.sweep()
  end
  if steps % STEPS_BETWEEN_SAVES == 0 then
    save()
  end
  steps = steps + 1
end)

core.register_on_shutdown(save)

return clock
