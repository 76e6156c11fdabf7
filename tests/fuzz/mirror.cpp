// A server's messages, each after a byte of length: applied to a mirror, and drawn for a terminal.

#include <cstdlib>

#include "client-test/terminal/map.hpp"
#include "client-test/terminal/tables.hpp"
#include "tests/client/messages.hpp"

namespace busbar::fuzz {
namespace {

void show(const std::string& text) {
  if (text.contains('\x1b')) std::abort();
}

void show(const v1::ServerMessage& message) {
  const v1::Reply& reply = message.reply();
  show(terminal::list_events(message.events()) + terminal::list_properties(reply.block()) +
       terminal::list_history(reply.history()) + terminal::list_changes(reply.changes()) +
       terminal::list_blueprints(reply.blueprints()) + terminal::list_triggers(reply.triggers()));
}

void show(const client::Mirror& mirror) {
  const Position you{0, terminal::busiest_height(mirror).value_or(0), 0};
  show(terminal::draw_map(mirror, you, false) + terminal::list_networks(mirror, 8) +
       terminal::list_links(mirror) + terminal::list_types(mirror.content()));
}

void run_messages(std::string_view bytes) {
  client::Change chunk;
  chunk.block({1, 0, 1}, client::wire).label({1, 0, 1}, 1).network(1, 1);
  chunk.block({2, 0, 1}, client::battery).machine({2, 0, 1});
  chunk.block({4, 0, 1}, client::pole).links({4, 0, 1}, {{4, 0, -5}});
  client::Mirror mirror;
  if (!mirror.apply(client::joined()) || !mirror.apply(chunk.snapshot())) std::abort();

  while (!bytes.empty()) {
    const std::string_view payload = bytes.substr(1, static_cast<uint8_t>(bytes[0]));
    bytes.remove_prefix(1 + payload.size());
    v1::ServerMessage message;
    if (!message.ParseFromArray(payload.data(), static_cast<int>(payload.size()))) continue;
    // A mirror is safe to use also after a message that it refused.
    std::ignore = mirror.apply(message);
    if (message.reply().has_chunk()) std::ignore = mirror.compare(message.reply().chunk());
    show(message);
  }
  show(mirror);
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const google::protobuf::LogSilencer silencer;
  busbar::fuzz::run_messages({data, size});
  return 0;
}
