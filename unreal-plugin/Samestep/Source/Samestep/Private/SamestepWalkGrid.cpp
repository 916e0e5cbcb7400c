#include "SamestepWalkGrid.h"

#include "CollisionShape.h"
#include "Engine/World.h"
#include "SamestepStrings.h"

namespace {

constexpr double CellCentimeters = 100;
constexpr int32 MostCellsOnASide = 4096;

ss::rts::Terrain ProbeCell(const ASamestepGridBaker& Baker, int32 X, int32 Y) {
    const UWorld* World = Baker.GetWorld();
    const auto At = [X, Y](double Z) {
        return FVector((X + 0.5) * CellCentimeters, (Y + 0.5) * CellCentimeters, Z);
    };
    // A little narrower than the cell, so that a wall on its edge leaves it free.
    const double Reach = CellCentimeters / 2 - 1;
    const FCollisionShape Room =
        FCollisionShape::MakeBox(FVector(Reach, Reach, Baker.Headroom / 2));
    if (World->OverlapBlockingTestByChannel(At(Baker.StepHeight + Baker.Headroom / 2),
                                            FQuat::Identity, Baker.Channel, Room)) {
        return ss::rts::Terrain::wall;
    }
    const bool bHasFloor =
        World->LineTraceTestByChannel(At(Baker.StepHeight), At(-Baker.StepHeight), Baker.Channel);
    return bHasFloor ? ss::rts::Terrain::ground : ss::rts::Terrain::water;
}

}  // namespace

ASamestepGridBaker::ASamestepGridBaker() { bIsEditorOnlyActor = true; }

void ASamestepGridBaker::Bake() {
    if (!Grid || Width < 1 || Height < 1 || Width > MostCellsOnASide || Height > MostCellsOnASide) {
        UE_LOG(LogSamestep, Error, TEXT("Baking needs a Grid asset, and 1 to %d cells a side"),
               MostCellsOnASide);
        return;
    }
    Grid->Modify();
    Grid->Width = Width;
    Grid->Height = Height;
    Grid->Cells.Reset(Width * Height);
    int32 Walkable = 0;
    for (int32 Y = 0; Y < Height; ++Y) {
        for (int32 X = 0; X < Width; ++X) {
            const ss::rts::Terrain Terrain = ProbeCell(*this, X, Y);
            Grid->Cells.Add(static_cast<uint8>(Terrain));
            if (Terrain == ss::rts::Terrain::ground) ++Walkable;
        }
    }
    UE_LOG(LogSamestep, Display, TEXT("Baked %d cells, of which %d are walkable"), Width * Height,
           Walkable);
}
