// Lines for the console, on a host that keeps its worlds in memory.

#include <spdlog/spdlog.h>

#include <algorithm>
#include <ranges>

#include "common/text.hpp"
#include "server/console/registry.hpp"
#include "server/console/world/command.hpp"
#include "tests/fuzz/sample.hpp"

namespace busbar::fuzz {
namespace {

bool has_digits_in_a_row(std::string_view line, int count) {
  const auto is_digit = [](char c, char /*any*/) { return c >= '0' && c <= '9'; };
  return std::search_n(line.begin(), line.end(), count, '0', is_digit) != line.end();
}

// `backup` writes files, and an admin may well ask for hours of work.
bool is_harmless(std::string_view line) {
  const std::string text = lower_case(line);
  const bool has_area = text.contains("fill") || text.contains("place") || text.contains("copy") ||
                        text.contains("move");
  return !text.contains("backup") && !(has_area && has_digits_in_a_row(text, 2)) &&
         !(text.contains("tick") && has_digits_in_a_row(text, 3));
}

void run_lines(std::string_view text) {
  static const console::Registry registry;
  static const host::HostConfig settings{.content = *sample_content(), .frozen = true};
  spdlog::set_level(spdlog::level::off);
  const auto host = host::Host::open(settings).value();
  console::Session session{*host};
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line(part.begin(), part.end());
    std::ignore = registry.complete(session, line);
    const auto answer = is_harmless(line) ? registry.execute(session, line) : std::nullopt;
    if (!answer) continue;
    require(console::Json::accept(console::render_json(*answer)), "an answer must be JSON");
    if (*answer) console::render_text(**answer);
  }
  const Result<console::Answer> books = registry.execute(session, "audit").value();
  require(books || !books.error().message.contains("ledger"), "the ledger must balance");
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  busbar::fuzz::run_lines({data, size});
  return 0;
}
