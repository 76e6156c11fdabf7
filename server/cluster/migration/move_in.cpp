#include <spdlog/spdlog.h>

#include <fstream>

#include "common/text.hpp"
#include "server/cluster/migration/move.hpp"

namespace busbar::cluster {
namespace {

// After this, the copy waits on the disk, and the reconciler opens it if it comes to that.
constexpr std::chrono::seconds longest_wait_in_memory(30);

std::unexpected<Error> out_of_turn() {
  return fail(ErrorCode::unsupported, "a call of the move is out of turn, or unknown");
}

class Arrival {
 public:
  Arrival(const Member& member, PeerConnection& connection, const peer::Offer& offer)
      : member_(member), connection_(connection), name_(offer.world()), epoch_(offer.epoch()) {}

  Result<> run() {
    TRY(accept());
    TRY(storage::build_folder(folder_, std::bind_front(&Arrival::receive_save, this)));
    member_.reconciler.note(name_, storage::CopyStatus{epoch_, State::arriving});
    reach_step(member_, "received");
    TRY(open());
    TRY(follow());

    TRY(check_welcome());
    peer::Response response;
    response.set_hash(arrived_.recovered.world->hash());
    TRY(mark(State::complete));
    reach_step(member_, "complete");
    TRY(connection_.respond(response));

    TRY(await_handover());
    reach_step(member_, "owner");
    TRY(mark(State::held));
    Result<> taken = member_.host.take_on(name_, std::move(arrived_));
    if (!taken) member_.host.let_go(name_, taken.error());  // The reconciler tries from the disk.
    return taken;
  }

 private:
  using State = storage::CopyStatus::State;

  [[nodiscard]] bool is_this_move(const Ownership& record) const {
    return record.next_volume == member_.volume && record.last_epoch == epoch_;
  }

  [[nodiscard]] Result<> check_welcome() const {
    if (member_.draining) return fail(ErrorCode::busy, "the target is draining");
    return member_.host.check_saving();
  }

  Result<> accept() {
    TRY(check_welcome());
    const auto view = TRY(member_.cluster.await(
        [&](const ClusterView& each) { return record_of(each, name_).last_epoch >= epoch_; }));
    if (!is_this_move(record_of(*view, name_))) return invalid("etcd knows of no such move");
    // A source whose machine has died never closes its end.
    connection_.cancel_when([&cluster = member_.cluster, name = name_, epoch = epoch_] {
      const Ownership record = record_of(*cluster.view(), name);
      return record.epoch != epoch && (!record.is_moving() || record.last_epoch != epoch);
    });
    TRY(member_.reconciler.make_room(name_));
    return connection_.respond({});
  }

  Result<> receive_save(const std::filesystem::path& draft) {
    const std::string path = draft / storage::save_file_name;
    std::ofstream file(path, std::ios::binary);
    for (peer::Call call; !call.piece().last();) {
      TRY(connection_.receive(call));
      if (!call.has_piece()) return out_of_turn();
      file << call.piece().data();
    }
    file.close();
    if (!file) return fail(ErrorCode::unavailable, path + " cannot be written; is its disk full?");
    return storage::write_copy_status(draft, {epoch_, State::arriving});
  }

  Result<> open() {
    arrived_.files = std::make_shared<storage::WorldFiles>(TRY(storage::open_world_files(
        folder_, storage::Access::write, member_.host.settings().max_unpacked_bytes)));
    arrived_.recovered = TRY(recover(*arrived_.files));
    return {};
  }

  // Answers the save, and each set of batches but the last.
  Result<> follow() {
    for (peer::Call call; !call.batches().last();) {
      TRY(connection_.respond({}));
      TRY(connection_.receive(call));
      if (!call.has_batches()) return out_of_turn();
      TRY(replay(call.batches()));
      arrived_.frozen = call.batches().frozen();
    }
    return {};
  }

  Result<> replay(const peer::Batches& sealed) {
    const Simulation& world = *arrived_.recovered.world;
    std::vector<storage::JournalEntry> batches;
    for (const std::string& blob : sealed.batches()) {
      batches.push_back(
          TRY(storage::unseal_batch(world.content(), world.last_batch() + batches.size() + 1, blob,
                                    member_.host.settings().max_unpacked_bytes)));
    }
    TRY(arrived_.files->journal.append(batches));
    return replay_batches(arrived_.files->save, batches, arrived_.recovered);
  }

  Result<> mark(State state) {
    TRY(write_copy_status(arrived_.files->save, {epoch_, state}));
    member_.reconciler.note(name_, storage::CopyStatus{epoch_, state});
    return {};
  }

  Result<> await_handover() {
    const auto is_decided = [&](const ClusterView& view) {
      return !is_this_move(record_of(view, name_));
    };
    const auto view =
        TRY(member_.cluster.await(is_decided, longest_wait_in_memory, member_.stopped));
    const bool owns = action_for({epoch_, State::complete}, record_of(*view, name_), member_.volume,
                                 /*runs_elsewhere=*/false) == CopyAction::serve;
    if (owns && member_.presence.standing() != Presence::Standing::supplanted) return {};
    return fail(ErrorCode::unavailable, "the move was called off");
  }

  const Member& member_;
  PeerConnection& connection_;
  const std::string name_;
  const int64_t epoch_;
  const std::filesystem::path folder_ = member_.reconciler.folder_of(name_);
  host::Arrived arrived_;
};

}  // namespace

Result<peer::Response> receive_world(const Member& member, PeerConnection& connection,
                                     const peer::Offer& offer) {
  TRY(check_name(offer.world(), "a world's name"));
  const Reconciler::Reservation reserved = TRY(member.reconciler.reserve(offer.world()));
  if (const Result<> arrived = Arrival(member, connection, offer).run(); !arrived) {
    spdlog::warn("{}: its move to this node broke off: {}", offer.world(), arrived.error().message);
    return std::unexpected(arrived.error());
  }
  peer::Response response;
  response.set_revision(member.presence.publish().value_or(0));
  return response;
}

}  // namespace busbar::cluster
