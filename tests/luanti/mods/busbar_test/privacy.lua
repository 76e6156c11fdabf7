local t = ...
local v = vector.new

local M = "busbar_machines:"

t.test("a mod that watches all that Busbar does sees nothing insecure", function()
  t.generate(v(0, 0, 0), v(0, 0, 0))
  busbar.add_energy(t.set(v(0, 1, 1), M .. "battery"), 100)
  t.set(v(1, 1, 1), M .. "copper_cable")
  assert(busbar.link(t.set(v(2, 1, 1), M .. "pole"), t.set(v(12, 1, 1), M .. "pole")))
  local lamp = t.set(v(14, 1, 1), M .. "lamp")
  t.step()
  t.equal(select(2, busbar.why(lamp)), "running")
  t.equal(t.size(v(2, 1, 1)), #busbar.get_links(v(2, 1, 1)) + 1)

  -- Bad arguments get errors, whose values are seen too.
  local world = busbar.internal.Grid.new({}).world
  for _, method in pairs(world) do
    for _, argument in ipairs({ "text", -1, { 1, 2, 3, "x", 5 }, core.get_meta(lamp) }) do
      pcall(method, argument, argument, argument)
    end
  end

  local seen, leaks = busbar_snoop.finish()
  assert(seen[world.save], "the hook did not run")
  t.equal(table.concat(leaks, ", "), "")
end)
