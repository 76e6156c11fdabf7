#pragma once

// Placements as saved, and the pages of the edit history that are made of them.

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/history.hpp"

namespace busbar::codec {

using PlacementList = google::protobuf::RepeatedPtrField<save::v1::Placement>;

void encode_placements(const Placements& placements, PlacementList& out);
// Their blocks' types must be below `types`.
Result<Placements> decode_placements(const PlacementList& list, size_t types);

using LinkList = google::protobuf::RepeatedPtrField<v1::LongLink>;
void encode_links(const LongLinks& links, LinkList& out);
Result<LongLinks> decode_links(const LinkList& list);

using CarriedList = google::protobuf::RepeatedPtrField<save::v1::Carried>;
void encode_carried(std::span<const Carried> carried, CarriedList& out);
Result<std::vector<Carried>> decode_carried(const CarriedList& list);

void encode_contents(const Contents& contents, save::v1::Contents& out);
// Its resource is below `resources`.
Result<Contents> decode_contents(const save::v1::Contents& message, size_t resources);

Result<Position> decode_offset(const v1::Position& message);

Result<Purpose> decode_purpose(save::v1::Purpose purpose);

save::v1::HistoryPage encode_page(const Content& content, const HistoryPage& page);
Result<HistoryPage> decode_page(const Content& content, const save::v1::HistoryPage& message);

}  // namespace busbar::codec
