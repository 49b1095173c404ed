//! A server and its clients over bad wires, and shots judged in the past.

use std::sync::Arc;

use glam::DVec3;
use rstest::rstest;
use twinpass_world::link::{Client, Conditions, PACKET_BYTES, Seat, Server, Trouble, Wire};
use twinpass_world::{
    Action, Chance, Controls, Event, History, Input, OutOfReach, Scenario, Struck, World,
};

use crate::support::{BODY, damage, skirmish};

const PERFECT: Conditions = Conditions { delay_ticks: 0, jitter_ticks: 0, loss: 0.0, repeats: 0.0 };
const BAD: Conditions = Conditions { delay_ticks: 5, jitter_ticks: 6, loss: 0.2, repeats: 0.1 };
const AWFUL: Conditions = Conditions { delay_ticks: 15, jitter_ticks: 30, loss: 0.6, repeats: 0.3 };
const CUT: Conditions = Conditions { loss: 1.0, ..PERFECT };

/// A server, its players, and a note of all that it did.
struct Session {
    server: Server,
    players: Vec<Player>,
    /// At each tick.
    hashes: Vec<u64>,
    inputs: Vec<Input>,
    hits: usize,
    parts_lost: usize,
}

struct Player {
    client: Client,
    seat: Seat,
    up: Wire,
    down: Wire,
    /// Each tick that it played.
    ticks: Vec<u64>,
    sent: Vec<Controls>,
    troubles: Vec<Trouble>,
}

impl Session {
    fn new(scenario: &Arc<Scenario>) -> Self {
        let server = Server::new(World::new(scenario).unwrap());
        let hashes = vec![server.world().hash()];
        Self { server, players: Vec::new(), hashes, inputs: Vec::new(), hits: 0, parts_lost: 0 }
    }

    /// The first to join steers ship 0, and so on.
    fn join(&mut self, client: Client, conditions: Conditions) {
        let ship = self.players.len() as u16;
        let [up, down] = [0, 1].map(|way| Wire::new(conditions, u64::from(2 * ship + way)));
        let (ticks, sent, troubles) = Default::default();
        let seat = self.server.seat(Some(ship));
        self.players.push(Player { client, seat, up, down, ticks, sent, troubles });
    }

    fn set(&mut self, conditions: Conditions) {
        for player in &mut self.players {
            (player.up.conditions, player.down.conditions) = (conditions, conditions);
        }
    }

    /// Plays on, while each player now and then moves the stick.
    fn play(&mut self, ticks: u64) {
        let mut chance = Chance::new(self.server.world().tick());
        for _ in 0..ticks {
            for player in self.players.iter_mut().filter(|it| it.client.world().is_some()) {
                if chance.one_in(5) {
                    let [pitch, yaw, roll] = [(); 3].map(|()| chance.within(-100.0..100.0) as i8);
                    let controls = Controls { throttle: 80, pitch, yaw, roll, fire: pitch > 0 };
                    player.client.steer(controls);
                    player.sent.push(controls);
                }
            }
            self.inputs.extend(self.server.step());
            self.hashes.push(self.server.world().hash());
            let count =
                |is: fn(&&Event) -> bool| self.server.world().events().iter().filter(is).count();
            self.hits += count(|it| matches!(it, Event::Hit { .. }));
            self.parts_lost += count(|it| matches!(it, Event::PartLost { .. }));
            self.exchange();
        }
    }

    /// Lets everything arrive while the server stands still, and then acts on the last of it.
    fn settle(&mut self) {
        (0..200).for_each(|_| self.exchange());
        self.inputs.extend(self.server.step());
        self.hashes.push(self.server.world().hash());
        (0..200).for_each(|_| self.exchange());
        for player in &self.players {
            assert_eq!(player.client.world().map(World::save), Some(self.server.world().save()));
        }
    }

    /// One tick of the wires. Every state that a client reaches is held to the server's.
    fn exchange(&mut self) {
        let send = |wire: &mut Wire, packet: &[u8]| {
            assert!(packet.len() <= PACKET_BYTES, "{} bytes", packet.len());
            wire.send(packet);
        };
        for Player { client, seat, up, down, ticks, troubles, .. } in &mut self.players {
            send(up, &client.packet());
            up.tick().iter().for_each(|packet| self.server.receive(*seat, packet));
            self.server.packets(*seat).iter().for_each(|packet| send(down, packet));
            troubles.extend(down.tick().iter().filter_map(|packet| client.receive(packet).err()));
            while let Some(world) = client.step().map_err(|it| troubles.push(it)).ok().flatten() {
                assert_eq!(world.hash(), self.hashes[world.tick() as usize]);
                ticks.push(world.tick());
            }
        }
    }

    /// The controls that acted on `ship`.
    fn steering(&self, ship: u16) -> Vec<Controls> {
        let controls = |input: &Input| match input.action {
            Action::Steer(controls) if input.ship == ship => Some(controls),
            _ => None,
        };
        self.inputs.iter().filter_map(controls).collect()
    }
}

#[rstest]
fn a_server_and_two_clients_stay_equal(#[values(PERFECT, BAD, AWFUL)] conditions: Conditions) {
    let scenario = skirmish(12, 1);
    let mut session = Session::new(&scenario);
    session.join(Client::at(World::new(&scenario).unwrap()), conditions);
    session.play(900);
    assert!(session.server.world().save().len() > PACKET_BYTES);
    // The latecomer needs the scenario, but not its seed.
    let reseeded = Arc::new(Scenario { seed: 99, ..Scenario::clone(&scenario) });
    session.join(Client::joining(&reseeded), conditions);
    session.play(900);
    session.settle();

    assert!(session.hits >= 50 && session.parts_lost >= 5, "{}", session.hits);
    let [early, late] = &session.players[..] else { unreachable!() };
    assert_eq!(early.ticks, Vec::from_iter(1..=1801));
    assert!((901..1000).contains(&late.ticks[0]), "{}", late.ticks[0]);
    assert_eq!(late.ticks, Vec::from_iter(late.ticks[0]..=1801));
    for (ship, player) in (0..).zip(&session.players) {
        assert!(player.troubles.is_empty(), "{:?}", player.troubles);
        assert!(player.sent.len() > 100);
        assert_eq!(session.steering(ship), player.sent, "each acts once, and in order");
    }
}

#[test]
fn a_client_that_is_out_of_step_knows_it_and_joins_again() {
    let scenario = skirmish(4, 2);
    let mut session = Session::new(&scenario);
    session.play(1);
    let mut wrong = World::new(&scenario).unwrap();
    wrong.step(&[damage(3, BODY, 0.01)]);
    session.join(Client::at(wrong), BAD);
    session.play(100);
    session.settle();
    let troubles = &session.players[0].troubles;
    assert!(matches!(troubles[..], [Trouble::Desync { tick: 2, .. }]), "{troubles:?}");
}

#[rstest]
#[case::by_the_steps_that_it_missed(300, 0)]
#[case::by_a_new_state(700, 1)]
fn a_client_that_was_cut_off_catches_up(#[case] ticks: u64, #[case] gaps: usize) {
    let scenario = skirmish(4, 3);
    let mut session = Session::new(&scenario);
    session.join(Client::joining(&scenario), BAD);
    session.play(100);
    session.set(CUT);
    session.play(ticks);
    session.set(BAD);
    session.play(100);
    session.settle();
    let player = &session.players[0];
    assert_eq!(player.ticks.windows(2).filter(|pair| pair[1] != pair[0] + 1).count(), gaps);
    assert_eq!(session.steering(0), player.sent);
}

#[test]
fn a_client_with_another_scenario_cannot_join() {
    let mut session = Session::new(&skirmish(4, 4));
    session.join(Client::joining(&skirmish(5, 4)), PERFECT);
    session.play(3);
    let player = &session.players[0];
    assert!(matches!(player.troubles[..], [Trouble::Refused(_), ..]), "{:?}", player.troubles);
    assert!(player.client.world().is_none());
}

#[test]
fn a_damaged_packet_counts_as_lost() {
    let world = World::new(&skirmish(2, 5)).unwrap();
    let (mut server, mut client) = (Server::new(world.clone()), Client::at(world));
    let seat = server.seat(Some(1));
    let damaged = |packet: Vec<u8>| {
        (0..packet.len()).flat_map(move |at| {
            let mut flipped = packet.clone();
            flipped[at] ^= 1;
            [flipped, packet[..at].to_vec()]
        })
    };
    client.steer(Controls::default());
    damaged(client.packet()).for_each(|packet| server.receive(seat, &packet));
    assert_eq!(server.step(), []);
    server.receive(seat, &client.packet());
    let news = server.packets(seat).remove(0);
    damaged(news.clone()).for_each(|packet| client.receive(&packet).unwrap());
    assert!(client.step().unwrap().is_none());
    client.receive(&news).unwrap();
    assert!(client.step().unwrap().is_some());
}

#[test]
fn a_wire_delays_loses_repeats_and_reorders() {
    let mut wire = Wire::new(BAD, 6);
    let mut arrivals = Vec::new();
    for now in 0..10_000u64 {
        wire.send(&now.to_le_bytes());
        let sent = wire.tick().into_iter().map(|it| u64::from_le_bytes(it.try_into().unwrap()));
        arrivals.extend(sent.map(|sent| (sent, now - sent)));
    }
    let waits = || arrivals.iter().map(|&(_, wait)| wait);
    assert_eq!((waits().min(), waits().max()), (Some(5), Some(11)));
    assert!(!arrivals.is_sorted());
    // 10,000 × 1.1 × 0.8 arrive, and a packet is lost altogether with a chance of 0.2 × 0.92.
    assert!(arrivals.len().abs_diff(8800) < 150, "{}", arrivals.len());
    arrivals.sort();
    arrivals.dedup_by_key(|&mut (sent, _)| sent);
    assert!(arrivals.len().abs_diff(8160) < 150, "{}", arrivals.len());
}

#[test]
fn a_shot_is_judged_as_its_shooter_saw_it() {
    let scenario = skirmish(6, 7);
    let mut session = Session::new(&scenario);
    session.join(Client::joining(&scenario), BAD);
    session.play(60);
    let (mut hits, mut hits_without_rewinding) = (0, 0);
    for shot in 0..100 {
        session.play(7);
        let (seen, ship) = (session.players[0].client.world().unwrap(), 1 + shot % 5);
        let [from, to] = [-30.0, 30.0]
            .map(|y| seen.ship(ship).world_from_ship.transform_point3(DVec3::new(0.0, y, 0.0)));
        let hit = seen.hit_test(0, from, to);
        assert_eq!(session.server.history().hit_test(seen.tick(), 0, from, to), Ok(hit));
        let is_on_target = |struck| matches!(struck, Struck::Part { ship: it, .. } if it == ship);
        hits += usize::from(hit.is_some_and(|it| is_on_target(it.struck)));
        let late = session.server.world().hit_test(0, from, to);
        hits_without_rewinding += usize::from(late.is_some_and(|it| is_on_target(it.struck)));
    }
    assert!(hits >= 90 && hits_without_rewinding <= 50, "{hits}, {hits_without_rewinding}");
}

#[test]
fn a_history_keeps_its_depth_and_no_more() {
    let mut world = World::new(&skirmish(2, 8)).unwrap();
    let (mut history, mut saves) = (History::new(&world, 10), vec![world.save()]);
    for _ in 0..25 {
        world.play();
        history.keep(&world);
        saves.push(world.save());
    }
    for tick in 0..30 {
        let kept = (15..=25).contains(&tick).then(|| saves[tick as usize].clone());
        let expected = kept.ok_or(OutOfReach { tick, oldest: 15, newest: 25 });
        assert_eq!(history.at(tick).map(World::save), expected);
    }
    history.keep(&history.at(20).unwrap().clone());
    assert_eq!(history.at(21).err(), Some(OutOfReach { tick: 21, oldest: 15, newest: 20 }));
}
