using System;
using System.Text;

namespace Busbar
{
    /// <summary>Checks what the native library cannot: where a string or an array ends.</summary>
    internal static class Arguments
    {
        public static byte[] Utf8(string text, string name)
        {
            if (text == null) throw new ArgumentNullException(name);
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("It holds a NUL.", name);
            return Encoding.UTF8.GetBytes(text + '\0');
        }

        public static UIntPtr Length<T>(T[] array, string name)
        {
            if (array == null) throw new ArgumentNullException(name);
            return (UIntPtr)array.Length;
        }

        public static UIntPtr Count<T>(T[] array, int count, string name)
        {
            if (count < 0 || count > (int)Length(array, name))
            {
                throw new ArgumentOutOfRangeException(nameof(count), $"It must fit in {name}.");
            }
            return (UIntPtr)count;
        }
    }
}
