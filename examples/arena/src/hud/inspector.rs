//! Explains the attributes, tags and effects of the fighter that the cursor last touched.

use std::fmt::{self, Write};

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{ActorId, Explanation, Replicate};

use super::{label, panel, shown};
use crate::controls::Cursor;
use crate::game::Fighter;
use crate::palette;

const REACH: f32 = 1.5;

#[derive(Component, Default)]
struct Inspector {
    is_open: bool,
    selected: Option<Entity>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build)
        .add_systems(Update, (select, show).chain());
}

fn build(mut commands: Commands) {
    let node = Node {
        position_type: PositionType::Absolute,
        right: px(12),
        top: px(68),
        width: px(440),
        padding: UiRect::all(px(12)),
        ..default()
    };
    commands.spawn((
        Inspector::default(),
        panel(node, palette::EDGE),
        GlobalZIndex(1),
        children![label("", 12.0, palette::TEXT)],
    ));
}

fn select(
    mut inspector: Single<&mut Inspector>,
    fighters: Query<(Entity, &Transform, Has<LocalActor>), With<Fighter>>,
    keys: Res<ButtonInput<KeyCode>>,
    cursor: Res<Cursor>,
) {
    inspector.is_open ^= keys.just_pressed(KeyCode::KeyI);
    let touched = fighters
        .iter()
        .find(|(_, place, _)| place.translation.xy().distance(cursor.point) < REACH);
    let kept = inspector.selected.and_then(|it| fighters.get(it).ok());
    let own = fighters.iter().find(|&(.., is_own)| is_own);
    inspector.selected = touched
        .or(kept)
        .or(own)
        .map(|(it, ..)| it)
        .filter(|_| inspector.is_open);
}

fn show(
    panel: Single<(&Inspector, &Children, &mut Visibility)>,
    mut texts: Query<&mut Text>,
    fighters: Fighters,
    spellwire: Res<Spellwire>,
) {
    let (inspector, children, mut visibility) = panel.into_inner();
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
    visibility.set_if_neq(shown(!page.is_empty()));
    if let Ok(mut text) = texts.get_mut(children[0]) {
        text.set_if_neq(Text(page));
    }
}

type Fighters<'w, 's> = Query<'w, 's, (&'static Fighter, &'static Attributes, &'static Tags)>;

struct Page<'a, 'w, 's> {
    entity: Entity,
    fighters: &'a Fighters<'w, 's>,
    spellwire: &'a Spellwire,
}

impl Page<'_, '_, '_> {
    fn write(&self, page: &mut String) -> fmt::Result {
        let Ok((fighter, attributes, tags)) = self.fighters.get(self.entity) else {
            return Ok(());
        };
        writeln!(
            page,
            "{fighter}  (point at a fighter to inspect it)\n\nATTRIBUTES"
        )?;
        let known = attributes.iter().filter(|&(name, _)| self.is_known(name));
        for pair in Vec::from_iter(known).chunks(2) {
            let cells = pair
                .iter()
                .map(|(name, value)| format!("{name:<20}{value:>6.1}"));
            writeln!(page, "{}", Vec::from_iter(cells).join("   "))?;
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
            || matches!(name, Some("MaxHealth" | "MoveSpeed"))
    }

    fn name(&self, actor: ActorId) -> String {
        let found = self
            .spellwire
            .entity(actor)
            .and_then(|it| self.fighters.get(it).ok());
        found.map_or_else(|| actor.to_string(), |(fighter, ..)| fighter.to_string())
    }
}
