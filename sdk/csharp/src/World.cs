using System;
using System.Runtime.InteropServices;
using static Busbar.Arguments;
using static Busbar.Native;

namespace Busbar
{
    /// <summary>
    /// A world of blocks, networks and machines. Each method is the function of that name in
    /// busbar.h, which is the reference. An amount is a count of thousandths. A refused call
    /// throws a <see cref="BusbarException"/>. One thread at a time may use a world.
    /// </summary>
    public sealed unsafe class World : IDisposable
    {
        /// <summary>The type of an empty block.</summary>
        public const int Air = 0;

        /// <summary>For a type, a resource or an amount that is absent or not set.</summary>
        public const int None = -1;

        private const int BlocksInSection = 16 * 16 * 16;

        private readonly WorldHandle world;

        /// <summary>Makes a world at tick 0, with no resources and no type but air.</summary>
        public World()
        {
            ErrorCode code = busbar_create(out world);
            if (code != ErrorCode.None) throw new BusbarException(code, "cannot make a world");
        }

        /// <summary>The version of the native library.</summary>
        public static string Version => Marshal.PtrToStringAnsi(busbar_version());

        public void Dispose() => world.Dispose();

        // ---- Resources and types ----

        public int DefineResource(string name, string unit = "")
        {
            world.Check(busbar_define_resource(
                world, Utf8(name, nameof(name)), Utf8(unit, nameof(unit)), out int resource));
            return resource;
        }

        public int DefineType(string name, params Port[] ports) =>
            DefineType(name, default(TypeOptions), ports);

        public int DefineType(string name, TypeOptions options, params Port[] ports)
        {
            options.StructSize = (uint)sizeof(TypeOptions);
            UIntPtr count = Length(ports, nameof(ports));
            fixed (Port* start = ports)
            {
                world.Check(busbar_define_type(
                    world, Utf8(name, nameof(name)), start, count, ref options, out int type));
                return type;
            }
        }

        public void DefinePack(string toml) =>
            world.Check(busbar_define_pack(world, Utf8(toml, nameof(toml))));

        public void DefineDefaultPack() => world.Check(busbar_define_default_pack(world));

        public void SetDirectContacts(bool enabled) =>
            world.Check(busbar_set_direct_contacts(world, enabled ? 1 : 0));

        public int FindResource(string name)
        {
            world.Check(busbar_find_resource(world, Utf8(name, nameof(name)), out int resource));
            return resource;
        }

        public int FindType(string name)
        {
            world.Check(busbar_find_type(world, Utf8(name, nameof(name)), out int type));
            return type;
        }

        public string ResourceName(int resource)
        {
            world.Check(busbar_resource_name(world, resource, out IntPtr name));
            return world.Text(name);
        }

        public string TypeName(int type)
        {
            world.Check(busbar_type_name(world, type, out IntPtr name));
            return world.Text(name);
        }

        // ---- Blocks ----

        /// <summary>Puts a block in the place of whatever is there, so air breaks.</summary>
        public void Place(Position position, Block block)
        {
            var placement = new Placement(position, block);
            world.Check(busbar_place(world, &placement, (UIntPtr)1));
        }

        /// <summary>Places the first <paramref name="count"/> as one edit.</summary>
        public void Place(Placement[] placements, int count)
        {
            UIntPtr size = Count(placements, count, nameof(placements));
            fixed (Placement* start = placements) world.Check(busbar_place(world, start, size));
        }

        /// <summary>
        /// Says all that the section around a block holds. The block at dx, dy, dz from its lowest
        /// corner is palette[indices[256 * dx + 16 * dy + dz]].
        /// </summary>
        public void SetSection(Position at, Block[] palette, ushort[] indices)
        {
            if ((int)Length(indices, nameof(indices)) != BlocksInSection)
            {
                throw new ArgumentException("A section has 4,096 blocks.", nameof(indices));
            }
            UIntPtr count = Length(palette, nameof(palette));
            fixed (Block* blocks = palette)
            fixed (ushort* start = indices)
            {
                world.Check(busbar_set_section(world, at.X, at.Y, at.Z, blocks, count, start));
            }
        }

        /// <summary>Sets a property as the console does. Amounts here are decimals.</summary>
        public void Set(Position at, string property, string value) =>
            world.Check(busbar_set(world, at.X, at.Y, at.Z,
                Utf8(property, nameof(property)), Utf8(value, nameof(value))));

        public void Link(Position a, Position b) => world.Check(busbar_link(world, ref a, ref b));

        public void Unlink(Position a, Position b) =>
            world.Check(busbar_unlink(world, ref a, ref b));

        /// <summary>Moves a box's blocks, so that its lowest corner comes to a position.</summary>
        public void Move(Box box, Position to) =>
            world.Check(busbar_move(world, ref box, to.X, to.Y, to.Z));

        // ---- A tick: drive, step, and read the flows ----

        /// <summary>
        /// Applies the first <paramref name="count"/> inputs, and tells how many met no machine
        /// with their figure. The positions of up to 16 of those go into the last array, if any.
        /// </summary>
        public int Drive(MachineInput[] inputs, int count, Position[] firstSkipped = null)
        {
            UIntPtr size = Count(inputs, count, nameof(inputs));
            Skipped skipped;
            fixed (MachineInput* start = inputs)
            {
                world.Check(busbar_drive(world, start, size, &skipped));
            }
            int room = Math.Min(firstSkipped?.Length ?? 0, Skipped.MostPositions);
            for (int i = 0; i < room && i < skipped.Count; i++)
            {
                firstSkipped[i] = ((Position*)skipped.First)[i];
            }
            return (int)skipped.Count;
        }

        public void Step(long ticks = 1) => world.Check(busbar_step(world, ticks));

        /// <summary>
        /// Writes the flows that may have changed since they were last read to the start of the
        /// array, and gives their count. The array is replaced only if it is null or too small.
        /// </summary>
        public int ChangedFlows(ref Flow[] flows)
        {
            world.Check(busbar_changed_flows(world, out IntPtr items, out UIntPtr count));
            return world.CopyTo(ref flows, items, count);
        }

        /// <summary>As <see cref="ChangedFlows"/>, but for all loaded machines.</summary>
        public int AllFlows(ref Flow[] flows)
        {
            world.Check(busbar_all_flows(world, out IntPtr items, out UIntPtr count));
            return world.CopyTo(ref flows, items, count);
        }

        /// <summary>Moves up to an amount into a storage or a pool, and tells how much.</summary>
        public long Insert(Position at, long amount, int resource = None, bool simulate = false)
        {
            world.Check(busbar_insert(
                world, at.X, at.Y, at.Z, resource, amount, simulate ? 1 : 0, out long moved));
            return moved;
        }

        /// <summary>Moves up to an amount out of a storage or a pool, and tells how much.</summary>
        public long Extract(Position at, long amount, int resource = None, bool simulate = false)
        {
            world.Check(busbar_extract(
                world, at.X, at.Y, at.Z, resource, amount, simulate ? 1 : 0, out long moved));
            return moved;
        }

        // ---- Questions ----

        /// <summary>How many ticks have ended.</summary>
        public long GetTick()
        {
            world.Check(busbar_get_tick(world, out long tick));
            return tick;
        }

        /// <summary>A digest of all that decides the next tick, alike on every platform.</summary>
        public ulong GetHash()
        {
            world.Check(busbar_get_hash(world, out ulong hash));
            return hash;
        }

        public Block GetBlock(Position at)
        {
            world.Check(busbar_get_block(world, at.X, at.Y, at.Z, out Block block));
            return block;
        }

        /// <summary>The far ends of a block's long links.</summary>
        public Position[] GetLinks(Position at)
        {
            world.Check(busbar_get_links(
                world, at.X, at.Y, at.Z, out IntPtr ends, out UIntPtr count));
            return world.ToArray<Position>(ends, count);
        }

        public Machine GetMachine(Position at, int resource = None)
        {
            var machine = new Machine(sizeof(Machine));
            world.Check(busbar_get_machine(world, at.X, at.Y, at.Z, resource, ref machine));
            return machine;
        }

        public Network GetNetwork(Position at)
        {
            var network = new Network(sizeof(Network));
            world.Check(busbar_get_network(world, at.X, at.Y, at.Z, ref network));
            return network;
        }

        /// <summary>Why a machine will not run at full pace. It is not for every tick.</summary>
        public Explanation Why(Position at, out string text)
        {
            var explanation = new Explanation(sizeof(Explanation));
            world.Check(busbar_why(world, at.X, at.Y, at.Z, ref explanation, out IntPtr words));
            text = world.Text(words);
            return explanation;
        }

        // ---- Events ----

        /// <summary>Keeps the events of those kinds from now on. At first none are kept.</summary>
        public void WantEvents(EventKinds kinds) => world.Check(busbar_want_events(world, kinds));

        /// <summary>
        /// Writes the events since the last call to the start of the array, and gives their count.
        /// The array is replaced only if it is null or too small. Those past 65,536 are dropped.
        /// </summary>
        public int TakeEvents(ref WorldEvent[] events, out long dropped)
        {
            world.Check(busbar_take_events(
                world, out IntPtr items, out UIntPtr count, out UIntPtr lost));
            dropped = (long)lost;
            return world.CopyTo(ref events, items, count);
        }

        /// <summary>All about one of the events that were taken last.</summary>
        public string EventJson(int index)
        {
            world.Check(busbar_event_json(world, (UIntPtr)(uint)index, out IntPtr json));
            return world.Text(json);
        }

        // ---- Chunks and snapshots ----

        public void LoadChunks(params Chunk[] chunks)
        {
            UIntPtr count = Length(chunks, nameof(chunks));
            fixed (Chunk* start = chunks) world.Check(busbar_load_chunks(world, start, count));
        }

        public void UnloadChunks(params Chunk[] chunks)
        {
            UIntPtr count = Length(chunks, nameof(chunks));
            fixed (Chunk* start = chunks) world.Check(busbar_unload_chunks(world, start, count));
        }

        public byte[] SaveChunk(Chunk chunk)
        {
            world.Check(busbar_save_chunk(
                world, chunk.X, chunk.Z, out IntPtr bytes, out UIntPtr size));
            return world.ToArray<byte>(bytes, size);
        }

        /// <summary>Frees the memory of an unloaded chunk, so save it first.</summary>
        public void EvictChunk(Chunk chunk) =>
            world.Check(busbar_evict_chunk(world, chunk.X, chunk.Z));

        public void RestoreChunk(Chunk chunk, byte[] snapshot) =>
            world.Check(busbar_restore_chunk(
                world, chunk.X, chunk.Z, snapshot, Length(snapshot, nameof(snapshot))));

        public byte[] SaveWorld()
        {
            world.Check(busbar_save_world(world, out IntPtr bytes, out UIntPtr size));
            return world.ToArray<byte>(bytes, size);
        }

        public void RestoreWorld(byte[] snapshot) =>
            world.Check(busbar_restore_world(world, snapshot, Length(snapshot, nameof(snapshot))));

        // ---- The console ----

        /// <summary>
        /// Runs a console line, and gives the lines of JSON that a server prints for it. A command
        /// that fails does not throw: its last line says so.
        /// </summary>
        public string Command(string line)
        {
            IntPtr json = IntPtr.Zero;
            ErrorCode code = busbar_command(world, Utf8(line, nameof(line)), ref json);
            if (json == IntPtr.Zero) world.Check(code);
            return world.Text(json);
        }
    }
}
