"""Samples one window of a text with a model, within the limits, and reports how well it went."""

import numpy as np

from mkdocs_attention.analyses.evaluator import (
    MOST_CELLS,
    as_weights,
    check_size,
    players,
    scores_keeping,
)
from mkdocs_attention.analyses.instance import Instance, Weights
from mkdocs_attention.analyses.precision import checked_scores
from mkdocs_attention.analyses.registry import (
    MOST_AUTO_SAMPLES,
    NOMINAL_SAMPLES,
    SamplingOptions,
    nominal_samples,
)
from mkdocs_attention.analyses.sampling.noise import SETTLED, Noise
from mkdocs_attention.analyses.sampling.settling import Estimate, Sampler, Surrogate, noise_of
from mkdocs_attention.analyses.weights import MOST_SAMPLES_OF_TEXT
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.outcomes import Evidence
from mkdocs_attention.models.base import Flags, Floats, Model

MOST_FITTED = 500_000_000
LEAST_VARIANCE = 1e-18
ROUNDING = 1e-9
"""Beside the largest weight: what the regression leaves on a unit that has no effect."""


class Sampling:
    def __init__(
        self, model: Model, instance: Instance, options: SamplingOptions, surrogate: Surrogate
    ) -> None:
        self.model, self.instance, self.options = model, instance, options
        self.surrogate, self._precision = surrogate, options.precision
        self._samplers: list[Sampler] = []
        nominal = nominal_samples(options)
        check_size(instance, nominal)
        _check_fits(instance, nominal)
        counts = players(instance)
        # The first words of an output may have few enough players to be exact, and the last not.
        few = sum(count < nominal.bit_length() for count in counts)
        if few:
            self._sampler(slice(few), is_exact=True).spend(nominal)
        if few < len(counts):
            sampler = self._sampler(slice(few, None), is_exact=False)
            if options.samples == "auto":
                sampler.settle(_bound(instance), self._noise, _overhead(instance))
            else:
                sampler.spend(nominal)

    @property
    def estimates(self) -> list[Estimate]:
        """For each part."""
        return [estimate for sampler in self._samplers for estimate in sampler.estimates]

    @property
    def baseline_log_odds(self) -> float:
        return sum(float(estimate.observed.empty) for estimate in self.estimates)

    def weights(self, evidence: Evidence) -> Weights:
        estimates, noise = self.estimates, self._noise()
        # An error of exactly 0 is for exact values, which a perfect fit to samples does not prove.
        least = [
            LEAST_VARIANCE * (sampler.samples < sampler.existing)
            for sampler in self._samplers
            for _ in sampler.estimates
        ]
        own = zip(estimates, least, strict=True)
        variances = as_weights(self.instance, [each.variances + low for each, low in own])
        if self.instance.parts:
            of_sum = self._samplers[-1].error_of_sum()[0] + least[-1]
            variances = np.vstack([variances, as_weights(self.instance, [of_sum])])
        evidence |= {
            "baseline": "removal",
            "precision": self._precision,
            "samples": sum(sampler.samples for sampler in self._samplers),
            "log_odds": sum(float(estimate.observed.whole) for estimate in estimates),
            "stability": noise.stability,
        }
        if self.options.samples == "auto" and noise.stability < SETTLED**2:
            evidence["unsettled"] = 1
        weights = as_weights(self.instance, [estimate.weights for estimate in estimates])
        weights[np.abs(weights) < ROUNDING * np.abs(weights).max()] = 0
        return Weights(weights, evidence, errors=np.sqrt(variances))

    def _sampler(self, parts: slice, *, is_exact: bool) -> Sampler:
        asked = self.options.precision
        # Rounding would be an exact value's only error.
        self._precision = "float32" if is_exact and asked == "auto" else asked

        def score(keep: Flags) -> Floats:
            # Only the first round is checked, and the others follow it.
            scores, self._precision, _ = checked_scores(
                self.model, self.instance, keep, self._precision
            )
            if keep[0].all() and self._precision != "float32":
                # The whole text's score and the empty one's are reported.
                scores[:2] = scores_keeping(self.model, self.instance, keep[:2])
            return scores.reshape(len(keep), -1)[:, parts]

        counts, seed = players(self.instance)[parts], self.options.seed
        self._samplers.append(Sampler(score, counts, self.surrogate, seed))
        return self._samplers[-1]

    def _noise(self) -> Noise:
        """For an output, the worse of its words' weights together and of the whole's."""
        estimates = self.estimates
        noise = noise_of(estimates)
        if not self.instance.parts:
            return noise
        read = estimates[0].observed.players
        whole = np.sum([own.weights[:read] for own in estimates], axis=0)
        variances, pulls = self._samplers[-1].error_of_sum()
        return Noise(*map(max, noise, Noise.of([whole], [variances[:read]], pulls)))


def _overhead(instance: Instance) -> float:
    """In units. An output is scored whatever is removed, but the rows share most of a prompt."""
    tokens = sum(len(unit.tokens) for unit in instance.units)
    return instance.window.written * len(instance.units) / tokens


def _bound(instance: Instance) -> int:
    """The most that `auto` draws: what every limit allows."""
    units, parts = len(instance.units), len(instance.parts) or 1
    of_text = int(MOST_SAMPLES_OF_TEXT * instance.share)
    most = min(MOST_AUTO_SAMPLES, MOST_CELLS // units, MOST_FITTED // (units * parts), of_text)
    return max(most, NOMINAL_SAMPLES)


def _check_fits(instance: Instance, samples: int) -> None:
    """Each unit of a written output has a regression of its own."""
    if samples * len(instance.units) * len(instance.parts) > MOST_FITTED:
        raise SafeError(
            f"{samples:,} samples of {len(instance.units):,} units are too many to fit "
            f"for each of {len(instance.parts):,} in the output: the product may be "
            f"{MOST_FITTED:,}. Lower 'samples', or use 'unit: sentence'.",
            key="samples",
        )
