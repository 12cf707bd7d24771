using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Earshot
{
    // A string as C takes it, outside the managed heap. Null stays null.
    internal unsafe struct Utf8 : IDisposable
    {
        public readonly byte* Bytes;

        public Utf8(string text)
        {
            Bytes = null;
            if (text != null)
            {
                int capacity = Encoding.UTF8.GetByteCount(text) + 1;
                Bytes = (byte*)Marshal.AllocHGlobal(capacity);
                Write(text, Bytes, capacity);
            }
        }

        public void Dispose() => Marshal.FreeHGlobal((IntPtr)Bytes);

        public static void Write(string text, byte* bytes, int capacity)
        {
            text = text ?? "";
            if (Encoding.UTF8.GetByteCount(text) >= capacity)
            {
                throw new ArgumentException($"There is room for {capacity - 1} bytes of UTF-8.", nameof(text));
            }
            fixed (char* characters = text)
            {
                bytes[Encoding.UTF8.GetBytes(characters, text.Length, bytes, capacity)] = 0;
            }
        }

        public static string Read(byte* bytes, int capacity = int.MaxValue)
        {
            if (bytes == null)
            {
                return null;
            }
            int length = 0;
            while (length < capacity && bytes[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(bytes, length);
        }
    }
}
