#include "SamestepCollision.h"

#include <cmath>
#include <cstring>

#include "CollisionQueryParams.h"
#include "Components/InstancedStaticMeshComponent.h"
#include "Components/StaticMeshComponent.h"
#include "Engine/HitResult.h"
#include "Engine/StaticMesh.h"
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

/** Bakes the shapes of one placed mesh. Scale goes into the points, since colliders have none. */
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

    void AddTriangles(UStaticMesh& Mesh) const {
        FTriMeshCollisionData Data;
        if (!Mesh.GetPhysicsTriMeshData(&Data, true)) return;
        TArray<FVector> Points;
        for (const FVector3f& Vertex : Data.Vertices)
            Points.Add(FVector(Vertex.X, Vertex.Y, Vertex.Z));
        TArray<int32>& Corners = AddPoints(Points, FTransform()).Corners;
        for (const FTriIndices& Triangle : Data.Indices) {
            for (const int32 Corner : {Triangle.v0, Triangle.v1, Triangle.v2}) Corners.Add(Corner);
        }
    }

    void Add(UStaticMesh& Mesh) const {
        const UBodySetup* Body = Mesh.GetBodySetup();
        if (!Body) return;
        if (Body->GetCollisionTraceFlag() == CTF_UseComplexAsSimple) return AddTriangles(Mesh);
        for (const FKSphereElem& Ball : Body->AggGeom.SphereElems)
            AddCapsule(Ball.GetTransform(), Ball.Radius, 0);
        for (const FKSphylElem& Pill : Body->AggGeom.SphylElems)
            AddCapsule(Pill.GetTransform(), Pill.Radius, Pill.Length);
        for (const FKConvexElem& Hull : Body->AggGeom.ConvexElems)
            AddPoints(Hull.VertexData, Hull.GetTransform());
        for (const FKBoxElem& Box : Body->AggGeom.BoxElems) {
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

TArray<FTransform> PlacesOf(UStaticMeshComponent& Component) {
    const auto* Many = Cast<UInstancedStaticMeshComponent>(&Component);
    if (!Many) return {Component.GetComponentTransform()};
    TArray<FTransform> Places;
    for (FTransform Place; Places.Num() != Many->GetInstanceCount(); Places.Add(Place)) {
        Many->GetInstanceTransform(Places.Num(), Place, true);
    }
    return Places;
}

FSamestepBakedShape SampleLandscape(const ASamestepCollisionBaker& Baker, const FVector& Origin,
                                    const FCollisionQueryParams& Query) {
    FSamestepBakedShape Field;
    Field.Source = TEXT("the landscape");
    Field.Size = FFixedPoint::FromDouble(Baker.LandscapeCell / 100);
    const FVector Cells = Baker.LandscapeSize / Baker.LandscapeCell,
                  Up(0, 0, Baker.LandscapeSize.Z);
    Field.Columns = static_cast<int32>(std::ceil(Cells.X)) + 1;
    for (int32 Y = 0; Y < Cells.Y + 1; ++Y) {
        for (int32 X = 0; X != Field.Columns; ++X) {
            const FVector At = Origin + FVector(X, Y, 0) * Baker.LandscapeCell;
            FHitResult Hit;
            const bool bIsGround = Baker.GetWorld()->LineTraceSingleByChannel(Hit, At + Up, At - Up,
                                                                              Baker.Channel, Query);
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
    const double Samples =
        (LandscapeSize.X / LandscapeCell + 2) * (LandscapeSize.Y / LandscapeCell + 2);
    if (!Collision || !(LandscapeCell >= 1) || Samples > MostLandscapeSamples) {
        UE_LOG(LogSamestep, Error,
               TEXT("Baking needs a Collision asset, and at most %d samples of landscape"),
               static_cast<int32>(MostLandscapeSamples));
        return;
    }
    Collision->Modify();
    Collision->Shapes.Reset();
    const FVector Origin = ASamestepOrigin::Find(*GetWorld());
    FCollisionQueryParams WithoutMeshes;
    for (TActorIterator<AActor> Next(GetWorld()); Next; ++Next) {
        TArray<UStaticMeshComponent*> Meshes;
        Next->GetComponents(Meshes);
        for (UStaticMeshComponent* Mesh : Meshes) {
            WithoutMeshes.AddIgnoredComponent(Mesh);
            if (!Mesh->GetStaticMesh() || Mesh->Mobility == EComponentMobility::Movable ||
                !Mesh->IsCollisionEnabled() ||
                Mesh->GetCollisionResponseToChannel(Channel) != ECR_Block)
                continue;
            for (const FTransform& Placed : PlacesOf(*Mesh)) {
                FMeshBaking{Collision->Shapes, Next->GetName(), Placed, Origin}.Add(
                    *Mesh->GetStaticMesh());
            }
        }
    }
    if (LandscapeSize.X > 0 && LandscapeSize.Y > 0)
        Collision->Shapes.Add(SampleLandscape(*this, Origin, WithoutMeshes));
    UE_LOG(LogSamestep, Display, TEXT("Baked %d shapes"), Collision->Shapes.Num());
}
