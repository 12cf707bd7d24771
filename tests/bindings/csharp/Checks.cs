using System;
using System.Threading;
using Earshot;

internal static class Checks
{
    public static void Check(bool holds, string expectation)
    {
        if (!holds)
        {
            throw new InvalidOperationException("expected " + expectation);
        }
    }

    public static void Ok(EarshotStatus status)
    {
        if (status != EarshotStatus.Ok)
        {
            throw new InvalidOperationException(EarshotSdk.StatusText(status));
        }
    }

    public static void Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T)
        {
            return;
        }
        throw new InvalidOperationException("expected " + typeof(T));
    }

    public static void Until(string what, Func<bool> frame)
    {
        for (double deadline = EarshotSdk.ClockS() + 60; !frame(); Thread.Sleep(5))
        {
            Check(EarshotSdk.ClockS() < deadline, what);
        }
    }

    public static EarshotEvent Await(this EarshotClient client, EarshotEventType type)
    {
        var last = default(EarshotEvent);
        Until("the event " + type, () =>
        {
            Ok(client.Update(EarshotSdk.ClockS()));
            while (client.Poll(out last) == EarshotStatus.Ok && last.Type != type)
            {
            }
            return last.Type == type;
        });
        return last;
    }

    public static EarshotClient Join(ushort port, EarshotRole role)
    {
        var client = new EarshotClient(new EarshotOptions { Role = role, PatienceS = 60 });
        Ok(client.Connect("127.0.0.1", port, null));
        Check(client.Await(EarshotEventType.Connected).As.Connected.Role == role, "the role that was asked for");
        return client;
    }
}
