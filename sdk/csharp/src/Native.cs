using System;
using System.Runtime.InteropServices;

namespace Busbar
{
    /// <summary>The functions of busbar.h. Each struct has the layout that it has there.</summary>
    internal static unsafe class Native
    {
        private const string Library = "busbar";
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        public struct Skipped
        {
            public const int MostPositions = 16;
            public uint Count;
            public fixed int First[3 * MostPositions];
        }

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr busbar_version();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_create(out WorldHandle world);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void busbar_destroy(IntPtr world);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr busbar_message(WorldHandle world);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_define_resource(
            WorldHandle world, byte[] name, byte[] unit, out int resource);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_define_type(
            WorldHandle world, byte[] name, Port* ports, UIntPtr count, ref TypeOptions options,
            out int type);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_define_pack(WorldHandle world, byte[] toml);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_define_default_pack(WorldHandle world);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_set_direct_contacts(WorldHandle world, int enabled);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_find_resource(
            WorldHandle world, byte[] name, out int resource);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_find_type(
            WorldHandle world, byte[] name, out int type);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_resource_name(
            WorldHandle world, int resource, out IntPtr name);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_type_name(
            WorldHandle world, int type, out IntPtr name);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_place(
            WorldHandle world, Placement* placements, UIntPtr count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_set_section(
            WorldHandle world, int x, int y, int z, Block* palette, UIntPtr count, ushort* indices);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_set(
            WorldHandle world, int x, int y, int z, byte[] property, byte[] value);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_link(
            WorldHandle world, ref Position a, ref Position b);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_unlink(
            WorldHandle world, ref Position a, ref Position b);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_move(
            WorldHandle world, ref Box box, int x, int y, int z);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_drive(
            WorldHandle world, MachineInput* inputs, UIntPtr count, Skipped* skipped);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_step(WorldHandle world, long ticks);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_changed_flows(
            WorldHandle world, out IntPtr flows, out UIntPtr count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_all_flows(
            WorldHandle world, out IntPtr flows, out UIntPtr count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_insert(
            WorldHandle world, int x, int y, int z, int resource, long amount, int simulate,
            out long moved);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_extract(
            WorldHandle world, int x, int y, int z, int resource, long amount, int simulate,
            out long moved);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_get_tick(WorldHandle world, out long tick);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_get_hash(WorldHandle world, out ulong hash);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_get_block(
            WorldHandle world, int x, int y, int z, out Block block);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_get_links(
            WorldHandle world, int x, int y, int z, out IntPtr ends, out UIntPtr count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_get_machine(
            WorldHandle world, int x, int y, int z, int resource, ref Machine machine);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_get_network(
            WorldHandle world, int x, int y, int z, ref Network network);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_why(
            WorldHandle world, int x, int y, int z, ref Explanation explanation, out IntPtr text);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_want_events(WorldHandle world, EventKinds kinds);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_take_events(
            WorldHandle world, out IntPtr events, out UIntPtr count, out UIntPtr dropped);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_event_json(
            WorldHandle world, UIntPtr index, out IntPtr json);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_load_chunks(
            WorldHandle world, Chunk* chunks, UIntPtr count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_unload_chunks(
            WorldHandle world, Chunk* chunks, UIntPtr count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_save_chunk(
            WorldHandle world, int x, int z, out IntPtr bytes, out UIntPtr size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_evict_chunk(WorldHandle world, int x, int z);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_restore_chunk(
            WorldHandle world, int x, int z, byte[] bytes, UIntPtr size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_save_world(
            WorldHandle world, out IntPtr bytes, out UIntPtr size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_restore_world(
            WorldHandle world, byte[] bytes, UIntPtr size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode busbar_command(
            WorldHandle world, byte[] line, ref IntPtr json);
    }
}
