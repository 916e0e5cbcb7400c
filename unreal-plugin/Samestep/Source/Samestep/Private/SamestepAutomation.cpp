// What only the real engine can show. Run them with `Automation RunTests Samestep`.
#include "Engine/World.h"
#include "Misc/AutomationTest.h"
#include "SamestepOptions.h"
#include "SamestepSession.h"
#include "SamestepStrings.h"
#include "UObject/PropertyPortFlags.h"

#if WITH_DEV_AUTOMATION_TESTS

#define SAMESTEP_AUTOMATION_TEST(FTest, Name)                                  \
    IMPLEMENT_SIMPLE_AUTOMATION_TEST(FTest, Name,                              \
                                     EAutomationTestFlags::EditorContext |     \
                                         EAutomationTestFlags::ClientContext | \
                                         EAutomationTestFlags::ProductFilter)

SAMESTEP_AUTOMATION_TEST(FSamestepConventionsTest, "Samestep.AxesMatchTheEngine")
SAMESTEP_AUTOMATION_TEST(FSamestepTextTest, "Samestep.TextIsExact")
SAMESTEP_AUTOMATION_TEST(FSamestepFreezeTest, "Samestep.TheProjectsGameFreezes")
SAMESTEP_AUTOMATION_TEST(FSamestepTasksTest, "Samestep.TasksChangeNoResult")

#undef SAMESTEP_AUTOMATION_TEST

bool FSamestepConventionsTest::RunTest(const FString&) {
    const FRotator Angles(30, 45, 60);
    const FFixedQuaternion Rotation = FFixedQuaternion::FromRotator(Angles);
    TestTrue(TEXT("A rotator gives the engine's quaternion"),
             Rotation.ToQuat().Equals(Angles.Quaternion(), 1e-6));
    TestTrue(TEXT("And comes back"), Rotation.ToRotator().Equals(Angles, 1e-4));

    const FTransform Child(Angles.Quaternion(), FVector(100, -250, 30), FVector(1, 2, 3));
    const FTransform Parent(FRotator(-10, 170, 5).Quaternion(), FVector(-4000, 0, 75),
                            FVector(2, 2, 2));
    const FFixedTransform Both =
        FFixedTransform::FromTransform(Child) * FFixedTransform::FromTransform(Parent);
    const FVector Point(12, 345, -67);
    const FFixedVector Moved = Both.Get().transform_point(FFixedVector::FromCentimeters(Point));
    TestTrue(TEXT("Transforms compose in the engine's order"),
             Moved.ToCentimeters().Equals((Child * Parent).TransformPosition(Point), 1e-3));
    return true;
}

bool FSamestepTextTest::RunTest(const FString&) {
    const FFixedVector Written = ss::Vector{0.1_fx, ss::Fixed::epsilon(), ss::Fixed::min_value()};
    FString Text;
    FFixedVector::StaticStruct()->ExportText(Text, &Written, nullptr, nullptr, PPF_None, nullptr);
    FFixedVector Read;
    FFixedVector::StaticStruct()->ImportText(*Text, &Read, nullptr, PPF_None, nullptr,
                                             TEXT("FixedVector"));
    TestTrue(TEXT("The engine uses the struct's own text"), Text == Written.ToString());
    TestTrue(TEXT("It reads back exactly"), Read == Written);
    return true;
}

bool FSamestepFreezeTest::RunTest(const FString&) {
    const FSamestepSession::FOpened Opened = FSamestepSession::Prepare();
    if (!Opened) AddError(SamestepStrings::FromUtf8(Opened.error().message));
    return true;
}

bool FSamestepTasksTest::RunTest(const FString&) {
    ss::Builder Builder;
    Builder.start_system("test.spawn", [](ss::Tick& Tick) {
        for (int32 Count = 0; Count < 20000; ++Count) Tick.spawn(ss::nobody, ss::Transform());
    });
    Builder.parallel_system("test.wander", [](ss::Step& Step, ss::Transform& At) {
        At.position += Step.random().direction();
    });
    const ss::Definition Game = Builder.freeze().value();

    TArray<uint64> Hashes;
    for (const bool bParallel : {false, true}) {
        FSamestepSession Session({}, Game);
        Session.Match = ss::Session::local(ss::Simulation::create(Game, ss::Setup(7, 1))).value();
        Session.SetParallel(bParallel);
        Session.Match->advance(0, 250000);
        TestTrue(TEXT("Five ticks have run"), Session.Match->view().tick() == 5);
        Hashes.Add(Session.Match->hash());
    }
    TestTrue(TEXT("The hashes are equal"), Hashes[0] == Hashes[1]);
    return true;
}

#endif
