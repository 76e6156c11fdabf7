-- Burns fuel, but only as fast as its energy is taken.

local machine = ...
local S = core.get_translator("busbar_machines")

local NAME = "busbar_machines:generator"
local RATE = 200

local function burn(stack)
  return core.get_craft_result({ method = "fuel", width = 1, items = { stack } })
end

local function refuel(pos)
  local inventory = core.get_meta(pos):get_inventory()
  local fuel, after = burn(inventory:get_stack("fuel", 1))
  if fuel.time > 0 then
    inventory:set_stack("fuel", 1, after.items[1])
    for _, item in ipairs(fuel.replacements) do
      machine.put_or_drop(pos, "fuel", item)
    end
    busbar.add_energy(pos, fuel.time * RATE)
  end
end

local function on_step(pos, node, flow)
  if busbar.get_energy(pos) < RATE then
    refuel(pos)
  end
  machine.show(pos, node, flow > 0 and NAME .. "_on" or NAME)
  core.get_meta(pos):set_string("infotext", busbar.get_energy(pos) == 0 and S("Generator: no fuel")
    or S("Generator: gives @1 of @2 J a second", math.round(flow), RATE))
end

local def = machine.box("busbar_machines_generator.png", {
  description = S("Fuel Generator") .. "\n" .. S("Makes up to @1 J a second", RATE),
  on_construct = function(pos)
    local meta = core.get_meta(pos)
    meta:get_inventory():set_size("fuel", 1)
    meta:set_string("formspec", machine.formspec(S("Fuel Generator"),
      "image[4.875,1.2;1,1;busbar_machines_generator_on.png]list[context;fuel;4.875,2.5;1,1;]")
      .. "listring[]")
  end,
  -- Sunlight is free, so solar panels go first.
  busbar = { produces = RATE, priority = -1, on_step = on_step },
})
machine.add_inventory(NAME, def, function(_, stack)
  return burn(stack).time > 0
end)

local on = machine.box("busbar_machines_generator_on.png", { light_source = 8 })
machine.register_off_and_on(NAME, def, on)
