#include "server/storage/receipts.hpp"

#include <algorithm>

namespace busbar::storage {
namespace {

constexpr size_t client_overhead_bytes = 256;
constexpr size_t result_overhead_bytes = 48;

}  // namespace

void Receipts::add(const Receipt& receipt) {
  const auto [entry, is_new] = clients_.try_emplace(receipt.client);
  Client& client = entry->second;
  if (is_new) bytes_ += client_overhead_bytes;
  by_age_.erase(client.heard);
  client.heard = ++last_heard_;
  by_age_.emplace(client.heard, receipt.client);

  bytes_ -= client.bytes;
  if (receipt.number != 0 && client.results.emplace(receipt.number, receipt.result).second) {
    client.bytes += result_overhead_bytes + receipt.result.size();
  }
  client.forgotten = std::max(client.forgotten, receipt.seen);
  while (!client.results.empty()) {
    const auto oldest = client.results.begin();
    if (oldest->first > client.forgotten && client.bytes <= max_bytes_a_client) break;
    client.forgotten = std::max(client.forgotten, oldest->first);
    client.bytes -= result_overhead_bytes + oldest->second.size();
    client.results.erase(oldest);
  }
  bytes_ += client.bytes;

  while (bytes_ > max_bytes) {
    bytes_ -= client_overhead_bytes + clients_.extract(by_age_.begin()->second).mapped().bytes;
    by_age_.erase(by_age_.begin());
  }
}

std::optional<std::string_view> Receipts::find(const std::string& client, uint64_t number) const {
  const auto entry = clients_.find(client);
  if (entry == clients_.end()) return std::nullopt;
  if (number <= entry->second.forgotten) return "";
  const auto result = entry->second.results.find(number);
  if (result == entry->second.results.end()) return std::nullopt;
  return result->second;
}

std::vector<Receipt> Receipts::all() const {
  std::vector<Receipt> all;
  for (const auto& [heard, name] : by_age_) {
    const Client& client = clients_.at(name);
    if (client.results.empty()) all.push_back({name, 0, client.forgotten});
    for (const auto& [number, result] : client.results) {
      all.push_back({name, number, client.forgotten, result});
    }
  }
  return all;
}

void encode_receipt(const Receipt& receipt, save::v1::Receipt& out) {
  out.set_client(receipt.client);
  out.set_number(receipt.number);
  out.set_seen(receipt.seen);
  out.set_result(receipt.result);
}

Receipt decode_receipt(const save::v1::Receipt& message) {
  return {message.client(), message.number(), message.seen(), message.result()};
}

}  // namespace busbar::storage
