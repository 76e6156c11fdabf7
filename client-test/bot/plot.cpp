#include "client-test/bot/plot.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "sdk/cpp/requests.hpp"

namespace busbar::bot {
namespace {

namespace edit = client::edit;

// Well away from whatever stands near the origin.
constexpr Position first_corner{1024, 0, 1024};
// A plot covers 2.25 chunks, so views of 25 chunks give each chunk about ten viewers.
constexpr int32_t plot_width = 24;
constexpr int32_t middle = plot_width / 2;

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

Position plot_corner(uint32_t bot, uint32_t bots, bool crowd) {
  if (crowd) return first_corner + Position{0, 2 * static_cast<int32_t>(bot), 0};
  const auto columns = static_cast<uint32_t>(std::ceil(std::sqrt(bots)));
  return first_corner + Position{static_cast<int32_t>(bot % columns) * plot_width, 0,
                                 static_cast<int32_t>(bot / columns) * plot_width};
}

Plot::Plot(Position corner, Kit kit) : kit_(std::move(kit)) {
  for (int32_t x = 0; x < plot_width; ++x) conduits_.push_back(corner + Position{x, 0, middle});
  for (int32_t z = 2; z < plot_width - 1; ++z) {
    if (z != middle) conduits_.push_back(corner + Position{middle, 0, z});
  }

  const auto fit = [&](std::string Kit::* type, int32_t x, int32_t z) {
    if ((kit_.*type).empty()) return;
    fittings_.push_back({corner + Position{x, 0, z}, type, z < middle ? Face::south : Face::north});
  };
  fit(&Kit::producer, middle, 1);
  fit(&Kit::producer, 2, middle - 1);
  fit(&Kit::consumer, 5, middle - 1);
  fit(&Kit::storage, 8, middle - 1);
  fit(&Kit::consumer, 16, middle - 1);
  fit(&Kit::producer, 19, middle - 1);
  fit(&Kit::consumer, middle, plot_width - 1);
  for (const int32_t x : {2, 5, 8, 16, 19, 22}) fit(&Kit::conduit, x, middle + 1);
}

std::vector<v1::Edit> Plot::build() const {
  std::vector<v1::Edit> edits;
  edits.reserve(conduits_.size() + fittings_.size());
  for (const Position position : conduits_) edits.push_back(edit::replace(position, kit_.conduit));
  for (const Fitting& fitting : fittings_) {
    edits.push_back(edit::replace(fitting.position, kit_.*fitting.type));
  }
  return edits;
}

Position Plot::spot(Random& random) const { return conduits_[random() % conduits_.size()]; }

v1::Edit Plot::next_edit(Random& random, const InReach& in_reach) {
  Fitting& fitting = fittings_[random() % fittings_.size()];
  if (chance(random, 50) && in_reach(fitting.position)) {
    const bool can_shut = fitting.present && fitting.type != &Kit::conduit;
    return can_shut && chance(random, 50) ? open_or_shut(fitting) : add_or_remove(fitting);
  }
  const auto open = std::ranges::find_if(cuts_, in_reach, &Cut::position);
  return open != cuts_.end() ? mend(open) : cut(random, in_reach);
}

v1::Edit Plot::cut(Random& random, const InReach& in_reach) {
  Position position = spot(random);
  while (!in_reach(position)) position = spot(random);
  const bool switched_off = chance(random, 20);
  cuts_.push_back({position, switched_off});
  return switched_off ? edit::set(position, {"enabled", "false"}) : edit::remove(position);
}

v1::Edit Plot::mend(std::vector<Cut>::const_iterator open) {
  const auto [position, switched_off] = *open;
  cuts_.erase(open);
  return switched_off ? edit::set(position, {"enabled", "true"})
                      : edit::place(position, kit_.conduit);
}

v1::Edit Plot::add_or_remove(Fitting& fitting) const {
  fitting.present = !fitting.present;
  fitting.shut = false;
  return fitting.present ? edit::place(fitting.position, kit_.*fitting.type)
                         : edit::remove(fitting.position);
}

v1::Edit Plot::open_or_shut(Fitting& fitting) {
  fitting.shut = !fitting.shut;
  const std::string face(face_names[index_of(fitting.towards_conduit)]);
  return edit::set(fitting.position, {face, fitting.shut ? "off" : "both"});
}

}  // namespace busbar::bot
