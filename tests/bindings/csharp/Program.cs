using System;
using System.Globalization;

internal static class Program
{
    private static void Main(string[] arguments)
    {
#if NET
        if (arguments[0] == "from-memory")
        {
            FromMemory.Run(arguments[1..]);
            return;
        }
#endif
        if (arguments[0] == "describe")
        {
            Reflected.Describe();
            return;
        }
        ushort port = ushort.Parse(arguments[1], CultureInfo.InvariantCulture);
        Action<ushort>[] tests =
        {
            _ => ServerTests.AHostAndACarriedGuestPlaySaveAndAsk(), // first, while no library is loaded
            ClientTests.APlayerGetsAReactionAndAHint,
            ClientTests.TheLogHookIsCalledAndMayThrow,
            ClientTests.ATokenReachesTheServer,
            _ => ClientTests.BadInputIsRefused(),
            _ => ClientTests.ArraysAndTextsHoldTheirValues(),
            _ => Reflected.NothingNeedsMarshallingOrAJit(),
            FrameTest.AHostRelaysAndNoFrameMakesGarbage,
            SampleTest.TheSamplePlaysAnImpactWhereItFell,
        };
        Array.ForEach(tests, test => test(port));
        Console.WriteLine($"{tests.Length} tests passed");
    }
}
