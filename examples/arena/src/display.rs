//! What the rules' `display` tables say to draw. `examples/heroes/README.md` lists their keys.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{
    self, AbilityId, ArchetypeId, Definition, Describe, DisplayValue, Rules,
};

use crate::palette;

/// The smallest body that is drawn, in metres.
const LEAST_RADIUS: f32 = 0.2;

/// An archetype's part in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Hero,
    Boss,
    Minion,
    Prop,
}

impl Part {
    pub fn of(rules: &Rules, archetype: ArchetypeId) -> Self {
        match rules.display(archetype).get_str("role") {
            Some("hero") => Self::Hero,
            Some("boss") => Self::Boss,
            Some("prop") => Self::Prop,
            _ => Self::Minion,
        }
    }

    /// Every archetype that plays this part.
    pub fn cast(self, rules: &Rules) -> impl Iterator<Item = ArchetypeId> {
        rules.all().filter(move |&it| Self::of(rules, it) == self)
    }

    /// Whether it has a place on the scoreboard.
    pub fn is_fighter(self) -> bool {
        matches!(self, Self::Hero | Self::Boss)
    }
}

/// How an actor looks. It is taken away, and read again, when the rules are reloaded.
#[derive(Component, Clone, Debug)]
pub struct Look {
    pub name: String,
    pub part: Part,
    pub color: Color,
    pub radius: f32,
    /// The radius of a circle to draw around it.
    pub zone: Option<f32>,
    /// The attributes to show as bars.
    pub bars: Vec<String>,
    pub slots: Vec<Slot>,
}

impl Look {
    pub fn of(rules: &Rules, archetype: ArchetypeId, radius: f32) -> Self {
        let display = rules.display(archetype);
        let color = display.get_str("color").and_then(|it| Srgba::hex(it).ok());
        let bars = match display.get("bars") {
            Some(DisplayValue::List(bars)) => bars.as_slice(),
            _ => &[],
        };
        let bars = bars.iter().filter_map(|bar| match bar {
            DisplayValue::Text(attribute) => Some(attribute.clone()),
            _ => None,
        });
        Self {
            name: title(rules, archetype).into(),
            part: Part::of(rules, archetype),
            color: color.map_or(palette::FAINT, Color::from),
            radius: radius.max(LEAST_RADIUS),
            zone: zone(rules, archetype),
            bars: bars.collect(),
            slots: Slot::all(rules, archetype),
        }
    }
}

/// One key of the action bar.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub ability: String,
    /// What a second press does, while it can.
    pub recast: Option<String>,
}

impl Slot {
    fn all(rules: &Rules, archetype: ArchetypeId) -> Vec<Self> {
        let abilities = || rules.starting_abilities(archetype).iter().map(|it| it.0);
        let recasts = |ability: AbilityId| rules.display(ability).get_str("recasts");
        let firsts = abilities().filter(|&it| recasts(it).is_none());
        let slots = firsts.map(|first| {
            let name = rules.name(first);
            let recast = abilities().find(|&it| recasts(it) == Some(name));
            Self {
                ability: name.into(),
                recast: recast.map(|it| rules.name(it).into()),
            }
        });
        slots.collect()
    }

    /// The ability that a press would use now.
    pub fn current(&self, spellwire: &Spellwire, own: Entity) -> &str {
        let is_ready = |it: &&str| matches!(spellwire.why_not(own, it, ()), Ok(None));
        self.recast
            .as_deref()
            .filter(is_ready)
            .unwrap_or(&self.ability)
    }
}

/// What an ability is aimed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aims {
    Line,
    Cone,
    Circle,
    Actor,
    Nowhere,
}

impl Aims {
    pub fn of(rules: &Rules, ability: &str) -> Self {
        match ability_key(rules, ability, "aim") {
            Some("line") => Self::Line,
            Some("cone") => Self::Cone,
            Some("circle") => Self::Circle,
            Some("actor") => Self::Actor,
            _ => Self::Nowhere,
        }
    }
}

/// An ability's sizes, in metres and radians. Those that it lacks are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub range: f32,
    pub radius: f32,
    pub angle: f32,
}

impl Reach {
    /// As they come out for the player's actor, with its talents. A client can ask of no other.
    pub fn of(spellwire: &Spellwire, own: Entity, ability: &str) -> Option<Self> {
        let about = spellwire
            .describe_ability(own, ability, Describe::new())
            .ok()?;
        let value = |name| about.values.get(name).copied().flatten().unwrap_or(0.0) as f32;
        Some(Self {
            range: value("range"),
            radius: value("radius"),
            angle: value("angle").to_radians(),
        })
    }
}

/// Whether an ability starts as its key goes down, and is aimed as the key comes up.
pub fn aims_on_release(rules: &Rules, ability: &str) -> bool {
    ability_key(rules, ability, "aims_on") == Some("release")
}

/// What players call an ability.
pub fn ability_title<'a>(rules: &'a Rules, ability: &'a str) -> &'a str {
    ability_key(rules, ability, "name").unwrap_or(ability)
}

fn ability_key<'a>(rules: &'a Rules, ability: &str, key: &str) -> Option<&'a str> {
    rules.display(rules.ability(ability).ok()?).get_str(key)
}

/// What players call a definition.
pub fn title(rules: &Rules, of: impl Into<Definition>) -> &str {
    let of = of.into();
    rules
        .display(of)
        .get_str("name")
        .unwrap_or_else(|| of.name(rules))
}

/// The radius of the circle around an actor of this archetype, or with this effect.
pub fn zone(rules: &Rules, of: impl Into<Definition>) -> Option<f32> {
    match rules.display(of).get("zone")? {
        &DisplayValue::Number(radius) => Some(radius as f32),
        _ => None,
    }
}

/// A place of the rules as a place on the floor.
pub fn on_floor(place: spellwire::Vec3) -> Vec2 {
    Vec2::new(place.x as f32, place.y as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_follow_the_archetypes_list_and_a_recast_shares_one() {
        let rules: Rules = r#"
            archetypes.Mage.abilities = ["Zap", "Return", "Mark"]
            abilities.Zap = {}
            abilities.Mark = {}
            abilities.Return.display.recasts = "Mark"
        "#
        .parse()
        .unwrap();
        let slots = Slot::all(&rules, rules.archetype("Mage").unwrap());
        let keys = Vec::from_iter(slots.iter().map(|it| (&*it.ability, it.recast.as_deref())));
        assert_eq!(keys, [("Zap", None), ("Mark", Some("Return"))]);
    }
}
