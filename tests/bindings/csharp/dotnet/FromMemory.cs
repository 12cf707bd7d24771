using System;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

// Runs the tests as Godot runs a game: its assemblies are read into memory, and so have no location.
internal sealed class FromMemory : AssemblyLoadContext
{
    private FromMemory() : base(isCollectible: true) { }

    internal static void Run(string[] arguments)
    {
        var context = new FromMemory();
        if (context.LoadFromAssemblyName(new AssemblyName("Earshot.Sdk")).Location.Length > 0)
        {
            throw new InvalidOperationException("the binding was loaded from its file");
        }
        context.LoadFromAssemblyName(new AssemblyName("Tests")).EntryPoint.Invoke(null, new object[] { arguments });
    }

    protected override Assembly Load(AssemblyName assemblyName)
    {
        string path = Path.Combine(AppContext.BaseDirectory, assemblyName.Name + ".dll");
        return File.Exists(path) ? LoadFromStream(new MemoryStream(File.ReadAllBytes(path))) : null;
    }
}
