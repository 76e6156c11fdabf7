#include "common/wire.hpp"

namespace busbar {
namespace {

constexpr int64_t total_base = 1'000'000'000'000'000'000;

// The protocol counts faces backwards, so that the default, north, takes no bytes.
constexpr unsigned last_face = 5;

v1::Face encode(Face face) { return static_cast<v1::Face>(last_face - index_of(face)); }

}  // namespace

void encode(Position position, v1::Position& out) {
  out.set_x(position.x);
  out.set_y(position.y);
  out.set_z(position.z);
}

void encode(ChunkPos position, v1::ChunkPosition& out) {
  out.set_x(position.x);
  out.set_z(position.z);
}

void encode(Wide amount, v1::Total& out) {
  out.set_low(static_cast<int64_t>(amount % total_base));
  out.set_high(static_cast<int64_t>(amount / total_base));
}

void encode(const Level& level, v1::Level& out) {
  if (level.amount != 0) encode(level.amount, *out.mutable_amount());
  if (level.rate == 0) return;
  encode(level.rate, *out.mutable_rate());
  out.set_tick(level.since);
}

void encode(Block block, v1::Block& out) {
  const auto mode = [&](Face face) { return static_cast<v1::FaceMode>(block.mode(face)); };
  out.set_type(block.type);
  out.set_disabled(!block.enabled);
  out.set_facing(encode(block.facing));
  out.set_east(mode(Face::east));
  out.set_west(mode(Face::west));
  out.set_up(mode(Face::up));
  out.set_down(mode(Face::down));
  out.set_south(mode(Face::south));
  out.set_north(mode(Face::north));
}

void encode_conduit(Block conduit, v1::Block& out) {
  for (const Face face : all_faces) {
    if (conduit.mode(face) == FaceMode::both) continue;
    if (conduit.mode(face) == FaceMode::in) out.add_in_faces(encode(face));
    if (conduit.mode(face) == FaceMode::out) out.add_out_faces(encode(face));
    conduit.set_mode(face, FaceMode::off);
  }
  encode(conduit, out);
}

void encode(const Error& error, v1::Error& out) {
  out.set_code(static_cast<v1::Error::Code>(error.code));
  out.set_message(error.message);
  if (error.position) encode(*error.position, *out.mutable_position());
}

Position decode(const v1::Position& position) { return {position.x(), position.y(), position.z()}; }

ChunkPos decode(const v1::ChunkPosition& position) { return {position.x(), position.z()}; }

Wide decode(const v1::Total& total) { return Wide{total.high()} * total_base + total.low(); }

Level decode(const v1::Level& level) {
  return {decode(level.amount()), decode(level.rate()), static_cast<Tick>(level.tick())};
}

Block decode(const v1::Block& block) {
  Block out{.type = static_cast<TypeId>(block.type()), .enabled = !block.disabled()};
  if (v1::Face_IsValid(block.facing())) out.facing = all_faces[last_face - block.facing()];
  const std::array modes{block.east(), block.west(),  block.up(),
                         block.down(), block.south(), block.north()};
  for (const Face face : all_faces) {
    out.set_mode(face, static_cast<FaceMode>(modes[index_of(face)] & 3));
  }
  for (const int face : block.in_faces()) {
    if (v1::Face_IsValid(face)) out.set_mode(all_faces[last_face - face], FaceMode::in);
  }
  for (const int face : block.out_faces()) {
    if (v1::Face_IsValid(face)) out.set_mode(all_faces[last_face - face], FaceMode::out);
  }
  return out;
}

Error decode(const v1::Error& error) {
  Error out{static_cast<ErrorCode>(error.code()), error.message()};
  if (error.has_position()) out.position = decode(error.position());
  return out;
}

}  // namespace busbar
