//! What differs between a terminal and a log: a progress bar, and colour.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use console::{Style, Term};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error, if that is a terminal. It is wiped when this is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(steps: usize) -> Self {
        let bar = ProgressBar::new(steps as u64).with_finish(ProgressFinish::AndClear);
        let paint = if has_colour(&Term::stderr()) { ".cyan" } else { "" };
        let template = format!("[{{bar:30{paint}}}] {{pos}}/{{len}} {{elapsed}} {{wide_msg}}");
        let style = ProgressStyle::with_template(&template).expect("the template is well formed");
        bar.set_style(style.progress_chars("=> "));
        if !bar.is_hidden() {
            // One step may take a minute, and the clock should be seen to run.
            bar.enable_steady_tick(Duration::from_millis(500));
        }
        Self(bar)
    }

    /// Names the step that is under way.
    pub fn begin(&self, name: &str) {
        self.0.set_message(harmless(name).replace('\n', " "));
        self.0.force_draw();
    }

    /// Shows work whose number of steps changes as it goes.
    pub fn set(&self, done: usize, steps: usize, name: &str) {
        self.0.set_length(steps as u64);
        self.0.set_position(done as u64);
        self.begin(name);
    }

    /// Counts a step as done.
    pub fn advance(&self) {
        self.0.inc(1);
    }

    /// Prints a line on standard output, above the bar.
    pub fn say(&self, line: impl Display) {
        self.0.suspend(|| say!("{line}"));
    }
}

/// `text` in green, where standard output takes colour.
pub fn good(text: &str) -> String {
    paint(text, Style::new().green())
}

/// `text` in bold red, where standard output takes colour.
pub fn bad(text: &str) -> String {
    paint(text, Style::new().red().bold())
}

/// `text` in yellow, where standard output takes colour.
pub fn notable(text: &str) -> String {
    paint(text, Style::new().yellow())
}

/// `text` with each control character but the line feed spelt out, so that no name can steer the
/// terminal.
pub fn harmless(text: &str) -> String {
    let spell = |it: char| match it {
        '\n' => it.to_string(),
        _ if it.is_control() => it.escape_default().to_string(),
        _ => it.to_string(),
    };
    text.chars().map(spell).collect()
}

fn paint(text: &str, style: Style) -> String {
    style.force_styling(has_colour(&Term::stdout())).apply_to(text).to_string()
}

/// `NO_COLOR` wins over `CLICOLOR_FORCE`, which it wouldn't if this were left to `console`.
fn has_colour(stream: &Term) -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty());
    !is_refused && stream.features().colors_supported()
}
