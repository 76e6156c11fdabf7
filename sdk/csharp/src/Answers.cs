namespace Busbar
{
    /// <summary>
    /// A machine's figures for one resource. Those that it lacks are <see cref="World.None"/>.
    /// </summary>
    public readonly struct Machine
    {
        private readonly uint structSize;
        public readonly int Type, Resource, Priority;
        public readonly Box Box;

        /// <summary>What it gave in the last tick, less what it took.</summary>
        public readonly long Flow;

        /// <summary>The part of its pace at which it ran, from 0 to 1000.</summary>
        public readonly long Efficiency;
        public readonly long Pace, Budget, Total, Stored, Capacity, ChargeRate, DischargeRate;

        internal Machine(int size) : this()
        {
            structSize = (uint)size;
        }
    }

    public readonly struct Network
    {
        private readonly uint structSize;
        public readonly int Type, Resource;

        /// <summary>The conduit that names it. An edit or a restore may choose another.</summary>
        public readonly Position Root;
        public readonly long Size, Stored, Capacity, Supply, Demand, Flow;

        /// <summary>The part of the demand that was met, from 0 to 1000.</summary>
        public readonly long Satisfaction;

        internal Network(int size) : this()
        {
            structSize = (uint)size;
        }
    }

    /// <summary>The causes of the console's command `why`. Later versions may add some.</summary>
    public enum Cause
    {
        Running = 1,
        Off,
        NoContact,
        Shortage,
        Outranked,
        ContactFull,
        LacksInput,
        NeedsOwnOutput,
        OutputBlocked,
        BudgetSpent,
        FeedsItself,
        TakesTurns,
        NoSurplus,
    }

    public readonly struct Explanation
    {
        private readonly uint structSize;
        public readonly Cause Cause;
        public readonly int Resource;

        /// <summary>The contact or the other machine at fault, or the machine itself.</summary>
        public readonly Position Place;

        /// <summary>In a tick: what is lacking or to spare, or what the contact carries.</summary>
        public readonly long Amount;

        internal Explanation(int size) : this()
        {
            structSize = (uint)size;
        }
    }
}
