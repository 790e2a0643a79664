//! It behaves as any other tool does.

use std::process::Stdio;

use astragal_campaign::grammar::Grammar;

use crate::folder::Folder;

#[test]
fn the_help_of_every_command_has_an_example() {
    fn lacking(command: &clap::Command, all: &mut Vec<String>) {
        for sub in command.get_subcommands().filter(|sub| !sub.is_hide_set()) {
            let about = sub.get_about().map(ToString::to_string).unwrap_or_default();
            let example = about.split_once(": ").map_or("", |(_, example)| example);
            if !example.split([' ', ',', '`']).any(|word| word == sub.get_name()) {
                all.push(sub.get_name().to_owned());
            }
            lacking(sub, all);
        }
    }

    let mut all = Vec::new();
    lacking(Grammar::default().command(), &mut all);
    assert!(all.is_empty(), "{all:?}");
}

#[test]
fn there_are_completions_and_a_man_page() {
    let folder = Folder::new(&[]);
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        assert!(folder.text(&format!("completions {shell}")).contains("terrain"), "{shell}");
    }
    let page = folder.text("man");
    assert!(page.contains(".TH astragal 1") && page.contains(".SS travel") && page.contains("\\-\\-terrain"));
}

#[test]
fn colour_is_for_terminals_and_no_color_turns_it_off() {
    let folder = Folder::new(&["new here", "add Orsa hp=9"]);
    let is_coloured = |names: &[&str]| {
        let mut command = folder.command("show Orsa");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(names.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert!(!is_coloured(&[]) && is_coloured(&["CLICOLOR_FORCE"]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let folder = Folder::new(&["new here"]);
    for line in ["--help", "man", "completions bash", "rules show", "export"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}");
    }
}
