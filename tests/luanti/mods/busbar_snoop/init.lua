-- Loads before Busbar, and notes all that Busbar lets another mod see: the arguments of global
-- functions and string methods, and every function that a debug hook finds on the stack. It is
-- trusted only so that it knows what it must not have seen.

local insecure = core.request_insecure_environment()
local getinfo, next, select, type = debug.getinfo, next, select, type

local forbidden, seen = { [insecure] = "the insecure environment" }, {}
local ffi = insecure.require("ffi")
for name, library in pairs({
  _G = insecure, os = insecure.os, io = insecure.io, debug = insecure.debug,
  package = insecure.package, ffi = ffi,
}) do
  local sandboxed = rawget(_G, name) or {}
  forbidden[library] = name
  for key, value in pairs(library) do
    if type(value) == "function" and value ~= rawget(sandboxed, key) then
      forbidden[value] = name .. "." .. key
    end
  end
end
-- The first does nothing without a pointer. The engine's own io.open calls the second.
forbidden[ffi.gc], forbidden[insecure.io.open] = nil, nil

local function reachable(stack, skipped)
  local found = {}
  while stack[1] do
    local value = stack[#stack]
    stack[#stack] = nil
    if not found[value] and not skipped[value] then
      found[value] = true
      if type(value) == "function" then
        stack[#stack + 1] = insecure.getfenv(value)
      elseif type(value) == "table" then
        stack[#stack + 1] = insecure.getmetatable(value) or nil
        for key, inner in next, value do
          stack[#stack + 1] = key or nil
          stack[#stack + 1] = inner or nil
        end
      end
    end
  end
  return found
end

-- The functions that the sandbox starts with are the engine's matter.
local there_before = {}
for value in next, reachable({ _G }, { [insecure] = true }) do
  there_before[value] = type(value) == "function" and not forbidden[value] or nil
end

local function note(...)
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    if value ~= nil and type(value) ~= "string" and type(value) ~= "number" then
      seen[value] = true
    end
  end
  return ...
end

for _, library in ipairs({ _G, string, table, math, getmetatable(io.open(
  core.get_modpath("busbar_snoop") .. "/mod.conf")) }) do
  for key, original in pairs(library) do
    -- These depend on who calls them.
    if type(original) == "function" and key ~= "getfenv" and key ~= "setfenv" then
      library[key] = function(...)
        return note(original(note(...)))
      end
    end
  end
end

jit.off()
debug.sethook(function()
  seen[getinfo(2, "f").func] = true
end, "c")

busbar_snoop = {}

--- Gives what was seen, and the names of the forbidden things that it or the globals lead to.
function busbar_snoop.finish()
  debug.sethook()
  local leaks = {}
  for value in next, reachable({ _G, seen }, there_before) do
    leaks[#leaks + 1] = forbidden[value] or type(value) == "cdata" and "cdata" or nil
  end
  return seen, leaks
end
