#include "server/host/trigger_runner.hpp"

#include "common/text.hpp"
#include "server/simulation/triggers/commands.hpp"

namespace busbar::host {
namespace {

// Connections count up from 1.
constexpr SenderId trigger_sender = UINT64_MAX;

}  // namespace

void TriggerRunner::enqueue(const World& world, TaskQueue& queue) {
  const auto needs = [](const World& now) { return needs_of(now, now.triggers.commands.front()); };
  const auto run_first = [this](World& now) {
    const Result<> outcome = run(now, now.triggers.commands.front());
    finish_command(now, {outcome ? "" : outcome.error().message});
    --queued_;
  };
  for (; queued_ < world.triggers.commands.size(); ++queued_) {
    queue.push(trigger_sender, {world.triggers.commands[queued_].trigger.owner, needs, run_first});
  }
}

Result<> TriggerRunner::run(World& world, const FiredCommand& command) {
  Editor editor = editor_of(command);
  if (const Authority& authority = command.authority; !authority.account.empty()) {
    const std::shared_ptr<const Roster> roster = accounts_.roster();
    const Role role =
        TRY(authority.guest ? admit(*roster, {authority.account}, settings_.guest_role)
                            : role_of(*roster, authority.account));
    editor.trusted = editor.trusted && role >= Role::backend;
    TRY(check_may_edit(world.options, role));
    if (!editor.trusted && !editor.reach) {
      return fail(ErrorCode::not_allowed, "it was added with a role that its owner no longer has");
    }
  }
  if (!editor.trusted) editor.allowance = allowances_.of(editor.player);
  Result<> outcome = run_command(world, editor, command.text, [&](std::string_view text) {
    return speak(world.tick, editor, text);
  });
  if (!editor.trusted) allowances_.of(editor.player) = editor.allowance;
  return outcome;
}

Result<> TriggerRunner::speak(Tick now, const Editor& editor, std::string_view text) {
  if (!editor.trusted) {
    absl::erase_if(last_said_,
                   [&](const auto& said) { return now - said.second >= ticks_per_second; });
    if (!last_said_.try_emplace(editor.player, now).second) {
      return fail(ErrorCode::busy, "your triggers may say one line a second");
    }
  }
  say_(editor.player, printable(text));
  return {};
}

}  // namespace busbar::host
