#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "busbar/save/v1/save.pb.h"

namespace busbar::storage {

// That a client's request was applied, and with what result.
struct Receipt {
  std::string client;
  uint64_t number = 0;  // 0 if it only tells of `seen`.
  uint64_t seen = 0;    // Up to this number, the results need not be kept.
  std::string result;   // Opaque.
};

void encode_receipt(const Receipt& receipt, save::v1::Receipt& out);
Receipt decode_receipt(const save::v1::Receipt& message);

// Remembers the requests that were applied, so that one that is sent again is not. Past its bounds
// it forgets a client's oldest results, and then the clients that were heard from least recently.
class Receipts {
 public:
  static constexpr size_t max_bytes_a_client = size_t{256} << 10;
  static constexpr size_t max_bytes = size_t{16} << 20;

  void add(const Receipt& receipt);

  // Nothing if the request is new. Otherwise its result, or empty text if that is forgotten.
  [[nodiscard]] std::optional<std::string_view> find(const std::string& client,
                                                     uint64_t number) const;

  // Adding these, in order, to new receipts gives the same again.
  [[nodiscard]] std::vector<Receipt> all() const;

 private:
  struct Client {
    uint64_t heard = 0;
    uint64_t forgotten = 0;  // Results up to this number are gone.
    size_t bytes = 0;
    absl::btree_map<uint64_t, std::string> results;
  };

  absl::flat_hash_map<std::string, Client> clients_;
  absl::btree_map<uint64_t, std::string> by_age_;
  uint64_t last_heard_ = 0;
  size_t bytes_ = 0;
};

}  // namespace busbar::storage
