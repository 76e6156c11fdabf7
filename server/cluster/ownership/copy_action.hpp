#pragma once

#include <string>

#include "server/cluster/membership/records.hpp"
#include "server/storage/copy_status.hpp"

namespace busbar::cluster {

// What a node does with its copy of a world, when it is not in the middle of something with it.
enum class CopyAction : uint8_t {
  serve,
  claim,      // No one has that name, and the copy is not of a world that was deleted.
  hand_over,  // The end of a move was cut short.
  discard,    // All that it holds is in the owner's copy.
  set_aside,  // Another copy is served, which may lack something of this one.
  keep,       // It may yet be needed where it is.
};

// This is the rule that keeps a world from having two owners. For a name that etcd does not know,
// the record is empty. No copy goes before the owner's `runs_elsewhere`, and so is known to open.
CopyAction action_for(storage::CopyStatus copy, const Ownership& record, const std::string& volume,
                      bool runs_elsewhere);

}  // namespace busbar::cluster
