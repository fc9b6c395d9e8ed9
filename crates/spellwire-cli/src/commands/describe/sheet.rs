//! One definition at one level, as rows and as JSON.

use serde_json::{Map, Value, json};
use spellwire::{
    AbilityDescription, ActorId, ActorSpec, ArchetypeId, AttributeId, Definition, Describe,
    DisplayTable, DisplayValue, EffectDescription, Rounded, Rules, Seed, World,
};

pub struct Sheet {
    /// Only abilities and effects have one.
    pub level: Option<f64>,
    pub display: DisplayTable,
    /// Each number that it has, with its label.
    pub rows: Vec<(String, String)>,
    pub json: Value,
}

impl Sheet {
    /// The keys of its `display` other than the text.
    pub fn notes(&self) -> impl Iterator<Item = (String, String)> {
        let others = self.display.iter().filter(|(key, _)| *key != "text");
        others.map(|(key, value)| {
            let DisplayValue::Text(text) = value else {
                return (key.to_owned(), json!(value).to_string());
            };
            (key.to_owned(), text.clone())
        })
    }
}

/// A freshly spawned actor, alone in its world.
pub struct Model {
    world: World,
    actor: ActorId,
}

impl Model {
    pub fn spawn(rules: &Rules, archetype: Option<ArchetypeId>) -> anyhow::Result<Self> {
        let mut world = World::new(rules.clone(), Seed(0));
        let actor = world.spawn(archetype.map_or_else(ActorSpec::new, ActorSpec::from))?;
        Ok(Self { world, actor })
    }

    pub fn sheet(&self, of: Definition, level: Option<f64>) -> anyhow::Result<Sheet> {
        let Self { world, actor } = self;
        let how = level.map_or_else(Describe::new, |it| Describe::new().with_level(it));
        let rules = world.rules();
        Ok(match of {
            Definition::Ability(id) => ability(rules, world.describe_ability(*actor, id, how)?),
            Definition::Effect(id) => effect(world.describe_effect(*actor, id, how)?),
            Definition::Archetype(id) => {
                self.attributes(world.describe_archetype(*actor, id, how)?, rules.all())?
            }
            Definition::Attribute(id) => {
                self.attributes(world.describe_attribute(*actor, id, how)?, [id])?
            }
            _ => anyhow::bail!("`{}` has nothing to describe", of.name(rules)),
        })
    }

    fn attributes(
        &self,
        display: DisplayTable,
        ids: impl IntoIterator<Item = AttributeId>,
    ) -> anyhow::Result<Sheet> {
        let rules = self.world.rules();
        let kept = ids.into_iter().filter(|&id| !rules.is_meta(id));
        let values =
            kept.map(|id| anyhow::Ok((rules.name(id), Some(self.world.value(self.actor, id)?))));
        let values: Vec<_> = values.collect::<Result<_, _>>()?;
        Ok(Sheet {
            level: None,
            rows: values
                .iter()
                .map(|&(name, value)| (name.into(), shown(value)))
                .collect(),
            json: json!({ "display": display, "attributes": by_name(values) }),
            display,
        })
    }
}

fn ability(rules: &Rules, it: AbilityDescription) -> Sheet {
    let cost = || it.cost.iter().map(|&(id, amount)| (rules.name(id), amount));
    let values = || {
        it.values
            .iter()
            .map(|(name, value)| (name.as_str(), *value))
    };
    let rows = (values().map(|(name, value)| (name.to_owned(), shown(value))))
        .chain(cost().map(|(name, amount)| (format!("{name} cost"), shown(amount))))
        .chain(it.cooldown.map(|time| ("cooldown".into(), seconds(time))))
        .chain(
            it.charges
                .map(|count| ("charges".into(), shown(Some(count)))),
        )
        .chain(it.cast.map(|time| ("cast".into(), seconds(time))))
        .chain(it.range.map(|range| ("range".into(), shown(Some(range)))));
    Sheet {
        level: Some(it.level),
        rows: rows.collect(),
        json: json!({
            "display": it.display,
            "level": it.level,
            "values": by_name(values()),
            "cost": by_name(cost()),
            "cooldown": it.cooldown,
            "charges": it.charges,
            "cast": it.cast,
            "range": it.range,
        }),
        display: it.display,
    }
}

fn effect(it: EffectDescription) -> Sheet {
    let params = || {
        it.params
            .iter()
            .map(|(name, value)| (name.as_str(), *value))
    };
    let modifiers = it.modifiers.iter();
    let rows = (it
        .duration
        .map(|time| ("duration".into(), seconds(time)))
        .into_iter())
    .chain(it.period.map(|time| ("period".into(), seconds(time))))
    .chain(params().map(|(name, value)| (format!("param.{name}"), shown(value))))
    .chain(modifiers.clone().map(|it| {
        (
            format!("{}: {}", it.subject, it.operation.name()),
            shown(it.value),
        )
    }));
    let modifiers = modifiers.map(
        |it| json!({ "subject": it.subject, "operation": it.operation.name(), "value": it.value }),
    );
    Sheet {
        level: Some(it.level),
        rows: rows.collect(),
        json: json!({
            "display": it.display,
            "level": it.level,
            "params": by_name(params()),
            "duration": it.duration.map(|time| if time.is_finite() { json!(time) } else { json!("infinite") }),
            "period": it.period,
            "modifiers": Value::from_iter(modifiers),
        }),
        display: it.display,
    }
}

fn by_name<'a>(numbers: impl IntoIterator<Item = (&'a str, Option<f64>)>) -> Map<String, Value> {
    numbers
        .into_iter()
        .map(|(name, value)| (name.into(), json!(value)))
        .collect()
}

fn shown(number: Option<f64>) -> String {
    number.map_or_else(|| "?".into(), |it| Rounded(it).to_string())
}

fn seconds(time: f64) -> String {
    if time.is_finite() {
        format!("{} s", Rounded(time))
    } else {
        "infinite".into()
    }
}
