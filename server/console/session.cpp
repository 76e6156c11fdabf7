#include "server/console/session.hpp"

#include "server/codec/blueprint.hpp"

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

Result<> Session::watch(const Watch& watch) {
  if (forwarded) return invalid("only the console of the world's own node can watch");
  if (!notify) return invalid("only the server's own console can watch; a client subscribes");
  const auto subscribe = [&](host::HostedWorld& hosted, host::Done<Answer> done) {
    const SubscriptionId id =
        hosted.bus().subscribe(watch.topic, [&hosted, watch, show = notify](const Event& event) {
          if (watch.wants(event))
            hosted.answer([show, answer = event_answer(event)] { show(answer); });
        });
    watches.emplace_back(nullptr, [weak = hosted.weak_from_this(), id](void* /*none*/) {
      if (const auto watched = weak.lock())
        watched->post([&self = *watched, id] { self.bus().unsubscribe(id); });
    });
    done(Answer());
  };
  TRY(on_strand(subscribe));
  return {};
}

Result<std::string> Session::to_text(const Blueprint& blueprint) const {
  return codec::export_blueprint(blueprint);
}

Result<Blueprint> Session::from_text(std::string_view text) const {
  return codec::import_blueprint(text);
}

}  // namespace busbar::console
