#include "server/console/commands.hpp"

namespace busbar::console {
namespace {

// Connections count from 1.
constexpr SenderId console_sender = 0;

}  // namespace

Result<Answer> on_strand(Session& session,
                         const std::function<void(host::HostedWorld&, host::Done<Answer>)>& work) {
  const host::WorldLocation place = TRY(await_location(session.host.directory(), session.world));
  session.missed_world = true;
  if (!place.hosted) return std::unexpected(absence(place));
  return host::await_on_strand<Answer>(
      *place.hosted, [&](host::HostedWorld& hosted, host::Done<Answer> done) {
        work(hosted, [&session, done = std::move(done)](Result<Answer> answer) mutable {
          session.missed_world = false;
          done(std::move(answer));
        });
      });
}

Result<Answer> look(Session& session, const WorldWork& work) {
  return on_strand(session, [&](host::HostedWorld& hosted, host::Done<Answer> done) {
    done(work(hosted.world()));
  });
}

Result<Answer> edit(Session& session, Needs needs, const WorldWork& work) {
  return on_strand(session, [&](host::HostedWorld& hosted, host::Done<Answer> done) {
    if (const Result<> admitted = hosted.admits_tasks(); !admitted)
      return done(std::unexpected(admitted.error()));
    auto run = [&, done = std::move(done)](World& world) mutable {
      hosted.answer(
          [answer = work(world), done = std::move(done)]() mutable { done(std::move(answer)); });
    };
    hosted.enqueue(console_sender, {.needs = std::move(needs), .run = std::move(run)});
    hosted.run_soon();
  });
}

Json to_json(Position position) { return Json::array({position.x, position.y, position.z}); }

Json to_json(const Value& value) {
  if (const auto* count = std::get_if<int64_t>(&value)) return *count;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* position = std::get_if<Position>(&value)) return to_json(*position);
  return to_string(value);
}

std::string count_of_blocks(uint64_t count) {
  return std::to_string(count) + (count == 1 ? " block" : " blocks");
}

std::string player_name(const std::string& player) { return player.empty() ? "(console)" : player; }

}  // namespace busbar::console
