//! Histories and traces, as text for a terminal.

use std::fmt::{self, Display, Formatter};

use super::{Change, Explanation, Fate, Fragment, Invocation, Pass, Step, StepKind, Trace};

/// Of a pass's fragments that died in one way, any more are only counted.
const MOST_DEAD_ALIKE: usize = 8;

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [x, y] = self.pixel;
        match self.size {
            Some([width, height]) => writeln!(f, "pixel ({x}, {y}) of {width}x{height}")?,
            None => writeln!(f, "no pass has the pixel ({x}, {y})")?,
        }
        self.passes.iter().try_for_each(|pass| write!(f, "\n{pass}"))
    }
}

impl Display for Pass {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "pass {}", plain(&self.name))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "  {}", plain(note)))?;
        if self.fragments.is_empty() && self.invocations.is_empty() && self.notes.is_empty() {
            writeln!(f, "  nothing is drawn here")?;
        }
        let mut counts: Vec<(Fate, usize)> = Vec::new();
        for (number, fragment) in self.fragments.iter().enumerate() {
            let known = counts.iter().position(|&(fate, _)| fate == fragment.fate);
            let place = known.unwrap_or_else(|| {
                counts.push((fragment.fate, 0));
                counts.len() - 1
            });
            counts[place].1 += 1;
            if fragment.fate.lived() || counts[place].1 <= MOST_DEAD_ALIKE {
                fragment.describe(f, number)?;
            }
        }
        for (fate, count) in counts.into_iter().filter(|it| !it.0.lived() && it.1 > MOST_DEAD_ALIKE)
        {
            writeln!(f, "  and {} more: {fate}", count - MOST_DEAD_ALIKE)?;
        }
        self.invocations.iter().try_for_each(|invocation| indent(f, 2, invocation))?;
        if !self.outputs.is_empty() {
            writeln!(f, "  after the pass")?;
        }
        let width = widest(&self.outputs);
        self.outputs.iter().try_for_each(|Change { output, before, after, .. }| {
            let remark = if before.as_ref().is_some_and(|it| it.text == after.text) {
                ", unchanged"
            } else {
                ""
            };
            writeln!(f, "      {:width$}  {}{remark}", plain(output), after.text)
        })
    }
}

impl Fragment {
    fn describe(&self, f: &mut Formatter<'_>, number: usize) -> fmt::Result {
        let Self { draw, instance, primitive, vertices, samples, fate, reason, .. } = self;
        write!(f, "  #{number:<2} draw {draw}{}, instance {instance}", label(&self.pipeline))?;
        self.object.iter().try_for_each(|object| write!(f, " ({})", plain(object)))?;
        let (shape, corners) = match vertices.len() {
            1 => ("point", "vertex"),
            2 => ("line", "vertices"),
            _ => ("triangle", "vertices"),
        };
        write!(
            f,
            ", {shape} {primitive} of {corners} {}",
            list(vertices.iter().map(|it| it.index))
        )?;
        if !samples.is_empty() {
            write!(f, ", on samples {}", list(samples.iter()))?;
        }
        write!(f, "\n      {fate}: {}", plain(reason))?;
        self.overwritten_by.iter().try_for_each(|later| write!(f, "; overwritten by #{later}"))?;
        writeln!(f)?;

        let width = widest(&self.changes);
        for Change { output, before, source, after } in &self.changes {
            let before = before.as_ref().map_or("", |before| channels(&before.text));
            write!(f, "      {:width$}  {before}", plain(output))?;
            source.iter().try_for_each(|it| write!(f, " with {}", channels(&it.text)))?;
            writeln!(f, " -> {}", channels(&after.text))?;
        }
        // The vertices of one that never reached the pixel would bury the rest.
        if matches!(fate, Fate::Culled | Fate::Scissored) {
            return Ok(());
        }
        for vertex in vertices {
            let Some(trace) = &vertex.trace else { continue };
            writeln!(f, "      vertex {}, in `{}`", vertex.index, trace.entry_point)?;
            indent(f, 8, trace)?;
        }
        self.trace.iter().try_for_each(|trace| {
            writeln!(f, "      the fragment, in `{}`", trace.entry_point)?;
            indent(f, 8, trace)
        })
    }
}

impl Display for Fate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Clipped => "clipped",
            Self::Culled => "culled",
            Self::Scissored => "scissored",
            Self::Discarded => "discarded",
            Self::Masked => "masked",
            Self::FailedStencil => "failed the stencil test",
            Self::FailedDepth => "failed the depth test",
            Self::Written => "written",
            Self::Blended => "blended",
        })
    }
}

impl Display for Invocation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { dispatch, pipeline, id: [x, y, z], trace } = self;
        writeln!(f, "dispatch {dispatch}{}, invocation ({x}, {y}, {z})", label(pipeline))?;
        trace.iter().try_for_each(|trace| indent(f, 4, trace))
    }
}

impl Display for Trace {
    /// Each line that is reached, indented by its depth of calls, and its values under it.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let places: Vec<_> = self.steps.iter().map(|it| place(it).unwrap_or_default()).collect();
        let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
        let mut shown = None;
        for (step, place) in self.steps.iter().zip(&places) {
            let Step { text, depth, name, value, .. } = step;
            let margin = "| ".repeat(*depth as usize);
            let is_new = shown.replace((place, depth)) != Some((place, depth));
            if is_new && step.line.is_some() {
                writeln!(f, "{place:width$}  {margin}{}", plain(text))?;
            }
            match step.kind {
                StepKind::Omitted => writeln!(f, "… {value} {name}")?,
                StepKind::Call | StepKind::Discard if step.line.is_some() => {}
                StepKind::Call | StepKind::Discard => writeln!(f, "{:width$}  {margin}{name}", "")?,
                _ => writeln!(f, "{:width$}  {margin}    {name} = {value}", "")?,
            }
        }
        Ok(())
    }
}

/// A step's module and line.
pub(super) fn place(step: &Step) -> Option<String> {
    Some(format!("{}:{}", plain(&step.module), step.line?))
}

/// A user's text, with its control characters spelt out so that no terminal obeys them.
pub(crate) fn plain(text: &str) -> String {
    let spell = |it: char| match it {
        '\t' => " ".into(),
        _ if it.is_control() => it.escape_default().to_string(),
        _ => it.to_string(),
    };
    text.chars().map(spell).collect()
}

/// A texel's text without its bits.
fn channels(texel: &str) -> &str {
    texel.split_once(" 0x").map_or(texel, |(channels, _)| channels)
}

fn label(pipeline: &str) -> String {
    if pipeline.is_empty() { String::new() } else { format!(" of \"{}\"", plain(pipeline)) }
}

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn widest(changes: &[Change]) -> usize {
    changes.iter().map(|change| change.output.chars().count()).max().unwrap_or(0)
}

fn indent(f: &mut Formatter<'_>, by: usize, text: &dyn Display) -> fmt::Result {
    text.to_string().lines().try_for_each(|line| writeln!(f, "{:by$}{line}", ""))
}
