#include "server/console/session.hpp"

namespace busbar::console {
namespace {

// Connections count from 1.
constexpr host::SenderId console_sender = 0;

}  // namespace

Result<Answer> Session::on_strand(
    const std::function<void(host::HostedWorld&, host::Done<Answer>)>& work) {
  const host::WorldLocation place = TRY(await_location(host.directory(), world));
  missed_world = true;
  if (!place.hosted) return std::unexpected(absence(place));
  return host::await_on_strand<Answer>(
      *place.hosted, [&](host::HostedWorld& hosted, host::Done<Answer> done) {
        views_ = &hosted.views();
        work(hosted, [this, done = std::move(done)](Result<Answer> answer) mutable {
          missed_world = false;
          done(std::move(answer));
        });
      });
}

Result<Answer> Session::look(const Work& work) {
  return on_strand(
      [&](host::HostedWorld& hosted, host::Done<Answer> done) { done(work(hosted.world())); });
}

Result<Answer> Session::change(const Edit& edit, const Work& work) {
  return on_strand([&](host::HostedWorld& hosted, host::Done<Answer> done) {
    if (const Result<> admitted = hosted.admits_tasks(); !admitted)
      return done(std::unexpected(admitted.error()));
    auto run = [&, done = std::move(done)](Simulation& simulation) mutable {
      hosted.answer([answer = work(simulation), done = std::move(done)]() mutable {
        done(std::move(answer));
      });
    };
    const auto needs = [&](const Simulation& simulation) {
      return simulation.chunks_for(editor(), edit);
    };
    hosted.enqueue(console_sender, {needs, std::move(run)});
    hosted.run_soon();
  });
}

}  // namespace busbar::console
