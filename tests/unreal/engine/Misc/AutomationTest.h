#pragma once

#include "CoreMinimal.h"

enum class EAutomationTestFlags { EditorContext = 1, ClientContext = 2, ProductFilter = 4 };
constexpr EAutomationTestFlags operator|(EAutomationTestFlags A, EAutomationTestFlags B) {
    return static_cast<EAutomationTestFlags>(static_cast<int32>(A) | static_cast<int32>(B));
}

class ENGINE_API FAutomationTestBase {
public:
    explicit FAutomationTestBase(EAutomationTestFlags Flags);
    virtual ~FAutomationTestBase() = default;
    virtual bool RunTest(const FString& Parameters) = 0;
    /** Ends the program. */
    void AddError(const FString& Error);
    bool TestTrue(const TCHAR* What, bool Value) { return Value || (AddError(What), false); }
};

#define IMPLEMENT_SIMPLE_AUTOMATION_TEST(FTest, Name, Flags) \
    class FTest : public FAutomationTestBase {               \
    public:                                                  \
        FTest() : FAutomationTestBase(Flags) {}              \
        bool RunTest(const FString&) override;               \
    };                                                       \
    static FTest FTest##Instance;
