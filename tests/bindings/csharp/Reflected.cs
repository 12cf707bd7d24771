using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Earshot;
using static Checks;

// What the compiled assembly holds.
internal static class Reflected
{
    private const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
    private static readonly string[] Lifetime = { "Create", "Destroy" };
    private static readonly Type[] Types = typeof(EarshotClient).Assembly.GetTypes();

    private static IEnumerable<Type> Structs => Types.Where(type => type.IsPublic && type.IsValueType && !type.IsEnum);
    private static IEnumerable<MethodInfo> Methods =>
        Types.SelectMany(type => type.GetMethods(Any | BindingFlags.Static | BindingFlags.Instance));
    private static IEnumerable<MethodInfo> Externs =>
        Methods.Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl));

    private static FieldInfo[] Fields(Type type) => type.GetFields(Any | BindingFlags.Instance);
    private static IEnumerable<Type> Signature(MethodInfo method) =>
        method.GetParameters().Select(parameter => parameter.ParameterType).Prepend(method.ReturnType);
    private static bool IsPointer(Type type) => type.IsPointer || type == typeof(IntPtr);

    private static string Kind(Type type)
    {
        type = type.IsEnum ? Enum.GetUnderlyingType(type) : type;
        if (IsPointer(type) || type == typeof(void))
        {
            return IsPointer(type) ? "pointer" : "void";
        }
        string family = !type.IsPrimitive ? "bytes" : type == typeof(float) || type == typeof(double) ? "float"
            : type == typeof(int) || type == typeof(long) || type == typeof(short) ? "signed" : "unsigned";
        return family + Marshal.SizeOf(type);
    }

    // EarshotLevel.Bake stands for earshot_level_bake. A handle's constructor and Dispose are its create and destroy.
    private static IEnumerable<string> CallsOf(Type type)
    {
        bool isHandle = type.IsSubclassOf(typeof(EarshotHandle));
        string owner = isHandle && type != typeof(EarshotClient) ? type.Name.Replace("Earshot", "") : "";
        return type.GetMethods().Select(method => method.Name)
            .Concat(isHandle ? Lifetime : Array.Empty<string>()).Select(name => owner + name);
    }

    // In the form that drift.py reads.
    public static void Describe()
    {
        foreach (Type type in Structs.Where(type => !char.IsDigit(type.Name.Last()) || type == typeof(EarshotVec3)))
        {
            Console.WriteLine($"size {type.Name} = {Marshal.SizeOf(type)}");
            foreach (FieldInfo field in Fields(type))
            {
                Console.WriteLine($"offset {type.Name}.{field.Name} = {Marshal.OffsetOf(type, field.Name)}");
                Console.WriteLine($"type {type.Name}.{field.Name} = {Kind(field.FieldType)}");
            }
        }
        var fields = Types.Where(type => type.IsPublic).SelectMany(type => type.GetFields());
        foreach (FieldInfo field in fields.Where(field => field.IsLiteral))
        {
            string owner = field.DeclaringType.IsEnum ? field.DeclaringType.Name + "." : "";
            Console.WriteLine($"constant {owner}{field.Name} = {field.GetRawConstantValue()}");
        }
        var wrappers = Types.SelectMany(CallsOf).Select(name => name.ToUpperInvariant()).Append("CREATE02").ToList();
        foreach (MethodInfo method in Externs)
        {
            bool wrapped = wrappers.Contains(method.Name.Replace("earshot_", "").Replace("_", "").ToUpperInvariant());
            Console.WriteLine($"function {method.Name} = {(wrapped ? "callable" : "without a public method")}");
            Console.WriteLine($"signature {method.Name} = {string.Join(" ", Signature(method).Select(Kind))}");
        }
    }

    private static bool IsBlittable(Type type) => IsPointer(type) || type.IsEnum || (type.IsPrimitive
        ? type != typeof(bool) && type != typeof(char)
        : type.IsValueType && !type.IsGenericType && Fields(type).All(field => IsBlittable(field.FieldType)));

    // The rules of IL2CPP, and of any other compiler that works ahead of time.
    public static void NothingNeedsMarshallingOrAJit()
    {
        Check(Structs.Count() > 50 && Externs.Count() > 50, "to find the binding");
        foreach (Type type in Structs)
        {
            Check(IsBlittable(type), type + " to be blittable");
        }
        foreach (MethodInfo method in Externs)
        {
            Check(Signature(method).All(type => !Kind(type).Contains("bytes") && IsBlittable(type)),
                method + " to pass only numbers and pointers");
        }
        Check(!Methods.Any(method => method.IsGenericMethod && method.IsVirtual), "no generic virtual method");

        var hooks = Types.SelectMany(type => type.GetFields(Any | BindingFlags.Static))
            .Where(field => field.FieldType.IsSubclassOf(typeof(Delegate)))
            .Where(field => field.Name[0] != '<') // not a cached lambda
            .Select(field => ((Delegate)field.GetValue(null)).Method).ToList();
        Check(hooks.Count == Types.Count(type => type.IsSubclassOf(typeof(Delegate))), "each hook in a static field");
        Check(hooks.TrueForAll(hook => hook.IsStatic && hook.CustomAttributes.Any(
            attribute => attribute.AttributeType.Name == "MonoPInvokeCallbackAttribute")), "static, marked hooks");
    }
}
