using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Earshot
{
    /// <summary>Something that C has made: a client, a level, a server or a probe. Any order of disposal will do.</summary>
    public abstract unsafe class EarshotHandle : IDisposable
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void LogHook(IntPtr user, EarshotLogLevel level, byte* text);

        // IL2CPP can hand C only a static method, and the field keeps its delegate alive.
        private static readonly LogHook SharedLogHook = OnLog;

        private Action<EarshotLogLevel, string> log;
        private ExceptionDispatchInfo thrownByLog;
        private GCHandle weakSelf;

        internal EarshotHandle()
        {
        }

        /// <summary>Destroys one that was not disposed of, as when Unity reloads its scripts.</summary>
        ~EarshotHandle()
        {
            Release();
        }

        internal IntPtr Handle { get; private set; }

        /// <summary>Later calls give <see cref="EarshotStatus.InvalidArgument"/>.</summary>
        public void Dispose()
        {
            Release();
            GC.SuppressFinalize(this);
        }

        internal abstract void Destroy();

        internal void Adopt(EarshotStatus status, IntPtr made, EarshotReason* reason)
        {
            if (status == EarshotStatus.Ok)
            {
                Handle = made;
                return;
            }
            string text = reason == null ? EarshotSdk.StatusText(status) : reason->Text.ToString();
            if (status == EarshotStatus.InvalidArgument || status == EarshotStatus.BadData)
            {
                throw new ArgumentException(text);
            }
            throw new InvalidOperationException(text);
        }

        internal void HookLog(Action<EarshotLogLevel, string> action, out void* hook, out void* user)
        {
            hook = user = null;
            if (action != null)
            {
                log = action;
                weakSelf = GCHandle.Alloc(this, GCHandleType.Weak);
                hook = (void*)Marshal.GetFunctionPointerForDelegate(SharedLogHook);
                user = (void*)GCHandle.ToIntPtr(weakSelf);
            }
        }

        // Ends every call. Its use of `this` also keeps the finalizer away while C is at work.
        internal T Finish<T>(T result)
        {
            ExceptionDispatchInfo thrown = thrownByLog;
            thrownByLog = null;
            GC.KeepAlive(this);
            thrown?.Throw();
            return result;
        }

        private void Release()
        {
            if (Handle != IntPtr.Zero)
            {
                Destroy();
                Handle = IntPtr.Zero;
            }
            if (weakSelf.IsAllocated)
            {
                weakSelf.Free();
            }
        }

        [MonoPInvokeCallback(typeof(LogHook))]
        private static void OnLog(IntPtr user, EarshotLogLevel level, byte* text)
        {
            if (GCHandle.FromIntPtr(user).Target is EarshotHandle owner)
            {
                try
                {
                    owner.log(level, Utf8.Read(text));
                }
                catch (Exception exception) // it must not unwind through C
                {
                    owner.thrownByLog = ExceptionDispatchInfo.Capture(exception);
                }
            }
        }
    }

    // Keeps the finalizer away from a handle that is a call's argument. Null stays null.
    internal struct Held : IDisposable
    {
        private readonly EarshotHandle owner;

        public Held(EarshotHandle owner) => this.owner = owner;

        public IntPtr Handle => owner == null ? IntPtr.Zero : owner.Handle;

        public void Dispose() => GC.KeepAlive(owner);
    }
}
