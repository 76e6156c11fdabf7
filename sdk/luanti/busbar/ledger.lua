-- Keeps a crash from creating energy.
--
-- The engine saves the whole map every few seconds, but also each block as it unloads. So after a
-- crash a battery may have its charge, while the generator still has the fuel that made it. To tell
-- when that is so, each node counts all that it has given, and the counts are also written to a
-- file in every step. A node whose own count is behind the file's owes the difference.

local import = ...
local blocks, snapshots = import("blocks"), import("snapshots")

local ledger = {}

local KEY = "busbar_given"
local PATH = snapshots.folder .. "given.txt"

-- A count starts again from 0 here, so that it stays exact in a double.
local WRAP = 2 ^ 52

-- How many steps the map on the disk can be behind.
local UNSAVED_STEPS = math.ceil(tonumber(core.settings:get("server_map_save_interval")) or 5.3) + 2

-- An entry is kept until the map has surely been saved, and its node has been found after a start.
local KEPT_STEPS = UNSAVED_STEPS + 60

---@type table<integer, {count: integer, last_step: integer}>
local entries = {}
local step, changed = 0, false

local file = io.open(PATH, "rb")
if file then
  for hashed, count in (file:read("*a") or ""):gmatch("(%d+) (%d+)\r?\n") do
    entries[tonumber(hashed)] = { count = tonumber(count) % WRAP, last_step = 0 }
  end
  file:close()
end

local function count_of(device)
  return tonumber(device.meta:get_string(KEY):match("^%d+$") or 0) % WRAP
end

--- Gives what a node has given without its metadata showing it, and takes that as paid.
---@param device Device
---@param rate integer The most that it gives in a step.
---@return integer
function ledger.settle(device, rate)
  local entry = entries[device.hash]
  local behind = entry and (entry.count - count_of(device)) % WRAP or 0
  if behind == 0 then
    return 0
  end
  device.meta:set_string(KEY, blocks.to_text(entry.count))
  -- A count that is further off comes from a backup or a copy, and not from a crash.
  return behind <= rate * UNSAVED_STEPS and behind or 0
end

---@param device Device
---@param amount integer
function ledger.record(device, amount)
  local count = (count_of(device) + amount) % WRAP
  device.meta:set_string(KEY, blocks.to_text(count))
  entries[device.hash], changed = { count = count, last_step = step }, true
end

---@param device Device
function ledger.forget(device)
  changed = changed or entries[device.hash] ~= nil
  entries[device.hash] = nil
end

--- Ends a step. The engine cannot have saved any of it yet.
function ledger.write()
  step = step + 1
  if not changed then
    return
  end
  local lines = {}
  for hashed, entry in pairs(entries) do
    if step - entry.last_step > KEPT_STEPS then
      entries[hashed] = nil
    else
      lines[#lines + 1] = string.format("%.0f %.0f\n", hashed, entry.count)
    end
  end
  changed = not core.safe_file_write(PATH, table.concat(lines))
end

return ledger
