#include "client-test/bot/yard.hpp"

#include <algorithm>
#include <cmath>

#include "sdk/cpp/requests.hpp"

namespace busbar::bot {
namespace {

namespace edit = client::edit;

// These two count from the plot's corner.
constexpr int32_t row_of_poles = 14;
constexpr Position ground_corner{0, 0, 15};
// These count from the cart's west end.
constexpr Position cart_valve{3, 0, 0};
constexpr Position cart_east_end{5, 0, 0};
// On each of the two axes, the cart has this many places.
constexpr int32_t berths = 7;

}  // namespace

std::vector<Pole> choose_poles(const v1::Content& content, const Kit& kit) {
  const uint32_t resource =
      std::ranges::find(content.types(), kit.conduit, &v1::BlockType::name)->ports(0).resource();
  std::vector<Pole> poles;
  for (const v1::BlockType& type : content.types()) {
    if (type.kind() == v1::BlockType::KIND_CONDUIT && type.reach() > 0 &&
        type.ports(0).resource() == resource) {
      poles.push_back({type.name(), type.reach()});
    }
  }
  return poles;
}

Yard::Yard(Position plot_corner, Kit kit, std::vector<Pole> poles)
    : kit_(std::move(kit)),
      poles_(std::move(poles)),
      ground_(plot_corner + ground_corner),
      cart_(ground_) {
  if (poles_.empty()) return;
  for (const int32_t x : {2, 8, 16, 22})
    sites_.push_back({plot_corner + Position{x, 0, row_of_poles}});
  for (const Position end : {cart_, cart_ + cart_east_end}) sites_.push_back({end, true});
}

std::vector<v1::Edit> Yard::build() const {
  const Position last_berth = ground_ + Position{berths - 1, 0, berths - 1};
  std::vector<v1::Edit> edits{edit::clear({ground_, last_berth + cart_east_end})};
  Position at = cart_;
  for (const std::string& type : {kit_.producer, kit_.conduit, kit_.conduit, kit_.storage}) {
    ++at.x;
    if (!type.empty()) edits.push_back(edit::place(at, type));
  }
  for (const Site& site : sites_) {
    edits.push_back(edit::rebuild(edit::place(site.position, poles_[site.pole].type)));
  }
  return edits;
}

std::optional<v1::Edit> Yard::next_edit(Random& random, const Plot::InReach& in_reach) {
  if (sites_.empty() || chance(random, 20)) {
    return chance(random, 50) ? turn_valve(random, in_reach) : move_cart(random, in_reach);
  }
  return chance(random, 20) ? raise_or_fell(random, in_reach) : link_or_unlink(random, in_reach);
}

std::optional<v1::Edit> Yard::raise_or_fell(Random& random, const Plot::InReach& in_reach) {
  // A gap is filled first, so that there are poles to link.
  const auto gap = std::ranges::find(sites_, false, &Site::present);
  const size_t index = gap != sites_.end() ? gap - sites_.begin() : random() % sites_.size();
  Site& site = sites_[index];
  if (!in_reach(site.position)) return std::nullopt;
  site.present = !site.present;
  if (site.present) {
    site.pole = random() % poles_.size();
    return edit::place(site.position, poles_[site.pole].type);
  }
  std::erase_if(links_, [&](Link link) { return link.first == index || link.second == index; });
  return edit::remove(site.position);
}

std::optional<v1::Edit> Yard::link_or_unlink(Random& random, const Plot::InReach& in_reach) {
  std::vector<Link> possible;
  for (size_t second = 0; second < sites_.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (can_link(sites_[first], sites_[second]) && in_reach(sites_[first].position) &&
          in_reach(sites_[second].position)) {
        possible.emplace_back(first, second);
      }
    }
  }
  if (possible.empty()) return std::nullopt;
  const Link link = possible[random() % possible.size()];
  const Position from = sites_[link.first].position;
  const Position to = sites_[link.second].position;
  if (links_.erase(link) > 0) return edit::unlink(from, to);
  links_.insert(link);
  return edit::link(from, to);
}

std::optional<v1::Edit> Yard::turn_valve(Random& random, const Plot::InReach& in_reach) {
  if (!in_reach(cart_ + cart_valve)) return std::nullopt;
  constexpr size_t modes = face_mode_names.size();
  const size_t other_mode = (static_cast<size_t>(valve_) + 1 + random() % (modes - 1)) % modes;
  valve_ = static_cast<FaceMode>(other_mode);
  return edit::set(cart_ + cart_valve, {"west", std::string(face_mode_names[other_mode])});
}

std::optional<v1::Edit> Yard::move_cart(Random& random, const Plot::InReach& in_reach) {
  const auto berth = [&] { return static_cast<int32_t>(random() % berths); };
  const Position from = cart_;
  const Position to = ground_ + Position{berth(), 0, berth()};
  const std::array ends{from, from + cart_east_end, to, to + cart_east_end};
  if (to == from || !std::ranges::all_of(ends, in_reach)) return std::nullopt;
  cart_ = to;
  for (Site& site : sites_) {
    if (site.on_cart) site.position = site.position + (to - from);
  }
  std::erase_if(
      links_, [&](Link link) { return sites_[link.first].on_cart != sites_[link.second].on_cart; });
  return edit::move(from, from + cart_east_end, to);
}

bool Yard::can_link(const Site& one, const Site& other) const {
  const Position span = other.position - one.position;
  return one.present && other.present &&
         std::hypot(span.x, span.z) <= std::min(poles_[one.pole].reach, poles_[other.pole].reach);
}

}  // namespace busbar::bot
