//! A world on the embedded ruleset, asked by name.

use spellwire::{
    ActorId, ActorSpec, EffectSpec, Event, EventKind, Operation, Rules, Seed, Target, Team, World,
};

pub type Values<'a> = &'a [(&'a str, f64)];

pub struct Arena {
    pub rules: Rules,
    pub world: World,
}

impl Arena {
    /// `Fixed` sets attributes, derived ones too.
    pub fn with_fixed(fixed: &[Values<'_>]) -> Self {
        let mut builder = Rules::builder().path(concat!(env!("CARGO_MANIFEST_DIR"), "/rpg"));
        for (index, values) in fixed.iter().enumerate() {
            let modifier =
                |(name, value): &_| format!("{{ attribute = '{name}', override = {value} }},");
            let modifiers: String = values.iter().map(modifier).collect();
            let text =
                format!("[effects.Fixed{index}]\nduration = 'infinite'\nmodifiers = [{modifiers}]");
            builder = builder.text(format!("fixed{index}.toml"), text);
        }
        let rules = builder.build().unwrap();
        let world = World::new(rules.clone(), Seed(1));
        Self { rules, world }
    }

    pub fn new() -> Self {
        Self::with_fixed(&[])
    }

    pub fn spec(&self, archetype: &str) -> ActorSpec {
        let team = Team(if archetype == "Player" { 1 } else { 2 });
        ActorSpec::from(self.rules.archetype(archetype).unwrap()).with_team(team)
    }

    pub fn spawn(&mut self, archetype: &str) -> ActorId {
        self.world.spawn(self.spec(archetype)).unwrap()
    }

    pub fn fixed(&mut self, index: usize) -> ActorId {
        let effect = self.rules.effect(&format!("Fixed{index}")).unwrap();
        self.world
            .spawn(ActorSpec::new().with_effect(effect, 1.0))
            .unwrap()
    }

    pub fn value(&self, actor: ActorId, name: &str) -> f64 {
        let reading = spellwire::Reading::Current(self.rules.attribute(name).unwrap());
        spellwire::View::read(&self.world, actor, reading)
    }

    pub fn add(&mut self, actor: ActorId, name: &str, value: f64) {
        let attribute = self.rules.attribute(name).unwrap();
        self.world
            .modify(actor, attribute, Operation::Add, value)
            .unwrap();
    }

    pub fn apply(&mut self, effect: &str, by: ActorId, on: ActorId, params: Values<'_>) {
        let spec = EffectSpec::new(self.rules.effect(effect).unwrap()).with_source(by);
        let spec = params
            .iter()
            .fold(spec, |spec, &(name, value)| spec.with_param(name, value));
        self.world.apply(on, spec).unwrap();
    }

    pub fn activate(&mut self, actor: ActorId, ability: &str, target: Target) {
        self.world
            .activate(actor, self.rules.ability(ability).unwrap(), target)
            .unwrap();
    }

    /// Each hit's damage and its flags `blocked` and `critical`, up to `seconds` from now.
    pub fn hits(&mut self, seconds: f64) -> Vec<(f64, bool, bool)> {
        let mut events: Vec<Event> = self.world.drain_events().collect();
        for _ in 0..(seconds * 60.0) as u32 {
            events.extend(self.world.step());
        }
        let rules = &self.rules;
        let hit = |event: Event| match event.kind {
            EventKind::Cue {
                cue,
                value,
                context,
            } if rules.name(cue) == "Cue.Damage" => {
                let flag = |name| context.flag(rules, rules.field(name).unwrap());
                Some((value, flag("blocked"), flag("critical")))
            }
            EventKind::Error(fault) => panic!("{fault}"),
            _ => None,
        };
        events.into_iter().filter_map(hit).collect()
    }

    #[track_caller]
    pub fn expect(&self, actor: ActorId, values: Values<'_>) {
        for &(name, expected) in values {
            let value = self.value(actor, name);
            assert!(
                (value - expected).abs() < 1e-9,
                "{name} is {value}, not {expected}"
            );
        }
    }
}
