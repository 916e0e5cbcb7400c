#pragma once

#include "Engine/World.h"

inline void DrawDebugLine(const UWorld* InWorld, const FVector& LineStart,
                          const FVector& /*LineEnd*/, const FColor& /*Color*/) {
    InWorld->StandInDrawn.emplace_back("line", LineStart);
}

inline void DrawDebugCircle(const UWorld* InWorld, FVector Center, float /*Radius*/,
                            int32 /*Segments*/, const FColor& /*Color*/, bool /*bPersistentLines*/,
                            float /*LifeTime*/, uint8 /*DepthPriority*/, float /*Thickness*/,
                            FVector /*YAxis*/, FVector /*ZAxis*/, bool /*bDrawAxis*/) {
    InWorld->StandInDrawn.emplace_back("circle", Center);
}

inline void DrawDebugSphere(const UWorld* InWorld, const FVector& Center, float /*Radius*/,
                            int32 /*Segments*/, const FColor& /*Color*/) {
    InWorld->StandInDrawn.emplace_back("sphere", Center);
}

inline void DrawDebugBox(const UWorld* InWorld, const FVector& Center, const FVector& /*Extent*/,
                         const FQuat& /*Rotation*/, const FColor& /*Color*/) {
    InWorld->StandInDrawn.emplace_back("box", Center);
}

inline void DrawDebugString(const UWorld* InWorld, const FVector& TextLocation, const FString& Text,
                            AActor* /*TestBaseActor*/, const FColor& /*TextColor*/,
                            float /*Duration*/) {
    InWorld->StandInDrawn.emplace_back(TCHAR_TO_UTF8(*Text), TextLocation);
}
