// Many bad clients at once, beside good ones. It asserts who is dropped, and only prints the
// rate of ticks and the memory that it saw.

#include <fmt/core.h>
#include <sys/resource.h>

#include <cstdlib>
#include <deque>
#include <fstream>
#include <map>
#include <random>

#include "tests/integration/fixture.hpp"
#include "tests/integration/raw_socket.hpp"

namespace busbar::test {
namespace {

namespace request = client::request;

constexpr size_t stalled_clients = 100;
constexpr size_t garbage_clients = 100;
constexpr size_t rejoining_clients = 1000;

int rounds() {
  const char* text = std::getenv("BUSBAR_FLOOD_ROUNDS");  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? std::stoi(text) : 2;
}

std::string memory_of(const Process& process) {
  std::ifstream status(fmt::format("/proc/{}/status", process.id()));
  std::map<std::string, long> kibibytes;
  for (std::string word; status >> word;) {
    if (word == "VmRSS:" || word == "VmHWM:") status >> kibibytes[word];
  }
  return fmt::format("{} MiB, at most {}", kibibytes["VmRSS:"] / 1024, kibibytes["VmHWM:"] / 1024);
}

std::string entrance(const std::string& name, ChunkPos centre, uint32_t radius) {
  return hello_frame(name) + request_frame(1, request::join()) +
         request_frame(2, request::view(centre, radius));
}

// Raw noise, or noise in a well-formed frame after a proper hello.
std::string garbage(std::mt19937& random) {
  std::string noise(1000, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  if (random() % 2 == 0) return noise;
  std::string bytes = hello_frame();
  append_frame_header(bytes, noise.size());
  return bytes + noise;
}

TEST(Flood, GoodClientsPlayOnBesideStalledNoisyAndRejoiningOnes) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &files), 0);

  const TemporaryFolder data;
  // The stalled clients fill their windows in the first round.
  Server server(data, configured(data, "[limits]\nsend_queue_bytes = 400000\nstall_seconds = 1"));
  Player player(server, "player");
  player.edit(power_line_to("lamp"));
  std::deque<RawSocket> stalled;
  for (size_t i = 0; i < stalled_clients; ++i)
    stalled.emplace_back(server).send(entrance("stalled", {9, 9}, 0));

  std::mt19937 random(1);
  for (int round = 1; round <= rounds(); ++round) {
    std::deque<RawSocket> rejoining;
    std::deque<RawSocket> noisy;
    for (size_t i = 0; i < rejoining_clients; ++i)
      rejoining.emplace_back(server).send(entrance("rejoining", {0, 0}, 2));
    for (size_t i = 0; i < garbage_clients; ++i) noisy.emplace_back(server).send(garbage(random));
    // Each fill is some 80 KB for every stalled client.
    for (int i = 0; i < 10; ++i) {
      server.command("fill 144 0 144 159 15 159 lamp");
      player.edit({client::edit::remove(middle_wire), client::edit::place(middle_wire, "wire")});
    }
    for (RawSocket& socket : noisy) EXPECT_FALSE(socket.await_disconnect().message.empty());
    for (RawSocket& socket : rejoining) ASSERT_FALSE(socket.await_reply(2).has_error());
    ASSERT_THAT(player.mismatches(), testing::IsEmpty());

    const nlohmann::json players = server.command("list");
    fmt::print("round {}: {} ticks a second, p99 {} ms; {} stalled clients left; {}\n", round,
               server.command("tps").at("last_60s").dump(), server.command("mspt").at("p99").dump(),
               std::ranges::count_if(players,
                                     [](const auto& each) { return each.at("name") == "stalled"; }),
               memory_of(server.process()));
  }
  await_that("the stalled clients are dropped", [&] {
    server.command("fill 144 0 144 159 15 159 lamp");
    return !server.command("list").dump().contains("stalled");
  });
  EXPECT_THAT(player.mismatches(), testing::IsEmpty());
  server.stop();
}

}  // namespace
}  // namespace busbar::test
