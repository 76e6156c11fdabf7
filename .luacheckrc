std = "luajit"
max_line_length = 100
read_globals = {
  "core", "vector", "dump", "ItemStack", "VoxelManip", "PcgRandom", "busbar", "default",
  math = { fields = { "round" } },
  table = { fields = { "copy" } },
}

files["sdk/luanti/busbar/init.lua"] = { globals = { "busbar" } }
files["sdk/luanti/busbar/hooks.lua"] = { globals = { "core.swap_node" } }
-- Any global may be another mod's, so the file that holds the FFI reads none.
files["sdk/luanti/busbar/library.lua"] = { std = "none", new_read_globals = {} }
files["sdk/luanti/busbar_technic"] = { globals = { "technic" } }
files["tests/luanti"] = {
  globals = { "core", "busbar_snoop", "technic" },
  read_globals = { "mesecon", "tnt", "worldedit" },
}
