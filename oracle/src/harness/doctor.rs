//! What this machine can run: its CPU, its adapters, and what the probe finds on each.

use std::fmt;

use serde::Serialize;
use twinpass_raster::{Planes, Rounding};

use super::{Adapter, Leg, Settings, Simd};
use crate::Error;
use crate::driver::{self, Driver, HOW_TO_GET_LAVAPIPE, Profile};

/// Opens and probes every adapter, and says how `verify` would run under `settings`.
///
/// # Errors
/// If the adapter that `settings` name isn't there. One that fails to work is part of the result.
pub fn diagnose(settings: &Settings) -> Result<Diagnosis, Error> {
    settings.validate()?;
    let adapters: Vec<_> = driver::adapters().iter().map(Examined::new).collect();
    let chosen = match &settings.adapter {
        Adapter::Best => adapters.first(),
        Adapter::Named(part) => {
            let name = Driver::named(part)?.name;
            adapters.iter().find(|it| it.name == name)
        }
        Adapter::None => None,
    };
    let holding = |leg| match (leg, chosen) {
        (Leg::Reference | Leg::Builtin, _) => Holding::Exact,
        (_, None) => Holding::Skipped,
        (_, Some(Examined { error: Some(_), .. })) => Holding::Broken,
        (Leg::Pinned, Some(Examined { exact_when_pinned: true, .. })) => Holding::Exact,
        _ => Holding::Bounded,
    };
    let has_lavapipe = adapters.iter().any(|it| it.exact_when_pinned);
    Ok(Diagnosis {
        ok: chosen.is_none_or(|it| it.error.is_none()),
        twinpass: env!("CARGO_PKG_VERSION"),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        cpu: cpu_name(),
        threads: rayon::current_num_threads(),
        simd: settings.simd.to_string(),
        simd_available: Simd::available().map(|it| it.to_string()).collect(),
        adapter: chosen.map(|it| it.name.clone()),
        legs: Leg::ALL.iter().map(|&name| Prospect { name, held: holding(name) }).collect(),
        advice: (!has_lavapipe).then_some(HOW_TO_GET_LAVAPIPE),
        adapters,
    })
}

/// What [`diagnose`] found. It prints, and serialises, as the `doctor` command gives it.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    ok: bool,
    twinpass: &'static str,
    system: String,
    cpu: Option<String>,
    threads: usize,
    simd: String,
    simd_available: Vec<String>,
    adapters: Vec<Examined>,
    /// The one that `verify` would use.
    adapter: Option<String>,
    legs: Vec<Prospect>,
    advice: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
struct Examined {
    name: String,
    backend: String,
    kind: &'static str,
    driver: String,
    probe: Option<Probed>,
    exact_when_pinned: bool,
    /// Why it could not be opened or probed.
    error: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Probed {
    subpixel_bits: u32,
    planes: &'static str,
    half: Store,
    /// Absent if it can't draw into that format.
    packed_float: Option<Store>,
}

/// How a narrow float is rounded.
#[derive(Clone, Debug, Serialize)]
struct Store {
    rounding: &'static str,
    /// Whether that rounding predicted every texel of the probe.
    exact: bool,
}

#[derive(Clone, Debug, Serialize)]
struct Prospect {
    name: Leg,
    held: Holding,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Holding {
    Exact,
    Bounded,
    Skipped,
    Broken,
}

impl Examined {
    fn new(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let packs = adapter.features().contains(wgpu::Features::RG11B10UFLOAT_RENDERABLE);
        let probed = Driver::open(adapter).and_then(|it| Ok((it.is_lavapipe, it.profile()?)));
        Self {
            name: driver::name(adapter),
            backend: info.backend.to_string(),
            kind: match info.device_type {
                wgpu::DeviceType::DiscreteGpu => "discrete GPU",
                wgpu::DeviceType::IntegratedGpu => "integrated GPU",
                wgpu::DeviceType::VirtualGpu => "virtual GPU",
                wgpu::DeviceType::Cpu => "CPU",
                wgpu::DeviceType::Other => "other",
            },
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            probe: probed.as_ref().ok().map(|&(_, profile)| Probed::new(profile, packs)),
            exact_when_pinned: packs && matches!(probed, Ok((true, _))),
            error: probed.err().map(|error| error.to_string()),
        }
    }
}

impl Probed {
    fn new(Profile { rules, or_else, .. }: Profile, packs: bool) -> Self {
        let store = |nearest: Rounding, other: Rounding| Store {
            rounding: match nearest {
                Rounding::TowardZero => "toward zero",
                Rounding::Nearest => "to nearest",
            },
            exact: nearest == other,
        };
        Self {
            subpixel_bits: rules.subpixel_bits,
            planes: match rules.planes {
                Planes::Unsnapped => "unsnapped",
                Planes::Snapped => "snapped",
            },
            half: store(rules.half, or_else.half),
            packed_float: packs.then(|| store(rules.packed_float, or_else.packed_float)),
        }
    }
}

fn cpu_name() -> Option<String> {
    let name = if cfg!(windows) {
        std::env::var("PROCESSOR_IDENTIFIER").ok()?
    } else if cfg!(target_os = "macos") {
        let mut sysctl = std::process::Command::new("sysctl");
        String::from_utf8(sysctl.args(["-n", "machdep.cpu.brand_string"]).output().ok()?.stdout)
            .ok()?
    } else {
        let text = std::fs::read_to_string("/proc/cpuinfo").ok()?;
        text.lines().find(|line| line.starts_with("model name"))?.split_once(':')?.1.into()
    };
    Some(name.trim().to_owned()).filter(|it| !it.is_empty())
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { twinpass, system, threads, simd, .. } = self;
        writeln!(f, "twinpass {twinpass} on {system}")?;
        writeln!(f, "cpu: {}", self.cpu.as_deref().unwrap_or("unknown"))?;
        writeln!(f, "  {:10}{threads}", "threads")?;
        writeln!(f, "  {:10}{simd}, of {}", "simd", self.simd_available.join(", "))?;
        writeln!(f, "adapter: built-in, which needs no driver")?;
        self.adapters.iter().try_for_each(|adapter| write!(f, "{adapter}"))?;
        writeln!(f, "verify would use: {}", self.adapter.as_deref().unwrap_or("no driver"))?;
        for Prospect { name, held } in &self.legs {
            let held = match held {
                Holding::Exact => "exact: every bit must match",
                Holding::Bounded => "bounded: a rule must explain each difference",
                Holding::Skipped => "skipped",
                Holding::Broken => "cannot run: choose another with --adapter, or `none`",
            };
            writeln!(f, "  {name:10}{held}")?;
        }
        self.advice.iter().try_for_each(|advice| writeln!(f, "{advice}"))
    }
}

impl fmt::Display for Examined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "adapter: {}", self.name)?;
        let mut row = |title: &str, text: &str| writeln!(f, "  {title:10}{text}");
        row("backend", &format!("{} ({})", self.backend, self.kind))?;
        row("driver", &self.driver)?;
        if let Some(Probed { subpixel_bits, planes, half, packed_float }) = &self.probe {
            let rounds = |Store { rounding, exact }: &Store| {
                format!("rounded {rounding}{}", if *exact { "" } else { ", but not always" })
            };
            row("vertices", &format!("snapped to {subpixel_bits} sub-pixel bits"))?;
            row("planes", &format!("from {planes} vertices"))?;
            row("f16", &rounds(half))?;
            row("f11, f10", &packed_float.as_ref().map_or("not renderable".into(), rounds))?;
        }
        self.error.iter().try_for_each(|error| row("error", error))
    }
}
