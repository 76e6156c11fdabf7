namespace Busbar
{
    /// <summary>What a type does with one resource.</summary>
    public struct Port
    {
        private enum Use { Conducts = 1, Consumes = 2, Produces = 3, Stores = 4 }

        private readonly Use use;
        private readonly int resource;
        private readonly long rate, capacity, dischargeRate;

        private Port(Use use, int resource, long rate, long capacity = 0, long dischargeRate = 0)
        {
            this.use = use;
            this.resource = resource;
            this.rate = rate;
            this.capacity = capacity;
            this.dischargeRate = dischargeRate;
        }

        public static Port Conducts(int resource, long rate, long capacity = 0) =>
            new Port(Use.Conducts, resource, rate, capacity);

        public static Port Consumes(int resource, long rate) =>
            new Port(Use.Consumes, resource, rate);

        public static Port Produces(int resource, long rate) =>
            new Port(Use.Produces, resource, rate);

        /// <summary>Unless it has a discharge rate, it charges and discharges alike.</summary>
        public static Port Stores(int resource, long rate, long capacity, long dischargeRate = 0) =>
            new Port(Use.Stores, resource, rate, capacity, dischargeRate);
    }

    /// <summary>A content pack's keys of the same names. Each is at its default with 0.</summary>
    public struct TypeOptions
    {
        internal uint StructSize;
        public int Priority;
        public int SizeX, SizeY, SizeZ;
        public int Reach;
        public int Covers;
        public int Tank;
        private int surplus;

        public bool Surplus
        {
            get => surplus != 0;
            set => surplus = value ? 1 : 0;
        }
    }

    /// <summary>North is -z, down is -y, and west is -x.</summary>
    public enum Direction : byte { North, South, Down, Up, West, East }

    /// <summary>Which way resources may pass through a face.</summary>
    public enum Face : byte { Both, In, Out, Off }

    /// <summary>A type with its settings. The default is air.</summary>
    public struct Block
    {
        public int Type;
        public Face North, South, Down, Up, West, East;
        public Direction Facing;
        private byte disabled;

        public Block(int type) : this()
        {
            Type = type;
        }

        public bool Disabled
        {
            get => disabled != 0;
            set => disabled = (byte)(value ? 1 : 0);
        }
    }

    public struct Placement
    {
        /// <summary>Of the lowest corner, for a large machine.</summary>
        public Position Position;
        public Block Block;

        public Placement(Position position, Block block)
        {
            Position = position;
            Block = block;
        }
    }
}
