//! Mass that can only be moved.

use std::f64::consts::PI;
use std::ops::AddAssign;

use serde::Serialize;

use crate::dice::lerp;
use crate::units::{EARTH_KG, EARTH_M};

/// So many Earth masses of each substance. It isn't `Copy`, so that none is counted twice.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Matter {
    /// Iron and nickel.
    pub iron: f64,
    /// Silicates.
    pub rock: f64,
    /// Water and its kin, frozen or not.
    pub ice: f64,
    /// Hydrogen and helium.
    pub gas: f64,
}

impl Matter {
    /// All of it.
    pub fn earths(&self) -> f64 {
        self.solids() + self.gas
    }

    /// All but the gas.
    pub fn solids(&self) -> f64 {
        self.iron + self.rock + self.ice
    }

    /// The radius of a planet made of it. The Earth, the Moon, Ganymede and the four giants come
    /// within an eighth of their own.
    pub fn radius_m(&self) -> f64 {
        let volume_m3 = EARTH_KG * (self.iron / 7800.0 + self.rock / 3300.0 + self.ice / 1250.0);
        let squeezed = libm::pow(1.0 + 4.6 * self.solids(), -0.06);
        let core_m = libm::cbrt(0.75 / PI * volume_m3) * squeezed;
        if self.gas == 0.0 {
            return core_m;
        }
        let earths = self.earths();
        let all_gas_m = 11.5 * EARTH_M * (earths / (earths + 25.0)).sqrt();
        lerp(core_m, all_gas_m.max(core_m), libm::pow(self.gas / earths, 0.62))
    }

    /// Takes away a share of its iron, its rock, its ice and its gas.
    pub(crate) fn take(&mut self, shares: [f64; 4]) -> Self {
        let take = |from: &mut f64, share: f64| {
            let taken = *from * share.min(1.0);
            *from -= taken;
            taken
        };
        Self {
            iron: take(&mut self.iron, shares[0]),
            rock: take(&mut self.rock, shares[1]),
            ice: take(&mut self.ice, shares[2]),
            gas: take(&mut self.gas, shares[3]),
        }
    }

    pub(crate) fn take_all(&mut self, share: f64) -> Self {
        self.take([share; 4])
    }

    pub(crate) fn take_solids(&mut self, share: f64) -> Self {
        self.take([share, share, share, 0.0])
    }

    pub(crate) fn take_ice(&mut self, share: f64) -> Self {
        self.take([0.0, 0.0, share, 0.0])
    }

    pub(crate) fn take_gas(&mut self, share: f64) -> Self {
        self.take([0.0, 0.0, 0.0, share])
    }
}

impl AddAssign for Matter {
    fn add_assign(&mut self, other: Self) {
        self.iron += other.iron;
        self.rock += other.rock;
        self.ice += other.ice;
        self.gas += other.gas;
    }
}
