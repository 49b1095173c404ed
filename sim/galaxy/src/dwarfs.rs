//! The main sequence, as one table that can be entered by any column.

use std::sync::LazyLock;

use crate::dice::lerp;

/// The spectral classes, from hot to cool. Each has ten steps.
pub const CLASSES: &str = "OBAFGKM";

/// A star in the middle of its life.
#[derive(Clone, Copy, Debug)]
pub struct Dwarf {
    /// Its spectral type: 0 is O0, and 42 is G2.
    pub step: f64,
    pub log_temperature: f64,
    pub log_luminosity: f64,
    pub log_mass: f64,
    /// B − V.
    pub colour: f64,
    /// Its bolometric magnitude less its visual one.
    pub correction: f64,
}

/// Typical values: step, kelvins, log₁₀ of luminosity in suns, mass in suns, colour and correction.
#[rustfmt::skip]
const ROWS: [[f64; 6]; 20] = [
    [ 2.0, 50_000.0,  6.25, 120.0,  -0.335, -4.3],
    [ 3.0, 45_000.0,  5.82,  59.0,  -0.33,  -4.0],
    [ 5.0, 41_400.0,  5.54,  43.0,  -0.32,  -3.76],
    [10.0, 31_400.0,  4.65,  17.7,  -0.30,  -3.0],
    [12.0, 20_600.0,  3.43,   7.3,  -0.215, -2.0],
    [15.0, 15_700.0,  2.77,   4.7,  -0.156, -1.34],
    [20.0,  9_700.0,  1.58,   2.2,   0.0,   -0.21],
    [25.0,  8_100.0,  1.09,   1.85,  0.16,   0.0],
    [30.0,  7_220.0,  0.86,   1.6,   0.295,  0.01],
    [35.0,  6_550.0,  0.56,   1.33,  0.44,  -0.02],
    [40.0,  5_930.0,  0.13,   1.06,  0.595, -0.065],
    [42.0,  5_772.0,  0.0,    1.0,   0.65,  -0.085],
    [50.0,  5_270.0, -0.34,   0.88,  0.816, -0.195],
    [55.0,  4_440.0, -0.76,   0.7,   1.15,  -0.63],
    [60.0,  3_850.0, -1.16,   0.57,  1.42,  -1.15],
    [62.0,  3_560.0, -1.54,   0.44,  1.505, -1.62],
    [64.0,  3_210.0, -2.14,   0.23,  1.65,  -2.5],
    [65.0,  3_060.0, -2.52,   0.16,  1.83,  -3.1],
    [66.0,  2_810.0, -2.98,   0.1,   2.01,  -4.1],
    [69.0,  2_380.0, -3.52,   0.08,  2.17,  -5.4],
];

static TABLE: LazyLock<[[f64; 6]; ROWS.len()]> = LazyLock::new(|| {
    ROWS.map(|[step, kelvins, log_luminosity, suns, colour, correction]| {
        [step, libm::log10(kelvins), log_luminosity, libm::log10(suns), colour, correction]
    })
});

impl Dwarf {
    /// The dwarf for which `column` gives `value`, or the nearest end of the sequence. `column`
    /// must only rise or only fall along it.
    pub fn with(column: impl Fn(Self) -> f64, value: f64) -> Self {
        let key = |row: usize| column(Self::from(TABLE[row]));
        let share = |row: usize| (value - key(row)) / (key(row + 1) - key(row));
        let row = (0..ROWS.len() - 2).find(|&row| share(row) <= 1.0).unwrap_or(ROWS.len() - 2);
        let share = share(row).clamp(0.0, 1.0);
        Self::from(std::array::from_fn(|it| lerp(TABLE[row][it], TABLE[row + 1][it], share)))
    }

    pub fn of_mass(suns: f64) -> Self {
        Self::with(|it| it.log_mass, libm::log10(suns))
    }

    pub fn of_temperature(kelvins: f64) -> Self {
        Self::with(|it| it.log_temperature, libm::log10(kelvins))
    }

    /// Its absolute visual magnitude.
    pub fn magnitude(self) -> f64 {
        SUN_MAGNITUDE - 2.5 * self.log_luminosity - self.correction
    }

    /// Such as `G2`.
    pub fn spectral_type(self) -> String {
        let step = self.step.round() as usize;
        format!("{}{}", &CLASSES[step / 10..=step / 10], step % 10)
    }
}

/// The Sun's absolute bolometric magnitude.
pub const SUN_MAGNITUDE: f64 = 4.74;

impl From<[f64; 6]> for Dwarf {
    fn from(
        [step, log_temperature, log_luminosity, log_mass, colour, correction]: [f64; 6],
    ) -> Self {
        Self { step, log_temperature, log_luminosity, log_mass, colour, correction }
    }
}
