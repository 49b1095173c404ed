//! The end of a link that decides what happens.

use std::collections::VecDeque;

use super::message::{self, BURST, Bulletin, Need, News, PAYLOAD_BYTES, Request, Turn};
use crate::{Action, History, Input, TICKS_PER_SECOND, World, digest};

/// How far back a shot can be judged.
const REWIND_TICKS: u64 = TICKS_PER_SECOND;

/// How far behind a client may fall, before it is sent a new state in place of the steps.
const LOG_TICKS: usize = 10 * TICKS_PER_SECOND as usize;

/// Plays a match with its scenario's orders and its clients' controls.
pub struct Server {
    world: World,
    history: History,
    /// The last steps, up to the world's tick.
    log: VecDeque<Turn>,
    guests: Vec<Guest>,
    /// What clients have asked for since the last step.
    inputs: Vec<Input>,
}

/// One client's place at one server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat(usize);

#[derive(Default)]
struct Guest {
    ship: Option<u16>,
    /// Of its latest request.
    serial: u64,
    need: Option<Need>,
    commands_taken: u64,
    /// The state that it is being sent.
    parcel: Option<Parcel>,
}

struct Parcel {
    tick: u64,
    bytes: Vec<u8>,
}

impl Server {
    /// Goes on from `world`, with no clients yet.
    pub fn new(world: World) -> Self {
        let history = History::new(&world, REWIND_TICKS);
        Self { world, history, log: VecDeque::new(), guests: Vec::new(), inputs: Vec::new() }
    }

    /// Makes room for a client that steers `ship`, or with none, only watches.
    pub fn seat(&mut self, ship: Option<u16>) -> Seat {
        self.guests.push(Guest { ship, ..Guest::default() });
        Seat(self.guests.len() - 1)
    }

    /// The match as it is.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Its last second, in which to judge a shot at the tick that the shooter saw.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Takes a packet from the client at `seat`. Each of its commands acts once, in order.
    pub fn receive(&mut self, seat: Seat, packet: &[u8]) {
        let guest = &mut self.guests[seat.0];
        let request = message::unpack::<Request>(packet);
        let Some(request) = request.filter(|it| it.serial > guest.serial) else { return };
        let Some(known) = guest.commands_taken.checked_sub(request.commands_before) else { return };
        for &controls in request.commands.iter().skip(known as usize) {
            guest.commands_taken += 1;
            let action = Action::Steer(controls);
            self.inputs.extend(guest.ship.map(|ship| Input { ship, action }));
        }
        (guest.serial, guest.need) = (request.serial, Some(request.need));
    }

    /// Makes one step, and gives the inputs that acted in it.
    pub fn step(&mut self) -> Vec<Input> {
        let mut inputs = self.world.scenario().inputs_at(self.world.tick() + 1);
        inputs.append(&mut self.inputs);
        self.world.step(&inputs);
        self.history.keep(&self.world);
        if self.log.len() == LOG_TICKS {
            self.log.pop_front();
        }
        self.log.push_back(Turn { inputs: inputs.clone(), hash: self.world.hash() });
        inputs
    }

    /// What to send the client at `seat` in this tick.
    pub fn packets(&mut self, seat: Seat) -> Vec<Vec<u8>> {
        let (now, guest) = (self.world.tick(), &mut self.guests[seat.0]);
        let logged = now - self.log.len() as u64..=now;
        let news = match &guest.need {
            None => Vec::new(),
            Some(Need::TurnsAfter(tick)) if logged.contains(tick) => {
                guest.parcel = None;
                turns(*tick, self.log.range((tick - logged.start()) as usize..))
            }
            Some(need) => {
                // A state is of use only while the steps that follow it are still known.
                guest.parcel.take_if(|parcel| !logged.contains(&parcel.tick));
                let save = || Parcel { tick: now, bytes: self.world.save() };
                guest.parcel.get_or_insert_with(save).pieces(need, now)
            }
        };
        let pack = |news| message::pack(&Bulletin { commands_taken: guest.commands_taken, news });
        news.into_iter().map(pack).collect()
    }
}

impl Parcel {
    /// Some of the pieces that are needed: others at each tick, since those of the last are still
    /// on their way.
    fn pieces(&self, need: &Need, now: u64) -> Vec<News> {
        let pieces = Vec::from_iter(self.bytes.chunks(PAYLOAD_BYTES));
        let count = pieces.len() as u32;
        let mut wanted: Vec<u32> = match need {
            Need::Pieces { tick, numbers } if *tick == self.tick => {
                numbers.iter().copied().filter(|&number| number < count).collect()
            }
            _ => (0..count).collect(),
        };
        let sent = ((now - self.tick) as usize * BURST).checked_rem(wanted.len());
        wanted.rotate_left(sent.unwrap_or(0));
        let piece = |number| News::Piece {
            tick: self.tick,
            number,
            count,
            bytes: pieces[number as usize].into(),
        };
        wanted.into_iter().take(BURST).map(piece).collect()
    }
}

/// The first of the steps that follow the tick `after`, a packet's worth at a time.
fn turns<'a>(mut after: u64, steps: impl Iterator<Item = &'a Turn>) -> Vec<News> {
    let (mut steps, mut news) = (steps.peekable(), Vec::new());
    while steps.peek().is_some() && news.len() < BURST {
        let mut bytes = 0;
        let mut fits = |turn: &&Turn| {
            let is_first = bytes == 0;
            bytes += digest::stored(turn).len();
            is_first || bytes <= PAYLOAD_BYTES
        };
        let turns = Vec::from_iter(std::iter::from_fn(|| steps.next_if(&mut fits).cloned()));
        let count = turns.len() as u64;
        news.push(News::Turns { after, turns });
        after += count;
    }
    news
}
