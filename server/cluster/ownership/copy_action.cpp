#include "server/cluster/ownership/copy_action.hpp"

namespace busbar::cluster {

Verdict judge(storage::Custody copy, const Ownership& record, const std::string& volume,
              bool runs_elsewhere) {
  using enum storage::Custody::State;
  if (copy.state == arriving) return Verdict::discard;
  if (!record.exists()) {
    const bool is_new = record.last_epoch == 0 || copy.epoch > record.last_epoch;
    return copy.state == held && is_new ? Verdict::claim : Verdict::keep;
  }

  if (record.volume == volume && record.epoch == copy.epoch) {
    if (copy.state != given_up) return Verdict::serve;
    return record.is_moving() ? Verdict::hand_over : Verdict::keep;
  }

  // While its move is on record, the source may have given up its own copy for this one.
  const bool is_awaited = record.is_moving() && copy.epoch == record.last_epoch;
  if (is_awaited || !runs_elsewhere) return Verdict::keep;
  const bool is_left_by_a_move = copy.state != held && copy.epoch != record.epoch &&
                                 copy.epoch >= record.first_epoch &&
                                 copy.epoch <= record.last_epoch;
  return is_left_by_a_move ? Verdict::discard : Verdict::set_aside;
}

}  // namespace busbar::cluster
