-- Cooks twice as fast as a stone furnace, on a quarter of the fuel.

local machine = ...
local S = core.get_translator("busbar_machines")

local NAME = "busbar_machines:furnace"
local RATE = 100
local COOKED_SECONDS_PER_STEP = 2

local function cook(stack)
  return core.get_craft_result({ method = "cooking", width = 1, items = { stack } })
end

-- Gives the recipe for what is in the furnace, unless there is none or no room for its output.
local function next_recipe(inventory)
  local cooked, after = cook(inventory:get_stack("src", 1))
  if cooked.time > 0 and inventory:room_for_item("dst", cooked.item) then
    return cooked, after
  end
end

local function work(pos, meta)
  local inventory = meta:get_inventory()
  local seconds = meta:get_float("cooked_seconds") + COOKED_SECONDS_PER_STEP
  local cooked, after = next_recipe(inventory)
  while cooked and seconds >= cooked.time do
    seconds = seconds - cooked.time
    inventory:set_stack("src", 1, after.items[1])
    inventory:add_item("dst", cooked.item)
    for _, item in ipairs(cooked.replacements) do
      machine.put_or_drop(pos, "dst", item)
    end
    cooked, after = next_recipe(inventory)
  end
  meta:set_float("cooked_seconds", cooked and seconds or 0)
end

local function on_step(pos, node)
  local meta = core.get_meta(pos)
  local has_work = next_recipe(meta:get_inventory()) ~= nil
  local works = has_work and busbar.take_energy(pos, RATE)
  if works then
    work(pos, meta)
  elseif not has_work then
    meta:set_float("cooked_seconds", 0)
  end
  machine.show(pos, node, works and NAME .. "_on" or NAME)
  meta:set_string("infotext", works and S("Electric Furnace: cooking")
    or has_work and S("Electric Furnace: needs power") or S("Electric Furnace: idle"))
end

local def = machine.box("busbar_machines_furnace.png", {
  description = S("Electric Furnace") .. "\n" .. S("Uses @1 J a second", RATE),
  on_construct = function(pos)
    local meta = core.get_meta(pos)
    meta:get_inventory():set_size("src", 1)
    meta:get_inventory():set_size("dst", 4)
    meta:set_string("formspec", machine.formspec(S("Electric Furnace"),
      "list[context;src;3,1.9;1,1;]image[4.5,1.9;1,1;busbar_machines_furnace_on.png]"
      .. "list[context;dst;6,1.275;2,2;]")
      .. "listring[context;dst]listring[current_player;main]"
      .. "listring[context;src]listring[current_player;main]")
  end,
  busbar = { consumes = RATE, on_step = on_step },
})
machine.add_inventory(NAME, def, function(list, stack)
  return list == "src" and cook(stack).time > 0
end)

local on = machine.box("busbar_machines_furnace_on.png", { light_source = 8 })
machine.register_off_and_on(NAME, def, on)
