use crate::Folder;

/// An example's battle, up to the thick of the fighting.
pub(crate) const BATTLE: &str = "levels/battle.toml --to 600";

impl Folder {
    pub(crate) fn with_battle() -> Self {
        let folder = Self::with_duel();
        folder.write(
            "levels/battle.toml",
            include_str!("../../../../examples/scenarios/battle.toml"),
        );
        folder
    }
}

#[test]
fn a_page_is_thinned_to_its_size_and_a_short_span_is_not() {
    let folder = Folder::new();
    let small = folder.json("view levels/a.toml --to 150 --megabytes 1 -o a.html", 0);
    assert_eq!(small["bytes"], folder.bytes("a.html").len());
    assert!(small["bytes"].as_u64() <= Some(1_000_000), "{small}");
    assert!(small["position_step"].as_u64() > Some(1), "{small}");
    assert!(small["field_step"].as_u64() > small["position_step"].as_u64(), "{small}");

    let short = folder.json("view levels/a.toml --from 20 --to 24 -o a.html", 0);
    let facts = ["first_tick", "last_tick", "position_step", "field_step"].map(|key| &short[key]);
    assert_eq!(facts, [20, 24, 1, 1]);
}

#[test]
fn fields_take_the_size_that_a_page_has_to_spare() {
    let folder = Folder::with_battle();
    for megabytes in [2, 3] {
        let page = folder.json(&format!("view {BATTLE} --megabytes {megabytes} -o a.html"), 0);
        let percent = page["bytes"].as_u64().unwrap() / megabytes / 10_000;
        assert!((90..100).contains(&percent) && page["position_step"] == 1, "{page}");
    }
}
