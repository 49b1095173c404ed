//! Chooses an instruction set at run time.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use super::Wide;
use super::wide::Floats;

/// An instruction set. Every one gives the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Simd {
    /// No vectors: the plain path that judges the others.
    Scalar,
    /// x86-64-v2.
    Sse4,
    /// x86-64-v3.
    Avx2,
    /// AVX-512 as Ice Lake and Zen 4 have it.
    Avx512,
    /// AArch64's vectors.
    Neon,
}

/// Work that is compiled once for each instruction set.
pub trait Kernel {
    /// What the work gives back.
    type Output;

    /// Does the work. Must be `#[inline(always)]`.
    fn run<F: Wide>(self) -> Self::Output;
}

impl Simd {
    const ALL: [Self; 5] = [Self::Scalar, Self::Sse4, Self::Avx2, Self::Avx512, Self::Neon];

    /// The sets that this CPU has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|simd| simd.is_available())
    }

    /// The fastest set that this CPU has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Scalar)
    }

    /// Whether this CPU has the set.
    pub fn is_available(self) -> bool {
        struct Nothing;
        impl Kernel for Nothing {
            type Output = ();
            fn run<F: Wide>(self) {}
        }
        self == Self::Scalar || self.dispatch(Nothing).is_some()
    }

    /// Runs `kernel` with this set, or gives `None` if it has no vectors on this CPU.
    pub fn dispatch<K: Kernel>(self, kernel: K) -> Option<K::Output> {
        let level = Level::new();
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Sse4 => level.as_sse4_2().map(|token| run(token, kernel)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => level.as_avx2().map(|token| run(token, kernel)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => level.as_avx512().map(|token| run(token, kernel)),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => level.as_neon().map(|token| run(token, kernel)),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Sse4 => "sse4",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }
}

/// The only place that names a [`Floats`] type, and it holds the proof that the CPU can run it.
fn run<S: fearless_simd::Simd, K: Kernel>(token: S, kernel: K) -> K::Output {
    token.vectorize(
        #[inline(always)]
        || kernel.run::<Floats<S>>(),
    )
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Simd {
    type Err = String;

    /// Parses the name of a set that this CPU has.
    fn from_str(text: &str) -> Result<Self, String> {
        Self::available().find(|simd| simd.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names: Vec<_> = Self::available().map(Self::name).collect();
            format!("this CPU has {}", names.join(", "))
        })
    }
}
