#include "server/codec/batch.hpp"

#include <algorithm>

#include "common/wire.hpp"
#include "server/codec/blob.hpp"
#include "server/codec/chunk.hpp"
#include "server/codec/header.hpp"
#include "server/world/tick.hpp"

namespace busbar::codec {
namespace {

using save::v1::Effect;
using world::Content;

void encode_design(const world::Design& design, save::v1::Design& out) {
  encode(design.block, *out.mutable_block());
  encode_settings(design.settings, *out.mutable_settings());
  for (const auto& [resource, amount] : design.stored) {
    save::v1::Design::Stored& entry = *out.add_stored();
    entry.set_resource(resource);
    encode(amount, *entry.mutable_amount());
  }
}

void encode_change(const world::Filled& filled, Effect& out) {
  encode(filled.box.low, *out.mutable_filled()->mutable_low());
  encode(filled.box.high, *out.mutable_filled()->mutable_high());
  encode_design(filled.design, *out.mutable_filled()->mutable_design());
}

void encode_change(const world::Redesigned& redesigned, Effect& out) {
  encode(redesigned.position, *out.mutable_redesigned()->mutable_position());
  encode_design(redesigned.design, *out.mutable_redesigned()->mutable_design());
}

void encode_change(const world::Transferred& transferred, Effect& out) {
  encode(transferred.position, *out.mutable_transferred()->mutable_position());
  out.mutable_transferred()->set_resource(transferred.resource);
  out.mutable_transferred()->set_amount(transferred.amount);
}

void encode_change(const world::Scaled& scaled, Effect& out) {
  out.mutable_scaled()->set_type(scaled.type);
  out.mutable_scaled()->set_factor(static_cast<uint32_t>(scaled.factor));
}

void encode_change(const world::ChunksChanged& changed, Effect& out) {
  out.mutable_chunks()->set_how(static_cast<Effect::ChunksChanged::How>(changed.how));
  for (const ChunkPos chunk : changed.chunks) encode(chunk, *out.mutable_chunks()->add_chunks());
}

void encode_change(const world::Options& options, Effect& out) {
  encode_options(options, *out.mutable_options());
}

void encode_change(const world::Answer& answer, Effect& out) {
  encode_answer(answer, *out.mutable_answer());
}

template <typename Id, typename Items>
Result<Id> decode_index(uint32_t index, const Items& items) {
  if (index >= items.size()) return malformed("it names a type or a resource that the save lacks");
  return static_cast<Id>(index);
}

Result<world::Design> decode_design(const Content& content, const save::v1::Design& message) {
  const world::BlockType& type =
      content.types[TRY(decode_index<TypeId>(message.block().type(), content.types))];
  const bool counts = type.kind == world::Kind::producer || type.kind == world::Kind::consumer;
  world::Design design{decode(message.block()), TRY(decode_settings(message.settings()))};
  if (design.settings.budget && !counts) return malformed("it gives a budget where none can be");
  for (const save::v1::Design::Stored& entry : message.stored()) {
    const auto resource = TRY(decode_index<world::ResourceId>(entry.resource(), content.resources));
    if (counts || std::ranges::count(type.ports, resource, &world::PortType::resource) == 0) {
      return malformed("it stores what its block cannot hold");
    }
    design.stored.emplace_back(resource, TRY(decode_amount(entry.amount())));
  }
  return design;
}

Result<world::Change> decode_change(const Content& content, const Effect& effect) {
  switch (effect.change_case()) {
    case Effect::kFilled: {
      const auto box =
          TRY(world::box_between(decode(effect.filled().low()), decode(effect.filled().high())));
      return world::Filled{box, TRY(decode_design(content, effect.filled().design()))};
    }
    case Effect::kRedesigned: {
      world::Design design = TRY(decode_design(content, effect.redesigned().design()));
      if (content.types[design.block.type].kind == world::Kind::inert) {
        return malformed("it changes the settings of a block that has none");
      }
      return world::Redesigned{decode(effect.redesigned().position()), std::move(design)};
    }
    case Effect::kTransferred:
      return world::Transferred{
          decode(effect.transferred().position()),
          TRY(decode_index<world::ResourceId>(effect.transferred().resource(), content.resources)),
          effect.transferred().amount()};
    case Effect::kScaled:
      return world::Scaled{TRY(decode_index<TypeId>(effect.scaled().type(), content.types)),
                           effect.scaled().factor()};
    case Effect::kChunks:
      if (!Effect::ChunksChanged::How_IsValid(effect.chunks().how())) break;
      return world::ChunksChanged{static_cast<world::ChunksChanged::How>(effect.chunks().how()),
                                  TRY(decode_chunks(effect.chunks().chunks()))};
    case Effect::kOptions: return decode_options(effect.options());
    case Effect::kAnswer: return decode_answer(effect.answer());
    case Effect::CHANGE_NOT_SET: break;
  }
  return fail(ErrorCode::unsupported, "it holds an effect of a newer version of Busbar");
}

}  // namespace

save::v1::Batch encode_batch(const world::Batch& batch) {
  save::v1::Batch message;
  message.set_number(batch.number);
  message.set_tick(batch.tick);
  for (const world::Effect& effect : batch.effects) {
    Effect& out = *message.add_effects();
    out.set_actor(effect.actor);
    std::visit([&](const auto& change) { encode_change(change, out); }, effect.change);
  }
  return message;
}

Result<world::Batch> decode_batch(const Content& content, const save::v1::Batch& message) {
  if (message.tick() > world::max_tick) return malformed("its tick is out of bounds");
  world::Batch batch{message.number(), static_cast<Tick>(message.tick())};
  for (const Effect& effect : message.effects()) {
    world::Change change = TRY(decode_change(content, effect));
    batch.effects.push_back({effect.actor(), std::move(change)});
  }
  return batch;
}

}  // namespace busbar::codec
