#include "server/codec/blueprint.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "common/text.hpp"
#include "common/wire.hpp"
#include "server/codec/blob.hpp"
#include "server/codec/placements.hpp"
#include "server/codec/trigger.hpp"

namespace busbar::codec {
namespace {

constexpr std::string_view blueprint_family = "busbar";
constexpr std::string_view blueprint_prefix = "busbar1:";

// No block takes more unpacked, with a placement, a type and all the links of its own.
constexpr size_t max_bytes_a_block = 512;

void encode_blueprint(const Blueprint& blueprint, save::v1::Blueprint& out) {
  encode(blueprint.size, *out.mutable_size());
  for (const std::string& name : blueprint.types) out.add_types(name);
  encode_placements(blueprint.placements, *out.mutable_placements());
  encode_links(blueprint.links, *out.mutable_links());
}

Result<Blueprint> decode_blueprint(const save::v1::Blueprint& message) {
  Blueprint blueprint{decode(message.size()), {message.types().begin(), message.types().end()}};
  if (!fits_blueprint(blueprint.size)) return malformed("its size is out of bounds");
  for (const std::string& name : blueprint.types) {
    if (!check_content_name(name, "a type") || same_word(name, "air"))
      return malformed("it names an impossible type");
  }
  blueprint.placements = TRY(decode_placements(message.placements(), blueprint.types.size()));
  if (volume_of(blueprint.placements) > max_blueprint_blocks ||
      blueprint.types.size() > blueprint.placements.size()) {
    return malformed("it holds too much");
  }
  const Box box{{}, blueprint.size - Position{1, 1, 1}};
  bool inside = true;
  for_each_piece(blueprint.placements, [&](Box piece, const BlockSpec& /*spec*/) {
    inside = inside && encloses(box, piece);
  });
  blueprint.links = TRY(decode_links(message.links()));
  if (2 * blueprint.links.size() > max_links * volume_of(blueprint.placements))
    return malformed("it holds too much");
  for (const auto& [a, b] : blueprint.links)
    inside = inside && encloses(box, {a, a}) && encloses(box, {b, b});
  if (!inside) return malformed("some of its blocks lie outside it");
  return blueprint;
}

}  // namespace

void encode_kept(const BlueprintKept& kept, save::v1::KeptBlueprint& out) {
  encode_name(kept.key, *out.mutable_key());
  if (kept.blueprint) encode_blueprint(*kept.blueprint, *out.mutable_blueprint());
}

Result<BlueprintKept> decode_kept(const save::v1::KeptBlueprint& message) {
  BlueprintKept kept{decode_name(message.key())};
  if (message.has_blueprint()) {
    kept.blueprint = std::make_shared<const Blueprint>(TRY(decode_blueprint(message.blueprint())));
  }
  return kept;
}

std::string export_blueprint(const Blueprint& blueprint) {
  save::v1::Blueprint message;
  encode_blueprint(blueprint, message);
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
  save::v1::Blueprint message;
  if (const Result<> read =
          unseal(BlobKind::blueprint, blob, max_blocks * max_bytes_a_block, message);
      !read) {
    return read.error().code == ErrorCode::too_large ? too_large() : damaged(read.error().message);
  }
  Result<Blueprint> blueprint = decode_blueprint(message);
  if (!blueprint) return damaged(blueprint.error().message);
  if (volume_of(blueprint->placements) > max_blocks) return too_large();
  return blueprint;
}

}  // namespace busbar::codec
