#include "server/net/transport/proxies.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <ranges>

#include "common/arguments.hpp"
#include "common/text.hpp"
#include "server/net/transport/sockets.hpp"

namespace busbar::net {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view text_signature = "PROXY ";
constexpr std::string_view binary_signature = "\r\n\r\n\0\r\nQUIT\n"sv;

std::unexpected<Error> bad_header() {
  return fail(ErrorCode::malformed, "a PROXY header is cut short or damaged");
}

// "PROXY TCP4 SOURCE DESTINATION SOURCE_PORT DESTINATION_PORT", or "PROXY UNKNOWN".
Result<ProxyHeader> parse_text_header(std::string_view start) {
  const size_t end = start.find("\r\n");
  if (end == std::string_view::npos) return bad_header();
  const Words words = split_words(start.substr(0, end));
  if (words.size() > 1 && words[1] == "UNKNOWN") return ProxyHeader{end + 2};
  if (words.size() != 6) return bad_header();
  const std::string address = TRY(parse_address(std::string(words[2]))).to_string();
  return ProxyHeader{end + 2, address};
}

template <typename Address>
Result<ProxyHeader> with_source(ProxyHeader header, std::string_view addresses) {
  typename Address::bytes_type bytes{};
  if (addresses.size() < bytes.size()) return bad_header();
  std::ranges::copy(addresses.substr(0, bytes.size()), bytes.begin());
  header.address = Address(bytes).to_string();
  return header;
}

// After the signature: version and command, family and transport, and the length of the rest.
Result<ProxyHeader> parse_binary_header(std::string_view start) {
  constexpr size_t fixed_bytes = 16;
  if (start.size() < fixed_bytes) return bad_header();
  const auto byte = [&](size_t index) -> size_t {
    return static_cast<unsigned char>(start[index]);
  };
  ProxyHeader header{fixed_bytes + (byte(14) << 8U | byte(15))};
  if (byte(12) >> 4U != 2 || start.size() < header.bytes) return bad_header();
  const std::string_view addresses = start.substr(fixed_bytes, header.bytes - fixed_bytes);
  const size_t family = (byte(12) & 15U) == 1 ? byte(13) >> 4U : 0;
  if (family == 1) return with_source<asio::ip::address_v4>(header, addresses);
  if (family == 2) return with_source<asio::ip::address_v6>(header, addresses);
  return header;
}

bool contains(const AddressRange& range, const AddressRange& one) {
  for (size_t bit = 0; bit < range.prefix_bits; ++bit) {
    if (((range.bytes[bit / 8] ^ one.bytes[bit / 8]) & (0x80U >> bit % 8)) != 0) return false;
  }
  return true;
}

}  // namespace

Result<AddressRange> parse_address_range(const std::string& text) {
  const size_t slash = text.find('/');
  const asio::ip::address address = TRY(parse_address(text.substr(0, slash)));
  const auto full =
      address.is_v4() ? make_address_v6(asio::ip::v4_mapped, address.to_v4()) : address.to_v6();
  AddressRange range{full.to_bytes()};
  if (slash == std::string::npos) return range;
  const int64_t own_bits = address.is_v4() ? 32 : 128;
  range.prefix_bits -=
      own_bits - TRY(parse_integer(text.substr(slash + 1), "the length of a prefix", 0, own_bits));
  return range;
}

bool is_in(const std::vector<AddressRange>& ranges, const std::string& address) {
  if (ranges.empty()) return false;
  const Result<AddressRange> one = parse_address_range(address);
  if (!one) return false;
  return std::ranges::any_of(ranges, [&](const auto& range) { return contains(range, *one); });
}

Peer identify(const std::vector<AddressRange>& proxies, const Peer& peer,
              const HttpRequest& request) {
  if (peer.route == Peer::Route::direct && request.shows_proxy)
    return {peer.address, Peer::Route::unknown_proxy};
  Peer nearest = peer;
  const std::vector<std::string> hops = absl::StrSplit(request.forwarded_for, ',');
  for (const std::string& hop : hops | std::views::reverse) {
    const auto address = parse_address(std::string(absl::StripAsciiWhitespace(hop)));
    if (!address || !is_in(proxies, nearest.address)) break;
    nearest = {address->to_string(), Peer::Route::forwarded};
  }
  return nearest;
}

Result<ProxyHeader> parse_proxy_header(std::string_view start) {
  if (start.starts_with(text_signature)) return parse_text_header(start);
  if (start.starts_with(binary_signature)) return parse_binary_header(start);
  return ProxyHeader();
}

}  // namespace busbar::net
