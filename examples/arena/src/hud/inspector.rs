//! Explains the attributes, tags and effects of the actor that the cursor last touched.

use std::fmt::{self, Write};

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{ActorId, Explanation, Replicate};

use super::{Screen, label};
use crate::controls::Cursor;
use crate::display::Look;
use crate::palette;

const WIDTH: f32 = 290.0;
/// How far outside a body the cursor still touches it, in metres.
const REACH: f32 = 0.6;

#[derive(Component, Default)]
struct Inspector {
    is_open: bool,
    selected: Option<Entity>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build)
        .add_systems(Update, (select, show).chain());
}

/// It stands beside the rest, which makes room for it.
fn build(screen: Res<Screen>, mut commands: Commands) {
    let node = Node {
        display: Display::None,
        width: px(WIDTH),
        flex_shrink: 0.0,
        align_items: AlignItems::Start,
        padding: UiRect::all(px(10)),
        border: UiRect::left(px(1)),
        overflow: Overflow::clip(),
        ..default()
    };
    commands.spawn((
        Inspector::default(),
        ChildOf(screen.0),
        node,
        BackgroundColor(palette::PANEL),
        BorderColor::all(palette::EDGE),
        children![label("", 11.0, palette::TEXT)],
    ));
}

fn select(
    mut inspector: Single<&mut Inspector>,
    actors: Query<(Entity, &Pose, &Look, Has<LocalActor>)>,
    keys: Res<ButtonInput<KeyCode>>,
    cursor: Res<Cursor>,
) {
    inspector.is_open ^= keys.just_pressed(KeyCode::KeyI);
    let touched = actors
        .iter()
        .find(|(_, pose, look, _)| pose.position.xy().distance(cursor.point) < look.radius + REACH);
    let kept = inspector.selected.and_then(|it| actors.get(it).ok());
    let own = actors.iter().find(|&(.., is_own)| is_own);
    inspector.selected = touched
        .or(kept)
        .or(own)
        .map(|(it, ..)| it)
        .filter(|_| inspector.is_open);
}

fn show(
    panel: Single<(&Inspector, &Children, &mut Node)>,
    mut texts: Query<&mut Text>,
    fighters: Fighters,
    spellwire: Res<Spellwire>,
) {
    let (inspector, children, node) = panel.into_inner();
    let mut page = String::new();
    if let Some(entity) = inspector.selected {
        // Writing to a string cannot fail.
        let _ = Page {
            entity,
            fighters: &fighters,
            spellwire: &spellwire,
        }
        .write(&mut page);
    }
    let display = if inspector.is_open {
        Display::Flex
    } else {
        Display::None
    };
    node.map_unchanged(|it| &mut it.display).set_if_neq(display);
    if let Ok(mut text) = texts.get_mut(children[0]) {
        text.set_if_neq(Text(page));
    }
}

type Fighters<'w, 's> = Query<'w, 's, (&'static Look, &'static Attributes, &'static Tags)>;

struct Page<'a, 'w, 's> {
    entity: Entity,
    fighters: &'a Fighters<'w, 's>,
    spellwire: &'a Spellwire,
}

impl Page<'_, '_, '_> {
    fn write(&self, page: &mut String) -> fmt::Result {
        let Ok((look, attributes, tags)) = self.fighters.get(self.entity) else {
            return Ok(());
        };
        writeln!(page, "{} (point at another)\n\nATTRIBUTES", look.name)?;
        let known = attributes.iter().filter(|&(name, _)| self.is_known(name));
        for pair in Vec::from_iter(known).chunks(2) {
            let cells = pair
                .iter()
                .map(|(name, value)| format!("{name:<11.11}{value:>8.1}"));
            writeln!(page, "{}", Vec::from_iter(cells).join("  "))?;
        }

        writeln!(page, "\nWHY")?;
        let explained =
            Vec::from_iter(attributes.iter().filter_map(|(name, _)| self.explain(name)));
        if explained.is_empty() {
            writeln!(
                page,
                "The server tells other players only the values above."
            )?;
        }
        for it in explained.iter().filter(|it| self.is_notable(it)) {
            writeln!(page, "{}", it.display_with(|actor| self.name(actor)))?;
        }

        writeln!(page, "\nTAGS")?;
        let tags = Vec::from_iter(tags.iter().map(|(tag, count)| format!("{tag} x{count}")));
        writeln!(
            page,
            "{}",
            if tags.is_empty() {
                "none".into()
            } else {
                tags.join(", ")
            }
        )?;

        write!(page, "\nEFFECTS")?;
        for effect in self.spellwire.effects(self.entity) {
            write!(page, "\n{} x{}", effect.name, effect.stacks)?;
            if let Some(left) = effect.remaining {
                write!(page, ", {:.1} s left", left.as_secs_f32())?;
            }
        }
        Ok(())
    }

    /// A client reads 0 for what the server keeps from it.
    fn is_known(&self, name: &str) -> bool {
        let Some(rules) = self.spellwire.rules() else {
            return false;
        };
        let Ok(attribute) = rules.attribute(name) else {
            return false;
        };
        let client = self.spellwire.client();
        !rules.is_meta(attribute)
            && client.is_none_or(|client| match rules.replicate(attribute) {
                Replicate::All => true,
                Replicate::Owner => client.actor() == self.spellwire.actor(self.entity),
                _ => false,
            })
    }

    fn explain(&self, name: &str) -> Option<Explanation> {
        let world = self.spellwire.world()?;
        let actor = self.spellwire.actor(self.entity)?;
        world
            .explain(actor, world.rules().attribute(name).ok()?)
            .ok()
    }

    /// Whatever an effect or a bound changes, and the two attributes that a player feels most.
    fn is_notable(&self, it: &Explanation) -> bool {
        let name = self.spellwire.rules().map(|rules| rules.name(it.attribute));
        !it.modifiers.is_empty()
            || it.unbounded != it.value
            || matches!(name, Some("MaxHealth" | "Speed"))
    }

    fn name(&self, actor: ActorId) -> String {
        let found = self
            .spellwire
            .entity(actor)
            .and_then(|it| self.fighters.get(it).ok());
        found.map_or_else(|| actor.to_string(), |(look, ..)| look.name.clone())
    }
}
