//! The match's phase as a Bevy state, and the entities that hold a phase.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_state::prelude::*;
use spellwire::{PhaseId, Rules, TaskId};

use crate::{Error, Spellwire};

/// The phase of the match, by its name in the rules. Only the plugin sets it.
///
/// `OnEnter` and `OnExit` run within the tick, for each phase in turn, even one that is passed at
/// once. A game's own enum can follow it as a `ComputedStates`.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_state::prelude::*, bevy_spellwire::prelude::*};
/// const GAMEPLAY: Phase = Phase::named("Gameplay");
/// App::new().add_systems(OnEnter(GAMEPLAY), || println!("Fight!"));
/// ```
#[derive(States, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Phase(Cow<'static, str>);

impl Phase {
    /// No match is running, or a client has yet to connect.
    pub const NONE: Self = Self::named("");

    /// The phase of this name.
    pub const fn named(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0
    }

    pub(crate) fn of(rules: &Rules, phase: PhaseId) -> Self {
        Self(rules.name(phase).to_owned().into())
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Holds a phase until the component is removed or its entity despawned.
///
/// Add it before the phase comes, because a phase that nothing holds is passed at once. If the
/// phase is left by force, the plugin removes the component. On a client, the server is told that
/// loading is done once the client is connected and has no task for the first phase.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_discard = complete)]
#[must_use]
pub struct PhaseTask {
    phase: Phase,
    text: Cow<'static, str>,
    timeout: Option<Duration>,
}

/// Marks a task that the world knows.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Registered;

impl PhaseTask {
    /// A task with its line for a loading screen.
    pub fn new(phase: Phase, text: impl Into<Cow<'static, str>>) -> Self {
        Self {
            phase,
            text: text.into(),
            timeout: None,
        }
    }

    /// Aborts the match if the task is still there this long after its phase began.
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// The phase that it holds.
    pub fn phase(&self) -> &Phase {
        &self.phase
    }

    /// Its line for a loading screen.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn register(&self, entity: Entity, spellwire: &mut Spellwire) -> Result<(), Error> {
        let game = spellwire.require_server()?.world_mut();
        let phase = game.rules().phase(self.phase.name())?;
        let timeout = self.timeout.map(Into::into);
        Ok(game.add_task(task_id(entity), phase, &self.text, timeout)?)
    }
}

fn task_id(entity: Entity) -> TaskId {
    TaskId(entity.to_bits())
}

pub(crate) fn enter(world: &mut World, phase: Phase) {
    if *world.resource::<State<Phase>>() != phase {
        world.insert_resource(NextState::Pending(phase));
        world.run_schedule(StateTransition);
    }
}

/// Gives the server's world the new tasks, and takes away those that it has dropped.
pub(crate) fn register_tasks(
    mut tasks: Query<(Entity, &PhaseTask, Has<Registered>)>,
    mut spellwire: ResMut<Spellwire>,
    mut commands: Commands,
) {
    for (entity, task, is_registered) in &mut tasks {
        if is_registered {
            let mut open = spellwire.world().into_iter().flat_map(|game| game.tasks());
            if !open.any(|task| task.id() == task_id(entity)) {
                commands.entity(entity).try_remove::<PhaseTask>();
            }
        } else if let Err(error) = task.register(entity, &mut spellwire) {
            commands.entity(entity).try_remove::<PhaseTask>();
            commands.queue(move |world: &mut World| error.report(entity, world));
        } else {
            commands.entity(entity).try_insert(Registered);
        }
    }
}

pub(crate) fn finish_loading(tasks: Query<&PhaseTask>, mut spellwire: ResMut<Spellwire>) {
    let first = spellwire
        .rules()
        .map(|rules| rules.name(PhaseId::from_index(0)));
    if !tasks.iter().any(|task| Some(task.phase.name()) == first)
        && let Some(client) = spellwire.client_mut()
        && *client.status() == spellwire_net::ClientStatus::Connected
    {
        client.finish_loading();
    }
}

fn complete(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut spellwire) = world.get_resource_mut::<Spellwire>() {
        // It fails only if the world has dropped the task, or never had it.
        let _ = spellwire
            .world_mut()
            .map(|game| game.complete_task(task_id(entity)));
    }
    world.commands().entity(entity).try_remove::<Registered>();
}
