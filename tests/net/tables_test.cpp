// The manual and the client library must agree with the tables of properties and requests.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/text.hpp"
#include "sdk/cpp/backlog.hpp"
#include "server/net/requests/requests.hpp"

namespace busbar::net {
namespace {

void expect_row(const std::string& page, std::string_view name, std::string_view help) {
  const std::string text = read_file(BUSBAR_DOCS_DIR "/" + page, 1 << 20).value();
  const auto is_row = [&](const auto& part) {
    const std::string_view line(part.begin(), part.end());
    return line.contains(fmt::format("`{}`", name)) && line.ends_with(fmt::format("| {} |", help));
  };
  EXPECT_TRUE(std::ranges::any_of(std::views::split(text, '\n'), is_row))
      << page << " lacks the row: " << name << ", " << help;
}

TEST(Tables, TheManualHasEachProperty) {
  for (const auto& [name, help] : property_help()) expect_row("console.md", name, help);
}

TEST(Tables, TheManualHasEachRequest) {
  for (const RequestKind& kind : request_kinds()) expect_row("protocol.md", kind.name, kind.help);
}

// An empty request of that field of the oneof, if the protocol has one.
v1::Request request_with(uint32_t field) {
  const uint32_t tag = field << 3U | 2U;
  v1::Request request;
  request.ParseFromString(
      std::string{static_cast<char>(tag | 0x80U), static_cast<char>(tag >> 7U), 0});
  return request;
}

TEST(Tables, EachRequestOfTheProtocolHasARowWhoseWeightTheClientLibraryKnows) {
  size_t found = 0;
  for (uint32_t field = 2; field < 1000; ++field) {
    const v1::Request request = request_with(field);
    if (request.request_case() == v1::Request::REQUEST_NOT_SET) continue;
    ++found;
    EXPECT_GE(client::weight_of(request), kind_of(request).value()->weight) << field;
  }
  EXPECT_EQ(found, request_kinds().size());
}

TEST(Tables, ARequestWhoseRowNamesNoRoleIsForAdmins) {
  const RequestKind unlisted{.name = "novelty"};
  EXPECT_FALSE(check_role(unlisted, host::Role::backend));
  EXPECT_TRUE(check_role(unlisted, host::Role::admin));
}

}  // namespace

}  // namespace busbar::net
