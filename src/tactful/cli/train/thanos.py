from typing import Annotated

from typer import Argument

from tactful.cli import options
from tactful.cli.train import tuning


def command(
    corpus: Annotated[
        list[str], Argument(metavar="CORPUS...", help="Annotations, as from `tactful annotate`.")
    ],
    out: tuning.Out,
    model: tuning.Base = None,
    preset: tuning.Preset = "laptop",
    count: tuning.Count = None,
    epochs: tuning.Epochs = None,
    rank: tuning.Rank = None,
    learning_rate: tuning.LearningRate = None,
    batch_size: tuning.BatchSize = None,
    max_tokens: tuning.MaxTokens = None,
    config: options.Config = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Fine-tune a model to explain the next reply and name its skill."""
    import json

    from tactful.config import load_settings
    from tactful.prompts import Prompts
    from tactful.training.presets import recipe_for

    settings = load_settings(config, model=model, seed=seed)
    recipe = recipe_for(
        preset,
        settings,
        epochs=epochs,
        rank=rank,
        learning_rate=learning_rate,
        batch_size=batch_size,
        max_tokens=max_tokens,
    )
    from tactful.training.thanos import train_thanos

    if card := train_thanos(corpus, out, recipe, Prompts(settings.prompts), count, settings.seed):
        text = f"{tuning.summary(card, out)}\nUse it with: --planner {out}"
        print(json.dumps({"out": str(out), **card.details}) if as_json else text)
