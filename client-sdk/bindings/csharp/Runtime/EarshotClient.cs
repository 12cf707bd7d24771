using System;
using System.Runtime.InteropServices;

namespace Earshot
{
    /// <summary>
    /// A player, a host or an observer; or, if it never connects, the reader of what a host relays. Nothing blocks.
    /// Use each from one thread at a time.
    /// </summary>
    public sealed unsafe partial class EarshotClient : EarshotHandle
    {
        /// <param name="options">The default is a player.</param>
        /// <param name="log">Called inside your own calls, and must not call the SDK. It makes garbage.</param>
        /// <exception cref="ArgumentException">An option is out of range.</exception>
        public EarshotClient(EarshotOptions options = default, Action<EarshotLogLevel, string> log = null)
        {
            options.Size = (uint)sizeof(EarshotOptions);
            HookLog(log, out options.Log, out options.User);
            IntPtr made;
            EarshotStatus status = Native.earshot_create_0_2(&options, &made);
            Adopt(status, made, null);
        }

        /// <summary>
        /// What is new for one of a host's listening players, in at least <see cref="EarshotSdk.MinPackSize"/> bytes of
        /// room. A <paramref name="length"/> of 0 is nothing to send.
        /// </summary>
        public EarshotStatus Pack(uint listener, Span<byte> bytes, out int length)
        {
            length = 0;
            fixed (byte* start = &MemoryMarshal.GetReference(bytes))
            fixed (int* written = &length)
            {
                return Finish(Native.earshot_pack(Handle, listener, start, (uint)bytes.Length, (uint*)written));
            }
        }

        internal override void Destroy() => Native.earshot_destroy(Handle);
    }
}
