#pragma once

template <class T>
std::remove_reference_t<T>&& MoveTemp(T&& Value) {
    static_assert(std::is_lvalue_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>);
    return static_cast<std::remove_reference_t<T>&&>(Value);
}

template <class T>
class TArray {
public:
    TArray() = default;
    TArray(std::initializer_list<T> List) : Items(List) {}
    TArray(const T* First, int32 Count) : Items(First, First + Count) {}

    int32 Num() const { return static_cast<int32>(Items.size()); }
    bool IsEmpty() const { return Items.empty(); }
    bool IsValidIndex(int32 Index) const { return Index >= 0 && Index < Num(); }
    T* GetData() { return Items.data(); }
    const T* GetData() const { return Items.data(); }
    T& operator[](int32 Index) { return EXPECT(IsValidIndex(Index)), GetData()[Index]; }
    const T& operator[](int32 Index) const { return EXPECT(IsValidIndex(Index)), GetData()[Index]; }
    int32 Add(const T& Item) { return Items.push_back(Item), Num() - 1; }
    void RemoveAt(int32 Index) { EXPECT(IsValidIndex(Index)), Items.erase(Items.begin() + Index); }
    template <class FPredicate>
    void RemoveAll(FPredicate Predicate) {
        std::erase_if(Items, Predicate);
    }
    void Reset(int32 /*NewSize*/ = 0) { Items.clear(); }
    bool operator==(const TArray& Other) const { return Items == Other.Items; }

    T* begin() { return GetData(); }
    T* end() { return GetData() + Num(); }
    const T* begin() const { return GetData(); }
    const T* end() const { return GetData() + Num(); }

private:
    std::vector<T> Items;
};

template <class T>
class TArrayView {
public:
    TArrayView(T* InFirst, int32 InCount) : First(InFirst), Count(InCount) {}
    T* GetData() const { return First; }
    int32 Num() const { return Count; }

private:
    T* First;
    int32 Count;
};

template <class K, class V>
struct TPair {
    K Key;
    V Value;
};

template <class K, class V>
class TMap {
public:
    V& Add(const K& Key, const V& Value) {
        for (TPair<K, V>& Pair : Pairs) {
            if (Pair.Key == Key) return Pair.Value = Value;
        }
        return Pairs[Pairs.Add({Key, Value})].Value;
    }
    bool Contains(const K& Key) const {
        return std::any_of(begin(), end(),
                           [&](const TPair<K, V>& Pair) { return Pair.Key == Key; });
    }
    V FindRef(const K& Key) const {
        for (const TPair<K, V>& Pair : Pairs) {
            if (Pair.Key == Key) return Pair.Value;
        }
        return V();
    }
    const TPair<K, V>* begin() const { return Pairs.begin(); }
    const TPair<K, V>* end() const { return Pairs.end(); }

private:
    TArray<TPair<K, V>> Pairs;
};

template <class T>
class TEnumAsByte {
public:
    TEnumAsByte(T InValue) : Value(static_cast<uint8>(InValue)) {}
    operator T() const { return static_cast<T>(Value); }

private:
    uint8 Value;
};
