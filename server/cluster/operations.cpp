#include "server/cluster/operations.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "server/cluster/migration/move.hpp"

namespace busbar::cluster {
namespace {

using console::Answer;
using console::Json;

// A target can fail or refuse, so each pass tries the next least loaded.
constexpr size_t drain_passes = 3;

peer::Response encode_answer(const Answer& answer) {
  peer::Response response;
  response.set_json(answer.value.dump(-1, ' ', false, Json::error_handler_t::replace));
  response.set_text(answer.text);
  response.set_note(answer.note);
  return response;
}

Result<Answer> call_node(const Member& member, const Advert& node, const peer::Call& call) {
  PeerLink link = TRY(PeerLink::connect(node, member.board, member.stopped));
  const peer::Response response = TRY(link.call(call));
  std::ignore = member.board.await_revision(response.revision());
  return Answer{Json::parse(response.json(), nullptr, /*allow_exceptions=*/false), response.text(),
                response.note()};
}

// A world that is not loaded is loaded for the move, and ends up unloaded again.
Result<Answer> move_to(const Member& member, const std::string& name, const Advert& target) {
  const Steward::Reservation reserved = TRY(member.steward.reserve(name));
  TRY(member.board.check_fresh());
  const Ownership record = TRY(member.steward.owned(name));
  const std::string& node = target.address.name;
  if (target.volume == member.volume) {
    return Answer{{{"world", record.name}, {"node", node}, {"epoch", record.epoch}},
                  fmt::format("{} is on {} already", record.name, node)};
  }
  if (target.draining) {
    return fail(ErrorCode::busy,
                fmt::format("{0} is draining; 'cluster resume {0}' ends that", node));
  }

  const bool was_loaded = member.host.find(name).has_value();
  if (!was_loaded) TRY(member.host.load(name));
  const Result<Moved> moved = send_world(member, record, target);
  if (!was_loaded && !moved) std::ignore = member.host.unload(name);
  if (!moved) return std::unexpected(moved.error());
  if (!was_loaded) TRY(give_order(member, target, {peer::Order::KIND_UNLOAD, record.name}));

  const auto pause_ms = moved->pause / std::chrono::milliseconds(1);
  return Answer{{{"world", record.name},
                 {"node", node},
                 {"epoch", moved->epoch},
                 {"tick", moved->tick},
                 {"hash", fmt::format("{:016x}", moved->hash)},
                 {"pause_ms", pause_ms}},
                fmt::format("{} is on {}, after a pause of {} ms", record.name, node, pause_ms)};
}

Result<Answer> move_away(const Member& member, const std::string& name, size_t pass) {
  if (member.stopped.stop_requested()) return fail(ErrorCode::unavailable, "it is stopping");
  const std::vector<Advert> targets = TRY(takers(*member.board.view(), member.volume));
  return move_to(member, name, targets[pass % targets.size()]);
}

Result<Answer> carry_out(const Member& member, const Order& order) {
  if (!member.ready) {
    return fail(ErrorCode::unavailable,
                fmt::format("the node {} is still starting", member.settings.node));
  }
  const auto plain = [](Result<> result) -> Result<Answer> {
    TRY(std::move(result));
    return Answer{true};
  };
  switch (order.kind) {
    case peer::Order::KIND_CREATE:
      if (member.draining) return fail(ErrorCode::busy, member.settings.node + " is draining");
      return plain(member.steward.create(order.world));
    case peer::Order::KIND_LOAD: return plain(member.steward.load(order.world));
    case peer::Order::KIND_UNLOAD: return plain(member.steward.unload(order.world));
    case peer::Order::KIND_DELETE: return plain(member.steward.remove(order.world));
    case peer::Order::KIND_MOVE:
      return move_to(member, order.world, TRY(find_node(*member.board.view(), order.target)));
    case peer::Order::KIND_DRAIN: return drain(member);
    case peer::Order::KIND_RESUME:
      member.draining = false;
      return Answer{true, member.settings.node + " takes worlds"};
    default:
      return fail(ErrorCode::unsupported, member.settings.node + " does not know that order");
  }
}

// Gives a revision that shows what this node has just done, or 0.
Revision publish_state(const Member& member) {
  if (!member.board.check_fresh()) return 0;
  return std::max(member.presence.advertise().value_or(0), member.board.view()->revision);
}

Result<peer::Response> answer_order(const Member& member, const peer::Order& order) {
  std::ignore = member.board.await_revision(order.revision());
  peer::Response response =
      encode_answer(TRY(carry_out(member, {order.kind(), order.world(), order.node()})));
  response.set_revision(publish_state(member));
  return response;
}

Result<peer::Response> answer_command(const Member& member, const console::Registry& commands,
                                      const peer::Command& command) {
  console::Session session{.host = member.host, .world = command.world(), .forwarded = true};
  return encode_answer(TRY(commands.execute(session, command.line()).value_or(Answer{})));
}

// Also those on their way there, since their source may have given them up.
std::vector<std::string> worlds_on(const View& view, const std::string& volume) {
  std::vector<std::string> names;
  for (const auto& [key, record] : view.worlds) {
    if (record.volume == volume || record.next_volume == volume) names.push_back(record.name);
  }
  return names;
}

}  // namespace

Result<Answer> give_order(const Member& member, const Advert& node, const Order& order) {
  if (node.volume == member.volume) {
    Result<Answer> answer = carry_out(member, order);
    std::ignore = member.board.await_revision(publish_state(member));
    return answer;
  }
  peer::Call call;
  call.mutable_order()->set_kind(order.kind);
  call.mutable_order()->set_world(order.world);
  call.mutable_order()->set_node(order.target);
  call.mutable_order()->set_revision(member.board.view()->revision);
  return call_node(member, node, call);
}

Result<Answer> order_owner(const Member& member, Order order) {
  TRY(member.host.directory().check_ready());
  const std::shared_ptr<const View> view = member.board.view();
  const Ownership record = TRY(find_world(*view, order.world));
  order.world = record.name;
  if (record.volume == member.volume) return give_order(member, {member.volume}, order);
  return give_order(member, TRY(owner_of(*view, record)), order);
}

Result<Answer> forward_command(const Member& member, const host::Place& place,
                               std::string_view line) {
  peer::Call call;
  call.mutable_command()->set_world(place.world);
  call.mutable_command()->set_line(std::string(line));
  return call_node(member, TRY(find_node(*member.board.view(), place.elsewhere->name)), call);
}

Result<Answer> drain(const Member& member) {
  TRY(member.board.check_fresh());
  member.draining = true;
  TRY(member.presence.advertise());
  // A world that is already on its way here is refused, or lands.
  std::ignore = member.board.await([&](const View& view) {
    return std::ranges::none_of(
        view.worlds, [&](const auto& each) { return each.second.next_volume == member.volume; });
  });

  Json moves = Json::array();
  Error last_failure{ErrorCode::busy, "a move to it has not ended"};
  for (size_t pass = 0; pass < drain_passes; ++pass) {
    for (const std::string& name : worlds_on(*member.board.view(), member.volume)) {
      if (record_of(*member.board.view(), name).volume != member.volume) continue;
      const Result<Answer> moved = move_away(member, name, pass);
      if (moved) moves.push_back(moved->value);
      if (!moved) last_failure = moved.error();
    }
  }
  const std::string& node = member.settings.node;
  if (const auto left = worlds_on(*member.board.view(), member.volume); !left.empty()) {
    return fail(last_failure.code, fmt::format("{} is draining, but still has {}: {}", node,
                                               fmt::join(left, ", "), last_failure.message));
  }
  return Answer{
      moves, fmt::format("{} is empty, and takes no worlds; it gave away {}", node, moves.size())};
}

void answer_peer(const Member& member, const console::Registry& commands, PeerLink& link) {
  peer::Call call;
  if (!link.receive(call)) return;
  std::ignore = link.respond(call.has_offer()     ? receive_world(member, link, call.offer())
                             : call.has_command() ? answer_command(member, commands, call.command())
                                                  : answer_order(member, call.order()));
}

}  // namespace busbar::cluster
