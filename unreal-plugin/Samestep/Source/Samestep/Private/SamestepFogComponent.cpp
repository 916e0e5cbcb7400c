#include "SamestepFogComponent.h"

#include <cstring>

#include "Engine/Texture2D.h"
#include "RHI.h"
#include "SamestepSubsystem.h"

namespace {

UTexture2D* MakeFogTexture(int32 Columns, int32 Rows) {
    UTexture2D* Made = UTexture2D::CreateTransient(Columns, Rows, PF_G8);
    Made->SRGB = false;
    Made->AddressX = TA_Clamp;
    Made->AddressY = TA_Clamp;
    Made->UpdateResource();
    return Made;
}

// The render thread reads the copies later, and then frees them.
void UploadFog(UTexture2D& Texture, const ss::rts::FogTexture& Fog) {
    // Without a resource, as on a server, the engine would never free them.
    if (!Texture.GetResource()) return;
    auto* Texels = new uint8[Fog.texels.size()];
    std::memcpy(Texels, Fog.texels.data(), Fog.texels.size());
    Texture.UpdateTextureRegions(
        0, 1, new FUpdateTextureRegion2D(0, 0, 0, 0, Fog.grid.width, Fog.grid.height),
        Fog.grid.width, 1, Texels, [](uint8* Copy, const FUpdateTextureRegion2D* Region) {
            delete[] Copy;
            delete Region;
        });
}

}  // namespace

void USamestepFogComponent::Present(USamestepSubsystem& Subsystem, bool bIsNewFrame) {
    if (!bIsNewFrame) return;
    const auto Fog =
        Subsystem.GetFrame() ? ss::rts::fog_texture(*Subsystem.GetFrame()) : std::nullopt;
    const ss::rts::FogGrid Grid = Fog ? Fog->grid : ss::rts::FogGrid();
    const auto Columns = static_cast<int32>(Grid.width), Rows = static_cast<int32>(Grid.height);
    const FVector NewCorner =
        Subsystem.GetOrigin() + FFixedVector(Grid.origin.with_z(0)).ToCentimeters();
    const FVector NewSize = FVector(Columns, Rows, 0) * (Grid.cell_size.to_f64() * 100);
    const bool bFits =
        Texture ? Texture->GetSizeX() == Columns && Texture->GetSizeY() == Rows : !Fog;
    if (!bFits) Texture = Fog ? MakeFogTexture(Columns, Rows) : nullptr;
    if (Fog) UploadFog(*Texture, *Fog);
    if (bFits && (!Fog || (NewCorner.Equals(Corner) && NewSize.Equals(Size)))) return;
    Corner = NewCorner;
    Size = NewSize;
    OnTextureChanged.Broadcast(Texture);
}
