#pragma once

// Where worlds are, and the operations that change it: on one server, or in a cluster.

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/host/hosted_world.hpp"

namespace busbar::host {

inline constexpr std::string_view default_world_name = "world";

// Where clients reach a node of a cluster.
struct NodeAddress {
  std::string name;
  std::string host;
  uint16_t port = 0;
  std::string url;  // Of its browser client, if it has one.
};

// With neither `hosted` nor `elsewhere` it is about to open here: ask again soon.
struct WorldLocation {
  std::string world;
  std::shared_ptr<HostedWorld> hosted;
  std::optional<NodeAddress> elsewhere;

  [[nodiscard]] bool is_opening() const { return !hosted && !elsewhere; }
};

// For how long a join or a command waits for a world that is opening.
inline constexpr std::chrono::seconds opening_timeout(5);

// Why one who waits no longer, or cannot go elsewhere, does not get the world.
Error absence(const WorldLocation& location);

struct Listing {
  struct Owner {
    std::string node;
    int64_t epoch = 0;
    bool available = false;  // The node is up, and has the world's present copy.
  };

  std::string name;
  bool loaded = false;
  std::optional<Owner> owner;  // In a cluster.
  std::string failure;         // Why this server could not open it, if so.
};

// Any thread may call it, but none of a world's own. The const methods never wait. Names match in
// any letter case, and an empty one is the default world's.
class Directory {
 public:
  virtual ~Directory() = default;

  [[nodiscard]] virtual Result<WorldLocation> locate(std::string_view name) const = 0;
  [[nodiscard]] virtual std::vector<Listing> list() const = 0;
  // "world", or if there is none of that name, the first.
  [[nodiscard]] virtual std::string default_world() const = 0;
  // Fails while the server has yet to learn which worlds are its own.
  [[nodiscard]] virtual Result<> check_ready() const = 0;
  // Those that are up. None outside a cluster.
  [[nodiscard]] virtual std::vector<NodeAddress> nodes() const = 0;

  // Without a node, on the least loaded one. It gives the node's name, if it has one.
  virtual Result<std::string> create(const std::string& name, std::string_view node) = 0;
  // On this server, from a world that it has read.
  virtual Result<> import_world(const std::string& name, Simulation world) = 0;
  virtual Result<> load(std::string_view name) = 0;
  virtual Result<> unload(std::string_view name) = 0;
  virtual Result<> remove(std::string_view name) = 0;
};

// Like `locate`, but it waits for a world that is opening, and then fails.
Result<WorldLocation> await_location(const Directory& directory, std::string_view name);

std::unexpected<Error> no_cluster();

class Host;

// That of a server by itself: the worlds of its data folder.
std::unique_ptr<Directory> local_directory(Host& host);

}  // namespace busbar::host
