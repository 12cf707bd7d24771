#if UNITY_5_3_OR_NEWER
using UnityEngine;

namespace Earshot
{
    /// <summary>Unity's axes are left-handed. Points and directions convert alike.</summary>
    public static class EarshotUnity
    {
        /// <summary>From Unity's axes.</summary>
        public static EarshotVec3 ToEarshot(this Vector3 vector) => new EarshotVec3(-vector.x, vector.y, vector.z);

        /// <summary>From Earshot's axes.</summary>
        public static Vector3 ToUnity(this EarshotVec3 vector) => new Vector3(-vector.X, vector.Y, vector.Z);

        /// <summary>From Unity's rotation, for a placement.</summary>
        public static EarshotRotation ToEarshot(this Quaternion rotation)
        {
            var given = new EarshotQuaternion { X = rotation.x, Y = rotation.y, Z = rotation.z, W = rotation.w };
            EarshotSdk.RotationFromEngine(EarshotEngine.Unity, given, out var result);
            return result;
        }
    }
}
#endif
