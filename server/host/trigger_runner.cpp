#include "server/host/trigger_runner.hpp"

#include "common/text.hpp"
#include "server/simulation/edit_grammar.hpp"

namespace busbar::host {
namespace {

// Connections count up from 1.
constexpr SenderId trigger_sender = UINT64_MAX;

}  // namespace

void TriggerRunner::pause_the_overdrawn(Simulation& world) {
  Editor host = host_editor(settings_);
  for (const std::string& owner : std::set(world.paused_owners())) {
    if (!workload_.must_wait(owner)) world.apply(host, TriggersPaused{owner, false}).value();
  }
  for (const std::string& owner : workload_.overdrawn()) {
    if (world.has_builders_triggers(owner) && workload_.must_wait(owner))
      world.apply(host, TriggersPaused{owner, true}).value();
  }
}

std::optional<uint32_t> TriggerRunner::next_in_turn(const Simulation& world) {
  const std::string* waiting = nullptr;  // One owner's commands mostly stand in a row.
  for (uint32_t index = 0; index < world.fired_commands().size(); ++index) {
    const FiredCommand& command = world.fired_commands()[index];
    if (command.authority.trusted) return index;
    if (waiting != nullptr && *waiting == command.trigger.owner) continue;
    if (!workload_.must_wait(command.trigger.owner)) return index;
    waiting = &command.trigger.owner;
  }
  return std::nullopt;
}

void TriggerRunner::enqueue(const Simulation& world, TaskQueue& queue) {
  const auto waits = [this, &world] {
    const std::optional<uint32_t> next = next_in_turn(world);
    next_ = next.value_or(0);
    return !next;
  };
  const auto needs = [this](const Simulation& now) {
    const FiredCommand& command = now.fired_commands()[next_];
    const Result<Edit> edit = parse_edit(command.text);
    return edit ? now.chunks_for(editor_of(command), *edit) : std::vector<ChunkPos>();
  };
  const auto run_next = [this](Simulation& now) {
    const FiredCommand& command = now.fired_commands()[next_];
    Result<> outcome;
    workload_.run_for(command.trigger.owner, now, [&] { outcome = run(now, command); });
    Editor host = host_editor(settings_);
    now.apply(host, CommandRan{outcome ? "" : outcome.error().message, next_}).value();
    --queued_;
  };
  for (; queued_ < world.fired_commands().size(); ++queued_)
    queue.push(trigger_sender, {needs, run_next, waits});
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
