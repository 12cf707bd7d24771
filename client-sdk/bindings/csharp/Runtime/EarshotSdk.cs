namespace Earshot
{
    /// <summary>The constants, and all that needs no client: the clock, axes, the mix helpers and tokens.</summary>
    public static unsafe partial class EarshotSdk
    {
        /// <summary>
        /// For your backend, never for a player's machine. <paramref name="keys"/> is the key file's text.
        /// </summary>
        public static EarshotStatus MakeToken(string keys, EarshotGrant grant, out string token)
        {
            grant.Size = (uint)sizeof(EarshotGrant);
            byte* bytes = stackalloc byte[TokenSize];
            using (var keysUtf8 = new Utf8(keys))
            {
                EarshotStatus status = Native.earshot_make_token(keysUtf8.Bytes, &grant, bytes);
                token = status == EarshotStatus.Ok ? Utf8.Read(bytes, TokenSize) : null;
                return status;
            }
        }
    }
}
