from typing import Annotated

from typer import Argument, Option

from tactful.cli import options
from tactful.cli.train import tuning


def command(
    corpus: Annotated[list[str], Argument(metavar="RUN...", help="Dialogues whose turns have skills.")],
    out: tuning.Out,
    model: tuning.Base = None,
    held_out: Annotated[
        str | None, Option(metavar="CORPUS", help="Report the loss on its replies, before and after.")
    ] = None,
    held_out_count: Annotated[int, Option(min=1, help="Held-out dialogues, drawn at random.")] = 50,
    framework: options.Framework = None,
    preset: tuning.Preset = "laptop",
    count: Annotated[int | None, Option(min=1, help="Dialogues, drawn at random. [default: all]")] = None,
    epochs: tuning.Epochs = None,
    rank: tuning.Rank = None,
    learning_rate: tuning.LearningRate = None,
    batch_size: tuning.BatchSize = None,
    max_tokens: tuning.MaxTokens = None,
    config: options.Config = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Fine-tune a model on generated dialogues to plan and reply in one pass."""
    import json

    from tactful.assemble import Assembly
    from tactful.config import load_settings
    from tactful.corpora import load
    from tactful.eval.intervals import Estimate
    from tactful.eval.tables import shown
    from tactful.training.presets import recipe_for
    from tactful.training.targets import sample

    settings = load_settings(config, model=model, framework=framework, seed=seed)
    recipe = recipe_for(
        preset,
        settings,
        epochs=epochs,
        rank=rank,
        learning_rate=learning_rate,
        batch_size=batch_size,
        max_tokens=max_tokens,
    )
    assembly = Assembly(settings)
    tests = sample(load(held_out), held_out_count, settings.seed) if held_out else []
    from tactful.training.supporter import train_supporter

    if not (card := train_supporter(corpus, out, recipe, assembly, count, tests)):
        return
    lines = [tuning.summary(card, out)]
    if losses := card.details.get("held_out"):
        before, after, change = (
            shown(Estimate(**losses[name]), ".3f") for name in ("before", "after", "change")
        )
        lines.append(f"Held-out loss a token: {before} before, {after} after, a change of {change}.")
    lines.append(f"Use it with: --model {out}")
    print(json.dumps({"out": str(out), **card.details}) if as_json else "\n".join(lines))
