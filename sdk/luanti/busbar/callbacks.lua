-- Calls other mods' code, so that an error in one machine stops no other.

local callbacks = {}

local S = core.get_translator("busbar")

local LOG_INTERVAL_US = 60 * 1000 * 1000

local next_log_us = {}

--- Calls a node's callback, and tells whether it returned. An error is logged, though only
--- once a minute for each node name, and becomes the device's `problem`.
---@param device Device
---@param callback function
---@param pos vector
---@param node node
---@return boolean
function callbacks.call(device, callback, pos, node, third, fourth)
  local name = node.name
  local ok, failure = xpcall(callback, debug.traceback, pos, node, third, fourth)
  if ok then
    device.problem = nil
    return true
  end
  device.problem = S("Its code has failed. The server's log says why.")
  local now = core.get_us_time()
  if now >= (next_log_us[name] or 0) then
    next_log_us[name] = now + LOG_INTERVAL_US
    core.log("error", string.format("[busbar] %s at %s failed: %s",
      name, core.pos_to_string(device.pos), type(failure) == "string" and failure or dump(failure)))
  end
  return false
end

return callbacks
