"""LoRA fine-tuning on prompts and answers, with the loss on the answers only."""

import logging
import math
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import dropwhile
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from tactful.errors import InputError
from tactful.extras import needs
from tactful.models import Capabilities, Prompt
from tactful.models.card import CARD
from tactful.runs import digest, progress_bar
from tactful.training.presets import Recipe
from tactful.training.saved import claim

with needs("train", "Fine-tuning"):
    import accelerate
    import peft
    import torch
    import transformers

    from tactful.models.embedded.tokens import Tokens
    from tactful.models.embedded.weights import pick_device, pick_precision

CHECKPOINTS = "checkpoints"
IGNORED = -100

log = logging.getLogger(__name__)


class Example(NamedTuple):
    tokens: list[int]
    labels: list[int]
    """For the last tokens, from the first one that is learned: the token, or IGNORED."""

    @property
    def targets(self) -> int:
        return sum(label != IGNORED for label in self.labels)


class Encoder:
    """Text as the very tokens that the embedded engine will see. It stands in for a model in a `View`."""

    capabilities = Capabilities(prefill=True)

    def __init__(self, base: str) -> None:
        transformers.logging.disable_progress_bar()
        if (Path(base) / "adapter_config.json").exists():
            raise InputError(f"--model {base} is itself an adapter. Name its base model.")
        self._tokenizer = _pretrained(transformers.AutoTokenizer, base)
        self._codec = Tokens(self._tokenizer, None)
        self.render = self._codec.render

    def count_tokens(self, text: str) -> int:
        return len(self._codec.encode(text))

    def example(self, text: str, spans: Sequence[tuple[int, int]]) -> Example:
        """Rendered `text`, with the loss on the tokens that reach into the `spans` of characters."""
        encoded = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        labels = [
            token if any(first < end and start < last for start, end in spans) else IGNORED
            for token, (first, last) in zip(encoded.input_ids, encoded.offset_mapping, strict=True)
        ]
        return Example(encoded.input_ids, list(dropwhile(lambda label: label == IGNORED, labels)))

    def answered(self, prompt: Prompt, answer: str) -> Example:
        """With the loss on `answer`, and on ending there."""
        before = self.render(prompt)
        text = before + self._codec.defused(answer) + self._tokenizer.eos_token
        return self.example(text, [(len(before), len(text))])


def collate(examples: Sequence[Example]) -> dict[str, Any]:
    """Padding goes on the left, so that only the last positions need the costly output layer."""

    def padded(rows: Sequence[list[int]], filler: int) -> Any:
        width = max(map(len, rows))
        return torch.tensor([[filler] * (width - len(row)) + row for row in rows])

    mask = padded([[1] * len(each.tokens) for each in examples], 0)
    labels = padded([[IGNORED, *each.labels] for each in examples], IGNORED)
    return {
        "input_ids": padded([each.tokens for each in examples], 0),
        "attention_mask": mask,
        "position_ids": (mask.cumsum(1) - 1).clamp(min=0),
        "labels": labels,
        "logits_to_keep": labels.shape[1],
    }


@contextmanager
def tuned(
    kind: str, recipe: Recipe, examples: Sequence[Example], out: Path, seed: int
) -> Iterator["Tuner | None"]:
    """Train an adapter into `out`, going on from its checkpoints. The caller then writes the card.

    Under `accelerate launch` every process trains, and all but the first get None.
    """
    processes = accelerate.PartialState(cpu=pick_device("auto").type == "cpu")
    checkpoints = out / CHECKPOINTS / digest([recipe, seed, examples])
    main = processes.is_main_process
    with claim(out, kind) if main else nullcontext():
        if any(each.parent != checkpoints for each in checkpoints.parent.glob("*/*")):
            raise InputError(
                f"{out} holds unfinished training on other data or options. Restore them to resume it, "
                f"delete {checkpoints.parent}, or choose another --out."
            )
        processes.wait_for_everyone()
        tuner = Tuner(recipe, examples, checkpoints, seed)
        tuner.train(show=main)
        if not main:
            yield None
            return
        (out / CARD).unlink(missing_ok=True)  # an earlier model's
        tuner.network.save_pretrained(out, save_embedding_layers=False)
        shutil.copymode(out / "adapter_config.json", out / "adapter_model.safetensors")  # else owner only
        (out / "README.md").unlink(missing_ok=True)  # PEFT's empty model card
        yield tuner
        shutil.rmtree(checkpoints.parent)


class Tuner:
    """A base model with an adapter on every linear layer."""

    def __init__(self, recipe: Recipe, examples: Sequence[Example], checkpoints: Path, seed: int) -> None:
        device = pick_device("auto")
        on_cpu = device.type == "cpu"
        half = (
            torch.cpu._is_avx512_bf16_supported() if on_cpu else pick_precision("auto", device) == "bfloat16"
        )
        transformers.set_seed(seed)
        base = _pretrained(
            transformers.AutoModelForCausalLM, recipe.model, dtype=torch.bfloat16 if half else torch.float32
        )
        adapter = peft.LoraConfig(
            r=recipe.rank, lora_alpha=recipe.alpha, target_modules="all-linear", task_type="CAUSAL_LM"
        )
        self.network = peft.get_peft_model(base, adapter)
        self._recipe, self._checkpoints = recipe, checkpoints
        steps = math.ceil(len(examples) / recipe.batch_size) * recipe.epochs
        arguments = transformers.TrainingArguments(
            output_dir=str(checkpoints),
            num_train_epochs=recipe.epochs,
            learning_rate=recipe.learning_rate,
            warmup_steps=steps // 20,
            per_device_train_batch_size=recipe.batch_size,
            save_steps=min(200, math.ceil(steps / 20)),
            save_total_limit=2,  # an interruption can leave the newest one half written
            logging_steps=1,
            bf16=half,
            use_cpu=on_cpu,
            dataloader_pin_memory=device.type == "cuda",
            ddp_find_unused_parameters=False,
            remove_unused_columns=False,
            disable_tqdm=True,
            report_to="none",
            seed=seed,
        )
        self._trainer = _Trainer(self.network, arguments, data_collator=collate, train_dataset=examples)
        self._trainer.epoch_decay = recipe.epoch_decay
        self._trainer.remove_callback(transformers.PrinterCallback)

    def train(self, show: bool) -> None:
        # A checkpoint's state is written last, so one that has it is whole.
        states = [
            each
            for each in self._checkpoints.glob("*/trainer_state.json")
            if each.read_bytes()[-2:] == b"}\n"
        ]
        last = max((each.parent for each in states), key=lambda at: int(at.name.split("-")[1]), default=None)
        with ExitStack() as stack:
            self._trainer.add_callback(_Progress(stack, show))
            try:
                self._trainer.train(resume_from_checkpoint=last and str(last))
            except KeyboardInterrupt:
                log.warning("Stopped. The same command resumes from the last checkpoint.")
                raise

    def summary(self) -> dict[str, Any]:
        """For the card. The losses are means over the first and the last tenth of the steps."""
        losses = [entry["loss"] for entry in self._trainer.state.log_history if "loss" in entry]
        tenth = math.ceil(len(losses) / 10)
        return {
            "recipe": self._recipe.model_dump(),
            "seed": self._trainer.args.seed,
            "examples": len(self._trainer.train_dataset),
            "steps": len(losses),
            "first_loss": round(fmean(losses[:tenth]), 4),
            "last_loss": round(fmean(losses[-tenth:]), 4),
        }

    def loss(self, example: Example, adapted: bool) -> float:
        """The summed negative log-likelihood of its targets, with or without the adapter."""
        network = self.network.eval()
        batch = accelerate.utils.send_to_device(collate([example]), network.device)
        with torch.no_grad(), nullcontext() if adapted else network.disable_adapter():
            return float(network(**batch).loss) * example.targets


class _Progress(transformers.TrainerCallback):
    def __init__(self, stack: ExitStack, show: bool) -> None:
        self._stack, self._show = stack, show

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step:
            log.info("Resuming after step %d.", state.global_step)
        bar = progress_bar(state.max_steps, "steps", state.global_step, self._show)
        self._advance = self._stack.enter_context(bar)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._advance()


class _Trainer(transformers.Trainer):
    epoch_decay: float | None = None

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        """StepLR, which Trainer has no name for."""
        if self.epoch_decay:
            epoch = math.ceil(num_training_steps / self.args.num_train_epochs)
            self.lr_scheduler = torch.optim.lr_scheduler.StepLR(
                optimizer or self.optimizer, epoch, self.epoch_decay
            )
        return super().create_scheduler(num_training_steps, optimizer)


def _pretrained(kind: Any, base: str, **options: Any) -> Any:
    try:
        return kind.from_pretrained(base, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        reason = str(error).strip().splitlines()[0].rstrip(".")
        raise InputError(
            f"Cannot load the model {base!r}: {reason}. Give the Hub id or folder of a causal language model."
        ) from error
