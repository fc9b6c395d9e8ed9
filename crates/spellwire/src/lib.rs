//! Gameplay attributes, effects, abilities and match phases, written as data.
