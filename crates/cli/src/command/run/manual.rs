//! Completions and the man page.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::command::args::Cli;

pub fn completions(shell: Shell) -> io::Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "urlslice", &mut script);
    io::stdout().write_all(&script)
}

/// One page, with a section for each command.
pub fn man_page() -> io::Result<()> {
    let (mut cli, mut page) = (Cli::command().disable_help_subcommand(true), Vec::new());
    cli.build();
    let main = Man::new(cli.clone());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    main.render_synopsis_section(&mut page)?;
    main.render_options_section(&mut page)?;
    write_examples(&cli, &mut page)?;
    for command in cli.get_subcommands() {
        writeln!(page, ".SH \"URLSLICE {}\"", command.get_name().to_uppercase())?;
        let (man, mut sections) = (Man::new(command.clone()), Vec::new());
        man.render_description_section(&mut sections)?;
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        page.extend(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").bytes());
        write_examples(command, &mut page)?;
    }
    main.render_version_section(&mut page)?;
    io::stdout().write_all(&page)
}

fn write_examples(command: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let text = text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq");
    writeln!(page, ".PP\n.nf\n{text}\n.fi")
}
