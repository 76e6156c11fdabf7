#include "server/host/trigger_runner.hpp"

#include "common/text.hpp"
#include "server/simulation/edit_grammar.hpp"

namespace busbar::host {
namespace {

// Connections count up from 1.
constexpr SenderId trigger_sender = UINT64_MAX;

}  // namespace

void TriggerRunner::enqueue(const Simulation& world, TaskQueue& queue) {
  const auto needs = [](const Simulation& now) {
    const FiredCommand& command = now.fired_commands().front();
    const Result<Edit> edit = parse_edit(command.text);
    return edit ? now.chunks_for(editor_of(command), *edit) : std::vector<ChunkPos>();
  };
  const auto run_first = [this](Simulation& now) {
    const Result<> outcome = run(now, now.fired_commands().front());
    Editor host = host_editor(settings_);
    now.apply(host, CommandRan{outcome ? "" : outcome.error().message}).value();
    --queued_;
  };
  for (; queued_ < world.fired_commands().size(); ++queued_)
    queue.push(trigger_sender, {needs, run_first});
}

Result<> TriggerRunner::run(Simulation& world, const FiredCommand& command) {
  Editor editor = editor_of(command);
  editor.limits = limits_of(settings_);
  if (const Authority& authority = command.authority; !authority.account.empty()) {
    const std::shared_ptr<const Roster> roster = accounts_.roster();
    const Role role =
        TRY(authority.guest ? admit(*roster, {authority.account}, settings_.guest_role)
                            : role_of(*roster, authority.account));
    if (role < Role::backend) editor.trust = Trust::builder;
    TRY(check_may_edit(world.options(), role));
    if (!editor.is_trusted() && !editor.reach) {
      return fail(ErrorCode::not_allowed, "it was added with a role that its owner no longer has");
    }
  }
  if (const auto said = said_in(command.text)) return speak(world.tick(), editor, *said);
  const Edit edit = TRY(parse_edit(command.text));
  TRY(allowances_.within(editor, [&] { return world.apply(editor, edit); }));
  return {};
}

Result<> TriggerRunner::speak(Tick now, const Editor& editor, std::string_view text) {
  if (!editor.is_trusted()) {
    absl::erase_if(last_said_,
                   [&](const auto& said) { return now - said.second >= ticks_per_second; });
    if (!last_said_.try_emplace(editor.name, now).second) {
      return fail(ErrorCode::busy, "your triggers may say one line a second");
    }
  }
  say_(editor.name, printable(text));
  return {};
}

}  // namespace busbar::host
