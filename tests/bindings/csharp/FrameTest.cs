using System;
using System.Threading;
using Earshot;
using static Checks;

// A whole game: a host with a guard and a listening player, and that player's own client, which only unpacks.
internal sealed class FrameTest
{
    private const uint Guard = 1, Ada = 2;

    private readonly byte[] bytes = new byte[1200];
    private EarshotClient host, relayed;
    private EarshotSmoother smoother;
    private int frames, sounds, hints, beliefs, alerts;

    public static void AHostRelaysAndNoFrameMakesGarbage(ushort port)
    {
        var game = new FrameTest();
        using (game.host = Join(port, EarshotRole.Host))
        using (game.relayed = new EarshotClient())
        {
            game.Start();
            game.PlayUntilAllHasHappened(); // so that the runtime has compiled every path
            long before = GC.GetAllocatedBytesForCurrentThread();
            game.PlayUntilAllHasHappened();
            long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
            Console.WriteLine($"{garbage} bytes of garbage in {game.frames} frames with {game.sounds} sounds");
            Check(garbage == 0, "no garbage");

            before = GC.GetAllocatedBytesForCurrentThread();
            Check(game.relayed.NameText(EarshotTable.Doors, 1) == "tür", "relayed names");
            Check(GC.GetAllocatedBytesForCurrentThread() > before, "the counter to notice a single string");
        }
    }

    private void Start()
    {
        Check(host.PackTables(default(Span<byte>), out int length) == EarshotStatus.TooSmall, "to be told the size");
        var tables = new byte[length];
        Ok(host.PackTables(tables, out length));
        Ok(relayed.Unpack(new ReadOnlySpan<byte>(tables, 0, length), EarshotSdk.ClockS()));
        Ok(host.Spawn(new EarshotSpawn { Actor = Guard, Kind = EarshotKind.Npc, Flags = EarshotSpawnFlag.Hosted }));
        Ok(host.Spawn(new EarshotSpawn { Actor = Ada, Flags = EarshotSpawnFlag.Listens, Name = "ada" }));
    }

    private void PlayUntilAllHasHappened()
    {
        frames = sounds = hints = beliefs = alerts = 0;
        Ok(host.Forget(Guard, 0));
        Ok(host.SetAlert(Guard, EarshotAlertLevel.Idle));
        double deadline = EarshotSdk.ClockS() + 60;
        while (frames < 200 || sounds == 0 || hints == 0 || beliefs == 0 || alerts == 0)
        {
            Check(EarshotSdk.ClockS() < deadline, "a relayed sound and hint, a belief and an alert");
            HostFrame();
            ClientFrame();
            frames++;
            Thread.Sleep(2);
        }
    }

    private void HostFrame()
    {
        Ok(host.Update(EarshotSdk.ClockS()));
        EarshotEvent happened;
        while (host.Poll(out happened) == EarshotStatus.Ok)
        {
            alerts += happened.Type == EarshotEventType.Alert && happened.As.Alert.Npc == Guard ? 1 : 0;
        }
        EarshotActor actor;
        for (uint i = 0; host.ActorAt(i, out actor) == EarshotStatus.Ok; i++)
        {
            Ok(host.GetActorBetween(actor.Id, 0.1f, out actor));
        }
        beliefs += host.GetBelief(Guard, Ada, out EarshotBelief belief) == EarshotStatus.Ok && belief.At.Z > 9 ? 1 : 0;
        Ok(host.GetConnection(out _));

        Ok(EarshotSdk.PointFromEngine(EarshotEngine.Unity, new EarshotVec3(-3, 0, 14), out EarshotVec3 at));
        Ok(host.SetPose(new EarshotPose { Actor = Ada, At = at }));
        Ok(host.SetPose(new EarshotPose { Actor = Guard, At = { Z = 14 }, Facing = { X = 1 } }));
        if (frames % 50 == 0)
        {
            Ok(host.Noise(new EarshotNoise { Actor = Guard, Kind = host.FindName(EarshotTable.SoundKinds, "impact") }));
            Ok(host.Spawn(new EarshotSpawn { Actor = 3, Kind = EarshotKind.Prop, Name = "crate" }));
            Ok(host.Remove(3));
        }
        Ok(host.Flush());
    }

    private void ClientFrame()
    {
        Ok(host.Pack(Ada, bytes, out int length));
        if (length > 0)
        {
            Ok(relayed.Unpack(new ReadOnlySpan<byte>(bytes, 0, length), EarshotSdk.ClockS()));
        }
        Ok(relayed.Update(EarshotSdk.ClockS()));
        EarshotEvent happened;
        while (relayed.Poll(out happened) == EarshotStatus.Ok)
        {
            if (happened.Type == EarshotEventType.Sound && happened.As.Sound.Sound.Recipe != 0)
            {
                Ok(relayed.GetRecipe(happened.As.Sound.Sound.Recipe, out EarshotRecipe recipe));
                Ok(EarshotSdk.Vary(recipe, happened.As.Sound.Sound, out EarshotVariation variation));
                sounds += variation.Layers[0].Pitch > 0 ? 1 : 0;
            }
        }
        bool hinted = relayed.GetHint(EarshotSdk.Self, Guard, out EarshotHint hint) == EarshotStatus.Ok;
        Ok(EarshotSdk.Smooth(ref smoother, hinted ? hint : (EarshotHint?)null, 0.016f));
        Ok(relayed.GetMixTable(out EarshotMixTable table));
        Ok(EarshotSdk.MixVoice(table, smoother, EarshotCategory.Props, EarshotSoundFlag.None, out EarshotVoice voice));
        Ok(EarshotSdk.ToWwise(voice, out EarshotWwise wwise));
        hints += hinted && wwise.Importance > 0 ? 1 : 0;
    }
}
