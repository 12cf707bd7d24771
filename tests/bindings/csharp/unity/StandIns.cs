// As much of Unity as the package and its sample use, so that they can be compiled and run without an editor.
#pragma warning disable CA1018, CA1051, CA1710 // the names and shapes are Unity's
using System;

namespace UnityEngine
{
    public struct Quaternion
    {
        public float x, y, z, w;
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }
    }

    public class Transform
    {
        public Vector3 position { get; set; }
        public Vector3 forward { get; } = new Vector3(0, 0, 1);
    }

    public class Component
    {
        private object other;
        public Transform transform { get; } = new Transform();
        public T GetComponent<T>() where T : new() => (T)(other = other ?? new T());
    }

    public class MonoBehaviour : Component { }

    public class AudioSource : Component
    {
        public float volume { get; set; }
        public int priority { get; set; }
        public bool isPlaying { get; private set; }
        public void Play() => isPlaying = true;
    }

    public class AudioLowPassFilter : Component
    {
        public float cutoffFrequency { get; set; }
    }

    public static class Debug
    {
        public static void Log(object message) => Console.WriteLine(message);
    }

    public class SerializeField : Attribute { }

    public class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }
}
