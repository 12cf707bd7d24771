using UnityEngine;

namespace Earshot.Samples
{
    /// <summary>For a player whose origin is its feet: reports its movement, and plays what it hears.</summary>
    public sealed class EarshotPlayer : MonoBehaviour
    {
        [SerializeField] private string host = "127.0.0.1";
        [SerializeField] private int port = EarshotSdk.DefaultPort;
        [SerializeField, Tooltip("3D sources, each with a clip and a low-pass filter. They take turns.")]
        private AudioSource[] voices = System.Array.Empty<AudioSource>();

        private const float Headroom = 4; // for make-up gain, since a source's volume stops at 1

        private EarshotClient client;
        private EarshotMixTable table;
        private int nextVoice;

        /// <summary>The level of the NPC that last changed it.</summary>
        public EarshotAlertLevel LastAlert { get; private set; }

        /// <summary>Call this where something that the player threw lands.</summary>
        public void Smash(Vector3 at)
        {
            client?.Impact(new EarshotImpact { At = at.ToEarshot(), Loudness = EarshotLoudness.Loud });
        }

        private void OnEnable()
        {
            client = new EarshotClient(log: (level, text) => Debug.Log("Earshot: " + text));
            client.Connect(host, (ushort)port, null);
        }

        private void OnDisable()
        {
            client?.Dispose();
        }

        private void Update()
        {
            client.Update(EarshotSdk.ClockS());
            EarshotEvent happened;
            while (client.Poll(out happened) == EarshotStatus.Ok)
            {
                switch (happened.Type)
                {
                    case EarshotEventType.Connected: client.GetMixTable(out table); break;
                    case EarshotEventType.Corrected: transform.position = happened.As.Corrected.At.ToUnity(); break;
                    case EarshotEventType.Alert: LastAlert = happened.As.Alert.Level; break;
                    case EarshotEventType.Sound: Play(happened.As.Sound.Sound, happened.As.Sound.Hint); break;
                }
            }
            Vector3 feet = transform.position, forward = transform.forward;
            client.SetPose(new EarshotPose { At = feet.ToEarshot(), Facing = forward.ToEarshot() });
            client.Flush();
        }

        // Enough for short sounds. For a long one, keep the smoother and mix again in each frame.
        private void Play(EarshotSound sound, EarshotHint hint)
        {
            if (voices.Length == 0 || (sound.Flags & (EarshotSoundFlag.Running | EarshotSoundFlag.Stopped)) != 0)
            {
                return;
            }
            var smoother = default(EarshotSmoother);
            EarshotSdk.Smooth(ref smoother, hint, 0);
            EarshotSdk.MixVoice(table, smoother, sound.Category, sound.Flags, out EarshotVoice voice);
            EarshotSdk.ToFmod(voice, out EarshotFmod mix); // Unity's audio has FMOD's units

            nextVoice = (nextVoice + 1) % voices.Length;
            AudioSource source = voices[nextVoice];
            source.transform.position = voice.Acoustics.ApparentAt.ToUnity();
            source.volume = mix.Volume / Headroom;
            source.priority = mix.Priority;
            source.GetComponent<AudioLowPassFilter>().cutoffFrequency = mix.LowPassHz;
            source.Play();
        }
    }
}
