#include "SamestepCollision.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "CollisionQueryParams.h"
#include "Components/InstancedStaticMeshComponent.h"
#include "Components/PrimitiveComponent.h"
#include "Components/StaticMeshComponent.h"
#include "Engine/Brush.h"
#include "Engine/HitResult.h"
#include "Engine/World.h"
#include "EngineUtils.h"
#include "Interfaces/Interface_CollisionDataProvider.h"
#include "PhysicsEngine/BodySetup.h"
#include "SamestepLevel.h"
#include "SamestepStrings.h"

THIRD_PARTY_INCLUDES_START
#include <samestep/physics.hpp>
THIRD_PARTY_INCLUDES_END

namespace {

constexpr double MostLandscapeSamples = 1 << 23;

/** Bakes the shapes of one placed component. Scale goes into the points, since colliders have none.
 */
struct FMeshBaking {
    TArray<FSamestepBakedShape>& Shapes;
    FString Source;
    FTransform Placed;
    FVector Origin;

    FSamestepBakedShape& Begin(const FVector& At) const {
        FSamestepBakedShape& Shape = Shapes[Shapes.Add(FSamestepBakedShape())];
        Shape.Source = Source;
        Shape.Position = FFixedVector::FromCentimeters(At - Origin);
        return Shape;
    }

    FSamestepBakedShape& AddPoints(const TArray<FVector>& Points, const FTransform& InMesh) const {
        FSamestepBakedShape& Shape = Begin(Placed.GetTranslation());
        for (const FVector& Point : Points) {
            const FVector At = Placed.TransformPosition(InMesh.TransformPosition(Point));
            Shape.Points.Add(FFixedVector::FromCentimeters(At - Placed.GetTranslation()));
        }
        return Shape;
    }

    void AddCapsule(const FTransform& InMesh, double Radius, double Straight) const {
        FSamestepBakedShape& Shape = Begin(Placed.TransformPosition(InMesh.GetTranslation()));
        const double Metres = Placed.GetScale3D().GetAbsMin() / 100;
        Shape.Rotation = FFixedQuaternion::FromQuat(Placed.GetRotation() * InMesh.GetRotation());
        Shape.Size = FFixedPoint::FromDouble(Radius * Metres);
        Shape.Length = Shape.Size.Get() * 2 + ss::Fixed::from_f64(Straight * Metres);
    }

    void AddTriangles(const UBodySetup& Body) const {
        // That is the mesh, or a component that bends it, as along a spline.
        auto* Provider = Cast<IInterface_CollisionDataProvider>(Body.GetOuter());
        FTriMeshCollisionData Data;
        if (!Provider || !Provider->GetPhysicsTriMeshData(&Data, Body.bMeshCollideAll != 0)) return;
        TArray<FVector> Points;
        for (const FVector3f& Vertex : Data.Vertices)
            Points.Add(FVector(Vertex.X, Vertex.Y, Vertex.Z));
        if (Data.Indices.IsEmpty()) return;
        TArray<int32>& Corners = AddPoints(Points, FTransform()).Corners;
        for (const FTriIndices& Triangle : Data.Indices) {
            for (const int32 Corner : {Triangle.v0, Triangle.v1, Triangle.v2}) Corners.Add(Corner);
        }
    }

    void Add(const UBodySetup& Body) const {
        if (Body.GetCollisionTraceFlag() == CTF_UseComplexAsSimple) return AddTriangles(Body);
        for (const FKSphereElem& Ball : Body.AggGeom.SphereElems)
            AddCapsule(Ball.GetTransform(), Ball.Radius, 0);
        for (const FKSphylElem& Pill : Body.AggGeom.SphylElems)
            AddCapsule(Pill.GetTransform(), Pill.Radius, Pill.Length);
        for (const FKConvexElem& Hull : Body.AggGeom.ConvexElems)
            AddPoints(Hull.VertexData, Hull.GetTransform());
        for (const FKBoxElem& Box : Body.AggGeom.BoxElems) {
            TArray<FVector> Points;
            for (int32 Bits = 0; Bits != 8; ++Bits) {
                const FVector Signs((Bits & 1) - 0.5, (Bits >> 1 & 1) - 0.5, (Bits >> 2) - 0.5);
                // The engine's plane has a box without thickness, which has no hull.
                Points.Add(Signs * FVector(FMath::Max(Box.X, 1.0f), FMath::Max(Box.Y, 1.0f),
                                           FMath::Max(Box.Z, 1.0f)));
            }
            AddPoints(Points, Box.GetTransform());
        }
    }
};

TArray<FTransform> PlacesOf(UPrimitiveComponent& Component) {
    const auto* Many = Cast<UInstancedStaticMeshComponent>(&Component);
    if (!Many) return {Component.GetComponentTransform()};
    TArray<FTransform> Places;
    for (FTransform Place; Places.Num() != Many->GetInstanceCount(); Places.Add(Place)) {
        Many->GetInstanceTransform(Places.Num(), Place, true);
    }
    return Places;
}

// The editor's own brushes have bodies too, but only volumes are in the game.
bool IsStaticObstacle(AActor& Actor, const UPrimitiveComponent& Part, ECollisionChannel Channel) {
    const ABrush* Brush = Cast<ABrush>(&Actor);
    return (!Brush || Brush->IsVolumeBrush()) && Part.Mobility != EComponentMobility::Movable &&
           Part.IsCollisionEnabled() && Part.GetCollisionResponseToChannel(Channel) == ECR_Block;
}

FSamestepBakedShape SampleLandscape(const ASamestepCollisionBaker& Baker, const FVector& Origin,
                                    const FBox& Land, const FCollisionQueryParams& Query) {
    FSamestepBakedShape Field;
    Field.Source = TEXT("the landscape");
    Field.Position =
        FFixedVector::FromCentimeters(FVector(Land.Min.X - Origin.X, Land.Min.Y - Origin.Y, 0));
    Field.Size = FFixedPoint::FromDouble(Baker.LandscapeCell / 100);
    const FVector Cells = (Land.Max - Land.Min) / Baker.LandscapeCell;
    Field.Columns = static_cast<int32>(std::ceil(Cells.X)) + 1;
    // A trace along the very edge could miss.
    const auto Within = [&Baker](double Low, double High, int32 Nth) {
        return FMath::Max(Low + 0.01, FMath::Min(Low + Nth * Baker.LandscapeCell, High - 0.01));
    };
    for (int32 Row = 0; Row < Cells.Y + 1; ++Row) {
        for (int32 Column = 0; Column != Field.Columns; ++Column) {
            const double X = Within(Land.Min.X, Land.Max.X, Column),
                         Y = Within(Land.Min.Y, Land.Max.Y, Row);
            FHitResult Hit;
            const bool bIsGround = Baker.GetWorld()->LineTraceSingleByChannel(
                Hit, FVector(X, Y, Land.Max.Z + 1), FVector(X, Y, Land.Min.Z - 1), Baker.Channel,
                Query);
            Field.Heights.Add(bIsGround ? ss::Fixed::from_f64((Hit.ImpactPoint.Z - Origin.Z) / 100)
                                        : ss::physics::hole);
        }
    }
    return Field;
}

ss::Result<ss::physics::Shape> AddToLevel(ss::physics::Level& Level,
                                          const FSamestepBakedShape& Baked) {
    if (!Baked.Heights.IsEmpty()) {
        const std::vector<ss::Fixed> Heights(Baked.Heights.GetData(),
                                             Baked.Heights.GetData() + Baked.Heights.Num());
        return Level.add_height_field(Heights, static_cast<uint32>(Baked.Columns),
                                      {Baked.Size.Get(), Baked.Size.Get()});
    }
    if (Baked.Points.IsEmpty()) return ss::physics::Shape::capsule(Baked.Size, Baked.Length);
    const std::vector<ss::Vector> Points(Baked.Points.GetData(),
                                         Baked.Points.GetData() + Baked.Points.Num());
    if (Baked.Corners.IsEmpty()) return Level.add_hull(Points);
    std::vector<std::array<std::uint32_t, 3>> Triangles(static_cast<size_t>(Baked.Corners.Num()) /
                                                        3);
    std::memcpy(Triangles.data(), Baked.Corners.GetData(), Triangles.size() * sizeof Triangles[0]);
    return Level.add_mesh(Points, Triangles);
}

}  // namespace

ss::Result<> USamestepCollision::AddTo(ss::Setup& Setup) const {
    ss::physics::Level Level(Setup);
    std::vector<ss::physics::StartingBody> Bodies;
    for (const FSamestepBakedShape& Baked : Shapes) {
        const ss::Result<ss::physics::Shape> Shape = AddToLevel(Level, Baked);
        if (!Shape) {
            return ss::Error{Shape.error().status, "the collision of " +
                                                       SamestepStrings::ToUtf8(Baked.Source) +
                                                       ": " + Shape.error().message};
        }
        Bodies.push_back({{Baked.Position, Baked.Rotation}, {*Shape}});
        Bodies.back().body.kind = ss::physics::BodyKind::fixed;
    }
    Level.store(Setup);
    Setup.set_part(Bodies);
    return std::monostate{};
}

ASamestepCollisionBaker::ASamestepCollisionBaker() { bIsEditorOnlyActor = true; }

void ASamestepCollisionBaker::Bake() {
    if (!Collision || !(LandscapeCell >= 1)) {
        UE_LOG(LogSamestep, Error,
               TEXT("Baking needs a Collision asset, and a Landscape Cell of at least 1 cm"));
        return;
    }
    const FVector Origin = ASamestepOrigin::Find(*GetWorld());
    TArray<FSamestepBakedShape> Shapes;
    FBox Land(ForceInit);
    FCollisionQueryParams OnlyLand;
    for (TActorIterator<AActor> Next(GetWorld()); Next; ++Next) {
        TArray<UPrimitiveComponent*> Parts;
        Next->GetComponents(Parts);
        for (UPrimitiveComponent* Part : Parts) {
            const bool bCounts = IsStaticObstacle(**Next, *Part, Channel);
            const UBodySetup* Body = bCounts ? Part->GetBodySetup() : nullptr;
            // A landscape has no body. Nor has a mesh component whose mesh is missing.
            if (bCounts && !Body && !Cast<UStaticMeshComponent>(Part)) {
                Land += Part->Bounds.GetBox();
                continue;
            }
            if (Part->IsCollisionEnabled()) OnlyLand.AddIgnoredComponent(Part);
            if (!Body) continue;
            for (const FTransform& Placed : PlacesOf(*Part))
                FMeshBaking{Shapes, Next->GetActorNameOrLabel(), Placed, Origin}.Add(*Body);
        }
    }
    if (LandscapeSize.X > 0 && LandscapeSize.Y > 0)
        Land = FBox(Origin - FVector(0, 0, LandscapeSize.Z), Origin + LandscapeSize);
    if (Land.IsValid) {
        const FVector Cells = (Land.Max - Land.Min) / LandscapeCell;
        if ((Cells.X + 2) * (Cells.Y + 2) > MostLandscapeSamples) {
            UE_LOG(LogSamestep, Error,
                   TEXT("The landscape needs over %d samples. Raise Landscape Cell, or set "
                        "Landscape Size."),
                   static_cast<int32>(MostLandscapeSamples));
            return;
        }
        const FSamestepBakedShape Field = SampleLandscape(*this, Origin, Land, OnlyLand);
        const auto IsGround = [](FFixedPoint Height) { return Height.Get() != ss::physics::hole; };
        if (Cells.X > 0 && Cells.Y > 0 &&
            std::any_of(Field.Heights.GetData(), Field.Heights.GetData() + Field.Heights.Num(),
                        IsGround))
            Shapes.Add(Field);
    }
    Collision->Modify();
    Collision->Shapes = MoveTemp(Shapes);
    UE_LOG(LogSamestep, Display, TEXT("Baked %d shapes"), Collision->Shapes.Num());
}
