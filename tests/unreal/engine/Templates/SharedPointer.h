#pragma once

template <class T>
class TSharedRef {
public:
    explicit TSharedRef(std::shared_ptr<T> InShared) : Shared(std::move(InShared)) {}
    template <class U>
    TSharedRef(const TSharedRef<U>& Other) : Shared(Other.Shared) {}
    T* operator->() const { return Shared.get(); }

    std::shared_ptr<T> Shared;
};

template <class T>
class TSharedPtr {
public:
    TSharedPtr() = default;
    TSharedPtr(const TSharedRef<T>& Other) : Shared(Other.Shared) {}
    T* Get() const { return Shared.get(); }
    T* operator->() const { return EXPECT(IsValid()), Get(); }
    T& operator*() const { return *operator->(); }
    bool IsValid() const { return Get() != nullptr; }
    explicit operator bool() const { return IsValid(); }
    void Reset() { Shared.reset(); }

private:
    std::shared_ptr<T> Shared;
};

template <class T, class... FArguments>
TSharedRef<T> MakeShared(FArguments&&... Arguments) {
    return TSharedRef<T>(std::make_shared<T>(std::forward<FArguments>(Arguments)...));
}
