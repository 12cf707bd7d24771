using System;

namespace Earshot
{
    public partial struct EarshotVec3
    {
        /// <summary>In Earshot's own axes.</summary>
        public EarshotVec3(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }
}
