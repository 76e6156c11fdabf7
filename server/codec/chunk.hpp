#pragma once

// A chunk's saved messages. Decoding trusts nothing: what it gives is safe to load.

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/state/chunk.hpp"

namespace busbar::codec {

save::v1::Section encode_section(const world::Content& content, ChunkPos chunk,
                                 const world::SectionSlot& slot);
Result<world::SectionSlot> decode_section(const world::Content& content, Position origin,
                                          const save::v1::Section& message);

save::v1::Amounts encode_amounts(const world::Content& content, const world::ChunkImage& chunk);
// Its sections come without their blocks.
Result<world::ChunkImage> decode_amounts(const world::Content& content, ChunkPos chunk,
                                         const save::v1::Amounts& message);

save::v1::Summary encode_summary(const world::Content& content, ChunkPos chunk,
                                 const world::Summary& summary);
Result<world::Summary> decode_summary(const world::Content& content, ChunkPos chunk,
                                      const save::v1::Summary& message);

// The index of `name` in `names`, where it is added if new.
uint32_t intern(google::protobuf::RepeatedPtrField<std::string>& names, const std::string& name);

Result<world::Extent> decode_extent(const v1::Position& message);

void encode_settings(const world::Settings& settings, save::v1::Settings& out);
Result<world::Settings> decode_settings(const save::v1::Settings& message);

// An amount that cannot be negative, and that sums of many cannot overflow.
Result<Wide> decode_amount(const v1::Total& total);

}  // namespace busbar::codec
