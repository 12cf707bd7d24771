using System;
using System.Collections.Generic;
using System.IO;
using Earshot;
using static Checks;

// The server library, in this process.
internal static class ServerTests
{
    private const string Settings =
        "{\"spawns\": [{\"at\": [8, 0, 8]}], \"npcs\": [{\"name\": \"guard\", \"at\": [2, 0, 2], \"facing\": [-1, 0, 0]}]}";
    private static readonly byte[] Carried = new byte[EarshotSdk.MaxPacketSize];

    private static EarshotLevel Yard()
    {
        EarshotVec3[] corners =
        {
            new EarshotVec3(0, 0, 0), new EarshotVec3(0, 0, 12), new EarshotVec3(12, 0, 12), new EarshotVec3(12, 0, 0),
        };
        string path = Path.GetTempFileName();
        using (var made = new EarshotLevel(settings: Settings, def: new EarshotLevelDef { NoCache = true }))
        {
            Check(made.AddTriangles(null, "wood", corners, new uint[] { 0, 1, 4 }, out string why) == EarshotStatus.BadData
                && why == "index 2 is 4, but there are 4 vertices", "a reason");
            Ok(made.AddTriangles(null, "wood", corners, new uint[] { 0, 1, 2, 0, 2, 3 }, out why));
            Ok(made.WriteBaked(path, out why));
        }
        var shipped = new EarshotLevel();
        Ok(shipped.UseBaked(File.ReadAllBytes(path)));
        File.Delete(path);
        Ok(shipped.Wait(out _));
        return shipped;
    }

    private static void Frame(EarshotServer server, EarshotClient client)
    {
        Ok(server.Step(1.0 / 60));
        EarshotPacket packet;
        while (server.TakePacket(out packet) == EarshotStatus.Ok)
        {
            packet.Bytes.CopyTo(Carried, (int)packet.Length);
            client.GivePacket(new ReadOnlySpan<byte>(Carried, 0, (int)packet.Length));
        }
        Ok(server.GetInfo(out EarshotServerInfo info));
        Ok(client.Update(info.TimeS));
        while (client.TakePacket(out packet) == EarshotStatus.Ok)
        {
            packet.Bytes.CopyTo(Carried, (int)packet.Length);
            Ok(server.GivePacket(7, new ReadOnlySpan<byte>(Carried, 0, (int)packet.Length)));
        }
    }

    private static EarshotEvent Play(EarshotServer server, EarshotClient client, EarshotEventType until)
    {
        EarshotEvent happened;
        for (int frame = 0; frame < 600; frame++)
        {
            while (client.Poll(out happened) == EarshotStatus.Ok)
            {
                if (happened.Type == until)
                {
                    return happened;
                }
            }
            Frame(server, client);
        }
        throw new InvalidOperationException("expected the event " + until);
    }

    public static void AHostAndACarriedGuestPlaySaveAndAsk()
    {
        var lines = new List<string>();
        Ok(EarshotSdk.ServerDefaults(out EarshotServerDef def));
        def.TickHz = 20;
        using (EarshotLevel level = Yard())
        using (var server = new EarshotServer(level, def, (_, text) => lines.Add(text)))
        using (var host = new EarshotClient(new EarshotOptions { Role = EarshotRole.Host }))
        using (var guest = new EarshotClient())
        using (var probe = new EarshotProbe(level))
        {
            Ok(host.ConnectLocal(server));
            Check(Play(server, host, EarshotEventType.Connected).As.Connected.TickHz == 20, "the def to be used");
            Check(lines.Exists(line => line.StartsWith("a local client has joined", StringComparison.Ordinal)), "a log");
            Ok(server.AddPeer(7, new EarshotGrant { Team = 3 }));
            Ok(guest.ConnectCarried(null));
            Check(Play(server, guest, EarshotEventType.Connected).As.Connected.Team == 3, "the grant to hold");
            Ok(guest.Shot(default(EarshotShot)));
            Play(server, guest, EarshotEventType.Sound);
            Play(server, host, EarshotEventType.Alert);

            uint wood = host.FindName(EarshotTable.Materials, "wood");
            var sail = new EarshotTriangle { B = new EarshotVec3(0, 9, 0), C = new EarshotVec3(0, 0, 2), Material = wood };
            Ok(host.SetMesh(3, new[] { sail }));
            Ok(host.Place(new EarshotPlacement { Id = 7, Mesh = 3, At = new EarshotVec3(6, 0, 0) }));
            Check(Play(server, host, EarshotEventType.Placed).As.Placement.Id == 7, "the mesh to be placed");
            Ok(host.Unplace(7));
            Play(server, host, EarshotEventType.Unplaced);

            Ok(server.Save(out byte[] whole, out _));
            Check(server.Save(Span<byte>.Empty, out int measured, out _) == EarshotStatus.TooSmall && whole.Length == measured,
                "an array that holds the whole save");

            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < 100; frame++)
            {
                Frame(server, guest);
            }
            Check(GC.GetAllocatedBytesForCurrentThread() == before, "no garbage");

            Check(server.Save(Span<byte>.Empty, out int length, out _) == EarshotStatus.TooSmall, "to need room");
            var saved = new byte[length];
            Ok(server.Save(saved, out length, out _));
            Ok(server.Load(saved, out _));
            Check(Play(server, host, EarshotEventType.Connected).As.Connected.Loaded, "the host to be back");

            var query = new EarshotProbeQuery { Source = new EarshotVec3(1, 1, 1), Ear = new EarshotVec3(11, 1, 1) };
            Ok(probe.Ask(query, out EarshotHint hint));
            Check(Math.Abs(hint.DirectLossDb - 20) < 1, "the loss over 10 m");
            Throws<ArgumentException>(() => new EarshotServer(level, new EarshotServerDef()).Dispose());
            Throws<ArgumentException>(() => new EarshotLevel(settings: "{").Dispose());
            Check(host.ConnectLocal(null) == EarshotStatus.InvalidArgument, "null to be refused");
        }
    }
}
