// Apart from the rest of text.hpp, since the library that games link uses no files.

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "common/text.hpp"

namespace busbar {

Result<std::string> read_file(const std::string& path, size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text(max_bytes + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) {
    return fail(ErrorCode::not_found,
                fmt::format("{}: {}", path, std::generic_category().message(errno)));
  }
  text.resize(file.gcount());
  if (text.size() > max_bytes) {
    return fail(ErrorCode::too_large, fmt::format("{}: larger than {} bytes", path, max_bytes));
  }
  return text;
}

}  // namespace busbar
