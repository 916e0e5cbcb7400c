// A stand-in for the part of Unreal's build tool that module rules see.
// `BuildTool ASSEMBLY MODULE FOLDER PLATFORM Modular|Monolithic|ProjectFiles|NoProject` prints what
// the rules ask for.
using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;

namespace UnrealBuildTool
{
    // A struct in the engine too, so a `switch` on it does not compile.
    public struct UnrealTargetPlatform
    {
        public static readonly UnrealTargetPlatform Win64 = new UnrealTargetPlatform("Win64");
        public static readonly UnrealTargetPlatform Linux = new UnrealTargetPlatform("Linux");
        public static readonly UnrealTargetPlatform Mac = new UnrealTargetPlatform("Mac");

        readonly string Name;

        internal UnrealTargetPlatform(string InName) { Name = InName; }
        public static bool operator ==(UnrealTargetPlatform A, UnrealTargetPlatform B) { return A.Equals(B); }
        public static bool operator !=(UnrealTargetPlatform A, UnrealTargetPlatform B) { return !A.Equals(B); }
        public override bool Equals(object Other) { return Other.ToString() == Name; }
        public override int GetHashCode() { return Name.GetHashCode(); }
        public override string ToString() { return Name; }
    }

    public enum TargetLinkType { Monolithic, Modular }

    public class ReadOnlyTargetRules
    {
        public UnrealTargetPlatform Platform { get; internal set; }
        public TargetLinkType LinkType { get; internal set; }
        public FileInfo ProjectFile { get; internal set; }
        public bool bGenerateProjectFiles { get; internal set; }
    }

    public class BuildException : Exception
    {
        public BuildException(string Format, params object[] Arguments) : base(string.Format(Format, Arguments)) { }
    }

    public class ModuleRules
    {
        public enum ModuleType { CPlusPlus, External }
        public enum PCHUsageMode { Default, UseExplicitOrSharedPCHs }

        public class RuntimeDependencyList : List<string>
        {
            public void Add(string Path, string SourcePath) { Add(Path + " <- " + SourcePath); }
        }

        internal static string Folder;

        public ModuleType Type;
        public PCHUsageMode PCHUsage;
        public List<string> PublicDependencyModuleNames = new List<string>();
        public List<string> PrivateDependencyModuleNames = new List<string>();
        public List<string> PublicSystemIncludePaths = new List<string>();
        public List<string> PrivateIncludePaths = new List<string>();
        public List<string> PublicAdditionalLibraries = new List<string>();
        public List<string> PublicSystemLibraries = new List<string>();
        public List<string> PublicRuntimeLibraryPaths = new List<string>();
        public List<string> PrivateDefinitions = new List<string>();
        public List<string> ExternalDependencies = new List<string>();
        public RuntimeDependencyList RuntimeDependencies = new RuntimeDependencyList();

        public readonly ReadOnlyTargetRules Target;

        public ModuleRules(ReadOnlyTargetRules InTarget) { Target = InTarget; }

        public string Name { get { return GetType().Name; } }
        public string ModuleDirectory { get { return Folder; } }
    }

    static class BuildTool
    {
        static int Main(string[] Arguments)
        {
            ModuleRules.Folder = Arguments[2];
            var Target = new ReadOnlyTargetRules
            {
                Platform = new UnrealTargetPlatform(Arguments[3]),
                LinkType = Arguments[4] == "Monolithic" ? TargetLinkType.Monolithic : TargetLinkType.Modular,
                bGenerateProjectFiles = Arguments[4] == "ProjectFiles",
                ProjectFile = Arguments[4] == "NoProject" ? null : new FileInfo(Arguments[2] + "/Project/Game.uproject"),
            };
            try
            {
                Print((ModuleRules)Activator.CreateInstance(Assembly.LoadFrom(Arguments[0]).GetType(Arguments[1], true), Target));
                return 0;
            }
            catch (TargetInvocationException Failure) when (Failure.InnerException is BuildException)
            {
                Console.WriteLine("error: " + Failure.InnerException.Message);
                return 0;
            }
        }

        static void Print(ModuleRules Rules)
        {
            Console.WriteLine("Type " + Rules.Type);
            foreach (FieldInfo Field in typeof(ModuleRules).GetFields())
            {
                foreach (string Item in Field.GetValue(Rules) as List<string> ?? new List<string>())
                {
                    Console.WriteLine(Field.Name + " " + Item.Replace(Rules.ModuleDirectory, "."));
                }
            }
        }
    }
}
