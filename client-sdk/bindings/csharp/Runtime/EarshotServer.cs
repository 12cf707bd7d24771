using System;

namespace Earshot
{
    /// <summary>A world's settings and triangles, and what is baked from them. It needs the library earshot-server.</summary>
    public sealed unsafe partial class EarshotLevel : EarshotHandle
    {
        /// <param name="path">A world file, a bare mesh or a baked level.</param>
        /// <param name="settings">A world file's JSON. With a path, it is laid over that one's keys.</param>
        /// <param name="def">The rest. Its hooks are native functions, and are called from any thread.</param>
        /// <param name="cacheFolder">Null for the user's own.</param>
        /// <param name="importer">The earshot program, without which glTF and FBX are refused.</param>
        /// <exception cref="ArgumentException">The settings are no JSON, or a value is out of range.</exception>
        public EarshotLevel(string path = null, string settings = null, EarshotLevelDef def = default,
            string cacheFolder = null, string importer = null)
        {
            Native.LoadSdk();
            using (Utf8 pathUtf8 = new Utf8(path), settingsUtf8 = new Utf8(settings),
                cacheFolderUtf8 = new Utf8(cacheFolder), importerUtf8 = new Utf8(importer))
            {
                def.Size = (uint)sizeof(EarshotLevelDef);
                def.Path = pathUtf8.Bytes;
                def.Settings = settingsUtf8.Bytes;
                def.CacheFolder = cacheFolderUtf8.Bytes;
                def.Importer = importerUtf8.Bytes;
                IntPtr made;
                EarshotReason reason;
                EarshotStatus status = Native.earshot_level_create(&def, &made, &reason);
                Adopt(status, made, &reason);
            }
        }

        internal override void Destroy() => Native.earshot_level_destroy(Handle);
    }

    /// <summary>The server, inside the game. Use each from one thread at a time.</summary>
    public sealed unsafe partial class EarshotServer : EarshotHandle
    {
        /// <param name="level">It need not be ready: the match begins in the first step after it is.</param>
        /// <param name="def">Start from <see cref="EarshotSdk.ServerDefaults"/>.</param>
        /// <param name="log">Called inside your own calls, and must not call the SDK. It makes garbage.</param>
        /// <param name="match">The name that tokens have to carry.</param>
        /// <param name="record">A new file to record the match to.</param>
        /// <exception cref="ArgumentException">A value is out of range, or the level has failed.</exception>
        public EarshotServer(EarshotLevel level, EarshotServerDef? def = null, Action<EarshotLogLevel, string> log = null,
            string match = null, string record = null)
        {
            EarshotSdk.ServerDefaults(out EarshotServerDef chosen);
            chosen = def ?? chosen;
            using (var held = new Held(level))
            using (Utf8 matchUtf8 = new Utf8(match), recordUtf8 = new Utf8(record))
            {
                chosen.Size = (uint)sizeof(EarshotServerDef);
                chosen.Match = matchUtf8.Bytes;
                chosen.Record = recordUtf8.Bytes;
                HookLog(log, out chosen.Log, out chosen.User);
                IntPtr made;
                EarshotReason reason;
                EarshotStatus status = Native.earshot_server_create(held.Handle, &chosen, &made, &reason);
                Adopt(status, made, &reason);
            }
        }

        /// <summary>The whole match, in a new array of the right length, which is null after a failure.</summary>
        public EarshotStatus Save(out byte[] bytes, out string reason)
        {
            bytes = null;
            EarshotStatus status = Save(Span<byte>.Empty, out int length, out reason);
            if (status != EarshotStatus.TooSmall)
                return status;
            var room = new byte[length];
            status = Save(room, out length, out reason);
            Array.Resize(ref room, length);
            bytes = status == EarshotStatus.Ok ? room : null;
            return status;
        }

        internal override void Destroy() => Native.earshot_server_destroy(Handle);
    }

    /// <summary>Asks a level how a sound arrives. Give each thread one.</summary>
    public sealed unsafe partial class EarshotProbe : EarshotHandle
    {
        /// <exception cref="InvalidOperationException">The level is not ready.</exception>
        public EarshotProbe(EarshotLevel level)
        {
            using (var held = new Held(level))
            {
                IntPtr made;
                EarshotStatus status = Native.earshot_probe_create(held.Handle, &made);
                Adopt(status, made, null);
            }
        }

        internal override void Destroy() => Native.earshot_probe_destroy(Handle);
    }
}
