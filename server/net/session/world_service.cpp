#include "server/net/session/world_service.hpp"

#include "common/framing.hpp"

namespace busbar::net {
namespace {

bool has_receipt(const Player& player, const Pending& pending) {
  return pending.refusal || needs_receipt(player, pending.request);
}

void raise_for_player(Simulation& world, EventType type, const std::string& name,
                      bool follows = false) {
  Event event{type, {}, {{"player", name}}};
  if (follows) event.arguments.push_back({"follows", true});
  world.raise(std::move(event));
}

}  // namespace

v1::ServerMessage reply_to(uint64_t number, Tick tick, const Result<>& outcome) {
  v1::ServerMessage message;
  message.mutable_reply()->set_number(number);
  message.mutable_reply()->set_tick(tick);
  if (!outcome) encode(outcome.error(), *message.mutable_reply()->mutable_error());
  return message;
}

void WorldService::open() {
  // If the world has closed, the action is dropped, and with it this.
  std::shared_ptr<void> unless_opened(nullptr, [self = shared_from_this()](void*) {
    if (!self->opened_)
      self->deliver_({.farewell = Error{ErrorCode::unavailable, "the world was closed"}});
  });
  hosted_->post([self = shared_from_this(), unless_opened = std::move(unless_opened)] {
    self->opened_ = true;
    self->hosted_->set_observer({
        .publish = [self](Simulation& world, uint64_t lost) { return self->publish(world, lost); },
        .say =
            [self](const std::string& from, const std::string& text) {
              v1::ServerMessage message;
              message.mutable_chat()->set_from(from);
              message.mutable_chat()->set_text(text);
              append_frame(self->chat_, message);
            },
        .dismiss = [self](const Error& farewell) { self->deliver_({.farewell = farewell}); },
    });
    Outbox outbox{.welcome = v1::Joined(), .clock = self->read_clock()};
    outbox.welcome->set_world(self->hosted_->name());
    outbox.welcome->set_max_blocks_per_tick(
        static_cast<uint32_t>(self->hosted_->settings().blocks_per_tick));
    codec::encode_content(self->hosted_->world().content(), *outbox.welcome->mutable_content());
    self->deliver_(std::move(outbox));
  });
}

void WorldService::enter(const Player& player, bool follows) {
  hosted_->post_for_tick([self = shared_from_this(), id = player.id, name = player.name, follows] {
    self->hosted_->enqueue(id,
                           {.run = [service = self.get(), id, name, follows](Simulation& world) {
                             service->names_[id] = name;
                             service->hosted_->set_has_players(true);
                             raise_for_player(world, EventType::player_joined, name, follows);
                           }});
  });
}

void WorldService::submit(Player player, std::vector<Pending> requests) {
  hosted_->post_for_tick([self = shared_from_this(),
                          player = std::make_shared<const Player>(std::move(player)),
                          requests = std::move(requests)]() mutable {
    self->subscribers_.set_role(player->id, player->role);
    const Result<> admitted = self->hosted_->admits_tasks();
    if (admitted) {
      for (Pending& pending : requests) self->enqueue(player, std::move(pending));
    } else {
      self->refuse(player, std::move(requests), admitted);
    }
  });
}

void WorldService::enqueue(const std::shared_ptr<const Player>& player, Pending given) {
  const auto pending = std::make_shared<const Pending>(std::move(given));
  host::Task task;
  if (pending->kind->chunks != nullptr) {
    task.needs = [this, player, pending](const Simulation& /*world*/) {
      return pending->kind->chunks({*hosted_, replicator_, subscribers_, *player},
                                   pending->request);
    };
  }
  if (has_receipt(*player, *pending)) {
    uint64_t& highest = highest_queued_[player->client];
    highest = std::max(highest, pending->request.number());
  }
  task.waits = [this, player, pending] {
    if (hung_up_.contains(player->id)) return false;
    return is_over_share(*player) || step_towards(*player, *pending);
  };
  task.run = [this, player, pending](Simulation& world) {
    if (const auto queued = highest_queued_.find(player->client);
        queued != highest_queued_.end() && queued->second == pending->request.number()) {
      highest_queued_.erase(queued);
    }
    if (hung_up_.contains(player->id) && is_over_share(*player)) return;
    hosted_->workload().run_for(lower_case(player->name), world,
                                [&] { answer(*player, *pending); });
  };
  hosted_->enqueue(player->id, std::move(task));
}

bool WorldService::is_over_share(const Player& player) {
  return player.role < host::Role::backend &&
         hosted_->workload().must_wait(lower_case(player.name));
}

// Starts the clock if the request is a step that has yet to be made, and tells whether it is.
bool WorldService::step_towards(const Player& player, const Pending& pending) {
  const v1::Step& step = pending.request.step();
  if (std::cmp_less_equal(step.until(), hosted_->world().tick()) ||
      !check_role(*pending.kind, player.role) || !check_step(*hosted_, step))
    return false;
  hosted_->step_soon(static_cast<Tick>(step.until()));
  return true;
}

void WorldService::answer(const Player& player, const Pending& pending) {
  Answered answered{player.id, reply_to(pending.request.number(), 0), pending.cost};
  v1::Reply& reply = *answered.message.mutable_reply();
  Caller caller{*hosted_, replicator_, subscribers_, player};
  const Result<> outcome =
      has_receipt(player, pending) ? run_once(caller, pending, reply) : run(caller, pending, reply);
  if (!outcome) encode(outcome.error(), *reply.mutable_error());
  answered.chunk = caller.snapshot;
  answered_.push_back(std::move(answered));
}

// Edits that are sent again get their first result, whatever the client's role is by now.
Result<> WorldService::run_once(Caller& caller, const Pending& pending, v1::Reply& reply) {
  const Player& player = caller.player;
  const uint64_t number = pending.request.number();
  if (auto earlier = hosted_->receipts().find(player.client, number)) {
    const std::string_view result = TRY(*earlier);
    reply.mutable_edits()->ParseFromArray(result.data(), static_cast<int>(result.size()));
    reply.mutable_edits()->set_repeated(true);
    return {};
  }

  const uint64_t seen = std::min(pending.request.edits().seen(), number - 1);
  Result<> outcome;
  if (pending.refusal) {
    outcome = std::unexpected(*pending.refusal);
  } else if (seen > 0 && !hosted_->receipts().has_room(player.client, seen)) {
    outcome = fail(ErrorCode::busy, "the server keeps no more results that you have not seen");
  } else {
    outcome = run(caller, pending, reply);
  }
  hosted_->add_receipt({player.client, number, seen,
                        outcome ? reply.edits().SerializeAsString() : "",
                        player.role >= host::Role::backend});
  return outcome;
}

Result<> WorldService::run(Caller& caller, const Pending& pending, v1::Reply& reply) {
  const auto& [request, kind, cost, refusal] = pending;
  const Player& player = caller.player;
  TRY(check_role(*kind, player.role));
  if (player.role >= host::Role::backend || !kind->takes_effort)
    return kind->run(caller, request, reply);
  TRY(debts_.check(player.name));
  Result<> outcome = kind->run(caller, request, reply);
  debts_.charge(player.name, caller.effort);
  return outcome;
}

void WorldService::refuse(const std::shared_ptr<const Player>& player,
                          std::vector<Pending> requests, const Result<>& why) {
  const auto queued = highest_queued_.find(player->client);
  const uint64_t highest = queued != highest_queued_.end() ? queued->second : 0;
  Outbox outbox;
  for (Pending& pending : requests) {
    // One that is sent again may have been applied, or be queued still, and then must not fail.
    const uint64_t number = pending.request.number();
    if (has_receipt(*player, pending) &&
        (number <= highest || hosted_->receipts().find(player->client, number))) {
      enqueue(player, std::move(pending));
      continue;
    }
    Mail& mail = outbox.mail[player->id];
    append_frame(mail.frames, reply_to(number, 0, why));
    mail.answered += pending.cost;
  }
  deliver_(std::move(outbox));
}

void WorldService::report_unread(ViewerId id, size_t bytes) {
  hosted_->post_for_tick([self = shared_from_this(), id, bytes] {
    if (!self->names_.contains(id)) return;
    self->replicator_.set_unread(id, bytes);
    const bool awaits_more = self->replicator_.mark_of(id) > 0 || !self->answered_.empty();
    if (self->hosted_->frozen() && awaits_more) self->hosted_->run_soon();
  });
}

void WorldService::leave(ViewerId id, bool hung_up) {
  hosted_->post_for_tick([self = shared_from_this(), id, hung_up] {
    if (hung_up) self->hung_up_.insert(id);
    self->hosted_->enqueue(id, {.run = [service = self.get(), id](Simulation& world) {
                             service->replicator_.remove(service->hosted_->views(), id);
                             service->subscribers_.remove(service->hosted_->bus(), id);
                             if (const auto name = service->names_.extract(id))
                               raise_for_player(world, EventType::player_left, name.mapped());
                             service->left_.push_back(id);
                             service->hung_up_.erase(id);
                             service->hosted_->set_has_players(!service->names_.empty());
                           }});
  });
}

v1::Clock WorldService::read_clock() {
  clock_.set_tick(hosted_->world().tick());
  clock_.set_frozen(hosted_->frozen());
  return clock_;
}

// A reply promises that the mirror shows its request, so for a slow reader it waits. Before a
// redirect it must not: that promises that no request without a reply has run.
void WorldService::mail_replies(const Simulation& world, Outbox& outbox) {
  const bool may_wait = hosted_->admits_clock_changes().has_value();
  absl::flat_hash_set<ViewerId> waiting;
  for (Answered& answered : std::exchange(answered_, {})) {
    const ViewerId id = answered.id;
    if (!answered.mark) answered.mark = replicator_.mark_of(id);
    if (may_wait && (waiting.contains(id) || replicator_.is_behind(id) ||
                     !replicator_.has_reached(id, *answered.mark))) {
      waiting.insert(id);
      answered_.push_back(std::move(answered));
      continue;
    }

    Mail& mail = outbox.mail[id];
    v1::Reply& reply = *answered.message.mutable_reply();
    reply.set_tick(world.tick());
    if (answered.chunk && world.chunk(*answered.chunk).loaded) {
      replicator_.encode_snapshot(world, id, *answered.chunk, *reply.mutable_chunk());
      if (replicator_.is_due(id, *answered.chunk)) {
        v1::ServerMessage same_moment;
        *same_moment.mutable_snapshot() = reply.chunk();
        append_frame(mail.frames, same_moment);
      }
    } else if (answered.chunk) {
      encode(Error{ErrorCode::not_loaded, "the chunk is not loaded"}, *reply.mutable_error());
    }
    append_frame(mail.frames, answered.message);
    mail.answered += answered.cost;
  }
}

host::Action WorldService::publish(Simulation& world, uint64_t lost_events) {
  debts_.end_tick();
  const v1::Clock before = clock_;
  Outbox outbox{.clock = read_clock()};
  const uint64_t unremarkable = before.tick() + (clock_.frozen() ? 0 : 1);
  outbox.announce_clock = clock_.frozen() != before.frozen() || clock_.tick() > unremarkable;

  outbox.views = replicator_.publish(world);
  outbox.mail.reserve(answered_.size());
  for (const auto& [id, frames] : subscribers_.take_frames(world, lost_events))
    outbox.mail[id].frames += frames;
  if (const std::string chat = std::exchange(chat_, {}); !chat.empty()) {
    for (const auto& [id, name] : names_) outbox.mail[id].frames += chat;
  }
  mail_replies(world, outbox);
  if (!outbox.mail.empty()) hosted_->commit_this_tick();
  for (const ViewerId id : std::exchange(left_, {})) outbox.mail[id].left = true;
  return [this, outbox = std::move(outbox)]() mutable { deliver_(std::move(outbox)); };
}

}  // namespace busbar::net
