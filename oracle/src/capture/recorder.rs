//! Making a capture.

use twinpass_device::Options;
use twinpass_device::tape::{self, Tape};

use super::{Capture, Pass};
use crate::{Error, Gpu};

/// 2 GiB.
const MEMORY_LIMIT_BYTES: usize = 2 << 30;

/// The built-in adapter, for code that makes its own device from an instance, with a way to capture
/// what is submitted to it. Clones share one recording.
///
/// ```no_run
/// # struct Game;
/// # impl Game { fn new(_: wgpu::Instance) -> Self { Game } fn draw(&self) {} }
/// let recorder = twinpass::Recorder::new();
/// let game = Game::new(recorder.instance());
/// let frame = recorder.capture(|| game.draw());
/// let depth = frame.output("prepass", "depth")?;
/// # Ok::<(), twinpass::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recorder {
    tape: Tape,
    options: Options,
    limit_bytes: usize,
}

impl Recorder {
    /// With the adapter's default options.
    pub fn new() -> Self {
        Self::with_options(Options::new())
    }

    /// With these options for the adapter.
    pub fn with_options(options: Options) -> Self {
        let tape = Tape::default();
        Self { options: tape.attach(options), tape, limit_bytes: MEMORY_LIMIT_BYTES }
    }

    /// Lets each capture keep this many bytes of buffers and textures, and not 2 GiB.
    #[must_use]
    pub fn memory_limit(self, limit_bytes: usize) -> Self {
        Self { limit_bytes, ..self }
    }

    /// An instance whose one adapter is the built-in one. All its devices are recorded.
    pub fn instance(&self) -> wgpu::Instance {
        self.options.clone().instance()
    }

    /// [`instance`](Self::instance) for wgpu 31.
    #[cfg(feature = "wgpu-31")]
    pub fn instance_31(&self) -> twinpass_device::Instance31 {
        self.options.clone().instance_31()
    }

    /// The passes that any thread submits while `frame` runs.
    ///
    /// # Panics
    ///
    /// With any error of [`try_capture`](Self::try_capture).
    #[track_caller]
    pub fn capture(&self, frame: impl FnOnce()) -> Capture {
        expect(self.try_capture(frame))
    }

    /// [`capture`](Self::capture), or the reason why there is none.
    ///
    /// # Errors
    ///
    /// If `frame` submits no pass, a pass is stopped, the passes exceed the
    /// [memory limit](Self::memory_limit), or another capture is under way.
    pub fn try_capture(&self, frame: impl FnOnce()) -> Result<Capture, Error> {
        let mut frame = Some(frame);
        self.record(&mut || frame.take().into_iter().for_each(|frame| frame()))
    }

    fn record(&self, frame: &mut dyn FnMut()) -> Result<Capture, Error> {
        let passes = self.tape.capture(self.limit_bytes, frame).map_err(|error| match error {
            tape::Error::Memory { .. } => {
                Error::Usage(format!("{error}: draw less, or raise `Recorder::memory_limit`"))
            }
            _ => Error::Usage(error.to_string()),
        })?;
        if passes.is_empty() {
            let advice = "call `Queue::submit` inside it, on a device of the capturing adapter";
            return Err(Error::Usage(format!(
                "no pass was submitted during the capture: {advice}"
            )));
        }
        Ok(Capture { passes: passes.into_iter().map(|frozen| Pass { frozen }).collect() })
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Self::new()
    }
}

impl Gpu {
    /// The passes that any thread submits while `frame` runs.
    ///
    /// # Panics
    ///
    /// Unless this came from [`Gpu::builtin`], or with any error of [`Recorder::try_capture`].
    #[track_caller]
    pub fn capture(&self, frame: impl FnOnce()) -> Capture {
        expect(match &self.recorder {
            Some(recorder) => recorder.try_capture(frame),
            None => Err(Error::Usage(format!(
                "this device, on {}, can't be captured: use `Gpu::builtin`, or make your own from \
                 `Recorder::instance`, and replay the capture on a driver",
                self.name()
            ))),
        })
    }
}

#[track_caller]
fn expect(result: Result<Capture, Error>) -> Capture {
    match result {
        Ok(capture) => capture,
        Err(error) => panic!("{error}"),
    }
}
