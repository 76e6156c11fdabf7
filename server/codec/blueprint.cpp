#include "server/codec/blueprint.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "common/text.hpp"
#include "server/codec/blob.hpp"
#include "server/format/blueprint.hpp"

namespace busbar::codec {
namespace {

constexpr std::string_view blueprint_family = "busbar";
constexpr std::string_view blueprint_prefix = "busbar1:";

// No block takes more unpacked, with a placement, a type and all the links of its own.
constexpr size_t max_bytes_a_block = 512;

}  // namespace

std::string export_blueprint(const Blueprint& blueprint) {
  const std::string message = format::serialize(format::write_blueprint, blueprint);
  // A reader of the first version would drop the links without a word.
  const uint8_t version = blueprint.links.empty() ? 1 : 2;
  return std::string(blueprint_prefix) +
         absl::Base64Escape(seal(BlobKind::blueprint, message, version));
}

Result<Blueprint> import_blueprint(std::string_view text, uint64_t max_blocks) {
  // Chat programs put in no-break spaces too.
  const std::string packed = absl::StrReplaceAll(
      std::string(text), {{" ", ""}, {"\t", ""}, {"\r", ""}, {"\n", ""}, {"\u00a0", ""}});
  const std::string head = lower_case(std::string_view(packed).substr(0, packed.find(':') + 1));
  if (head != blueprint_prefix) {
    return head.starts_with(blueprint_family) && head.size() >= blueprint_prefix.size()
               ? fail(ErrorCode::unsupported,
                      "that blueprint string is from a newer version of Busbar")
               : invalid(fmt::format("a blueprint string begins with '{}'", blueprint_prefix));
  }
  const auto too_large = [&] {
    return fail(ErrorCode::too_large,
                fmt::format("that blueprint is over the limit of {} blocks", max_blocks));
  };
  const auto damaged = [](std::string_view why) {
    return invalid(fmt::format("that blueprint string is cut short or damaged: {}", why));
  };

  std::string blob;
  if (!absl::Base64Unescape(packed.substr(head.size()), &blob)) return damaged("it is not Base64");
  const Result<std::string> message =
      unseal(BlobKind::blueprint, blob, max_blocks * max_bytes_a_block);
  if (!message) {
    const Error& error = message.error();
    return error.code == ErrorCode::too_large ? too_large() : damaged(error.message);
  }
  Result<Blueprint> blueprint = format::parse(*message, format::read_blueprint);
  if (!blueprint) return damaged(blueprint.error().message);
  if (volume_of(blueprint->placements) > max_blocks) return too_large();
  return blueprint;
}

}  // namespace busbar::codec
