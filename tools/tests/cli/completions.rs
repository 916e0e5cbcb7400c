//! `samestep completions`

use crate::Folder;

#[test]
fn every_shell_learns_the_flags_but_not_the_hidden_commands() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = Folder::new().samestep(&format!("completions {shell}")).output;
        assert!(
            script.contains("checkpoint-ticks") && !script.contains("check-process"),
            "{shell}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_under_the_name_of_the_program() {
    use std::os::unix::process::CommandExt;
    if !samestep_tests::tool_is_installed("bash") {
        return;
    }
    for name in ["samestep", "game-tools"] {
        let folder = Folder::new();
        folder.write(
            "script",
            folder.command("completions bash").arg0(name).output().unwrap().stdout,
        );
        let press_tab = format!(
            "source ./script; set -- $(complete -p {name}); COMP_WORDS=({name} replay ver); \
             COMP_CWORD=2; ${{@: -2:1}} {name} ver replay; echo ${{COMPREPLY[*]}}"
        );
        let mut bash = std::process::Command::new("bash");
        let finished = bash.current_dir(&folder.0).args(["-c", &press_tab]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&finished.stdout), "verify\n", "{finished:?}");
    }
}
