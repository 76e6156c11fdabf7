using System;

namespace Busbar
{
    [Flags]
    public enum EventKinds
    {
        None = 0,
        BlockPlaced = 0x1,
        BlockBroken = 0x2,
        AreaChanged = 0x4,
        LinkAdded = 0x8,
        LinkRemoved = 0x10,
        NetworksMerged = 0x20,
        NetworkSplit = 0x40,
        ShortageBegun = 0x80,
        ShortageEnded = 0x100,
        StorageFull = 0x200,
        StorageEmpty = 0x400,
        BudgetSpent = 0x800,
        ChunkLoaded = 0x1000,
        ChunkUnloaded = 0x2000,
        TriggerFired = 0x4000,
        TriggerFailed = 0x8000,
        All = 0xffff,
    }

    public readonly struct WorldEvent
    {
        public readonly long Tick;
        public readonly EventKinds Kind;

        /// <summary><see cref="World.None"/>, unless the kind comes with one.</summary>
        public readonly int Type, Resource;
        private readonly int moved;
        public readonly Position Position;

        /// <summary>A link's far end, the other network's root, or an area's far corner.</summary>
        public readonly Position Other;

        /// <summary>Whether the block was placed or broken by a move.</summary>
        public bool Moved => moved != 0;
    }
}
