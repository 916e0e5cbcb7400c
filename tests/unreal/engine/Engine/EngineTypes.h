#pragma once

enum ECollisionChannel { ECC_WorldStatic, ECC_Pawn };
enum ENetMode { NM_Standalone, NM_DedicatedServer, NM_ListenServer, NM_Client };
enum ECollisionResponse { ECR_Ignore, ECR_Block };
enum class ESpawnActorCollisionHandlingMethod { Undefined, AlwaysSpawn };
enum class ETeleportType { None, TeleportPhysics };

namespace EWorldType {
enum Type { Game, Editor, PIE };
}
namespace EEndPlayReason {
enum Type { Destroyed };
}
namespace EComponentMobility {
enum Type { Static, Movable };
}
namespace ECollisionEnabled {
enum Type { NoCollision, QueryAndPhysics };
}
