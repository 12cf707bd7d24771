using System;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Earshot
{
    // .NET looks for a native library beside the assembly, and one that was loaded from memory is nowhere. Godot loads
    // them so, and names their folder in AppContext.BaseDirectory. .NET Standard has none of the types that this takes,
    // so they are found by name. Mono and IL2CPP lack them, and do their own search.
    internal static class NativeSearch
    {
        private static readonly Type LoadContext = typeof(object).Assembly.GetType("System.Runtime.Loader.AssemblyLoadContext");
        private static readonly Type Loader = typeof(object).Assembly.GetType("System.Runtime.InteropServices.NativeLibrary");

        // As the last resort, so a game may still set a resolver of its own.
        internal static void AddBaseDirectory()
        {
            object context = LoadContext?.GetMethod("GetLoadContext")?.Invoke(null, new object[] { typeof(Native).Assembly });
            if (context != null)
            {
                LoadContext.GetEvent("ResolvingUnmanagedDll")?.AddEventHandler(context, new Func<Assembly, string, IntPtr>(Load));
            }
        }

        private static IntPtr Load(Assembly caller, string name)
        {
            string file = RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? $"{name}.dll"
                : RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? $"lib{name}.dylib" : $"lib{name}.so";
            string path = Path.Combine(AppContext.BaseDirectory, file);
            MethodInfo load = Loader?.GetMethod("Load", new[] { typeof(string) });
            return caller == typeof(Native).Assembly && load != null && File.Exists(path)
                ? (IntPtr)load.Invoke(null, BindingFlags.DoNotWrapExceptions, null, new object[] { path }, null)
                : IntPtr.Zero;
        }
    }
}
