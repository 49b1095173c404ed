//! Leads each event of a run back to its line of WGSL.

use twinpass_device::trace::{Event, Happening, Run};

use super::{Step, StepKind, Trace};

/// A line that is longer, as in generated code, is cut short.
const LONGEST_LINE_CHARS: usize = 200;

/// The lines of the text that a module's spans point into.
#[derive(Default)]
pub(crate) struct Listing<'a>(Vec<Line<'a>>);

struct Line<'a> {
    start: usize,
    file: &'a str,
    number: u32,
    text: &'a str,
}

impl<'a> Listing<'a> {
    /// Of a module that is these files, by name and text, joined by newlines.
    pub fn new(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let (mut lines, mut start) = (Vec::new(), 0);
        for (file, text) in files {
            for (text, number) in text.split('\n').zip(1..) {
                lines.push(Line { start, file, number, text });
                start += text.len() + 1;
            }
        }
        Self(lines)
    }

    /// `run`'s steps. This listing serves if the run has no source of its own.
    pub(super) fn trace(&self, run: &Run) -> Trace {
        let own = run.source().map(|file| Listing::new([file]));
        let step = |event| own.as_ref().unwrap_or(self).step(event);
        let mut steps: Vec<_> = run.trace.first.iter().map(step).collect();
        if run.trace.omitted > 0 {
            steps.push(Step {
                module: String::new(),
                line: None,
                text: String::new(),
                depth: 0,
                kind: StepKind::Omitted,
                name: "steps left out".into(),
                value: run.trace.omitted.to_string(),
                numbers: vec![run.trace.omitted as f64],
            });
        }
        steps.extend(run.trace.last.iter().map(step));
        Trace { entry_point: run.entry_point.clone(), steps }
    }

    fn step(&self, event: &Event) -> Step {
        let start = event.site.span.to_range().map(|span| span.start);
        let line =
            start.and_then(|at| self.0[..self.0.partition_point(|it| it.start <= at)].last());
        let (text, mut name) = (line.map_or("", |line| line.text.trim()), event.name());
        // After `let b = a;` naga knows the value of `a` only as `b`.
        let declared = line.zip(start).and_then(|(line, start)| line.declared_before(start));
        if let Some(declared) = declared.filter(|_| event.site.happening == Happening::Let) {
            name.replace_range(..name.find('.').unwrap_or(name.len()), declared);
        }
        Step {
            module: line.map_or("", |line| line.file).into(),
            line: line.map(|line| line.number),
            text: match text.char_indices().nth(LONGEST_LINE_CHARS) {
                Some((end, _)) => format!("{}…", &text[..end]),
                None => text.into(),
            },
            depth: event.site.depth,
            kind: match event.site.happening {
                Happening::Argument => StepKind::Argument,
                Happening::Let => StepKind::Let,
                Happening::Store => StepKind::Store,
                Happening::Read => StepKind::Read,
                Happening::Derivative => StepKind::Derivative,
                Happening::Branch => StepKind::Branch,
                Happening::Call => StepKind::Call,
                Happening::Return => StepKind::Return,
                Happening::Discard => StepKind::Discard,
            },
            name,
            value: event.value(),
            numbers: event.numbers(),
        }
    }
}

impl Line<'_> {
    /// The name of the `let` whose value starts at this offset in the module.
    fn declared_before(&self, offset: usize) -> Option<&str> {
        let statement = self.text.get(..offset - self.start)?.rsplit([';', '{', '}']).next()?;
        let (name, _) = statement.trim_start().strip_prefix("let ")?.split_once([':', '='])?;
        Some(name.trim())
    }
}
