#include "server/cluster/ownership/copy_action.hpp"

namespace busbar::cluster {

CopyAction action_for(storage::CopyStatus copy, const Ownership& record, const std::string& volume,
                      bool runs_elsewhere) {
  using enum storage::CopyStatus::State;
  if (copy.state == arriving) return CopyAction::discard;
  if (!record.exists()) {
    const bool is_new = record.last_epoch == 0 || copy.epoch > record.last_epoch;
    return copy.state == held && is_new ? CopyAction::claim : CopyAction::keep;
  }

  if (record.volume == volume && record.epoch == copy.epoch) {
    if (copy.state != given_up) return CopyAction::serve;
    return record.is_moving() ? CopyAction::hand_over : CopyAction::keep;
  }

  // While its move is on record, the source may have given up its own copy for this one.
  const bool is_awaited = record.is_moving() && copy.epoch == record.last_epoch;
  if (is_awaited || !runs_elsewhere) return CopyAction::keep;
  const bool is_left_by_a_move = copy.state != held && copy.epoch != record.epoch &&
                                 copy.epoch >= record.first_epoch &&
                                 copy.epoch <= record.last_epoch;
  return is_left_by_a_move ? CopyAction::discard : CopyAction::set_aside;
}

}  // namespace busbar::cluster
