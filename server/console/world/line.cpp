#include "server/console/world/line.hpp"

#include <fmt/core.h>

namespace busbar::console {

Result<std::string_view> text_of_line(std::string_view line) {
  if (line.size() > max_line_bytes) {
    return fail(ErrorCode::too_large,
                fmt::format("the line is longer than {} bytes", max_line_bytes));
  }
  if (line.contains('\0'))
    return invalid("the line is not text in UTF-8; was the file saved as UTF-16?");
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return line;
}

}  // namespace busbar::console
