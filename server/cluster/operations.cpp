#include "server/cluster/operations.hpp"

#include <fmt/format.h>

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

Result<Answer> call_node(const Member& member, const NodeRecord& node, const peer::Call& call) {
  PeerConnection connection = TRY(PeerConnection::connect(node, member.cluster, member.stopped));
  const peer::Response response = TRY(connection.call(call));
  std::ignore = member.cluster.await_revision(response.revision());
  return Answer{Json::parse(response.json(), nullptr, /*allow_exceptions=*/false), response.text(),
                response.note()};
}

// A world that is not loaded is loaded for the move, and ends up unloaded again.
Result<Answer> move_to(const Member& member, const std::string& name, const NodeRecord& target) {
  const Reconciler::Reservation reserved = TRY(member.reconciler.reserve(name));
  TRY(member.cluster.check_fresh());
  const Ownership record = TRY(member.reconciler.owned(name));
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
  if (!was_loaded) TRY(ask_node(member, target, peer::Operation::KIND_UNLOAD, record.name));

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
  const std::vector<NodeRecord> targets = TRY(takers(*member.cluster.view(), member.volume));
  return move_to(member, name, targets[pass % targets.size()]);
}

Result<> create_unless_draining(const Member& member, const std::string& name, Simulation world) {
  if (member.draining) return fail(ErrorCode::busy, member.settings.node + " is draining");
  return member.reconciler.create(name, std::move(world));
}

Result<Answer> carry_out(const Member& member, const peer::Operation& operation) {
  if (!member.ready) {
    return fail(ErrorCode::unavailable,
                fmt::format("the node {} is still starting", member.settings.node));
  }
  const auto plain = [](Result<> result) -> Result<Answer> {
    TRY(std::move(result));
    return Answer{true};
  };
  switch (operation.kind()) {
    case peer::Operation::KIND_CREATE:
      return plain(create_unless_draining(member, operation.world(), member.host.empty_world()));
    case peer::Operation::KIND_LOAD: return plain(member.reconciler.load(operation.world()));
    case peer::Operation::KIND_UNLOAD: return plain(member.reconciler.unload(operation.world()));
    case peer::Operation::KIND_DELETE: return plain(member.reconciler.remove(operation.world()));
    case peer::Operation::KIND_MOVE:
      return move_to(member, operation.world(),
                     TRY(find_node(*member.cluster.view(), operation.node())));
    case peer::Operation::KIND_DRAIN: return drain(member);
    case peer::Operation::KIND_RESUME:
      member.draining = false;
      return Answer{true, member.settings.node + " takes worlds"};
    default:
      return fail(ErrorCode::unsupported, member.settings.node + " does not know that order");
  }
}

// Gives a revision that shows what this node has just done, or 0.
Revision publish_state(const Member& member) {
  if (!member.cluster.check_fresh()) return 0;
  return std::max(member.presence.publish().value_or(0), member.cluster.view()->revision);
}

Result<peer::Response> answer_operation(const Member& member, const peer::Operation& operation) {
  std::ignore = member.cluster.await_revision(operation.revision());
  peer::Response response = encode_answer(TRY(carry_out(member, operation)));
  response.set_revision(publish_state(member));
  return response;
}

Result<peer::Response> answer_command(const Member& member, const console::Registry& commands,
                                      const peer::Command& command) {
  console::Session session(member.host, command.world());
  session.forwarded = true;
  return encode_answer(TRY(commands.execute(session, command.line()).value_or(Answer{})));
}

// Also those on their way there, since their source may have given them up.
std::vector<std::string> worlds_on(const ClusterView& view, const std::string& volume) {
  std::vector<std::string> names;
  for (const auto& [key, record] : view.worlds) {
    if (record.volume == volume || record.next_volume == volume) names.push_back(record.name);
  }
  return names;
}

}  // namespace

Result<Answer> ask_node(const Member& member, const NodeRecord& node, peer::Operation::Kind kind,
                        std::string_view world, std::string_view target) {
  peer::Call call;
  peer::Operation& operation = *call.mutable_operation();
  operation.set_kind(kind);
  operation.set_world(std::string(world));
  operation.set_node(std::string(target));
  operation.set_revision(member.cluster.view()->revision);
  if (node.volume != member.volume) return call_node(member, node, call);
  Result<Answer> answer = carry_out(member, operation);
  std::ignore = member.cluster.await_revision(publish_state(member));
  return answer;
}

Result<> create_here(const Member& member, const std::string& name, Simulation world) {
  Result<> created = create_unless_draining(member, name, std::move(world));
  std::ignore = member.cluster.await_revision(publish_state(member));
  return created;
}

Result<Answer> ask_owner(const Member& member, peer::Operation::Kind kind, std::string_view world,
                         std::string_view target) {
  TRY(member.host.directory().check_ready());
  const std::shared_ptr<const ClusterView> view = member.cluster.view();
  const Ownership record = TRY(find_world(*view, world));
  if (record.volume == member.volume)
    return ask_node(member, {member.volume}, kind, record.name, target);
  return ask_node(member, TRY(owner_of(*view, record)), kind, record.name, target);
}

Result<Answer> forward_command(const Member& member, const host::WorldLocation& place,
                               std::string_view line) {
  peer::Call call;
  call.mutable_command()->set_world(place.world);
  call.mutable_command()->set_line(std::string(line));
  return call_node(member, TRY(find_node(*member.cluster.view(), place.elsewhere->name)), call);
}

Result<Answer> drain(const Member& member) {
  TRY(member.cluster.check_fresh());
  member.draining = true;
  TRY(member.presence.publish());
  // A world that is already on its way here is refused, or lands.
  std::ignore = member.cluster.await([&](const ClusterView& view) {
    return std::ranges::none_of(
        view.worlds, [&](const auto& each) { return each.second.next_volume == member.volume; });
  });

  Json moves = Json::array();
  Error last_failure{ErrorCode::busy, "a move to it has not ended"};
  for (size_t pass = 0; pass < drain_passes; ++pass) {
    for (const std::string& name : worlds_on(*member.cluster.view(), member.volume)) {
      if (record_of(*member.cluster.view(), name).volume != member.volume) continue;
      const Result<Answer> moved = move_away(member, name, pass);
      if (moved) moves.push_back(moved->value);
      if (!moved) last_failure = moved.error();
    }
  }
  const std::string& node = member.settings.node;
  if (const auto left = worlds_on(*member.cluster.view(), member.volume); !left.empty()) {
    return fail(last_failure.code, fmt::format("{} is draining, but still has {}: {}", node,
                                               fmt::join(left, ", "), last_failure.message));
  }
  return Answer{
      moves, fmt::format("{} is empty, and takes no worlds; it gave away {}", node, moves.size())};
}

void answer_peer(const Member& member, const console::Registry& commands,
                 PeerConnection& connection) {
  peer::Call call;
  if (!connection.receive(call)) return;
  std::ignore =
      connection.respond(call.has_offer()     ? receive_world(member, connection, call.offer())
                         : call.has_command() ? answer_command(member, commands, call.command())
                                              : answer_operation(member, call.operation()));
}

}  // namespace busbar::cluster
