local t = ...
local v = vector.new

local T = "busbar_test:"
local used = {}

local function use(pos, _, flow)
  used[pos.x] = (used[pos.x] or 0) - flow
  busbar.take_energy(pos, busbar.get_energy(pos))
end

busbar.register_cable(T .. "cable", { busbar = { rate = 50 } })
busbar.register_cable(T .. "red_cable", { busbar = { rate = 50 } })
busbar.register_pole(":" .. T .. "pole", { busbar = { rate = 50, reach = 10 } })
busbar.register_battery(T .. "battery", { busbar = { capacity = 100, rate = 10 } })
busbar.register_machine(T .. "source", { busbar = { produces = 30 } })
busbar.register_machine(T .. "load", { busbar = { consumes = 20, on_step = use } })
busbar.register_machine(T .. "broken", {
  busbar = { consumes = 1, on_step = function() error({ "not even a string" }) end },
})
busbar.register_machine(T .. "vandal", {
  busbar = {
    consumes = 1,
    on_step = function(pos)
      core.remove_node(vector.offset(pos, 2, 0, 0))
      core.remove_node(pos)
      busbar.get_network(pos)
    end,
  },
})

local refusals = {}
for _, case in ipairs({
  { "cable", nil, "needs a table `busbar`" },
  { "cable", {}, "`busbar.rate` must be a number from 0.001 to 1000000000" },
  { "cable", { rate = 0 / 0 }, "`busbar.rate` must be" },
  { "cable", { rate = "5" }, "`busbar.rate` must be" },
  { "cable", { rate = 5, reach = 5 }, "has no `busbar.reach`" },
  { "pole", { rate = 5, reach = 1.5 }, "`busbar.reach` must be a whole number" },
  { "battery", { rate = 5, capacity = math.huge }, "`busbar.capacity` must be" },
  { "machine", { consumes = 1, produces = 1 }, "either `busbar.consumes` or `busbar.produces`" },
  { "machine", { consumes = 1, on_step = true }, "`busbar.on_step` must be a function" },
}) do
  local _, message = pcall(busbar["register_" .. case[1]], T .. "bad", { busbar = case[2] })
  refusals[#refusals + 1] = { message, case[3] }
end

-- A source with 1,000 J, and a line from x = 1 to 9.
local function line(z)
  used = {}
  busbar.add_energy(t.set(v(0, 1, z), T .. "source"), 1000)
  t.fill(v(1, 1, z), v(9, 1, z), T .. "cable")
end

local function command(param)
  return select(2, core.registered_chatcommands.busbar.func("admin", param))
end

t.test("a bad definition is refused by name", function()
  for _, refusal in ipairs(refusals) do
    t.contains(refusal[1], "Busbar cannot register busbar_test:bad")
    t.contains(refusal[1], refusal[2])
  end
  t.equal(core.registered_nodes[T .. "bad"], nil)
end)

t.test("figures, why, the probe and the chat command tell of a shortage", function()
  t.generate(v(0, 0, 0), v(31, 15, 31))
  line(0)
  t.set(v(5, 1, 0), T .. "red_cable")
  local load = t.set(v(2, 1, 1), T .. "load")
  t.set(v(8, 1, 1), T .. "load")
  t.step()
  t.equal(used[2], 15)
  local network = busbar.get_network(v(1, 1, 0))
  t.equal(table.concat({ network.size, network.supply, network.demand, network.flow,
    network.satisfaction }, " "), "9 30 40 30 0.75")
  t.equal(select(2, busbar.why(load)), "shortage")
  t.equal(busbar.why(v(1, 1, 0)), nil)
  t.equal(busbar.get_network(load), nil)

  t.contains(command("2 1 1"), "server privilege")
  core.get_auth_handler().create_auth("admin", "")
  core.set_player_privs("admin", { server = true })
  t.contains(command("2 1 1"),
    "It takes 15 J a second. It holds 0 J. Its grid lacks 10 J a second.")
  t.contains(command("(1,1,0)"),
    "Network of 9 nodes: supply 30 J, demand 40 J a second. 75% is met")
  t.contains(command("1 9 0"), "no cable or machine")
  t.contains(command(""), "Look at")
  for _, param in ipairs({ "1 2", "1.2.3 4 5", "99999999999 0 0", "%s" }) do
    t.contains(command(param), "no position")
  end

  local send, heard = core.chat_send_player, nil
  core.chat_send_player = function(_, text) heard = text end
  core.registered_tools["busbar:probe"].on_use(nil, {
    is_player = function() return true end,
    get_player_name = function() return "tester" end,
  }, { type = "node", under = v(0, 1, 0) })
  core.chat_send_player = send
  t.contains(heard, "It gives 30 J a second. It holds 970 J. It runs.")
end)

t.test("every kind of node can be probed, with or without power", function()
  for i, name in ipairs({ "cable", "pole", "battery", "source", "load" }) do
    t.set(v(2 * i, 5, 20), T .. name)
    t.step()
    assert(core.registered_chatcommands.busbar.func("admin", 2 * i .. " 5 20"))
  end
end)

t.test("an error in one callback stops no other machine", function()
  line(4)
  local broken = t.set(v(2, 1, 5), T .. "broken")
  t.set(v(4, 1, 5), T .. "load")
  t.step(3)
  t.equal(used[4], 60)
  t.contains(busbar.why(broken), "Its code has failed")
end)

t.test("a callback may remove its own node, and one whose turn is yet to come", function()
  line(8)
  t.set(v(3, 1, 9), T .. "vandal")
  t.set(v(5, 1, 9), T .. "load")
  t.set(v(7, 1, 9), T .. "load")
  t.step()
  used[7] = 0
  t.step()
  t.equal(used[5], nil)
  t.equal(used[7], 20)
  t.equal(next(core.get_meta(v(5, 1, 9)):to_table().fields), nil)
end)

t.test("energy is added as far as it fits, and taken wholly or not at all", function()
  local battery = t.set(v(20, 1, 0), T .. "battery")
  t.equal(busbar.add_energy(battery, 120.5), 100)
  t.equal(busbar.take_energy(battery, 100.001), false)
  t.equal(busbar.take_energy(battery, 0.001), true)
  t.equal(busbar.get_energy(battery), 99.999)
  t.equal(busbar.add_energy(v(20, 9, 0), 5), 0)
  for _, amount in ipairs({ -1, 0 / 0, math.huge, "5" }) do
    t.contains(select(2, pcall(busbar.add_energy, battery, amount)), "must be a number from 0")
    t.contains(select(2, pcall(busbar.take_energy, battery, amount)), "must be a number from 0")
  end
end)

t.test("damaged metadata counts as nothing", function()
  local battery, pole = t.set(v(22, 1, 0), T .. "battery"), t.set(v(24, 1, 0), T .. "pole")
  for _, text in ipairs({ "nan", "1e999", "0,0,0 1,2", ("9"):rep(400) .. ",0,0" }) do
    core.get_meta(battery):from_table({ fields = { busbar_energy = text, busbar_given = text } })
    t.set(pole, T .. "pole")
    core.get_meta(pole):set_string("busbar_links", text)
    t.step()
    t.equal(busbar.get_energy(battery), 0)
    t.equal(#busbar.get_links(pole), 0)
  end
end)

t.test("a link needs two poles within reach, with room for it", function()
  local hub = t.set(v(20, 1, 20), T .. "pole")
  t.contains(select(2, busbar.link(hub, hub)), "a pole at each end")
  t.contains(select(2, busbar.link(hub, v(21, 1, 20))), "a pole at each end")
  t.contains(select(2, busbar.link(hub, t.set(v(31, 1, 20), T .. "pole"))), "at most 10 nodes")
  local others = t.box(v(18, 5, 18), v(22, 5, 21))
  for i = 1, 17 do
    t.equal(busbar.link(hub, t.set(others[i], T .. "pole")), i <= 16)
  end
  t.equal(busbar.link(hub, others[1]), true)
  t.equal(#busbar.get_links(hub), 16)
  t.equal(busbar.unlink(others[1], hub), true)
  t.equal(busbar.unlink(others[1], hub), false)
  t.set(others[2], T .. "pole")
  t.equal(#busbar.get_links(hub), 14)
end)
