-- The C library, as Lua functions that take and give only plain values.
--
-- Other mods can reach these functions. Through a debug hook, a finalizer or an error handler they
-- can also get hold of any function that these call. So once this file has loaded:
--
-- - It reads no global, and calls no method of a string.
-- - It calls nothing that is dangerous in other hands. That rules out ffi.new and ffi.string, so
--   all buffers are made here at the top.
-- - No function hands C a pointer, or indexes a buffer with a number, that its caller chose. None
--   returns cdata.

local insecure, folder = ...
local assert, error, pcall = insecure.assert, insecure.error, insecure.pcall
local tonumber, type, unpack = insecure.tonumber, insecure.type, insecure.unpack
local char, concat, min = insecure.string.char, insecure.table.concat, insecure.math.min

local has_ffi, ffi = pcall(insecure.require, "ffi")
if not has_ffi then
  error("Busbar needs LuaJIT's FFI: run a Luanti built with it, as the official ones are.", 0)
end

local path = folder .. (ffi.os == "Windows" and "lib/busbar.dll" or "lib/libbusbar.so")
local loaded, C = pcall(function()
  local declarations = {}
  for line in insecure.io.lines(folder .. "lib/busbar.h") do
    local find = insecure.string.find
    if not (find(line, "^#") or find(line, '^extern "C"') or find(line, "^}%s*$")) then
      declarations[#declarations + 1] = line
    end
  end
  ffi.cdef(concat(declarations, "\n"))
  return ffi.load(path)
end)
if not loaded then
  error("Busbar cannot load its library: unpack the whole zip again, or put a build for this "
    .. "system at " .. path .. " (" .. insecure.string.gsub(C, "%s+", " ") .. ").", 0)
end

local BATCH = 1024
local MAX_TYPES = 16384
local USES = {
  conduit = C.BUSBAR_CONDUCTS,
  consumer = C.BUSBAR_CONSUMES,
  producer = C.BUSBAR_PRODUCES,
  storage = C.BUSBAR_STORES,
}
local FIGURES = {
  pace = C.BUSBAR_PACE,
  capacity = C.BUSBAR_CAPACITY,
  charge_rate = C.BUSBAR_CHARGE_RATE,
  discharge_rate = C.BUSBAR_DISCHARGE_RATE,
  stored = C.BUSBAR_STORED,
}
local CAUSES = {
  [C.BUSBAR_CAUSE_RUNNING] = "running",
  [C.BUSBAR_CAUSE_OFF] = "off",
  [C.BUSBAR_CAUSE_NO_CONTACT] = "no_contact",
  [C.BUSBAR_CAUSE_SHORTAGE] = "shortage",
  [C.BUSBAR_CAUSE_OUTRANKED] = "outranked",
  [C.BUSBAR_CAUSE_CONTACT_FULL] = "contact_full",
  [C.BUSBAR_CAUSE_OUTPUT_BLOCKED] = "output_blocked",
}
local EDITS = C.BUSBAR_EVENT_BLOCK_PLACED + C.BUSBAR_EVENT_BLOCK_BROKEN
  + C.BUSBAR_EVENT_AREA_CHANGED + C.BUSBAR_EVENT_LINK_ADDED + C.BUSBAR_EVENT_LINK_REMOVED

local with_finalizer = ffi.gc
local port = ffi.new("busbar_port")
local options = ffi.new("busbar_type_options", ffi.sizeof("busbar_type_options"))
local network = ffi.new("busbar_network", ffi.sizeof("busbar_network"))
local explanation = ffi.new("busbar_explanation", ffi.sizeof("busbar_explanation"))
local placements = ffi.new("busbar_placement[?]", BATCH)
local inputs = ffi.new("busbar_input[?]", BATCH)
local ends = ffi.new("busbar_position[2]")
local indices = ffi.new("uint16_t[4096]")
local palette = ffi.new("busbar_block[?]", MAX_TYPES)
for id = 0, MAX_TYPES - 1 do
  palette[id].type = id
end
local out = {
  world = ffi.new("busbar_world*[1]"),
  id = ffi.new("int32_t[1]"),
  count = ffi.new("size_t[1]"),
  bytes = ffi.new("const uint8_t*[1]"),
  flows = ffi.new("const busbar_flow*[1]"),
  events = ffi.new("const busbar_event*[1]"),
  positions = ffi.new("const busbar_position*[1]"),
}

local function to_string(bytes, size)
  local pieces, codes = {}, {}
  for first = 0, size - 1, BATCH do
    local count = min(BATCH, size - first)
    for i = 1, count do
      codes[i] = bytes[first + i - 1]
    end
    pieces[#pieces + 1] = char(unpack(codes, 1, count))
  end
  return concat(pieces)
end

local function to_position(position)
  return { x = position.x, y = position.y, z = position.z }
end

local function copy_position(to, from)
  to.x, to.y, to.z = from.x, from.y, from.z
end

--- Makes a world with one resource. Amounts are thousandths. A list is flat: a position takes three
--- entries, and the values that go with it follow.
---@param direct_contacts boolean Whether machines that touch need no cable.
---@return World
local function new_world(direct_contacts)
  assert(C.busbar_create(out.world) == C.BUSBAR_OK, "Busbar: out of memory")
  local handle = with_finalizer(out.world[0], C.busbar_destroy)
  ---@class World
  local world = {}

  local function message()
    local text, size = C.busbar_message(handle), 0
    while text[size] ~= 0 do
      size = size + 1
    end
    return to_string(text, size)
  end

  local function check(result)
    if result ~= C.BUSBAR_OK then
      error("Busbar: " .. message(), 0)
    end
  end

  -- For a call that may fairly be refused, such as a question about an empty position.
  local function succeeded(result)
    if result == C.BUSBAR_OUT_OF_MEMORY or result == C.BUSBAR_INTERNAL_ERROR then
      check(result)
    end
    return result == C.BUSBAR_OK
  end

  --- Gives the type's id.
  ---@param name string
  ---@param kind Kind
  function world.define(name, kind)
    assert(type(name) == "string")
    port.use, port.rate = USES[kind.role], kind.rate or 0
    options.priority, options.reach = kind.priority or 0, kind.reach or 0
    options.covers = kind.covers or 0
    check(C.busbar_define_type(handle, name, port, 1, options, out.id))
    return out.id[0]
  end

  ---@param list integer[] Positions, each with a type.
  function world.place(list)
    assert(type(list) == "table")
    local total = #list / 4
    for first = 0, total - 1, BATCH do
      local count = min(BATCH, total - first)
      for i = 0, count - 1 do
        local at, to = 4 * (first + i), placements[i]
        to.position.x, to.position.y, to.position.z = list[at + 1], list[at + 2], list[at + 3]
        to.block.type = list[at + 4]
      end
      check(C.busbar_place(handle, placements, count))
    end
  end

  ---@param corner vector
  ---@param types table<integer, integer> By their index in a VoxelManip. The rest is air.
  function world.set_section(corner, types)
    for z = 0, 15 do
      for y = 0, 15 do
        for x = 0, 15 do
          indices[256 * x + 16 * y + z] = types[256 * z + 16 * y + x + 1] or 0
        end
      end
    end
    check(C.busbar_set_section(handle, corner.x, corner.y, corner.z, palette, MAX_TYPES, indices))
  end

  --- Whether it could be done.
  ---@param a vector
  ---@param b vector
  ---@param linked boolean
  function world.set_link(a, b, linked)
    copy_position(ends[0], a)
    copy_position(ends[1], b)
    return succeeded((linked and C.busbar_link or C.busbar_unlink)(handle, ends[0], ends[1]))
  end

  --- Whether a block or a link has changed since the last call.
  function world.was_edited()
    check(C.busbar_take_events(handle, out.events, out.count, nil))
    return out.count[0] > 0
  end

  ---@param list (integer|string)[] Positions, each with the name of a figure and its value.
  function world.drive(list)
    assert(type(list) == "table")
    local total = #list / 5
    for first = 0, total - 1, BATCH do
      local count = min(BATCH, total - first)
      for i = 0, count - 1 do
        local at, to = 5 * (first + i), inputs[i]
        to.position.x, to.position.y, to.position.z = list[at + 1], list[at + 2], list[at + 3]
        to.figure, to.value = FIGURES[list[at + 4]], list[at + 5]
      end
      check(C.busbar_drive(handle, inputs, count, nil))
    end
  end

  function world.step()
    check(C.busbar_step(handle, 1))
  end

  --- Gives positions, each with its flow.
  ---@param all boolean? Of every machine, and not only those whose flow has changed.
  function world.flows(all)
    check((all and C.busbar_all_flows or C.busbar_changed_flows)(handle, out.flows, out.count))
    local flows, list = out.flows[0], {}
    for i = 0, tonumber(out.count[0]) - 1 do
      local at, position = 4 * i, flows[i].position
      list[at + 1], list[at + 2], list[at + 3] = position.x, position.y, position.z
      list[at + 4] = tonumber(flows[i].amount)
    end
    return list
  end

  ---@param pos vector
  function world.links(pos)
    local list = {}
    if succeeded(C.busbar_get_links(handle, pos.x, pos.y, pos.z, out.positions, out.count)) then
      for i = 1, tonumber(out.count[0]) do
        list[i] = to_position(out.positions[0][i - 1])
      end
    end
    return list
  end

  --- Gives x, y and z of the root of a conduit's network, or nothing for any other block.
  function world.root(x, y, z)
    if succeeded(C.busbar_get_network(handle, x, y, z, network)) then
      return network.root.x, network.root.y, network.root.z
    end
  end

  ---@param pos vector
  function world.network(pos)
    if succeeded(C.busbar_get_network(handle, pos.x, pos.y, pos.z, network)) then
      return {
        root = to_position(network.root),
        size = tonumber(network.size),
        supply = tonumber(network.supply),
        demand = tonumber(network.demand),
        flow = tonumber(network.flow),
        satisfaction = tonumber(network.satisfaction),
      }
    end
  end

  --- Gives the cause, its place and its amount.
  ---@param pos vector
  function world.why(pos)
    check(C.busbar_why(handle, pos.x, pos.y, pos.z, explanation, nil))
    return CAUSES[explanation.cause], to_position(explanation.place), tonumber(explanation.amount)
  end

  function world.save()
    check(C.busbar_save_world(handle, out.bytes, out.count))
    return to_string(out.bytes[0], tonumber(out.count[0]))
  end

  --- Gives what is wrong with the snapshot, if anything.
  ---@param bytes string
  function world.restore(bytes)
    assert(type(bytes) == "string")
    if not succeeded(C.busbar_restore_world(handle, bytes, #bytes)) then
      return message()
    end
  end

  check(C.busbar_define_resource(handle, "energy", "", out.id))
  check(C.busbar_set_direct_contacts(handle, direct_contacts and 1 or 0))
  check(C.busbar_want_events(handle, EDITS))
  return world
end

return new_world
