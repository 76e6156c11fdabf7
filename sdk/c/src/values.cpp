#include "sdk/c/src/values.hpp"

namespace busbar::library {
namespace {

// By the directions of busbar.h.
constexpr std::array faces{Face::north, Face::south, Face::down, Face::up, Face::west, Face::east};

static_assert(BUSBAR_FACE_IN == std::to_underlying(FaceMode::in) &&
              BUSBAR_FACE_OUT == std::to_underlying(FaceMode::out) &&
              BUSBAR_FACE_OFF == std::to_underlying(FaceMode::off));

Result<uint16_t> id_from(std::string_view what, int32_t id, size_t count) {
  if (id >= 0 && std::cmp_less(id, count)) return static_cast<uint16_t>(id);
  return fail(ErrorCode::not_found, fmt::format("no {} has the id {}", what, id));
}

}  // namespace

Result<> check_not_null(std::initializer_list<Parameter> parameters) {
  for (const auto& [name, is_null] : parameters) {
    if (is_null) return invalid(fmt::format("{} must not be null", name));
  }
  return {};
}

Result<> check_within(std::string_view name, int64_t value, int64_t min, int64_t max) {
  if (value >= min && value <= max) return {};
  return invalid(fmt::format("{} must be from {} to {}, not {}", name, min, max, value));
}

Result<> check_struct_size(uint32_t given, size_t known) {
  if (given == known) return {};
  if (given < known) return invalid(fmt::format("struct_size must be {}, not {}", known, given));
  return fail(ErrorCode::unsupported,
              fmt::format("struct_size is {}, and this version of Busbar knows only {} bytes",
                          given, known));
}

Result<ChunkPos> chunk_from(int32_t x, int32_t z) {
  const ChunkPos chunk{x, z};
  if (inside_world(chunk)) return chunk;
  return fail(ErrorCode::outside_world,
              fmt::format("chunk {} is outside the world", to_string(chunk)));
}

Result<TypeId> type_from(const Content& content, int32_t id) {
  return id_from("type", id, content.types.size());
}

Result<ResourceId> resource_from(const Content& content, int32_t id) {
  return id_from("resource", id, content.resources.size());
}

Result<std::string_view> optional_resource_name(const Content& content, int32_t id) {
  if (id == BUSBAR_NONE) return std::string_view();
  return content.resources[TRY(resource_from(content, id))].name;
}

Result<Block> block_from(const Content& content, const busbar_block& block) {
  Block read{.type = TRY(type_from(content, block.type))};
  const Kind kind = content.types[read.type].kind;
  if (kind == Kind::inert) return read;
  read.enabled = block.disabled == 0;
  for (size_t direction = 0; direction < faces.size(); ++direction) {
    TRY(check_within("a face", block.faces[direction], BUSBAR_FACE_BOTH, BUSBAR_FACE_OFF));
    read.set_mode(faces[direction], static_cast<FaceMode>(block.faces[direction]));
  }
  if (kind == Kind::conduit) return read;
  TRY(check_within("facing", block.facing, BUSBAR_NORTH, BUSBAR_EAST));
  read.facing = faces[block.facing];
  return read;
}

busbar_block to_c(Block block) {
  busbar_block written{.type = block.type, .disabled = !block.enabled};
  for (size_t direction = 0; direction < faces.size(); ++direction) {
    written.faces[direction] = std::to_underlying(block.mode(faces[direction]));
    if (faces[direction] == block.facing) written.facing = static_cast<uint8_t>(direction);
  }
  return written;
}

}  // namespace busbar::library
