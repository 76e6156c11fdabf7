#include "server/simulation/state/trigger.hpp"

namespace busbar {

void notify_watchers(Triggers& triggers, const Watched& changed) {
  auto watcher = triggers.watchers.lower_bound({changed, 0});
  while (watcher != triggers.watchers.end() && watcher->first == changed) {
    if (!std::exchange(triggers.all[watcher->second].notified, true))
      triggers.notified.push_back(watcher->second);
    watcher = triggers.watchers.erase(watcher);
  }
}

TriggerImage image_of(const Trigger& trigger, Tick now) {
  TriggerImage image = trigger.image;
  if (trigger.counting) image.held += now - trigger.tested_at;
  return image;
}

}  // namespace busbar
