//! Lightning between two fighters. It follows casts and cues, and decides nothing.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use crate::controls::Cursor;
use crate::palette;

const ZAP_SECONDS: f32 = 0.42;

#[derive(Component)]
struct Zap {
    ends: [Entity; 2],
    life: Timer,
}

/// Until then, a fighter's hits are lightning. Later ones are the ticks of its debuff.
#[derive(Component)]
struct ChargedUntil(f32);

pub fn plugin(app: &mut App) {
    app.add_observer(charge)
        .add_observer(strike)
        .add_systems(Update, crackle);
}

fn zap(from: Entity, to: Entity) -> Zap {
    Zap {
        ends: [from, to],
        life: Timer::from_seconds(ZAP_SECONDS, TimerMode::Once),
    }
}

fn is_lightning(ability: &str) -> bool {
    matches!(ability, "Electrocute" | "Shock")
}

fn charge(
    cast: On<CastStarted>,
    own: Query<(), With<LocalActor>>,
    (cursor, time): (Res<Cursor>, Res<Time>),
    mut commands: Commands,
) {
    if is_lightning(&cast.ability) {
        let until = time.elapsed_secs() + cast.time.as_secs_f32() + ZAP_SECONDS;
        commands.entity(cast.entity).insert(ChargedUntil(until));
        if let Some(victim) = cursor.victim.filter(|_| own.contains(cast.entity)) {
            commands.spawn(zap(cast.entity, victim));
        }
    }
}

fn strike(
    cue: On<Cue>,
    charged: Query<&ChargedUntil>,
    spellwire: Res<Spellwire>,
    time: Res<Time>,
    mut commands: Commands,
) {
    if cue.name == "Cue.Damage"
        && let Some(caster) = cue.instigator
        && let Some((rules, ability)) = spellwire.rules().zip(cue.context.ability())
        && is_lightning(rules.name(ability))
        && charged
            .get(caster)
            .is_ok_and(|it| time.elapsed_secs() < it.0)
    {
        commands.spawn(zap(caster, cue.entity));
    }
}

fn crackle(
    mut zaps: Query<(Entity, &mut Zap)>,
    places: Query<&Transform>,
    time: Res<Time>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    for (entity, mut zap) in &mut zaps {
        if let Ok(ends) = places.get_many(zap.ends) {
            let [from, to] = ends.map(|place| place.translation.xy());
            let across = (to - from).normalize_or_zero().perp();
            for (strand, color) in [
                (0.0, palette::LIGHTNING),
                (7.0, palette::TEXT.with_alpha(0.5)),
            ] {
                let flicker = (time.elapsed_secs() * 20.0).floor() + strand;
                let kink = |step: u8| {
                    let along = f32::from(step) / 14.0;
                    let noise = (f32::from(step).powi(2) * 1.7 + flicker * 2.3).sin();
                    from.lerp(to, along) + across * noise * (along * (1.0 - along)).sqrt()
                };
                gizmos.linestrip_2d((0..=14).map(kink), color);
            }
        }
        if zap.life.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
