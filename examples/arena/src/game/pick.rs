//! The game's one message: which hero a player wants to be, and whom to fight.

use bevy_spellwire::spellwire::Rules;

use crate::display::Part;

/// It holds names, because ids change when rules are reloaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pick {
    pub hero: String,
    /// Without one, the player fights other heroes.
    pub boss: Option<String>,
}

impl Pick {
    pub fn encode(&self) -> String {
        match &self.boss {
            Some(boss) => format!("{}\n{boss}", self.hero),
            None => self.hero.clone(),
        }
    }

    /// A client may send anything, such as a boss for its hero.
    pub fn decode(bytes: &[u8], rules: &Rules) -> Option<Self> {
        let mut names = str::from_utf8(bytes)
            .ok()?
            .splitn(2, '\n')
            .map(String::from);
        let pick = Self {
            hero: names.next()?,
            boss: names.next(),
        };
        pick.fits(rules).then_some(pick)
    }

    pub fn fits(&self, rules: &Rules) -> bool {
        let plays = |name, part| {
            rules
                .archetype(name)
                .is_ok_and(|it| Part::of(rules, it) == part)
        };
        plays(&self.hero, Part::Hero) && self.boss.iter().all(|it| plays(it, Part::Boss))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_hero_against_heroes_or_a_boss_is_taken() {
        let rules: Rules = r#"
            archetypes.Mage.display.role = "hero"
            archetypes.Ogre.display.role = "boss"
        "#
        .parse()
        .unwrap();
        for boss in [None, Some("Ogre".into())] {
            let pick = Pick {
                hero: "Mage".into(),
                boss,
            };
            assert_eq!(Pick::decode(pick.encode().as_bytes(), &rules), Some(pick));
        }
        for bytes in [
            &b""[..],
            b"Ogre",
            b"Mage\nMage",
            b"Mage\n",
            b"Nobody",
            b"\xff",
        ] {
            assert_eq!(Pick::decode(bytes, &rules), None);
        }
    }
}
