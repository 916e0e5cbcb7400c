// The clock, files, the log, the console, tasks, tracing, modules and automation tests.
#ifdef _WIN32
#include <direct.h>
#else
#include <sys/stat.h>
#endif

#include "Async/ParallelFor.h"
#include "Async/TaskGraphInterfaces.h"
#include "Engine/Engine.h"
#include "HAL/FileManager.h"
#include "HAL/IConsoleManager.h"
#include "HAL/PlatformTime.h"
#include "Misc/AutomationTest.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "ProfilingDebugging/CpuProfilerTrace.h"
#include "PropertyEditorModule.h"
#include "StandIn/Harness.h"

namespace {

struct FServices {
    // The engine's clock starts high too, so that a float would lose its precision.
    double Seconds = 16777216;
    FString SavedFolder;
    std::string Log, Trace;
    int32 WorkerJobs = 0;
    TMap<FString, FConsoleCommandWithWorldAndArgsDelegate> Commands;
    std::vector<FAutomationTestBase*> Tests;
    std::map<std::string, IModuleInterface*> Modules;
    UEngine Engine;
};

// Made on first use, since modules register things before main.
FServices& Services() {
    static FServices All;
    return All;
}

}  // namespace

UEngine* GEngine = &Services().Engine;
IMPLEMENT_MODULE(FPropertyEditorModule, PropertyEditor)

IModuleInterface*& StandIn::ModuleNamed(const FName& Name) {
    return Services().Modules[Narrow(*Name.ToString())];
}

double FPlatformTime::Seconds() { return Services().Seconds; }
void StandIn::AdvanceClock(double Seconds) { Services().Seconds += Seconds; }

void StandIn::SetSavedFolder(const char* Path) { Services().SavedFolder = Path; }
const FString& FPaths::ProjectSavedDir() { return Services().SavedFolder; }

FString FPaths::GetPath(const FString& Path) {
    const std::u16string Whole = *Path;
    return Whole.substr(0, Whole.rfind(u'/')).c_str();
}

FString FPaths::GetCleanFilename(const FString& Path) {
    return *Path + std::u16string(*Path).rfind(u'/') + 1;
}

FString FPaths::GetBaseFilename(const FString& Path) {
    const std::u16string Name = *GetCleanFilename(Path);
    return Name.substr(0, Name.rfind(u'.')).c_str();
}

IFileManager& IFileManager::Get() {
    static IFileManager Files;
    return Files;
}

bool IFileManager::MakeDirectory(const TCHAR* Path, bool) {
#ifdef _WIN32
    return _mkdir(TCHAR_TO_UTF8(Path)) == 0;
#else
    return mkdir(TCHAR_TO_UTF8(Path), 0777) == 0;
#endif
}

bool FFileHelper::LoadFileToArray(TArray<uint8>& Result, const TCHAR* Filename) {
    std::FILE* File = std::fopen(TCHAR_TO_UTF8(Filename), "rb");
    if (!File) return false;
    for (int Byte = 0; (Byte = std::fgetc(File)) != EOF;) Result.Add(static_cast<uint8>(Byte));
    return std::fclose(File) == 0;
}

bool FFileHelper::SaveArrayToFile(TArrayView<const uint8> Array, const TCHAR* Filename) {
    std::FILE* File = std::fopen(TCHAR_TO_UTF8(Filename), "wb");
    if (!File) return false;
    std::fwrite(Array.GetData(), 1, static_cast<size_t>(Array.Num()), File);
    return std::fclose(File) == 0;
}

void StandIn::Log(const FLogCategory&, EVerbosity Verbosity, const FString& Line) {
    constexpr const char* Prefixes[] = {"Error: ", "Warning: ", "", ""};
    Services().Log += Prefixes[static_cast<size_t>(Verbosity)] + Narrow(*Line) + "\n";
}

std::string StandIn::TakeLog() { return std::exchange(Services().Log, {}); }

FAutoConsoleCommandWithWorldAndArgs::FAutoConsoleCommandWithWorldAndArgs(
    const TCHAR* Name, const TCHAR*, const FConsoleCommandWithWorldAndArgsDelegate& Command) {
    Services().Commands.Add(Name, Command);
}

std::string StandIn::Exec(UWorld* World, const char* Name, const TArray<FString>& Arguments) {
    TakeLog();
    Services().Commands.FindRef(Name).Bound(Arguments, World);
    return TakeLog();
}

FTaskGraphInterface& FTaskGraphInterface::Get() {
    static FTaskGraphInterface Graph;
    return Graph;
}

// Odd jobs run backwards on another thread, beside the even ones.
void ParallelFor(int32 Num, const TFunction<void(int32)>& Body, EParallelForFlags Flags) {
    const auto RunOddJobs = [&] {
        for (int32 Number = Num - 1 - Num % 2; Number > 0; Number -= 2) Body(Number);
    };
    const bool bIsSerial = Flags == EParallelForFlags::ForceSingleThread;
    std::thread Worker = bIsSerial ? std::thread() : std::thread(RunOddJobs);
    for (int32 Number = 0; Number < Num; Number += 2) Body(Number);
    bIsSerial ? RunOddJobs() : Worker.join();
    if (!bIsSerial) Services().WorkerJobs += Num / 2;
}

int32 StandIn::TakeWorkerJobs() { return std::exchange(Services().WorkerJobs, 0); }

#if CPUPROFILERTRACE_ENABLED
bool CpuChannel = false;
void FCpuProfilerTrace::OutputBeginDynamicEvent(const char* Name) {
    Services().Trace.append(Name).append("{");
}
void FCpuProfilerTrace::OutputEndEvent() { Services().Trace += "}"; }
#endif
std::string StandIn::TakeTrace() { return std::exchange(Services().Trace, {}); }

FAutomationTestBase::FAutomationTestBase(EAutomationTestFlags) { Services().Tests.push_back(this); }

void FAutomationTestBase::AddError(const FString& Error) {
    std::fprintf(stderr, "an automation test failed: %s\n", TCHAR_TO_UTF8(*Error));
    std::exit(1);
}

int32 StandIn::RunAutomationTests() {
    for (FAutomationTestBase* Test : Services().Tests) EXPECT(Test->RunTest({}));
    return static_cast<int32>(Services().Tests.size());
}
