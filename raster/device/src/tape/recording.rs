//! Freezes each of the user's passes as the queue runs it, within a limit on memory.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::ledger::Ledger;
use super::{Error, Fingerprint, Pass, Place, Work, distinct};
use crate::bindings::Entry;
use crate::buffer::Buffer;
use crate::command::{Arguments, Command, RenderPass, is_wgpus};
use crate::queue::{Queue, Verdict};
use crate::texel::Snapshot;

pub(super) struct Recording {
    passes: Vec<Pass>,
    names: HashSet<String>,
    ledger: Ledger,
    /// Each buffer that a pass has used, by its identity, and its latest frozen copy.
    buffers: HashMap<usize, [Buffer; 2]>,
    /// What attachments hold before they are cleared, by length.
    zeros: HashMap<usize, Snapshot>,
    budget: Budget,
    /// Once there is one, the queue runs on unrecorded.
    failure: Option<Error>,
}

impl Recording {
    pub fn new(limit_bytes: usize) -> Self {
        Self {
            passes: Vec::new(),
            names: HashSet::new(),
            ledger: Ledger::default(),
            buffers: HashMap::new(),
            zeros: HashMap::new(),
            budget: Budget { limit_bytes, spent_bytes: 0, held: HashSet::new() },
            failure: None,
        }
    }

    pub fn finish(&mut self) -> Result<Vec<Pass>, Error> {
        self.failure.take().map_or_else(|| Ok(mem::take(&mut self.passes)), Err)
    }

    pub fn run(&mut self, queue: &mut Queue, command: &Command) -> Verdict {
        let (label, live) = match command {
            _ if self.failure.is_some() => return queue.run(command),
            Command::Render(pass) => (&pass.label, Work::Render(pass.clone())),
            Command::Compute(pass) => (&pass.label, Work::Compute(pass.clone())),
            _ => {
                self.ledger.follow(command);
                return queue.run(command);
            }
        };
        if is_wgpus(label) {
            // Its render passes clear what was never written, or was discarded.
            for attached in live.attachments().iter().filter(|attached| attached.written) {
                self.ledger.set(&attached.part(), None);
            }
            return queue.run(command);
        }

        let name = self.name(label, &live);
        let Some(mut work) = self.freeze(&live) else {
            self.overflow(name);
            return queue.run(command);
        };
        let (uploads, origins) = (live.upload_digests(&self.ledger), self.origins(&live));
        let found = run_fully(queue, &live, &mut work).inspect_err(|fatal| {
            self.fail(Error::Stopped { pass: name.clone(), reason: fatal.to_string() });
        })?;

        self.ledger.credit(self.passes.len(), &live.targets());
        let outputs = live.outputs();
        if outputs.iter().try_for_each(|output| self.budget.hold(&output.words)).is_none() {
            self.overflow(name);
            return Ok(found);
        }
        let (shader, state) = (work.shader_digest(), work.state_digest());
        let fingerprint = Fingerprint { shader, state, uploads };
        let options = queue.options.clone().with_tape(None);
        self.passes.push(Pass { name, outputs, work, options, fingerprint, origins });
        Ok(found)
    }

    /// A pass with no label takes that of its first pipeline.
    fn name(&mut self, label: &str, live: &Work) -> String {
        let (pipeline, kind) = match live {
            Work::Render(pass) => (pass.draws.first().map(|it| &*it.pipeline.label), "render"),
            Work::Compute(_) => (live.dispatches().next().map(|it| &*it.pipeline.label), "compute"),
        };
        let given = [label, pipeline.unwrap_or_default()].into_iter().find(|it| !it.is_empty());
        let name = distinct(given.unwrap_or(kind), |name| self.names.contains(name));
        self.names.insert(name.clone());
        name
    }

    /// `None` if it doesn't fit.
    fn freeze(&mut self, live: &Work) -> Option<Work> {
        // A mapped buffer is written with no command, so only its bytes say that it has changed.
        let mut compared = HashSet::new();
        for buffer in live.slices().map(|(slice, _)| &slice.buffer) {
            let is_stale = |[_, copy]: &[Buffer; 2]| *copy.read() != *buffer.read();
            let identity = buffer.identity();
            if compared.insert(identity) && self.buffers.get(&identity).is_none_or(is_stale) {
                self.budget.spend(buffer.whole().bytes.len())?;
                self.buffers.insert(identity, [buffer.clone(), buffer.fork()]);
            }
        }
        let work = live.copy(&mut |buffer| self.buffers[&buffer.identity()][1].clone());

        let bound = work.uses().filter_map(|used| match used.entry {
            Entry::Texture { view, .. } => Some(&view.texture),
            _ => None,
        });
        bound.flat_map(|texture| texture.memory()).try_for_each(|it| self.budget.hold(&it))?;
        for attached in work.attachments() {
            let mut words = attached.part().words();
            if !attached.loaded {
                words = self.zeros.entry(words.len()).or_insert(words).clone();
                attached.view.fill(attached.aspect, words.clone());
            }
            self.budget.hold(&words)?;
        }
        Some(work)
    }

    fn origins(&self, live: &Work) -> Vec<(Place, (usize, usize))> {
        let mut origins = Vec::new();
        for attached in live.attachments().iter().filter(|attached| attached.loaded) {
            if let Some((pass, first)) = self.ledger.made(&attached.part()).and_then(|it| it.origin)
            {
                origins.extend(attached.places().zip((first..).map(|output| (pass, output))));
            }
        }
        origins
    }

    fn overflow(&mut self, pass: String) {
        self.fail(Error::Memory { pass, limit_bytes: self.budget.limit_bytes });
    }

    /// Lets go of all that was kept.
    fn fail(&mut self, error: Error) {
        *self = Self { failure: Some(error), ..Self::new(0) };
    }
}

/// Runs `live` with nothing discarded, and gives `frozen` the sizes that its dispatches came to.
fn run_fully(queue: &mut Queue, live: &Work, frozen: &mut Work) -> Verdict {
    match (live, frozen) {
        (Work::Compute(pass), Work::Compute(frozen)) => {
            let mut dispatches = frozen.dispatches.iter_mut();
            queue.compute(pass, &mut |workgroups| {
                let dispatch = dispatches.next().expect("each of the user's was frozen");
                dispatch.workgroups = Arguments::Direct(workgroups);
            })
        }
        (Work::Render(pass), _) => {
            let attachments = pass.attachments.clone().stored();
            queue.render(&RenderPass { attachments, ..pass.clone() })
        }
        (Work::Compute(_), Work::Render(_)) => unreachable!("a pass is frozen as its own kind"),
    }
}

/// Each method gives `None` once the limit is passed.
struct Budget {
    limit_bytes: usize,
    spent_bytes: usize,
    /// The identities of the textures' memory that has been counted.
    held: HashSet<usize>,
}

impl Budget {
    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.spent_bytes = self.spent_bytes.saturating_add(bytes);
        (self.spent_bytes <= self.limit_bytes).then_some(())
    }

    /// Counts memory when it is first shared, which is before the next write copies it.
    fn hold(&mut self, words: &Snapshot) -> Option<()> {
        let (identity, bytes) = words.allocation();
        if self.held.insert(identity) { self.spend(bytes) } else { Some(()) }
    }
}
