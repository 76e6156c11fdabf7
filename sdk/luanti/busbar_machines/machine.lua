-- What the machines of this mod share.

local machine = {}

--- Gives the definition of a metal box, with `def` laid over it.
---@param front string The texture of its front.
---@param def table
---@return table
function machine.box(front, def)
  local top, side = "busbar_machines_top.png", "busbar_machines_side.png"
  local box = {
    tiles = { top, top, side, side, side, front },
    paramtype2 = "facedir",
    groups = { cracky = 2 },
    sounds = default.node_sound_metal_defaults(),
  }
  for key, value in pairs(def) do
    box[key] = value
  end
  return box
end

--- Registers a machine twice: under its name, and with "_on" after it for while it works.
---@param name string
---@param def table
---@param on table What differs while it works.
function machine.register_off_and_on(name, def, on)
  busbar.register_machine(name, def)
  local working = table.copy(def)
  for key, value in pairs(on) do
    working[key] = value
  end
  working.drop = name
  working.groups.not_in_creative_inventory = 1
  busbar.register_machine(name .. "_on", working)
end

--- Swaps a node for another form of itself.
---@param pos vector
---@param node node
---@param name string
function machine.show(pos, node, name)
  if node.name ~= name then
    core.swap_node(pos, { name = name, param2 = node.param2 })
  end
end

--- Puts an item in a list, and drops what does not fit.
---@param pos vector
---@param list string
---@param item ItemStack
function machine.put_or_drop(pos, list, item)
  local rest = core.get_meta(pos):get_inventory():add_item(list, item)
  if not rest:is_empty() then
    core.add_item(vector.offset(pos, 0, 1, 0), rest)
  end
end

--- Gives a formspec with the player's inventory under a machine's own elements.
---@param title string
---@param elements string
---@return string
function machine.formspec(title, elements)
  return "formspec_version[4]size[10.75,9.75]label[0.5,0.6;" .. core.formspec_escape(title) .. "]"
    .. elements .. "list[current_player;main;0.5,4.5;8,4;]"
end

--- Adds the callbacks of a node with an inventory to its definition.
---@param name string
---@param def table
---@param accepts fun(list: string, stack: ItemStack): boolean
function machine.add_inventory(name, def, accepts)
  local function allowed(pos, player, count)
    return core.is_protected(pos, player:get_player_name()) and 0 or count
  end
  local function contents(pos)
    local items = {}
    for list in pairs(core.get_meta(pos):get_inventory():get_lists()) do
      default.get_inventory_drops(pos, list, items)
    end
    return items
  end

  function def.allow_metadata_inventory_put(pos, list, _, stack, player)
    return accepts(list, stack) and allowed(pos, player, stack:get_count()) or 0
  end
  function def.allow_metadata_inventory_take(pos, _, _, stack, player)
    return allowed(pos, player, stack:get_count())
  end
  function def.allow_metadata_inventory_move(pos, from_list, from_index, to_list, _, count, player)
    local stack = core.get_meta(pos):get_inventory():get_stack(from_list, from_index)
    return accepts(to_list, stack) and allowed(pos, player, count) or 0
  end
  function def.can_dig(pos)
    return #contents(pos) == 0
  end
  function def.on_blast(pos)
    local drops = contents(pos)
    drops[#drops + 1] = name
    core.remove_node(pos)
    return drops
  end
end

return machine
