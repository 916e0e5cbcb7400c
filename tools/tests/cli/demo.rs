use crate::Folder;

#[test]
fn two_peers_agree_and_a_third_is_refused() {
    let demo = Folder::new().samestep("demo");
    assert_eq!((demo.status, &*demo.errors), (0, ""), "{demo:?}");
    assert!(demo.output.contains("equal on all 1500 ticks"), "{demo:?}");
    assert!(demo.output.contains("units.scout.speed: host 4.5, you 4.6"), "{demo:?}");
}
