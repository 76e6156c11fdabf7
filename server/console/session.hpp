#pragma once

#include <functional>
#include <string>

#include "server/console/world/command.hpp"
#include "server/host/host.hpp"

namespace busbar::console {

// One place where commands are typed. They run on its thread, one at a time.
struct Session final : WorldAccess {
  explicit Session(host::Host& its_host, std::string its_world = {})
      : host(its_host), world(std::move(its_world)) {}

  // Runs `work` on the strand of its world, and waits until that calls back.
  Result<Answer> on_strand(const std::function<void(host::HostedWorld&, host::Done<Answer>)>& work);

  Result<Answer> look(const Work& work) override;
  // It returns once the batch is committed.
  Result<Answer> change(const Edit& edit, const Work& work) override;
  [[nodiscard]] Editor editor() const override { return host_editor(host.settings()); }
  [[nodiscard]] uint32_t viewers(ChunkPos chunk) const override { return views_->count(chunk); }
  Result<> watch(const Watch& watch) override;
  void unwatch() override { watches.clear(); }
  [[nodiscard]] Result<std::string> to_text(const Blueprint& blueprint) const override;
  [[nodiscard]] Result<Blueprint> from_text(std::string_view text) const override;

  host::Host& host;
  std::string world;  // Empty for the default.
  bool stop_asked = false;
  bool forwarded = false;     // Its lines come from another node, and must not go on to a third.
  bool missed_world = false;  // The last command found its world gone, and so did nothing.
  // Shows an event, if this place can. Any thread may call it, also after the session has ended.
  std::function<void(const Answer&)> notify;
  std::vector<std::shared_ptr<void>> watches;  // Each ends as it is dropped.

 private:
  const host::Views* views_ = nullptr;  // Of the world in which its work is running.
};

using Command = CommandOn<Session>;

}  // namespace busbar::console
