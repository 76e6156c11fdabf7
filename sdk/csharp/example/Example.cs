// A generator that fades feeds two furnaces. The game sets their paces, and reads what they get.
using System;
using Busbar;

internal static class Example
{
    // Amounts are in thousandths.
    private const long Unit = 1000;

    private static void Main()
    {
        using (var world = new World())
        {
            int energy = world.DefineResource("energy", "FE");
            int wire = world.DefineType("wire", Port.Conducts(energy, rate: 500 * Unit));
            int generator = world.DefineType("generator", Port.Produces(energy, rate: 0));
            int furnace = world.DefineType("furnace", Port.Consumes(energy, rate: 0));

            Position source = new Position(0, 1, 0);
            Position small = new Position(2, 1, 0), large = new Position(4, 1, 0);
            for (int x = 0; x <= 4; x++) world.Place(new Position(x, 0, 0), new Block(wire));
            world.Place(source, new Block(generator));
            world.Place(small, new Block(furnace));
            world.Place(large, new Block(furnace));

            // Both arrays serve every tick, so that Busbar makes no garbage.
            Flow[] flows = null;
            MachineInput[] inputs =
            {
                new MachineInput(source, Figure.Pace, 0),
                new MachineInput(small, Figure.Pace, 20 * Unit),
                new MachineInput(large, Figure.Pace, 60 * Unit),
            };
            for (int tick = 1; tick <= 2; tick++)
            {
                inputs[0].Value = 80 * Unit / tick;
                world.Drive(inputs, inputs.Length);
                world.Step();
                int count = world.ChangedFlows(ref flows);
                for (int i = 0; i < count; i++)
                {
                    if (flows[i].Position != large) continue;
                    long got = -flows[i].Amount / Unit;
                    Console.WriteLine($"Tick {tick}: the furnace got {got} FE.");
                }
            }

            using (var copy = new World())
            {
                copy.RestoreWorld(world.SaveWorld());
                Console.WriteLine($"After a restore: {copy.Why(large, out string _).Cause}.");
            }
        }
    }
}
