#pragma once

// A chunk's saved messages. Decoding trusts nothing: what it gives is safe to load.

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/chunk_image.hpp"

namespace busbar::codec {

save::v1::Section encode_section(const Content& content, ChunkPos chunk, const SectionSlot& slot);
Result<SectionSlot> decode_section(const Content& content, Position origin,
                                   const save::v1::Section& message);

save::v1::Amounts encode_amounts(const Content& content, const ChunkImage& chunk);
// Its sections come without their blocks.
Result<ChunkImage> decode_amounts(const Content& content, ChunkPos chunk,
                                  const save::v1::Amounts& message);

save::v1::Summary encode_summary(const Content& content, ChunkPos chunk,
                                 const ChunkSummary& summary);
Result<ChunkSummary> decode_summary(const Content& content, ChunkPos chunk,
                                    const save::v1::Summary& message);

// The index of `name` in `names`, where it is added if new.
uint32_t intern(google::protobuf::RepeatedPtrField<std::string>& names, const std::string& name);

Result<Extent> decode_extent(const v1::Position& message);

void encode_settings(const MachineSettings& settings, save::v1::MachineSettings& out);
Result<MachineSettings> decode_settings(const save::v1::MachineSettings& message);

// An amount that cannot be negative, and that sums of many cannot overflow.
Result<Wide> decode_amount(const v1::Total& total);

}  // namespace busbar::codec
