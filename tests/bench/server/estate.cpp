#include "tests/bench/server/estate.hpp"

#include <fmt/core.h>

#include <cmath>
#include <fstream>

namespace busbar::bench {
namespace {

constexpr Position comb_pitch{102, 3, 20};
constexpr int32_t winding_y = 32;
constexpr int32_t winding_layers = 8;

// Console commands, with positions from the corner of the first plot.
class Script {
 public:
  explicit Script(const std::filesystem::path& path) : out_(path) {}

  void fill(Position from, Position to, std::string_view type) {
    add(fmt::format("fill {} {} {}", at(from), at(to), type));
  }
  void copy(Position from, Position to) { add(fmt::format("copy {} {} part", at(from), at(to))); }
  void paste(Position corner) { add("paste part " + at(corner)); }
  void add(const std::string& line) { out_ << line << '\n'; }

 private:
  static std::string at(Position offset) {
    return to_string(bot::plot_corner(0, 1, false) + offset);
  }

  std::ofstream out_;
};

void build_combs(Script& script, int32_t count, int32_t side) {
  constexpr std::array types{"generator", "furnace", "lamp",      "furnace", "generator", "lamp",
                             "furnace",   "lamp",    "generator", "furnace", "battery"};
  constexpr Position first{0, 2, 0};
  script.fill(first + Position{100, 0, 0}, first + Position{100, 0, 18}, "wire");
  for (int32_t z = 0; z < comb_pitch.z; z += 2) {
    script.fill(first + Position{0, 0, z}, first + Position{99, 0, z}, "wire");
    for (Position at = first + Position{4, 1, z}; const char* type : types) {
      script.fill(at, at, type);
      at.x += 9;
    }
  }
  script.copy(first, first + Position{100, 1, 18});
  const int32_t columns = side / comb_pitch.x;
  const int32_t rows = side / comb_pitch.z;
  for (int32_t i = 1; i < count; ++i) {
    script.paste(first + Position{i % columns * comb_pitch.x, i / columns / rows * comb_pitch.y,
                                  i / columns % rows * comb_pitch.z});
  }
}

void build_winding(Script& script, int32_t width) {
  for (int32_t z = 0; z < width; z += 2) {
    script.fill({0, winding_y, z}, {width - 1, winding_y, z}, "wire");
    const Position bend{z % 4 == 0 ? width - 1 : 0, winding_y, z + 1};
    if (z + 2 < width) script.fill(bend, bend, "wire");
  }
  for (int32_t i = 0, count = width * width / 2000; i < count; ++i) {
    const Position machine{width / 2, winding_y, i * (width / 2) / count * 2 + 1};
    script.fill(machine, machine, i % 3 == 0 ? "generator" : "furnace");
  }
  script.copy({0, winding_y, 0}, {width - 1, winding_y, width - 1});
  for (int32_t layer = 1; layer < winding_layers; ++layer) {
    script.paste({0, winding_y + 2 * layer, 0});
    const Position post{0, winding_y + 2 * layer - 1, layer % 2 == 0 ? 0 : width - 2};
    script.fill(post, post, "wire");
  }
}

// A mesh of wire under the plots' trunks and along their east sides, with the machines below it.
void build_one_grid(Script& script, int32_t plots) {
  constexpr std::array types{"generator", "furnace", "lamp", "furnace",
                             "lamp",      "furnace", "lamp", "battery"};
  script.fill({0, -1, 12}, {23, -1, 12}, "wire");
  script.fill({23, -1, 0}, {23, -1, 23}, "wire");
  for (int32_t i = 0; i < 40; ++i) {
    const Position at = i < 20 ? Position{i, -2, 12} : Position{23, -2, i - 20};
    script.fill(at, at, types[i % types.size()]);
  }
  script.copy({0, -2, 0}, {23, -1, 23});
  const auto columns = static_cast<int32_t>(std::ceil(std::sqrt(plots)));
  for (int32_t plot = 0; plot < plots; ++plot) {
    const Position corner{plot % columns * 24, -2, plot / columns * 24};
    if (plot > 0) script.paste(corner);
    const Position crossing = corner + Position{22, 1, 0};
    if (plot % 2 == 0) script.fill(crossing, crossing, "reactor priority=-1");
  }
}

}  // namespace

Estate::Estate(uint32_t size, Plan plan) {
  const std::filesystem::path path = data.path() / "build.busbar";
  {
    Script script(path);
    script.add("world option keep_loaded true");
    if (plan == Plan::one_grid) {
      build_one_grid(script, static_cast<int32_t>(size));
      conduits = 47 * int64_t{size};
      machines = 40 * int64_t{size} + (size + 1) / 2;
    } else {
      const double scale = static_cast<double>(size) / full_size;
      const auto combs = static_cast<int32_t>(9100 * scale);
      winding_width = 4 * static_cast<int32_t>(std::ceil(125 * std::sqrt(scale)));
      conduits = 1019 * int64_t{combs} +
                 int64_t{winding_layers} * (winding_width + 1) * winding_width / 2 - 1;
      machines =
          110 * int64_t{combs} + int64_t{winding_layers} * (winding_width * winding_width / 2000);
      build_combs(script, combs, 24 * static_cast<int32_t>(std::ceil(std::sqrt(size))));
      build_winding(script, winding_width);
    }
    script.add("chunk unpin all\ntick step 100000");
  }
  test::Process builder({test::program("busbar"), "run", "--data", data.path(), path});
  if (builder.await_exit() != 0) throw std::runtime_error(builder.log());
}

Position Estate::winding_wire(bot::Random& random) const {
  const auto below = [&](int32_t bound) { return static_cast<int32_t>(random() % bound); };
  return bot::plot_corner(0, 1, false) + Position{below(winding_width),
                                                  winding_y + 2 * below(winding_layers),
                                                  2 * below(winding_width / 2)};
}

}  // namespace busbar::bench
