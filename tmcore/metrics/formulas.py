"""sacrebleu's formulas for many rows of counts at once.

They keep its order of operations, so that scores are equal to the last bit and ties fall the same way.
A row holds three runs of one count an order: hypothesis n-grams, reference n-grams, matches.
"""

import math
import sys

import numpy as np

from tmcore.compiled import compiled

_SUM_IS_COMPENSATED = sys.version_info >= (3, 12)  # Python's own sum(), which sacrebleu calls
_LOG_OF_ZERO = -9999999999.0


@compiled
def chrf_scores(counts: np.ndarray, beta: float, scores: np.ndarray) -> None:
    orders, factor = counts.shape[1] // 3, beta**2
    for row in range(len(counts)):
        precision, recall, effective = 0.0, 0.0, 0
        for order in range(orders):
            hypothesis, reference = counts[row, order], counts[row, orders + order]
            if hypothesis > 0 and reference > 0:
                precision += counts[row, 2 * orders + order] / hypothesis
                recall += counts[row, 2 * orders + order] / reference
                effective += 1
        scores[row] = 0.0
        if precision + recall:
            precision /= effective
            recall /= effective
            scores[row] = 100 * ((1 + factor) * precision * recall / (factor * precision + recall))


@compiled
def bleu_scores(counts: np.ndarray, effective_order: bool, scores: np.ndarray) -> None:
    orders = counts.shape[1] // 3
    for row in range(len(counts)):
        scores[row] = 0.0
        if not counts[row, 2 * orders]:
            continue
        log_sum, lost, smoothing, used = 0.0, 0.0, 1.0, 0
        for order in range(orders):
            total, matches = counts[row, order], counts[row, 2 * orders + order]
            if not total and effective_order:
                break
            if not total:
                term = _LOG_OF_ZERO
            elif matches:
                term = math.log(100.0 * matches / total)
            else:
                smoothing *= 2
                term = math.log(100.0 / (smoothing * total))
            summed = log_sum + term
            if _SUM_IS_COMPENSATED:
                lost += (log_sum - summed) + term if abs(log_sum) >= abs(term) else (term - summed) + log_sum
            log_sum = summed
            used += 1
        hypothesis, reference = counts[row, 0], counts[row, orders]
        brevity = math.exp(1 - reference / hypothesis) if hypothesis < reference else 1.0
        scores[row] = brevity * math.exp((log_sum + lost) / used)
