//! The end of a link that follows the server, and checks that it sees the same.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::message::{self, Bulletin, Need, News, Request, Turn};
use crate::{Controls, RestoreError, Scenario, World};

/// The most commands, and the most numbers of pieces, in one request. They then fit a packet.
const MOST_LISTED: usize = 100;

/// Plays a server's match on a world of its own, and sends it one player's controls.
pub struct Client {
    scenario: Arc<Scenario>,
    world: Option<World>,
    arriving: Option<Arriving>,
    /// Steps that have come and are still to be played, by the tick that they lead to.
    turns: BTreeMap<u64, Turn>,
    /// Those that the server is not known to have taken.
    commands: VecDeque<Controls>,
    commands_before: u64,
    serial: u64,
}

/// A saved state, of which some pieces have come.
struct Arriving {
    tick: u64,
    count: u32,
    pieces: BTreeMap<u32, Vec<u8>>,
}

/// Why a client has no world. It goes on asking the server for a new state.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    /// Its world was no longer the server's, and was dropped.
    #[error("out of step at tick {tick}: the hash is {ours:016x}, and the server's {theirs:016x}")]
    Desync {
        /// The first tick that differs.
        tick: u64,
        /// The client's hash of it.
        ours: u64,
        /// The server's.
        theirs: u64,
    },
    /// The server's state is of another scenario, or of other rules.
    #[error("cannot join: {0}")]
    Refused(#[from] RestoreError),
}

impl Client {
    /// One that joins from a state that the server saves for it.
    pub fn joining(scenario: &Arc<Scenario>) -> Self {
        Self {
            scenario: scenario.clone(),
            world: None,
            arriving: None,
            turns: BTreeMap::new(),
            commands: VecDeque::new(),
            commands_before: 0,
            serial: 0,
        }
    }

    /// One that has a state of the match already, such as its first.
    pub fn at(world: World) -> Self {
        let client = Self::joining(world.scenario());
        Self { world: Some(world), ..client }
    }

    /// The match as far as it has been played here, once the client has joined.
    pub fn world(&self) -> Option<&World> {
        self.world.as_ref()
    }

    /// Asks for its ship's controls to be set. They act when the server says so.
    pub fn steer(&mut self, controls: Controls) {
        self.commands.push_back(controls);
    }

    /// Takes a packet from the server.
    ///
    /// # Errors
    /// If it completes a saved state that can't be restored.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Trouble> {
        let Some(Bulletin { commands_taken, news }) = message::unpack(packet) else {
            return Ok(());
        };
        while self.commands_before < commands_taken && self.commands.pop_front().is_some() {
            self.commands_before += 1;
        }
        let played = self.world.as_ref().map(World::tick);
        match news {
            News::Turns { after, turns } => {
                let ticks = after.saturating_add(1)..u64::MAX;
                let is_new = |&(tick, _): &(u64, Turn)| played.is_some_and(|it| tick > it);
                self.turns.extend(ticks.zip(turns).filter(is_new));
            }
            News::Piece { tick, number, count, bytes } if Some(tick) > played => {
                self.gather(tick, number, count, bytes)?;
            }
            News::Piece { .. } => {}
        }
        Ok(())
    }

    /// Plays the next step if it has come, and gives the world that it leads to. Call it until it
    /// gives none, to catch up.
    ///
    /// # Errors
    /// If that world's hash is not the server's.
    pub fn step(&mut self) -> Result<Option<&World>, Trouble> {
        let Some(world) = &mut self.world else { return Ok(None) };
        let Some(turn) = self.turns.remove(&(world.tick() + 1)) else { return Ok(None) };
        world.step(&turn.inputs);
        let (tick, ours, theirs) = (world.tick(), world.hash(), turn.hash);
        if ours != theirs {
            self.world = None;
            return Err(Trouble::Desync { tick, ours, theirs });
        }
        self.arriving.take_if(|overtaken| overtaken.tick <= tick);
        Ok(self.world())
    }

    /// What to send the server in this tick.
    pub fn packet(&mut self) -> Vec<u8> {
        let need = match (&self.arriving, &self.world) {
            (Some(Arriving { tick, count, pieces }), _) => {
                let missing = (0..*count).filter(|number| !pieces.contains_key(number));
                Need::Pieces { tick: *tick, numbers: missing.take(MOST_LISTED).collect() }
            }
            (None, Some(world)) => Need::TurnsAfter(world.tick()),
            (None, None) => Need::State,
        };
        self.serial += 1;
        let commands = self.commands.iter().copied().take(MOST_LISTED).collect();
        let (serial, commands_before) = (self.serial, self.commands_before);
        message::pack(&Request { serial, need, commands_before, commands })
    }

    /// Keeps a piece of the newest state, and restores that once it is whole.
    fn gather(
        &mut self,
        tick: u64,
        number: u32,
        count: u32,
        bytes: Vec<u8>,
    ) -> Result<(), RestoreError> {
        self.arriving.take_if(|it| it.tick < tick);
        let arriving = self.arriving.get_or_insert(Arriving { tick, count, pieces: [].into() });
        if arriving.tick == tick && number < arriving.count {
            arriving.pieces.insert(number, bytes);
        }
        if let Some(whole) = self.arriving.take_if(|it| it.pieces.len() == it.count as usize) {
            let saved = Vec::from_iter(whole.pieces.into_values().flatten());
            self.world = Some(World::restore(&self.scenario, &saved)?);
            self.turns.retain(|&it, _| it > whole.tick);
        }
        Ok(())
    }
}
