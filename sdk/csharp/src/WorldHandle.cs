using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Busbar
{
    /// <summary>Owns a native world, and copies out of the memory that belongs to it.</summary>
    internal sealed unsafe class WorldHandle : SafeHandle
    {
        public WorldHandle() : base(IntPtr.Zero, ownsHandle: true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        public void Check(ErrorCode code)
        {
            if (code != ErrorCode.None)
            {
                throw new BusbarException(code, Text(Native.busbar_message(this)));
            }
        }

        public string Text(IntPtr text)
        {
            int length = 0;
            while (((byte*)text)[length] != 0) length++;
            string copy = Encoding.UTF8.GetString((byte*)text, length);
            // The finalizer would otherwise be free to destroy the world during the copy.
            GC.KeepAlive(this);
            return copy;
        }

        public T[] ToArray<T>(IntPtr items, UIntPtr count) where T : unmanaged
        {
            var array = new T[(ulong)count];
            CopyTo(ref array, items, count);
            return array;
        }

        /// <summary>Replaces the array only if it is too small, and gives the count.</summary>
        public int CopyTo<T>(ref T[] array, IntPtr items, UIntPtr count) where T : unmanaged
        {
            int length = checked((int)(ulong)count);
            if (array == null || array.Length < length) array = new T[length + length / 2];
            long size = (long)length * sizeof(T);
            fixed (T* start = array) Buffer.MemoryCopy((void*)items, start, size, size);
            GC.KeepAlive(this);
            return length;
        }

        protected override bool ReleaseHandle()
        {
            Native.busbar_destroy(handle);
            return true;
        }
    }
}
