// How two mirrors differ. Each line reads "WHERE: WHAT is OURS, not THEIRS".

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/text.hpp"
#include "common/wire.hpp"
#include "sdk/cpp/mirror_state.hpp"

namespace busbar::client {
namespace {

// The keys that either of two maps has, in order.
template <typename Key>
std::set<Key> keys_of_either(const auto& ours, const auto& theirs) {
  std::set<Key> keys;
  for (const auto& [key, value] : ours) keys.insert(key);
  for (const auto& [key, value] : theirs) keys.insert(key);
  return keys;
}

std::string describe(Block block, const v1::Content& content) {
  std::string text = printable(content.types(block.type).name());
  if (!block.enabled) text += " enabled=false";
  if (block.facing != Block{}.facing) {
    text += fmt::format(" facing={}", face_names[index_of(block.facing)]);
  }
  for (const Face face : all_faces) {
    if (block.mode(face) == FaceMode::both) continue;
    text += fmt::format(" {}={}", face_names[index_of(face)],
                        face_mode_names[static_cast<size_t>(block.mode(face))]);
  }
  return text;
}

// Two levels that agree at every tick read the same, whenever each was sent.
std::string describe(const Level& level, Tick tick) {
  if (level.rate == 0) return format_amount(level.amount);
  return fmt::format("{} changing by {}", format_amount(level.at(tick)), format_amount(level.rate));
}

std::string describe(const Machine& machine, Tick tick) {
  std::string text = fmt::format("efficiency {}, load {}, priority {}, total {}, budget {}",
                                 format_amount(machine.efficiency), format_amount(machine.load),
                                 machine.priority, describe(machine.total, tick),
                                 machine.budget ? describe(*machine.budget, tick) : "none");
  const auto add_figure = [&](std::string_view name, std::optional<Amount> figure) {
    if (figure) text += fmt::format(", {} {}", name, format_amount(*figure));
  };
  add_figure("pace", machine.pace);
  add_figure("charge rate", machine.charge_rate);
  add_figure("discharge rate", machine.discharge_rate);
  for (const Machine::Port& port : machine.ports) {
    text += fmt::format("; flow {}, stored {} of {}", format_amount(port.flow),
                        describe(port.stored, tick), format_amount(port.capacity));
  }
  if (machine.low != machine.high) {
    text += fmt::format("; from {} to {}", to_string(machine.low), to_string(machine.high));
  }
  return "(" + text + ")";
}

std::string describe(const Network& network, Tick tick) {
  return fmt::format(
      "(type {}, size {}, root {}, pool {}, supply {}, demand {}, flow {}, unmet {})", network.type,
      network.size, to_string(network.root), describe(network.pool, tick),
      format_amount(network.supply), format_amount(network.demand), format_amount(network.flow),
      format_amount(network.unmet));
}

std::string describe(const std::vector<Position>& far_ends) {
  if (far_ends.empty()) return "without long links";
  std::vector<std::string> places;
  places.reserve(far_ends.size());
  for (const Position far_end : far_ends) places.push_back(to_string(far_end));
  return fmt::format("linked to ({})", fmt::join(places, "; "));
}

struct Comparison {
  const MirrorState& ours;
  const MirrorState& theirs;
  bool shares_ids = false;
  Tick tick = std::max(ours.tick, theirs.tick);
  Differences found;

  void chunk(ChunkPos position) {
    const auto our = ours.chunks.find(position);
    const auto their = theirs.chunks.find(position);
    if (our == ours.chunks.end() || their == theirs.chunks.end()) {
      found.push_back(fmt::format("chunk {} is {}", to_string(position),
                                  our == ours.chunks.end() ? "missing" : "extra"));
      return;
    }
    sections(position, our->second, their->second);
    links(our->second, their->second);
    for (const auto& [near_end, far_ends] : our->second.links) {
      for (const Position far_end : far_ends) broken_link(near_end, far_end);
    }
  }

  void sections(ChunkPos position, const Chunk& our, const Chunk& their) {
    const Section empty;
    for (const int32_t y : keys_of_either<int32_t>(our.sections, their.sections)) {
      const Section& our_section = our.sections.contains(y) ? our.sections.at(y) : empty;
      const Section& their_section = their.sections.contains(y) ? their.sections.at(y) : empty;
      const Position corner = section_corner(position, y);
      blocks(corner, our_section, their_section);
      machines(corner, our_section, their_section);
      networks(corner, our_section, their_section);
      unlabelled_conduits(corner, our_section);
    }
  }

  void blocks(Position corner, const Section& our, const Section& their) {
    if (our.blocks == their.blocks) return;
    for (const uint32_t index : keys_of_either<uint32_t>(our.blocks, their.blocks)) {
      note(position_in_section(corner, index), "block",
           describe(block_in(our, index), *ours.content),
           describe(block_in(their, index), *theirs.content));
    }
  }

  void machines(Position corner, const Section& our, const Section& their) {
    if (our.machines == their.machines) return;
    for (const uint32_t index : keys_of_either<uint32_t>(our.machines, their.machines)) {
      const auto text = [&](const Section& section) -> std::string {
        const std::string* encoded = section.machines.find(index);
        return encoded != nullptr ? describe(decode_machine(*encoded), tick) : "none";
      };
      note(position_in_section(corner, index), "machine", text(our), text(their));
    }
  }

  void networks(Position corner, const Section& our, const Section& their) {
    for (const uint32_t index : keys_of_either<uint32_t>(our.labels, their.labels)) {
      const auto text = [&](const MirrorState& state, const Section& section) -> std::string {
        const uint64_t* id = section.labels.find(index);
        if (id == nullptr) return "none";
        const std::string fields = describe(state.networks.at(*id).network, tick);
        return shares_ids ? fmt::format("{} {}", *id, fields) : fields;
      };
      note(position_in_section(corner, index), "network", text(ours, our), text(theirs, their));
    }
  }

  // Both sides can agree on labels that leave a conduit in no network.
  void unlabelled_conduits(Position corner, const Section& section) {
    std::bitset<section_volume> reached;
    for (const auto& [index, block] : section.blocks) {
      if (reached[index] || !is_conduit(*ours.content, block.type)) continue;
      if (section.labels.find(flood(section, index, reached)) != nullptr) continue;
      note(position_in_section(corner, index), "conduit", "unlabelled", "in a network");
    }
  }

  void links(const Chunk& our, const Chunk& their) {
    if (our.links == their.links) return;
    for (const Position at : keys_of_either<Position>(our.links, their.links)) {
      note(at, "block", describe(links_at(ours, at)), describe(links_at(theirs, at)));
    }
  }

  // Both sides can also agree on a long link that the blocks and the networks belie.
  void broken_link(Position near_end, Position far_end) {
    const auto fault = [&](std::string_view is, std::string_view should_be) {
      note(near_end, "long link to " + to_string(far_end), is, should_be);
    };
    const Block here = block_at(ours, near_end);
    // A type that the pack has lost may have been a conduit.
    if (ours.content->types(here.type).missing()) return;
    if (!is_conduit(*ours.content, here.type)) {
      return fault("on " + describe(here, *ours.content), "on a conduit");
    }
    if (!ours.chunks.contains(chunk_of(far_end))) return;
    if (!std::ranges::binary_search(links_at(ours, far_end), near_end)) {
      return fault("known at one end", "at both");
    }
    const Block there = block_at(ours, far_end);
    const bool joins = here.type == there.type && here.enabled && there.enabled;
    if (joins && network_at(ours, near_end) != network_at(ours, far_end)) {
      fault("between two networks", "within one");
    }
  }

  void note(Position where, std::string_view what, std::string_view our, std::string_view their) {
    if (our == their) return;
    found.push_back(fmt::format("{}: the {} is {}, not {}", to_string(where), what, our, their));
  }
};

}  // namespace

Differences Mirror::compare(const v1::Snapshot& fresh) const {
  MirrorState theirs{.content = state_->content};
  if (const Result<> applied = apply_snapshot(theirs, fresh); !applied) {
    return {"the snapshot makes no sense: " + applied.error().message};
  }
  Comparison comparison{.ours = *state_, .theirs = theirs, .shares_ids = true};
  comparison.chunk(decode(fresh.chunk().position()));
  return std::move(comparison.found);
}

Differences Mirror::compare(const Mirror& other) const {
  Comparison comparison{.ours = *state_, .theirs = *other.state_};
  for (const ChunkPos chunk : keys_of_either<ChunkPos>(state_->chunks, other.state_->chunks)) {
    comparison.chunk(chunk);
  }
  return std::move(comparison.found);
}

}  // namespace busbar::client
