using UnrealBuildTool;

public class Skirmish : ModuleRules
{
    public Skirmish(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "InputCore" });
        Samestep.AddTo(this);
    }
}
