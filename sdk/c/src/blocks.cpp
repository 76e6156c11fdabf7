// The edits of blocks.

#include "sdk/c/src/world.hpp"

namespace busbar::library {
namespace {

// Reads a game's indices into a section, a brick at a time.
class SectionReader {
 public:
  SectionReader(const Content& content, std::span<const busbar_block> palette,
                const uint16_t* indices)
      : content_(content), palette_(palette), indices_(indices) {}

  Result<Section> read() {
    Section section;
    for (int number = 0; number < 64; ++number) {
      const auto [x, y, z] = position_in_brick({}, number);
      TRY(read_brick({4 * x, 4 * y, 4 * z}, section));
    }
    return section;
  }

 private:
  Result<> read_brick(Position brick, Section& section) {
    std::array<uint16_t, 64> indices{};
    for (int bit = 0; bit < 64; ++bit)
      indices[bit] = indices_[index_in_section(position_in_brick(brick, bit))];
    for (Bitboard rest = ~Bitboard{0}; rest != 0;) {
      const uint16_t index = indices[std::countr_zero(rest)];
      Bitboard alike = 0;
      for (int bit = 0; bit < 64; ++bit) alike |= Bitboard{indices[bit] == index} << bit;
      rest &= ~alike;
      const Block block = TRY(block_of(index));
      if (block.type != air) section.set({brick, alike}, block);
    }
    return {};
  }

  [[nodiscard]] Result<Block> block_of(uint16_t index) const {
    if (index < palette_.size())
      return in_entry("palette", index, block_from(content_, palette_[index]));
    return invalid(
        fmt::format("an index is {}, and the palette has only {} entries", index, palette_.size()));
  }

  const Content& content_;
  std::span<const busbar_block> palette_;
  const uint16_t* indices_;
};

Result<> set_link(busbar_world& world, const busbar_position* a, const busbar_position* b,
                  bool linked) {
  TRY(check_not_null({{"a", a}, {"b", b}}));
  TRY(apply_as_game(world, SetLink{from_c(*a), from_c(*b), linked}));
  return {};
}

}  // namespace
}  // namespace busbar::library

using namespace busbar;
using namespace busbar::library;

busbar_result busbar_place(busbar_world* world, const busbar_placement* placements, size_t count) {
  return guarded(world, [&]() -> Result<> {
    std::vector<std::pair<Position, Block>> corners;
    for (const auto& [position, block] : TRY(array_of("placements", placements, count))) {
      corners.emplace_back(from_c(position), TRY(in_entry("placements", corners.size(),
                                                          block_from(*world->content, block))));
    }
    return world->simulation.place_blocks(corners);
  });
}

busbar_result busbar_set_section(busbar_world* world, int32_t x, int32_t y, int32_t z,
                                 const busbar_block* palette, size_t palette_count,
                                 const uint16_t* indices) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"indices", indices}}));
    TRY(check_inside_world({x, y, z}));
    SectionReader reader(*world->content, TRY(array_of("palette", palette, palette_count)),
                         indices);
    return world->simulation.set_section(section_of({x, y, z}), TRY(reader.read()));
  });
}

busbar_result busbar_set(busbar_world* world, int32_t x, int32_t y, int32_t z, const char* property,
                         const char* value) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"property", property}, {"value", value}}));
    TRY(apply_as_game(*world, SetProperty{{x, y, z}, property, value}));
    return {};
  });
}

busbar_result busbar_link(busbar_world* world, const busbar_position* a, const busbar_position* b) {
  return guarded(world, [&] { return set_link(*world, a, b, true); });
}

busbar_result busbar_unlink(busbar_world* world, const busbar_position* a,
                            const busbar_position* b) {
  return guarded(world, [&] { return set_link(*world, a, b, false); });
}

busbar_result busbar_move(busbar_world* world, const busbar_box* box, int32_t x, int32_t y,
                          int32_t z) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"box", box}}));
    TRY(apply_as_game(*world, Move{from_c(box->from), from_c(box->to), {x, y, z}}));
    return {};
  });
}
