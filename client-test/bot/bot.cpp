#include "client-test/bot/bot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "common/text.hpp"
#include "common/wire.hpp"
#include "sdk/cpp/backlog.hpp"
#include "sdk/cpp/requests.hpp"

namespace busbar::bot {
namespace {

namespace request = client::request;

constexpr uint64_t max_reports_of_a_kind = 10;
// A view with this radius, from anywhere on a plot, covers that plot.
constexpr uint32_t plot_radius = 1;

std::string name_of(uint32_t number) { return fmt::format("bot-{}", number + 1); }

client::Login login_of(const Options& options, uint32_t number) {
  client::Login login = options.login;
  if (login.name.empty()) login.name = name_of(number);
  login.reconnect_patience = {};  // A load test must report each connection that breaks.
  return login;
}

Random random_of(const Options& options, uint32_t number) {
  std::seed_seq seeds{options.seed, number};
  return Random(seeds);
}

// The first error of a request or of its edits.
Result<> outcome(const v1::Reply& reply) {
  if (reply.has_error()) return std::unexpected(decode(reply.error()));
  for (const v1::EditResult& result : reply.edits().results()) {
    if (result.has_error()) return std::unexpected(decode(result.error()));
  }
  return {};
}

}  // namespace

Bot::Bot(boost::asio::io_context& io, const Options& options, uint32_t number, Measures& measures)
    : options_(options),
      number_(number),
      measures_(measures),
      random_(random_of(options, number)),
      connection_(io, login_of(options, number),
                  {.on_message =
                       [this](const v1::ServerMessage& message) {
                         measures_.deltas += message.has_delta();
                       },
                   .on_close =
                       [this](const Error& reason) {
                         if (plot_)
                           count_trouble(measures_.disconnects, "disconnected", reason.message);
                       },
                   .on_redirect = [this](const v1::Redirect&) { ++measures_.redirects; }}) {}

void Bot::settle(const Done& done) {
  connection_.send(request::join(options_.world), [this, done](const v1::Reply& reply) {
    if (reply.has_error()) return done(outcome(reply));
    const v1::Content& content = connection_.mirror().content();
    const Result<Kit> kit = choose_kit(content);
    if (!kit) return done(std::unexpected(kit.error()));
    const Position corner = plot_corner(number_, options_.bots, options_.crowd);
    plot_.emplace(corner, *kit);
    if (options_.yards) yard_.emplace(corner, *kit, choose_poles(content, *kit));
    build(done);
  });
}

void Bot::build(const Done& done) {
  centre_ = chunk_of(plot_->spot(random_));
  connection_.send(request::view(centre_, plot_radius));
  std::vector<v1::Edit> edits = plot_->build();
  if (yard_) std::ranges::move(yard_->build(), std::back_inserter(edits));
  connection_.send(request::edits(std::move(edits)), [this, done](const v1::Reply& built) {
    if (const Result<> result = outcome(built); !result) return done(result);
    connection_.send(request::view(centre_, options_.view_radius),
                     [done](const v1::Reply& viewed) { done(outcome(viewed)); });
  });
}

v1::Edit Bot::next_edit() {
  const Plot::InReach in_reach = [this](Position at) { return sees(chunk_of(at)); };
  if (yard_ && chance(random_, 50)) {
    if (std::optional<v1::Edit> next = yard_->next_edit(random_, in_reach)) return *std::move(next);
  }
  return plot_->next_edit(random_, in_reach);
}

void Bot::edit() {
  connection_.send(request::edits({next_edit()}),
                   [this, sent = Clock::now()](const v1::Reply& reply) {
                     if (connection_.closed()) return;
                     const Clock::time_point now = Clock::now();
                     measures_.replies.add(now - sent);
                     measures_.ticks.hear(connection_.mirror().tick(), now);
                     if (const Result<> result = outcome(reply); !result) {
                       count_trouble(measures_.failed_edits, "edit failed", result.error().message);
                     } else {
                       ++measures_.edits;
                     }
                   });
}

void Bot::move() {
  const ChunkPos from = centre_;
  while (centre_ == from) centre_ = chunk_of(plot_->spot(random_));
  ++moves_;
  connection_.send(request::view(centre_, options_.view_radius));
}

void Bot::check_one_chunk() {
  const std::vector<ChunkPos> chunks = view();
  check(chunks[random_() % chunks.size()]);
}

void Bot::check_whole_view(const Done& done) { check_in_batches(view(), done); }

void Bot::check_in_batches(std::vector<ChunkPos> chunks, const Done& done) {
  // Half of what may wait, which leaves room for the last edits of the play.
  const size_t weight = client::weight_of(request::chunk({}));
  const auto batch =
      std::max<size_t>(1, connection_.welcome()->max_waiting_requests() / weight / 2);
  for (size_t i = 0; i < batch && !chunks.empty(); ++i) {
    check(chunks.back());
    chunks.pop_back();
  }
  // The same view again changes nothing, but waits in the queue behind the checks.
  connection_.send(
      request::view(centre_, options_.view_radius), [this, chunks, done](const v1::Reply&) {
        if (connection_.closed()) return done({});
        if (!chunks.empty()) return check_in_batches(chunks, done);
        if (connection_.mirror().chunks() != view()) {
          count_trouble(measures_.mismatches, "mismatch", "its chunks are not those of its view");
        }
        done({});
      });
}

void Bot::check(ChunkPos chunk) {
  connection_.send(request::chunk(chunk), [this, chunk, moves = moves_](const v1::Reply& reply) {
    const bool server_is_busy = reply.error().code() == v1::Error::CODE_BUSY;
    // The server may have answered under any view that was asked for since, not only the last.
    const bool has_left = moves != moves_ && !connection_.mirror().has_chunk(chunk);
    if (connection_.closed() || has_left || server_is_busy) return;
    measures_.ticks.hear(connection_.mirror().tick(), Clock::now());
    ++measures_.checks;
    const client::Differences differences = reply.has_error()
                                                ? client::Differences{reply.error().message()}
                                                : connection_.mirror().compare(reply.chunk());
    if (differences.empty()) return;
    count_trouble(measures_.mismatches, fmt::format("mismatch at tick {}", reply.tick()),
                  differences.front());
  });
}

bool Bot::sees(ChunkPos chunk) const {
  const int32_t distance = std::max(std::abs(chunk.x - centre_.x), std::abs(chunk.z - centre_.z));
  return std::cmp_less_equal(distance, options_.view_radius);
}

std::vector<ChunkPos> Bot::view() const {
  const auto radius = static_cast<int32_t>(options_.view_radius);
  std::vector<ChunkPos> chunks;
  for (int32_t x = centre_.x - radius; x <= centre_.x + radius; ++x) {
    for (int32_t z = centre_.z - radius; z <= centre_.z + radius; ++z) chunks.push_back({x, z});
  }
  return chunks;
}

void Bot::count_trouble(uint64_t& count, std::string_view what, std::string_view detail) const {
  if (++count > max_reports_of_a_kind) return;
  fmt::print(stderr, "{}: {}: {}{}\n", name_of(number_), what, printable(detail),
             count == max_reports_of_a_kind ? " (further ones are only counted)" : "");
}

}  // namespace busbar::bot
