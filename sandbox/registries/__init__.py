"""Package registries: `build` records what they answer, and a run's door replays it."""
