//! One direction of a bad network, in memory and on the simulation's clock.

use crate::Chance;

/// Carries packets one way. The same seed and the same packets meet the same fate.
#[derive(Clone, Debug)]
pub struct Wire {
    /// What happens to packets that are sent from now on.
    pub conditions: Conditions,
    chance: Chance,
    /// Each packet on its way, in the order of sending, after the ticks that it still has to wait.
    flying: Vec<(u64, Vec<u8>)>,
}

/// How bad a [`Wire`] is. The default is perfect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// How long every packet takes.
    pub delay_ticks: u32,
    /// The most that one takes on top of that, so that packets overtake each other.
    pub jitter_ticks: u32,
    /// The share of packets that never arrive.
    pub loss: f64,
    /// The share that are sent twice. Each copy meets its own fate.
    pub repeats: f64,
}

impl Wire {
    /// An empty one.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        Self { conditions, chance: Chance::new(seed), flying: Vec::new() }
    }

    /// Puts a packet on its way.
    pub fn send(&mut self, packet: &[u8]) {
        let Conditions { delay_ticks, jitter_ticks, loss, repeats } = self.conditions;
        for _ in 0..1 + u32::from(self.chance.unit() < repeats) {
            if self.chance.unit() >= loss {
                let jitter = self.chance.below(u64::from(jitter_ticks) + 1);
                self.flying.push((u64::from(delay_ticks) + jitter, packet.into()));
            }
        }
    }

    /// Gives the packets that arrive in this tick, and moves on to the next.
    pub fn tick(&mut self) -> Vec<Vec<u8>> {
        let arrived = self.flying.extract_if(.., |(wait, _)| *wait == 0);
        let arrived = arrived.map(|(_, packet)| packet).collect();
        self.flying.iter_mut().for_each(|(wait, _)| *wait -= 1);
        arrived
    }
}
