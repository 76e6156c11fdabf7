local t = ...
local v = vector.new

t.test("the manual's crank drives its crusher", function()
  t.generate(v(0, 0, 0), v(0, 0, 0))
  core.punch_node(t.set(v(1, 1, 1), "mymod:crank"))
  t.set(v(2, 1, 1), "mymod:crusher")
  local top = t.set(v(2, 2, 1), "default:cobble")
  t.step()
  t.equal(core.get_node(top).name, "default:cobble")
  t.step()
  t.equal(core.get_node(top).name, "default:gravel")
end)
