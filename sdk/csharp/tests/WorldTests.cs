using System;
using System.Linq;
using Busbar;
using static Runner;

/// <summary>Figures differ from each other, so that a field in the wrong place shows.</summary>
internal sealed class WorldTests
{
    private static readonly Position Source = At(-1), Wire = At(0), Sink = At(2);
    private static readonly Position Battery = new Position(0, 6, 3);

    private readonly World world = new World();
    private readonly int energy, wire, battery;
    private Flow[] flows;

    public WorldTests()
    {
        world.DefineResource("water");
        energy = world.DefineResource("energy", "FE");
        wire = world.DefineType("wire", new TypeOptions { Reach = 9 }, Port.Conducts(energy, 900));
        battery = world.DefineType("battery", Port.Stores(energy, 30, 7000, dischargeRate: 20));
        Placement[] row =
        {
            new Placement(Source, new Block(world.DefineType("source", Port.Produces(energy, 50)))),
            new Placement(At(0), new Block(wire)),
            new Placement(At(1), new Block(wire)),
            new Placement(Sink, new Block(world.DefineType("sink", Port.Consumes(energy, 80)))),
            new Placement(At(3), new Block(wire)),
        };
        world.Place(row, 4);
    }

    private static Position At(int x) => new Position(x, 5, 3);

    private static string Join(params object[] values) => string.Join(", ", values);

    private string Listed(int count) =>
        string.Join(", ", from flow in flows.Take(count)
                          orderby flow.Position.X
                          select $"{flow.Position}: {flow.Amount}");

    public void NamesLeadToIdsAndBack()
    {
        Equal(wire, world.FindType("WIRE"));
        Equal(energy, world.FindResource("energy"));
        Equal("battery, energy", Join(world.TypeName(battery), world.ResourceName(energy)));
        world.DefinePack("[blocks.granite] # Größe\r\n");
        Equal("granite", world.TypeName(world.FindType("granite")));
        world.DefineDefaultPack();
        Equal("furnace", world.TypeName(world.FindType("furnace")));
        Equal(3, World.Version.Split('.').Length);
    }

    public void OnlyTheFirstCountArePlaced() => Equal(World.Air, world.GetBlock(At(3)).Type);

    public void OptionsReachTheType()
    {
        var options = new TypeOptions { Priority = -7, SizeX = 2, SizeY = 3, SizeZ = 4 };
        options.Surplus = true;
        world.Place(Sink, new Block(world.DefineType("vent", options, Port.Consumes(energy, 80))));
        Machine vent = world.GetMachine(Sink);
        Equal("-7, 2 5 3, 3 7 6", Join(vent.Priority, vent.Box.From, vent.Box.To));
        Equal(Cause.NoSurplus, world.Why(Sink, out _).Cause);
    }

    public void ABlockKeepsItsSettings()
    {
        var block = new Block(battery) { South = Face.In, Up = Face.Out, East = Face.Off };
        block.Facing = Direction.West;
        block.Disabled = true;
        world.Place(Battery, block);
        Equal(block, world.GetBlock(Battery));
        string json = world.Command($"inspect {Battery}");
        Contains("\"south\":\"in\"", json);
        Contains("\"up\":\"out\"", json);
        Contains("\"east\":\"off\"", json);
        Contains("\"facing\":\"west\"", json);
    }

    public void ASectionReplacesWhatDiffers()
    {
        var indices = new ushort[4096];
        indices[256 * 1 + 16 * 2 + 3] = 1;
        world.SetSection(Wire, new[] { new Block(), new Block(battery) }, indices);
        Equal(battery, world.GetBlock(new Position(1, 2, 3)).Type);
        Equal(World.Air, world.GetBlock(Wire).Type);
    }

    public void FlowsFollowThePaces()
    {
        world.Step();
        Equal("-1 5 3: 50, 2 5 3: -50", Listed(world.ChangedFlows(ref flows)));
        Equal(energy, flows[0].Resource);
        world.Step(10);
        Equal(0, world.ChangedFlows(ref flows));

        MachineInput[] inputs =
        {
            new MachineInput(Sink, Figure.Pace, 11),
            new MachineInput(Wire, Figure.Pace, 1),
            new MachineInput(Source, Figure.Pace, 0),
        };
        var skipped = new Position[1];
        Equal(1, world.Drive(inputs, 2, skipped));
        Equal(Wire, skipped[0]);
        world.Step();
        Equal("-1 5 3: 11, 2 5 3: -11", Listed(world.AllFlows(ref flows)));
        Equal(12, world.GetTick());
    }

    public void ATickMakesNoGarbage()
    {
        var inputs = new[] { new MachineInput(Sink, Figure.Pace, 0) };
        var skipped = new Position[16];
        WorldEvent[] events = null;
        world.WantEvents(EventKinds.All);
        long before = 0, listed = 0;
        for (int tick = 0; tick < 1100; tick++)
        {
            if (tick == 100) before = GC.GetAllocatedBytesForCurrentThread();
            inputs[0].Value = 20 + tick % 2 * 40;
            world.Drive(inputs, 1, skipped);
            world.Step();
            listed += world.ChangedFlows(ref flows) + world.TakeEvents(ref events, out _);
            listed += world.GetMachine(Sink).Resource + world.GetNetwork(Wire).Size;
        }
        Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        Equal(true, listed > 6000);
    }

    public void MachinesAndNetworksTellTheirFigures()
    {
        world.Drive(new[] { new MachineInput(Sink, Figure.Budget, 1L << 55) }, 1);
        world.Set(Sink, "pace", "0.2");
        world.Step(2);
        Machine sink = world.GetMachine(Sink);
        Equal("-50, 250, 200, 100", Join(sink.Flow, sink.Efficiency, sink.Pace, sink.Total));
        Equal((1L << 55) - 100, sink.Budget);
        Network grid = world.GetNetwork(Wire);
        Equal(Join(wire, energy, 2, 5), Join(grid.Type, grid.Resource, grid.Size, grid.Root.Y));
        Equal("50, 200, 50, 250", Join(grid.Supply, grid.Demand, grid.Flow, grid.Satisfaction));
        Explanation why = world.Why(Sink, out string text);
        Equal(Join(Cause.Shortage, energy, 150), Join(why.Cause, why.Resource, why.Amount));
        Contains("0.150", text);
    }

    public void AStorageTakesAndGives()
    {
        world.Place(Battery, new Block(battery));
        Equal(30, world.Insert(Battery, 99, simulate: true));
        Equal(25, world.Insert(Battery, 25, energy));
        Equal(20, world.Extract(Battery, 99));
        Machine cell = world.GetMachine(Battery, energy);
        Equal("5, 7000", Join(cell.Stored, cell.Capacity));
        Equal("30, 20", Join(cell.ChargeRate, cell.DischargeRate));
        Equal(World.None, cell.Budget);
    }

    public void MachinesThatTouchCanNeedAConduit()
    {
        world.Place(At(-2), new Block(world.FindType("sink")));
        Equal(Cause.Shortage, world.Why(At(-2), out _).Cause);
        world.SetDirectContacts(false);
        Equal(Cause.NoContact, world.Why(At(-2), out _).Cause);
    }

    public void LinksAndMovesRaiseEvents()
    {
        WorldEvent[] events = null;
        world.Place(At(6), new Block(wire));
        world.Step(4);
        world.WantEvents(EventKinds.LinkAdded | EventKinds.BlockPlaced);
        world.Link(Wire, At(6));
        Equal(At(6), world.GetLinks(Wire).Single());
        world.Unlink(Wire, At(6));
        Equal(0, world.GetLinks(Wire).Length);
        world.Move(new Box(At(6), At(6)), At(8));

        Equal(2, world.TakeEvents(ref events, out long dropped));
        Equal(0, dropped);
        WorldEvent link = events[0], move = events[1];
        Equal("4, LinkAdded, 0 5 3, 6 5 3", Join(link.Tick, link.Kind, link.Position, link.Other));
        Equal(Join(wire, World.None, true), Join(move.Type, move.Resource, move.Moved));
        Contains("block_placed", world.EventJson(1));
        Throws<BusbarException>(() => world.EventJson(-1));
    }

    public void ChunksAndWorldsComeBack()
    {
        var chunk = new Chunk(-1, 0);
        ulong hash = world.GetHash();
        Contains(hash.ToString("x16"), world.Command("hash"));
        world.UnloadChunks(chunk);
        world.LoadChunks(chunk);
        byte[] column = world.SaveChunk(chunk);
        world.UnloadChunks(chunk);
        world.EvictChunk(chunk);
        Refused(ErrorCode.NotLoaded, () => world.GetBlock(Source));
        world.RestoreChunk(chunk, column);
        using (var copy = new World())
        {
            byte[] snapshot = world.SaveWorld();
            Refused(ErrorCode.Damaged, () => copy.RestoreWorld(snapshot.Take(40).ToArray()));
            copy.RestoreWorld(snapshot);
            Equal(hash, copy.GetHash());
        }
    }

    public void ARefusalHasACodeAndAMessage()
    {
        ulong hash = world.GetHash();
        Contains("absent", Refused(ErrorCode.NotFound, () => world.FindType("absent")));
        Refused(ErrorCode.OutsideWorld, () => world.Place(At(int.MaxValue), new Block(wire)));
        Refused(ErrorCode.Invalid, () => world.Step(-1));
        Contains("größe", world.Command("größe"));
        Equal(hash, world.GetHash());
    }

    public void TheLibraryNeverReadsPastAnArgument()
    {
        Throws<ArgumentOutOfRangeException>(() => world.Drive(new MachineInput[1], 2));
        Throws<ArgumentOutOfRangeException>(() => world.Place(new Placement[1], -1));
        Throws<ArgumentException>(() => world.SetSection(Wire, new Block[1], new ushort[4095]));
        Throws<ArgumentException>(() => world.FindType("wire\0x"));
        Throws<ArgumentNullException>(() => world.RestoreWorld(null));
        Throws<ArgumentNullException>(() => world.Command(null));
        Equal(0, world.Drive(new MachineInput[0], 0));
    }

    public void ADisposedWorldRefusesCalls()
    {
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Step());
    }
}
