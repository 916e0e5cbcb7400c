"""Each rule catches a fault that is planted in the plugin's own headers."""

import unittest
from pathlib import Path

from declarations import read_header
from rules import Rules

MODULE = Path(__file__).resolve().parents[3] / "unreal-plugin/Samestep/Source/Samestep"
PURE = 'UFUNCTION(BlueprintPure, Category = "Samestep|State")\n    bool IsPlaying() const;'
SEED = 'UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")\n    int64 Seed = 0;'
RENEW = "UFUNCTION(Server, Reliable)\n    void ServerRenew();"

# A header, what is replaced in it and by what, and part of the message.
FAULTS = [
    (
        "SamestepOptions",
        '.generated.h"',
        '.generated.h"\n#include <map>',
        "must be the last include",
    ),
    ("SamestepOptions", "GENERATED_BODY()", "", "must open with GENERATED_BODY"),
    ("SamestepOptions", "FSamestepJoinOptions", "FSamestepSubsystem", "another type is named"),
    ("SamestepOptions", "FSamestepJoinOptions", "SamestepJoinOptions", "must begin with F"),
    ("SamestepWalkGrid", "API ASamestepGridBaker", "API USamestepGridBaker", "must begin with A"),
    ("SamestepOptions", "SAMESTEP_API FSamestepStarting", "FSamestepStarting", "_API macro"),
    ("SamestepOptions", "USTRUCT(BlueprintType)", "namespace N {\nUSTRUCT()", "in a namespace"),
    (
        "SamestepOptions",
        "USTRUCT(BlueprintType)",
        "USTRUCT()",
        "its struct must be a BlueprintType",
    ),
    ("SamestepOptions", "UENUM(BlueprintType)", "UENUM()", "is not a BlueprintType"),
    ("SamestepOptions", "Other = 0", "Other = 1", "with a zero entry"),
    ("SamestepOptions", "Reason : uint8", "Reason : int32", "must be `: uint8`"),
    ("SamestepOptions", SEED, "UPROPERTY(EditAnywhere) int64 Seed = 0;", "needs a Category"),
    ("SamestepOptions", SEED, "UPROPERTY(Config) int64 Seed = 0;", "must name a Config"),
    ("SamestepOptions", SEED, "private: " + SEED, "AllowPrivateAccess"),
    ("SamestepOptions", SEED, f"\n#if MINE\n{SEED}\n#endif", "only WITH_EDITORONLY_DATA"),
    ("SamestepOptions", SEED, "UFUNCTION() void Seed();", "cannot have a UFUNCTION"),
    ("SamestepOptions", "int64 Seed = 0", "int64 Seed", "must be initialised"),
    ("SamestepOptions", "int64 Seed", "uint64 Seed", "Blueprint has no uint64"),
    ("SamestepOptions", "int64 Seed", "int64_t Seed", "int64_t cannot be reflected"),
    ("SamestepOptions", "FFixedVector At", "ss::Vector At", "ss::Vector cannot be reflected"),
    ("SamestepOptions", "TArray<int32>", "TArray<TArray<int32>>", "cannot nest"),
    (
        "SamestepWalkGrid",
        "TObjectPtr<USamestepWalkGrid>",
        "USamestepWalkGrid*",
        "must be a TObjectPtr",
    ),
    ("SamestepFixed", "Library.MakeFixedPoint", "Library.Make", "names no static function"),
    ("SamestepSubsystem", "(BlueprintAssignable,", "(", "goes with a dynamic delegate"),
    ("SamestepSubsystem", PURE, "UFUNCTION(BlueprintPure) bool IsPlaying();", "needs a Category"),
    ("SamestepSubsystem", PURE, f"\n#if MINE\n{PURE}\n#endif", "only WITH_EDITOR may"),
    ("SamestepSubsystem", "bool IsPlaying", "void IsPlaying", "must have an output"),
    ("SamestepSubsystem", "bool IsPlaying", "uint32 IsPlaying", "Blueprint has no uint32"),
    ("SamestepSubsystem", "bool HostMatch", "bool StartMatch", "cannot be overloaded"),
    ("SamestepSubsystem", "bool bPaused", "bool OnClosed", "has a property's name"),
    ("SamestepSubsystem", "bool bPaused", "TObjectPtr<UObject> By", "must be a raw pointer"),
    ("SamestepSubsystem", "bool bPaused", "FFixedPoint For = FFixedPoint()", "must be a literal"),
    ("SamestepSubsystem", "const TArray<int32>&,", "TArray<int32>,", "by const reference"),
    (
        "SamestepLinkComponent",
        "const TArray<uint8>& Bytes",
        "TArray<uint8> Bytes",
        "by const reference",
    ),
    (
        "SamestepLinkComponent",
        RENEW,
        "UFUNCTION(Server) void ServerRenew();",
        "Reliable or Unreliable",
    ),
    (
        "FixedPointLibrary",
        "IntToFixed(int32 Value",
        "IntToFixed(int32 A, int32 B",
        "with one input",
    ),
]


class PlantedFaults(unittest.TestCase):
    def setUp(self) -> None:
        paths = sorted(MODULE.rglob("*.h"))
        self.headers = {path.stem: read_header(path, path.read_text()) for path in paths}

    def test_the_plugin_has_none(self) -> None:
        self.assertEqual(list(Rules([*self.headers.values()]).findings()), [])

    def test_each_is_found(self) -> None:
        for stem, old, new, message in FAULTS:
            with self.subTest(new):
                path = self.headers[stem].path
                self.assertIn(old, path.read_text())
                faulty = read_header(path, path.read_text().replace(old, new, 1))
                findings = Rules([*(self.headers | {stem: faulty}).values()]).findings()
                self.assertIn(message, "\n".join(findings))

    def test_a_file_name_is_used_once(self) -> None:
        twin = read_header(Path("Other/samestepgame.h"), "")
        self.assertIn("this file name", "".join(Rules([*self.headers.values(), twin]).findings()))


if __name__ == "__main__":
    unittest.main()
