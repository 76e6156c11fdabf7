#include "client-test/terminal/map.hpp"

#include <absl/strings/ascii.h>
#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "client-test/terminal/overhead.hpp"
#include "client-test/terminal/tables.hpp"
#include "common/text.hpp"

namespace busbar::terminal {
namespace {

// A block is two characters wide, so the map fits 80 columns.
constexpr int32_t reach_x = 16;
constexpr int32_t reach_z = 8;
constexpr int32_t ruler_step = 8;
constexpr size_t max_heights_listed = 12;

// By a conduit's links: 1 east, 2 west, 4 south, 8 north.
using LineStyle = std::array<std::string_view, 16>;
constexpr std::array link_faces{Face::east, Face::west, Face::south, Face::north};
constexpr size_t east_and_west = 3;
constexpr std::array<LineStyle, 3> line_styles{{
    {"○", "─", "─", "─", "│", "┌", "┐", "┬", "│", "└", "┘", "┴", "│", "├", "┤", "┼"},
    {"◎", "═", "═", "═", "║", "╔", "╗", "╦", "║", "╚", "╝", "╩", "║", "╠", "╣", "╬"},
    {"●", "━", "━", "━", "┃", "┏", "┓", "┳", "┃", "┗", "┛", "┻", "┃", "┣", "┫", "╋"},
}};

// By the face towards which a one-way face lets through.
constexpr std::array<std::string_view, 6> arrows{"→", "←", "⊙", "⊗", "↓", "↑"};

// How a type is drawn. A conduit that is no pole has lines while there are styles left.
struct Symbol {
  const LineStyle* lines = nullptr;
  char letter = '?';
};
using Legend = std::map<TypeId, Symbol>;

char free_letter(const std::string& name, const Legend& legend) {
  // All types of one mod begin alike.
  const std::string own = name.substr(name.rfind(':') + 1);
  const std::string candidates = absl::AsciiStrToUpper(own) + own + "0123456789";
  for (const char letter : candidates) {
    const auto has_it = [&](const auto& entry) { return entry.second.letter == letter; };
    if (absl::ascii_isalnum(letter) && std::ranges::none_of(legend, has_it)) return letter;
  }
  return '?';
}

// Of the types on the map alone: a pack may have more types than there are good symbols.
Legend make_legend(const client::Mirror& mirror, Position you) {
  std::set<TypeId> types;
  for (int32_t z = -reach_z; z <= reach_z; ++z) {
    for (int32_t x = -reach_x; x <= reach_x; ++x) {
      types.insert(mirror.block_at(you + Position{x, 0, z}).type);
    }
  }
  types.erase(air);
  Legend legend;
  size_t styles_used = 0;
  for (const TypeId id : types) {
    const v1::BlockType& type = mirror.content().types(id);
    if (type.kind() == v1::BlockType::KIND_CONDUIT && type.covers() == 0 &&
        styles_used < line_styles.size()) {
      legend[id] = {.lines = &line_styles[styles_used++]};
    } else {
      legend[id] = {.letter = free_letter(type.name(), legend)};
    }
  }
  return legend;
}

std::map<int32_t, size_t> blocks_by_height(const client::Mirror& mirror) {
  std::map<int32_t, size_t> counts;
  for (const ChunkPos chunk : mirror.chunks()) {
    for (const auto& [position, block] : mirror.blocks_in(chunk)) ++counts[position.y];
  }
  return counts;
}

bool is_short(const client::Mirror& mirror, Position at) {
  const v1::BlockType& type = mirror.content().types(mirror.block_at(at).type);
  const bool takes =
      type.kind() == v1::BlockType::KIND_CONSUMER || type.kind() == v1::BlockType::KIND_CONVERTER;
  if (!takes || type.surplus()) return false;
  const std::optional<client::Machine> machine = mirror.machine_at(at);
  return machine && machine->efficiency < unit;
}

fmt::text_style style_of(const client::Mirror& mirror, Position at) {
  if (const std::optional<client::Network> network = mirror.network_at(at)) {
    return network->flow > 0 ? fg(fmt::terminal_color::yellow) : fmt::text_style{};
  }
  if (is_short(mirror, at)) return fg(fmt::terminal_color::red);
  const std::optional<client::Machine> machine = mirror.machine_at(at);
  return machine && machine->efficiency > 0 ? fg(fmt::terminal_color::green) : fmt::text_style{};
}

// The way that a conduit's first one-way face lets through.
std::optional<Face> one_way(const client::Mirror& mirror, Position at) {
  const Block block = mirror.block_at(at);
  if (mirror.content().types(block.type).kind() != v1::BlockType::KIND_CONDUIT) return std::nullopt;
  for (const Face face : all_faces) {
    if (block.mode(face) == FaceMode::out) return face;
    if (block.mode(face) == FaceMode::in) return opposite(face);
  }
  return std::nullopt;
}

// There is room for one after a block, so what stops it working comes first.
std::optional<std::string_view> mark_of(const client::Mirror& mirror, Position at) {
  if (!mirror.block_at(at).enabled) return "x";
  if (is_short(mirror, at)) return "!";
  if (const std::optional<Face> way = one_way(mirror, at)) return arrows[index_of(*way)];
  if (!mirror.links_at(at).empty()) return "*";
  return std::nullopt;
}

std::string draw_block(const client::Mirror& mirror, Position at, const Symbol& symbol) {
  const Block block = mirror.block_at(at);
  const std::optional<std::string_view> mark = mark_of(mirror, at);
  if (symbol.lines == nullptr) return fmt::format("{}{}", symbol.letter, mark.value_or(" "));

  size_t links = 0;
  for (size_t bit = 0; bit < link_faces.size(); ++bit) {
    const Face face = link_faces[bit];
    if (linked(block, face, mirror.block_at(neighbour(at, face)))) links |= size_t{1} << bit;
  }
  const LineStyle& lines = *symbol.lines;
  return fmt::format("{}{}", lines[links],
                     mark.value_or((links & 1U) != 0 ? lines[east_and_west] : " "));
}

std::string draw_cell(const client::Mirror& mirror, Position at, Position you, const Legend& legend,
                      const Overhead& overhead, bool colour) {
  const auto styled = [&](fmt::text_style style, const std::string& text) {
    if (at == you) style |= fmt::emphasis::reverse;
    return colour ? fmt::format(style, "{}", text) : text;
  };
  const TypeId type = mirror.block_at(at).type;
  if (type != air) return styled(style_of(mirror, at), draw_block(mirror, at, legend.at(type)));
  if (at == you) return styled({}, "@ ");
  if (!mirror.has_chunk(chunk_of(at))) return "  ";
  if (overhead.spanned.contains(at)) return styled({}, "~ ");
  return styled(fmt::emphasis::faint, overhead.covered.contains(at) ? ": " : ". ");
}

std::string draw_ruler(Position you, size_t margin) {
  std::string ruler;
  for (int32_t x = you.x - reach_x; x <= you.x + reach_x; ++x) {
    if (x % ruler_step != 0) continue;
    ruler.resize(margin + 2 * static_cast<size_t>(x - you.x + reach_x), ' ');
    ruler += std::to_string(x);
  }
  return ruler + '\n';
}

std::string draw_legend(const v1::Content& content, const Legend& legend) {
  std::string text;
  size_t width = 0;
  for (const auto& [id, symbol] : legend) width = std::max(width, content.types(id).name().size());
  for (const auto& [id, symbol] : legend) {
    const std::string glyph = symbol.lines != nullptr ? std::string((*symbol.lines)[east_and_west])
                                                      : std::string(1, symbol.letter);
    text += fmt::format("{} {:{}}  {}\n", glyph, printable(content.types(id).name()), width,
                        describe_type(content, content.types(id)));
  }
  return text + (legend.empty() ? "@ you\n" : "@ you   ! below 100%   x switched off\n");
}

// Most maps have none of these signs, so each is explained only where it is needed.
std::string explain_signs(const Overhead& overhead, bool has_arrows) {
  std::string text;
  if (!overhead.spanned.empty()) text += "* has long links   ~ a long link\n";
  if (!overhead.covered.empty()) text += ": covered by a pole\n";
  if (has_arrows) text += "→ ← ↓ ↑ a one-way face   ⊙ one that leads up   ⊗ one that leads down\n";
  return text;
}

std::string list_other_heights(const client::Mirror& mirror, int32_t shown) {
  std::vector<int32_t> heights;
  for (const auto& [y, count] : blocks_by_height(mirror)) {
    if (y != shown) heights.push_back(y);
  }
  if (heights.empty()) return "";
  if (heights.size() > max_heights_listed) {
    return fmt::format("More blocks are in view from y {} to {}.\n", heights.front(),
                       heights.back());
  }
  return fmt::format("More blocks are in view at y {}.\n", fmt::join(heights, ", "));
}

}  // namespace

std::string draw_map(const client::Mirror& mirror, Position you, bool colour) {
  const Legend legend = make_legend(mirror, you);
  const Position reach{reach_x, 0, reach_z};
  const Overhead overhead = look_overhead(mirror, you - reach, you + reach);
  const size_t margin =
      std::max(std::to_string(you.z - reach_z).size(), std::to_string(you.z + reach_z).size());
  std::string text =
      fmt::format("You are at {} in {}, at tick {}{}. East is +x, south is +z.\n", to_string(you),
                  quote(mirror.world()), mirror.tick(), mirror.frozen() ? " (frozen)" : "");
  text += draw_ruler(you, margin + 1);
  bool has_arrows = false;
  for (int32_t z = you.z - reach_z; z <= you.z + reach_z; ++z) {
    text += fmt::format("{:>{}} ", z, margin);
    for (int32_t x = you.x - reach_x; x <= you.x + reach_x; ++x) {
      text += draw_cell(mirror, {x, you.y, z}, you, legend, overhead, colour);
      has_arrows |= one_way(mirror, {x, you.y, z}).has_value();
    }
    text += '\n';
  }
  return text + draw_legend(mirror.content(), legend) + explain_signs(overhead, has_arrows) +
         list_other_heights(mirror, you.y);
}

std::optional<int32_t> busiest_height(const client::Mirror& mirror) {
  const std::map<int32_t, size_t> counts = blocks_by_height(mirror);
  if (counts.empty()) return std::nullopt;
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

}  // namespace busbar::terminal
