#include "server/net/session/world_service.hpp"

#include "common/framing.hpp"

namespace busbar::net {
namespace {

void raise_for_player(Simulation& world, EventType type, const std::string& name) {
  world.raise({type, {}, {{"player", name}}});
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

void WorldService::enter(const Player& player) {
  hosted_->post_for_tick([self = shared_from_this(), id = player.id, name = player.name] {
    self->hosted_->enqueue(id, {.run = [service = self.get(), id, name](Simulation& world) {
                             service->names_[id] = name;
                             raise_for_player(world, EventType::player_joined, name);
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
  if (pending->request.has_edits() && !player->client.empty()) {
    uint64_t& highest = highest_queued_[player->client];
    highest = std::max(highest, pending->request.number());
  }
  task.run = [this, player, pending](Simulation& /*world*/) {
    const v1::Request& request = pending->request;
    if (const auto queued = highest_queued_.find(player->client);
        queued != highest_queued_.end() && queued->second == request.number()) {
      highest_queued_.erase(queued);
    }
    Answered answered{player->id, reply_to(request.number(), 0), pending->cost};
    v1::Reply& reply = *answered.message.mutable_reply();
    Caller caller{*hosted_, replicator_, subscribers_, *player};
    if (const Result<> outcome = run(caller, *pending, reply); !outcome)
      encode(outcome.error(), *reply.mutable_error());
    answered.chunk = caller.snapshot;
    answered_.push_back(std::move(answered));
  };
  hosted_->enqueue(player->id, std::move(task));
}

Result<> WorldService::run(Caller& caller, const Pending& pending, v1::Reply& reply) {
  const auto& [request, kind, cost] = pending;
  const Player& player = caller.player;
  // Edits that are sent again get their first result, whatever the client's role is by now.
  if (const auto earlier = request.has_edits()
                               ? hosted_->receipts().find(player.client, request.number())
                               : std::nullopt) {
    reply.mutable_edits()->ParseFromArray(earlier->data(), static_cast<int>(earlier->size()));
    reply.mutable_edits()->set_repeated(true);
    return {};
  }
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
    if (pending.request.has_edits() &&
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

void WorldService::leave(ViewerId id) {
  hosted_->post_for_tick([self = shared_from_this(), id] {
    self->hosted_->enqueue(id, {.run = [service = self.get(), id](Simulation& world) {
                             service->replicator_.remove(service->hosted_->views(), id);
                             service->subscribers_.remove(service->hosted_->bus(), id);
                             if (const auto name = service->names_.extract(id))
                               raise_for_player(world, EventType::player_left, name.mapped());
                             service->left_.push_back(id);
                           }});
  });
}

v1::Clock WorldService::read_clock() {
  clock_.set_tick(hosted_->world().tick());
  clock_.set_frozen(hosted_->frozen());
  return clock_;
}

host::Action WorldService::publish(Simulation& world, uint64_t lost_events) {
  debts_.end_tick();
  const v1::Clock before = clock_;
  Outbox outbox{.clock = read_clock()};
  const uint64_t unremarkable = before.tick() + (clock_.frozen() ? 0 : 1);
  outbox.announce_clock = clock_.frozen() != before.frozen() || clock_.tick() > unremarkable;

  outbox.views = replicator_.publish(world);
  outbox.mail.reserve(answered_.size());
  for (const auto& [id, frames] : subscribers_.take_frames(lost_events))
    outbox.mail[id].frames += frames;
  if (const std::string chat = std::exchange(chat_, {}); !chat.empty()) {
    for (const auto& [id, name] : names_) outbox.mail[id].frames += chat;
  }
  for (Answered& answered : std::exchange(answered_, {})) {
    v1::Reply& reply = *answered.message.mutable_reply();
    reply.set_tick(world.tick());
    if (answered.chunk && world.chunk(*answered.chunk).loaded) {
      codec::encode_snapshot(world, *answered.chunk, *reply.mutable_chunk());
    } else if (answered.chunk) {
      encode(Error{ErrorCode::not_loaded, "the chunk is not loaded"}, *reply.mutable_error());
    }
    Mail& mail = outbox.mail[answered.id];
    append_frame(mail.frames, answered.message);
    mail.answered += answered.cost;
  }
  for (const ViewerId id : std::exchange(left_, {})) outbox.mail[id].left = true;
  return [this, outbox = std::move(outbox)]() mutable { deliver_(std::move(outbox)); };
}

}  // namespace busbar::net
