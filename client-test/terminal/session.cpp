#include "client-test/terminal/session.hpp"

#include <algorithm>

#include "client-test/terminal/map.hpp"

namespace busbar::terminal {

Result<> enter_world(Session& session, const std::string& world) {
  TRY(session.client.call(client::request::join(world)));
  session.filters.clear();
  TRY(stand_at(session, {}));
  session.you.y = busiest_height(session.client.mirror()).value_or(0);
  return {};
}

Result<> stand_at(Session& session, Position position) {
  constexpr uint32_t view_radius = 4;
  if (!inside_world(position)) return fail(ErrorCode::outside_world, "that is outside the world");
  const uint32_t radius =
      std::min(view_radius, session.client.connection().welcome()->max_view_radius());
  TRY(session.client.call(client::request::view(chunk_of(position), radius)));
  session.you = position;
  return {};
}

}  // namespace busbar::terminal
