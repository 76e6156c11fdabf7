#include "server/simulation/edits/cargo.hpp"

#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/grid/reservoir.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/figures.hpp"

namespace busbar {
namespace {

// All blocks that it reads take their parts of one division of each pool, as they will in the
// split.
class ContentsReader {
 public:
  explicit ContentsReader(const World& world) : world_(world), blocks_(world) {}

  std::vector<Contents> read(Selection selection) {
    std::vector<Contents> contents;
    for (const auto& [blocks, block] : blocks_.in_brick(selection.brick)) {
      const Selection group{selection.brick, blocks & selection.blocks};
      const BlockType& type = world_.type(block.type);
      if (type.kind == Kind::conduit && type.ports[0].capacity > 0) add_pools(group, contents);
      if (holds_amounts(type.kind)) add_machines(group, contents);
    }
    // The groups of a brick lie in the order in which they were built, which must not show.
    std::ranges::stable_sort(contents, {},
                             [](const Contents& each) { return each.corners.blocks; });
    for (Contents& each : contents) {
      if (each.use != Use::conducts) continue;
      const NetworkId id = *world_.topology.network_at(
          position_in_brick(selection.brick, std::countr_zero(each.corners.blocks)));
      Division& division = divisions_.try_emplace(id, world_, id).first->second;
      each.amount = division.take(std::popcount(each.corners.blocks));
    }
    std::erase_if(contents, [](const Contents& each) { return each.amount == 0; });
    return contents;
  }

 private:
  void add_pools(Selection conduits, std::vector<Contents>& contents) const {
    SmallVector<std::pair<NetworkId, Bitboard>, 4> networks;
    for_each_position(conduits, [&](Position position) {
      const NetworkId id = *world_.topology.network_at(position);
      auto found = std::ranges::find(networks, id, &std::pair<NetworkId, Bitboard>::first);
      if (found == networks.end()) found = networks.insert(found, {id, 0});
      found->second |= bit_of(position);
    });
    for (const auto& [id, blocks] : networks)
      contents.push_back(
          {{conduits.brick, blocks}, Use::conducts, conduit_of(world_, id).resource});
  }

  void add_machines(Selection machines, std::vector<Contents>& contents) const {
    std::vector<Holding> holdings;
    for_each_position(machines, [&](Position position) {
      if (body_at(world_, position).low == position)
        append_holdings(world_, machine_at(world_, position), holdings);
    });
    for (const auto& [position, use, resource, amount] : holdings)
      contents.push_back({selection_of(position), use, resource, amount});
  }

  const World& world_;
  BlockReader blocks_;
  HashMap<NetworkId, Division> divisions_;
};

void give_back(World& world, const Contents& contents, Position offset) {
  Wide& spilled = world.ledger[contents.resource].spilled;
  for_each_part(contents, [&](Position corner, Wide amount) {
    spilled -= put_back(
        world, {corner + offset, contents.use, contents.resource, std::min(amount, spilled)});
  });
}

}  // namespace

Cargo cargo_of(const World& world, const Patch& patch, Region broken) {
  Cargo cargo;
  ContentsReader reader(world);
  for (const Carried& carried : patch.carried) {
    const Selection corners = broken.inside(carried.corners);
    broken.remove(corners);
    for (const Contents& contents : reader.read(corners))
      cargo.carried.emplace_back(contents, carried.offset);
    for (const auto& [blocks, block] : BlockReader(world).in_brick(corners.brick)) {
      const BlockType& type = world.type(block.type);
      if (!counts_amounts(type.kind)) continue;
      for_each_position(Selection{corners.brick, blocks & corners.blocks}, [&](Position corner) {
        const std::optional<MachineId> id = find_machine(world, corner);
        if (!id) return;
        cargo.machines.push_back(image_of(type, with_figures(world, *id), world.tick));
        cargo.machines.back().position = corner + carried.offset;
      });
    }
  }
  if (!world.options.restore_contents) return cargo;
  for (const Selection& selection : broken.selections())
    std::ranges::copy(reader.read(selection), std::back_inserter(cargo.spilled));
  return cargo;
}

void unload_cargo(World& world, const Patch& patch, const Cargo& cargo) {
  for (const auto& [position, settings, total] : cargo.machines) {
    const std::optional<MachineId> id = find_machine(world, position);
    if (!id || !counts_amounts(world.type(world.machines[*id].type).kind)) continue;
    Machine& machine = world.machines[*id];
    MachineSettings with_budget = machine.settings;
    with_budget.budget = settings.budget;
    machine.ports[0].level.set(world.tick, total);
    configure(machine, with_budget, world.tick);
  }
  for (const auto& [contents, offset] : cargo.carried) give_back(world, contents, offset);
  for (const Refund& refund : patch.refunds) give_back(world, refund.contents, refund.offset);
  if (!patch.refunds.empty()) world.history.note_refunds(patch.refunds);
}

}  // namespace busbar
