// The library's values as Blueprint structs. Each converts implicitly to and from its ss:: twin.
// Nothing converts implicitly to or from a float. Lengths are metres, and angles radians.
#pragma once

#include "CoreMinimal.h"
#include "SamestepLibrary.h"
#include "UObject/Class.h"
#include "SamestepFixed.generated.h"

/** A 32.32 fixed-point number, which gives the same results on every machine. */
USTRUCT(BlueprintType, meta = (HasNativeMake = "/Script/Samestep.FixedPointLibrary.MakeFixedPoint"))
struct SAMESTEP_API FFixedPoint {
    GENERATED_BODY()

    /** The number times 2^32. */
    UPROPERTY(EditAnywhere, SaveGame, Category = "Samestep")
    int64 Raw = 0;

    FFixedPoint() = default;
    FFixedPoint(ss::Fixed Value) : Raw(Value.raw()) {}
    operator ss::Fixed() const { return Get(); }
    ss::Fixed Get() const { return ss::Fixed::from_raw(Raw); }

    static FFixedPoint FromDouble(double Value) { return ss::Fixed::from_f64(Value); }
    double ToDouble() const { return Get().to_f64(); }

    // Taking the twin keeps a mixed expression from being ambiguous.
    FFixedPoint operator-() const { return -Get(); }
    FFixedPoint operator+(ss::Fixed Other) const { return Get() + Other; }
    FFixedPoint operator-(ss::Fixed Other) const { return Get() - Other; }
    FFixedPoint operator*(ss::Fixed Other) const { return Get() * Other; }
    FFixedPoint operator/(ss::Fixed Other) const { return Get() / Other; }
    FFixedPoint operator%(ss::Fixed Other) const { return Get() % Other; }
    FFixedPoint& operator+=(ss::Fixed Other) { return *this = *this + Other; }
    FFixedPoint& operator-=(ss::Fixed Other) { return *this = *this - Other; }
    FFixedPoint& operator*=(ss::Fixed Other) { return *this = *this * Other; }
    FFixedPoint& operator/=(ss::Fixed Other) { return *this = *this / Other; }
    bool operator==(const FFixedPoint& Other) const { return Raw == Other.Raw; }
    bool operator==(ss::Fixed Other) const { return Get() == Other; }
    bool operator<(ss::Fixed Other) const { return Get() < Other; }
    bool operator<=(ss::Fixed Other) const { return Get() <= Other; }
    bool operator>(ss::Fixed Other) const { return Get() > Other; }
    bool operator>=(ss::Fixed Other) const { return Get() >= Other; }
    friend uint32 GetTypeHash(FFixedPoint Value) {
        return static_cast<uint32>(Value.Raw ^ (Value.Raw >> 32));
    }

    /** The shortest decimal that reads back exactly. */
    FString ToString() const;
    bool InitFromString(const FString& Text);
    bool ExportTextItem(FString& Text, const FFixedPoint&, UObject*, int32, UObject*) const;
    bool ImportTextItem(const TCHAR*& Buffer, int32, UObject*, FOutputDevice*);
};

/** A point or a direction, in metres. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FFixedVector {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadWrite, SaveGame, Category = "Samestep")
    FFixedPoint X;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, SaveGame, Category = "Samestep")
    FFixedPoint Y;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, SaveGame, Category = "Samestep")
    FFixedPoint Z;

    FFixedVector() = default;
    FFixedVector(ss::Vector Value) : X(Value.x), Y(Value.y), Z(Value.z) {}
    operator ss::Vector() const { return Get(); }
    ss::Vector Get() const { return {X.Get(), Y.Get(), Z.Get()}; }

    /** From a position in Unreal's units. */
    static FFixedVector FromCentimeters(const FVector& Position) {
        return FromUnscaled(Position / 100.0);
    }
    FVector ToCentimeters() const { return ToUnscaled() * 100.0; }
    /** From a direction or a scale, which has no unit. */
    static FFixedVector FromUnscaled(const FVector& Value);
    FVector ToUnscaled() const { return FVector(X.ToDouble(), Y.ToDouble(), Z.ToDouble()); }

    FFixedVector operator-() const { return -Get(); }
    FFixedVector operator+(ss::Vector Other) const { return Get() + Other; }
    FFixedVector operator-(ss::Vector Other) const { return Get() - Other; }
    FFixedVector operator*(ss::Fixed Factor) const { return Get() * Factor; }
    FFixedVector operator/(ss::Fixed Divisor) const { return Get() / Divisor; }
    FFixedVector& operator+=(ss::Vector Other) { return *this = *this + Other; }
    FFixedVector& operator-=(ss::Vector Other) { return *this = *this - Other; }
    bool operator==(const FFixedVector& Other) const { return Get() == Other.Get(); }

    /** "(x,y,z)", exactly. */
    FString ToString() const;
    bool InitFromString(const FString& Text);
    bool ExportTextItem(FString& Text, const FFixedVector&, UObject*, int32, UObject*) const;
    bool ImportTextItem(const TCHAR*& Buffer, int32, UObject*, FOutputDevice*);
};

/** A rotation, with Unreal's axes. A * B applies B first, as with FQuat. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FFixedQuaternion {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadWrite, SaveGame, Category = "Samestep")
    FFixedPoint X;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, SaveGame, Category = "Samestep")
    FFixedPoint Y;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, SaveGame, Category = "Samestep")
    FFixedPoint Z;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, SaveGame, Category = "Samestep")
    FFixedPoint W = ss::Fixed(1);

    FFixedQuaternion() = default;
    FFixedQuaternion(ss::Quaternion Value) : X(Value.x), Y(Value.y), Z(Value.z), W(Value.w) {}
    operator ss::Quaternion() const { return Get(); }
    ss::Quaternion Get() const { return {X.Get(), Y.Get(), Z.Get(), W.Get()}; }

    static FFixedQuaternion FromQuat(const FQuat& Rotation);
    FQuat ToQuat() const { return FQuat(X.ToDouble(), Y.ToDouble(), Z.ToDouble(), W.ToDouble()); }
    /** From degrees. */
    static FFixedQuaternion FromRotator(const FRotator& Rotation);
    FRotator ToRotator() const;

    FFixedQuaternion operator*(ss::Quaternion First) const { return Get() * First; }
    FFixedVector operator*(ss::Vector Vector) const { return Get().rotate(Vector); }
    bool operator==(const FFixedQuaternion& Other) const { return Get() == Other.Get(); }

    /** "(x,y,z,w)", exactly. */
    FString ToString() const;
    bool InitFromString(const FString& Text);
    bool ExportTextItem(FString& Text, const FFixedQuaternion&, UObject*, int32, UObject*) const;
    bool ImportTextItem(const TCHAR*& Buffer, int32, UObject*, FOutputDevice*);
};

/** Scales, rotates, then moves. A * B applies A first, as with FTransform. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FFixedTransform {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadWrite, SaveGame, Category = "Samestep")
    FFixedVector Position;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, SaveGame, Category = "Samestep")
    FFixedQuaternion Rotation;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, SaveGame, Category = "Samestep")
    FFixedVector Scale = ss::Transform().scale;

    FFixedTransform() = default;
    FFixedTransform(const ss::Transform& Value)
        : Position(Value.position), Rotation(Value.rotation), Scale(Value.scale) {}
    operator ss::Transform() const { return Get(); }
    ss::Transform Get() const { return {Position.Get(), Rotation.Get(), Scale.Get()}; }

    /** From centimetres. */
    static FFixedTransform FromTransform(const FTransform& Value);
    FTransform ToTransform() const {
        return FTransform(Rotation.ToQuat(), Position.ToCentimeters(), Scale.ToUnscaled());
    }

    FFixedTransform operator*(const FFixedTransform& Parent) const { return Get().then(Parent); }
    bool operator==(const FFixedTransform& Other) const { return Get() == Other.Get(); }

    /** The ten numbers of the position, the rotation and the scale, in brackets. */
    FString ToString() const;
    bool InitFromString(const FString& Text);
    bool ExportTextItem(FString& Text, const FFixedTransform&, UObject*, int32, UObject*) const;
    bool ImportTextItem(const TCHAR*& Buffer, int32, UObject*, FOutputDevice*);
};

/** A seeded generator that gives the same numbers on every machine. It is not the simulation's. */
USTRUCT(BlueprintType,
        meta = (HasNativeMake = "/Script/Samestep.FixedRandomLibrary.MakeFixedRandom"))
struct SAMESTEP_API FFixedRandom {
    GENERATED_BODY()

    UPROPERTY(SaveGame)
    uint64 State = 0;
    UPROPERTY(SaveGame)
    uint64 Increment = 0;
    UPROPERTY(SaveGame)
    uint64 Draws = 0;

    FFixedRandom() : FFixedRandom(ss::Random()) {}
    FFixedRandom(const ss::Random& Value)
        : State(Value.to_c().state), Increment(Value.to_c().increment), Draws(Value.draws()) {}
    operator ss::Random() const { return Get(); }
    ss::Random Get() const { return ss::Random::from_c({State, Increment, Draws}); }

    /** Gives what Call(ss::Random&) gives, and keeps the generator's new state. */
    template <class FCall>
    auto Draw(FCall Call) {
        ss::Random Generator = Get();
        const auto Drawn = Call(Generator);
        *this = Generator;
        return Drawn;
    }

    bool operator==(const FFixedRandom& Other) const { return Get() == Other.Get(); }

    /** "(state,increment,draws)". */
    FString ToString() const;
    bool InitFromString(const FString& Text);
    bool ExportTextItem(FString& Text, const FFixedRandom&, UObject*, int32, UObject*) const;
    bool ImportTextItem(const TCHAR*& Buffer, int32, UObject*, FOutputDevice*);
};

/** A handle to an entity, null by default. One that outlives its entity reads as absent. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepEntity {
    GENERATED_BODY()

    UPROPERTY(SaveGame)
    uint32 Index = 0;
    UPROPERTY(SaveGame)
    uint32 Generation = 0;

    FSamestepEntity() = default;
    FSamestepEntity(ss::Entity Value) : Index(Value.index), Generation(Value.generation) {}
    operator ss::Entity() const { return Get(); }
    ss::Entity Get() const { return {Index, Generation}; }

    bool IsNull() const { return Generation == 0; }
    bool operator==(const FSamestepEntity& Other) const { return Get() == Other.Get(); }
    friend uint32 GetTypeHash(FSamestepEntity Value) {
        return Value.Index ^ (Value.Generation << 22);
    }

    /** "12v1" or "null". */
    FString ToString() const;
    bool InitFromString(const FString& Text);
    bool ExportTextItem(FString& Text, const FSamestepEntity&, UObject*, int32, UObject*) const;
    bool ImportTextItem(const TCHAR*& Buffer, int32, UObject*, FOutputDevice*);
};

/** Makes config files, the clipboard and Blueprint defaults use a struct's own text. */
template <class FStruct>
struct TSamestepTextTraits : TStructOpsTypeTraitsBase2<FStruct> {
    enum { WithExportTextItem = true, WithImportTextItem = true, WithIdenticalViaEquality = true };
};

template <>
struct TStructOpsTypeTraits<FFixedPoint> : TSamestepTextTraits<FFixedPoint> {};
template <>
struct TStructOpsTypeTraits<FFixedVector> : TSamestepTextTraits<FFixedVector> {};
template <>
struct TStructOpsTypeTraits<FFixedQuaternion> : TSamestepTextTraits<FFixedQuaternion> {};
template <>
struct TStructOpsTypeTraits<FFixedTransform> : TSamestepTextTraits<FFixedTransform> {};
template <>
struct TStructOpsTypeTraits<FFixedRandom> : TSamestepTextTraits<FFixedRandom> {};
template <>
struct TStructOpsTypeTraits<FSamestepEntity> : TSamestepTextTraits<FSamestepEntity> {};
