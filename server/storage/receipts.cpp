#include "server/storage/receipts.hpp"

#include <algorithm>

namespace busbar::storage {
namespace {

// Each is no less than it takes in a save.
constexpr size_t client_overhead_bytes = 256;
constexpr size_t result_overhead_bytes = 96;

std::string player_of(const std::string& client) { return client.substr(0, client.find(' ')); }

}  // namespace

void Receipts::Client::forget_up_to(uint64_t number) {
  forgotten = std::max(forgotten, number);
  for (; !results.empty() && results.begin()->first <= forgotten; results.erase(results.begin()))
    bytes -= result_overhead_bytes + results.begin()->second.size();
}

void Receipts::add(const Receipt& receipt) {
  const auto [entry, is_new] = clients_.try_emplace(receipt.client);
  Client& client = entry->second;
  if (!is_new) list(receipt.client, client, false);
  client.trusted = receipt.trusted;
  client.heard = ++last_heard_;
  client.last = std::max({client.last, receipt.number, receipt.seen});
  client.forget_up_to(receipt.seen);
  if (!receipt.result.empty()) {
    while (client.bytes > max_bytes_a_client(client.trusted))
      client.forget_up_to(client.results.begin()->first);
    if (client.results.emplace(receipt.number, receipt.result).second)
      client.bytes += result_overhead_bytes + receipt.result.size();
  }
  list(receipt.client, client, true);

  Room& room = room_of(receipt.trusted);
  if (const Player& own = room.players.at(player_of(receipt.client));
      own.past.size() > max_past_clients)
    forget(own.past.begin()->second);
  while (room.bytes > max_bytes(receipt.trusted)) {
    const Player& largest = room.players.at(room.by_bytes.rbegin()->second);
    forget((largest.with_results.empty() || largest.past.size() > max_past_clients
                ? largest.past
                : largest.with_results)
               .begin()
               ->second);
  }
}

void Receipts::list(const std::string& name, const Client& client, bool listed) {
  Room& room = room_of(client.trusted);
  const std::string player_name = player_of(name);
  Player& player = room.players[player_name];
  room.by_bytes.erase({player.bytes, player_name});
  const size_t bytes = client_overhead_bytes + client.bytes;
  for (size_t* total : {&room.bytes, &player.bytes})
    *total = listed ? *total + bytes : *total - bytes;

  auto& clients = client.results.empty() ? player.past : player.with_results;
  if (listed) {
    clients[client.heard] = name;
  } else {
    clients.erase(client.heard);
  }
  if (player.bytes > 0) {
    room.by_bytes.insert({player.bytes, player_name});
  } else {
    room.players.erase(player_name);
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the caller's string is erased on the way.
void Receipts::forget(std::string name) {
  Client& client = clients_.at(name);
  list(name, client, false);
  if (client.results.empty()) {
    clients_.erase(name);
    return;
  }
  client.forget_up_to(client.last);
  list(name, client, true);
}

std::optional<Result<std::string_view>> Receipts::find(const std::string& client,
                                                       uint64_t number) const {
  const auto entry = clients_.find(client);
  if (entry == clients_.end() || number > entry->second.last) return std::nullopt;
  if (number <= entry->second.forgotten) {
    return fail(ErrorCode::too_old,
                "the request is too old to tell whether it ran, and was not run now");
  }
  const auto result = entry->second.results.find(number);
  if (result != entry->second.results.end()) return std::string_view(result->second);
  return fail(ErrorCode::busy, "the request did not run in its turn; send it under a new number");
}

bool Receipts::has_room(const std::string& client, uint64_t seen) const {
  const auto entry = clients_.find(client);
  if (entry == clients_.end()) return true;
  const size_t limit = max_bytes_a_client(entry->second.trusted);
  size_t bytes = entry->second.bytes;
  for (const auto& [number, result] : entry->second.results) {
    if (bytes <= limit || number > seen) break;
    bytes -= result_overhead_bytes + result.size();
  }
  return bytes <= limit;
}

std::vector<Receipt> Receipts::all() const {
  absl::btree_map<uint64_t, const std::string*> by_age;
  for (const auto& [name, client] : clients_) by_age[client.heard] = &name;
  std::vector<Receipt> all;
  for (const auto& [heard, name] : by_age) {
    const Client& client = clients_.at(*name);
    for (const auto& [number, result] : client.results)
      all.push_back({*name, number, client.forgotten, result, client.trusted});
    if (!client.results.contains(client.last))
      all.push_back({*name, client.last, client.forgotten, "", client.trusted});
  }
  return all;
}

void write_receipt(format::Writer& out, const Receipt& receipt) {
  namespace own = format::field::receipt;
  out.text(own::client, receipt.client);
  out.number(own::number, receipt.number);
  out.number(own::seen, receipt.seen);
  out.text(own::result, receipt.result);
  out.number(own::trusted, receipt.trusted);
}

Receipt read_receipt(format::Reader in) {
  namespace own = format::field::receipt;
  return {std::string(in.bytes(own::client)), in.number(own::number), in.number(own::seen),
          std::string(in.bytes(own::result)), in.flag(own::trusted)};
}

}  // namespace busbar::storage
