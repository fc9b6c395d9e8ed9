//! Gameplay attributes, effects, abilities and match phases, written as data.
//!
//! Load [`Rules`] from TOML, put actors in a [`World`], and step it. This crate needs no threads,
//! clock, files or network to do that. `spellwire-net` adds an authoritative server and
//! predicting clients, and `bevy_spellwire` a Bevy plugin.
//!
//! ```
//! use spellwire::{EventKind, Rules, Seed, World};
//!
//! let rules: Rules = r#"
//!     attributes.Health = { base = 100, min = 0 }
//!     attributes.Mana = 50
//!     archetypes = { Mage.abilities = ["Ignite"], Goblin = {} }
//!
//!     [effects.Burn]
//!     duration = "3s"
//!     period = "1s"
//!     modifiers = [{ attribute = "Health", add = -5 }]
//!
//!     [abilities.Ignite]
//!     cost = { Mana = 10 }
//!     steps = [{ target = "actor", range = 30 }, { apply = "Burn", on = "targets" }]
//! "#
//! .parse()?;
//!
//! let mut world = World::new(rules.clone(), Seed(7));
//! let mage = world.spawn(rules.archetype("Mage")?)?;
//! let goblin = world.spawn(rules.archetype("Goblin")?)?;
//!
//! world.activate(mage, rules.ability("Ignite")?, goblin)?;
//! for _ in 0..180 {
//!     for event in world.step() {
//!         if let EventKind::Expired { .. } = event.kind {
//!             assert_eq!(event.display(&rules).to_string(), "#1: Burn expired");
//!         }
//!     }
//! }
//! assert_eq!(world.value(goblin, rules.attribute("Health")?)?, 80.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Effects from the game
//!
//! [`World::apply`] takes an effect's id, or an [`EffectSpec`] with a source, a level, parameters
//! and a [`Context`]. A lasting effect gives an [`EffectHandle`], and [`World::explain`] shows how
//! a value came about.
//!
//! ```
//! # use spellwire::{ActorSpec, EffectSpec, Rules, Seed, World};
//! let rules: Rules = r#"
//!     attributes.Armor = 10
//!     effects.Ring = { duration = "infinite", modifiers = [{ attribute = "Armor", add = "level" }] }
//! "#
//! .parse()?;
//! let mut world = World::new(rules.clone(), Seed(7));
//! let knight = world.spawn(ActorSpec::new())?;
//!
//! let ring = EffectSpec::new(rules.effect("Ring")?).with_level(3.0);
//! let left = world.apply(knight, &ring)?.handle().expect("it lasts");
//! world.apply(knight, &ring)?;
//! world.remove(left)?;
//!
//! let armor = world.explain(knight, rules.attribute("Armor")?)?;
//! assert_eq!(armor.to_string(), "Armor = 13\n  base 10\n  add 3 from Ring by #0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | Load a file, a folder or several strings | [`Rules::load`], [`Rules::builder`] |
//! | Load from an engine's assets, an archive or the web | [`FetchedFiles`] |
//! | Use abilities, and send target data | [`World::activate`], [`World::aim`], [`Target`], [`Command`] |
//! | Apply an effect to a crowd | [`World::apply_to_each`] |
//! | Draw a user interface | [`World::effects`], [`World::cooldown`], [`World::casts`], [`World::why_not`], [`Why`] |
//! | Fill in a tooltip | [`World::describe_ability`], [`World::describe_instance`], [`Rules::display`] |
//! | React to what happens | [`Event`], [`Report`] for changes of values, [`Observers`] and [`Delegate`] for callbacks |
//! | Run a match | [`World::phase`], [`World::add_task`], [`World::tasks`] |
//! | Fly projectiles yourself | [`World::hand_over_emits`], [`World::make`] |
//! | Say where actors are | [`World::set_position`], or your own [`Space`] |
//! | Add functions, steps and target checks | [`Extensions`] |
//! | Ask a formula, or play a priority list | [`Rules::query`], [`Bot`] |
//! | Save, load and reload | [`save`], [`World::reload`] |

mod command;
mod context;
mod describe;
mod engine;
mod event;
mod extension;
mod formula;
mod id;
pub mod import;
#[doc(hidden)]
pub mod internals;
mod lang;
pub mod limits;
pub mod live;
mod load;
mod priority;
mod query;
mod rules;
mod source;
mod space;
mod spec;
#[allow(missing_docs, reason = "it is exported through `internals` alone")]
mod state;
mod store;
mod stored;
mod time;
mod vm;
mod world;

pub use command::{Action, Command, Hit, Target};
pub use context::{Context, FieldError, FieldValue};
pub use describe::{
    AbilityDescription, Describe, DescribeError, EffectDescription, ModifierDescription, Rounded,
};
pub use event::{
    Audience, Binding, Delegate, Detail, Drain, Emitted, Event, EventKind, EventSubject, EventType,
    Fault, FaultKind, Latch, MessageId, Observers, Refusal, Rejection, Report, Shot, Why,
};
pub use extension::{Call, Extensions, Orders};
pub use formula::Reading;
pub use id::{
    AbilityId, ActorId, ArchetypeId, AttributeId, EffectHandle, EffectId, FieldId, PhaseId,
    PredictionKey, Seed, ShotId, ShotKind, TagId, TaskId, Team,
};
pub use load::{FetchedFiles, RulesBuilder, Wanted};
pub use priority::{Bot, Priority};
pub use query::{Query, Subjects, View};
pub use rules::{
    Definition, DisplayTable, DisplayValue, FieldKind, Link, LinkKind, Named, Operation, Replicate,
    Rules, Runs, UnknownName,
};
pub use source::diagnostic::{Diagnostic, LoadError};
pub use source::files::Sources;
pub use space::{Body, Space, Up, Vec3, Wall, WallHit};
pub use spec::{ActorSpec, Applicable, EffectSpec};
pub use store::Task;
pub use stored::{record, save};
pub use time::{Tick, TickRate, Time};
pub use world::{
    ActiveCast, ActiveEffect, Application, Cooldown, Denial, EffectSummary, Explanation,
    ModifierLine, OwnerState, Predictor, Response, StepEvents, World, WorldError,
};
