#include "server/codec/trigger.hpp"

#include "server/codec/blob.hpp"
#include "server/codec/view.hpp"
#include "server/simulation/tick/tick.hpp"
#include "server/simulation/triggers/rule.hpp"

namespace busbar::codec {
namespace {

void encode_warrant(const world::Warrant& warrant, save::v1::Warrant& out) {
  out.set_account(warrant.account);
  out.set_guest(warrant.guest);
  out.set_trusted(warrant.trusted);
  if (warrant.reach) encode_box(*warrant.reach, *out.mutable_reach());
}

world::Warrant decode_warrant(const save::v1::Warrant& message) {
  world::Warrant warrant{message.account(), message.guest(), message.trusted()};
  if (message.has_reach())
    warrant.reach = {decode(message.reach().low()), decode(message.reach().high())};
  return warrant;
}

}  // namespace

void encode_name(const world::OwnedName& key, save::v1::OwnedName& out) {
  out.set_owner(key.owner);
  out.set_name(key.name);
}

world::OwnedName decode_name(const save::v1::OwnedName& message) {
  return {message.owner(), message.name()};
}

void encode_trigger(const world::TriggerImage& trigger, save::v1::Trigger& out) {
  encode_name(trigger.key, *out.mutable_key());
  out.set_text(trigger.text);
  encode_warrant(trigger.warrant, *out.mutable_warrant());
  out.set_armed(trigger.armed);
  out.set_held(trigger.held);
  out.set_fired(trigger.fired);
  out.set_error(trigger.error);
}

Result<world::TriggerImage> decode_trigger(const save::v1::Trigger& message) {
  if (message.held() > world::max_tick || !events::parse_rule(message.text())) {
    return malformed("a trigger cannot be read");
  }
  return world::TriggerImage{decode_name(message.key()),
                             message.text(),
                             decode_warrant(message.warrant()),
                             message.armed(),
                             static_cast<Tick>(message.held()),
                             message.fired(),
                             message.error()};
}

void encode_command(const world::FiredCommand& command, save::v1::FiredCommand& out) {
  encode_name(command.trigger, *out.mutable_trigger());
  encode_warrant(command.warrant, *out.mutable_warrant());
  out.set_text(command.text);
}

world::FiredCommand decode_command(const save::v1::FiredCommand& message) {
  return {decode_name(message.trigger()), decode_warrant(message.warrant()), message.text()};
}

}  // namespace busbar::codec
