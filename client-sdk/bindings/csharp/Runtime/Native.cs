using System;

namespace Earshot
{
    // Only numbers and pointers cross to C, so no runtime has anything to marshal.
    internal static unsafe partial class Native
    {
        private const string Library = "earshot";
        private const string ServerLibrary = "earshot-server";

        static Native() => NativeSearch.AddBaseDirectory();

        // The server library needs the SDK, which the system finds by itself only under its versioned name.
        internal static void LoadSdk() => earshot_clock_s();

        // Null after a success, which so makes no garbage.
        internal static EarshotStatus Explained(EarshotStatus status, EarshotReason* said, out string reason)
        {
            reason = status == EarshotStatus.Ok ? null : said->Text.ToString();
            return status;
        }

        internal static int Checked(int index, int length)
        {
            return index >= 0 && index < length ? index : throw new ArgumentOutOfRangeException(nameof(index));
        }
    }

    // IL2CPP and Mono know this attribute by its name alone, so it need not be UnityEngine's.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) => Signature = signature;

        public Type Signature { get; }
    }
}
