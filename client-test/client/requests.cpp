#include "client-test/client/requests.hpp"

#include <utility>

#include "common/wire.hpp"

namespace busbar::client {
namespace {

v1::Edit edit_at(Position position) {
  v1::Edit out;
  encode(position, *out.mutable_position());
  return out;
}

void fill(const Property& property, v1::Property& out) {
  out.set_name(property.name);
  out.set_value(property.value);
}

void fill(const edit::Transfer& transfer, v1::Edit::Transfer& out) {
  out.set_amount(transfer.amount);
  out.set_resource(transfer.resource);
  out.set_simulate(transfer.simulate);
}

}  // namespace

namespace edit {

v1::Edit place(Position position, const std::string& type,
               const std::vector<Property>& properties) {
  v1::Edit out = edit_at(position);
  out.mutable_place()->set_type(type);
  for (const Property& property : properties) {
    fill(property, *out.mutable_place()->add_properties());
  }
  return out;
}

v1::Edit replace(Position position, const std::string& type,
                 const std::vector<Property>& properties) {
  v1::Edit out = place(position, type, properties);
  out.mutable_place()->set_replace(true);
  return out;
}

v1::Edit remove(Position position) {
  v1::Edit out = edit_at(position);
  out.mutable_remove();
  return out;
}

v1::Edit set(Position position, const Property& property) {
  v1::Edit out = edit_at(position);
  fill(property, *out.mutable_set());
  return out;
}

v1::Edit insert(Position position, const Transfer& transfer) {
  v1::Edit out = edit_at(position);
  fill(transfer, *out.mutable_insert());
  return out;
}

v1::Edit extract(Position position, const Transfer& transfer) {
  v1::Edit out = edit_at(position);
  fill(transfer, *out.mutable_extract());
  return out;
}

}  // namespace edit

namespace request {

v1::Request ping() {
  v1::Request out;
  out.mutable_ping();
  return out;
}

v1::Request say(const std::string& text) {
  v1::Request out;
  out.mutable_say()->set_text(text);
  return out;
}

v1::Request join(const std::string& world) {
  v1::Request out;
  out.mutable_join()->set_world(world);
  return out;
}

v1::Request view(ChunkPos centre, uint32_t radius) {
  v1::Request out;
  encode(centre, *out.mutable_view()->mutable_centre());
  out.mutable_view()->set_radius(radius);
  return out;
}

v1::Request edits(std::vector<v1::Edit> list) {
  v1::Request out;
  v1::Edits& all = *out.mutable_edits();
  for (v1::Edit& one : list) *all.add_edits() = std::move(one);
  return out;
}

v1::Request block(Position position, const std::string& property) {
  v1::Request out;
  encode(position, *out.mutable_block()->mutable_position());
  out.mutable_block()->set_property(property);
  return out;
}

v1::Request chunk(ChunkPos position) {
  v1::Request out;
  encode(position, *out.mutable_chunk()->mutable_position());
  return out;
}

v1::Request why(Position position) {
  v1::Request out;
  encode(position, *out.mutable_why()->mutable_position());
  return out;
}

v1::Request history(Position position, v1::HistoryQuery::Step step) {
  v1::Request out;
  encode(position, *out.mutable_history()->mutable_position());
  out.mutable_history()->set_step(step);
  return out;
}

}  // namespace request
}  // namespace busbar::client
