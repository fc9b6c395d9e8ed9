//! The tooltip of whatever button or icon is under the cursor, with its numbers as they are now.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{AbilityDescription, Describe, Rounded, Rules};

use super::{buffs, errors, label, panel, shown};
use crate::controls::Cursor;
use crate::display::{self, Aims, Look};
use crate::palette;

const WIDTH: f32 = 300.0;
/// How far it keeps from the cursor, in pixels.
const GAP: f32 = 44.0;

/// What a node's tooltip is about.
#[derive(Component)]
#[require(Interaction)]
pub enum Tip {
    /// A slot of the action bar.
    Slot(usize),
    /// An effect on an actor.
    Effect(Entity, String),
}

/// Its children are a title, facts, a text and a warning.
#[derive(Component)]
struct Tooltip;

type Lines = [String; 4];

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build)
        .add_systems(Update, (write, place));
}

fn build(mut commands: Commands) {
    let node = Node {
        position_type: PositionType::Absolute,
        flex_direction: FlexDirection::Column,
        row_gap: px(4),
        width: px(WIDTH),
        padding: UiRect::all(px(10)),
        ..default()
    };
    let lines = children![
        label("", 16.0, palette::GOLD),
        label("", 12.0, palette::FAINT),
        label("", 13.0, palette::TEXT),
        label("", 12.0, palette::HOSTILE),
    ];
    commands.spawn((
        Tooltip,
        panel(node, palette::EDGE),
        Visibility::Hidden,
        GlobalZIndex(1),
        lines,
    ));
}

fn write(
    tooltip: Single<(&Children, &mut Visibility), With<Tooltip>>,
    tips: Query<(&Tip, &Interaction)>,
    mut texts: Query<(&mut Text, &mut Node)>,
    (own, looks): (Query<Entity, With<LocalActor>>, Query<&Look>),
    (spellwire, cursor): (Res<Spellwire>, Res<Cursor>),
) {
    let hovered = tips.iter().find(|it| *it.1 != Interaction::None);
    let lines = hovered.and_then(|(tip, _)| match tip {
        &Tip::Slot(index) => {
            let own = own.single().ok()?;
            let slot = looks.get(own).ok()?.slots.get(index)?;
            of_ability(&spellwire, own, slot.current(&spellwire, own), &cursor)
        }
        Tip::Effect(actor, effect) => of_effect(&spellwire, *actor, effect, &looks),
    });
    let (children, mut visibility) = tooltip.into_inner();
    visibility.set_if_neq(shown(lines.is_some()));
    for (child, line) in children.iter().zip(lines.into_iter().flatten()) {
        if let Ok((mut text, node)) = texts.get_mut(child) {
            let display = if line.is_empty() {
                Display::None
            } else {
                Display::Flex
            };
            node.map_unchanged(|it| &mut it.display).set_if_neq(display);
            text.set_if_neq(Text(line));
        }
    }
}

fn place(mut node: Single<&mut Node, With<Tooltip>>, window: Single<&Window>) {
    if let Some(at) = window.cursor_position() {
        node.left = px((at.x - WIDTH / 2.0).min(window.width() - WIDTH).max(0.0));
        (node.top, node.bottom) = if at.y < window.height() / 2.0 {
            (px(at.y + GAP / 2.0), Val::Auto)
        } else {
            (Val::Auto, px(window.height() - at.y + GAP))
        };
    }
}

fn of_ability(spellwire: &Spellwire, own: Entity, ability: &str, cursor: &Cursor) -> Option<Lines> {
    let rules = spellwire.rules()?;
    let about = spellwire
        .describe_ability(own, ability, Describe::new())
        .ok()?;
    let denial = spellwire
        .why_not(own, ability, cursor.aim(Aims::of(rules, ability)))
        .ok()?;
    Some([
        display::ability_title(rules, ability).into(),
        facts(&about, rules),
        about.display.text().unwrap_or_default().into(),
        denial
            .map(|it| errors::wording(it.why(), rules))
            .unwrap_or_default(),
    ])
}

/// An ability's costs, times and range, on one line.
pub fn facts(about: &AbilityDescription, rules: &Rules) -> String {
    let costs = about
        .cost
        .iter()
        .map(|&(pool, cost)| (cost, display::title(rules, pool)));
    let range = about.range.or(about.values.get("range").copied().flatten());
    let rest = [
        (about.cast, "s cast"),
        (about.cooldown, "s cooldown"),
        (about.charges.filter(|&it| it > 1.0), "charges"),
        (range, "m"),
    ];
    let facts = costs.chain(rest).filter_map(|(amount, unit)| {
        Some(format!(
            "{} {unit}",
            Rounded(amount.filter(|&it| it > 0.0)?)
        ))
    });
    Vec::from_iter(facts).join(", ")
}

fn of_effect(
    spellwire: &Spellwire,
    actor: Entity,
    effect: &str,
    looks: &Query<&Look>,
) -> Option<Lines> {
    let (rules, world) = spellwire.rules().zip(spellwire.world())?;
    let effect = rules.effect(effect).ok()?;
    let summary = spellwire
        .effect_summaries(actor)
        .find(|it| it.effect == effect)?;
    let source = summary
        .source
        .and_then(|it| spellwire.entity(it))
        .filter(|&it| it != actor);
    let facts = [
        source
            .and_then(|it| looks.get(it).ok())
            .map(|it| format!("from {}", it.name)),
        buffs::runs_out(&summary).then(|| format!("{:.1} s left", summary.remaining.seconds())),
    ];
    // A client has the instances of its own actor only, so it cannot fill in another's numbers.
    let instance = world
        .effects(spellwire.actor(actor)?)
        .find(|it| it.effect == effect);
    let about =
        instance.and_then(|it| spellwire.describe_instance(it.handle, Describe::new()).ok());
    let plain = rules.display(effect).text().filter(|it| !it.contains('{'));
    Some([
        display::title(rules, effect).into(),
        Vec::from_iter(facts.into_iter().flatten()).join(", "),
        about
            .as_ref()
            .and_then(|it| it.display.text())
            .or(plain)
            .unwrap_or_default()
            .into(),
        String::new(),
    ])
}
