using System;
using System.Reflection;
using Earshot;
using Earshot.Samples;
using UnityEngine;
using static Checks;

internal static class SampleTest
{
    private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

    public static void TheSamplePlaysAnImpactWhereItFell(ushort port)
    {
        var player = new EarshotPlayer();
        var voice = new AudioSource();
        Action<string> call = message => typeof(EarshotPlayer).GetMethod(message, Private).Invoke(player, null);
        typeof(EarshotPlayer).GetField("port", Private).SetValue(player, (int)port);
        typeof(EarshotPlayer).GetField("voices", Private).SetValue(player, new[] { voice });

        call("OnEnable");
        Until("the sample to play a bottle", () =>
        {
            player.Smash(new Vector3(-3, 0.1f, -2));
            call("Update");
            Vector3 at = voice.transform.position; // a shout from an earlier test may play first
            return voice.isPlaying && Math.Abs(at.x + 3) < 0.5 && Math.Abs(at.z + 2) < 0.5;
        });
        call("OnDisable");
        Check(voice.volume > 0 && voice.volume <= 1, "a volume in Unity's range");
        Check(voice.GetComponent<AudioLowPassFilter>().cutoffFrequency > 5000, "an open filter");

        EarshotSdk.PointFromEngine(EarshotEngine.Unity, new EarshotVec3(1, 2, 3), out EarshotVec3 byC);
        Check(new Vector3(1, 2, 3).ToEarshot().Equals(byC) && byC.ToUnity().x == 1, "the same axes as C's");
    }
}
