//! Tooltips: a definition's `display` and its numbers, as they come out for one actor.

mod reader;
mod rounded;
mod steps;

use std::collections::BTreeMap;
use std::fmt;

use self::reader::Reader;
pub use self::rounded::Rounded;
use crate::rules::Lifetime;
use crate::{
    AbilityId, ActorId, ArchetypeId, AttributeId, Definition, DisplayTable, DisplayValue,
    EffectHandle, EffectId, LoadError, Operation, Subjects, View, World, WorldError,
};

/// How to describe something. [`Describe::new`] takes it as it is.
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Describe<'a> {
    level: Option<f64>,
    target: Option<ActorId>,
    text: Option<&'a str>,
    view: Option<&'a dyn View>,
}

impl<'a> Describe<'a> {
    /// With its own text, at the level that the actor has it, or else at 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// At this level, as for a tooltip's next rank.
    pub fn with_level(self, level: f64) -> Self {
        Self {
            level: Some(level),
            ..self
        }
    }

    /// An ability's `target.` reads this actor.
    pub fn with_target(self, target: ActorId) -> Self {
        Self {
            target: Some(target),
            ..self
        }
    }

    /// Fills in this text, such as a translation, in the place of the definition's own.
    pub fn with_text(self, text: &'a str) -> Self {
        Self {
            text: Some(text),
            ..self
        }
    }

    /// Reads actors through this view. A client's world holds its own actor alone, so pass the
    /// client for formulas that read a target or an effect's source.
    pub fn with_view(self, view: &'a dyn View) -> Self {
        Self {
            view: Some(view),
            ..self
        }
    }
}

impl fmt::Debug for Describe<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Describe")
            .field("level", &self.level)
            .field("target", &self.target)
            .field("text", &self.text)
            .finish_non_exhaustive()
    }
}

/// An ability as it would come out now, with its owner's modifiers.
///
/// A number is `None` if it needs a roll, a target that was not given, or something that a client
/// is not told. The text shows a roll as its range, `10–20`, and any other such number as `?`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilityDescription {
    /// Its `display`, with the `text` filled in.
    pub display: DisplayTable,
    /// The level that it is described at.
    pub level: f64,
    /// Its `values`, by name.
    pub values: BTreeMap<String, Option<f64>>,
    /// What a commit takes, in the order of the attributes' names.
    pub cost: Vec<(AttributeId, Option<f64>)>,
    /// The seconds that one charge takes to come back, if it has a cooldown.
    pub cooldown: Option<f64>,
    /// How many uses it stores, if its cooldown says.
    pub charges: Option<f64>,
    /// The seconds of the first `cast` step that it would come to.
    pub cast: Option<f64>,
    /// The first `range` of a `target` step that it would come to.
    pub range: Option<f64>,
}

/// An effect, or one instance of it. Numbers are `None` as in an [`AbilityDescription`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectDescription {
    /// Its `display`, with the `text` filled in.
    pub display: DisplayTable,
    /// The level that it is described at.
    pub level: f64,
    /// Its parameters, by name: an instance's present values, or else the defaults.
    pub params: BTreeMap<String, Option<f64>>,
    /// The seconds that its `duration` gives, which may be infinite. An instant effect has none.
    pub duration: Option<f64>,
    /// The seconds between its executions, if it has a period.
    pub period: Option<f64>,
    /// Its modifiers of attributes, and then those of abilities.
    pub modifiers: Vec<ModifierDescription>,
}

/// One modifier of an effect, for one stack and whatever its `when` says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModifierDescription {
    /// What it changes: `Armor`, or `cost of Spell.Fire`.
    pub subject: String,
    /// How.
    pub operation: Operation,
    /// By how much.
    pub value: Option<f64>,
}

/// Why something could not be described.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DescribeError {
    /// The actor or the instance has gone, an id is of other rules, or the level is not finite.
    #[error(transparent)]
    World(#[from] WorldError),
    /// The text that was [given](Describe::with_text) has a mistake.
    #[error(transparent)]
    Text(#[from] LoadError),
}

impl World {
    /// An ability's text and numbers for an actor, who need not have it. Nothing changes, and
    /// nothing is rolled. A client asks its own world.
    ///
    /// ```
    /// use spellwire::{ActorSpec, Describe, Rules, Seed, World};
    ///
    /// let rules: Rules = r#"
    ///     attributes.Power = 4
    ///     [abilities.Zap]
    ///     values.damage = ["10 + Power", "20 + Power"]
    ///     display = { icon = "zap.png", text = "Deals {value.damage} damage" }
    /// "#
    /// .parse()?;
    /// let (mut world, zap) = (World::new(rules.clone(), Seed(7)), rules.ability("Zap")?);
    /// let mage = world.spawn(ActorSpec::new())?;
    ///
    /// let now = world.describe_ability(mage, zap, Describe::new())?;
    /// assert_eq!(now.display.text(), Some("Deals 14 damage"));
    ///
    /// let how = Describe::new().with_level(2.0).with_text("Inflige {value.damage} dégâts");
    /// let next = world.describe_ability(mage, zap, how)?;
    /// assert_eq!(next.display.text(), Some("Inflige 24 dégâts"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// See [`DescribeError`].
    pub fn describe_ability(
        &self,
        actor: ActorId,
        ability: AbilityId,
        how: Describe<'_>,
    ) -> Result<AbilityDescription, DescribeError> {
        self.check().id(ability)?;
        let def = &self.rules.defs().abilities[ability.index()];
        let level = how
            .level
            .or(self.check().body(actor)?.level_of(ability))
            .unwrap_or(1.0);
        let subjects = Subjects::of(actor).with_ability(ability);
        let subjects = how.target.map_or(subjects, |it| subjects.with_target(it));
        let mut reader = self.reader(subjects, level, how)?;
        reader.keep_slots(def.slots, Some(0.0));
        let (cast, range) = steps::follow(&def.steps, &mut reader);
        let cooldown = def.cooldown.as_ref();
        Ok(AbilityDescription {
            display: self.filled_in(ability.into(), &reader, how)?,
            level,
            values: def
                .values
                .iter()
                .map(|(name, it)| (name.clone(), reader.number(it)))
                .collect(),
            cost: def
                .cost
                .iter()
                .map(|(id, it)| (*id, reader.number(it)))
                .collect(),
            cooldown: cooldown.and_then(|it| reader.number(&it.time)),
            charges: cooldown.and_then(|it| reader.number(it.charges.as_ref()?)),
            cast,
            range,
        })
    }

    /// An effect's text and numbers, as if the actor applied one stack to itself: for an item or a
    /// talent that it does not have yet.
    ///
    /// # Errors
    /// See [`DescribeError`].
    pub fn describe_effect(
        &self,
        actor: ActorId,
        effect: EffectId,
        how: Describe<'_>,
    ) -> Result<EffectDescription, DescribeError> {
        self.check().id(effect)?;
        self.check().actor(actor)?;
        let (def, level) = (
            &self.rules.defs().effects[effect.index()],
            how.level.unwrap_or(1.0),
        );
        let mut reader = self.reader(Subjects::of(actor).with_target(actor), level, how)?;
        reader.keep_slots(def.slots, None);
        for (slot, param) in def.params.iter().enumerate() {
            reader.kept[slot] = param.default.as_ref().and_then(|it| reader.number(it));
        }
        for capture in def.captures.iter() {
            reader.kept[capture.slot.index()] = reader.value(&capture.expr);
        }
        self.effect_description(effect, level, &reader, how)
    }

    /// The text and numbers of an effect on an actor, with its own source, level, stacks,
    /// parameters and snapshots.
    ///
    /// # Errors
    /// See [`DescribeError`].
    pub fn describe_instance(
        &self,
        instance: EffectHandle,
        how: Describe<'_>,
    ) -> Result<EffectDescription, DescribeError> {
        let place = self
            .store
            .find_instance(instance)
            .ok_or(WorldError::NoSuchInstance(instance))?;
        let it = &self.store.instances[place];
        let level = how.level.unwrap_or(it.level);
        let mut reader = self.reader(Subjects::of(it.holder).with_target(it.holder), level, how)?;
        let slots = self.rules.defs().effects[it.effect.index()].slots;
        let kept = self.store.values.slice(it.vars, slots.count()).iter();
        reader.kept = kept.map(|&it| Some(it).filter(|it| !it.is_nan())).collect();
        reader.instance = Some(it);
        self.effect_description(it.effect, level, &reader, how)
    }

    /// An attribute's `display`, with its `text` filled in for an actor.
    ///
    /// # Errors
    /// See [`DescribeError`].
    pub fn describe_attribute(
        &self,
        actor: ActorId,
        attribute: AttributeId,
        how: Describe<'_>,
    ) -> Result<DisplayTable, DescribeError> {
        self.check().id(attribute)?;
        self.describe_plain(actor, attribute.into(), how)
    }

    /// An archetype's `display`, with its `text` filled in for an actor.
    ///
    /// # Errors
    /// See [`DescribeError`].
    pub fn describe_archetype(
        &self,
        actor: ActorId,
        archetype: ArchetypeId,
        how: Describe<'_>,
    ) -> Result<DisplayTable, DescribeError> {
        self.check().id(archetype)?;
        self.describe_plain(actor, archetype.into(), how)
    }

    /// These read nothing but the actor, which a client's view may know and its world not.
    fn describe_plain(
        &self,
        actor: ActorId,
        of: Definition,
        how: Describe<'_>,
    ) -> Result<DisplayTable, DescribeError> {
        if how.view.is_none() {
            self.check().actor(actor)?;
        }
        self.filled_in(of, &self.reader(Subjects::of(actor), 1.0, how)?, how)
    }

    fn reader<'a>(
        &'a self,
        subjects: Subjects<'a>,
        level: f64,
        how: Describe<'a>,
    ) -> Result<Reader<'a>, WorldError> {
        self.check().finite("level", level)?;
        Ok(Reader::new(
            self,
            how.view.unwrap_or(self),
            subjects.with_level(level),
        ))
    }

    fn effect_description(
        &self,
        effect: EffectId,
        level: f64,
        reader: &Reader,
        how: Describe<'_>,
    ) -> Result<EffectDescription, DescribeError> {
        let def = &self.rules.defs().effects[effect.index()];
        let of_attributes = def
            .modifiers
            .iter()
            .map(|it| (self.rules.name(it.attribute), it.operation, &it.value));
        let subjects = self
            .rules
            .shown(effect.into())
            .into_iter()
            .flat_map(|it| &it.modified);
        let of_abilities = subjects
            .zip(&def.ability_modifiers)
            .map(|(subject, it)| (subject.as_str(), it.operation, &it.value));
        let modifiers = of_attributes
            .chain(of_abilities)
            .map(|(subject, operation, value)| ModifierDescription {
                subject: subject.into(),
                operation,
                value: reader.number(value),
            });
        Ok(EffectDescription {
            display: self.filled_in(effect.into(), reader, how)?,
            level,
            params: def
                .params
                .iter()
                .map(|it| it.name.clone())
                .zip(reader.kept.iter().copied())
                .collect(),
            duration: match &def.lifetime {
                Lifetime::Instant => None,
                Lifetime::Timed(time) => reader.number(time),
                Lifetime::Infinite => Some(f64::INFINITY),
            },
            period: def.period.as_ref().and_then(|it| reader.number(it)),
            modifiers: modifiers.collect(),
        })
    }

    fn filled_in(
        &self,
        of: Definition,
        reader: &Reader,
        how: Describe<'_>,
    ) -> Result<DisplayTable, DescribeError> {
        let given = how
            .text
            .map(|text| self.rules.template(of, text))
            .transpose()?;
        let mut table = self.rules.display(of).clone();
        if let Some(template) = given
            .as_ref()
            .or(self.rules.shown(of).and_then(|it| it.text.as_ref()))
        {
            let parts = template
                .parts
                .iter()
                .map(|(before, it)| before.clone() + &reader.shown(it));
            let text = parts.collect::<String>() + &template.end;
            table.0.insert("text".into(), DisplayValue::Text(text));
        }
        Ok(table)
    }
}
