#include <spdlog/spdlog.h>

#include <csignal>
#include <fstream>

#include "server/cluster/migration/move.hpp"

namespace busbar::cluster {
namespace {

using host::Clock;
using host::Done;
using host::HostedWorld;
using std::chrono::milliseconds;

constexpr size_t piece_bytes = size_t{1} << 20;
// The world stops once the target follows this closely, or has had that many rounds to try.
constexpr milliseconds close_behind(50);
constexpr int max_rounds = 20;
// For each wait while the world stands still and could run on.
constexpr std::chrono::seconds longest_stand(10);

// Runs `work` on the world's strand. It may outlast the wait, so it must own what it uses.
template <typename T>
Result<T> ask(HostedWorld& hosted, const WaitLimit& wait_limit,
              std::function<void(HostedWorld&, Done<T>)> work) {
  std::promise<Result<T>> promise;
  std::future<Result<T>> future = promise.get_future();
  hosted.post([&hosted, work = std::move(work), promise = std::move(promise)]() mutable {
    work(hosted, [promise = std::move(promise)](Result<T> result) mutable {
      promise.set_value(std::move(result));
    });
  });
  const Clock::time_point deadline = Clock::now() + wait_limit.limit;
  while (future.wait_for(milliseconds(100)) != std::future_status::ready) {
    if (Clock::now() >= deadline || wait_limit.cancelled())
      return fail(ErrorCode::unavailable, "the wait for the world or its disk was given up");
  }
  return future.get();
}

class Departure {
 public:
  Departure(const Member& member, HostedWorld& hosted, PeerConnection connection, Ownership record)
      : member_(member),
        hosted_(hosted),
        connection_(std::move(connection)),
        record_(std::move(record)) {}

  Result<Moved> run() {
    if (const Result<> copied = make_complete_copy(); !copied) {
      hosted_.post([&hosted = hosted_] { hosted.resume(); });
      return std::unexpected(copied.error());
    }
    // From here on the target may have the only copy that counts, so there is no way back.
    const Result<> handed = give_up_and_hand_over();
    member_.host.let_go(record_.name, {ErrorCode::unavailable, "the world is between two nodes"});
    if (!handed) {
      member_.reconciler.note(
          hosted_.name(), storage::read_copy_status(member_.reconciler.folder_of(hosted_.name())));
      return std::unexpected(handed.error());
    }
    connection_.set_limit(std::chrono::minutes(10));
    const Result<peer::Response> opened = connection_.response();
    if (!opened) {
      return fail(ErrorCode::unavailable,
                  fmt::format("{} owns {} now, but has not opened it: {}", record_.next_node,
                              record_.name, opened.error().message));
    }
    moved_.pause = Clock::now() - stopped_at_;
    std::ignore = member_.cluster.await_revision(opened->revision());
    return moved_;
  }

 private:
  Result<> make_complete_copy() {
    reach_step(member_, "announced");
    peer::Call call;
    call.mutable_offer()->set_world(record_.name);
    call.mutable_offer()->set_epoch(record_.last_epoch);
    TRY(connection_.call(call));
    TRY(storage::with_scratch_folder(member_.reconciler.folder_of(record_.name),
                                     std::bind_front(&Departure::send_save, this)));
    TRY(catch_up());
    reach_step(member_, "copied");
    TRY(stop_and_verify());
    reach_step(member_, "verified");
    TRY(member_.host.check_saving());
    return member_.cluster.confirm(record_);  // Without etcd, it is better to run on here.
  }

  Result<> send_save(const std::filesystem::path& scratch) {
    const std::string path = scratch / storage::save_file_name;
    TRY(ask<void>(hosted_, connection_.wait_limit(), [path](HostedWorld& hosted, Done<> done) {
      hosted.begin_catch_up(path, std::move(done));
    }));
    std::ifstream file(path, std::ios::binary);
    peer::Call call;
    while (!call.piece().last()) {
      std::string& data = *call.mutable_piece()->mutable_data();
      data.resize(piece_bytes);
      data.resize(file.read(data.data(), piece_bytes).gcount());
      if (!file && !file.eof()) return fail(ErrorCode::unavailable, path + " cannot be read");
      call.mutable_piece()->set_last(file.eof());
      TRY(connection_.send(call));
    }
    TRY(connection_.response());
    return {};
  }

  Result<> catch_up() {
    for (int round = 0; round < max_rounds; ++round) {
      const Clock::time_point start = Clock::now();
      const peer::Call batches = TRY(take_batches());
      TRY(connection_.call(batches));
      if (Clock::now() - start < close_behind) break;
    }
    return {};
  }

  Result<peer::Call> take_batches() {
    using Batches = std::vector<storage::JournalEntry>;
    const Batches batches = TRY(ask<Batches>(
        hosted_, connection_.wait_limit(),
        [](HostedWorld& hosted, Done<Batches> done) { done(hosted.take_catch_up()); }));
    peer::Call call;
    peer::Batches& sealed = *call.mutable_batches();
    for (const storage::JournalEntry& entry : batches)
      sealed.add_batches(storage::seal_batch(entry));
    return call;
  }

  Result<> stop_and_verify() {
    connection_.set_limit(longest_stand);
    stopped_at_ = Clock::now();
    TRY(ask<void>(hosted_, connection_.wait_limit(),
                  [](HostedWorld& hosted, Done<> done) { hosted.suspend(std::move(done)); }));
    reach_step(member_, "stopped");
    peer::Call rest = TRY(take_batches());
    rest.mutable_batches()->set_last(true);
    rest.mutable_batches()->set_frozen(hosted_.frozen());
    TRY(connection_.send(rest));

    // Both ends hash at the same time.
    moved_ = TRY(
        ask<Moved>(hosted_, connection_.wait_limit(), [](HostedWorld& hosted, Done<Moved> done) {
          done(Moved{.tick = hosted.world().tick(), .hash = hosted.world().hash()});
        }));
    moved_.epoch = record_.last_epoch;
    const uint64_t theirs = TRY(connection_.response()).hash();
    if (theirs == moved_.hash) return {};
    return fail(ErrorCode::malformed,
                fmt::format("the copy on {} has the hash {:016x}, not {:016x}", record_.next_node,
                            theirs, moved_.hash));
  }

  Result<> give_up_and_hand_over() {
    const storage::CopyStatus given_up{record_.epoch, storage::CopyStatus::State::given_up};
    TRY(host::await_on_strand(hosted_, [&](HostedWorld& hosted, Done<> done) {
      hosted.use_save([&](storage::SaveFile& save) { return write_copy_status(save, given_up); },
                      std::move(done));
    }));
    member_.reconciler.note(hosted_.name(), given_up);
    reach_step(member_, "given_up");

    // The clients stay, and their requests wait, for as long as etcd is away.
    while (true) {
      const Result<Ownership> handed = member_.cluster.replace(handed_over(record_));
      if (handed) break;
      if (handed.error().code == ErrorCode::busy || member_.stopped.stop_requested())
        return std::unexpected(handed.error());
      std::this_thread::sleep_for(milliseconds(100));
    }
    reach_step(member_, "handed_over");
    return {};
  }

  const Member& member_;
  HostedWorld& hosted_;
  PeerConnection connection_;
  Ownership record_;  // With this move on it.
  Clock::time_point stopped_at_;
  Moved moved_;
};

}  // namespace

void reach_step(const Member& member, std::string_view step) {
  if (step != member.settings.halt_at) return;
  spdlog::warn("halting at the step {}", step);
  spdlog::default_logger()->flush();
  std::ignore = std::raise(SIGSTOP);
}

Result<Moved> send_world(const Member& member, Ownership record, const NodeRecord& target) {
  const std::shared_ptr<HostedWorld> hosted = TRY(member.host.find(record.name));
  TRY(member.host.check_saving());
  PeerConnection connection = TRY(PeerConnection::connect(target, member.cluster, member.stopped));
  ++record.last_epoch;
  record.next_volume = target.volume;
  record.next_node = target.address.name;
  record = TRY(member.cluster.replace(record));

  spdlog::info("{}: moving to {}", record.name, record.next_node);
  Result<Moved> moved = Departure(member, *hosted, std::move(connection), record).run();
  if (moved) {
    spdlog::info("{}: moved to {} at tick {}, with a pause of {} ms", record.name, record.next_node,
                 moved->tick, moved->pause / milliseconds(1));
  } else {
    spdlog::warn("{}: the move to {} failed: {}", record.name, record.next_node,
                 moved.error().message);
  }
  std::ignore =
      member.reconciler.reconcile(record.name);  // If it cannot now, the reconciler will later.
  return moved;
}

}  // namespace busbar::cluster
