// A game's calls of the C library. Each byte makes one choice.

#include <string_view>
#include <utility>

#include "tests/library/kit/random_game.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  std::string_view rest(data, size);
  busbar::library::RandomGame game([&](uint32_t count) {
    return rest.empty() ? 0 : static_cast<uint8_t>(std::exchange(rest, rest.substr(1))[0]) % count;
  });
  while (!rest.empty()) game.act();
  return 0;
}
