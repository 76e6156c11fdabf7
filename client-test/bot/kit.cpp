#include "client-test/bot/kit.hpp"

#include <tuple>

namespace busbar::bot {
namespace {

std::string first_type(const v1::Content& content, v1::BlockType::Kind kind, uint32_t resource) {
  for (const v1::BlockType& type : content.types()) {
    if (type.kind() == kind && !type.ports().empty() && type.ports(0).resource() == resource) {
      return type.name();
    }
  }
  return "";
}

// What a kit has, with what matters most first.
auto merit(const Kit& kit) {
  return std::tuple(!kit.conduit.empty(), !kit.producer.empty(), !kit.consumer.empty(),
                    !kit.storage.empty());
}

}  // namespace

Result<Kit> choose_kit(const v1::Content& content) {
  Kit best;
  for (uint32_t resource = 0; std::cmp_less(resource, content.resources_size()); ++resource) {
    const Kit kit{.conduit = first_type(content, v1::BlockType::KIND_CONDUIT, resource),
                  .producer = first_type(content, v1::BlockType::KIND_PRODUCER, resource),
                  .consumer = first_type(content, v1::BlockType::KIND_CONSUMER, resource),
                  .storage = first_type(content, v1::BlockType::KIND_STORAGE, resource)};
    if (merit(kit) > merit(best)) best = kit;
  }
  if (best.conduit.empty()) return invalid("the server's content has no conduit to build with");
  return best;
}

}  // namespace busbar::bot
