-- Map blocks: Luanti's cubes of 16 nodes a side, which the library calls sections. A block is named
-- by the hash of its coordinates.

local blocks = {}

local floor, hash, unhash = math.floor, core.hash_node_position, core.get_position_from_hash

-- The engine has no block further out than this, on any axis.
local LIMIT = 1937

--- Gives nil outside the map.
---@param x integer
---@param y integer
---@param z integer
---@return integer?
function blocks.at(x, y, z)
  if math.abs(x) <= LIMIT and math.abs(y) <= LIMIT and math.abs(z) <= LIMIT then
    return hash({ x = x, y = y, z = z })
  end
end

---@param pos vector
---@return integer?
function blocks.of(pos)
  return blocks.at(floor(pos.x / 16), floor(pos.y / 16), floor(pos.z / 16))
end

--- Gives the block's lowest node.
---@param block integer
---@return vector
function blocks.corner(block)
  return vector.multiply(unhash(block), 16)
end

--- Gives the coordinates of the lowest and the highest block of an area.
---@param a vector
---@param b vector
---@return vector, vector
function blocks.span(a, b)
  local low, high = vector.sort(vector.round(a), vector.round(b))
  return vector.floor(vector.divide(low, 16)), vector.floor(vector.divide(high, 16))
end

--- A hash has 15 digits, which is one more than `tostring` keeps.
---@param hashed integer
---@return string
function blocks.to_text(hashed)
  return string.format("%.0f", hashed)
end

--- Gives nil unless the text names a block.
---@param text string
---@return integer?
function blocks.from_text(text)
  local number = tonumber(text:match("^%d+$") or "")
  return number and blocks.of(blocks.corner(number))
end

--- Reads a node, from the disk if need be.
---@param pos vector
---@return node
function blocks.get_node(pos)
  local node = core.get_node_or_nil(pos)
  if node then
    return node
  end
  core.load_area(pos)
  return core.get_node(pos)
end

return blocks
