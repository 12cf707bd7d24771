using System;

namespace Earshot
{
    // Only numbers and pointers cross to C, so no runtime has anything to marshal.
    internal static partial class Native
    {
        private const string Library = "earshot";

        static Native() => NativeSearch.AddBaseDirectory();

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
