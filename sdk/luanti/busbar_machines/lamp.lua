-- Shines while it has power. A right click switches it.

local machine = ...
local S = core.get_translator("busbar_machines")

local NAME = "busbar_machines:lamp"
local RATE = 5

local function on_step(pos, node)
  local shines = not core.get_meta(pos):contains("off") and busbar.take_energy(pos, RATE)
  machine.show(pos, node, shines and NAME .. "_on" or NAME)
end

local function switch(pos, node, player, stack)
  if not core.is_protected(pos, player and player:get_player_name() or "") then
    local meta = core.get_meta(pos)
    local was_off = meta:contains("off")
    meta:set_string("off", was_off and "" or "1")
    meta:set_string("infotext", was_off and "" or S("Lamp: switched off"))
    machine.show(pos, node, NAME)
  end
  return stack
end

machine.register_off_and_on(NAME, {
  description = S("Lamp") .. "\n" .. S("Uses @1 J a second", RATE),
  tiles = { "busbar_machines_lamp.png" },
  paramtype = "light",
  groups = { cracky = 3, oddly_breakable_by_hand = 2 },
  sounds = default.node_sound_glass_defaults(),
  on_rightclick = switch,
  -- The lights stay on when the furnaces ask for too much.
  busbar = { consumes = RATE, priority = 1, on_step = on_step },
}, { tiles = { "busbar_machines_lamp_on.png" }, light_source = core.LIGHT_MAX })
