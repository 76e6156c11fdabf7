#pragma once

// Strokes as saved, and the pages of the logbook that are made of them.

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/content.hpp"
#include "server/simulation/state/edit_history.hpp"

namespace busbar::codec {

using StrokeList = google::protobuf::RepeatedPtrField<save::v1::Stroke>;

void encode_strokes(const world::Strokes& strokes, StrokeList& out);
// Their blocks' types must be below `types`.
Result<world::Strokes> decode_strokes(const StrokeList& list, size_t types);

Result<world::Purpose> decode_purpose(save::v1::Purpose purpose);

save::v1::LogPage encode_page(const world::Content& content, const world::LogPage& page);
Result<world::LogPage> decode_page(const world::Content& content, const save::v1::LogPage& message);

}  // namespace busbar::codec
