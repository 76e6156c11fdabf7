-- Cables in two tiers, poles, and the spool that hangs wires between them.

local S = core.get_translator("busbar_machines")

local function register_cable(name, description, rate, radius)
  busbar.register_cable("busbar_machines:" .. name, {
    description = description .. "\n" .. S("Carries @1 J a second to each machine", rate),
    tiles = { "busbar_machines_" .. name .. ".png" },
    inventory_image = "busbar_machines_" .. name .. "_item.png",
    wield_image = "busbar_machines_" .. name .. "_item.png",
    groups = { snappy = 2, oddly_breakable_by_hand = 2 },
    sounds = default.node_sound_defaults(),
    busbar = { rate = rate, radius = radius },
  })
end

register_cable("copper_cable", S("Copper Cable"), 200, 1 / 16)
register_cable("gold_cable", S("Gold Cable"), 2000, 2 / 16)

local REACH, COVERS = 24, 4

busbar.register_pole("busbar_machines:pole", {
  description = S("Pole") .. "\n"
    .. S("Powers machines within @1 nodes, and links to poles within @2", COVERS, REACH),
  drawtype = "nodebox",
  -- It is one node, which is drawn three and a half high.
  node_box = {
    type = "connected",
    connect_left = { -0.5, -1 / 16, -1 / 16, 0, 1 / 16, 1 / 16 },
    connect_right = { 0, -1 / 16, -1 / 16, 0.5, 1 / 16, 1 / 16 },
    connect_front = { -1 / 16, -1 / 16, -0.5, 1 / 16, 1 / 16, 0 },
    connect_back = { -1 / 16, -1 / 16, 0, 1 / 16, 1 / 16, 0.5 },
    fixed = {
      { -3 / 16, -0.5, -3 / 16, 3 / 16, 0.25, 3 / 16 },
      { -2 / 16, 0.25, -2 / 16, 2 / 16, 2.75, 2 / 16 },
      { -7 / 16, 2.375, -1 / 16, 7 / 16, 2.5, 1 / 16 },
      { -1 / 16, 2.375, -7 / 16, 1 / 16, 2.5, 7 / 16 },
      { -1 / 16, 2.75, -1 / 16, 1 / 16, 3, 1 / 16 },
    },
  },
  connects_to = { "group:busbar_cable" },
  selection_box = { type = "fixed", fixed = { -3 / 16, -0.5, -3 / 16, 3 / 16, 1.4, 3 / 16 } },
  collision_box = { type = "fixed", fixed = { -2 / 16, -0.5, -2 / 16, 2 / 16, 1.4, 2 / 16 } },
  tiles = { "busbar_machines_pole.png" },
  inventory_image = "busbar_machines_pole_item.png",
  wield_image = "busbar_machines_pole_item.png",
  paramtype = "light",
  sunlight_propagates = true,
  groups = { choppy = 2, oddly_breakable_by_hand = 1 },
  sounds = default.node_sound_wood_defaults(),
  busbar = { rate = 1000, reach = REACH, covers = COVERS, wire_height = 2.95 },
})

---@type table<string, vector> The pole that each player has punched first.
local first_poles = {}

local function use_spool(name, pos)
  local first = first_poles[name]
  first_poles[name] = nil
  if core.get_item_group(core.get_node(pos).name, "busbar_pole") == 0 then
    return S("Punch a pole.")
  elseif core.is_protected(pos, name) then
    core.record_protection_violation(pos, name)
    return S("That pole is protected.")
  elseif not first then
    first_poles[name] = pos
    return S("Now punch the other pole.")
  elseif busbar.unlink(first, pos) then
    return S("The wire is down.")
  end
  local linked, reason = busbar.link(first, pos)
  return linked and S("The wire is up.") or reason
end

core.register_tool("busbar_machines:spool", {
  description = S("Wire Spool") .. "\n" .. S("Punch two poles to hang a wire, or to take it down"),
  inventory_image = "busbar_machines_spool.png",
  on_use = function(_, user, pointed)
    if pointed.type == "node" and core.is_player(user) then
      local name = user:get_player_name()
      core.chat_send_player(name, use_spool(name, pointed.under))
    end
  end,
})

core.register_on_leaveplayer(function(player)
  first_poles[player:get_player_name()] = nil
end)
