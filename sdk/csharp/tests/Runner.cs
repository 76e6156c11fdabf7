using System;
using System.Reflection;
using Busbar;

/// <summary>Runs each public method of <see cref="WorldTests"/> on a new instance.</summary>
internal static class Runner
{
    private static int Main()
    {
        const BindingFlags Tests =
            BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly;
        int failures = 0;
        foreach (MethodInfo test in typeof(WorldTests).GetMethods(Tests))
        {
            try
            {
                test.Invoke(new WorldTests(), null);
                Console.WriteLine($"ok {test.Name}");
            }
            catch (TargetInvocationException error)
            {
                failures++;
                Console.WriteLine($"FAILED {test.Name}: {error.InnerException}");
            }
        }
        return failures == 0 ? 0 : 1;
    }

    public static void Equal<T>(T expected, T actual)
    {
        if (!Equals(expected, actual)) throw new Exception($"expected {expected}, not {actual}");
    }

    public static void Contains(string part, string text)
    {
        if (!text.Contains(part)) throw new Exception($"expected {part} in {text}");
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new Exception($"expected a {typeof(T).Name}");
    }

    public static string Refused(ErrorCode code, Action action)
    {
        BusbarException error = Throws<BusbarException>(action);
        Equal(code, error.Code);
        return error.Message;
    }
}
