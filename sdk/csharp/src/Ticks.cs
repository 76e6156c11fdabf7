namespace Busbar
{
    /// <summary>What a game can set on a machine. <see cref="World.None"/> clears it.</summary>
    public enum Figure
    {
        /// <summary>What a producer offers, or a consumer asks for, in each tick.</summary>
        Pace,

        /// <summary>All that a producer or a consumer may still move. It counts down.</summary>
        Budget,
        Capacity,
        ChargeRate,
        DischargeRate,

        /// <summary>What a storage holds now. It cannot be cleared.</summary>
        Stored,
    }

    /// <summary>A busbar_input. Unity and Godot both have a class named Input.</summary>
    public struct MachineInput
    {
        public Position Position;
        public Figure Figure;
        public long Value;

        public MachineInput(Position position, Figure figure, long value)
        {
            Position = position;
            Figure = figure;
            Value = value;
        }
    }

    public readonly struct Flow
    {
        /// <summary>Of the machine's lowest corner.</summary>
        public readonly Position Position;
        public readonly int Resource;

        /// <summary>What it gave in the last tick, less what it took.</summary>
        public readonly long Amount;
    }
}
