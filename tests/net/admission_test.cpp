#include "server/net/session/admission.hpp"

#include <gtest/gtest.h>

namespace busbar::net {
namespace {

using host::Role;

std::optional<Role> guest_role(const NetConfig& settings) {
  return Admission::from(settings).value().guest_role();
}

TEST(Admission, AsksForTokensOnEveryAddressButLoopback) {
  for (const char* address : {"127.0.0.1", "127.8.9.1", "::1", "localhost"}) {
    EXPECT_EQ(guest_role({.bind = address}), Role::admin) << address;
  }
  for (const char* address : {"0.0.0.0", "::"}) {
    EXPECT_EQ(guest_role({.bind = address}), std::nullopt) << address;
    EXPECT_EQ(guest_role({.bind = address, .guest_role = Role::admin}), std::nullopt) << address;
    EXPECT_EQ(guest_role({.bind = address, .require_tokens = false}), Role::builder) << address;
  }
}

TEST(Admission, LimitsOneAddressOnlyOnAPublicServer) {
  Admission local = Admission::from({}).value();
  Admission open = Admission::from({.bind = "0.0.0.0"}).value();
  for (int count = 1; count <= 5000; ++count) {
    EXPECT_TRUE(local.connect({"a"}));
    EXPECT_EQ(open.connect({"a"}).has_value(), count <= 64);
  }
  EXPECT_TRUE(open.connect({"b"}));
}

TEST(Admit, AGuestNeverGetsMoreThanTheGuestRole) {
  const host::Roster roster{.accounts = {{"boss", Role::admin}, {"watcher", Role::spectator}}};
  EXPECT_EQ(host::admit(roster, {"Boss"}, Role::builder).value(), Role::builder);
  EXPECT_EQ(host::admit(roster, {"watcher"}, Role::builder).value(), Role::spectator);
}

}  // namespace
}  // namespace busbar::net
