// The browser client's files, built into the program.
#pragma once

#include <span>
#include <string_view>

namespace busbar::web {

struct Asset {
  std::string_view path;  // As in a URL: "/index.html".
  std::string_view content_type;
  std::string_view body;
};

std::span<const Asset> assets();

}  // namespace busbar::web
