#include "sdk/cpp/requests.hpp"

#include <utility>

#include "common/wire.hpp"

namespace busbar::client {
namespace {

v1::Edit edit_at(Position position) {
  v1::Edit out;
  encode(position, *out.mutable_position());
  return out;
}

void write(const Property& property, v1::Property& out) {
  out.set_name(property.name);
  out.set_value(property.value);
}

void write(const edit::Transfer& transfer, v1::Edit::Transfer& out) {
  out.set_amount(transfer.amount);
  out.set_resource(transfer.resource);
  out.set_simulate(transfer.simulate);
}

void write(const edit::Area& area, v1::Area& out) {
  out.set_shape(area.shape);
  encode(area.to, *out.mutable_to());
}

}  // namespace

namespace edit {

v1::Edit place(Position position, const std::string& type,
               const std::vector<Property>& properties) {
  v1::Edit out = edit_at(position);
  out.mutable_place()->set_type(type);
  for (const Property& property : properties) {
    write(property, *out.mutable_place()->add_properties());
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
  write(property, *out.mutable_set());
  return out;
}

v1::Edit fill(const Area& area, const std::string& type, const std::vector<Property>& properties) {
  v1::Edit out = place(area.from, type, properties);
  write(area, *out.mutable_place()->mutable_area());
  return out;
}

v1::Edit overwrite(const Area& area, const std::string& type,
                   const std::vector<Property>& properties) {
  v1::Edit out = fill(area, type, properties);
  out.mutable_place()->set_replace(true);
  return out;
}

v1::Edit clear(const Area& area) {
  v1::Edit out = edit_at(area.from);
  write(area, *out.mutable_remove()->mutable_area());
  return out;
}

v1::Edit rebuild(v1::Edit placing) {
  placing.mutable_place()->set_replace(true);
  placing.mutable_place()->set_rebuild(true);
  return placing;
}

v1::Edit link(Position from, Position to) {
  v1::Edit out = edit_at(from);
  encode(to, *out.mutable_link()->mutable_to());
  return out;
}

v1::Edit unlink(Position from, Position to) {
  v1::Edit out = edit_at(from);
  encode(to, *out.mutable_unlink()->mutable_to());
  return out;
}

v1::Edit move(Position from, Position to, Position destination) {
  v1::Edit out = edit_at(from);
  encode(to, *out.mutable_move()->mutable_to());
  encode(destination, *out.mutable_move()->mutable_destination());
  return out;
}

v1::Edit insert(Position position, const Transfer& transfer) {
  v1::Edit out = edit_at(position);
  write(transfer, *out.mutable_insert());
  return out;
}

v1::Edit extract(Position position, const Transfer& transfer) {
  v1::Edit out = edit_at(position);
  write(transfer, *out.mutable_extract());
  return out;
}

v1::Edit scale(const std::string& type, uint32_t factor) {
  v1::Edit out;
  out.mutable_scale()->set_type(type);
  out.mutable_scale()->set_factor(factor);
  return out;
}

v1::Edit copy(Position from, Position to, const std::string& name) {
  v1::Edit out = edit_at(from);
  encode(to, *out.mutable_copy()->mutable_to());
  out.mutable_copy()->set_name(name);
  return out;
}

v1::Edit paste(const std::string& name, Position lowest_corner, const PasteOptions& options) {
  v1::Edit out = edit_at(lowest_corner);
  out.mutable_paste()->set_name(name);
  out.mutable_paste()->set_quarter_turns(options.quarter_turns);
  out.mutable_paste()->set_mirror(options.mirror);
  out.mutable_paste()->set_replace(options.replace);
  return out;
}

v1::Edit import_blueprint(const std::string& name, const std::string& text) {
  v1::Edit out;
  out.mutable_import_blueprint()->set_name(name);
  out.mutable_import_blueprint()->set_text(text);
  return out;
}

v1::Edit remove_blueprint(const std::string& name) {
  v1::Edit out;
  out.mutable_remove_blueprint()->set_name(name);
  return out;
}

v1::Edit undo() {
  v1::Edit out;
  out.mutable_undo();
  return out;
}

v1::Edit redo() {
  v1::Edit out;
  out.mutable_redo();
  return out;
}

v1::Edit rollback(const std::string& player, uint32_t seconds,
                  const std::optional<Vicinity>& within) {
  v1::Edit out = within ? edit_at(within->centre) : v1::Edit();
  out.mutable_rollback()->set_player(player);
  out.mutable_rollback()->set_seconds(seconds);
  if (within) out.mutable_rollback()->set_radius(within->radius);
  return out;
}

v1::Edit add_trigger(const std::string& name, const std::string& text) {
  v1::Edit out;
  out.mutable_add_trigger()->set_name(name);
  out.mutable_add_trigger()->set_text(text);
  return out;
}

v1::Edit remove_trigger(const std::string& name) {
  v1::Edit out;
  out.mutable_remove_trigger()->set_name(name);
  return out;
}

v1::Edit drive(const std::vector<Input>& inputs) {
  v1::Edit out;
  v1::Drive& message = *out.mutable_drive();
  for (const auto& [position, figure, value] : inputs) {
    for (const int32_t coordinate : {position.x, position.y, position.z})
      message.add_positions(coordinate);
    message.add_figures(figure);
    message.add_values(value);
  }
  return out;
}

v1::Edit pin(const std::vector<ChunkPos>& chunks) {
  v1::Edit out;
  v1::Edit::Pin& message = *out.mutable_pin();
  for (const ChunkPos chunk : chunks) encode(chunk, *message.add_chunks());
  return out;
}

v1::Edit unpin(const std::vector<ChunkPos>& chunks) {
  v1::Edit out;
  *out.mutable_unpin() = pin(chunks).pin();
  return out;
}

}  // namespace edit

namespace filter {

v1::Subscribe::Filter world(const std::vector<std::string>& names) {
  v1::Subscribe::Filter out;
  out.mutable_names()->Assign(names.begin(), names.end());
  return out;
}

v1::Subscribe::Filter block(Position position, const std::vector<std::string>& names) {
  v1::Subscribe::Filter out = world(names);
  encode(position, *out.mutable_block());
  return out;
}

v1::Subscribe::Filter network(Position conduit, const std::vector<std::string>& names) {
  v1::Subscribe::Filter out = world(names);
  encode(conduit, *out.mutable_network());
  return out;
}

}  // namespace filter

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

v1::Request bottlenecks(uint32_t count) {
  v1::Request request;
  request.mutable_bottlenecks()->set_count(count);
  return request;
}

v1::Request worlds() {
  v1::Request request;
  request.mutable_worlds();
  return request;
}

v1::Request preview(v1::Edit edit) {
  v1::Request out;
  *out.mutable_preview()->mutable_edit() = std::move(edit);
  return out;
}

v1::Request changes(Position position) {
  v1::Request out;
  encode(position, *out.mutable_changes()->mutable_position());
  return out;
}

v1::Request blueprints(const std::string& name) {
  v1::Request out;
  out.mutable_blueprints()->set_name(name);
  return out;
}

v1::Request triggers() {
  v1::Request out;
  out.mutable_triggers();
  return out;
}

v1::Request subscribe(const std::vector<v1::Subscribe::Filter>& filters) {
  v1::Request out;
  out.mutable_subscribe()->mutable_filters()->Assign(filters.begin(), filters.end());
  return out;
}

v1::Request subscribe_to_flows(const std::vector<v1::Subscribe::Filter>& filters) {
  v1::Request out = subscribe(filters);
  out.mutable_subscribe()->set_flows(true);
  return out;
}

v1::Request step(Tick until) {
  v1::Request out;
  out.mutable_step()->set_until(until);
  return out;
}

v1::Request command(const std::string& line) {
  v1::Request out;
  out.mutable_command()->set_line(line);
  return out;
}

}  // namespace request
}  // namespace busbar::client
