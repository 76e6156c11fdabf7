#include "server/format/trigger.hpp"

#include "server/format/values.hpp"
#include "server/simulation/batch.hpp"

namespace busbar::format {
namespace {

void write_authority(Writer& out, const Authority& authority) {
  out.text(field::authority::account, authority.account);
  out.number(field::authority::guest, authority.guest);
  out.number(field::authority::trusted, authority.trusted);
  if (authority.reach) out.message(field::authority::reach, write_box, *authority.reach);
}

Authority read_authority(Reader in) {
  Authority authority{in.text(field::authority::account), in.flag(field::authority::guest),
                      in.flag(field::authority::trusted)};
  if (const auto reach = in.optional_message(field::authority::reach))
    authority.reach = read_box(*reach);
  return authority;
}

}  // namespace

void write_owned_name(Writer& out, const OwnedName& key) {
  out.text(field::owned_name::owner, key.owner);
  out.text(field::owned_name::name, key.name);
}

OwnedName read_owned_name(Reader in) {
  return {in.text(field::owned_name::owner), in.text(field::owned_name::name)};
}

void write_trigger(Writer& out, const TriggerImage& trigger) {
  out.message(field::trigger::key, write_owned_name, trigger.key);
  out.text(field::trigger::text, trigger.text);
  out.message(field::trigger::authority, write_authority, trigger.authority);
  out.number(field::trigger::armed, trigger.armed);
  out.number(field::trigger::held, trigger.held);
  out.number(field::trigger::fired, trigger.fired);
  out.text(field::trigger::error, trigger.error);
}

Result<TriggerImage> read_trigger(Reader in) {
  const uint64_t held = in.number(field::trigger::held);
  std::string text = in.text(field::trigger::text);
  if (held > max_tick || !check_rule(text)) return malformed("a trigger cannot be read");
  return TriggerImage{read_owned_name(in.message(field::trigger::key)),
                      std::move(text),
                      read_authority(in.message(field::trigger::authority)),
                      in.flag(field::trigger::armed),
                      static_cast<Tick>(held),
                      in.number(field::trigger::fired),
                      in.text(field::trigger::error)};
}

void write_fired_command(Writer& out, const FiredCommand& command) {
  out.message(field::fired_command::trigger, write_owned_name, command.trigger);
  out.message(field::fired_command::authority, write_authority, command.authority);
  out.text(field::fired_command::text, command.text);
}

FiredCommand read_fired_command(Reader in) {
  return {read_owned_name(in.message(field::fired_command::trigger)),
          read_authority(in.message(field::fired_command::authority)),
          in.text(field::fired_command::text)};
}

}  // namespace busbar::format
