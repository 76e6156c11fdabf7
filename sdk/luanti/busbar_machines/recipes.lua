local copper, gold = "default:copper_ingot", "default:gold_ingot"
local steel, tin = "default:steel_ingot", "default:tin_ingot"
local glass, mese = "default:glass", "default:mese_crystal_fragment"
local stick, wood = "group:stick", "group:wood"
local cable = "busbar_machines:copper_cable"

for output, recipe in pairs({
  ["busbar_machines:copper_cable 12"] = { { copper, stick, copper } },
  ["busbar_machines:gold_cable 8"] = { { gold, cable, gold } },
  ["busbar_machines:pole 2"] = { { stick, cable, stick }, { "", wood, "" }, { "", wood, "" } },
  ["busbar_machines:spool"] = { { "", cable, "" }, { cable, stick, cable }, { "", cable, "" } },
  ["busbar_machines:generator"] = {
    { steel, copper, steel },
    { copper, "default:furnace", copper },
    { steel, cable, steel },
  },
  ["busbar_machines:solar_panel"] = {
    { glass, glass, glass },
    { tin, mese, tin },
    { "", cable, "" },
  },
  ["busbar_machines:battery"] = {
    { steel, cable, steel },
    { copper, "default:coal_lump", tin },
    { copper, "default:coal_lump", tin },
  },
  ["busbar_machines:furnace"] = {
    { steel, steel, steel },
    { cable, "default:furnace", cable },
    { steel, steel, steel },
  },
  ["busbar_machines:lamp 2"] = { { glass }, { mese }, { cable } },
  ["busbar:probe"] = { { tin }, { cable }, { stick } },
}) do
  core.register_craft({ output = output, recipe = recipe })
end
