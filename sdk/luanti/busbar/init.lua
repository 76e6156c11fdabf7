-- Loads the C library, and then the rest of the mod, which sees only library.lua's wrappers.

if not core.global_exists("jit") then
  error("Busbar needs LuaJIT: run a Luanti that is built with it, as the official ones are.", 0)
end

local insecure = core.request_insecure_environment()
if not insecure then
  error("Busbar must load its library: add busbar to secure.trusted_mods in minetest.conf.", 0)
end

-- An earlier mod may have replaced any global or metatable, so this part uses none. A debug hook or
-- a finalizer could pick functions off the stack, so both are held off.
local hook, hook_mask, hook_count = insecure.debug.gethook()
insecure.debug.sethook()
insecure.collectgarbage("stop")

local folder = insecure.string.match(insecure.debug.getinfo(1, "S").source, "^@(.*)init%.lua$")
local new_world = insecure.assert(insecure.loadfile(folder .. "library.lua"))(insecure, folder)
-- Any mod can get this table from a VoxelManip, but none can make one until the map is open.
local voxel_manip_methods = insecure.debug.getregistry().VoxelManip.__index

insecure.collectgarbage("restart")
if insecure.type(hook) == "function" then
  insecure.debug.sethook(hook, hook_mask, hook_count)
end

local modules = { library = { new_world = new_world } }

--- Runs a file of this mod once, and gives what it returned.
---@param name string
local function import(name)
  modules[name] = modules[name] or assert(loadfile(folder .. name .. ".lua"))(import) or true
  return modules[name]
end

import("hooks").watch_engine(voxel_manip_methods)
import("wires")

local energy, poles, probe = import("energy"), import("poles"), import("probe")
local register = import("register")

busbar = {
  register_cable = register.cable,
  register_machine = register.machine,
  register_battery = register.battery,
  register_pole = register.pole,
  get_energy = energy.get,
  add_energy = energy.add,
  take_energy = energy.take,
  link = poles.link,
  unlink = poles.unlink,
  get_links = poles.get_links,
  get_network = probe.get_network,
  why = probe.why,

  -- This is for busbar_technic, and may change in any version.
  internal = {
    Grid = import("grid"),
    map = import("map"),
    start = import("clock").start,
    call = import("callbacks").call,
  },
}
