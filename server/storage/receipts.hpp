#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"
#include "server/format/message.hpp"

namespace busbar::storage {

// That a client's request was answered, and with what.
struct Receipt {
  std::string client;   // Its player's name, a space, and its id.
  uint64_t number = 0;  // 0 if it only tells of `seen`.
  uint64_t seen = 0;    // Up to this number, the results need not be kept.
  std::string result;   // Opaque. Empty if the request was refused.
  bool trusted = false;
};

void write_receipt(format::Writer& out, const Receipt& receipt);
Receipt read_receipt(format::Reader in);

// Remembers what became of each client's requests, so that none runs twice, or after a later one.
//
// Builders and trusted clients each have room of their own. When that is full, the player who uses
// the most loses results, from the client that was heard from least recently. The number of that
// client's last request stays, and shows which requests are too old to know.
class Receipts {
 public:
  // Enough for all that a client may have unanswered under the default limits.
  static constexpr size_t max_bytes_a_client(bool trusted) {
    return size_t{1} << (trusted ? 24 : 19);
  }
  static constexpr size_t max_bytes(bool trusted) { return size_t{1} << (trusted ? 26 : 25); }
  static constexpr size_t max_past_clients = 4096;  // Of one player, whose results are all gone.

  void add(const Receipt& receipt);

  // Nothing if the request is new. Otherwise its first result, or why it has none.
  [[nodiscard]] std::optional<Result<std::string_view>> find(const std::string& client,
                                                             uint64_t number) const;
  // Whether another result would push out none that is later than `seen`.
  [[nodiscard]] bool has_room(const std::string& client, uint64_t seen) const;

  // Adding these, in order, to new receipts gives the same again.
  [[nodiscard]] std::vector<Receipt> all() const;

 private:
  struct Client {
    bool trusted = false;
    uint64_t heard = 0;
    uint64_t forgotten = 0;  // Results up to this number are gone.
    uint64_t last = 0;
    size_t bytes = 0;
    absl::btree_map<uint64_t, std::string> results;

    void forget_up_to(uint64_t number);
  };
  struct Player {
    size_t bytes = 0;
    // Its clients, by when they were heard from.
    absl::btree_map<uint64_t, std::string> with_results;
    absl::btree_map<uint64_t, std::string> past;
  };
  struct Room {
    size_t bytes = 0;
    absl::flat_hash_map<std::string, Player> players;
    absl::btree_set<std::pair<size_t, std::string>> by_bytes;
  };

  Room& room_of(bool trusted) { return rooms_[trusted ? 1 : 0]; }
  // Enters a client in its room, or takes it out so that it can change.
  void list(const std::string& name, const Client& client, bool listed);
  // Forgets the results of a client that has some, and otherwise the client.
  void forget(std::string name);

  absl::flat_hash_map<std::string, Client> clients_;
  std::array<Room, 2> rooms_;
  uint64_t last_heard_ = 0;
};

}  // namespace busbar::storage
