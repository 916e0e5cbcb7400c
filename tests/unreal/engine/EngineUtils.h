#pragma once

#include "Engine/World.h"

template <class T>
class TActorIterator {
public:
    explicit TActorIterator(const UWorld* World) {
        for (AActor* Actor : World->StandInActors) {
            if (Cast<T>(Actor) && !Actor->bStandInIsDestroyed) Left.push_back(Cast<T>(Actor));
        }
    }
    explicit operator bool() const { return !Left.empty(); }
    void operator++() { Left.pop_front(); }
    T* operator->() const { return Left.front(); }
    T* operator*() const { return Left.front(); }

private:
    std::deque<T*> Left;
};
