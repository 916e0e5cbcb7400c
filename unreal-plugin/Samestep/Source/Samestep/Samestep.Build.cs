using System;
using System.IO;
using System.Linq;
using System.Text;
using UnrealBuildTool;

public class Samestep : ModuleRules
{
    static readonly string[] SourceExtensions =
    {
        ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".c", ".cc", ".cpp", ".cxx",
    };

    public Samestep(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        PublicDependencyModuleNames.AddRange(new[]
        {
            "Core", "CoreUObject", "Engine", "DeveloperSettings", "SamestepLibrary",
        });
        PrivateDependencyModuleNames.AddRange(new[] { "InputCore", "PhysicsCore", "RHI" });
    }

    // Call it from the rules of a module that holds simulation code. It adds the dependencies, and
    // the digest that SAMESTEP_REGISTER_MODULE puts in the fingerprint: that of the module's folder
    // "Simulation", or of the whole module if it has none.
    public static void AddTo(ModuleRules Module)
    {
        Module.PublicDependencyModuleNames.AddRange(new[] { "Samestep", "SamestepLibrary", "DeveloperSettings" });
        string Simulation = Path.Combine(Module.ModuleDirectory, "Simulation");
        string Digest = DigestSources(Module, Directory.Exists(Simulation) ? Simulation : Module.ModuleDirectory);
        if (Module.Target.ProjectFile == null)
        {
            Module.PrivateDefinitions.Add("SAMESTEP_SOURCE_DIGEST=\"" + Digest + "\"");
            return;
        }
        // A new definition would recompile the whole module. Only SamestepGame.h includes this header.
        string Folder = Path.Combine(Module.Target.ProjectFile.Directory.FullName, "Intermediate", "Samestep", Module.Name);
        string Header = Path.Combine(Folder, "SamestepSourceDigest.h");
        string Text = "#pragma once\n#define SAMESTEP_SOURCE_DIGEST \"" + Digest + "\"\n";
        Directory.CreateDirectory(Folder);
        if (!File.Exists(Header) || File.ReadAllText(Header) != Text)
        {
            File.WriteAllText(Header, Text);
        }
        Module.PrivateIncludePaths.Add(Folder);
    }

    // The same on every machine: paths are relative and sorted, and line ends do not count.
    static string DigestSources(ModuleRules Module, string Folder)
    {
        var Names = Directory.GetFiles(Folder, "*", SearchOption.AllDirectories)
            .Where(Source => SourceExtensions.Contains(Path.GetExtension(Source).ToLowerInvariant()))
            .Where(Source => !Path.GetFileName(Source).StartsWith(".", StringComparison.Ordinal))
            .Select(Source => Source.Substring(Folder.Length).Replace('\\', '/').TrimStart('/'))
            .OrderBy(Name => Name, StringComparer.Ordinal);
        var Listing = new StringBuilder();
        foreach (string Name in Names)
        {
            string Source = Path.Combine(Folder, Name);
            // Makes the build tool run these rules again when the file changes.
            Module.ExternalDependencies.Add(Source);
            string Text = File.ReadAllText(Source).Replace("\r\n", "\n").Replace('\r', '\n');
            Listing.Append(Name).Append('\0').Append(Text).Append('\0');
        }
        // FNV-1a, since module rules are compiled against only part of .NET. It guards against
        // accidents; a cheat could send any digest anyway.
        ulong Hash = 0xcbf29ce484222325;
        foreach (byte Next in Encoding.UTF8.GetBytes(Listing.ToString()))
        {
            Hash = unchecked((Hash ^ Next) * 0x100000001b3);
        }
        return Hash.ToString("x16");
    }
}
