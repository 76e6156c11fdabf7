#include "server/codec/trigger.hpp"

#include "server/codec/blob.hpp"
#include "server/codec/view.hpp"
#include "server/simulation/batch.hpp"

namespace busbar::codec {
namespace {

void encode_authority(const Authority& authority, save::v1::Authority& out) {
  out.set_account(authority.account);
  out.set_guest(authority.guest);
  out.set_trusted(authority.trusted);
  if (authority.reach) encode_box(*authority.reach, *out.mutable_reach());
}

Authority decode_authority(const save::v1::Authority& message) {
  Authority authority{message.account(), message.guest(), message.trusted()};
  if (message.has_reach())
    authority.reach = {decode(message.reach().low()), decode(message.reach().high())};
  return authority;
}

}  // namespace

void encode_name(const OwnedName& key, save::v1::OwnedName& out) {
  out.set_owner(key.owner);
  out.set_name(key.name);
}

OwnedName decode_name(const save::v1::OwnedName& message) {
  return {message.owner(), message.name()};
}

void encode_trigger(const TriggerImage& trigger, save::v1::Trigger& out) {
  encode_name(trigger.key, *out.mutable_key());
  out.set_text(trigger.text);
  encode_authority(trigger.authority, *out.mutable_authority());
  out.set_armed(trigger.armed);
  out.set_held(trigger.held);
  out.set_fired(trigger.fired);
  out.set_error(trigger.error);
}

Result<TriggerImage> decode_trigger(const save::v1::Trigger& message) {
  if (message.held() > max_tick || !check_rule(message.text())) {
    return malformed("a trigger cannot be read");
  }
  return TriggerImage{decode_name(message.key()),
                      message.text(),
                      decode_authority(message.authority()),
                      message.armed(),
                      static_cast<Tick>(message.held()),
                      message.fired(),
                      message.error()};
}

void encode_command(const FiredCommand& command, save::v1::FiredCommand& out) {
  encode_name(command.trigger, *out.mutable_trigger());
  encode_authority(command.authority, *out.mutable_authority());
  out.set_text(command.text);
}

FiredCommand decode_command(const save::v1::FiredCommand& message) {
  return {decode_name(message.trigger()), decode_authority(message.authority()), message.text()};
}

}  // namespace busbar::codec
