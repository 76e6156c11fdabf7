#include "server/cluster/verdict.hpp"

namespace busbar::cluster {

Verdict judge(storage::Custody copy, const Ownership& record, const std::string& volume) {
  using enum storage::Custody::State;
  if (copy.state == arriving) return Verdict::discard;
  if (!record.exists()) {
    const bool is_new = copy.epoch == 0 || copy.epoch > record.last_epoch;
    return copy.state == held && is_new ? Verdict::claim : Verdict::keep;
  }

  if (record.volume == volume && record.epoch == copy.epoch) {
    if (copy.state != given_up) return Verdict::serve;
    return record.is_moving() ? Verdict::hand_over : Verdict::keep;
  }
  if (copy.state == given_up && record.epoch > copy.epoch) return Verdict::discard;

  // While its move is on record, the source may have given up its own copy for this one.
  const bool move_is_over =
      record.last_epoch > copy.epoch || (record.last_epoch == copy.epoch && !record.is_moving());
  return copy.state == complete && move_is_over ? Verdict::discard : Verdict::keep;
}

}  // namespace busbar::cluster
