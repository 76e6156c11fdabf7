-- Makes energy from daylight. Lamps do not count.

local S = core.get_translator("busbar_machines")

local RATE = 25
local DIMMEST = 8

local function on_step(pos)
  local light = core.get_natural_light(pos) or 0
  local output = math.floor(RATE * math.max(0, light - DIMMEST) / (15 - DIMMEST))
  -- What was not taken is not saved up.
  busbar.add_energy(pos, math.max(0, output - busbar.get_energy(pos)))
  core.get_meta(pos):set_string("infotext", S("Solar Panel: makes @1 J a second", output))
end

busbar.register_machine("busbar_machines:solar_panel", {
  description = S("Solar Panel") .. "\n" .. S("Makes up to @1 J a second by day", RATE),
  drawtype = "nodebox",
  node_box = {
    type = "fixed",
    fixed = { { -0.25, -0.5, -0.25, 0.25, 0, 0.25 }, { -0.5, 0, -0.5, 0.5, 0.125, 0.5 } },
  },
  tiles = { "busbar_machines_solar_panel.png", "busbar_machines_top.png" },
  paramtype = "light",
  sunlight_propagates = true,
  groups = { cracky = 3, oddly_breakable_by_hand = 1 },
  sounds = default.node_sound_glass_defaults(),
  -- It has to see the sun rise, even with nobody near.
  busbar = { produces = RATE, keep_loaded = true, on_step = on_step },
})
