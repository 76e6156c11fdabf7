// An RCON client's bytes: cut into packets, which are read as commands and paged as replies.

#include <cstdlib>

#include "server/net/admin/rcon_format.hpp"

namespace busbar::fuzz {
namespace {

namespace rcon = net::rcon;

void require(bool condition) {
  if (!condition) std::abort();
}

// The packets of a reply add up to it.
void check_round_trip(const rcon::Packet& packet) {
  rcon::Reader reader;
  reader.feed(rcon::encode(packet));
  std::string body;
  do {
    const rcon::Packet part = reader.next(rcon::max_body_bytes).value().value();
    require(part.id == packet.id && part.type == packet.type);
    body += part.body;
  } while (reader.unread_bytes() > 0);
  require(body == packet.body);
}

// The pages of a text add up to it, and only a single line makes one too long.
void check_pages(const std::string& text) {
  if (!rcon::page_of(text, 2)) return require(rcon::page_of(text, 1).value() == text);
  std::string joined;
  for (size_t number = 1; const Result<std::string> page = rcon::page_of(text, number); ++number) {
    const std::string lines = page->substr(0, page->rfind('\n'));
    require(page->size() < rcon::max_body_bytes || !lines.contains('\n'));
    joined += lines + '\n';
  }
  require(joined == text + '\n');
}

void run_packet(rcon::Packet packet) {
  if (const auto paged = rcon::parse_paged(packet.body))
    require(paged->page > 0 && packet.body.ends_with(paged->command));
  // Inputs are short, so each byte stands for a run of them.
  for (const char byte : std::exchange(packet.body, {}))
    packet.body.append(byte == '\n' ? 1 : static_cast<uint8_t>(byte), byte);
  check_round_trip(packet);
  check_pages(packet.body);
}

void run_stream(std::string_view bytes) {
  if (bytes.empty()) return;
  const size_t piece_bytes = 1 + static_cast<uint8_t>(bytes[0]);
  rcon::Reader reader;
  for (size_t at = 1; at < bytes.size(); at += piece_bytes) {
    reader.feed(bytes.substr(at, piece_bytes));
    auto packet = reader.next(256);
    for (; packet && *packet; packet = reader.next(256)) run_packet(**packet);
    if (!packet) break;
  }
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  busbar::fuzz::run_stream({data, size});
  return 0;
}
