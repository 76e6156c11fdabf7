#include "server/net/admin/rcon_format.hpp"

#include <fmt/core.h>

#include <boost/endian/conversion.hpp>
#include <vector>

#include "common/text.hpp"

namespace busbar::net::rcon {
namespace {

constexpr size_t number_bytes = 4;
constexpr std::string_view terminator("\0\0", 2);
constexpr size_t overhead_bytes = 2 * number_bytes + terminator.size();
constexpr size_t page_bytes = max_body_bytes - 100;  // The rest is for the footer.

void append_number(std::string& out, int32_t number) {
  out.resize(out.size() + number_bytes);
  boost::endian::store_little_s32(reinterpret_cast<unsigned char*>(&out[out.size() - number_bytes]),
                                  number);
}

int32_t take_number(std::string_view& bytes) {
  const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
  bytes.remove_prefix(number_bytes);
  return boost::endian::load_little_s32(start);
}

std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(word.size());
  return word;
}

std::vector<std::string_view> cut_into_pages(std::string_view text) {
  std::vector<std::string_view> pages;
  while (text.size() > page_bytes) {
    size_t end = text.rfind('\n', page_bytes);
    if (end == std::string_view::npos) end = text.find('\n');
    if (end == std::string_view::npos) break;
    pages.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pages.push_back(text);
  return pages;
}

}  // namespace

std::string encode(const Packet& packet) {
  std::string bytes;
  std::string_view rest = packet.body;
  do {
    const std::string_view part = rest.substr(0, max_body_bytes);
    rest.remove_prefix(part.size());
    append_number(bytes, static_cast<int32_t>(part.size() + overhead_bytes));
    append_number(bytes, packet.id);
    append_number(bytes, std::to_underlying(packet.type));
    bytes.append(part).append(terminator);
  } while (!rest.empty());
  return bytes;
}

void Reader::feed(std::string_view bytes) {
  buffer_.erase(0, std::exchange(consumed_, 0));
  buffer_.append(bytes);
}

Result<std::optional<Packet>> Reader::next(size_t body_limit) {
  std::string_view unread = std::string_view(buffer_).substr(consumed_);
  if (unread.size() < number_bytes) return std::nullopt;
  const size_t length = static_cast<uint32_t>(take_number(unread));
  if (length < overhead_bytes || length > overhead_bytes + body_limit) {
    return fail(ErrorCode::malformed,
                fmt::format("a packet's length is {}, and not {} to {}", length, overhead_bytes,
                            overhead_bytes + body_limit));
  }
  if (unread.size() < length) return std::nullopt;
  consumed_ += number_bytes + length;

  Packet packet;
  packet.id = take_number(unread);
  packet.type = static_cast<Type>(take_number(unread));
  const std::string_view body = unread.substr(0, length - overhead_bytes);
  packet.body = body.substr(0, body.find('\0'));  // It is a string of C's.
  return packet;
}

Result<PagedCommand> parse_paged(std::string_view line) {
  std::string_view rest = line;
  const std::string_view first = take_word(rest);
  if (!same_word(first, "page") && !same_word(first, "/page"))
    return PagedCommand{std::string(line)};
  const std::string_view number = take_word(rest);
  if (rest.empty()) return invalid("usage: page N COMMAND...");
  const auto page = static_cast<size_t>(TRY(parse_integer(number, "N", 1, INT32_MAX)));
  return PagedCommand{std::string(rest), page};
}

Result<std::string> page_of(std::string_view text, size_t page) {
  const std::vector<std::string_view> pages = cut_into_pages(text);
  if (page > pages.size()) return invalid(fmt::format("the last page is {}", pages.size()));
  if (pages.size() == 1) return std::string(text);
  std::string shown = fmt::format("{}\npage {} of {}", pages[page - 1], page, pages.size());
  if (page < pages.size())
    shown += fmt::format("; put 'page {}' before the command for the next", page + 1);
  return shown;
}

}  // namespace busbar::net::rcon
