-- Helpers for the tests and the benchmark that run technic.

local t = ...
local v = vector.new

local kit = {}

-- technic skips steps on a busy machine.
function technic.get_max_lag()
  return 0
end

-- A generator that gives what its metadata says, and needs no fuel.
for _, tier in ipairs({ "LV", "MV", "HV" }) do
  local name = "busbar_test:" .. tier:lower() .. "_source"
  core.register_node(name, { technic_run = function() end })
  technic.register_machine(tier, name, technic.producer)
end

function kit.source(pos, tier, supply)
  t.set(pos, "busbar_test:" .. tier:lower() .. "_source")
  core.get_meta(pos):set_int(tier .. "_EU_supply", supply)
  return pos
end

function kit.machine(pos, name, input)
  t.inventory(t.set(pos, "technic:" .. name)):set_stack("src", 1, input)
  return pos
end

--- Lays a cable from x = 0 to 20 at y = 1, and gives the station on its first node.
function kit.line(z, tier)
  t.fill(v(0, 1, z), v(20, 1, z), "technic:" .. tier:lower() .. "_cable")
  return t.set(v(0, 2, z), "technic:switching_station")
end

--- Does what the engine does each second for a station near a player.
function kit.ring(station)
  core.load_area(station)
  core.registered_nodes["technic:switching_station"].on_timer(station)
end

--- Runs until the station's network is active.
function kit.start(station)
  t.wait_until(function()
    kit.ring(station)
    t.step()
    kit.ring(station)
    local network = technic.active_networks[technic.sw_pos2network(station)]
    return network and not network.queue
  end)
end

function kit.get(pos, key)
  core.load_area(pos)
  return core.get_meta(pos):get_int(key)
end

--- A box's charge, with what it has been given and will add in its next run.
function kit.charge(pos, tier)
  return kit.get(pos, "internal_EU_charge") + kit.get(pos, tier .. "_EU_input")
end

function kit.infotext(pos)
  return core.get_meta(pos):get_string("infotext")
end

return kit
