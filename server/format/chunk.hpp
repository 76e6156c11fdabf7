#pragma once

// A chunk is saved as one Section for each of its sections, and Amounts for all the rest.

#include "server/format/message.hpp"
#include "server/simulation/chunk_image.hpp"

namespace busbar::format {

void write_section(Writer& out, const Content& content, ChunkPos chunk, const SectionSlot& slot);
Result<SectionSlot> read_section(Reader in, const Content& content, Position origin);

void write_amounts(Writer& out, const Content& content, const ChunkImage& chunk);
// The origins of the sections that the Amounts of that chunk list.
Result<std::vector<Position>> read_section_origins(Reader in, ChunkPos chunk);
// The whole chunk, given those sections.
Result<ChunkImage> read_amounts(Reader in, const Content& content, ChunkPos chunk,
                                std::vector<SectionSlot> sections);

void write_summary(Writer& out, const Content& content, ChunkPos chunk,
                   const ChunkSummary& summary);
Result<ChunkSummary> read_summary(Reader in, const Content& content, ChunkPos chunk);

}  // namespace busbar::format
