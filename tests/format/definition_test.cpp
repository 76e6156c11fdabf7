// The encoder has no generated code, so these tests hold it to save.proto by libprotobuf's parser.

#include <gmock/gmock.h>

#include "busbar/save/v1/save.pb.h"
#include "common/wire.hpp"
#include "server/codec/batch.hpp"
#include "server/codec/view.hpp"
#include "server/format/header.hpp"
#include "server/format/values.hpp"
#include "tests/format/hostile.hpp"

namespace busbar::format {
namespace {

using testing::ElementsAre;

// libprotobuf moves a field that it does not know to the end, and writes no default.
template <typename Message>
Message parse_exactly(const std::string& bytes) {
  Message message;
  EXPECT_TRUE(message.ParseFromString(bytes));
  EXPECT_EQ(message.SerializeAsString(), bytes);
  return message;
}

struct Definition : testing::Test {
  Inspected world = sample_world();
};

TEST_F(Definition, HoldsForAHeader) {
  WorldHeader header = take_image(world).header;
  header.last_batch = 9;
  header.paused_owners = {"bob"};
  header.built = {{{5, 0}, "bob", 3, 2}, {{-5, 1}, "eve", 1, 0}};
  header.triggers[0].authority = {"bob", true, false, Box{{-1, -2, -3}, {4, 5, 6}}};
  const auto saved = parse_exactly<save::v1::Header>(serialize(write_header, header));

  v1::Content as_clients_get_it;
  codec::encode_content(world.content(), as_clients_get_it);
  EXPECT_EQ(saved.content().SerializeAsString(), as_clients_get_it.SerializeAsString());
  EXPECT_EQ(saved.rules_version(), rules_version);
  EXPECT_EQ(saved.tick(), 3);
  EXPECT_EQ(saved.last_batch(), 9);
  EXPECT_TRUE(saved.options().restore_contents() && !saved.options().keep_loaded());
  EXPECT_EQ(saved.types(*type_named(world.content(), "station")).scale(), 500);

  const Balance books = world.audit()[0];
  const save::v1::Header::LedgerEntry& ledger = saved.ledger(0);
  EXPECT_THAT((std::array{decode(ledger.produced()), decode(ledger.inserted()),
                          decode(ledger.consumed()), decode(ledger.spilled())}),
              ElementsAre(books.produced, books.inserted, books.consumed, books.spilled));
  EXPECT_EQ(saved.passed(0).inserted(), 1);
  EXPECT_EQ(saved.pins_size(), header.pins.size());
  EXPECT_EQ(decode(saved.loaded(0)), (ChunkPos{0, -1}));
  EXPECT_EQ(decode(saved.blueprints(0).blueprint().size()), (Position{16, 2, 2}));
  EXPECT_EQ(saved.triggers(0).key().name(), "low");
  EXPECT_EQ(saved.triggers(0).held(), 3);
  EXPECT_EQ(decode(saved.triggers(0).authority().reach().low()), (Position{-1, -2, -3}));
  EXPECT_EQ(saved.triggers(1).fired(), 1);
  EXPECT_EQ(saved.commands(0).text(), "set 1 0 1 load 2");
  EXPECT_THAT(saved.paused_owners(), ElementsAre("bob"));
  EXPECT_EQ(saved.built(0).builder(), "eve");
  EXPECT_EQ(saved.built(1).machines(), 2);
  EXPECT_EQ(decode(saved.cut_links(0).a()), (Position{40, 0, 0}));
}

TEST_F(Definition, HoldsForAChunk) {
  const auto saved = parse_exactly<save::v1::ChunkSnapshot>(sample_message(SnapshotKind::chunk));
  const save::v1::Amounts& amounts = saved.amounts();
  EXPECT_THAT(amounts.sections(), ElementsAre(min_y, 0, max_y - 15));
  EXPECT_THAT(amounts.resources(), ElementsAre("energy", "water"));
  EXPECT_EQ(decode(amounts.bodies(0).high()), (Position{16, 0, 1}));
  EXPECT_EQ(decode(amounts.links(0).b()), (Position{40, 0, 0}));
  EXPECT_EQ(amounts.machines(0).place(), 2048 * 256);
  EXPECT_EQ(amounts.machines(0).settings().load(), 2'000);
  EXPECT_EQ(amounts.machines(0).settings().pace(), 77'000);
  EXPECT_EQ(amounts.machines(1).settings().priority(), -3);
  const save::v1::MachineSettings& battery = amounts.machines(6).settings();
  EXPECT_THAT((std::array{battery.capacity(), battery.charge_rate(), battery.discharge_rate()}),
              ElementsAre(5'000, 1, 2));

  const save::v1::Section& section = saved.sections(1);
  const auto& runs = section.blocks().runs();
  uint32_t index = 0;
  for (int i = 0; i < runs.size(); index += runs[i + 1], i += 2) {
    Block block = decode(section.blocks().palette(static_cast<int>(runs[i])));
    block.type = *type_named(world.content(), section.types(block.type));
    EXPECT_EQ(block, world.section({})->at(position_in_section({}, index))) << index;
  }
  EXPECT_EQ(index, section_volume);
}

TEST_F(Definition, HoldsForAWorld) {
  save::v1::WorldSnapshot saved;
  ASSERT_TRUE(saved.ParseFromString(sample_message(SnapshotKind::world)));
  EXPECT_EQ(saved.chunks_size(), 4);
  EXPECT_EQ(saved.evicted(0).digest(), world.chunk_summary({3, 0}).digest);
  EXPECT_EQ(decode(saved.evicted(0).stored(0).amount()), 12'500);

  const save::v1::HistoryPage& page = saved.history(0);
  EXPECT_EQ(page.entries(0).player(), "ada");
  EXPECT_EQ(page.entries(0).unix_seconds(), 1'800'000'000);
  EXPECT_EQ(page.types(static_cast<int>(page.entries(0).after(0).block().type())), "generator");
  const auto last = page.entries().rbegin();
  EXPECT_EQ(last[0].unlinked_size(), 2);
  EXPECT_EQ(decode(last[1].carried(0).offset()), (Position{0, 1, 0}));
  EXPECT_EQ(decode(last[3].spilled(0).amount()), 3'000);

  Simulation again =
      read_world(seal_snapshot(SnapshotKind::world, saved.SerializeAsString()), Content()).value();
  EXPECT_EQ(write_world(again), write_world(world));
}

TEST_F(Definition, HoldsForEveryKindOfEffect) {
  run(world, {"undo", "undo", "undo", "undo", "place 9 0 14 wire"});
  Batch batch = world.take_batch();
  batch.effects.insert(batch.effects.end(), {TriggerRemoved{{"ada", "low"}}, CommandRan{"", 2},
                                             TriggersPaused{"bob", false}});
  const std::string bytes = serialize(codec::write_batch, batch);
  const Batch read = parse(bytes, codec::read_batch, world.content()).value();
  EXPECT_EQ(serialize(codec::write_batch, read), bytes);

  using Saved = save::v1::Effect;
  constexpr std::array<Saved::ChangeCase, std::variant_size_v<Effect>> kinds{
      Saved::kPatched,        Saved::kStateSet,   Saved::kTransferred,    Saved::kScaled,
      Saved::kChunks,         Saved::kOptions,    Saved::kBlueprint,      Saved::kTriggerAdded,
      Saved::kTriggerRemoved, Saved::kCommandRan, Saved::kTriggersPaused, Saved::kDrive};
  const auto saved = parse_exactly<save::v1::Batch>(bytes);
  std::map<Saved::ChangeCase, Saved> last;
  for (int i = 0; const Effect& effect : batch.effects) {
    EXPECT_EQ(saved.effects(i).change_case(), kinds[effect.index()]);
    last[kinds[effect.index()]] = saved.effects(i++);
  }
  EXPECT_EQ(last.size(), kinds.size());
  EXPECT_EQ(last[Saved::kTransferred].transferred().amount(), 1);
  EXPECT_EQ(last[Saved::kScaled].scaled().factor(), 500);
  EXPECT_EQ(last[Saved::kCommandRan].command_index(), 2);
  EXPECT_EQ(last[Saved::kTriggersPaused].actor(), "bob");
  const Drive drive = codec::decode_drive(last[Saved::kDrive].drive()).value();
  EXPECT_EQ(drive.inputs.at(2).position, (Position{7, max_y, 7}));
  EXPECT_EQ(drive.inputs.at(2).figure, Figure::capacity);
  EXPECT_EQ(drive.inputs.at(2).value, 5'000);
}

TEST_F(Definition, HoldsForOneWayFacesAsOlderSavesListThem) {
  Block diode{.type = 1};
  diode.set_mode(Face::west, FaceMode::in);
  diode.set_mode(Face::up, FaceMode::out);
  v1::Block saved;
  encode_conduit(diode, saved);
  EXPECT_EQ(parse(saved.SerializeAsString(), read_block, 2).value(), diode);
}

}  // namespace
}  // namespace busbar::format
