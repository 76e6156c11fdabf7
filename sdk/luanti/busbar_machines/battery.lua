-- Stores what is left over, shows its charge on its sides, and keeps it when it is dug.

local machine = ...
local S = core.get_translator("busbar_machines")

local NAME = "busbar_machines:battery"
local CAPACITY, RATE, BARS = 40000, 500, 4

local function name_with(bars)
  return bars == 0 and NAME or NAME .. "_" .. bars
end

local function label(charge)
  return S("Battery: @1 of @2 J", math.floor(charge), CAPACITY)
end

local function on_step(pos, node)
  local charge = busbar.get_energy(pos)
  machine.show(pos, node, name_with(math.ceil(charge / CAPACITY * BARS)))
  core.get_meta(pos):set_string("infotext", label(charge))
end

local function keep_charge(pos, _, _, drops)
  local charge = math.floor(busbar.get_energy(pos))
  if charge > 0 and drops[1] and busbar.take_energy(pos, charge) then
    drops[1]:get_meta():set_int("charge", charge)
    drops[1]:get_meta():set_string("description", label(charge))
  end
end

local function restore_charge(pos, _, stack)
  busbar.add_energy(pos, math.max(0, stack:get_meta():get_int("charge")))
end

for bars = 0, BARS do
  local top = "busbar_machines_battery_top.png"
  -- The bars fill rows 2 to 13 of the texture's 16.
  local side = string.format(
    "busbar_machines_battery.png^[lowpart:%d:busbar_machines_battery_full.png",
    math.floor(100 * (2 + 12 * bars / BARS) / 16))
  busbar.register_battery(name_with(bars), machine.box(side, {
    description = S("Battery") .. "\n" .. S("Holds @1 J, and moves @2 a second", CAPACITY, RATE),
    tiles = { top, "busbar_machines_top.png", side },
    groups = { cracky = 2, not_in_creative_inventory = bars > 0 and 1 or nil },
    drop = NAME,
    preserve_metadata = keep_charge,
    after_place_node = restore_charge,
    busbar = { capacity = CAPACITY, rate = RATE, on_step = on_step },
  }))
end
