use crate::Folder;

#[test]
fn two_peers_agree_on_a_battle_a_third_is_refused_and_a_page_is_written() {
    let folder = Folder::new();
    folder.write("samestep-demo.html", "somebody's own");
    folder.write("samestep-demo-2.html", r#"<meta name="generator" content="samestep demo">"#);
    let demo = folder.samestep("demo");
    assert_eq!((demo.status, &*demo.errors), (0, ""), "{demo:?}");
    for line in ["equal on all 2000 ticks", "Player 1 wins.", "units.knight.speed: host 7, you 7.1"]
    {
        assert!(demo.output.contains(line), "{demo:?}");
    }
    assert!(demo.output.ends_with("samestep-demo-2.html\n"), "{demo:?}");
    assert!(folder.bytes("samestep-demo-2.html").ends_with(b"</html>\n"));

    assert!(folder.refusal("demo -o samestep-demo.html").contains("is not a page"));
    assert_eq!(folder.bytes("samestep-demo.html"), b"somebody's own");
}
