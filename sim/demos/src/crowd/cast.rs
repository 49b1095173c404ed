//! The ten kinds of character: six who hold the castle, and four of the horde.

use std::sync::Arc;

use twinpass_studio::Subject;

use super::body::Body;
use super::skeleton::Build;
use super::tailor::Stuff::{Cloth, Leather, Skin};
use super::tailor::Tailor;
use super::wardrobe::{GOLD, IRON, STEEL};

pub const BLUE: u32 = 0x3058ac;
pub const RED: u32 = 0xa83028;
const WHITE: u32 = 0xece6d8;
const HIDE: u32 = 0x5e3c22;
const DARK: u32 = 0x33292a;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Knight,
    Spearman,
    Archer,
    Wizard,
    Herald,
    Dwarf,
    Orc,
    Goblin,
    Warlord,
    Ogre,
}

impl Kind {
    pub const ALL: [Self; 10] = {
        use Kind::*;
        [Knight, Spearman, Archer, Wizard, Herald, Dwarf, Orc, Goblin, Warlord, Ogre]
    };

    /// How much larger than its build it stands.
    pub fn scale(self) -> f64 {
        match self {
            Self::Dwarf => 0.82,
            Self::Goblin => 0.76,
            Self::Knight | Self::Orc => 1.05,
            Self::Warlord => 1.2,
            Self::Ogre => 1.95,
            Self::Spearman | Self::Archer | Self::Wizard | Self::Herald => 1.0,
        }
    }

    pub fn subject(self) -> Subject {
        let (build, dress): (_, fn(&mut Tailor) -> &mut Tailor) = match self {
            Self::Knight => (Build::SLIM, knight),
            Self::Spearman => (Build::SLIM, spearman),
            Self::Archer => (Build::SLIM, archer),
            Self::Wizard => (Build::SLIM, wizard),
            Self::Herald => (Build::SLIM, herald),
            Self::Dwarf => (Build::STOUT, dwarf),
            Self::Orc => (Build::STOUT, orc),
            Self::Goblin => (Build::SLIM, goblin),
            Self::Warlord => (Build::STOUT, warlord),
            Self::Ogre => (Build::STOUT, ogre),
        };
        let mut tailor = Tailor::new(build);
        dress(&mut tailor);
        Subject { name: format!("{self:?}").to_lowercase(), rig: Arc::new(tailor.rig()) }
    }
}

fn knight(it: &mut Tailor) -> &mut Tailor {
    it.body(Body { trunk: STEEL, arms: IRON, hands: STEEL, legs: IRON, boots: STEEL });
    it.great_helm(WHITE).pauldrons(STEEL, 0.12).bracers(STEEL).knee_plates(STEEL).badge(GOLD);
    it.skirt((Cloth, BLUE), 0.68).belt(HIDE).cape(BLUE).sword().kite_shield(BLUE)
}

fn spearman(it: &mut Tailor) -> &mut Tailor {
    let (skin, tunic) = (0xe8b088, (Cloth, BLUE));
    let (arms, legs) = ((Cloth, WHITE), (Cloth, 0x8a8478));
    it.body(Body { trunk: tunic, arms, hands: (Skin, skin), legs, boots: (Leather, HIDE) });
    it.face(skin, HIDE).hair(HIDE).helmet(STEEL, 0.195).pauldrons(STEEL, 0.095).badge(arms);
    it.skirt(tunic, 0.7).belt(HIDE).bracers((Leather, HIDE));
    it.spear(STEEL, 1.75).round_shield(0xe8c040, STEEL, 0.26)
}

fn archer(it: &mut Tailor) -> &mut Tailor {
    let (skin, jerkin, green) = (0xf0c09a, (Leather, 0xa06c38), 0x1f7a6a);
    let (arms, legs) = ((Cloth, 0xd8ccaa), (Cloth, 0x3c5a52));
    it.body(Body { trunk: jerkin, arms, hands: (Skin, skin), legs, boots: (Leather, HIDE) });
    it.face(skin, 0x9a5a20).hood(green).skirt((Cloth, green), 0.76).belt(DARK).baldric(DARK);
    it.bracers((Leather, HIDE)).quiver().bow()
}

fn wizard(it: &mut Tailor) -> &mut Tailor {
    let (skin, robe) = (0xecb898, (Cloth, 0x64449c));
    it.body(Body {
        trunk: robe,
        arms: robe,
        hands: (Skin, skin),
        legs: robe,
        boots: (Leather, DARK),
    });
    it.face(skin, WHITE).hair(WHITE).beard(WHITE, 0.38).pointed_hat(robe.1).mantle(0x40246e);
    it.skirt(robe, 0.16).belt(0xc89838).bracers(GOLD).staff()
}

fn herald(it: &mut Tailor) -> &mut Tailor {
    let (skin, tabard, sleeves) = (0x9a6440, (Cloth, WHITE), (Cloth, 0xe8b838));
    let (hands, legs) = ((Leather, WHITE), (Cloth, BLUE));
    it.body(Body { trunk: tabard, arms: sleeves, hands, legs, boots: (Leather, DARK) });
    it.face(skin, DARK).hair(DARK).helmet(GOLD, 0.135).crest(BLUE).badge(legs).pauldrons(GOLD, 0.1);
    it.skirt(tabard, 0.62).belt(BLUE).banner(BLUE, 0xf0c848)
}

fn dwarf(it: &mut Tailor) -> &mut Tailor {
    let (skin, hair, tunic) = (0xe8a484, 0xd06820, (Cloth, 0x2c4884));
    let (bare, leather) = ((Skin, skin), (Leather, HIDE));
    it.body(Body { trunk: tunic, arms: bare, hands: leather, legs: (Cloth, DARK), boots: leather });
    it.face(skin, hair).hair(hair).beard(hair, 0.36).helmet(STEEL, 0.135).horns(0.27);
    it.pauldrons(GOLD, 0.1).bracers(GOLD).skirt(IRON, 0.72).belt(HIDE).axe(STEEL)
}

fn orc(it: &mut Tailor) -> &mut Tailor {
    let skin = (Skin, 0x62883c);
    it.body(Body {
        trunk: skin,
        arms: skin,
        hands: skin,
        legs: (Cloth, HIDE),
        boots: (Leather, DARK),
    });
    it.snout(skin.1, 0.09).crest(0x1c1818).baldric(HIDE).pauldrons(IRON, 0.105);
    it.bracers(IRON).skirt((Cloth, RED), 0.72).belt(DARK).cleaver().round_shield(RED, IRON, 0.3)
}

fn goblin(it: &mut Tailor) -> &mut Tailor {
    let (skin, rags) = ((Skin, 0x9ca844), (Cloth, 0x7a5634));
    it.body(Body { trunk: rags, arms: skin, hands: skin, legs: skin, boots: (Leather, DARK) });
    it.snout(skin.1, 0.2).hood(0xd04820).skirt(rags, 0.68).belt(DARK).bracers((Leather, DARK));
    it.baldric(DARK).spear(IRON, 1.5).round_shield(0x7a5634, IRON, 0.22)
}

fn warlord(it: &mut Tailor) -> &mut Tailor {
    let skin = (Skin, 0x4a7c48);
    it.body(Body { trunk: IRON, arms: skin, hands: IRON, legs: (Cloth, DARK), boots: IRON });
    it.snout(skin.1, 0.06).helmet(IRON, 0.135).horns(0.38).pauldrons(IRON, 0.13).spikes();
    it.badge((Cloth, RED)).skirt((Leather, DARK), 0.66).belt(RED).banner(RED, 0x1c1818)
}

fn ogre(it: &mut Tailor) -> &mut Tailor {
    let (skin, fur) = ((Skin, 0x8c7c62), (Cloth, 0x6a4a2c));
    it.body(Body { trunk: skin, arms: skin, hands: skin, legs: skin, boots: fur });
    it.snout(skin.1, 0.05).belly(skin).pauldrons(IRON, 0.11).spikes().bracers((Leather, RED));
    it.skirt(fur, 0.66).belt(DARK).club()
}
