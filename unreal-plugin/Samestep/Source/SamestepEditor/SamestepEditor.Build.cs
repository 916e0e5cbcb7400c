using UnrealBuildTool;

public class SamestepEditor : ModuleRules
{
    public SamestepEditor(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        PrivateDependencyModuleNames.AddRange(new[]
        {
            "Core", "CoreUObject", "InputCore", "PropertyEditor", "Slate", "SlateCore", "Samestep",
            "SamestepLibrary",
        });
    }
}
