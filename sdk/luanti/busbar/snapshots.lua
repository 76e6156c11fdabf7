-- A grid's snapshot lets it run at once after a restart, before its blocks have been checked. It
-- holds no energy, and nothing that the map does not.
--
-- The file is a line with the SHA-1 of the rest, a line of map blocks, and the library's bytes.

local import = ...
local blocks, map = import("blocks"), import("map")

local snapshots = {}

snapshots.folder = core.get_worldpath() .. "/busbar/"
core.mkdir(snapshots.folder)

local saved_versions = {}

local function path_of(grid)
  return snapshots.folder .. grid.name .. ".snapshot"
end

--- Writes the snapshot, unless no node has changed since it was last written.
---@param grid Grid
function snapshots.save(grid)
  local version = grid:get_version()
  if saved_versions[grid] == version then
    return
  end
  local names = {}
  for block in pairs(grid.blocks) do
    names[#names + 1] = blocks.to_text(block)
  end
  local body = table.concat(names, " ") .. "\n" .. grid.world.save()
  if core.safe_file_write(path_of(grid), core.sha1(body) .. "\n" .. body) then
    saved_versions[grid] = version
  else
    core.log("warning", "[busbar] Cannot write " .. path_of(grid) .. ".")
  end
end

local function restore(grid, text)
  local digest, body = text:match("^(%x+)\n(.*)$")
  if not digest or digest ~= core.sha1(body) then
    return "its checksum is wrong"
  end
  local names, bytes = body:match("^([%d ]*)\n(.*)$")
  local problem = grid.world.restore(bytes or "")
  if problem then
    return problem
  end
  for name in names:gmatch("%d+") do
    local block = assert(blocks.from_text(name))
    grid.blocks[block] = {}
    map.check(block)
  end
  -- Machines come back from the map, so that none moves energy on its figures of before.
  local machines = grid.world.flows(true)
  for i = 1, #machines, 4 do
    map.node_changed(vector.new(machines[i], machines[i + 1], machines[i + 2]))
    machines[i + 3] = 0
  end
  grid.world.place(machines)
end

---@param grid Grid
---@param expected boolean Whether the grid is known to have had nodes.
function snapshots.load(grid, expected)
  local file = io.open(path_of(grid), "rb")
  local problem = expected and "it is missing"
  if file then
    problem = restore(grid, file:read("*a") or "")
    file:close()
  end
  if problem then
    core.log("warning", string.format(
      "[busbar] Cannot use %s: %s. Rebuilding it from the map.", path_of(grid), problem))
  end
end

return snapshots
