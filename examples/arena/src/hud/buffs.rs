//! Rows of icons for the effects on an actor, each with its stacks and the time that it has left.

use std::cmp::Reverse;

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{self, DisplayValue, EffectId, EffectSummary, Rules};

use super::tooltip::Tip;
use super::{cover, label, row, sweep};
use crate::{display, palette};

#[derive(Component)]
pub struct Tray {
    actor: Entity,
    size: f32,
    /// The effect and the stacks of each icon.
    shown: Vec<(EffectId, u32)>,
}

impl Tray {
    pub fn of(actor: Entity, size: f32) -> (Self, Node) {
        let node = Node {
            flex_wrap: FlexWrap::Wrap,
            row_gap: px(3),
            min_height: px(size),
            ..row(3.0)
        };
        (
            Self {
                actor,
                size,
                shown: Vec::new(),
            },
            node,
        )
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (stock, drain).chain());
}

/// The effects that have a name for players, each once, whoever applied it.
fn named_effects(spellwire: &Spellwire, actor: Entity) -> Vec<EffectSummary> {
    let is_named = |it: &EffectSummary| {
        spellwire
            .rules()
            .is_some_and(|rules| rules.display(it.effect).get("name").is_some())
    };
    let mut effects = Vec::from_iter(spellwire.effect_summaries(actor).filter(is_named));
    effects.sort_by_key(|it| (runs_out(it), it.effect, Reverse(it.remaining)));
    effects.dedup_by(|next, kept| {
        kept.stacks += if next.effect == kept.effect {
            next.stacks
        } else {
            0
        };
        next.effect == kept.effect
    });
    effects
}

pub fn runs_out(effect: &EffectSummary) -> bool {
    effect.remaining < spellwire::Time::LONGEST
}

fn stock(mut trays: Query<(Entity, &mut Tray)>, spellwire: Res<Spellwire>, mut commands: Commands) {
    for (entity, mut tray) in &mut trays {
        let effects = named_effects(&spellwire, tray.actor);
        let wanted = Vec::from_iter(effects.iter().map(|it| (it.effect, it.stacks)));
        if let Some(rules) = spellwire.rules().filter(|_| tray.shown != wanted) {
            let icons = Vec::from_iter(effects.iter().map(|it| icon(rules, &tray, it)));
            commands
                .entity(entity)
                .despawn_children()
                .insert(Children::spawn(SpawnIter(icons.into_iter())));
            tray.shown = wanted;
        }
    }
}

/// The first letters of its name: on red if it harms, on green if it helps for a time, and else on grey.
fn icon(rules: &Rules, tray: &Tray, effect: &EffectSummary) -> impl Bundle + use<> {
    let color = match rules.display(effect.effect).get("harmful") {
        Some(DisplayValue::Bool(true)) => palette::HOSTILE,
        _ if runs_out(effect) => palette::HEALTH,
        _ => palette::EDGE,
    };
    let letters = String::from_iter(display::title(rules, effect.effect).chars().take(2));
    let stacks = if effect.stacks > 1 {
        effect.stacks.to_string()
    } else {
        String::new()
    };
    (
        Tip::Effect(tray.actor, rules.name(effect.effect).into()),
        Node {
            min_width: px(tray.size),
            padding: UiRect::horizontal(px(2)),
            height: px(tray.size),
            border: UiRect::all(px(1)),
            border_radius: BorderRadius::all(px(4)),
            justify_content: JustifyContent::Center,
            ..row(0.0)
        },
        BorderColor::all(color),
        BackgroundColor(color.mix(&palette::NIGHT, 0.45)),
        children![
            (
                Node {
                    left: px(0),
                    ..cover()
                },
                sweep(0.0)
            ),
            label(letters, tray.size * 0.5, palette::TEXT),
            label(stacks, tray.size * 0.5, palette::GOLD),
        ],
    )
}

fn drain(
    trays: Query<(&Tray, &Children)>,
    icons: Query<&Children>,
    mut shades: Query<&mut BackgroundGradient>,
    spellwire: Res<Spellwire>,
) {
    for (tray, children) in &trays {
        for (effect, parts) in named_effects(&spellwire, tray.actor)
            .iter()
            .zip(icons.iter_many(children))
        {
            if let Some(mut shade) = shades.get_mut(parts[0]).ok().filter(|_| runs_out(effect)) {
                let left = effect.remaining.seconds() / effect.duration.seconds();
                shade.set_if_neq(sweep((1.0 - left).clamp(0.0, 1.0) as f32));
            }
        }
    }
}
