//! Links within the repository lead to a file, and to a heading in it.

use std::path::PathBuf;

use samestep_tests::repository;

use crate::page::{PAGES, Page, Passage};
use crate::{assert_faults_on, assert_none};

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
    heading.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

/// The file that a link names, if it exists, and the anchor.
fn target(link: &Passage) -> Option<(PathBuf, &str)> {
    let (file, anchor) = link.text.split_once('#').unwrap_or((&link.text, ""));
    let here = repository().join(&link.page);
    let path = if file.is_empty() { here } else { here.with_file_name(file) };
    Some((path.canonicalize().ok()?, anchor))
}

fn page_at(path: &PathBuf) -> Option<&'static Page> {
    PAGES.iter().find(|page| repository().join(&page.path).canonicalize().unwrap() == *path)
}

fn broken_links(pages: &[Page]) -> Vec<String> {
    let is_sound = |link: &Passage| match target(link) {
        None => link.text.starts_with("https://"),
        Some((_, "")) => true,
        Some((path, anchor)) => page_at(&path)
            .is_some_and(|page| page.headings.iter().any(|text| anchor_of(text) == anchor)),
    };
    let broken = pages.iter().flat_map(|page| &page.links).filter(|link| !is_sound(link));
    broken.map(|link| link.fault(format!("{} leads nowhere", link.text))).collect()
}

#[test]
fn links_lead_to_files_and_headings() {
    assert_none(&broken_links(&PAGES));
    let planted = Page::planted("[a](maths.md#scalars)\n[b](maths.md#scalar)\n![c](gone.png)");
    assert_faults_on(&[2, 3], &broken_links(&planted));
}

#[test]
fn the_readme_links_to_every_page_of_the_manual() {
    let readme = PAGES.iter().find(|page| page.path == "README.md").unwrap();
    let is_linked = |page: &Page| readme.links.iter().any(|link| link.text == page.path);
    let lost = PAGES.iter().filter(|page| page.path.starts_with("docs/") && !is_linked(page));
    assert_none(&lost.map(|page| format!("README.md lacks {}", page.path)).collect::<Vec<_>>());
}
